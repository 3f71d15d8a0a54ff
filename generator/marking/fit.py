"""Whether the answers belong to the paper that they are marked against.

Both tests rest on one fact: a key that the student never saw is random to their answers.
docs/development/marking.md gives their simulated error rates.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from math import exp, log, sqrt
from sys import byteorder
from typing import NamedTuple

from ..errors import UserError
from ..formula.typed_numbers import read_number
from ..names import fold
from ..option_marks import read_marks
from ..paper.model import Version
from ..question.given import Given
from ..question.model import ManyOf, OneOf, Question, WrittenAnswer
from .model import Response

# How much likelier another version must make the answers, in units of the class's `doubt`.
_ODDS_TO_STOP, _ODDS_TO_WARN = 20, 0.6
_LEAST_DOUBT = 50  # About that of a dozen guessers.
_ODDS_ALWAYS_NOTED = 100  # In a class of any size, since a needless note costs little.
_ABILITIES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98)  # The share of answers known.
_LUCKY_NUMBER = 0.08  # The chance that a typed number is, by luck, an unrelated question's key.

# A class is at chance if it is few standard deviations above it, and has gained little on it.
_DEVIATIONS_TO_STOP, _DEVIATIONS_TO_WARN, _GAIN = 2.3, 3.3, 0.4
_DEVIATIONS_IF_UNSURE, _MANY_ANSWERS = 1.7, 400
_DEVIATIONS_TO_TRUST = 4.5
_STUDENTS_TO_STOP, _ANSWERS_TO_STOP, _ANSWERS_TO_WARN = 6, 150, 20
_FITTING = ("right", "followed", "too_few_digits")
_ONE = array("H", [1]).tobytes()


class Match(NamedTuple):
    label: str  # Of the version whose key the answers match best.
    right: int


class Misfit(NamedTuple):
    other: Match
    right: int  # On the version that was named.
    answered: int
    stops: bool  # Whether the evidence is enough to stop for, rather than only to mention.


class Keys:
    """The keys of all versions, in a form that thousands of students can be compared with."""

    def __init__(self, has_values: bool = True) -> None:
        """`has_values` is whether anyone wrote an option's own number or words."""
        self._has_values = has_values
        self._labels: list[str] = []
        # For a question and an option: two bytes for each version, 1 where that is its key. Read
        # as one integer each, a student's options add up to their scores on all versions at once.
        self._picks: dict[tuple[int, Hashable], bytearray] = defaultdict(bytearray)
        self._as_integers: dict[tuple[int, Hashable], int] = {}
        self._others: dict[tuple[int, Hashable], list[int]] = defaultdict(list)

    def add(self, version: Version, corrected: Collection[int] = ()) -> None:
        """The keys at the `corrected` positions are in doubt, and so are no evidence."""
        index = len(self._labels)
        for position, question in enumerate(version.questions):
            for token in () if position in corrected else _key_tokens(question, self._has_values):
                if type(token) is int:
                    row = self._picks[position, token]
                    row += bytes(2 * index - len(row)) + _ONE
                else:
                    self._others[position, token].append(index)
        self._labels.append(version.label)
        self._as_integers.clear()

    def best(self, answers: Iterable[Given]) -> Match:
        if not self._as_integers:
            self._as_integers = {k: int.from_bytes(row, byteorder) for k, row in self._padded()}
        tokens = list(enumerate(map(_token, answers)))
        total = sum([self._as_integers.get(token, 0) for token in tokens])
        rights = array("H", total.to_bytes(2 * len(self._labels), byteorder)).tolist()
        for token in tokens:
            for index in self._others.get(token, ()):
                rights[index] += 1
        most = max(rights)
        return Match(self._labels[rights.index(most)], most)

    def _padded(self) -> Iterator[tuple[tuple[int, Hashable], bytearray]]:
        return ((key, row.ljust(2 * len(self._labels), b"\0")) for key, row in self._picks.items())

    def misfit(
        self, label: str, luck: "Luck", answers: Sequence[Given], doubt: float
    ) -> Misfit | None:
        """By a Bayes factor: any one of the other versions, against the one that was named.

        For a student who sat the named version, its mean is their `Luck.doubt`. So, with the sum
        for the class, at most one class in `_ODDS_TO_STOP` is stopped for nothing, of any size.
        """
        if len(self._labels) < 2 or not luck.answered:
            return None
        doubt = max(doubt, _LEAST_DOUBT)
        own = luck.fit(luck.right) + log(len(self._labels) - 1)
        least = log(min(_ODDS_TO_WARN * doubt, _ODDS_ALWAYS_NOTED))
        if luck.fit(luck.answered) - own < least:  # Not even full marks on another would do.
            return None
        other = self.best(answers)
        odds = luck.fit(min(other.right, luck.answered)) - own
        if other.label == label or odds < least:
            return None
        return Misfit(other, luck.right, luck.answered, stops=odds >= log(_ODDS_TO_STOP * doubt))


class Luck(NamedTuple):
    """How many answers were right, and how many would be by luck, against an unrelated key.

    Written answers do not count.
    """

    students: int = 0
    answered: int = 0
    right: int = 0
    expected: float = 0
    variance: float = 0

    @classmethod
    def of(cls, version: Version, students: Sequence[Sequence[Response]]) -> "Luck":
        """Students who agree are lucky or unlucky together, which widens the variance."""
        answered, right, expected, variance = 0, 0, 0.0, 0.0
        for question, responses in zip(version.questions, zip(*students, strict=True), strict=True):
            if not (chance := _chance(question)):
                continue
            alike: dict[Hashable, int] = {}
            for given, verdict in responses:
                if verdict.outcome != "blank":
                    same = given.options or given.text
                    alike[same] = alike.get(same, 0) + 1
                    right += verdict.outcome in _FITTING
            count = sum(alike.values())
            answered += count
            expected += chance * count
            variance += max(
                chance * sum([n * n for n in alike.values()]) - (chance * count) ** 2, 0
            )
        return cls(len(students), answered, right, expected, variance)

    @classmethod
    def of_one(cls, version: Version, responses: Sequence[Response]) -> "Luck":
        """As `of`, for one student, but several times as fast."""
        pairs = zip(map(_chance, version.questions), responses, strict=True)
        counted = [(c, v.outcome) for c, (_, v) in pairs if c and v.outcome != "blank"]
        right = sum([outcome in _FITTING for _, outcome in counted])
        chances = [chance for chance, _ in counted]
        return cls(1, len(chances), right, sum(chances), sum([c - c * c for c in chances]))

    @classmethod
    def total(cls, parts: Iterable["Luck"]) -> "Luck":
        return cls._make(map(sum, zip(cls(), *parts, strict=True)))

    def fit(self, right: int) -> float:
        return _fit(right, self.answered, round(self.expected / self.answered, 2))

    @property
    def doubt(self) -> float:
        """How much likelier one student's score is by guessing than by having sat this version.

        It is about 4 for a guesser, and nearly 0 for one who plainly sat it.
        """
        return exp(-self.fit(self.right)) if self.answered else 0

    @property
    def seems_chance(self) -> bool:
        deviations = _DEVIATIONS_TO_WARN if self._is_large else _DEVIATIONS_TO_STOP
        return self.answered >= _ANSWERS_TO_WARN and self._is_within(deviations)

    @property
    def rules_out_chance(self) -> bool:
        """Whether the answers themselves show that they are to this paper."""
        if not self.answered:
            return False
        return self.right - self.expected >= _DEVIATIONS_TO_TRUST * self._spread

    @property
    def is_chance(self) -> bool:
        if not self._is_large:
            return False
        # Students who agree on answers that are not the key have been reading another paper.
        is_sure = self.answered >= _MANY_ANSWERS or self.variance > 2 * self._independent
        return self._is_within(_DEVIATIONS_TO_STOP if is_sure else _DEVIATIONS_IF_UNSURE)

    @property
    def _is_large(self) -> bool:
        """Whether there are so many answers that even a weak class would stand clear of chance."""
        return self.students >= _STUDENTS_TO_STOP and self.answered >= _ANSWERS_TO_STOP

    @property
    def _independent(self) -> float:
        """The variance, if each student had guessed alone."""
        return self.expected * (1 - self.expected / self.answered)

    @property
    def _spread(self) -> float:
        return sqrt(max(self.variance, self._independent))

    def _is_within(self, deviations: float) -> bool:
        room = self.answered - self.expected
        return self.right - self.expected < min(deviations * self._spread, _GAIN * room)


@lru_cache(maxsize=4096)
def _fit(right: int, answered: int, chance: float) -> float:
    """The log of how much likelier the score is for a student of any ability than for a guesser."""
    logs = [
        right * log(1 - known + known / chance) + (answered - right) * log(1 - known)
        for known in _ABILITIES
    ]
    top = max(logs)
    return top + log(sum(exp(one - top) for one in logs) / len(logs))


def _chance(question: Question) -> float:
    match question.response:
        case OneOf():
            return 1 / len(question.options)
        case ManyOf():
            return 0.5 ** (len(question.options) - 1)
        case WrittenAnswer():
            return 0
    return _LUCKY_NUMBER


def has_values(answers: Iterable[Given]) -> bool:
    """Whether any answer is a number or words, rather than an option's mark."""
    return any(type(_text_token(text)) is str for text in {one.text for one in answers} if text)


def _key_tokens(question: Question, with_values: bool) -> list[Hashable]:
    """The ways to write the key."""
    if keys := question.keys:
        said = _text_token(question.answer.text) if with_values else None
        # An option that says 2 is not the second.
        return [_picked(keys), said] if type(said) is str else [_picked(keys)]
    return [] if type(question.response) is WrittenAnswer else [_text_token(question.answer.text)]


def _token(given: Given) -> Hashable:
    """What the student wrote, in a form that can be compared with the key of any version."""
    if given.credit is not None or not (given.text or given.options):
        return None
    return _text_token(given.text) if given.text else _picked(given.options)


def _picked(places: Sequence[int]) -> Hashable:
    return places[0] if len(places) == 1 else tuple(sorted(places))


@lru_cache(maxsize=4096)
def _text_token(text: str) -> Hashable:
    """An option's position, several positions, a number, or a hash of words."""
    if marked := read_marks(text):
        return _picked(marked.places)
    try:
        return float(read_number(text, "thousands").value).hex()
    except (UserError, OverflowError):
        return str(hash(fold(text)))
