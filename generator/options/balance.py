"""Chooses among candidate sets of options so that, over many questions, no blind rule gains.

Each rule has a penalty. A set on which the rule would find the key is less likely to be chosen
by that much. `fit` finds the penalties; they are kept, since that takes some tenths of a second.

A set's penalty is the sum over the rules that would find its key, and the set is picked with
probability proportional to exp(-penalty). Where one draw of numbers leaves too little choice, up
to four draws compete. The same fit keeps pairs of mistakes to about 8% of the wrong options, and
gives a mistake the `share` that its file asks for.

Penalties are fitted for each story, difficulty and number of options, and stored under a
fingerprint of all that decides the options. The built-in ones are in `question_bank/*/balance/`,
which `examsmith refit` renews. A teacher's are fitted on first use, and cached. `faulty-step`,
`claims`, `order` and the 가/나/다 questions need none: their key is drawn evenly among the options.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import compress
from math import exp
from operator import mul
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from ..bank.sources import BankFile
from ..cache import read_cached, write_cached
from ..formula.chance import Chance
from ..formula.limits import time_limit
from ..option_marks import USUAL_OPTIONS
from ..parallel import in_processes, processes

METHOD = 11  # Raise it with any change to the rules, the sampling or the fit.
FIT_DRAWS = 400
LEEWAY = 0.008  # Above chance, since the ranks cannot all be held at exactly that.
MOST_LEAD = 0.10  # How far above chance the best blind rule may score on a `choice` question.
MOST_TEXT_LEAD = 0.05  # The same, for statements, terms and readings.

T = TypeVar("T")
Offer = tuple[T, tuple[float, ...]]  # A candidate, and what each rule scores on it.
# Up to FIT_DRAWS draws, each with that many candidates. Draws that have none are left out.
Sampler = Callable[[int], Sequence[Sequence[Offer[T]]]]


class Balance(msgspec.Struct, frozen=True, array_like=True):
    draws: int  # How many draws of numbers compete,
    sets: int  # and how many candidate sets of options from each.
    penalties: tuple[float, ...]
    lead: float = 0.0  # How far above chance the best rule still scores.
    usual_keys: tuple[float, ...] = ()  # For the rule "nearest the usual key".
    relaxed: bool = False  # Whether it is for the contest's `relaxed` candidates.


_TOO_FEW = Balance(1, 1, (), 1.0)  # For a source that cannot give that many options.


class Contest(msgspec.Struct, Generic[T], frozen=True, eq=False):
    """One kind of question at one difficulty, against the blind rules."""

    file: BankFile  # Beside which its balance may be shipped.
    fingerprint: str  # Of everything that decides its options.
    sample: Sampler[T]
    options: int
    shares: tuple[float, ...] = ()  # The ceilings of the scores that follow the rules' own.
    usual_keys: Callable[[], tuple[float, ...]] = tuple
    relaxed: Sampler[T] | None = None  # Candidates under fewer rules, for when `sample` fails.


def fingerprint(*parts: object, options: int = USUAL_OPTIONS) -> str:
    parts += () if options == USUAL_OPTIONS else (options,)
    return sha256(msgspec.json.encode([METHOD, *parts])).hexdigest()[:16]


def choose(
    contest: Contest[T],
    chance: Chance,
    offers: Callable[[Chance, int], Sequence[Offer[T]]],
) -> T:
    """One candidate. `offers` gives that many from one draw, of those that the paper allows."""
    balance = balance_of(contest)
    counted = [*filter(None, balance.penalties)]  # Half the rules or more have no penalty.
    sets = balance.sets if counted else 1  # Without any, the first is as good as the rest.
    offered = [offer for _ in range(balance.draws) for offer in offers(chance, sets)]
    costs = [sum(map(mul, counted, compress(scores, balance.penalties))) for _, scores in offered]
    least = min(costs)
    return chance.weighted(offered, [exp(least - cost) for cost in costs])[0]


@lru_cache(maxsize=4096)
def balance_of(contest: Contest[T]) -> Balance:
    """As shipped with the bank, as cached from an earlier run, or fitted now. All three agree."""
    if known := _known(contest):
        return known
    balance = _strict_or_relaxed(contest)
    write_cached(f"balance/{contest.fingerprint}", msgspec.json.encode(balance))
    return balance


def fit_together(contests: Iterable[Contest[Any]], seconds: int) -> None:
    """Where several need fitting, they share the cores. The cache brings the results back."""
    if processes() == 1:
        return
    todo = {one.fingerprint: one for one in dict.fromkeys(contests) if not _known(one)}

    def fit(fingerprint: str) -> None:
        with time_limit(seconds):
            balance_of(todo[fingerprint])

    if len(todo) > 1:
        list(in_processes(fit, todo, ahead=len(todo)))


def _known(contest: Contest[T]) -> Balance | None:
    if contest.file.is_preview:  # Any options will do, and a fit would hold up the typing.
        return Balance(1, 1, (), relaxed=bool(contest.relaxed))
    shipped = _shipped(contest.file) if contest.file.built_in else {}
    if found := shipped.get(contest.fingerprint):
        return found
    cached = read_cached(f"balance/{contest.fingerprint}")
    return msgspec.json.decode(cached, type=Balance) if cached else None


def _strict_or_relaxed(contest: Contest[T]) -> Balance:
    strict, excess = _fitted(contest, contest.sample)
    if contest.options == USUAL_OPTIONS:  # A guessable key is then for the author to mend.
        fails, falls_short = strict is _TOO_FEW, False
    else:
        fails, falls_short = strict.lead > MOST_LEAD, excess > MOST_LEAD
    if contest.relaxed and (fails or falls_short):
        relaxed, relaxed_excess = _fitted(contest, contest.relaxed)
        if fails or (relaxed_excess < excess and relaxed.lead <= MOST_LEAD):
            return msgspec.structs.replace(relaxed, relaxed=True)
    return strict


def _fitted(contest: Contest[T], sample: Sampler[T]) -> tuple[Balance, float]:
    """With how far the worst score passes its ceiling."""
    from .fit import MOST_SETS, fit

    scores = [[scores for _, scores in offers] for offers in sample(MOST_SETS)]
    if len(scores) < FIT_DRAWS / (20 if contest.options == USUAL_OPTIONS else 4):
        return _TOO_FEW, 1.0  # Relying on rare draws would distort the data.
    draws, sets, penalties, lead, excess = fit(scores, contest.options, contest.shares, LEEWAY)
    return Balance(draws, sets, penalties, lead, contest.usual_keys()), excess


def shipped_path(file: BankFile) -> Path:
    return file.path.parent / "balance" / f"{file.id}.json"


@lru_cache(maxsize=1024)
def _shipped(file: BankFile) -> dict[str, Balance]:
    return stored(shipped_path(file))


def stored(path: Path) -> dict[str, Balance]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Balance])
    except (OSError, msgspec.DecodeError):
        return {}


def store(path: Path, balances: dict[str, Balance]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.encode(balances, order="sorted") + b"\n")
