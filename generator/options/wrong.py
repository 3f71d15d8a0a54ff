"""The wrong answers that a draw allows, and sets of them to offer."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import prod
from operator import attrgetter

from gmpy2 import from_binary, to_binary
from msgspec import Struct

from ..bank.calculation import Calculation
from ..bank.schema import Format, Style, Unit
from ..draw.data import RejectedError
from ..formula.chance import Chance
from ..formula.numbers import Value, is_number, scaled
from ..option_marks import USUAL_OPTIONS
from ..solver.by_table import table_gap
from ..solver.display import answer_parts
from ..solver.paths import Path, Reach, paths_of
from ..solver.scope import Scope

_LIKELY, _UNLIKELY = 3.0, 1.0
_PAIRS_TOGETHER = 0.15  # The weight of all pairs of mistakes, against that of all single ones.
_DOUBTFUL = 0.3  # For a value with two explanations, or one that is impossible on sight.
_CLEAR = 5  # A wrong value is that many times as far from the key as the answer by table is.
_TRIES = 60  # to fill one set
_WEIGHT = attrgetter("weight")

Position = tuple[int | str, ...]  # Each part in units of the last decimal place, or as a label.
# A value's parts as displayed, its position, whether it is impossible, and its sort: only values
# of the key's sort (a number, a label, a pair of numbers) can be offered beside it.
_Look = tuple[tuple[str, ...], Position, bool, object]


class Wrong(Struct, eq=False, gc=False):
    value: Value
    parts: tuple[str, ...]  # As displayed.
    place: Position
    paths: list[Path]  # The simplest ways to it.
    impossible: bool
    weight: float = 0.0


def wrong_answers(scope: Scope, reach: Reach = Reach.LIKELY_PAIRS) -> list[Wrong]:
    """Each displayed value that mistakes give and that is clearly not the key."""
    key = scope.values[scope.calculation.answer]
    form = scope.format
    look = _looks(form.decimals, form.style, form.unit, form.min, form.max)
    gap = max(_least_gap(form, key), _CLEAR * scaled(table_gap(scope), form.decimals))
    _, key_place, _, key_sort = look(key)
    found: dict[tuple[str, ...], Wrong] = {}
    for path, value in paths_of(scope.calculation).wrong_answers(scope.values, reach):
        parts, place, impossible, sort = look(value)
        if not parts or sort != key_sort:
            continue
        if same := found.get(parts):
            if len(path.mistakes) == len(same.paths[0].mistakes):
                same.paths.append(path)
        elif _apart(place, key_place, gap):
            found[parts] = Wrong(value, parts, place, [path], impossible)
        elif path.likely:
            raise RejectedError("errors.mistake_gives_key", condition=path.mistakes[0])
    wrongs = list(found.values())
    _weigh(wrongs)
    return wrongs


@lru_cache(maxsize=64)
def _looks(
    decimals: int, style: Style, unit: Unit, low: float | None, high: float | None
) -> Callable[[Value], _Look]:
    """How values look in that format. Hand-sized numbers recur, so the looks are kept."""
    form = Format(decimals=decimals, style=style, unit=unit, min=low, max=high)
    places = max(form.decimals, 3) if form.style == "fraction" else form.decimals

    def look(value: Value) -> _Look:
        if (written := answer_parts(value, form)) is None:
            return (), (), False, None
        parts = value if type(value) is tuple else (value,)
        place = tuple([part if type(part) is str else scaled(part, places) for part in parts])
        sort = type(value) is tuple, len(place), type(place[0])
        if place == (0,) and parts[0]:  # 0.004 shown as 0.00 would hide its mistake.
            return (), place, False, sort
        return written, place, _is_impossible(value, form), sort

    of_other = lru_cache(maxsize=4096, typed=True)(look)
    # A number's bytes are ten times as quick to hash as a new fraction.
    of_bytes = lru_cache(maxsize=4096)(lambda binary: look(from_binary(binary)))
    return lambda value: of_bytes(to_binary(value)) if is_number(value) else of_other(value)


def _least_gap(form: Format, key: Value = None) -> int:
    """In units of the last place: so much that no rounding or tolerance could bridge it."""
    least = 2 if form.decimals or form.unit or form.style == "fraction" else 1
    width = form.tolerance or 0
    if isinstance(width, str):
        width = float(width[:-1]) / 100 * float(abs(key)) if is_number(key) else 0
    return max(least, int(width * 10**form.decimals + 1.5))


def _apart(a: Position, b: Position, gap: int) -> bool:
    x, y = a[0], b[0]
    if abs(x - y) >= gap if type(x) is int and type(y) is int else x != y:
        return True
    return len(a) > 1 and _apart(a[1:], b[1:], gap)


def _is_impossible(value: Value, form: Format) -> bool:
    if type(value) is tuple:
        return any(_is_impossible(part, form) for part in value)
    return type(value) is not str and bool(
        (form.min is not None and value < form.min) or (form.max is not None and value > form.max)
    )


def _weigh(wrongs: Sequence[Wrong]) -> None:
    singles = doubles = 0.0
    pairs = []
    for wrong in wrongs:
        weight, is_pair = _likelihood(wrong.paths[0])
        if wrong.impossible or len(wrong.paths) > 1:
            weight *= _DOUBTFUL
        wrong.weight = weight
        if is_pair:
            doubles += weight
            pairs.append(wrong)
        else:
            singles += weight
    scale = min(_PAIRS_TOGETHER * singles / (doubles or 1), 0.3) or 1.0
    for wrong in pairs:
        wrong.weight *= scale


@lru_cache(maxsize=16384)
def _likelihood(path: Path) -> tuple[float, bool]:
    """Its weight, and whether it is a pair of mistakes."""
    mistakes = [path.calculation.mistakes[name] for name in path.mistakes]
    return prod([_LIKELY if one.likely else _UNLIKELY for one in mistakes]), len(mistakes) > 1


def wrong_sets(
    wrongs: Sequence[Wrong],
    form: Format,
    chance: Chance,
    count: int,
    forced: Sequence[str] = (),
    options: int = USUAL_OPTIONS,
    need_likely: bool = True,
) -> list[list[Wrong]]:
    """`count` sets of wrong options that students really give. Each starts with the `forced`.

    A set has a likely mistake by itself, and one of its file's `always_one_of`, unless the forced
    leave no room or `need_likely` is off. It has at most one pair, and that of two likely mistakes.
    A value that is impossible on sight is in it only as the result of one likely mistake.
    """
    if not wrongs:
        raise RejectedError("checking.few_mistakes", count=options - 1)
    calculation = wrongs[0].paths[0].calculation
    likely = likely_mistakes(calculation)
    singles, pairs = [], []
    for wrong in wrongs:
        first, *second = wrong.paths[0].mistakes
        if not second and (first in likely or first in forced or not wrong.impossible):
            singles.append(wrong)
        elif second and not wrong.impossible and first in likely and second[0] in likely:
            pairs.append(wrong)
    if len(singles) + bool(pairs) < options - 1:
        raise RejectedError("checking.few_mistakes", count=options - 1)
    required = []
    for names in filter(None, (calculation.spec.always_one_of, likely) if need_likely else ()):
        required.append([wrong for wrong in singles if wrong.paths[0].mistakes[0] in names])
        if not required[-1]:
            raise RejectedError("checking.no_likely_option", condition=", ".join(names))
    return any_sets(singles + pairs, form, chance, count, forced, options, required, pairs)


@lru_cache(maxsize=1024)
def likely_mistakes(calculation: Calculation) -> tuple[str, ...]:
    """Where a file calls none likely, none is less likely than another."""
    mistakes = calculation.mistakes
    return tuple([name for name in mistakes if mistakes[name].likely] or mistakes)


def any_sets(
    wrongs: Sequence[Wrong],
    form: Format,
    chance: Chance,
    count: int,
    forced: Sequence[str],
    options: int,
    required: Sequence[Sequence[Wrong]] = (),
    at_most_one: Sequence[Wrong] = (),
) -> list[list[Wrong]]:
    """Likely mistakes most often. Each set has one of each `required` group, if there is room."""
    size, gap = options - 1, _least_gap(form)
    alone = {wrong.paths[0].mistakes: wrong for wrong in wrongs} if forced else {}
    start: list[Wrong] = []
    for mistake in forced:
        if (mistake,) not in alone or not _fits(alone[mistake,], start, gap):
            raise RejectedError("errors.mistake_unavailable", condition=mistake)
        start.append(alone[mistake,])
    groups = [
        (group, set(group), list(accumulate(map(_WEIGHT, group)))) for group in (*required, wrongs)
    ]
    limited, random = set(at_most_one), chance.random

    def sampled() -> list[Wrong] | None:
        chosen = start.copy()
        for group, members, totals in groups:
            total, last = totals[-1], len(totals) - 1
            for _ in range(_TRIES):
                if len(chosen) >= size:
                    return chosen
                if group is not wrongs and not members.isdisjoint(chosen):
                    break
                wrong = group[bisect(totals, random() * total, 0, last)]
                if wrong in chosen or (wrong in limited and not limited.isdisjoint(chosen)):
                    continue
                if _fits(wrong, chosen, gap):
                    chosen.append(wrong)
            else:
                break
        return None

    sets = list(
        filter(None, [sampled() for _ in range(max(count, 2) if len(wrongs) >= size else 0)])
    )
    if not sets:
        raise RejectedError("checking.few_mistakes", count=size)
    return (sets * count)[:count]


def _fits(wrong: Wrong, chosen: Sequence[Wrong], gap: int) -> bool:
    for other in chosen:
        if other is wrong or (wrong.impossible and other.impossible):
            return False
        if not _apart(wrong.place, other.place, gap):
            return False
    return True
