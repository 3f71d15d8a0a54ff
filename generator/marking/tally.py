"""Counts what the class answered: by option, and by the mistake behind it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from sys import intern
from typing import Literal

from msgspec.structs import replace

from ..paper.model import Version
from ..question.given import Given
from ..question.model import ManyOf, OneOf, Question
from .guessing import Evidence, Trial, beyond_guessing, chance_misjudged, chance_typed
from .model import AnswerCount, CommonMistake, OptionCount, Response, Result, VersionCounts

_OFFER = attrgetter("mistakes", "correct")
_BLANK = Given()
FEW_VERSIONS = 6  # With more, each version's options are chosen by too few to be worth listing.

# An id alone is not enough: two calculations may each have a different mistake of one id.
Key = tuple[str, str]  # A mistake's id and name.
# How a question shows a mistake: by an answer of its own, by one that takes another mistake too,
# or by any wrong answer. Each is tested apart, so that weak evidence does not dilute the strong.
Way = Literal["alone", "together", "missed"]
Test = tuple[Key, Way]


# The wrong answers that a question offers, in no order: the mistakes behind each, and for an option
# whether it is right, or for a typed number the chance of guessing it.
Offers = tuple[tuple[tuple[str, ...], float], ...]


class _Variant:
    """A planned question in all the versions where its answers stand for the same mistakes."""

    def __init__(self, question: Question, offers: Offers) -> None:
        names = question.mistake_names
        self._way, self._options, self._offers = (
            type(question.response),
            len(question.options),
            offers,
        )
        self._wrong = len(question.options) - len(question.keys)  # options
        self.named = {
            one: (intern(one), intern(names.get(one, one))) for ids, _ in offers for one in ids
        }
        self.keys = frozenset(self.named.values())
        self.students = self.blanks = self.rights = 0
        self.credit = 0.0
        self.revealed: dict[tuple[str, ...], int] = defaultdict(int)  # Wrong answers, by mistakes.
        # The mistakes that any wrong answer reveals: one that the question planted for the student
        # to find or, with only two options, that of the wrong option.
        self.missed: tuple[str, ...] = ()
        if self._way is OneOf and self._wrong:
            self.missed = next((ids for ids, is_key in offers if is_key and ids), ())
            if not self.missed and self._options == 2:
                self.missed = tuple(self.named)

    @cached_property
    def _tests(self) -> list[tuple[Test, list[tuple[str, ...]], float]]:
        """Each, with the answers that point to its mistake and the chance that a guess does."""
        tests: list[tuple[Test, list[tuple[str, ...]], float]] = []
        for one, key in self.named.items():
            alone = [offer for offer in self._offers if offer[0] == (one,)]
            offers = alone or [offer for offer in self._offers if one in offer[0]]
            if self._options:
                chance = len(offers) / (self._wrong or 1)
            else:
                chance = sum(typed for _, typed in offers)
            if chance < 1:
                way: Way = "alone" if alone else "together"
                tests.append(((key, way), [ids for ids, _ in offers], chance))
        return tests

    def trials(self, response: Response) -> list[tuple[Test, Trial]]:
        given, verdict = response
        is_wrong = verdict.outcome in ("wrong", "partly")
        if self._options and not given.options:  # A blank that was given points by hand.
            return []
        if self.missed and (is_wrong or verdict.outcome == "right"):
            trial = bool(verdict.mistakes), self._wrong / self._options
            return [((self.named[one], "missed"), trial) for one in self.missed]
        if not is_wrong:
            return []
        if self._way is not ManyOf:
            return [(test, (verdict.mistakes in ids, chance)) for test, ids, chance in self._tests]
        sizes = self._options, sum(bool(is_key) for _, is_key in self._offers), len(given.options)
        return [
            ((self.named[one], "alone"), (one in verdict.mistakes, chance))
            for ids, is_key in self._offers
            if 0 < (chance := chance_misjudged(*sizes, bool(is_key))) < 1
            for one in ids
        ]

    def rows(self) -> list[tuple[tuple[str, ...], int]]:
        """The mistakes behind each wrong answer on offer, and how many students gave it."""
        if self._way is ManyOf:  # One answer may misjudge several options.
            given = self.revealed.items()
            return [((one,), sum(n for ids, n in given if one in ids)) for one in self.named]
        rows = {self.missed} if self.missed else {ids for ids, _ in self._offers if ids}
        return [(ids, self.revealed[ids]) for ids in rows]


class Tally:
    """Fed one version at a time, so that a large paper is never in memory as a whole."""

    def __init__(self, count: int) -> None:
        self._variants: list[dict[Hashable, _Variant]] = [{} for _ in range(count)]
        self._by_version: list[list[VersionCounts]] = [[] for _ in range(count)]
        self._versions = 0
        self._offered: Counter[Key] = Counter()
        self._times: Counter[Key] = Counter()
        self._who: dict[Key, set[int]] = defaultdict(set)
        self._where: dict[Key, set[int]] = defaultdict(set)
        self._evidence: dict[Test, Evidence] = defaultdict(Evidence)

    def add(
        self, version: Version, results: Mapping[int, Result], unjudged: Collection[int] = ()
    ) -> None:
        """The results of those who sat one version, by their places in the class.

        The questions at the `unjudged` positions give no chance to make a mistake.
        """
        if not results:
            return
        order = version.order or range(len(version.questions))
        variants = list(map(self._variant, order, version.questions))
        for position in unjudged:
            bare = replace(version.questions[position], options=(), traps=())
            variants[position] = self._variant(order[position], bare)
        offered = frozenset[Key]().union(*[variant.keys for variant in variants])
        for index, result in results.items():
            self._offered.update(offered)
            self._count(version, variants, index, result)
        self._versions += 1
        if self._versions <= FEW_VERSIONS:
            for position, planned in enumerate(order):
                if options := _option_counts(version, position, list(results.values())):
                    self._by_version[planned].append(VersionCounts(version.label, options))

    def _variant(self, planned: int, question: Question) -> _Variant:
        if question.options:
            offers: Offers = tuple(sorted(map(_OFFER, question.options)))
        else:
            offers = tuple([(one.mistakes, chance_typed(one.text)) for one in question.traps])
        alike = offers, type(question.response), frozenset(question.mistake_names.values())
        known = self._variants[planned]
        return known.get(alike) or known.setdefault(alike, _Variant(question, offers))

    def _count(
        self, version: Version, variants: list[_Variant], index: int, result: Result
    ) -> None:
        # A mistake is counted, and tried, once in a run of parts.
        made: set[tuple[Key, int]] = set()
        trials: dict[Test, dict[int, Trial]] = defaultdict(dict)
        for position, (variant, response) in enumerate(
            zip(variants, result.responses, strict=True)
        ):
            verdict = response.verdict
            variant.students += 1
            variant.blanks += response.given == _BLANK  # Even one that was given points.
            if verdict.outcome in ("right", "followed"):
                variant.rights += 1
                if not variant.missed:
                    continue
            elif verdict.outcome not in ("blank", "dropped"):
                variant.revealed[verdict.mistakes] += 1
                variant.credit += float(verdict.credit) if verdict.outcome == "partly" else 0
            part = version.questions[position].part
            run = position - (part.place if part else 0)
            for test, trial in variant.trials(response):
                trials[test].setdefault(run, trial)
            for one in verdict.mistakes:
                if (key := variant.named[one], run) not in made:
                    made.add((key, run))
                    self._times[key] += 1
                    self._who[key].add(index)
                    self._where[key].add(version.planned(position))
        for test, by_run in trials.items():
            self._evidence[test].add(index, list(by_run.values()))

    def mistakes(self, results: Sequence[Result]) -> list[CommonMistake]:
        """The shared ones, by how many students are beyond chance; then the least likely first."""
        shared = beyond_guessing(self._evidence)
        best: dict[Key, tuple[tuple[bool, float], Evidence]] = {}
        for test, one in self._evidence.items():
            count = len(one.consistent)
            rank = (False, one.expected - count) if test in shared else (True, one.log_p(count))
            if test[0] not in best or rank < best[test[0]][0]:
                best[test[0]] = rank, one
        ranked = []
        for key, who in self._who.items():
            rank, evidence = best.get(key, ((True, 0), Evidence()))
            mistake = CommonMistake(
                *key,
                students=tuple(results[index].student for index in sorted(who)),
                offered=self._offered[key],
                times=self._times[key],
                questions=tuple(sorted(planned + 1 for planned in self._where[key])),
                shared=not rank[0],
                consistent=tuple(results[index].student for index in sorted(evidence.consistent)),
                by_guessing=evidence.expected,
            )
            ranked.append(((rank, -len(who), -mistake.times, key), mistake))
        return [mistake for _, mistake in sorted(ranked)]

    def credit(self, planned: int) -> float:
        return sum(one.rights + one.credit for one in self._variants[planned].values())

    def blanks(self, planned: int) -> int:
        return sum(one.blanks for one in self._variants[planned].values())

    def by_version(self, planned: int) -> tuple[VersionCounts, ...]:
        return tuple(self._by_version[planned]) if self._versions <= FEW_VERSIONS else ()

    def by_mistake(self, planned: int) -> tuple[AnswerCount, ...]:
        variants = self._variants[planned].values()
        given: dict[tuple[Key, ...], int] = defaultdict(int)
        offered: dict[tuple[Key, ...], int] = defaultdict(int)
        for variant in variants:
            for ids, count in variant.rows():
                row = tuple(sorted(map(variant.named.__getitem__, ids)))
                given[row] += count
                offered[row] += variant.students
        everyone = sum(one.students for one in variants)
        rows = sorted(offered, key=lambda row: (-given[row], -offered[row], row))
        return (
            AnswerCount("right", (), sum(one.rights for one in variants), everyone),
            *(AnswerCount("mistake", tuple(n for _, n in r), given[r], offered[r]) for r in rows),
            AnswerCount("other", (), sum(one.revealed[()] for one in variants), everyone),
            AnswerCount("blank", (), self.blanks(planned), everyone),
        )


def _option_counts(
    version: Version, position: int, results: Sequence[Result]
) -> tuple[OptionCount, ...]:
    question = version.questions[position]
    responses = (result.responses[position] for result in results)
    picks = Counter(i for one in responses if one.outcome != "void" for i in one.given.options)
    names = question.mistake_names
    return tuple(
        OptionCount(one.text, one.correct, tuple(names.get(m, m) for m in one.mistakes), picks[i])
        for i, one in enumerate(question.options)
    )
