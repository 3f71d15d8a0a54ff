"""A lesson as one page that needs no server: its slider shows frames that are rendered here."""

from ..bank.schema import pick
from ..lessons.content import content, frames, questions
from ..lessons.loading import Lesson
from ..lessons.model import Content
from ..lessons.table import Cells
from .files import File
from .layouts import render

LAYOUT = "lessons/lesson.html"


def layout_values(lesson: Lesson, lang: str, shown: Content) -> dict[str, object]:
    """What the layout needs, whether it is saved or served."""
    return {
        "title": pick(lesson.spec.title, lang),
        "about": pick(lesson.spec.about, lang),
        "shown": shown,
        "questions": questions(lesson, lang),
    }


def lesson_file(
    lesson: Lesson,
    lang: str,
    cells: Cells | None = None,
    stop: int | None = None,
    frame: dict[str, object] | None = None,
) -> File:
    """On the typed cells, or else the lesson's example. `frame` is for the study site's."""
    values = layout_values(lesson, lang, content(lesson, lang, cells, stop)) | (frame or {})
    chunks = render(LAYOUT, lang=lang, live=False, frames=frames(lesson, lang, cells), **values)
    return File("lesson", f"lesson-{lesson.name}-{lang}.html", chunks)
