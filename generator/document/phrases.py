"""The interface's wording as lines of the tree, for where it has bold text or formulas in it."""

from collections.abc import Iterable
from functools import lru_cache

from ..wording import template
from .fill import fill_line
from .parse import parse_line
from .text import plain
from .tree import Line, Span, Styled


class Parts(dict[str, Line]):
    """Ready-made lines to look up by name."""

    def line(self, name: str) -> Line:
        return self[name]

    def tex(self, name: str) -> str:
        return plain(self[name])


@lru_cache(maxsize=8192)
def phrase(key: str, lang: str, /, **values: Line | str | int) -> Line:
    parts = Parts({k: v if isinstance(v, tuple) else (str(v),) for k, v in values.items()})
    return fill_line(parse_line(template(key, lang)), parts)


def joined(lines: Iterable[Line], between: str = " ") -> Line:
    """The lines that are not empty, as one."""
    spans: list[Span] = []
    for line in filter(None, lines):
        spans += (between, *line) if spans else line
    return tuple(spans)


def stressed(line: Line) -> Line:
    """The line with its bold words underlined too, as exams mark the NOT of a question."""
    return tuple(Styled("stress", s.text) if isinstance(s, Styled) else s for s in line)
