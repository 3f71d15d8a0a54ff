"""Searches the bank's names and texts for words, for `list`. Other commands take exact names.

It looks in names and synonyms, then titles, then terms, then stories, true statements, clues and
fixed questions, and gives its results in that order. It wants all the words, best side by side,
and forgives plurals, Korean particles and spacing.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property, partial
from itertools import combinations
from typing import NamedTuple
from unicodedata import normalize

from .. import notices
from ..errors import UserError
from ..names import fold
from ..wording import LANGUAGES
from .catalogue import OWN_TOPIC, Bank, built_in_bank
from .index import Listed, Words, listed_in, listing, shortened, summary, titles, words_in
from .outline import coverage_named
from .search import files_named, files_of, select, topic_named

MAX_QUERY = 200  # characters
_ENOUGH = 5  # With this many better matches, files that only scatter the words are not listed.
_BEFORE, _EXCERPT = 24, 76  # characters
_SMALL_WORDS = (
    r"an?|and|or|the|of|in|on|at|to|for|from|by|with|vs|versus|is|are|what|which|how|about|between"
    r"|및|또는|그리고|와|과|의|대한|관한|관련|무엇인가"
)
_PARTICLE = r"(에서|으로|이란|이랑|부터|까지|에|와|과|로)?(은|는|의|도)?|이|가|을|를|란|랑|만"
_ENDING = r"(?<=[a-z]{3})(?:ies|(?<=ss|sh|ch)es|(?<![siu])s)$|(?<=[a-z]{5})(?:ing|ed|y)$"


class Rank(IntEnum):
    """Where the words were found, best first."""

    NAME = 0
    NAME_OF_PART = 1  # Either half of "precision and recall".
    TITLE = 2
    SYNONYM = 3
    TERM = 4
    PHRASE = 5
    PASSAGE = 6
    SCATTERED = 7


class Match(NamedTuple):
    listed: Listed
    rank: Rank | None = None  # None in a list that is no search, such as a topic's.
    excerpt: str = ""  # Why it matched, unless its id or title shows that.

    @property
    def is_mention(self) -> bool:
        """Whether it has the words only in its texts, and in no name or term."""
        return self.rank is not None and self.rank > Rank.TERM


def find(bank: Bank, query: str, lang: str) -> list[Match]:
    """The bank, a topic, an exam, a subject or a question. Or else a search, the best first."""
    query = normalize("NFC", query.strip()[:MAX_QUERY])
    if not query:
        return [one for topic in bank.by_topic for one in _of_topic(bank, topic)]
    if (topic := topic_named(bank, query)) and topic != OWN_TOPIC:
        return _of_topic(bank, topic)
    if coverage := coverage_named(bank, query):
        files = files_of(coverage)
        return [Match(one) for name in files for one in listed_in(built_in_bank(), name)]
    file, _, name = query.partition(".")
    is_exact = topic or (name[:1].strip() and file.lower() in bank.paths)
    if not is_exact and (found := _Search(bank, lang).matches(query)):
        return found
    try:
        return [Match(listing(source)) for source in select(bank, [query])]
    except UserError as error:  # A hint is kept, but not the list of every name there is.
        is_bare = "known" in error.values and not is_exact
        raise UserError("web.nothing_found", query=query) if is_bare else error from None


def _of_topic(bank: Bank, topic: str) -> list[Match]:
    everything = (one for name in bank.by_topic[topic] for one in listed_in(bank, name))
    return [Match(one) for one in everything if one.topic == topic]


class _Document(NamedTuple):
    listed: Listed
    names: tuple[str, ...]  # Folded.
    spelt: tuple[str, ...]  # Its file's titles and synonyms.
    words: Words


class _Query:
    def __init__(self, words: Sequence[str], wholes: set[str], parts: set[str]) -> None:
        """`wholes` and `parts` are the folded names that all of it, or a part of it, may be."""
        self.wholes, self.parts = wholes, parts
        self.patterns = [re.compile(_pattern(word)) for word in words]
        self.phrase = re.compile(r"\w{0,3}[ -]?".join(map(_pattern, words)))
        # These are looked for inside names too. "sse" would be found in "assessment".
        self.long_wholes = [one for one in wholes if words and (one[3:] or not one.isascii())]

    def is_in(self, text: str) -> bool:
        for pattern in self.patterns:
            if not pattern.search(text):
                return False
        return bool(self.patterns)


class _Search:
    def __init__(self, bank: Bank, lang: str) -> None:
        self.bank, self.lang = bank, lang
        self.documents = [one for name in bank.paths for one in _documents(bank, name)]
        self.names = {name for document in self.documents for name in document.names}

    def matches(self, query: str) -> list[Match]:
        typed = re.findall(r"[^\W_]+|[,&/]", query.lower())
        is_name = fold(query) in self.names
        parts: list[list[str]] = [[]]  # The words between small words and commas.
        for word in typed:
            if not fold(word) or re.fullmatch(_SMALL_WORDS, word):
                parts.append([])
                continue
            bare = word if is_name else self._without_particle(word)
            parts[-1] += [bare] if is_name else self._known(bare)
            parts += [[]] * (bare != word)
        words = [*dict.fromkeys(word for part in parts for word in part)]
        wholes = {fold(query), fold("".join(words))} - {""}
        halves = {fold("".join(part)) for part in parts if part}
        if self.names.issuperset(map(fold, words)):
            halves.update(map(fold, words))
        found = self._ranked(_Query(words, wholes, halves))
        if len(found) < _ENOUGH and not is_name:  # "How to handle missing values" holds a name.
            runs = (words[i:j] for i, j in combinations(range(len(words) + 1), 2) if j > i + 1)
            if held := self.names.intersection(fold("".join(run)) for run in runs):
                found = self._ranked(_Query(words, wholes, halves | held))
        if not found and words[1:]:
            return self._partly(words)
        better = {one.listed.skill for one in found if one.rank != Rank.SCATTERED}
        return [one for one in found if one.rank != Rank.SCATTERED or len(better) < _ENOUGH]

    def _ranked(self, query: _Query) -> list[Match]:
        """Of files that share a name, the one that it means as WHAT comes first."""
        meant = cache(partial(files_named, self.bank))
        inside = {name for whole in query.long_wholes for name in self.names if whole in name}
        found: list[tuple[Rank, float, Match]] = []
        for one in self.documents:
            weight: float
            if named := query.wholes.intersection(one.names) or query.parts.intersection(one.names):
                rank = Rank.NAME if named <= query.wholes else Rank.NAME_OF_PART
                excerpt = next((name for name in one.spelt if fold(name) in named), "")
                weight = any(one.listed.id.partition(".")[0] in meant(name) for name in named)
            elif not inside.isdisjoint(one.names) or query.is_in(one.words.whole):
                rank, weight, excerpt = self._placed(one, query)
            else:
                continue
            found.append((rank, -weight, Match(one.listed, rank, excerpt)))
        return [match for *_, match in sorted(found, key=lambda one: one[:2])]

    def _placed(self, one: _Document, query: _Query) -> tuple[Rank, float, str]:
        """Where it has the words, its weight among others of that rank, and an excerpt."""
        if query.is_in(title := titles(self.bank, one.listed).lower()):
            return Rank.TITLE, -len(title), ""
        for name in (*one.spelt, one.listed.id.partition(".")[0]):
            if query.is_in(name.lower()) or any(whole in fold(name) for whole in query.long_wholes):
                return Rank.SYNONYM, -len(name), name
        written, step = one.words.written(), 1 if self.lang == LANGUAGES[0] else -1
        terms, lines = ("\n".join(t[::step]).split("\n") for t in (written.terms, written.texts))
        times = min(len(pattern.findall(one.words.whole)) for pattern in query.patterns)
        weight = times / len(one.words.whole) ** 0.5  # A long file mentions more in passing.
        if term := next((term for term in terms if query.is_in(term.lower())), ""):
            return Rank.TERM, weight, term
        for rank, has in (
            (Rank.PHRASE, query.phrase.search),
            (Rank.PASSAGE, query.is_in),
            (Rank.SCATTERED, lambda text: any(each.search(text) for each in query.patterns)),
        ):
            if line := next((line for line in lines if has(line.lower())), ""):
                return rank, weight, _excerpt(line, [query.phrase, *query.patterns])
        return Rank.SCATTERED, weight, ""

    def _partly(self, words: Sequence[str]) -> list[Match]:
        """Those with the most of the words, and at least half. A rare word counts for more."""
        found: dict[str, Match] = {}
        rarity: dict[str, list[float]] = {}
        for word in words:
            some = self._ranked(_Query([word], {fold(word)}, set()))
            for match in some:
                best = found.setdefault(match.listed.id, match)
                found[match.listed.id] = min(best, match, key=lambda one: one.rank or 0)
                rarity.setdefault(match.listed.id, []).append(1 / len(some))
        most = max(map(len, rarity.values()), default=0)
        if 2 * most < len(words):
            return []
        notices.tell("errors.partly_matched")
        ids = [id for id in found if len(rarity[id]) == most]
        return [found[id] for id in sorted(ids, key=lambda id: (-sum(rarity[id]), found[id].rank))]

    def _has(self, pattern: str) -> bool:
        search = re.compile(pattern).search
        return any(search(one.words.whole) for one in self.documents)

    def _without_particle(self, word: str) -> str:
        """민감도 and 상호작용효과 only seem to end in one: the bank puts another after them."""
        stem = _stem(word)
        return word if stem == word or self._has(rf"(?m){word}(?:[을를가은]|$)") else stem

    def _known(self, word: str) -> list[str]:
        """The word if the bank has it; else the word meant, or the two that were run together."""
        is_there = self._has(_pattern(word))
        if (is_there and self._is_word(word)) or (word[3:] and any(word in n for n in self.names)):
            return [word]
        if (meant := self._corrected(word)) and meant != word:
            notices.tell("errors.corrected", typed=word, meant=meant)
            return [meant]
        for cut in range(2, len(word) - 1) if not (is_there or word.isascii()) else ():
            if self._vocabulary[word[:cut]] and self._vocabulary[word[cut:]]:
                return [word[:cut], word[cut:]]
        return [word]

    def _is_word(self, word: str) -> bool:
        """Two syllables meet by chance within a compound: 회기 is no word of 사회기반."""
        if word.isascii() or len(word) != 2:
            return True
        return self._has(rf"{word}(?:(?<![가-힣]..)|(?:{_PARTICLE})(?![가-힣]))")

    def _corrected(self, word: str) -> str | None:
        """One typo, or two in a long word. Hangul is compared letter by letter, not by syllable."""
        typed = normalize("NFD", word)
        most = (len(typed) > 3) + (len(typed) > 8) if word.isalpha() else 0
        letters, close = set(typed), []
        for known, times in self._vocabulary.items() if most else ():
            spelt = normalize("NFD", known)
            is_near = abs(len(spelt) - len(typed)) <= most and len(letters ^ {*spelt}) <= 2 * most
            if is_near and (typos := _edit_distance(typed, spelt)) <= most:
                close.append((typos, known not in self.names, -times, known))
        return min(close)[-1] if close else None

    @cached_property
    def _vocabulary(self) -> Counter[str]:
        everything = "\n".join(one.words.whole for one in self.documents)
        words = Counter(re.findall(r"[a-z]{2,}|[^\W\d_a-z]{2,}", everything))
        for word, times in [*words.items()]:
            words[_stem(word)] += times
        words.update(name for name in self.names if not name.isascii())  # As typed without spaces.
        return words


def _documents(bank: Bank, name: str) -> Iterator[_Document]:
    file = summary(bank, name)
    for one, words in zip(listed_in(bank, name), words_in(bank, name), strict=True):
        names = (*file.names, fold(one.topic)) if name in bank.own else file.names
        yield _Document(one, names, file.spelt, words)


def _stem(word: str) -> str:
    """Without what may be a Korean particle."""
    found = None if word.isascii() else re.fullmatch(rf"(.{{2,}}?)(?:{_PARTICLE})", word)
    return found[1] if found else word


def _pattern(word: str) -> str:
    """It begins with a plain letter, which lets `re` skip quickly through a text.

    A Korean word may be anywhere in another. An English one begins a word, and is all of it if it
    is short. Either may be spelt with spaces in it, from the start of a word.
    """
    if not word.isascii():
        spaced = "".join(f" ?{letter}" for letter in word[1:])
        return rf"{word[0]}(?:{word[1:]}|(?<!\w.){spaced})" if word[2:] else word
    stem = re.sub(_ENDING, "", word)
    rest = re.sub(r"(?<=[iy])[sz](?=[aei])", "[sz]", stem[1:])  # normalise, normalize
    end = "(?:e?s)?(?![a-z])"
    spaced = "|" + "".join(f"[ -]?{letter}" for letter in word[1:]) + end if word[4:] else ""
    ending = "" if stem[4:] else f"(?:y|ies)?{end}" if stem[3:] or stem != word else "s?(?![a-z])"
    return rf"{word[0]}(?<![a-z\\].)(?:{rest}{ending}{spaced})"


def _edit_distance(typed: str, meant: str) -> int:
    """How many letters are added, lost, changed, or swapped with the next."""
    rows: list[list[int]] = [[*range(len(meant) + 1)]]
    for i, letter in enumerate(typed):
        row = [i + 1]
        for j, other in enumerate(meant):
            least = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter != other))
            is_swap = i and j and letter == meant[j - 1] and other == typed[i - 1]
            row.append(min(least, rows[i - 1][j - 1] + 1) if is_swap else least)
        rows.append(row)
    return rows[-1][-1]


def _excerpt(line: str, patterns: Sequence[re.Pattern[str]]) -> str:
    """Whole words around the first pattern that is found."""
    text = " ".join(line.split())
    found = next(filter(None, (pattern.search(text.lower()) for pattern in patterns)), None)
    first, last = found.span() if found else (0, 0)
    size = _EXCERPT if text[first:last].isascii() else _EXCERPT * 2 // 3
    start = 0 if len(text) <= size else text.rfind(" ", 0, max(first - _BEFORE, 0)) + 1
    return "…" * bool(start) + shortened(text[start:], max(size, last - start + 8))
