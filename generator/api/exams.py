"""`exam`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..bank.schema import pick
from ..errors import Problems, UserError
from ..notices import tell, warn
from ..paper.blueprint import blueprint_paths, find_blueprint, header_texts, read_blueprint
from ..paper.exam import build_exam
from ..paper.model import Paper
from ..paper.record import read_record
from ..paper.roster import students_in
from ..paper.versions import Progress, check_size, chosen_seed, header_of
from ..spreadsheets.load import MAX_BYTES
from .arguments import FilePath, Folders, language, open_bank, option_count, several

MAX_SPREADSHEET = MAX_BYTES  # bytes of a class list, or of responses


class ListedBlueprint(NamedTuple):
    name: str
    title: str
    questions: int
    minutes: int | None
    path: Path
    has_parts: bool  # Whether a question may be a run of parts, which a paper numbers one by one.


def exam(
    blueprint: FilePath,
    *,
    versions: int | None = None,
    roster: FilePath | Iterable[str] | None = None,
    subjects: str | Iterable[str | int] = (),
    after: FilePath | Paper | Iterable[FilePath | Paper] = (),
    options: int | None = None,
    title: str | None = None,
    course: str | None = None,
    teacher: str | None = None,
    date: str | None = None,
    practice: bool = False,
    tables: bool = False,
    seed: int | None = None,
    lang: str = "en",
    bank: Folders = (),
    progress: Progress | None = None,
    fits: Callable[[int, int, int], None] | None = None,
) -> Paper:
    """Draw an exam from a blueprint's name or file, in parallel versions.

    `roster` is a class list's file, or the names. The students share `versions` or, without
    it, each has one of their own. A `practice` exam differs from the real one of that seed.
    `subjects`, by id or number, are the only ones asked, in their share of the time.
    `after` has earlier papers, records or their folders: what they did not ask is asked first.
    `fits` is first given the numbers of questions, versions and papers, and may refuse.
    """
    check_size(1, 1 if versions is None else versions, title or "")
    opened, lang = open_bank(bank), language(lang)
    path = find_blueprint(opened, blueprint if isinstance(blueprint, str) else Path(blueprint))
    students = students_in(roster)
    only = subjects if isinstance(subjects, str) else map(str, subjects)
    read = read_blueprint(opened, path, option_count(options), several(only))
    count = min(versions or len(students), len(students)) if students else versions or 1
    if fits:
        fits(read.size, count, len(students) or count)
    earlier = [*_papers([after] if isinstance(after, str | PathLike | Paper) else after)]
    tell_earlier(earlier)
    given = zip((course, teacher, date), header_texts(read.spec, lang), strict=True)
    return build_exam(
        opened,
        read,
        chosen_seed(seed, tell if practice else warn),
        lang,
        versions=count,
        students=students,
        title=title or "",
        header=header_of(*(own if text is None else text for text, own in given)),
        practice=practice,
        tables=tables,
        after=earlier,
        progress=progress,
    )


def tell_earlier(papers: Sequence[Paper]) -> None:
    """Tells the user which earlier papers the new exam follows, if any."""
    if papers:
        tell("exam.after_read", codes=", ".join(dict.fromkeys(one.code for one in papers)))


def _papers(given: Iterable[FilePath | Paper]) -> Iterator[Paper]:
    """A folder stands for the records that `write` left in it."""
    for one in given:
        if isinstance(one, Paper):
            yield one
        elif (path := Path(one)).is_dir():
            places = ("", "teacher/", "*/", "*/teacher/")
            if not (found := [x for at in places for x in sorted(path.glob(f"{at}*-record.json"))]):
                raise UserError("exam.no_records", path=path)
            yield from map(read_record, found)
        else:
            yield read_record(path)


def list_blueprints(
    lang: str = "en", bank: Folders = ()
) -> tuple[dict[str, ListedBlueprint], Problems]:
    """The exams that `exam` knows by name, and what is wrong with any that cannot be read."""
    opened, listed, faults = open_bank(bank), {}, []
    for name, path in blueprint_paths(opened).items():
        try:
            read = read_blueprint(opened, path)
        except UserError as error:
            faults.append(error)
        else:
            title = pick(read.spec.title, language(lang)) or name
            minutes = read.spec.minutes
            listed[name] = ListedBlueprint(name, title, read.size, minutes, path, read.has_parts)
    return listed, Problems(faults)
