"""What a job has to tell its user, short of an error: what it read, and what it left out.

The command line and the web app listen. In the library, notices go to the `examsmith` logger.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .errors import UserError


class Notice(UserError):
    """A message key and its values, as a `UserError` is, but it is never raised."""

    is_warning = False


_listener: ContextVar[Callable[[Notice], None] | None] = ContextVar("listener", default=None)


def tell(key: str, /, **values: object) -> None:
    """For what the user expects, such as who is on a class list."""
    _send(Notice(key, **values))


def warn(key: str, /, **values: object) -> None:
    """For what may surprise them, such as a row that was left out."""
    notice = Notice(key, **values)
    notice.is_warning = True
    _send(notice)


@contextmanager
def listening(listener: Callable[[Notice], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _send(notice: Notice) -> None:
    if listener := _listener.get():
        listener(notice)
    else:
        import logging

        level = logging.WARNING if notice.is_warning else logging.INFO
        logging.getLogger("examsmith").log(level, "%s", notice)
