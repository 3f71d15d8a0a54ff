"""A class over the term: its scores, and which mistakes persist. It reads only stored results."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import UserError
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..workspace.classes import students_of
from ..workspace.database import MissingError, Workspace
from ..workspace.known_names import present_names
from ..workspace.papers import StoredPaper, list_papers
from ..workspace.results import MistakeCount, Score, class_mistakes, class_scores, own_mistakes
from .results import report_of

LISTED = 20  # mistakes


class StudentScores(NamedTuple):
    student: Student
    scores: dict[int, Score]  # By paper.

    @property
    def mean(self) -> float | None:
        """As a percentage, of the papers that they sat."""
        sat = [100 * s.score / s.out_of for s in self.scores.values() if s.score is not None]
        return sum(sat) / len(sat) if sat else None


class Trend(NamedTuple):
    """A mistake that showed on a paper, and could have on another."""

    name: str
    counts: dict[int, MistakeCount]  # By paper, for those that offered it.
    made: int
    met: int
    persists: bool  # Whether it showed on the last paper that offered it, and on an earlier one.


class Term(NamedTuple):
    papers: list[StoredPaper]  # Those that are marked, oldest first.
    stopped: list[StoredPaper]  # Those with responses that cannot be marked yet.
    students: list[StudentScores]
    mistakes: list[Trend]


def term_of(workspace: Workspace, class_id: int, lang: str, response: int | None = None) -> Term:
    """With the id of any of one student's responses, it is of that student alone.

    A paper that has changed since its last marking is marked first, with its report in `lang`.
    """
    current = class_mistakes(workspace, class_id)
    for paper in list_papers(workspace, class_id):
        if paper.responses and paper.id not in current:
            with suppress(UserError):
                report_of(workspace, paper.id, lang)
    with workspace.reading():
        papers = [one for one in list_papers(workspace, class_id)[::-1] if one.responses]
        by_paper = class_mistakes(workspace, class_id)
        counts = {one.id: found for one in papers if (found := by_paper.get(one.id)) is not None}
        present = present_names(workspace, class_id)
        listed = list(students_of(workspace, class_id).values())
        students = _by_student(listed, class_scores(workspace, class_id), present)
        if response is not None:
            students = [s for s in students if response in [x.response for x in s.scores.values()]]
            if not students:
                raise MissingError
            own = sorted(students[0].scores.items())
            counts = {id: own_mistakes(workspace, one.response, counts[id]) for id, one in own}
    marked = [one for one in papers if by_paper.get(one.id) is not None]
    stopped = [one for one in papers if by_paper.get(one.id) is None]
    return Term(marked, stopped, students, _trends(counts, is_class=response is None))


def _by_student(
    listed: list[Student], scores: Sequence[Score], present: Callable[[Student], Student]
) -> list[StudentScores]:
    """The class list, and then anyone else who sat a paper."""
    students, find = [StudentScores(one, {}) for one in listed], StudentIndex(listed).find
    known: dict[Student, StudentScores] = {}
    for score in scores:
        student = present(Student(score.name, score.number))
        if student not in known or score.paper in known[student].scores:
            found = [students[i] for i in find(student)]
            if len(found) != 1 or score.paper in found[0].scores:
                students += (found := [StudentScores(student, {})])
            known[student] = found[0]
        known[student].scores[score.paper] = score
    return students


def _trends(counts: Mapping[int, list[MistakeCount]], is_class: bool) -> list[Trend]:
    """For a class, a mistake counts only if `shared`, since someone guesses every option."""
    by_mistake: dict[tuple[str, str], dict[int, MistakeCount]] = defaultdict(dict)
    for paper, mistakes in counts.items():
        for one in mistakes:
            by_mistake[one.id, one.name][paper] = one
    ranked = []
    for (_, name), papers in by_mistake.items():
        made = sum([one.made for one in papers.values()])
        if made and len(papers) > 1:
            *earlier, last = [one.shared if is_class else one.made > 0 for one in papers.values()]
            met = sum([one.met for one in papers.values()])
            trend = Trend(name, papers, made, met, last and any(earlier))
            ranked.append(((trend.persists, last + sum(earlier), made / (met + 2)), trend))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [trend for i, (_, trend) in enumerate(ranked) if trend.persists or i < LISTED]
