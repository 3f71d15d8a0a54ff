"""A blueprint: the data file that says what an exam asks and how it is marked."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ..bank.catalogue import Bank, built_in_bank
from ..bank.files import Keys, at, read_built_in, read_spec
from ..bank.outline import Names, coverage_named, coverage_titled, exams, listed, unnumbered
from ..bank.schema import KINDS, LEVELS, Kind, Level, Spec, Text, pick
from ..bank.search import select, topic_named, warn_of_joined_topics
from ..bank.sources import Fixed, Source
from ..errors import Problems, UserError, unknown
from ..formula.numbers import exact
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, USUAL_OPTIONS
from ..question.items import asked_item
from .plan import check_mistakes, mistakes_of
from .versions import MAX_QUESTIONS

Percent = Annotated[float, Meta(ge=0, le=100)]
Points = Annotated[float, Meta(ge=0.001, le=1000)]
OptionCount = Annotated[int, Meta(ge=MIN_OPTIONS, le=MAX_OPTIONS)]
Share = Annotated[float, Meta(gt=0, le=1e6)]

_USUAL_KINDS: tuple[Kind, ...] = ("choice", "concept", "term", "odd-one-out", "output")


class GroupSpec(Spec, frozen=True):
    what: Names
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)]
    kinds: Names = ()
    difficulty: str = ""
    points: Points | tuple[Points, ...] | None = None
    options: OptionCount | None = None
    asks: str = ""
    mistakes: Names = ()


class SubjectSpec(Spec, frozen=True):
    # Each group is converted by itself, so that a fault is placed at its own line.
    questions: dict[str, dict[str, Any]] = {}
    like: str = ""  # A built-in exam's subject, whose groups and mix it takes.
    title: Text = ""
    points: Points | None = None
    minimum: Percent = 0
    mix: dict[str, Share | dict[str, Share]] = {}


class BlueprintSpec(Spec, frozen=True):
    format_version: Literal[1] = 1
    title: Text = ""
    short_title: Text = ""  # What the topic pickers call a built-in exam.
    note: Text = ""
    course: Text = ""
    teacher: Text = ""
    date: Any = ""  # A text, or a date as TOML writes one.
    options: OptionCount = USUAL_OPTIONS
    minutes: Annotated[int, Meta(ge=1, le=1440)] | None = None
    pass_mark: Percent | None = None
    penalty: float | str = 0
    shuffle: bool | Literal["versions"] = True  # With "versions", the first stays as written.
    worksheet: bool = False
    tables: bool = False
    subjects: dict[str, SubjectSpec] = {}

    @property
    def shuffles(self) -> bool:
        """Whether questions move between versions."""
        return bool(self.shuffle) and not self.worksheet


class Group(NamedTuple):
    keys: Keys  # Where it is written.
    wanted: dict[Source, tuple[Kind, ...]]
    points: Sequence[float | None]  # For each of its questions.
    level: Level | None
    options: int
    is_mixed: bool  # Whether its subject's mix decides its kinds.
    asks: str = ""  # A statement or a term that each of its questions asks.
    mistakes: tuple[str, ...] = ()  # To be among the options.


class Shape(NamedTuple):
    """An entry of a subject's mix."""

    kind: Kind
    level: Level | None


class Blueprint(NamedTuple):
    path: Path | None  # None for one that the editor puts together.
    spec: BlueprintSpec
    groups: dict[str, list[Group]]  # For each subject.
    mixes: dict[str, dict[Shape, float]]  # For each subject that has one.
    penalty: float

    @property
    def has_parts(self) -> bool:
        return any(
            "parts" in kinds
            for groups in self.groups.values()
            for group in groups
            for kinds in group.wanted.values()
        )

    @property
    def name(self) -> str:
        return self.path.stem if self.path else ""

    @property
    def size(self) -> int:
        """How many questions it asks, a run of parts counting as one."""
        return sum(len(group.points) for some in self.groups.values() for group in some)


def header_texts(spec: BlueprintSpec, lang: str) -> tuple[str, ...]:
    """The course, the teacher and the date."""
    date = spec.date if isinstance(spec.date, dict) and spec.date else str(spec.date)
    return tuple(str(pick(text, lang)) for text in (spec.course, spec.teacher, date))


def blueprint_paths(bank: Bank) -> dict[str, Path]:
    """Those known by name. A teacher's takes the place of a built-in one of the same name."""
    return {
        blueprint_name(path.stem): path
        for folder in (bank.root, *bank.folders)
        for path in sorted((folder / "exams").glob("*.toml"))
        if path.resolve().is_relative_to(folder.resolve()) and not path.name.startswith(".")
    }


def find_blueprint(bank: Bank, given: str | Path) -> Path:
    named = blueprint_paths(bank)
    if isinstance(given, str) and blueprint_name(given) in named:
        return named[blueprint_name(given)]
    path = Path(given)
    if isinstance(given, Path) or path.suffix or len(path.parts) > 1:
        return path
    if (titled := coverage_titled(given)) and titled.subjects:
        return named[titled.id]
    raise unknown("blueprint", given, named)


def read_blueprint(
    bank: Bank, path: Path, options: int | None = None, subjects: Sequence[str] = ()
) -> Blueprint:
    """Every fault that can be seen without drawing is reported at once.

    `options` replaces the number that the top of the file gives. With `subjects`, by id or by
    number, it has only those, and their share of the time.
    """
    if path.parent == bank.root / "exams":
        bank, spec = built_in_bank(), read_built_in(path, BlueprintSpec)
    else:
        spec = read_spec(path, BlueprintSpec)
    problems = [at(path, *fault) for fault in _faults(spec)]
    groups: dict[str, list[Group]] = {name: [] for name in spec.subjects}
    mixes: dict[str, dict[Shape, float]] = {}
    for name, subject in spec.subjects.items():
        try:
            home, subject = _with_like(subject) if subject.like else (bank, subject)
        except UserError as error:
            problems.append(at(path, ("subjects", name, "like"), error))
            continue
        spec.subjects[name] = subject
        try:
            mixes |= {name: _mix(subject)} if subject.mix else {}
        except UserError as error:
            problems.append(at(path, ("subjects", name, "mix"), error))
        mixed = tuple(dict.fromkeys(shape.kind for shape in mixes.get(name, ())))
        for label, raw in subject.questions.items():
            keys = ("subjects", name, "questions", label)
            try:
                groups[name].append(
                    _group(home, keys, raw, subject.points, options or spec.options, mixed)
                )
            except UserError as error:
                problems.append(at(path, keys, error))
    if sum(len(group.points) for some in groups.values() for group in some) > MAX_QUESTIONS:
        too_many = UserError("errors.question_count", high=MAX_QUESTIONS)
        problems.append(at(path, ["subjects"], too_many))
    if problems:
        raise Problems(problems)
    whole = Blueprint(path, spec, groups, mixes, float(exact(spec.penalty)))
    return _only_subjects(whole, subjects) if subjects else whole


def _with_like(subject: SubjectSpec) -> tuple[Bank, SubjectSpec]:
    """The subject with the groups and mix of the one that it is `like`, and the bank they name."""
    bank = built_in_bank()
    found = coverage_named(bank, subject.like)
    if found is None or found.subjects or subject.questions:
        known = ", ".join(one.id for exam in exams() for one in exam.subjects)
        raise UserError("exam.like", known=known)
    exam, _, name = found.id.partition(".")
    model = read_built_in(blueprint_paths(bank)[exam], BlueprintSpec).subjects[name]
    model = _with_like(model)[1] if model.like else model
    title = {lang: unnumbered(pick(model.title, lang)) for lang in ("en", "ko")}
    return bank, replace(
        subject,
        questions=model.questions,
        mix=subject.mix or model.mix,
        title=subject.title or title,
    )


def _only_subjects(whole: Blueprint, wanted: Sequence[str]) -> Blueprint:
    ids = {str(n): name for n, name in enumerate(whole.groups, 1)} | {k: k for k in whole.groups}
    wanted = [one for name in wanted for one in ([name] if name in ids else _numbers(name))]
    for name in wanted:
        if name not in ids:
            raise unknown("subject", name, ids)
    kept = [name for name in whole.groups if name in map(ids.get, wanted)]
    part = whole._replace(
        groups={name: whole.groups[name] for name in kept},
        mixes={name: whole.mixes[name] for name in kept if name in whole.mixes},
    )
    spec = whole.spec
    minutes = spec.minutes and ceil(spec.minutes * part.size / whole.size)
    subjects = {name: spec.subjects[name] for name in kept}
    return part._replace(spec=replace(spec, minutes=minutes, subjects=subjects))


def _numbers(text: str) -> list[str]:
    """Subjects' numbers as people write them: 2-4, 2~4, 제2과목."""
    found = re.fullmatch(r"제?(\d{1,2})(?:과목)?(?: *[-~–] *제?(\d{1,2})(?:과목)?)?", text)
    numbers = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
    return [*map(str, numbers)] or [text]


def _faults(spec: BlueprintSpec) -> Iterator[tuple[Keys, UserError]]:
    if not spec.subjects:
        yield (), UserError("exam.no_subjects")
    for name, subject in spec.subjects.items():
        if not (subject.questions or subject.like):
            yield ("subjects", name), UserError("files.needs_key", name="questions")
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


def _mix(subject: SubjectSpec) -> dict[Shape, float]:
    mix = {}
    for kind, shares in subject.mix.items():
        for level, share in shares.items() if isinstance(shares, dict) else [("", shares)]:
            mix[Shape(_kind(kind), _level(level))] = share
    if not mix:
        raise UserError("files.bad_value", detail="mix")
    return mix


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise unknown("kind", name, KINDS)
    return KINDS[KINDS.index(name)]


def _level(name: str) -> Level | None:
    if name and name not in LEVELS:
        raise unknown("difficulty", name, LEVELS)
    return LEVELS[LEVELS.index(name)] if name else None


def _group(
    bank: Bank,
    keys: Keys,
    raw: dict[str, Any],
    points: float | None,
    options: int,
    mixed: tuple[Kind, ...],
) -> Group:
    for key in raw:
        if key not in GroupSpec.__struct_fields__:
            raise unknown("key", key, GroupSpec.__struct_fields__)
    try:
        spec = msgspec.convert(raw, GroupSpec)
    except msgspec.ValidationError as error:
        raise UserError("files.bad_value", detail=error) from None
    named, level = [*map(_kind, listed(spec.kinds))] or mixed, _level(spec.difficulty)
    # The name of a teacher's topic may hold a comma.
    is_one = isinstance(spec.what, str) and "," in spec.what and topic_named(bank, spec.what)
    what = [str(spec.what)] if is_one else listed(spec.what)
    sources = select(bank, what, named)
    warn_of_joined_topics(bank, what)
    if {*map(bank.id_now, what)} == {one.id for one in sources if one.level}:
        level = None  # Fixed questions that are named one by one are asked in any case.
    offered = tuple(kind for kind in KINDS if any(kind in source.kinds for source in sources))
    kinds = tuple(k for k in KINDS if k in named) or tuple(k for k in _USUAL_KINDS if k in offered)
    each = spec.points if isinstance(spec.points, tuple) else [spec.points or points] * spec.count
    if len(each) != spec.count:
        raise UserError("exam.points_count", count=spec.count, given=len(each))
    wanted = dict.fromkeys(sources, kinds or offered)
    if not named:  # A fixed question, and what is named by itself, is asked in any kind.
        wanted |= {source: source.kinds for source in sources if isinstance(source, Fixed)}
        alone = [name for name in what if not topic_named(bank, name)]
        for some in (select(bank, [name]) for name in alone):
            if all(set(source.kinds).isdisjoint(kinds) for source in some):
                wanted |= {source: source.kinds for source in some}
    options, mistakes = spec.options or options, tuple(listed(spec.mistakes))
    if spec.asks:
        wanted = {source: its for source, its in wanted.items() if set(its) & set(source.offered)}
        for source in wanted:
            asked_item(source, spec.asks)
    if mistakes:
        check_mistakes(sources, mistakes, options)
        wanted = {source: its for source, its in wanted.items() if mistakes_of(source, mistakes)}
    is_mixed = bool(mixed and not spec.kinds)
    return Group(keys, wanted, each, level, options, is_mixed, spec.asks, mistakes)


def blueprint_name(text: str) -> str:
    return text.strip().lower().replace("_", "-")
