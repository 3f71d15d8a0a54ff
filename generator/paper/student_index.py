"""Finds a student in a list of students. These are the only rules for who is the same person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product

from ..names import caseless, caseless_unspaced, fold
from .student import MAX_NAME, Student

_LONG_NUMBER = 5  # digits. A shorter number may be a place in the class, which every class has.
_TYPO = 0.6  # Two names that are more alike than this, from 0 to 1, may differ by a typing error.

_Table = dict[str, list[int]]


class StudentIndex:
    """Each method gives the positions in the list of all who may be meant, in order."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)

    def find(self, student: Student) -> list[int]:
        """By name and number together. Nobody, if the two disagree."""
        named = self.named(student.name)
        if not (student.number and self._by_number):
            return named
        if not (numbered := self.numbered(student.number)):
            return [i for i in named if student.number_fits(self.students[i])]
        if named:
            return [i for i in numbered if i in named]
        return [i for i in numbered if number_is_enough(student, self.students[i].name)]

    def named(self, name: str) -> list[int]:
        """Those who spell it just so or, if none does, its other `namesakes`.

        So James Thomas and Thomas James can be in one class.
        """
        return [*self._by_name.get(caseless_unspaced(name), ())] or self.namesakes(name)

    def namesakes(self, name: str) -> list[int]:
        """Those who have that name in any order, with any spaces and punctuation."""
        return sorted({i for one in spellings(name) for i in self._by_spelling.get(one, ())})

    def numbered(self, number: str) -> list[int]:
        """Those who have that number. If the list has both 007 and 7, the exact one is meant."""
        found = self._by_number.get(Student("", number).number_key, [])
        return [i for i in found if self.students[i].number == number] or [*found]

    def bubbled(self, number: str) -> list[int]:
        """Those who might fill in that number on an answer sheet. 007 and 7 are alike there."""
        return [*self._by_digits.get(Student("", number).number_key, ())]

    @cached_property
    def _by_name(self) -> _Table:
        return self._table(lambda one: map(caseless_unspaced, _names(one)))

    @cached_property
    def _by_spelling(self) -> _Table:
        return self._table(lambda one: (form for name in _names(one) for form in spellings(name)))

    @cached_property
    def _by_number(self) -> _Table:
        """A course site may have the number only as the start of an email address."""
        return self._table(
            lambda one: [one.number_key, Student("", one.number.partition("@")[0]).number_key]
        )

    @cached_property
    def _by_digits(self) -> _Table:
        """The grid has only digits: S2026001 is 2026001 there, and 2-3-15 is 20315 or 2315."""
        return self._table(
            lambda one: [one.number_key, *map(_digits_key, (one.number_key, one.number))]
        )

    def _table(self, keys: Callable[[Student], Iterable[str]]) -> _Table:
        table = defaultdict(list)
        for position, student in enumerate(self.students):
            for key in set(keys(student)) - {""}:
                table[key].append(position)
        return table


def _digits_key(number: str) -> str:
    return Student("", re.sub(r"\D", "", number)).number_key


def _names(student: Student) -> set[str]:
    """A paper may print the number beside the name, or in place of one."""
    return {student.name, str(student)} if student.name else {student.number}


def spellings(name: str) -> set[str]:
    """Two ways of writing one name share one of these: "Lee, Ann" and "Ann Lee"; "민수 김" and
    "김민수"; "Kim, Min-su" and "Min Su Kim". Numbers stay apart: "Pupil 1-12" is not "Pupil 11-2".
    """
    words, numbers = _words(name), re.findall(r"\d+", caseless(name))
    orders = words, words[1:] + words[:1], words[-1:] + words[:-1]
    forms = {" ".join(sorted(words)), *map("".join, orders)} - {""}
    return {" ".join([form, *numbers]) for form in forms}


def number_is_enough(student: Student, listed_name: str) -> bool:
    """Whether a student is the one who has their number on a list, but under another name.

    A long number outweighs a nickname, a changed name or another alphabet. It does not outweigh a
    name that is plainly someone else's: then the number was mistyped.
    """
    names = student.name[:MAX_NAME], listed_name[:MAX_NAME]
    if not all(names):
        return True
    if len(student.number_key) >= _LONG_NUMBER and not _are_unrelated(*names):
        return True
    return any(
        SequenceMatcher(None, a, b).ratio() > _TYPO for a, b in product(*map(spellings, names))
    )


def _are_unrelated(one: str, other: str) -> bool:
    """Whether both are full names in one alphabet, and share neither a family nor a given name."""
    ours, theirs = _parts(one), _parts(other)
    are_full = len(ours) > 1 and len(theirs) > 1
    return are_full and _alphabets(ours) == _alphabets(theirs) and ours.isdisjoint(theirs)


def _words(name: str) -> list[str]:
    return [*filter(None, map(fold, name.replace(",", " ").split()))]


def _parts(name: str) -> set[str]:
    """Its words. In Korean, one word may be a family name and a given name of two syllables."""
    return {
        part
        for word in _words(name)
        for part in ((word[:-2], word[-2:]) if re.fullmatch("[가-힣]{3,4}", word) else (word,))
    }


def _alphabets(words: Iterable[str]) -> set[str]:
    """Such as LATIN or HANGUL, with which the Unicode name of a letter starts."""
    return {unicodedata.name(word[0], "").partition(" ")[0] for word in words}
