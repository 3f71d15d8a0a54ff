"""What a student meant by the ink in a row of bubbles, or why that is in doubt.

A mark is read only if it is like the student's other marks: as dark, and made in the same way.
The thresholds were set on simulated sheets (benchmarks/scanning.py) and on real marks.
"""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Literal, NamedTuple

from ..paper.answer_sheet import Row
from .measuring import Ink
from .model import Doubt

_FILL = 0.62  # The cover from which a mark is a fill, and no longer a tick, a cross or a dot.
_SOLID = 0.8  # The cover that not even a felt pen's cross has.
_SPIKES = 0.9  # millimetres
_CIRCLE = 0.6  # The share of directions with ink, from which a bubble is circled.

Verdict = Literal["empty", "erased", "marked"] | Doubt


class Judged(NamedTuple):
    marked: tuple[int, ...] = ()
    doubt: Doubt | None = None


def judge_page(
    answers: Sequence[Row], digits: Sequence[Row], inks: Mapping[Row, Sequence[Ink]]
) -> dict[Row, Judged]:
    """`inks` lacks the rows that were not found. Students may mark their number in another way."""
    judged = dict.fromkeys([*answers, *digits], Judged(doubt="hidden"))
    is_pale = False
    for group in (answers, digits):
        rows = [row for row in group if row in inks]
        marks = [
            ink
            for row in rows
            for ink in (inks[row] if row.is_select_all else [max(inks[row], key=_weight)])
            if ink.is_visible and _is_mark(ink)
        ]
        habit = _Habit(marks)
        results = [_judge_row(inks[row], row.is_select_all, habit) for row in rows]
        judged.update(zip(rows, results, strict=True))
        is_pale |= _is_pale(results, marks)
    if is_pale:
        return {row: one if any(one) else Judged(doubt="faint") for row, one in judged.items()}
    return judged


def _is_pale(rows: Sequence[Judged], marks: Sequence[Ink]) -> bool:
    """Where many marks are unclear, or a copier left only bits of them, others may be gone."""
    unclear = sum(row.doubt in ("faint", "stray") for row in rows)
    broken = sum(ink.excess < 0.03 and ink.peak > 0.35 and not _is_circled(ink) for ink in marks)
    return broken > max(2, len(marks) / 12) or unclear > max(2, len(rows) / 4, len(marks) / 2)


def _judge_row(row: Sequence[Ink], takes_many: bool, habit: "_Habit") -> Judged:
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
    if (takes_many or not marked) and any(ink.rim < 0.72 for ink in row):
        return Judged(doubt="hidden")  # What has paled the print could have wiped out a mark.
    if not marked:
        if erased:
            return Judged(doubt="faint")
        is_stray = any(map(_has_ink_around, row))
        return Judged(doubt="stray" if is_stray else None)
    if not all(_is_alike(row[marked[0]], row[i]) for i in marked):
        return Judged(doubt="stray")  # One kind of mark may take back the other.
    # Where several may be marked, a light mark does not compete with the dark ones.
    if takes_many:
        is_close = any(ink.peak > 0.42 * min(row[i].peak for i in marked) for ink in erased)
    else:
        is_close = any(ink.tone > 0.5 * row[marked[0]].tone for ink in erased)
    if is_close:
        return Judged(doubt="faint")
    return Judged(marked)


def _weight(ink: Ink) -> float:
    return ink.excess + _is_circled(ink)


def _strength(ink: Ink) -> float:
    """How dark the ink is, where there is any."""
    if _is_circled(ink):
        return 0.5
    return ink.tone / min(ink.cover, 0.9) if ink.cover > 0.4 else ink.peak


def _has_ink_around(ink: Ink) -> bool:
    is_thickened = ink.rim > (1.15 if ink.circle > 0.3 else 1.45)
    return is_thickened or ink.circle > 0.45 or ink.around > 0.1 or ink.spikes > 0


def _is_circled(ink: Ink) -> bool:
    return ink.circle >= _CIRCLE and ink.around >= 0.25 and ink.tone < 0.1


def _is_mark(ink: Ink) -> bool:
    """Whether there is enough ink for one, by itself."""
    if ink.cover >= _FILL:
        return ink.tone >= 0.17
    return _is_circled(ink) or (ink.peak >= 0.17 and ink.excess >= 0.012)


def _is_alike(one: Ink, other: Ink) -> bool:
    if _is_circled(one) or _is_circled(other):
        return _is_circled(one) == _is_circled(other)
    return min(one.cover, other.cover) >= _FILL or abs(one.cover - other.cover) < 0.27


class _Habit:
    """How this student usually marks. "Erased" is too light to compete with such a mark."""

    def __init__(self, marks: Sequence[Ink]) -> None:
        self._marks = marks
        fills = [ink for ink in marks if ink.cover >= _FILL]
        strokes = [ink for ink in marks if ink.cover < _FILL and not _is_circled(ink)]
        self._fills = 2 * sum(ink.cover >= _SOLID for ink in marks) > len(marks)
        # With too few to go by, only a mark that is dark by any standard is read.
        self._fill_tone = median([ink.tone for ink in fills]) if fills[2:] else 0.6
        self._stroke_peak = median([ink.peak for ink in strokes]) if strokes[2:] else 0.5
        self._strength = median(map(_strength, marks)) if marks[2:] else 0.6
        amounts = sorted(ink.excess for ink in strokes)
        self._least_ink = 0.3 * median(amounts) if strokes[2:] else 0.03
        self._most_ink = 2 * amounts[len(amounts) * 3 // 4] if strokes[7:] else 1

    def verdict(self, ink: Ink) -> Verdict:
        if _is_circled(ink):
            return "marked" if self._is_usual(ink) else "stray"
        if ink.circle > 0.5 and ink.rim > 1.25 and ink.tone < 0.07:
            return "stray"
        if ink.excess < (0.008 if ink.tone < 0.025 else 0.004) and ink.tone < 0.055:
            return "empty"
        is_slight = self._fills and ink.tone < 0.35 * self._fill_tone
        is_speck = ink.excess < 0.028 and ink.tone < 0.05
        if is_slight and (is_speck or ink.outer_peak < min(0.5 * self._fill_tone, 0.33)):
            return "erased"
        is_light = _strength(ink) < min(0.47 * self._strength, 0.38)
        if not _is_mark(ink):
            return "erased" if is_light else "faint"
        return self._fill(ink, is_light) if ink.cover >= _FILL else self._stroke(ink, is_light)

    def _fill(self, ink: Ink, is_light: bool) -> Verdict:
        if ink.tone < min(0.62 * self._fill_tone, 0.5):
            return "erased" if is_light else "faint"
        return "crossed_out" if self._is_struck(ink) or not self._is_usual(ink) else "marked"

    def _stroke(self, ink: Ink, is_light: bool) -> Verdict:
        """A tick, a cross or a dot; or what is left of an erased fill, which is grey all over."""
        if is_light and (ink.cover > 0.35 or ink.peak < 0.25 * self._strength):
            return "erased"
        if ink.peak < 0.6 * self._stroke_peak or (ink.tone < 0.25 and ink.smudge > 0.2 * ink.peak):
            return "faint"
        if ink.excess > self._most_ink:
            return "crossed_out"
        if ink.is_ruled or ink.excess < self._least_ink:
            return "stray"
        is_bold = ink.outer_peak > 0.5 * self._strength and ink.smudge < 0.04 and ink.excess > 0.03
        return "marked" if is_bold or self._is_usual(ink) else "stray"

    def _is_struck(self, ink: Ink) -> bool:
        """Strokes stick out of a careless fill too, and out of a thick cross, but out of all."""
        if ink.spikes <= _SPIKES or not (self._fills or ink.smudge > 0.35 * ink.peak):
            return False
        alike = [other.spikes for other in self._marks if abs(other.cover - ink.cover) < 0.2]
        usual = sorted(alike)[len(alike) // 3] if alike[7:] else 0
        return ink.spikes > _SPIKES + min(2 * usual, 2.5)

    def _is_usual(self, ink: Ink) -> bool:
        """A dot among fills may be a slip, and a fill among ticks a scribbled-out one."""
        alike = 0
        for other in self._marks:
            if (alike := alike + _is_alike(ink, other)) > max(2, len(self._marks) / 6):
                return True
        return 2 * alike > len(self._marks) and (alike > 1 or ink.cover >= _FILL)
