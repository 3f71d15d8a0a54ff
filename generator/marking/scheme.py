"""One student's points and passes, in exact fractions: 60% is never 59.999…%."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm

from ..formula.numbers import meant
from ..paper.model import Exam, Version
from ..paper.student import Student
from ..question.given import Given
from ..question.judge import earned, judge_all
from ..question.model import Question
from .model import Response, Result, SubjectScore
from .rulings import Ruling


class Scheme:
    def __init__(self, exam: Exam) -> None:
        self._penalty = meant(exam.penalty)
        self._subjects = [(one.title, span, meant(one.minimum) / 100) for one, span in exam.spans()]
        self._pass_share = meant(exam.pass_mark or 0) / 100
        self._has_pass = exam.pass_mark is not None or any(s.minimum for s in exam.subjects)
        self._seen: dict[object, tuple[Response, Fraction]] = {}

    def result(
        self,
        student: Student,
        version: Version,
        place: int,
        answers: Sequence[Given],
        rulings: Mapping[int, Ruling],
        by_hand: Mapping[int, Fraction],
    ) -> Result:
        """`rulings` are by position, and the credits given `by_hand` by planned question."""
        questions = version.questions
        judged = map(Response, answers, judge_all(questions, answers))
        responses, points = zip(*map(self._scored, questions, judged), strict=True)
        worth = [question.points for question in questions]
        if rulings or by_hand:
            rulings = _own(rulings, version, answers, by_hand)
            responses, points = self._corrected(questions, responses, points, rulings)
            for position, ruling in rulings.items():
                worth[position] *= ruling.action != "drop"
        subjects = []
        for title, span, least in self._subjects:
            score = _total(points[span.start : span.stop])
            out_of = _out_of(tuple(worth[span.start : span.stop]))
            subjects.append(SubjectScore(title, score, out_of, _reaches(score, out_of, least)))
        score = _total([subject.score for subject in subjects])
        out_of = _total([subject.out_of for subject in subjects])
        passed = _reaches(score, out_of, self._pass_share) and all(s.passed for s in subjects)
        if order := version.order:
            points = tuple(points[i] for i in sorted(range(len(order)), key=order.__getitem__))
        return Result(
            student, version.label, place, responses, points, tuple(subjects),
            score, out_of, passed if self._has_pass else None, order, rulings,
        )  # fmt: skip

    def _corrected(
        self,
        questions: Sequence[Question],
        responses: Sequence[Response],
        points: Sequence[Fraction],
        rulings: Mapping[int, Ruling],
    ) -> tuple[tuple[Response, ...], tuple[Fraction, ...]]:
        responses, points = list(responses), list(points)
        for i, ruling in rulings.items():
            question, (given, own) = questions[i], responses[i]
            start = i - (question.part.place if question.part else 0)
            verdict = ruling.verdict(own, given, [one.given for one in responses[start:i]])
            is_decided = ruling.action in ("drop", "points")  # So no penalty is added.
            responses[i] = Response(given, verdict)
            points[i] = earned(question, verdict, Fraction(0) if is_decided else self._penalty)
        return tuple(responses), tuple(points)

    def _scored(self, question: Question, response: Response) -> tuple[Response, Fraction]:
        """The response and its points. A large class repeats a few of them, which are shared."""
        given, verdict = response
        # The outcome stands for the credit, since a fraction is slow to hash.
        key = given, verdict.outcome, verdict[2:], question.points, type(question.response)
        if verdict.outcome == "partly":
            return response, earned(question, verdict, self._penalty)
        if not (found := self._seen.get(key)):
            found = self._seen[key] = response, earned(question, response.verdict, self._penalty)
        return found


def _own(
    rulings: Mapping[int, Ruling],
    version: Version,
    answers: Sequence[Given],
    by_hand: Mapping[int, Fraction],
) -> Mapping[int, Ruling]:
    """The rulings for one student, with their points by hand. The absent get no full credit."""
    if answers.count(Given()) == len(answers):
        return {position: one for position, one in rulings.items() if one.action == "drop"}
    for planned, credit in by_hand.items():
        position = version.position(planned)
        ruling = rulings.get(position, Ruling("points"))._replace(action="points", credit=credit)
        rulings = {**rulings, position: ruling}
    return rulings


def _total(points: Sequence[Fraction]) -> Fraction:
    """In whole numbers, which add several times as fast as fractions."""
    ratios = [one.as_integer_ratio() for one in points]
    unit = lcm(*{bottom for _, bottom in ratios})
    return Fraction(sum([top * (unit // bottom) for top, bottom in ratios]), unit)


@lru_cache(maxsize=64)
def _out_of(points: tuple[float, ...]) -> Fraction:
    return _total(list(map(meant, points)))


def _reaches(score: Fraction, out_of: Fraction, share: Fraction) -> bool:
    """Where no share is required, even a score below zero will do."""
    return not share or score >= share * out_of
