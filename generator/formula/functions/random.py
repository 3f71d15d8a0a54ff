"""Functions that draw. Only a question's `draw` may use them."""

from itertools import repeat

from ...errors import UserError, wrong_operands
from ..chance import Chance
from ..limits import room_for
from ..numbers import ONE, Number, Value, whole
from .lists import sequence
from .registry import List, function, stacked


@function(random=True)
def integer(chance: Chance, low: Number, high: Number, step: Number = ONE) -> Number:
    """One of low, low + step, … up to high. The step may be a decimal."""
    return low + step * chance.below(_choices(low, high, step))


@function(random=True)
def integers(chance: Chance, low: Number, high: Number, n: Number, step: Number = ONE) -> List:
    """A list of n such values."""
    choices = repeat(_choices(low, high, step), room_for(whole(n)))
    return tuple([low + step * place for place in map(chance.below, choices)])


@function(random=True)
def normals(chance: Chance, mean: Value, sd: Number, n: Number, step: Number = ONE) -> List:
    """A list of n normal values, rounded to multiples of the step. `mean` may be a list of n."""
    from statistics import NormalDist

    count = room_for(whole(n))
    means = mean if type(mean) is tuple else (mean,) * count
    if len(means) != count:
        raise UserError("errors.lengths", first=len(means), second=count)
    z, spread, unit = NormalDist().inv_cdf, float(sd), float(step)
    shares = [chance.random() or 0.5 for _ in means]  # A share of 0 has no z.
    pairs = zip(means, shares, strict=True)
    return tuple([step * round((float(m) + spread * z(share)) / unit) for m, share in pairs])


def _choices(low: Number, high: Number, step: Number) -> int:
    choices = int((high - low) // step) + 1
    if choices < 1:
        raise wrong_operands("empty_range", low=str(low), high=str(high))
    return choices


@function(random=True)
def distinct(chance: Chance, low: Number, high: Number, n: Number, step: Number = ONE) -> List:
    """A list of n such values, all different."""
    return sample(chance, sequence(low, high, step), n)


@function(random=True)
def pick(chance: Chance, values: List) -> Value:
    """One value of a list, or one row of a table."""
    return chance.pick(values)


@function(random=True)
def picks(chance: Chance, values: List, n: Number) -> List:
    """A list of n picks, which may repeat."""
    return stacked(tuple([chance.pick(values) for _ in range(room_for(whole(n)))]))


@function(random=True)
def sample(chance: Chance, values: List, n: Number) -> List:
    """n values from different positions, in random order."""
    if not 0 <= n <= len(values):
        raise wrong_operands("few_values", n=str(n), count=len(values))
    rest = list(values)
    return tuple([rest.pop(chance.below(len(rest))) for _ in range(whole(n))])


@function(random=True)
def shuffle(chance: Chance, values: List) -> List:
    """The values (or rows) in random order."""
    return tuple(chance.shuffled(values))
