"""Exam practice with exact keys, worked steps and fair options. See docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.checking import check
    from .api.listing import list_questions
    from .api.solving import solve
    from .api.worksheets import worksheet
    from .api.writing import write
    from .errors import UserError
    from .paper.record import read_record

__all__ = ["UserError", "check", "list_questions", "read_record", "solve", "worksheet", "write"]

# Each name is imported when first used: starting up is most of a small job.
_HOMES = {
    "UserError": "errors",
    "check": "api.checking",
    "list_questions": "api.listing",
    "read_record": "paper.record",
    "solve": "api.solving",
    "worksheet": "api.worksheets",
    "write": "api.writing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
