"""Classical test statistics, by planned question."""

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from math import copysign, lcm, sqrt
from operator import mul, sub

from ..document.text import plain
from ..document.tree import Paragraph
from ..question.model import Question
from .corrections import Questions
from .model import QuestionStats
from .tally import Tally

_OPENING = 60  # characters of a question that stand for its title


def question_stats(questions: Questions, tally: Tally, table: "PointsTable") -> list[QuestionStats]:
    dropped, titles = table.dropped, _titles(questions.planned)
    return [
        QuestionStats(
            i + 1,
            question.id,
            titles[i],
            tally.credit(i) / table.students if table.students and i not in dropped else None,
            table.discrimination(i),
            tally.blanks(i),
            questions.labels[i],
            0 if i in dropped else question.points,
            () if i in dropped else tally.by_mistake(i),
            tally.by_version(i),
            i in dropped,
        )
        for i, question in enumerate(questions.planned)
    ]


def _titles(questions: Sequence[Question]) -> list[str]:
    """A file's fixed questions all have its title, so their opening words tell them apart."""
    sharing = Counter({one.id: one.title for one in questions if not one.data}.values())

    def title(question: Question) -> str:
        first = next((one for one in question.body if type(one) is Paragraph), None)
        if question.calculation or sharing[question.title] < 2 or not first:
            return question.title
        words = " ".join(plain(first.line).split())
        return words[:_OPENING].rstrip() + "…" * (len(words) > _OPENING)

    return list(map(title, questions))


class PointsTable:
    """A row for each student. The sums are of whole numbers, so a variance of 0 is exactly 0."""

    def __init__(
        self, rows: Sequence[Sequence[Fraction]], count: int, dropped: Collection[int] = ()
    ) -> None:
        self.students, self.dropped = len(rows), dropped
        ratios = [list(map(Fraction.as_integer_ratio, row)) for row in rows]
        unit = lcm(*{bottom for row in ratios for _, bottom in row})
        whole = [[top * (unit // bottom) for top, bottom in row] for row in ratios]
        self._columns = [[row[i] for row in whole] for i in range(count)]
        self._totals = [sum(row) for row in whole]

    def discrimination(self, item: int) -> float | None:
        """The correlation of a question's points with the total of the other questions."""
        own, rest = self._columns[item], self._rest(item)
        if not (spread := _scatter(own, own) * _scatter(rest, rest)):
            return None
        together = _scatter(own, rest)
        return copysign(sqrt(together**2 / spread), together)

    def strongest_first(self, item: int) -> list[int]:
        """The rows, by the total of the other questions."""
        return sorted(range(self.students), key=self._rest(item).__getitem__, reverse=True)

    def _rest(self, item: int) -> list[int]:
        return list(map(sub, self._totals, self._columns[item]))

    def alpha(self) -> float | None:
        """Cronbach's alpha, which is KR-20 when every question is worth the same."""
        count, whole = len(self._columns) - len(self.dropped), _scatter(self._totals, self._totals)
        if count < 2 or not whole:
            return None
        parts = sum(_scatter(column, column) for column in self._columns)
        return count * (whole - parts) / ((count - 1) * whole)


def _scatter(xs: Sequence[int], ys: Sequence[int]) -> int:
    """The covariance, times n²."""
    products: int = sum(map(mul, xs, ys))
    return len(xs) * products - sum(xs) * sum(ys)
