"""Reads and judges an answer as a student types it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from ..errors import UserError
from ..formula.numbers import Number, exact, rounded
from ..formula.typed_numbers import Typed, read_number
from .model import Option, Question

_MOST_PLACES = 22  # that can be typed, with the two that a percent sign adds


class Verdict(NamedTuple):
    outcome: Literal["right", "too_few_digits", "wrong"]
    trap: Option | None = None  # What a known mistake gives, if the number is that.


class Band(NamedTuple):
    """The numbers, both ends included, that earn one verdict."""

    low: Number
    high: Number
    verdict: Verdict
    places: int | None = None  # If set, it holds only a number typed with that many decimals.


def read_numbers(text: str, count: int) -> list[Typed]:
    """Reads a list of known length: `2, -3, 2`, `2 -3 2`, `(2,-3,2)` or `0,5; 1,5`."""
    if count == 1:
        return [read_number(text)]
    listed = re.sub(r"\s*/\s*", "/", " ".join(unicodedata.normalize("NFKC", text).split()))
    for between in (";", ", ", " ", "[ ,;]"):
        parts = [bare for part in re.split(between, listed) if (bare := part.strip(" ,;()[]"))]
        if len(parts) == count:
            return [read_number(part) for part in parts]
    raise UserError("drill.needs_values", count=count)


def read_option(question: Question, text: str, lang: str) -> int:
    """The position, from 0, of the option given as 2, B or ②, or as its own number."""
    options = question.options
    typed = unicodedata.normalize("NFKC", text).strip("(). ").upper().removesuffix("번")
    for place, letter in enumerate("ABCDE"[: len(options)]):
        if typed in (letter, str(place + 1)):
            # Beside options lettered A to D, a plain 2 may as well mean the option that says 2.
            others = [option.text for option in options if option is not options[place]]
            if lang != "ko" and text.strip() == str(place + 1) and typed in others:
                raise UserError("drill.letter_or_value", text=typed)
            return place
    if all(option.value is not None for option in options):
        with suppress(UserError):
            number = read_number(text)
            value = (number if question.answer.unit else number.as_share()).value
            for place, option in enumerate(options):
                shown = read_number(option.text)
                if shown.value == (rounded(value, shown.places) if shown.places else value):
                    return place
    raise UserError("drill.not_an_option", count=len(options), letter="ABCDE"[len(options) - 1])


def bands(question: Question) -> Iterator[Band]:
    """For a `number` question. The first that holds a number decides; any other is wrong."""
    answer = question.answer
    tolerance = exact(answer.tolerance or 0)

    def around(text: str, verdict: Verdict) -> Band:
        middle = exact(text.rstrip("%"))
        return Band(middle - tolerance, middle + tolerance, verdict)

    yield around(answer.text, Verdict("right"))
    for trap in question.traps:
        yield around(trap.text, Verdict("wrong", trap))
    for places in range(min(answer.decimals, _MOST_PLACES)):
        is_short = answer.exact and len(answer.exact) <= 20  # `exact` reads no longer numbers.
        unrounded = exact(answer.exact if is_short else f"{answer.value:.15f}")
        if places or abs(unrounded) >= 1:
            short = rounded(unrounded, places)
            yield Band(short, short, Verdict("too_few_digits"), places)


def judge(question: Question, typed: Typed) -> Verdict:
    """For a `number` question. It needs nothing but the question, so a record is enough."""
    value, places, _ = typed if question.answer.unit else typed.as_share()
    for band in bands(question):
        if band.low <= value <= band.high and band.places in (None, places):
            return band.verdict
    return Verdict("wrong")
