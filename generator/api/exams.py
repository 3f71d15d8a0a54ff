"""`exam`."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..bank.schema import pick
from ..errors import UserError
from ..paper.blueprint import blueprint_paths, find_blueprint, read_blueprint
from ..paper.exam import build_exam
from ..paper.model import Paper
from ..paper.roster import Student, listed_students, read_roster
from ..paper.versions import Progress, check_size, new_seed
from .arguments import Folders, Place, language, open_bank


class Listed(NamedTuple):
    name: str
    title: str
    questions: int
    minutes: int | None


def exam(
    blueprint: Place,
    *,
    versions: int = 1,
    roster: Place | Iterable[str] | None = None,
    title: str | None = None,
    seed: int | None = None,
    lang: str = "en",
    bank: Folders = (),
    progress: Progress | None = None,
) -> Paper:
    """Draw an exam from a blueprint's name or file, in parallel versions.

    `roster` is a class list's file, or the names. Each student then has a version of their own.
    """
    check_size(1, versions, title or "")
    if roster is not None and versions != 1:
        raise UserError("exam.versions_and_roster")
    opened, lang = open_bank(bank), language(lang)
    path = find_blueprint(opened, blueprint if isinstance(blueprint, str) else Path(blueprint))
    students: list[Student] = []
    if isinstance(roster, str | PathLike):
        students = read_roster(Path(roster))
    elif roster is not None:
        students = listed_students(roster)
    seed = new_seed() if seed is None else seed
    read = read_blueprint(opened, path)
    return build_exam(opened, read, seed, lang, versions, students, title, progress)


def list_blueprints(lang: str = "en", bank: Folders = ()) -> list[Listed]:
    """The exams that `exam` knows by name."""
    opened, listed = open_bank(bank), []
    for name, path in blueprint_paths(opened).items():
        _, spec, groups, _ = read_blueprint(opened, path)
        size = sum(group.size for some in groups.values() for group in some)
        listed.append(Listed(name, pick(spec.title, language(lang)) or name, size, spec.minutes))
    return listed
