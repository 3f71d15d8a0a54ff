"""Matches an answer in one version of a question to the same answer in another, by content."""

import re
from collections.abc import Hashable

from msgspec.structs import replace

from ..bank.schema import TERM_KINDS
from ..document.text import plain
from ..document.tree import Box, Paragraph
from ..question.model import OneOf, Option, Question

_MARKED = re.compile(r"(\w+)\. (.+)", re.DOTALL)


def meaning(question: Question, option: Option) -> Hashable:
    """Equal for the options, or the traps, that are counterparts in two versions of a question."""
    # In these two kinds, each version may have another statement for its key.
    is_statement = question.kind in ("concept", "claims")
    if option.correct and type(question.response) is OneOf and not is_statement:
        return "key"
    if named := _named_lines(question, option):
        return named
    # A term is a wrong answer only to its own question, so there the key must be the same too.
    if option.mistakes and question.kind not in TERM_KINDS:
        names = question.mistake_names
        return frozenset([(one, names.get(one)) for one in option.mistakes]), option.correct
    if question.calculation and question.kind in ("claims", "select-all"):
        return option.text.rpartition(": ")[0], option.correct  # A true claim: "Recall: 0.60".
    keys = frozenset([(_look(one), one.mistakes) for one in question.options if one.correct])
    return _look(option), keys


def is_same_question(one: Question, other: Question) -> bool:
    """Whether they have the same words and numbers, and so the same answers."""
    return one.body == other.body and one.data == other.data


def _look(option: Option) -> Hashable:
    """What the option shows. A picture's alt text is left out: it may be the option's letter."""
    return (option.line, repr(replace(option.picture, alt=""))) if option.picture else option.text


def _named_lines(question: Question, option: Option) -> Hashable:
    """Options such as "a, c" and "c → a → b" stand for lines that each version lists anew."""
    box = question.body[-1]
    if question.kind not in ("concept", "order") or not isinstance(box, Box):
        return None
    found = (_MARKED.fullmatch(plain(one.line)) for one in box.blocks if type(one) is Paragraph)
    lines = {one[1]: one[2] for one in found if one}
    named = [lines.get(mark, mark) for mark in re.split(", | → ", option.text)]
    return frozenset(lines.values()), tuple(named if question.kind == "order" else sorted(named))
