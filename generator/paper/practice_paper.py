"""A paper to practise on beside a real one: it asks the same things, and none of its questions."""

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.sources import Fixed
from ..errors import UserError
from ..notices import warn
from .assignments import distinct_versions
from .exam import practice_seed
from .model import Paper
from .plan import Slot
from .redraw import Seen, Unlike, rules_like, slots_like
from .versions import build_versions


def practice_paper(real: Paper, bank: Bank, versions: int) -> Paper:
    """A question that has nothing to draw again is left out, since it would be the real one."""
    asked = slots_like(real, bank)
    slots = {run: new for run, slot in asked.items() if (new := _for_practice(slot))}
    if not slots:
        raise UserError("exam.nothing_to_practise")
    if left_out := len(asked) - len(slots):
        warn("exam.not_on_practice_page", count=left_out)

    seen = Seen(bank, distinct_versions(real))
    job = Unlike(
        bank, [*slots.values()], practice_seed(real.seed), real.lang, share="any", seen=seen
    )
    exam = rules_like(real.exam, dict(zip(slots, job.sizes, strict=True)))
    drawn = build_versions(job, versions, None)
    return replace(real, code=job.code(real.code), practice=True, exam=exam, versions=drawn)


def _for_practice(slot: Slot) -> Slot | None:
    """What to ask in its place, or None if only the real question could be asked."""
    if slot.kind in ("odd-one-out", "order"):  # A set has so few that the real one would recur.
        return slot._replace(kind="term") if "term" in slot.source.kinds else None
    return None if isinstance(slot.source, Fixed) else slot
