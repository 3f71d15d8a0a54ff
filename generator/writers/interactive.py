"""What the practice page and the study site share: the script, and questions as it takes them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec import json

from ..document.tree import Step
from ..formula.numbers import meant
from ..formula.typed_numbers import UNIT
from ..paper.model import Exam
from ..practice.answer_tables import AnswerTables
from ..question.judge import Verdict
from ..question.model import Question
from ..wording import say, template, templates
from .html.paper import asset
from .layouts import environment
from .printing.compose import explained

_SCRIPT = {
    "practice": ("judge", "screen", "question", "exam", "marks", "page"),
    "site": (
        "stored", "catalogue", "offline", "standing", "study", "round", "mocks", "notebook",
        "progress", "reading", "routes",
    ),
}  # fmt: skip
_BORROWED_WORDS = {
    "answers": ("values_off",),
    "paper": ("version",),
    "drill": (
        "right", "followed", "partly", "wrong", "unmarked", "your_answer", "earned", "hint",
        "next_part", "some_options", "nothing_written",
    ),
}  # fmt: skip


class Link(NamedTuple):
    """To something on the study site that explains a question."""

    sort: str
    title: str
    href: str


class Extras(NamedTuple):
    """What a question has on the study site alone."""

    hints: Sequence[Step] = ()
    links: Sequence[Link] = ()
    missed: Callable[[Verdict], list[str]] | None = None  # The facts for the notebook.


def script() -> str:
    parts = [f"{folder}/{name}.js" for folder, names in _SCRIPT.items() for name in names]
    unit = f"const UNIT = /{UNIT}/gi;"
    return "\n".join(['"use strict";', unit, *map(asset, parts), asset("practice/start.js")])


def style() -> str:
    """It goes after html/base.css."""
    return "".join(asset(f"practice/{name}.css") for name in ("answering", "dark", "practice"))


def words(lang: str) -> dict[str, str]:
    keys = [f"{area}.{name}" for area, names in _BORROWED_WORDS.items() for name in names]
    return templates("practice", lang) | {key: template(key, lang) for key in keys}


def as_json(value: object) -> Markup:
    """For a `<script>` element, which no text in it can then close."""
    return Markup(json.encode(value).decode().replace("<", "\\u003c"))


def way_of(question: Question) -> str:
    """How it is answered, for a template or a script: the tag that its response has in a record."""
    return str(question.response.__struct_config__.tag)


def variants(
    run: Sequence[Question],
    lang: str,
    penalty: Fraction,
    shows_points: bool,
    extras: Callable[[Question], Extras] = lambda _: Extras(),
) -> Iterator[Markup]:
    """Each question as a `<template>`, with all that can be said about any answer to it."""
    tables = AnswerTables(lang, penalty)
    for question in run:
        # The script finds the first notes in the solution, so they are written only once.
        notes = [feedback for _, feedback in explained(question, lang).entries]
        listed = len(notes)
        hints, links, missed = extras(question)
        table = tables.of(question, notes, missed) | {
            "way": way_of(question),
            "points": str(meant(question.points)),
            "keys": question.keys,
            "unit": question.answer.unit,
            "part": question.part.place if question.part else 0,
        }
        # Likewise the first hints, which are steps of the working.
        table["hintSteps"] = steps = len([*takewhile(bool, map(eq, hints, question.steps))])
        attribute = json.encode(table).decode().replace("&", "&amp;").replace("'", "&#39;")
        yield _layout(lang, shows_points).variant(
            question, table["way"], Markup(attribute), notes[listed:], hints[steps:], links
        )


@lru_cache(maxsize=4)
def _layout(lang: str, shows_points: bool) -> Any:
    layout = environment().get_template("practice/variant.html")
    return layout.make_module({"lang": lang, "shows_points": shows_points})


def has_uneven_points(questions: Sequence[Question]) -> bool:
    return any(one.part or one.points != questions[0].points for one in questions)


def scheme(exam: Exam, lang: str) -> dict[str, Any]:
    """The shares needed are exact fractions, as the script's sums of points are."""

    def share(percent: float | None) -> str | None:
        return str(meant(percent) / 100) if percent else None

    return {
        "seconds": exam.minutes and exam.minutes * 60,
        "needed": share(exam.pass_mark),
        "subjects": [
            {"title": one.title, "start": at.start, "stop": at.stop, "needed": share(one.minimum)}
            for one, at in exam.spans()
        ],
        "note": exam.note,
        "rules": list(_rules(exam, lang)),
    }


def _rules(exam: Exam, lang: str) -> Iterator[str]:
    yield say("practice.count", lang, count=sum(subject.count for subject in exam.subjects))
    if exam.minutes:
        yield say("practice.minutes", lang, minutes=exam.minutes)
    if exam.pass_mark:
        yield say("practice.pass_mark", lang, percent=f"{exam.pass_mark:.4g}")
    minimums = [(one.title, one.minimum) for one in exam.subjects if one.minimum]
    if minimums[1:] and {one.minimum for one in exam.subjects} == {minimums[0][1]}:
        minimums = [(say("practice.every_subject", lang), minimums[0][1])]
    for subject, minimum in minimums:
        yield say("practice.minimum", lang, subject=subject, percent=f"{minimum:.4g}")
    if exam.penalty:
        yield say("practice.penalty", lang, percent=f"{exam.penalty * 100:.3g}")
    yield say("practice.changing", lang)
