"""Draws one long version, such as a Moodle pool, on several cores, to the same result."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from ..bank.sources import Story
from ..errors import UserError
from ..parallel import in_turns, is_shared
from ..question.model import Question
from .versions import Job, Wanted, at_a_time

# Of what is `used`, these only ask whether their numbers are. Other kinds look at more.
_BY_NUMBERS = {"choice", "number", "faulty-step", "claims", "select-all", "true-false", "written"}


class _NoneUsed(set[Hashable]):
    """Says that nothing is used, and notes what it was asked about."""

    def __init__(self) -> None:
        self.asked: list[object] = []

    def __contains__(self, mark: object) -> bool:
        self.asked.append(mark)
        return False


class _Ahead(Struct):
    questions: list[Question]
    taken_as_unused: list[object]
    uses: list[Hashable]


class LongJob(Job, frozen=True):
    """Each slot is drawn as if it were the first, and again if an earlier one matters to it."""

    def _runs(self, wanted: Sequence[Wanted]) -> Iterator[list[Question]]:
        if not is_shared(len(wanted)):
            yield from super()._runs(wanted)
            return
        drawn_ahead = chain.from_iterable(in_turns(self._ahead, at_a_time(wanted), len(wanted)))
        for one, ahead in zip(wanted, drawn_ahead, strict=True):
            if ahead and one.used.isdisjoint(ahead.taken_as_unused):
                one.used.update(ahead.uses)
                yield ahead.questions
            else:
                yield self.drawn(one.slot, one.version, one.used)

    def _ahead(self, wanted: Sequence[Wanted]) -> list[_Ahead | None]:
        fresh = {
            place: _NoneUsed()
            for place, one in enumerate(wanted)
            if isinstance(one.slot.source, Story) and one.slot.kind in _BY_NUMBERS
        }
        alone = [replace(wanted[place], used=used) for place, used in fresh.items()]
        ahead: list[_Ahead | None] = [None] * len(wanted)
        with suppress(UserError):  # It will be met again, in its turn.
            for (place, used), run in zip(fresh.items(), self._together(alone), strict=True):
                ahead[place] = _Ahead(run, used.asked, [*used])
        return ahead
