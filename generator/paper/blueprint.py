"""A blueprint: the data file that says what an exam asks and how it is marked."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from ..bank.catalogue import Bank
from ..bank.files import Keys, at, read_built_in, read_spec
from ..bank.schema import KINDS, LEVELS, Kind, Level, Spec, Text
from ..bank.search import select
from ..bank.sources import Source
from ..errors import Problems, UserError, unknown
from ..formula.numbers import exact
from .versions import MAX_QUESTIONS

Percent = Annotated[float, Meta(ge=0, le=100)]
Names = str | tuple[str, ...]

_USUAL_KINDS: tuple[Kind, ...] = ("choice", "concept")


class GroupSpec(Spec, frozen=True):
    what: Names
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)]
    kinds: Names = ()
    difficulty: str = ""


class SubjectSpec(Spec, frozen=True):
    # Each group is converted by itself, so that a fault is placed at its own line.
    questions: Annotated[dict[str, dict[str, Any]], Meta(min_length=1)]
    title: Text = ""
    points: Annotated[float, Meta(ge=0.001, le=1000)] = 1
    minimum: Percent = 0


class BlueprintSpec(Spec, frozen=True):
    format_version: Literal[1] = 1
    title: Text = ""
    note: Text = ""
    minutes: Annotated[int, Meta(ge=1, le=1440)] | None = None
    pass_mark: Percent | None = None
    penalty: float | str = 0
    shuffle: bool = True
    subjects: dict[str, SubjectSpec] = {}


class Group(NamedTuple):
    keys: Keys  # Where it is written.
    wanted: dict[Source, tuple[Kind, ...]]
    size: int
    level: Level | None


class Blueprint(NamedTuple):
    path: Path
    spec: BlueprintSpec
    groups: dict[str, list[Group]]  # For each subject.
    penalty: float

    @property
    def size(self) -> int:
        """How many questions it asks."""
        return sum(group.size for some in self.groups.values() for group in some)


def blueprint_paths(bank: Bank) -> dict[str, Path]:
    """Those known by name. A teacher's takes the place of a built-in one of the same name."""
    return {
        _name(path.stem): path
        for folder in (bank.root, *bank.folders)
        for path in sorted((folder / "exams").glob("*.toml"))
        if path.resolve().is_relative_to(folder.resolve()) and not path.name.startswith(".")
    }


def find_blueprint(bank: Bank, given: str | Path) -> Path:
    named = blueprint_paths(bank)
    if isinstance(given, str) and _name(given) in named:
        return named[_name(given)]
    path = Path(given)
    if isinstance(given, Path) or path.suffix or len(path.parts) > 1:
        return path
    raise unknown("blueprint", given, named)


def read_blueprint(bank: Bank, path: Path) -> Blueprint:
    """Every fault that can be seen without drawing is reported at once."""
    spec = (read_built_in if path.parent == bank.root / "exams" else read_spec)(path, BlueprintSpec)
    problems = [at(path, *fault) for fault in _faults(spec)]
    groups: dict[str, list[Group]] = {name: [] for name in spec.subjects}
    for name, subject in spec.subjects.items():
        for label, raw in subject.questions.items():
            keys = ("subjects", name, "questions", label)
            try:
                groups[name].append(_group(bank, keys, raw))
            except UserError as error:
                problems.append(at(path, keys, error))
    if sum(group.size for some in groups.values() for group in some) > MAX_QUESTIONS:
        too_many = UserError("errors.question_count", high=MAX_QUESTIONS)
        problems.append(at(path, ["subjects"], too_many))
    if problems:
        raise Problems(problems)
    return Blueprint(path, spec, groups, float(exact(spec.penalty)))


def _faults(spec: BlueprintSpec) -> Iterator[tuple[Keys, UserError]]:
    if not spec.subjects:
        yield (), UserError("exam.no_subjects")
    marks: dict[Keys, float] = {
        ("subjects", k, "minimum"): v.minimum for k, v in spec.subjects.items()
    }
    marks["pass_mark",] = spec.pass_mark or 0
    for keys, mark in marks.items():
        if 0 < mark < 1:
            yield keys, UserError("exam.percentage", given=f"{mark:g}", meant=f"{mark * 100:g}")
    try:
        is_share = 0 <= exact(spec.penalty) <= 1
    except UserError:
        is_share = False
    if not is_share:
        yield ("penalty",), UserError("exam.penalty")


def _group(bank: Bank, keys: Keys, raw: dict[str, Any]) -> Group:
    for key in raw:
        if key not in GroupSpec.__struct_fields__:
            raise unknown("key", key, GroupSpec.__struct_fields__)
    try:
        spec = msgspec.convert(raw, GroupSpec)
    except msgspec.ValidationError as error:
        raise UserError("files.bad_value", detail=str(error).replace("$.", "")) from None
    for kind in (named := _listed(spec.kinds)):
        if kind not in KINDS:
            raise unknown("kind", kind, KINDS)
    if spec.difficulty and spec.difficulty not in LEVELS:
        raise unknown("difficulty", spec.difficulty, LEVELS)
    sources = select(bank, _listed(spec.what))
    offered = tuple(kind for kind in KINDS if any(kind in source.kinds for source in sources))
    kinds = tuple(k for k in KINDS if k in named) or tuple(k for k in _USUAL_KINDS if k in offered)
    level = next((level for level in LEVELS if level == spec.difficulty), None)
    return Group(keys, dict.fromkeys(sources, kinds or offered), spec.count, level)


def _listed(names: Names) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else names
    return [part.strip() for part in parts if part.strip()]


def _name(text: str) -> str:
    return text.strip().lower().replace("_", "-")
