"""A question that its author wrote out whole: its kind, its key, and the order of its options.

Options in `right` and `wrong` are shuffled, unless they are a sequence or have marks typed before
them. Those that sum up or name the others come last. Any other mark or place that an option or a
solution names makes the order matter, so the file is refused and must use `options`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..errors import UserError
from ..formula.numbers import exact
from ..names import fold
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, read_marks
from ..wording import LANGUAGES
from . import option_mentions, option_order
from .schema import FixedSpec, OptionSpec, Text, ours, pick

# For writing a key that can only be read as a mark: "B" might be an option's own text.
UNAMBIGUOUS_MARKS = "ⒶⒷⒸⒹⒺ"


class FixedOption(NamedTuple):
    text: Text
    why: Text
    is_right: bool


class Layout(NamedTuple):
    options: tuple[FixedOption, ...]
    shuffled: int  # So many of the first options may be shuffled. The others stay where they are.
    has_marks: bool = False  # Whether the printed A, B, C are the options that the author meant.
    may_mislead: bool = False  # Whether a solution seems to name options by marks that may move.


class FixedKeyError(UserError):
    """A problem with one key of a `[fixed.NAME]` table."""

    def __init__(self, where: str, problem: UserError) -> None:
        super().__init__(problem.key, **problem.values)
        self.where = where


def is_true_or_false(spec: FixedSpec) -> bool:
    """Whether its author wrote out True and False, or Yes and No, as its two options."""
    options: tuple[OptionSpec | Text | int, ...] = (*_rights(spec), *spec.wrong)
    truths = [option_order.truth_of(_text(option, "en")) for option in spec.options or options]
    return truths in ([True, False], [False, True])


def layout(spec: FixedSpec) -> Layout:
    """Its options, if it has any. Raises a `FixedKeyError` rather than risk a false key."""
    _check_keys(spec)
    if isinstance(spec.right, bool):
        true = FixedOption(ours("question.option_true"), "", spec.right)
        return Layout((true, FixedOption(ours("question.option_false"), "", not spec.right)), 0)
    if not (spec.options or spec.wrong):
        return Layout((), 0)
    if spec.options:
        keys = {_key(spec.options, answer) for answer in _rights(spec)}
        options = [_option(one, i in keys) for i, one in enumerate(spec.options)]
    else:
        options = [_option(one, True) for one in _rights(spec)]
        options += [_option(one, False) for one in spec.wrong]
    where = "options" if spec.options else "wrong"
    if not MIN_OPTIONS <= len(options) <= MAX_OPTIONS:
        raise FixedKeyError(where, UserError("files.option_count"))
    if len({one.is_right for one in options}) < 2:
        raise FixedKeyError("right", UserError("files.right_and_wrong"))
    marked = _by_own_marks(options)
    for lang in _languages(spec):
        if len({meaning(pick(one.text, lang)) for one in marked or options}) < len(options):
            raise FixedKeyError(where, UserError("files.equal_options"))
    if marked or spec.options:
        return _in_order(spec, marked or options, where)
    return _unordered(spec, options)


def mentions(
    spec: FixedSpec, options: Sequence[FixedOption], lang: str
) -> option_mentions.Mentions:
    """The solutions are the question's `why`, then each option's."""
    whys = [pick(why, lang) for why in (spec.why, *(one.why for one in options))]
    return option_mentions.mentions(
        pick(spec.ask, lang), [pick(o.text, lang) for o in options], whys
    )


@lru_cache(maxsize=64)
def meaning(option: str) -> object:
    """0.5, 0.50 and 1/2 are one option. 01 may be a code, and is not 1."""
    with suppress(UserError):
        if re.match(r"(?!0\d)\W*\d", option):
            return exact(option)
    return " ".join(option.split())


def readings(answer: str, options: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """The options that an answer names as a "text", and as a "mark" or several, where it does."""
    found: dict[str, tuple[int, ...]] = {}
    for same in (str, meaning, str.casefold):
        places = tuple(i for i, one in enumerate(options) if one and same(one) == same(answer))
        if len(places) == 1:
            found["text"] = places
            break
    marked = read_marks(answer)
    # 12, 1/2 and "bad" are a number, a fraction and a word, and not lists of marks.
    if not marked or re.fullmatch(r"[0-9]{2,}|\d ?/ ?\d|[A-Z]?[a-z]{2,}", answer):
        return found
    if not all(place < len(options) and options[place] for place in marked.places):
        return found
    is_list = len(marked.places) > 1
    first = options[marked.places[0]]
    fits = not marked.rest or is_list or fold(first) in (fold(marked.rest), fold(answer))
    # Beside an option "①, ③", the answer "①, ③" is that option.
    if fits and not (is_list and found):
        found["mark"] = marked.places
    return found


def _languages(spec: FixedSpec) -> Sequence[str]:
    """One will do for a question that is written in one."""
    written = (spec.ask, spec.why, *_rights(spec), *spec.wrong, *spec.options)
    options = [_option(one, False) for one in written]
    has_two = any(isinstance(text, dict) for one in options for text in (one.text, one.why))
    return LANGUAGES if has_two else LANGUAGES[:1]


def _rights(spec: FixedSpec) -> tuple[Text | int, ...]:
    if isinstance(spec.right, tuple):
        return spec.right
    return () if spec.right is None else (spec.right,)


def _option(written: OptionSpec | Text | int, is_right: bool) -> FixedOption:
    if isinstance(written, OptionSpec):
        return FixedOption(written.wording, written.why, is_right)
    return FixedOption(str(written) if isinstance(written, int) else written, "", is_right)


def _text(written: OptionSpec | Text | int, lang: str) -> str:
    return pick(_option(written, False).text, lang)


def _check_keys(spec: FixedSpec) -> None:
    kind = spec.kind
    given = {key for key in spec.__struct_fields__ if getattr(spec, key) not in (None, "", ())}
    needed = {"ask", "model", "guide"} if kind == "written" else {"ask", "right"}
    allowed = {"written": set(), "true-false": set(), "number": {"tolerance"}}.get(
        kind, {"tolerance", "options" if spec.options else "wrong"}
    )
    for key in sorted(needed - given):
        raise FixedKeyError(key, UserError("files.needs_key", name=key))
    for key in sorted(given - needed - allowed - {"why", "topic", "points", "difficulty"}):
        other = "model" if kind == "written" else "right" if kind == "true-false" else "options"
        raise FixedKeyError(key, UserError("files.not_with", name=key, other=other))
    if kind == "select-all" and not (spec.options or spec.wrong):
        raise FixedKeyError("right", UserError("files.right_and_wrong"))
    for one in (*spec.options, *spec.wrong):
        if not all(_text(one, lang).strip() for lang in LANGUAGES):
            where = "options" if spec.options else "wrong"
            raise FixedKeyError(where, UserError("files.empty_option"))
    try:
        for lang in LANGUAGES if kind == "number" else ():
            exact(number_text(spec, lang).removesuffix("%"))
    except UserError:
        raise FixedKeyError("right", UserError("files.needs_options")) from None


def number_text(spec: FixedSpec, lang: str) -> str:
    return _text(_rights(spec)[0], lang).strip()


def _key(options: Sequence[OptionSpec | str | int], answer: Text | int) -> int:
    places = {
        place
        for lang in LANGUAGES
        for some in readings(_text(answer, lang), [_text(o, lang) for o in options]).values()
        for place in some
    }
    if len(places) != 1:
        raise FixedKeyError(
            "right", UserError("files.which_option", answer=_text(answer, "en")[:40])
        )
    return places.pop()


def _by_own_marks(options: Sequence[FixedOption]) -> list[FixedOption]:
    """In the order of the marks that the author typed before them, and without those. Or none."""
    en, ko = (
        option_mentions.own_marks([pick(o.text, lang) for o in options]) for lang in LANGUAGES
    )
    if not (en and ko):
        return []
    order = sorted(range(len(options)), key=en.__getitem__)
    return [options[i]._replace(text={"en": en[i][1], "ko": ko[i][1]}) for i in order]


def _in_order(spec: FixedSpec, options: Sequence[FixedOption], where: str) -> Layout:
    for lang in _languages(spec):
        found = mentions(spec, options, lang)
        for own, some in enumerate(found.options):
            if any(place == own or place >= len(options) for m in some for place in m.places):
                text = pick(options[own].text, lang)[:60]
                raise FixedKeyError(where, UserError("files.no_such_option", text=text))
    return Layout(tuple(options), 0, has_marks=True)


def _unordered(spec: FixedSpec, options: list[FixedOption]) -> Layout:
    """`right` and `wrong` do not say where the right option stands among the wrong ones."""
    found = {lang: mentions(spec, options, lang) for lang in _languages(spec)}
    referring = [i for i in range(len(options)) if any(one.options[i] for one in found.values())]
    if referring and _key_comes_last(options, [*found.values()]):
        return _in_order(spec, [*options[1:], options[0]], "wrong")
    for lang in found:
        for where, text in _unplaceable(spec, options, found[lang], lang):
            raise FixedKeyError(where, UserError("files.needs_order", text=text[:60]))
    may_mislead = not referring and any(one.are_sure for one in found.values())
    for lang in () if referring else found:
        if order := option_order.natural_order([pick(one.text, lang) for one in options]):
            return Layout(tuple(options[i] for i in order), 0, may_mislead=may_mislead)
    ranks = [
        max(i in referring, *(option_order.summary_rank(pick(o.text, x)) for x in found))
        for i, o in enumerate(options)
    ]
    # The key was written first, which must not decide the order of those that come last.
    order = sorted(
        range(len(options)), key=lambda i: (ranks[i], pick(options[i].text, "en") * ranks[i])
    )
    return Layout(tuple(options[i] for i in order), ranks.count(0), bool(referring), may_mislead)


def _key_comes_last(
    options: Sequence[FixedOption], found: Sequence[option_mentions.Mentions]
) -> bool:
    """A key such as "Both A and C" is not option A, so its marks count the wrong options."""
    wrong = [pick(one.text, lang) for one in options[1:] for lang in LANGUAGES]
    return (
        not options[1].is_right
        and not any(map(option_order.summary_rank, wrong))
        and all(
            not any(one.options[1:]) and any(0 in mention.places for mention in one.options[0])
            for one in found
        )
    )


def _unplaceable(
    spec: FixedSpec, options: Sequence[FixedOption], found: option_mentions.Mentions, lang: str
) -> Iterator[tuple[str, str]]:
    """The texts whose truth depends on an order that is not known, each with its key.

    Where only one option is right, a wrong "Both A and C" is wrong whichever two those are.
    Beside just two plain options, "Neither A nor B" means the same in either order.
    """
    texts = [pick(one.text, lang) for one in options]
    plain = sum(
        not (some or option_order.summary_rank(t))
        for some, t in zip(found.options, texts, strict=True)
    )
    one_plain_key = spec.kind == "choice" and not option_order.summary_rank(texts[0])
    for option, text, some in zip(options, texts, found.options, strict=True):
        named = {place for mention in some for place in mention.places}
        is_always_wrong = (
            one_plain_key and not option.is_right and len(named) > 1 and max(named) < plain
        ) and not option_mentions.denies(text)
        names_all = named == {*range(plain)} and option_mentions.treats_alike(text)
        if option_mentions.names_a_position(text) or (some and not (is_always_wrong or names_all)):
            yield "right" if option.is_right else "wrong", text
    whys = [pick(why, lang) for why in (spec.why, *(one.why for one in options))]
    for why, some in zip(whys, found.solutions, strict=True):
        if any(mention.is_sure or any(found.options) for mention in some) and not (
            option_mentions.treats_alike(why) and {*some[0].places} == {*range(plain)}
        ):
            yield "why", why[max(0, some[0].found[0].start() - 20) :]
        elif option_mentions.names_a_position(why):
            yield "why", why
