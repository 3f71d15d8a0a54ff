"""Finds what was left out of the answers, or entered in their place, by reading down a question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import UserError
from ..paper.model import Paper, Version
from ..paper.numbering import question_labels
from ..question.model import OneNumber, WrittenAnswer
from .model import Response, Result, called

_NEARLY_ALL = 0.8


class Cell(NamedTuple):
    student: int  # Their index among the submissions.
    result: Result
    position: int  # On their own paper.

    @property
    def response(self) -> Response:
        return self.result.responses[self.position]


@dataclass
class _Numbers:
    """The numbers that were entered for one question."""

    count: int = 0
    zeros: int = 0
    in_range: int = 0  # Those that could be its points: whole or half, up to its worth.
    full: list[Cell] = field(default_factory=list)  # Its full points, where that is a wrong answer.

    @property
    def are_points(self) -> bool:
        if self.count > 2 and self.full and self.zeros + len(self.full) == self.count:
            return bool(self.zeros) or self._unexplained > 0
        return self._unexplained > 1 and self.in_range >= _NEARLY_ALL * self.count

    @property
    def _unexplained(self) -> int:
        return sum(not cell.response.verdict.mistakes for cell in self.full)


class EntryChecks:
    """Fed one version at a time. Its dictionaries are by planned question."""

    def __init__(self, paper: Paper) -> None:
        self._planned = paper.versions[0].as_planned()
        self._labels = question_labels(self._planned, paper.lang)
        self._words: list[tuple[int, Cell]] = []  # Written answers that were entered as words.
        self._scored: set[int] = set()  # The written questions on which anyone was given points.
        self._unscored: dict[int, list[Cell]] = defaultdict(list)
        self._numbers: dict[int, _Numbers] = defaultdict(_Numbers)

    def add(self, version: Version, results: Mapping[int, Result]) -> None:
        for position, question in enumerate(version.questions):
            if (way := type(question.response)) is WrittenAnswer or way is OneNumber:
                planned = version.planned(position)
                add = self._add_written if way is WrittenAnswer else self._add_number
                for index, result in results.items():
                    ruling = result.rulings.get(position)
                    if not ruling or ruling.question:  # Otherwise the cell does not matter.
                        add(planned, Cell(index, result, position))

    def _add_written(self, planned: int, cell: Cell) -> None:
        given, verdict = cell.response
        if verdict.outcome == "unmarked":
            self._words.append((planned, cell))
        elif verdict.outcome == "blank":
            self._unscored[planned].append(cell)
        elif given.credit or any(map(str.isdigit, given.text)):  # More than a dash.
            self._scored.add(planned)

    def _add_number(self, planned: int, cell: Cell) -> None:
        given, verdict = cell.response
        if not given.numbers:
            return
        numbers, points = self._numbers[planned], self._planned[planned].points
        value = given.numbers[0].value
        numbers.count += 1
        if verdict.outcome == "right" and abs(value - points) > 0.005:
            return
        numbers.zeros += not value
        is_full = abs(value - points) <= 0.005
        numbers.in_range += is_full or (0 <= value < points and 2 * value == int(2 * value))
        if is_full and verdict.outcome != "right":
            numbers.full.append(cell)

    def problems(self) -> Iterator[tuple[int, UserError]]:
        """Written answers that the teacher has yet to read, each with its student's index."""
        for planned, cell in self._words:
            yield cell.student, self._about("grade.words_only", planned, cell)
        for planned in sorted(self._unscored.keys() - self._scored):
            for cell in self._unscored[planned]:
                yield cell.student, self._about("grade.no_points", planned, cell)

    def notes(self) -> Iterator[UserError]:
        for planned in sorted(self._unscored.keys() & self._scored):
            cells = self._unscored[planned]
            who = (f"{called(one.result.student)}: {self._labels[one.position]}" for one in cells)
            yield UserError("grade.no_points_note", names=", ".join(who))

    def points_for_answers(self) -> Iterator[tuple[int, UserError]]:
        """Questions whose cells seem to hold points, each with the first student who shows it."""
        for planned, numbers in sorted(self._numbers.items()):
            if numbers.are_points:
                cell = numbers.full[0]
                yield cell.student, self._about("grade.points_entered", planned, cell)

    def _about(self, key: str, planned: int, cell: Cell) -> UserError:
        high = f"{self._planned[planned].points:g}"
        return UserError(key, label=self._labels[cell.position], high=high)
