"""What the web app's lessons and live pages show, on the numbers that a reader has typed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..lessons import live
from ..lessons.content import content
from ..lessons.loading import open_lesson
from ..lessons.table import FieldError, resized
from ..writers.files import File
from ..writers.lesson import LAYOUT, layout_values, lesson_file
from .listing import topic_title

__all__ = [
    "LAYOUT", "FieldError", "calculation_titles", "lesson_update", "lesson_values",
    "live_outcome", "live_values", "saved_lesson",
]  # fmt: skip

Typed = Callable[[str], Sequence[str]]  # From an input's name to the texts in its cells.


def calculation_titles(bank: Bank, lang: str) -> dict[str, list[tuple[str, str]]]:
    """Under each topic's title, the id and the title of its calculations."""
    return {
        topic_title(bank, topic, lang): [
            (name, pick(bank.file(name).spec.title or name, lang))
            for name in names
            if bank.file(name).spec.calculates
        ]
        for topic, names in bank.by_topic.items()
    }


def lesson_values(bank: Bank, name: str, lang: str) -> dict[str, object]:
    """For `LAYOUT`, on the lesson's own example."""
    lesson = open_lesson(bank, name)
    skills = list(dict.fromkeys(lesson.calculation(run).id for run in lesson.spec.metrics))
    return layout_values(lesson, lang, content(lesson, lang)) | {"skills": skills}


def lesson_update(
    bank: Bank, name: str, lang: str, typed: Typed, rows: int | None, stop: int | None
) -> object:
    """Its content, with the table resized to `rows` and the slider at `stop`."""
    lesson = open_lesson(bank, name)
    cells = {one: typed(one) for one in lesson.spec.inputs}
    return content(lesson, lang, cells if rows is None else resized(lesson.spec, cells, rows), stop)


def saved_lesson(bank: Bank, name: str, lang: str, typed: Typed, stop: int | None) -> File:
    """As an offline page: on the typed numbers, if there are any."""
    lesson = open_lesson(bank, name)
    cells = {one: typed(one) for one in lesson.spec.inputs}
    return lesson_file(lesson, lang, cells if any(cells.values()) else None, stop)


def live_values(bank: Bank, name: str, lang: str, example: int) -> dict[str, Any]:
    """A calculation's live page, starting from that drawn example."""
    calculation = bank.calculation(name)
    typed = live.example(bank, calculation, lang, example)
    return {
        "title": pick(calculation.title, lang),
        "entries": live.entries(calculation, lang),
        "typed": typed,
        "outcome": live.outcome(calculation, typed, lang) if typed else None,
        "limit": live.MAX_CHARACTERS,
    }


def live_outcome(bank: Bank, name: str, lang: str, typed: Mapping[str, str]) -> live.Outcome:
    return live.outcome(bank.calculation(name), typed, lang)
