"""What a student meant by the ink in a row of bubbles, or why that is in doubt.

A mark is read only if it is like the student's other marks: as dark, and made in the same way.
A mark is a fill, a ring around the bubble, or a stroke: a tick, a cross or a dot.

The thresholds are on the measures of `Ink`. They were set on simulated sheets and on real marks.
After changing one, run benchmarks/scanning.py.
"""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Literal, NamedTuple

from ..paper.answer_sheet import Row
from .measuring import Ink
from .model import Doubt

# An empty bubble. Noise gives it a little excess, but darkens it less than a light mark does.
_EMPTY_TONE, _EMPTY_EXCESS = 0.055, 0.004
_CLEAN_TONE, _CLEAN_EXCESS = 0.025, 0.008  # If it is this clean, it may have more excess.
_PALED_RIM = 0.72  # Glare that pales the printed outline this much could wipe out a mark.

# Fills
_FILL_COVER = 0.62  # From here a mark is a fill, and no longer a stroke.
_SOLID_COVER = 0.8  # Not even a felt pen's cross covers this much.
_LEAST_FILL_TONE = 0.17  # Anything lighter may be a smear, or print that shows through.
_FAINT_FILL = 0.62  # As a share of the student's usual tone. A lighter fill may have been erased,
_DARK_TONE = 0.5  # unless it is this dark, which no eraser leaves.
_STRUCK_SPIKES = 0.9  # The millimetres of stroke that stick out of a fill that is crossed out.
_MOST_CARELESS_SPIKES = 2.5  # A student whose fills are all spiky is allowed up to this much more.
_GROUND_OF_FILL = 0.35  # Smudge as a share of peak. Between a thick cross's arms there is less.
_SURE_GROUND = 0.5  # No cross has this much, though a fill that is off centre does.

# Strokes
_LEAST_PEAK, _LEAST_EXCESS = 0.17, 0.012  # Those of a small tick in light pencil.
_FAINT_STROKE = 0.6  # As a share of the student's usual peak.
_SCANT_INK, _HEAVY_INK = 0.3, 2  # Times their usual excess: a slip, and a scribbled-out stroke.
_CLEAR_EXCESS = 0.03  # The least of a stroke that is surely more than a speck.
_BOLD_STROKE, _CLEAN_SMUDGE = 0.5, 0.04  # Half their usual strength, on clean paper, is meant.
_ALIKE_COVER = 0.27  # Marks that differ more in cover were made in different ways.
_SAME_SIZE_COVER = 0.2  # Those that differ less should have much the same spikes.

# Rings
_RING_CIRCLE, _RING_AROUND = 0.6, 0.25  # Ink goes most of the way round, and partly outside,
_RING_RIM = 1.55  # or so close to the outline that it thickens it.
_RING_TONE = 0.1  # The inside stays clean.
_TRACED_CIRCLE, _TRACED_RIM, _TRACED_TONE = 0.5, 1.25, 0.07  # The outline may have been drawn over.
_LOOSE_AROUND = 0.35  # Or a ring may be light and off centre. A neighbour's ring gives less.

# Ink that missed its bubble. Any of these keeps a row from being read as blank.
_MISSED_CIRCLE, _MISSED_AROUND, _MISSED_RIM = 0.45, 0.1, 1.45
_ARC_CIRCLE, _ARC_RIM = 0.3, 1.15  # Less of each is enough, if they come together.

# Erasures. "Erased" ink is too light to compete with a mark in its row.
_LIGHT_SHARE, _LIGHT_STRENGTH = 0.47, 0.38  # Under both: a share of the usual strength, and a cap.
_TRACE_SHARE = 0.25  # Under this share, a stroke is erased however narrow it is.
_SMEAR_COVER = 0.35  # Light ink that is spread this wide was rubbed.
_SMEAR_TONE, _SMEAR_SMUDGE = 0.25, 0.2  # So was a pale stroke with this share of its peak all over.
_SLIGHT_SHARE = 0.35  # Among fills, ink with less of their tone is erased, if it is
_SPECK_EXCESS, _SPECK_TONE = 0.028, 0.05  # a speck,
_NO_TICK_SHARE, _NO_TICK_PEAK = 0.5, 0.33  # or too light beside the letter to be a tick.
_RIVAL_TONE = 0.5  # An erasure with this share of the mark's tone is a doubt after all.
_RIVAL_PEAK = 0.42  # Likewise of its peak, in a select-all row, where it may be one more mark.

_REMNANT_PEAK = 0.35  # A copier turns the bits that it keeps of a light mark at least this dark.
_BOLD_LETTER = 3.5  # Or it keeps nothing but a letter that is bolder than chance makes any.

# A student's habit is known from a few marks, and how far they vary from many.
_FEW, _MANY = 3, 8
# With fewer, these stand for it, so that only a mark that is dark by any standard is read.
_DEFAULT_TONE, _DEFAULT_PEAK = 0.6, 0.5

Verdict = Literal["empty", "erased", "marked"] | Doubt


class Judged(NamedTuple):
    marked: tuple[int, ...] = ()
    doubt: Doubt | None = None


def judge_page(
    answers: Sequence[Row], digits: Sequence[Row], inks: Mapping[Row, Sequence[Ink]]
) -> dict[Row, Judged]:
    """`inks` lacks the rows that were not found. Students may mark their number in another way."""
    judged = dict.fromkeys([*answers, *digits], Judged(doubt="hidden"))
    may_have_lost = False
    for group in (answers, digits):
        rows = [row for row in group if row in inks]
        marks = [
            ink
            for row in rows
            for ink in (inks[row] if row.is_select_all else [max(inks[row], key=_weight)])
            if ink.is_visible and _is_mark(ink)
        ]
        habit = _Habit(marks, len(rows))
        # Beside a number that hit its bubbles, ink in an empty column is from the last digit.
        may_miss = group is answers or len(marks) < _FEW or any(map(_is_ring, marks))
        results = [_judge_row(inks[row], row.is_select_all, habit, may_miss) for row in rows]
        judged.update(zip(rows, results, strict=True))
        may_have_lost |= _may_have_lost_marks(results, marks)
    if may_have_lost:
        for row, one in judged.items():
            # A select-all row may have lost one of its marks and kept the others.
            if not one.doubt and (row.is_select_all or not one.marked):
                judged[row] = Judged(doubt="faint")
    return judged


def _may_have_lost_marks(rows: Sequence[Judged], marks: Sequence[Ink]) -> bool:
    """Whether marks may have vanished, so that no row can be taken for a blank.

    The signs are that a copier left only bits of a twelfth of the marks; that the unclear rows
    are over a quarter of all rows and over half as many as the marks; or that the student draws
    rings, one of which can merge with the printed outline.
    """
    if sum(map(_is_ring, marks)) > len(marks) / 2:
        return True
    unclear = sum(row.doubt in ("faint", "stray") for row in rows)
    remnants = sum(map(_is_remnant, marks))
    return (remnants >= _FEW and remnants > len(marks) / 12) or (
        unclear >= _FEW and unclear > max(len(rows) / 4, len(marks) / 2)
    )


def _judge_row(row: Sequence[Ink], takes_many: bool, habit: "_Habit", may_miss: bool) -> Judged:
    if not all(ink.is_visible for ink in row):
        return Judged(doubt="hidden")
    verdicts = [habit.verdict(ink) for ink in row]
    marked = tuple([i for i, verdict in enumerate(verdicts) if verdict == "marked"])
    # All the options are never right, and a line drawn through the row would mark them all.
    if len(marked) > (len(row) - 1 if takes_many else 1):
        return Judged(doubt="several")
    for verdict in verdicts:
        if verdict not in ("empty", "erased", "marked"):
            return Judged(doubt=verdict)
    erased = [ink for ink, verdict in zip(row, verdicts, strict=True) if verdict == "erased"]
    if (takes_many or not marked) and any(ink.rim < _PALED_RIM for ink in row):
        return Judged(doubt="hidden")
    if not marked:
        if erased or any(ink.boldness > _BOLD_LETTER for ink in row):
            return Judged(doubt="faint")
        is_stray = may_miss and any(map(_has_ink_around, row))
        return Judged(doubt="stray" if is_stray else None)
    if not all(_is_alike(row[marked[0]], row[i]) for i in marked):
        return Judged(doubt="stray")  # One kind of mark may take back the other.
    if takes_many:
        has_rival = any(ink.peak > _RIVAL_PEAK * min(row[i].peak for i in marked) for ink in erased)
    else:
        has_rival = any(ink.tone > _RIVAL_TONE * row[marked[0]].tone for ink in erased)
    return Judged(doubt="faint") if has_rival else Judged(marked)


def _weight(ink: Ink) -> float:
    return ink.excess + _is_ring(ink)


def _strength(ink: Ink) -> float:
    """How dark the ink is, where there is any. Over a wide mark, the mean is the surer measure."""
    if _is_ring(ink):
        return _DEFAULT_PEAK
    return ink.tone / min(ink.cover, 0.9) if ink.cover > 0.4 else ink.peak


def _has_ink_around(ink: Ink) -> bool:
    return (
        ink.rim > (_ARC_RIM if ink.circle > _ARC_CIRCLE else _MISSED_RIM)
        or ink.circle > _MISSED_CIRCLE
        or ink.around > _MISSED_AROUND
        or ink.spikes > 0
    )


def _is_ring(ink: Ink) -> bool:
    is_drawn = ink.around >= _RING_AROUND or ink.rim > _RING_RIM
    return is_drawn and ink.circle >= _RING_CIRCLE and ink.tone < _RING_TONE


def _may_be_ring(ink: Ink) -> bool:
    is_traced = ink.circle > _TRACED_CIRCLE and ink.rim > _TRACED_RIM
    return (is_traced or ink.around > _LOOSE_AROUND) and ink.tone < _TRACED_TONE


def _is_remnant(ink: Ink) -> bool:
    """A few dark bits, which are all that a scan in black and white keeps of a light mark."""
    return ink.excess < _CLEAR_EXCESS and ink.peak > _REMNANT_PEAK and not _is_ring(ink)


def _is_mark(ink: Ink) -> bool:
    """Whether there is enough ink for one, by itself."""
    if ink.cover >= _FILL_COVER:
        return ink.tone >= _LEAST_FILL_TONE
    return _is_ring(ink) or (ink.peak >= _LEAST_PEAK and ink.excess >= _LEAST_EXCESS)


def _is_alike(one: Ink, other: Ink) -> bool:
    if _is_ring(one) or _is_ring(other):
        return _is_ring(one) == _is_ring(other)
    return min(one.cover, other.cover) >= _FILL_COVER or abs(one.cover - other.cover) < _ALIKE_COVER


def _usual(values: Sequence[float], default: float) -> float:
    return median(values) if len(values) >= _FEW else default


class _Habit:
    """How this student usually marks."""

    def __init__(self, marks: Sequence[Ink], rows: int) -> None:
        self._marks = marks
        fills = [ink for ink in marks if ink.cover >= _FILL_COVER]
        strokes = [ink for ink in marks if ink.cover < _FILL_COVER and not _is_ring(ink)]
        self._mostly_fills = sum(ink.cover >= _SOLID_COVER for ink in marks) > len(marks) / 2
        self._may_use_dots = not fills and len(marks) >= max(_MANY, rows / 2)
        self._often_fills = sum(ink.smudge > _SURE_GROUND * ink.peak for ink in marks) >= _FEW
        self._fill_tone = _usual([ink.tone for ink in fills], _DEFAULT_TONE)
        self._stroke_peak = _usual([ink.peak for ink in strokes], _DEFAULT_PEAK)
        self._strength = _usual([*map(_strength, marks)], _DEFAULT_TONE)
        amounts = sorted(ink.excess for ink in strokes)
        self._least_ink = _usual([_SCANT_INK * amount for amount in amounts], _CLEAR_EXCESS)
        self._most_ink = _HEAVY_INK * amounts[len(amounts) * 3 // 4] if len(amounts) >= _MANY else 1

    def verdict(self, ink: Ink) -> Verdict:
        if _is_ring(ink):
            return "marked" if self._is_usual(ink) else "stray"
        if _may_be_ring(ink):
            return "stray"
        noise = _CLEAN_EXCESS if ink.tone < _CLEAN_TONE else _EMPTY_EXCESS
        if ink.excess < noise and ink.tone < _EMPTY_TONE:
            return "empty"
        if self._mostly_fills and self._is_slight(ink):
            return "erased"
        is_light = _strength(ink) < min(_LIGHT_SHARE * self._strength, _LIGHT_STRENGTH)
        is_fill = ink.cover >= _FILL_COVER
        is_weak = is_fill and ink.tone < min(_FAINT_FILL * self._fill_tone, _DARK_TONE)
        if is_weak or not _is_mark(ink):
            return "erased" if is_light else "faint"
        if is_fill:
            return "crossed_out" if self._is_struck(ink) or not self._is_usual(ink) else "marked"
        return self._stroke(ink, is_light)

    def _is_slight(self, ink: Ink) -> bool:
        is_speck = ink.excess < _SPECK_EXCESS and ink.tone < _SPECK_TONE
        is_no_tick = ink.outer_peak < min(_NO_TICK_SHARE * self._fill_tone, _NO_TICK_PEAK)
        return ink.tone < _SLIGHT_SHARE * self._fill_tone and (is_speck or is_no_tick)

    def _stroke(self, ink: Ink, is_light: bool) -> Verdict:
        """A tick, a cross or a dot; or what is left of an erased fill, which is grey all over."""
        if is_light and (ink.cover > _SMEAR_COVER or ink.peak < _TRACE_SHARE * self._strength):
            return "erased"
        is_smeared = ink.tone < _SMEAR_TONE and ink.smudge > _SMEAR_SMUDGE * ink.peak
        # An erased fill looks like this, and so does a letter that a copier made bolder.
        is_only_letter = not self._may_use_dots and _is_remnant(ink) and not ink.outer_peak
        if is_smeared or is_only_letter or ink.peak < _FAINT_STROKE * self._stroke_peak:
            return "faint"
        if ink.excess > self._most_ink:
            return "crossed_out"
        if ink.is_ruled or ink.excess < self._least_ink:
            return "stray"
        is_bold = (
            ink.outer_peak > _BOLD_STROKE * self._strength
            and ink.smudge < _CLEAN_SMUDGE
            and ink.excess > _CLEAR_EXCESS
        )
        return "marked" if is_bold or self._is_usual(ink) else "stray"

    def _is_struck(self, ink: Ink) -> bool:
        """Whether more sticks out of it than out of this student's neater marks of its size."""
        may_be_cross = (
            not (self._mostly_fills or self._often_fills)
            and ink.smudge <= _GROUND_OF_FILL * ink.peak
        )
        if ink.spikes <= _STRUCK_SPIKES or may_be_cross:
            return False
        alike = [one.spikes for one in self._marks if abs(one.cover - ink.cover) < _SAME_SIZE_COVER]
        neater = sorted(alike)[len(alike) // 3] if len(alike) >= _MANY else 0
        return ink.spikes > _STRUCK_SPIKES + min(2 * neater, _MOST_CARELESS_SPIKES)

    def _is_usual(self, ink: Ink) -> bool:
        """A dot among fills may be a slip, and a fill among ticks a scribbled-out one.

        It is usual if a few marks, and a sixth of all, are like it; or most of a very few.
        """
        alike = 0
        for other in self._marks:
            alike += _is_alike(ink, other)
            if alike >= _FEW and alike > len(self._marks) / 6:
                return True
        return alike > len(self._marks) / 2 and (alike > 1 or ink.cover >= _FILL_COVER)
