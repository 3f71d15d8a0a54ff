"""The marks as JSON."""

from fractions import Fraction
from typing import Any

from ...marking.model import Marks, Result


def marks_data(marks: Marks) -> dict[str, Any]:
    return {
        "code": marks.paper.code,
        "students": [_student(result) for result in marks.students],
        "missing": [{"name": one.name, "number": one.number or None} for one in marks.missing],
        "mean": _number(marks.mean),
        "median": _number(marks.median),
        "deviation": marks.deviation,
        "reliability": marks.reliability,
        "questions": [item._asdict() for item in marks.items],
        "mistakes": [one._asdict() | {"students": len(one.students)} for one in marks.mistakes],
    }


def _student(result: Result) -> dict[str, Any]:
    return {
        "name": result.student.name,
        "number": result.student.number or None,
        "version": result.version,
        "score": _number(result.score),
        "out_of": _number(result.out_of),
        "passed": result.passed,
        "absent": result.absent,
        "subjects": [
            one._asdict() | {"score": _number(one.score), "out_of": _number(one.out_of)}
            for one in result.subjects
        ],
    }


def _number(value: Fraction | None) -> float | None:
    if value is None:
        return None
    return int(value) if value.denominator == 1 else float(value)
