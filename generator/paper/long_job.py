"""Draws one long version, such as a Moodle pool, on several cores, to the same result."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..bank.sources import Story
from ..errors import UserError
from ..parallel import in_turns, is_shared
from ..question.model import Question
from .plan import Slot
from .versions import Job

# Of what is `used`, these only ask whether their numbers are. Other kinds look at more.
_BY_NUMBERS = {"choice", "number", "faulty-step", "claims", "select-all", "true-false", "written"}


class _NoneUsed(set[Hashable]):
    """Says that nothing is used, and notes what it was asked about."""

    def __init__(self) -> None:
        self.asked: list[object] = []

    def __contains__(self, mark: object) -> bool:
        self.asked.append(mark)
        return False


class _Ahead(NamedTuple):
    questions: list[Question]
    taken_as_unused: list[object]
    uses: list[Hashable]


class LongJob(Job, frozen=True):
    """Each slot is drawn as if it were the first, and again if an earlier one matters to it."""

    def _runs(self, version: int, used: set[Hashable]) -> Iterator[list[Question]]:
        if not is_shared(len(self.slots)):
            yield from super()._runs(version, used)
            return
        drawn_ahead = in_turns(partial(self._ahead, version), self.slots, len(self.slots))
        for slot, ahead in zip(self.slots, drawn_ahead, strict=True):
            if ahead and used.isdisjoint(ahead.taken_as_unused):
                used.update(ahead.uses)
                yield ahead.questions
            else:
                yield self.drawn(slot, version, used)

    def _ahead(self, version: int, slot: Slot) -> _Ahead | None:
        if isinstance(slot.source, Story) and slot.kind in _BY_NUMBERS:
            used = _NoneUsed()
            with suppress(UserError):
                return _Ahead(self.drawn(slot, version, used), used.asked, [*used])
        return None
