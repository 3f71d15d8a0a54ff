"""The wrong answers that a draw allows, and sets of three of them."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..bank.schema import Format
from ..draw.data import RejectedError
from ..formula.chance import Chance
from ..formula.numbers import Value, scaled
from ..solver.display import answer_parts
from ..solver.paths import Path, paths_of
from ..solver.scope import Scope

_LIKELY, _UNLIKELY = 3.0, 1.0
_PAIRS_TOGETHER = 0.4  # The weight of all pairs of mistakes, against that of all single ones.
_DOUBTFUL = 0.3  # For a value with two explanations, or one that is impossible on sight.


@dataclass(slots=True, eq=False)
class Wrong:
    value: Value
    parts: tuple[str, ...]  # As displayed.
    place: tuple[int | str, ...]  # Each part in units of the last decimal place.
    paths: list[Path]  # The simplest ways to it.
    impossible: bool
    weight: float = 0.0


def wrong_answers(scope: Scope, pairs: bool = True) -> list[Wrong]:
    """Each displayed value that mistakes give and that is clearly not the key."""
    form, key = scope.format, scope.values[scope.calculation.answer]
    key_place = place_of(key, form)
    found: dict[tuple[str, ...], Wrong] = {}
    for path, value in paths_of(scope.calculation).wrong_answers(scope.values, pairs):
        parts = answer_parts(value, form)
        if parts is None or (type(value) in (str, tuple) and type(value) is not type(key)):
            continue
        if same := found.get(parts):
            if len(path.mistakes) == len(same.paths[0].mistakes):
                same.paths.append(path)
        elif len(parts) == len(key_place):
            place = place_of(value, form)
            if apart(place, key_place, form):
                found[parts] = Wrong(value, parts, place, [path], _is_impossible(value, form))
            elif path.likely:
                raise RejectedError("errors.mistake_gives_key", condition=path.mistakes[0])
    _weigh(list(found.values()))
    return list(found.values())


def place_of(value: Value, form: Format) -> tuple[int | str, ...]:
    places = max(form.decimals, 3) if form.style == "fraction" else form.decimals
    parts = value if type(value) is tuple else (value,)
    return tuple([part if type(part) is str else scaled(part, places) for part in parts])


def apart(a: tuple[int | str, ...], b: tuple[int | str, ...], form: Format) -> bool:
    """Whether no rounding, and no tolerance, could turn one into the other."""
    least = 2 if form.decimals or form.unit or form.style == "fraction" else 1
    if form.tolerance:
        least = max(least, int(form.tolerance * 10**form.decimals + 1.5))
    for x, y in zip(a, b, strict=True):
        if abs(x - y) >= least if isinstance(x, int) and isinstance(y, int) else x != y:
            return True
    return False


def _is_impossible(value: Value, form: Format) -> bool:
    if type(value) is tuple:
        return any(_is_impossible(part, form) for part in value)
    return type(value) is not str and bool(
        (form.min is not None and value < form.min) or (form.max is not None and value > form.max)
    )


def _weigh(wrongs: Sequence[Wrong]) -> None:
    singles = doubles = 0.0
    for wrong in wrongs:
        path = wrong.paths[0]
        wrong.weight = _DOUBTFUL if wrong.impossible or wrong.paths[1:] else 1.0
        for mistake in path.mistakes:
            wrong.weight *= _LIKELY if path.calculation.mistakes[mistake].likely else _UNLIKELY
        if path.mistakes[1:]:
            doubles += wrong.weight
        else:
            singles += wrong.weight
    for wrong in wrongs:
        if wrong.paths[0].mistakes[1:]:
            wrong.weight *= min(_PAIRS_TOGETHER * singles / doubles, 0.3) or 1.0


def trios(
    wrongs: Sequence[Wrong], form: Format, chance: Chance, count: int, forced: Sequence[str] = ()
) -> list[list[Wrong]]:
    """`count` sets of three, likely mistakes most often, each with the `forced` mistakes in it."""
    alone = {wrong.paths[0].mistakes: wrong for wrong in wrongs}
    start: list[Wrong] = []
    for mistake in forced:
        if (mistake,) not in alone or not _fits(alone[mistake,], start, form):
            raise RejectedError("errors.mistake_unavailable", condition=mistake)
        start.append(alone[mistake,])
    totals = list(accumulate([wrong.weight for wrong in wrongs]))
    sets: list[list[Wrong]] = []
    trio = start.copy()
    for _ in range(count * 40 if len(wrongs) >= 3 else 0):
        if len(trio) < 3:
            wrong = wrongs[bisect(totals, chance.random() * totals[-1], hi=len(totals) - 1)]
            if _fits(wrong, trio, form):
                trio.append(wrong)
        if len(trio) == 3:
            sets.append(trio)
            trio = start.copy()
            if len(sets) == count:
                break
    if not sets:
        raise RejectedError("errors.few_mistakes")
    return (sets * count)[:count]


def _fits(wrong: Wrong, chosen: Sequence[Wrong], form: Format) -> bool:
    for other in chosen:
        if other is wrong or (wrong.impossible and other.impossible):
            return False
        if not apart(wrong.place, other.place, form):
            return False
    return True
