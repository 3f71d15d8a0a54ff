"""Which mistakes guessing does not explain.

docs/development/marking.md gives its error rates.
The test takes each student's wrong answers as given, and asks only where they landed. So it needs
no model of how able a student is, or how hard a question.

An answer points to a mistake if it is its option or its number, an option misjudged in select-all,
or a planted mistake that was not found. That counts once in a run of parts, and never for a blank.
A student is consistent if over half of their wrong answers, on the questions that offer the
mistake, point to it. It is shared if at least two students are, and more than guessing explains.
Answers that take two mistakes are tested apart. So are true or false, `faulty-step` and `claims`,
where the class must do worse than guessing.
"""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import comb, lgamma, log, log1p
from typing import TypeVar

FALSE_ALARMS = 0.05  # At most this share of classes that only guess is told of any mistake.

Test = TypeVar("Test", bound=Hashable)
Trial = tuple[bool, float]  # Whether an answer pointed to a mistake, and the chance that it would.


@dataclass(slots=True)
class Evidence:
    """For one mistake. A student counts once, however often they made it."""

    tried: int = 0  # Students whose answers could have pointed to it, or not.
    expected: float = 0  # How many of them guessing would make `consistent`.
    consistent: list[int] = field(default_factory=list)  # Those with most answers pointing to it.

    def add(self, student: int, trials: Sequence[Trial]) -> None:
        if len(trials) == 1:
            hits, chance = trials[0]
        else:
            hits = 2 * sum([hit for hit, _ in trials]) > len(trials)
            chance = _chance_of_most(tuple(sorted([chance for _, chance in trials])))
        self.tried += 1
        self.expected += chance
        if hits:
            self.consistent.append(student)

    def log_p(self, count: int) -> float:
        """The log of the chance that guessing makes so many consistent, or more.

        Students' chances differ, but a binomial with their mean has the heavier tail (Hoeffding,
        1956), and so errs towards saying nothing.
        """
        if count <= self.expected:
            return 0
        n, chance = self.tried, self.expected / self.tried
        first = lgamma(n + 1) - lgamma(count + 1) - lgamma(n - count + 1)
        first += count * log(chance) + (n - count) * log1p(-chance)
        total = term = 1.0
        for k in range(count, n):
            total += (term := term * (n - k) / (k + 1) * chance / (1 - chance))
        return first + log(total)


def beyond_guessing(evidence: dict[Test, Evidence]) -> set[Test]:
    """By Bonferroni's rule, leaving out the tests that too few students met to pass (Tarone)."""
    least = sorted([one.log_p(one.tried) for one in evidence.values() if one.tried > 1])
    tests = 1
    while bisect_right(least, log(FALSE_ALARMS / tests)) > tests:
        tests += 1
    return {
        test
        for test, one in evidence.items()
        if (count := len(one.consistent)) > 1 and one.log_p(count) <= log(FALSE_ALARMS / tests)
    }


@lru_cache(maxsize=4096)
def _chance_of_most(chances: tuple[float, ...]) -> float:
    """The chance that more than half of these independent events happen."""
    by_count = [1.0]
    for p in chances:
        by_count = [
            a * (1 - p) + b * p for a, b in zip([*by_count, 0], [0, *by_count], strict=True)
        ]
    return sum(by_count[len(chances) // 2 + 1 :])


def chance_misjudged(options: int, keys: int, ticks: int, is_key: bool) -> float:
    """In select-all: the chance that a wrong guess with so many ticks gets one option wrong."""
    misjudging = comb(options - 1, ticks if is_key else ticks - 1)
    return misjudging / (comb(options, ticks) - (ticks == keys))


def chance_typed(text: str) -> float:
    """The chance that a guesser types this wrong number. A round one, such as 0.5, is likelier."""
    return 0.1 if len("".join(filter(str.isdigit, text)).strip("0")) < 2 else 0.02
