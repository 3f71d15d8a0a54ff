"""Counts the class's answers and mistakes, by planned question."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..paper.model import Version
from .answers import mistakes_shown
from .model import CommonMistake, Result

# An id alone is not enough: two calculations may each have a different mistake of one id.
Key = tuple[str, str]  # A mistake's id and name.


class Tally:
    def __init__(self) -> None:
        self.right: Counter[int] = Counter()
        self.blank: Counter[int] = Counter()
        self._offered: Counter[Key] = Counter()
        self._made: dict[Key, list[tuple[int, int]]] = defaultdict(list)  # (row, question)

    def add(self, version: Version, results: dict[int, Result]) -> None:
        """The results of those who sat one version, by their rows."""
        present = {row: result for row, result in results.items() if not result.absent}
        offered: set[Key] = set()
        for position, question in enumerate(version.questions):
            planned = version.order[position] if version.order else position
            names = question.mistake_names
            for option in question.options or question.traps:
                offered.update((one, names.get(one, one)) for one in option.mistakes)
            for row, result in present.items():
                response = result.responses[position]
                self.right[planned] += response.outcome == "right"
                self.blank[planned] += response.outcome == "blank"
                for one in mistakes_shown(question, response):
                    self._made[one, names.get(one, one)].append((row, planned + 1))
        self._offered.update(dict.fromkeys(offered, len(present)))

    def mistakes(self, results: dict[int, Result]) -> Sequence[CommonMistake]:
        found = [
            CommonMistake(
                *key,
                students=tuple(results[row].student for row in sorted({row for row, _ in made})),
                offered=self._offered[key],
                times=len(made),
                questions=tuple(sorted({number for _, number in made})),
            )
            for key, made in self._made.items()
        ]
        return sorted(found, key=lambda m: (-len(m.students), -m.times, m.offered, m.id, m.name))
