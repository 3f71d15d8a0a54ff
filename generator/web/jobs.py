"""Limits on the work that takes seconds."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import request

from ..api.writing import Progress
from ..errors import UserError
from ..notices import listening
from .context import keep_notice, state

MAX_VERSIONS = 300
MAX_IN_ALL = 9000  # questions times versions


@contextmanager
def job() -> Iterator[Progress]:
    """Takes one of the few slots for slow work, or refuses. Notices go to `notices()`.

    The function that it gives ends the work if the browser has left, or the server is stopping.
    """
    slots, closing = state().job_slots, state().closing
    has_left = request.environ.get("waitress.client_disconnected", bool)

    def progress(done: int, total: int) -> None:
        if closing.is_set() or has_left():
            raise UserError("web.stopped")

    if not slots.acquire(blocking=False):
        raise UserError("web.too_busy")
    try:
        with listening(keep_notice):
            yield progress
    except OSError as error:
        raise UserError("web.no_room", detail=error) from None
    finally:
        slots.release()


def check_job(questions: int, versions: int) -> None:
    if versions > MAX_VERSIONS or questions * versions > MAX_IN_ALL:
        high = min(MAX_VERSIONS, MAX_IN_ALL // questions)
        raise UserError("web.large_job", questions=questions, versions=versions, high=high)
