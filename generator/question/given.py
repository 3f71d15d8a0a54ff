"""What a student answered, and how it is read from what they typed or a teacher entered."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from ..document.tree import Line, Math
from ..errors import UserError
from ..formula.numbers import fixed, meant, rounded, values_in
from ..formula.typed_numbers import Comma, Typed, read_number, read_numbers
from ..names import caseless_unspaced, plain_digits
from ..option_marks import marks, read_marks
from .model import ManyOf, NumberList, OneNumber, OneOf, Question, WrittenAnswer

# What a lone 2 means where one option is second and another says 2.
Digits = Literal["position", "value", "either"]

_BLANK, _SPOILT = {"", "-", "–", "—"}, {"void", "무효"}
_GAP = re.compile(r"[-−–—?_xX×]*")  # In a list, a value that was left out.
_DIGIT = re.compile(r"([1-5])(?:[.,]0+)?")  # Some programs save 2 as 2.0.
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of|of) ?([\d.,]+)")
_POINTS_WORD = re.compile(r" ?(점|points?|pts?\.?|marks?)$")
_MARKUP = re.compile(r"\\[()]|[$*_\\]")
_MINUS = str.maketrans("−\u2010\u2011\u2012\u2013\u2014", "-" * 6)
_marks = lru_cache(maxsize=1024)(read_marks)
_TRUTH = (("true", "t", "o", "○", "참"), ("false", "f", "x", "×", "거짓"))


class Given(NamedTuple):
    """`Given()` is a blank."""

    text: str = ""  # As it was written, if it was.
    options: tuple[int, ...] = ()  # The positions of those picked, from 0.
    numbers: tuple[Typed, ...] = ()  # In the unit of the answer.
    credit: Fraction | None = None  # The share of its points that a written answer was given.
    spoilt: bool = False
    with_gaps: tuple[Typed | None, ...] = ()  # In place of `numbers`, if some were left out.


class Style(NamedTuple):
    """How an answer names its option, which shows how its writer would mean a lone digit."""

    is_position: bool
    zeros: int = 0  # After the point, in a position that was saved as 2.0.

    @staticmethod
    def of_position(text: str) -> "Style":
        return Style(True, len(_bare(text)[2:]))


_NOTHING = Given()


class PositionOrValueError(UserError):
    """A lone digit is one option's position and another's value."""


def read_answer(
    question: Question, text: str, comma: Comma = "either", digits: Digits = "either"
) -> Given:
    """Raises a `UserError` for what cannot be read. That is never taken as wrong.

    For a written answer, a number is the points that it was given, and words are the answer.
    """
    text = text.strip()
    if text in _BLANK:
        is_no_points = text and type(question.response) is WrittenAnswer
        return Given(text, credit=Fraction(0)) if is_no_points else _NOTHING
    if text.casefold() in _SPOILT:
        return Given(text, spoilt=True)
    match question.response:
        case OneOf() | ManyOf():
            return _picking(text, _read_options(question, text, digits))
        case OneNumber():
            [key] = values_in(question.answer.text)
            return Given(text, numbers=(_in_unit(question, read_number(text, comma, key)),))
        case NumberList():
            return _listed(question, text)
        case WrittenAnswer():
            return Given(text, credit=_credit(question, text, comma))


def digit_readings(question: Question, text: str) -> tuple[Given, Given] | None:
    """As a position and as a value, if the text is a digit that names two options so."""
    digit = _digit(text)
    if not digit or digit > len(question.options):
        return None
    figure, options = str(digit), enumerate(question.options)
    saying = [i for i, one in options if one.text[:1] == figure and _says(question, i, digit)]
    if not saying or digit - 1 in saying:
        return None
    return _picking(text, (digit - 1,)), _picking(text, (saying[0],))


def style_of(question: Question, given: Given) -> Style | None:
    """Whether the answer names its option by position or by value. None if it does not show."""
    if len(given.options) != 1:
        return None
    if (digit := _digit(given.text)) is None:
        is_said = not _marks(given.text) and _option_saying(question, given.text) is not None
        return Style(False) if is_said and len(question.options) > 2 else None
    if digit - 1 != given.options[0]:
        return Style(False)
    return None if _says(question, digit - 1, digit) else Style.of_position(given.text)


def in_digits(question: Question, given: Given) -> str:
    """Numbers as an answer's `text` has them: 1200 for 1,200, and 0.8 for 80%."""
    return ", ".join(
        "-"
        if one is None
        else (str(one.value) if one.places is None else fixed(one.value, one.places))
        + question.answer.unit
        for one in given.numbers or given.with_gaps
    )


def _listed(question: Question, text: str) -> Given:
    """A value may be left out if its place is kept: `2,,5` or `2, -, 5`."""
    plain = plain_digits(text).strip("()[] ")
    between = next((sign for sign in ";," if sign in plain), None)
    parts = [part.strip() for part in plain.split(between)]
    keys = values_in(question.answer.text)
    if len(parts) == len(keys) and any(map(_GAP.fullmatch, parts)):
        values = [
            None if _GAP.fullmatch(part) else _in_unit(question, read_number(part, key=key))
            for part, key in zip(parts, keys, strict=True)
        ]
        return Given(text, with_gaps=tuple(values)) if any(values) else _NOTHING
    return Given(text, numbers=tuple(_in_unit(question, one) for one in read_numbers(text, keys)))


@lru_cache(maxsize=1024)
def _picking(text: str, options: tuple[int, ...]) -> Given:
    """Cached to save memory: a class gives the same few answers thousands of times."""
    return Given(text, options)


def _in_unit(question: Question, typed: Typed) -> Typed:
    return typed if question.answer.unit else typed.as_share()


def _credit(question: Question, text: str, comma: Comma) -> Fraction | None:
    """Reads 2, 2.5, 2점, 50% and, where the question is worth 3, 2/3."""
    bare = _POINTS_WORD.sub("", text.casefold())
    out_of = _OUT_OF.fullmatch(bare)
    try:
        typed = read_number(out_of[1] if out_of else bare, comma)
        total = float(read_number(out_of[2], comma).value) if out_of else question.points
    except (UserError, OverflowError):
        return None
    if abs(total - question.points) > 0.005:
        raise UserError("grade.out_of_other", text=text[:40], high=f"{question.points:g}")
    value = Fraction(int(typed.value.numerator), int(typed.value.denominator))
    credit = value / (100 if typed.percent else meant(question.points))
    if not 0 <= credit <= 1:
        raise UserError("answers.points_range", text=text[:40], high=f"{question.points:g}")
    return credit


def _read_options(question: Question, text: str, digits: Digits) -> tuple[int, ...]:
    count, digit = len(question.options), _digit(text)
    if digit and digit <= count:
        if not (both := digit_readings(question, text)):
            return (digit - 1,)
        as_position, as_value = both[0].options, both[1].options
        if digits == "value" or Style.of_position(text).zeros:  # Nobody types a position as 2.00.
            return as_value
        if digits == "either":
            raise PositionOrValueError("answers.position_or_value", text=text)
        return as_position
    marked = _marks(text)
    # A is the first option even where another says A, as in "Model A or B?".
    if marked and len(marked.places) == 1 and not marked.rest and marked.places[0] < count:
        return marked.places
    if (said := _option_saying(question, text)) is not None:
        return (said,)
    # Where only one option is to be picked, 13 is a number, and not options 1 and 3.
    is_number = type(question.response) is OneOf and re.fullmatch(r"\d\d+|\d/\d", text)
    if marked and max(marked.places) < count and not is_number:
        named = _option_saying(question, marked.rest) if marked.rest else None
        if named is None:
            return tuple(sorted(set(marked.places)))
        if named != marked.places[0]:
            raise UserError("answers.other_option", text=text[:40])
        return (named,)
    if listed := _options_listed(question, text):
        return listed
    last = {"letter": marks("en")[count - 1], "circled": marks("ko")[count - 1]}
    raise UserError("answers.not_an_option", text=text[:40], count=count, **last)


@lru_cache(maxsize=1024)
def _digit(text: str) -> int | None:
    found = _DIGIT.fullmatch(_bare(text))
    return int(found[1]) if found and re.search(r"\d", text) else None  # ② is only ever a mark.


def _says(question: Question, place: int, digit: int) -> bool:
    """Whether an option is 2, 2.00 or, where answers are in percent, 2%."""
    text = question.options[place].text.removesuffix(question.answer.unit)
    return (found := _DIGIT.fullmatch(text.strip())) is not None and int(found[1]) == digit


def _option_saying(question: Question, text: str) -> int | None:
    """The option whose own words or number were written."""
    options, bare = question.options, _bare(text)
    texts = [_bare(option.text) for option in options]
    if bare in texts:
        return texts.index(bare)
    for wording in _wordings(question):
        if (exported := _exported(text)) and wording.count(exported) == 1:
            return wording.index(exported)
    for words in _TRUTH:
        if len(options) == 2 and bare in words:
            return next((i for i, one in enumerate(texts) if one in words), None)
    if all(option.value is not None for option in options):
        with suppress(UserError):
            value = _in_unit(question, read_number(text)).value
            for place, option in enumerate(options):
                shown = read_number(option.text)
                if shown.value == (rounded(value, shown.places) if shown.places else value):
                    return place
    return None


def _options_listed(question: Question, text: str) -> tuple[int, ...]:
    """A form gives the ticked options' own words, with commas or semicolons between."""
    if type(question.response) is not ManyOf:
        return ()
    for texts in _wordings(question):
        rest, found = _exported(text), []
        for place, words in sorted(enumerate(texts), key=lambda pair: -len(pair[1])):
            if words and words in rest:
                rest = rest.replace(words, "", 1)
                found.append(place)
        if not rest.strip(",;"):
            return tuple(sorted(found))
    return ()


def _wordings(question: Question) -> Iterator[list[str]]:
    """The options as a site reports them: as text or, like Moodle, with formulas in LaTeX."""
    yield [_exported(option.text) for option in question.options]
    yield [_source(option.line) for option in question.options]


@lru_cache(maxsize=1024)
def _source(line: Line) -> str:
    spans = (s if isinstance(s, str) else s.tex if isinstance(s, Math) else s.text for s in line)
    return _exported("".join(spans))


def _exported(text: str) -> str:
    """Without the signs that a site adds or drops. Braces stay: they set 1/23 apart from 12/3."""
    return _MARKUP.sub("", _bare(text))


@lru_cache(maxsize=1024)
def _bare(text: str) -> str:
    return caseless_unspaced(text).translate(_MINUS)
