"""Scores the blind rules on finished questions, from what a student sees."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

from ..bank.schema import TERM_KINDS, Kind
from ..document.text import plain
from ..document.tree import Box, Paragraph
from ..errors import UserError
from ..options.number_rules import look_of, number_scores, one_hot, rule_names
from ..options.text_rules import (
    FORMULAS,
    SIGNS,
    STATEMENTS,
    TERMS,
    echo,
    label_rules,
    signs,
    term_scores,
    text_scores,
)
from ..question.model import Option, Question

JUDGED = ("true-false", "select-all")  # Each claim is judged by itself, so chance is a half.
USUAL_KEY = "nearest the usual key"

_NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")
_MARKED = re.compile(r"(?:^|, )\((?:[가나다]|I+)\) ")  # Starts each term of a `match` option.
_NUMBER_SIGNS = ("whole", "neat ending", "negative", "long", "large", "near the usual")


class Seen(NamedTuple):
    """The options or claims of one question, and which are right."""

    texts: list[str]
    keys: tuple[int, ...]
    numeric: bool
    lang: str
    echoes: Sequence[int] = ()  # How far each option's words are those of the question.


def seen_in(question: Question, lang: str) -> Seen:
    texts = [option.text for option in question.options]
    if question.kind in TERM_KINDS:
        last = question.body[-1]
        shown = last.blocks if isinstance(last, Box) else [last]
        asked = [plain(block.line) for block in shown if isinstance(block, Paragraph)]
        echoes = [sum(map(echo, asked, _terms_in(text))) for text in texts]
        return Seen(texts, question.keys, False, lang, echoes)
    if question.kind not in JUDGED:
        return Seen(texts, question.keys, question.answer.value is not None, lang)
    keys, claim = question.keys, question.body[-1]
    if question.kind == "true-false" and isinstance(claim, Paragraph):
        texts = [plain(claim.line)]
    numbers = [_NUMBER.findall(text.replace("−", "-")) for text in texts]
    if question.calculation and all(numbers):
        return Seen([found[-1] for found in numbers], keys, True, "")
    return Seen(texts, keys, False, lang)


def seen_among(options: Sequence[Option], lang: str) -> Seen:
    """As `seen_in`, from the options of a `choice` question."""
    [key] = [place for place, option in enumerate(options) if option.correct]
    return Seen([option.text for option in options], (key,), options[key].value is not None, lang)


@lru_cache(maxsize=4096)
def _terms_in(option: str) -> list[str]:
    return _MARKED.split(option)[1:] or [option]


def rule_scores(kind: Kind, questions: Sequence[Seen]) -> dict[str, float]:
    """How often each rule is right."""
    totals: dict[str, float] = {}
    if kind in JUDGED:
        judged = list(_judgements(questions))
        hits = Counter(sign for agreeing in judged for sign in agreeing if agreeing[sign])
        tries = Counter(sign for agreeing in judged for sign in agreeing)
        # A sign may be taken to mean true, or to mean false.
        return {sign: 0.5 + abs(hits[sign] - n / 2) / len(judged) for sign, n in tries.items()}
    keys = [look_of(seen.texts[seen.keys[0]])[0] for seen in questions if seen.numeric]
    usual = median(keys or [0])
    picks: dict[tuple[str, ...], list[tuple[float, ...]]] = defaultdict(list)
    for seen in questions:
        count = len(seen.texts)
        rules, scores = _picks(kind, seen, usual)
        picks[_positions(count) + rules].append(one_hot(seen.keys[0], count) + scores)
    for rules, rows in picks.items():
        for rule, column in zip(rules, zip(*rows, strict=True), strict=True):
            totals[rule] = sum(column, totals.get(rule, 0))
    return {rule: total / len(questions) for rule, total in totals.items()}


@cache
def _positions(count: int) -> tuple[str, ...]:
    return tuple(f"position {i + 1}" for i in range(count))


def _picks(kind: Kind, seen: Seen, usual_key: float) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """The rules that read the options, and each one's chance of picking this question's key."""
    [key], count = seen.keys, len(seen.texts)
    texts = (seen.texts[key], *seen.texts[:key], *seen.texts[key + 1 :])
    if seen.numeric:
        *scores, near_usual = number_scores(texts, (usual_key,))
        return (USUAL_KEY, *rule_names(count)), (near_usual, *scores)
    if kind in TERM_KINDS:
        echoes = (seen.echoes[key], *seen.echoes[:key], *seen.echoes[key + 1 :])
        return TERMS, term_scores(texts, echoes)
    if kind == "faulty-step":
        steps = ["".join(filter(str.isdigit, text)) for text in texts]
        return tuple([f"step {n}" if n else "no step" for n in steps]), one_hot(0, count)
    rules = {"choice": label_rules(count), "formula": FORMULAS}.get(kind, STATEMENTS)
    return tuple(rules), text_scores(rules, texts)


def _judgements(questions: Sequence[Seen]) -> Iterator[dict[str, bool]]:
    """For each claim, whether having each sign goes with being true."""
    groups: dict[tuple[bool, str], list[tuple[str, bool]]] = {}
    for seen in questions:
        claims = [(text, i in seen.keys) for i, text in enumerate(seen.texts)]
        groups.setdefault((seen.numeric, seen.lang), []).extend(claims)
    for (numeric, _), claims in groups.items():
        texts = [text for text, _ in claims]
        length = median(map(len, texts))
        found = _number_signs(texts, length) if numeric else [signs(t, length) for t in texts]
        for has, (_, true) in zip(found, claims, strict=True):
            named = zip(_NUMBER_SIGNS if numeric else SIGNS, has, strict=True)
            yield {"always the same": true} | {sign: shown == true for sign, shown in named}


def _number_signs(texts: Sequence[str], usual_length: float) -> list[tuple[bool, ...]]:
    looks = [look_of(text) for text in texts]
    usual = median(value for value, _ in looks)
    spread = median(abs(value - usual) for value, _ in looks)
    return [
        (
            ending == 2,
            ending > 0,
            negative,
            length > usual_length,
            x > usual,
            abs(x - usual) <= spread,
        )
        for x, (ending, length, negative) in looks
    ]


def rule_name(rule: str) -> UserError:
    """A rule's name, to be worded in the reader's language."""
    number = "".join(filter(str.isdigit, rule))
    return UserError("rules." + re.sub(r"\W+", "_", re.sub(r"(?<=[nkp] )\d+", "n", rule)), n=number)
