"""What came of a paper's last marking, kept so that no page has to mark it again."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ..marking.chances import chances
from ..marking.model import Marks
from ..marking.tally import Key
from ..paper.student import Student
from .database import Workspace
from .papers import get_paper, set_summary


class MistakeCount(NamedTuple):
    id: str
    name: str
    made: int
    met: int
    shared: bool = False  # For a class: whether guessing does not explain it.


class Score(NamedTuple):
    response: int
    paper: int
    name: str
    number: str
    score: float | None  # None for one who was absent.
    out_of: float


_CURRENT = "results r JOIN papers p ON p.id = r.paper AND p.revision = r.revision"
_OF_CLASS = "p.class = ? AND p.deleted IS NULL"


def stored_report(workspace: Workspace, paper: int, stamp: str) -> str | None:
    query = f"SELECT report FROM {_CURRENT} WHERE paper = ? AND stamp = ?"
    try:
        found = workspace.rows(tuple[bytes], query, paper, stamp)
        return zlib.decompress(found[0][0]).decode() if found else None
    except (zlib.error, UnicodeDecodeError):
        return None


def scored_student(workspace: Workspace, paper: int, response: int) -> Student | None:
    """Who that row was marked as, unless the paper has changed since."""
    query = f"""
        SELECT name, number FROM {_CURRENT} JOIN scores s ON s.paper = p.id
        WHERE p.id = ? AND response = ?"""
    return next(iter(workspace.rows(Student, query, paper, response)), None)


def keep_results(
    workspace: Workspace,
    paper: int,
    revision: int,
    marks: Marks | None,
    responses: Sequence[int] = (),
    stamp: str = "",
    report: str = "",
) -> None:
    """Unless the paper has changed meanwhile. `responses` has the id of each student's row.

    Without `marks`, it keeps only that this revision cannot be marked.
    """
    mistakes, scores = _counted(marks) if marks else (None, [])
    packed = zlib.compress(report.encode(), 1)
    with workspace.writing() as db:
        if get_paper(workspace, paper).revision != revision:
            return
        db.execute("DELETE FROM results WHERE paper = ?", [paper])
        row = {"revision": revision, "mistakes": mistakes, "stamp": stamp, "report": packed}
        workspace.insert("results", {"paper": paper, **row})
        rows = [(id, paper, *score) for id, score in zip(responses, scores, strict=True)]
        db.executemany("INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        if marks and (present := marks.present):
            mean = sum(one.percent for one in present) / len(present)
            set_summary(workspace, paper, len(present), float(mean))


def _counted(marks: Marks) -> tuple[bytes, list[tuple[object, ...]]]:
    """The class's mistakes, and each student's score with theirs, by place among the class's."""
    own, made, met = chances(marks), Counter[Key](), Counter[Key]()
    for one in own:
        made.update(one.made)
        met.update(one.met)
    shared = {(one.id, one.name) for one in marks.shared}
    places = {key: place for place, key in enumerate(met)}
    scores: list[tuple[object, ...]] = [
        (
            *result.student,
            None if result.absent else float(result.score),
            float(result.out_of),
            msgspec.json.encode([(places[k], one.made.get(k, 0), n) for k, n in one.met.items()]),
        )
        for result, one in zip(marks.students, own, strict=True)
    ]
    mistakes = [MistakeCount(*key, made[key], met[key], key in shared) for key in met]
    return msgspec.json.encode(mistakes), scores


def class_mistakes(workspace: Workspace, class_id: int) -> dict[int, list[MistakeCount] | None]:
    """By paper, for those whose results are current. None for one that cannot be marked."""
    query = f"SELECT paper, mistakes FROM {_CURRENT} WHERE {_OF_CLASS}"
    return {
        paper: workspace.decoded(content, list[MistakeCount]) if content else None
        for paper, content in workspace.rows(tuple[int, bytes | None], query, class_id)
    }


def class_scores(workspace: Workspace, class_id: int) -> list[Score]:
    query = f"""
        SELECT response, s.paper, name, number, score, out_of
        FROM {_CURRENT} JOIN scores s ON s.paper = p.id WHERE {_OF_CLASS} ORDER BY response"""
    return workspace.rows(Score, query, class_id)


def own_mistakes(
    workspace: Workspace, response: int, of_class: Sequence[MistakeCount]
) -> list[MistakeCount]:
    """One student's on a paper, of which `of_class` has the whole class's."""
    query = "SELECT mistakes FROM scores WHERE response = ?"
    [content] = workspace.row(tuple[bytes], query, response)
    counts = {one[0]: one[1:] for one in workspace.decoded(content, list[tuple[int, int, int]])}
    return [MistakeCount(*one[:2], *counts[i]) for i, one in enumerate(of_class) if i in counts]
