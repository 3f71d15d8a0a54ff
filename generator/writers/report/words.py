"""How marks are put in words and digits, the same in every file."""

from collections.abc import Iterable
from fractions import Fraction

from gmpy2 import mpq

from ...formula.numbers import fixed
from ...marking.model import Marks, Result
from ...paper.roster import Student
from ...wording import say


def digits(number: Fraction | float | None, places: int) -> str:
    """With exactly that many decimals, or a dash for a statistic that has no value."""
    if number is None:
        return "–"
    return fixed(mpq(*number.as_integer_ratio()), places).replace("-", "−")


def points(number: Fraction | float | None) -> str:
    return digits(number, 2).rstrip("0").rstrip(".")


def verdict(result: Result, lang: str) -> str:
    if result.absent:
        return say("grade.absent", lang)
    if result.passed is None:
        return ""
    if not all(subject.passed for subject in result.subjects):
        return say("grade.failed_subject", lang)
    return say("grade.passed" if result.passed else "grade.failed", lang)


def names(students: Iterable[Student]) -> str:
    return ", ".join(map(str, students))


def notices(marks: Marks, lang: str) -> list[str]:
    """Who is not in the statistics, and why."""
    if not marks.present:
        return [say("grade.no_answers", lang)]
    absent = [result.student for result in marks.students if result.absent]
    groups = {"grade.absent_note": absent, "grade.missing_note": marks.missing}
    return [say(key, lang, names=names(group)) for key, group in groups.items() if group]


def summary(marks: Marks, lang: str) -> str:
    if not marks.present:
        return say("grade.summary_none", lang)
    first = marks.students[0]
    mean, out_of = points(marks.mean), points(first.out_of)
    text = say("grade.summary", lang, count=len(marks.present), mean=mean, out_of=out_of)
    if first.passed is None:
        return text
    passes = sum(bool(result.passed) for result in marks.students)
    return f"{text} {say('grade.summary_passed', lang, count=passes)}"
