"""A paper as an importer sees it: pools of variants to pick one from, with keys it can mark.

An export holds neither the seed nor a name. It is named after the title, language and code, so
that two papers never merge. Both sites pick each random question independently, and Moodle's Cloze
has no essay. So written parts in Moodle, and all parts in Canvas, are not random.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from ...errors import UserError
from ...formula.numbers import Number, exact, fixed, terminates, values_in
from ...paper.assignments import distinct_versions
from ...paper.model import Paper
from ...paper.numbering import question_labels, runs
from ...paper.versions import one_line
from ...question.model import ManyOf, OneOf, Question
from ..formats import check_export_size

# Moodle stores a key with PHP's 14 significant digits, and Canvas as a float.
MAX_DIGITS = 14
_PLACES = 20  # The most that a key or a tolerance is written with.
_RECURRING_PLACES = 8


class Variant(NamedTuple):
    """One draw: a question, or all the parts of a run."""

    name: str  # "03 MSE (B)"
    version: str  # "B"
    questions: Sequence[Question]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)


class Pool(NamedTuple):
    name: str  # "03 MSE": the zero keeps the order where an importer sorts by name.
    variants: list[Variant]  # One for each version.
    parts: list["Pool"]  # For a run, a pool of each part. Never pick from these at random.

    def by_part(self) -> list["Pool"]:
        return self.parts or [self]


def pools_of(paper: Paper) -> list[Pool]:
    versions = distinct_versions(paper)
    check_export_size(len(versions[0].questions), len(versions))
    planned = [(one_line(version.label), version.as_planned()) for version in versions]
    first = planned[0][1]
    labels = question_labels(first, paper.lang)
    bare = ["".join(filter(str.isdigit, label)) for label in labels]
    numbers = [number.zfill(len(bare[-1])) for number in bare]

    def pool(label: str, places: Sequence[int], parts: list[Pool]) -> Pool:
        titles = ", ".join(dict.fromkeys(one_line(first[place].title) for place in places))
        name = f"{label} {titles}"
        variants = [
            Variant(f"{name} ({version})", version, [questions[place] for place in places])
            for version, questions in planned
        ]
        return Pool(name, variants, parts)

    return [
        pool(
            "~".join(dict.fromkeys([numbers[run[0]], numbers[run[-1]]])),
            run,
            [
                pool(numbers[place] + labels[place].lstrip("0123456789"), [place], [])
                for place in run
                if len(run) > 1
            ],
        )
        for run in runs(first)
    ]


def edition(paper: Paper) -> str:
    """Follows the title, since importers merge what has the same name."""
    return one_line(f"({paper.lang}-{paper.code})")


def identity(paper: Paper, *more: object) -> str:
    """24 hex digits, made only of what a student sees anyway, so they cannot leak the seed."""
    return sha256(repr((paper.lang, paper.code, more)).encode()).hexdigest()[:24]


def asked(question: Question) -> tuple[str, ...]:
    """What makes a question another one. Teachers' files and data can change under one code."""
    return (question.stem, question.answer.text, *(option.text for option in question.options))


def keeps_order(question: Question) -> bool:
    return isinstance(question.response, OneOf | ManyOf) and question.response.in_order


def is_true_or_false(question: Question) -> bool:
    """Whether an importer's own type, which supplies the two words, would show the same."""
    words = [option.text.casefold() for option in question.options]
    return isinstance(question.response, OneOf) and words == ["true", "false"]


class Key(NamedTuple):
    value: Number
    tolerance: Number


def keys_of(question: Question, name: str) -> list[Key]:
    """One for each number to type. Refuses what cannot be typed, or an importer would change."""
    answer = question.answer
    keys = [Key(value, exact(answer.tolerance or 0)) for value in values_in(answer.text)]
    for key in keys:
        written = digits(key.value)
        too_long = len(written.replace(".", "").lstrip("-0")) > MAX_DIGITS
        if too_long or abs(exact(written) - key.value) > key.tolerance:
            raise UserError("export.untypable", name=name, key=answer.text, high=MAX_DIGITS)
    return keys


def digits(number: Number) -> str:
    """Never with an exponent, a fraction bar or a typeset minus."""
    places = _PLACES if terminates(number, _PLACES) else _RECURRING_PLACES
    return fixed(number, places).rstrip("0").rstrip(".")


def points_text(points: float) -> str:
    """To the seven places that Moodle keeps of a mark."""
    return f"{points:.7f}".rstrip("0").rstrip(".")
