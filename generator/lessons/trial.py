"""Runs a teacher's lesson on its example numbers, to find the faults that only show then."""

from ..bank.catalogue import Bank
from ..bank.files import at
from ..errors import UserError
from .content import content, frames, questions
from .loading import lesson_paths, open_lesson
from .model import Part, Worked


def lesson_faults(bank: Bank, name: str, lang: str) -> list[UserError]:
    """A metric may be undefined at another stop of the slider, but not on the example itself."""
    try:
        lesson = open_lesson(bank, name)
    except UserError as error:
        return [error]
    path = lesson_paths(bank)[name]
    try:
        shown = content(lesson, lang)
        frames(lesson, lang)
        questions(lesson, lang)
    except UserError as error:
        return [at(path, [], error)]
    parts: dict[tuple[str, ...], list[Part | Worked]] = {
        ("terms",): [*shown.terms],
        ("data",): [shown.setting, shown.plot],
        ("slider",): [shown.comparing, shown.frame.scene],
        **{("metrics", card.reading.id): [card.part] for card in shown.frame.cards},
        ("working",): [shown.method, *shown.worked],
        ("story",): [*shown.story],
        ("summary",): [*shown.summary],
    }
    first_seen: dict[str, tuple[str, ...]] = {}  # One bad value spoils every part that uses it.
    for keys, some in parts.items():
        for part in some:
            if part.problem:
                first_seen.setdefault(part.problem, keys)
    return [
        at(path, keys, UserError("lesson.on_example", problem=problem))
        for problem, keys in first_seen.items()
    ]
