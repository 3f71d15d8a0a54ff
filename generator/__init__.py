"""Exam practice with exact keys, worked steps and fair options. See docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.backups import backup, restore
    from .api.checking import check
    from .api.exams import exam
    from .api.grading import grade, write_marks
    from .api.handing_back import fill_gradebook
    from .api.importing import import_questions
    from .api.lessons import list_lessons, write_lesson
    from .api.listing import list_questions
    from .api.redrawing import follow_up, retake, with_new_numbers
    from .api.rendering import render
    from .api.scan_to_folder import scan
    from .api.solving import solve
    from .api.study_site import site
    from .api.studying import drill, progress
    from .api.worksheets import worksheet
    from .api.writing import read_record, write
    from .errors import UserError

__all__ = [
    "UserError",
    "backup",
    "check",
    "drill",
    "exam",
    "fill_gradebook",
    "follow_up",
    "grade",
    "import_questions",
    "list_lessons",
    "list_questions",
    "progress",
    "read_record",
    "render",
    "restore",
    "retake",
    "scan",
    "site",
    "solve",
    "with_new_numbers",
    "worksheet",
    "write",
    "write_lesson",
    "write_marks",
]

# Each name is imported when first used: starting up is most of a small job.
_MODULE_OF = {
    "UserError": "errors",
    "backup": "api.backups",
    "check": "api.checking",
    "drill": "api.studying",
    "exam": "api.exams",
    "fill_gradebook": "api.handing_back",
    "follow_up": "api.redrawing",
    "grade": "api.grading",
    "import_questions": "api.importing",
    "list_lessons": "api.lessons",
    "list_questions": "api.listing",
    "progress": "api.studying",
    "read_record": "api.writing",
    "render": "api.rendering",
    "restore": "api.backups",
    "retake": "api.redrawing",
    "scan": "api.scan_to_folder",
    "site": "api.study_site",
    "solve": "api.solving",
    "with_new_numbers": "api.redrawing",
    "worksheet": "api.worksheets",
    "write": "api.writing",
    "write_lesson": "api.lessons",
    "write_marks": "api.grading",
}


def __dir__() -> list[str]:
    """So that `help` and a notebook's completion find the names that are not imported yet."""
    return __all__


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
