"""Makes the `[fixed.NAME]` tables of a question that has nothing to draw."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import msgspec

from ..bank.fixed import UNAMBIGUOUS_MARKS, FixedKeyError, layout, readings
from ..bank.option_order import order_matters
from ..bank.schema import MAX_GUIDE, FixedSpec
from ..document.text import plain
from ..document.tree import Blocks, Items, Paragraph, Picture, Preformatted, Styled, Table
from ..errors import UserError
from ..option_marks import MAX_OPTIONS
from ..wording import LANGUAGES, say
from . import toml
from .lines import one_line
from .markdown import line_markdown, markdown
from .model import GAP, ZERO, Answer, Gap, Markup, Original, digits, number, other_type
from .rich_text import TextReader

_FULL_CREDIT_ABOVE = Decimal("0.999999")  # Moodle takes a greater share as fully right.
_OWN_MARK = re.compile("^<strong>[A-E①-⑤]</strong>&#160; ")  # Our exports put these before options.
_BLANK = "_____"


def language_of(original: Original) -> str:
    """That of the few words that are added to a question."""
    return "ko" if re.search("[가-힣]", original.text.source) else "en"


def is_right(answer: Answer) -> bool:
    return answer.share > _FULL_CREDIT_ABOVE


def fixed_table(original: Original, reader: TextReader) -> toml.Table:
    ask = reader.blocks(original.text) + reader.blocks(original.prompt)
    if not ask:
        raise UserError("importing.no_text")
    why = general_feedback(original, reader)
    lang = language_of(original)
    match original.kind:
        case "written":
            return {"ask": markdown(ask), **_written(original, reader, why)}
        case "number":
            return _number(original, reader, ask, why)
        case "true-false":
            key = only_key(original)
            for answer, word in zip(original.answers, ("true", "false"), strict=True):
                label = say(f"question.option_{word}", lang) + ":"
                why += _labelled(label, reader.blocks(answer.feedback, is_needed=False))
            return {"ask": markdown(ask), "right": key == 0, "why": markdown(why)}
    return _with_options(original, reader, markdown(ask), why)


def general_feedback(original: Original, reader: TextReader) -> Blocks:
    blocks: Blocks = ()
    for outcome, markup in original.feedback.items():
        said = reader.blocks(markup, is_needed=False)
        if outcome != "any":
            said = _labelled(say(f"importing.if_{outcome}", language_of(original)), said)
        blocks += said
    return blocks


def _labelled(label: str, blocks: Blocks) -> Blocks:
    match blocks:
        case [Paragraph(line), *rest] if not isinstance(line[0], Styled):
            return Paragraph((Styled("strong", label), " ", *line)), *rest
    return (Paragraph((Styled("strong", label),)), *blocks) if blocks else ()


def only_key(original: Original) -> int:
    keys = [place for place, answer in enumerate(original.answers) if is_right(answer)]
    if len(keys) != 1:
        raise UserError("importing.several_keys" if keys else "importing.no_key")
    note_other_credit(original)
    return keys[0]


def note_other_credit(original: Original) -> None:
    shares = [answer.share for answer in original.answers if not is_right(answer)]
    if any(share > 0 for share in shares):
        original.note("importing.partial_credit")
    if any(share < 0 for share in shares):
        original.note("importing.penalty")


def _several_keys(original: Original) -> list[int]:
    shares = [Fraction(answer.share) for answer in original.answers]
    keys = [place for place, share in enumerate(shares) if share > 0]
    if not keys:
        raise UserError("importing.no_key")
    # Where fewer ticks also earn all the points, there is more than one right set.
    if keys[1:] and sum(shares[key] for key in keys) - min(shares[key] for key in keys) > 0.999:
        raise UserError("importing.several_keys")
    ours = [1 / len(keys) if share > 0 else -1 / (len(shares) - len(keys)) for share in shares]
    if any(abs(share - own) > 0.001 for share, own in zip(shares, ours, strict=True)):
        original.note("importing.weights")
    return keys


def _with_options(original: Original, reader: TextReader, ask: str, why: Blocks) -> toml.Table:
    answers = [one for one in original.answers if one.text.source or one.share > 0]
    original.answers = answers  # Moodle too passes over an empty option.
    if len(answers) > MAX_OPTIONS:
        raise UserError("importing.many_options", count=len(answers), limit=MAX_OPTIONS)
    is_several = original.kind == "select-all"
    keys = _several_keys(original) if is_several else [only_key(original)]
    texts = _option_texts(answers, reader)
    whys = [reader.blocks(answer.feedback, is_needed=False) for answer in answers]
    why = _without_repeats(why, texts[keys[0]], any(whys))
    options = [
        {"text": text, "why": markdown(said)} if said else text
        for text, said in zip(texts, whys, strict=True)
    ]
    are_clear = all(set(readings("ABCDE"[key], texts).values()) == {(key,)} for key in keys)
    marks = [("ABCDE" if are_clear else UNAMBIGUOUS_MARKS)[key] for key in keys]
    in_order: toml.Table = {
        "ask": ask,
        "options": options,
        "right": marks if is_several else marks[0],
        "why": markdown(why),
    }
    may_shuffle = original.shuffle
    if may_shuffle is None:
        may_shuffle = not order_matters(ask, texts, list(map(markdown, (why, *whys))))
    if not may_shuffle:
        return in_order
    for key in keys:  # `right` has no feedback of its own.
        name = plain(one_line(reader.blocks(answers[key].text)))
        why += _labelled(f"{name}:", whys[key]) if is_several and name else whys[key]
    shuffled: toml.Table = {
        "ask": ask,
        "right": [texts[key] for key in keys] if is_several else texts[keys[0]],
        "wrong": [option for place, option in enumerate(options) if place not in keys],
        "why": markdown(why),
    }
    with suppress(FixedKeyError):
        laid_out = layout(msgspec.convert(shuffled, FixedSpec))
        if not (laid_out.has_marks or laid_out.may_mislead):
            return shuffled
    return in_order  # The options name one another, or the feedback names them.


def _without_repeats(why: Blocks, key: str, options_have_feedback: bool) -> Blocks:
    """Our exports repeat the key and the options' feedback in the solution, as a page will."""
    for lang in LANGUAGES:
        if markdown(why[:1]) != f"**{say('paper.answer', lang)}:** {key}":
            continue
        why = why[1:]
        heading = Paragraph((Styled("strong", say("paper.wrong_options", lang)),))
        if options_have_feedback and heading in why:
            why = why[: why.index(heading)]
    return why


def _option_texts(answers: Sequence[Answer], reader: TextReader) -> list[str]:
    """An option is one line, and at most one picture."""
    markups = [answer.text for answer in answers]
    if all(_OWN_MARK.match(markup.source) for markup in markups):
        markups = [one._replace(source=_OWN_MARK.sub("", one.source)) for one in markups]
    options = [reader.blocks(markup) for markup in markups]
    alts = [block.alt for blocks in options for block in blocks if isinstance(block, Picture)]
    texts = []
    for blocks in options:
        if any(
            isinstance(b, Table) or (isinstance(b, Preformatted) and b.lines[1:]) for b in blocks
        ):
            raise UserError("importing.tall_option")
        pictures = [block for block in blocks if isinstance(block, Picture)]
        if len(blocks) - len(pictures) > 1:
            reader.note(UserError("importing.one_line"))
        # Options are told apart by their words, which "graph" on each would not do.
        shown = [
            markdown((msgspec.structs.replace(one, alt=one.alt * (alts.count(one.alt) == 1)),))
            for one in pictures
        ]
        texts.append(" ".join(filter(None, [line_markdown(one_line(blocks)), *shown])))
    return texts


def _number(original: Original, reader: TextReader, ask: Blocks, why: Blocks) -> toml.Table:
    """Moodle gives a typed number the share of the first answer that matches it."""
    rights = [answer for answer in original.answers if is_right(answer)]
    if not rights:
        raise UserError("importing.no_key")
    key, widest = rights[0], max(rights, key=lambda answer: answer.tolerance)
    if any(answer.text.source == "*" for answer in rights):
        raise UserError("importing.several_keys")
    if number(widest.text.source) != number(key.text.source) or not all(
        _distance(answer, widest) + answer.tolerance <= widest.tolerance for answer in rights
    ):
        raise UserError("importing.several_keys")
    for earlier in original.answers[: original.answers.index(widest)]:
        if not is_right(earlier) and (
            earlier.text.source == "*"
            or _distance(earlier, key) <= earlier.tolerance + widest.tolerance
        ):
            raise UserError("importing.hidden_key")
    note_other_credit(original)
    lang = language_of(original)
    for answer in original.answers:
        said, value = reader.blocks(answer.feedback, is_needed=False), answer.text.source
        label = "importing.if_incorrect" if value == "*" else "importing.if_you_got"
        why += said if is_right(answer) else _labelled(say(label, lang, value=value), said)
    right = key.text.source.strip()
    if not re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", right):
        right = digits(number(right))
    is_percent = original.unit == "%"
    if original.unit and not is_percent:
        ask = with_unit(ask, original)
    return {
        "ask": markdown(ask),
        "right": right + "%" * is_percent,
        "tolerance": widest.tolerance,
        "why": markdown(why),
    }


def _distance(one: Answer, other: Answer) -> Decimal:
    return abs(number(one.text.source) - number(other.text.source))


def with_unit(ask: Blocks, original: Original) -> Blocks:
    """Students write a bare number, so the question has to say what it counts."""
    said = say("importing.in_unit", language_of(original), unit=" ".join(original.unit.split()))
    if isinstance(ask[-1], Paragraph):
        return *ask[:-1], Paragraph((*ask[-1].line, f" {said}"))
    return *ask, Paragraph((said,))


def _written(original: Original, reader: TextReader, why: Blocks) -> toml.Table:
    """The model answer is the information for graders or, without that, the general feedback."""
    lang = language_of(original)
    model = reader.blocks(original.model, is_needed=False) or why
    why = () if why == model else why
    guide = [say("importing.guide", lang)]
    match model:
        case [*before, Paragraph(line), Items(lines)] if len(lines) <= MAX_GUIDE and any(
            plain(line) == say("paper.guide", one) for one in LANGUAGES
        ):
            model, guide = tuple(before), list(map(line_markdown, lines))
    text = line_markdown(one_line(model))
    for one in LANGUAGES:
        text = text.removeprefix(f"**{say('paper.model_answer', one)}:** ")
    if not model:
        original.note("importing.no_model")
        text, guide = say("importing.model_missing", lang), [say("importing.guide_missing", lang)]
    elif not all(isinstance(block, Paragraph) for block in model):  # `model` is one paragraph.
        text, why = say("importing.model_below", lang), (*model, *why)
    return {"model": text, "guide": guide, "why": markdown(why)}


def one_for_each_gap(original: Original) -> Iterator[Original]:
    """The whole text each time, with its gaps numbered, and which of them to fill."""
    gaps, lang = original.gaps, language_of(original)
    if not gaps:
        raise UserError("importing.no_key")
    first, *pieces = original.text.source.split(GAP)
    blanks = [f"[{place}] {_BLANK}" for place in range(1, len(gaps) + 1)] if gaps[1:] else [_BLANK]
    source = first + "".join(blank + piece for blank, piece in zip(blanks, pieces, strict=True))
    for place, gap in enumerate(gaps, 1):
        asked = say("importing.fill_gap", lang, place=place) * (len(gaps) > 1)
        yield _part(original, place, len(gaps), gap, _followed_by(original.text, source, asked))


def one_for_each_pair(original: Original) -> Iterator[Original]:
    """Each prompt with all the answers as its options, which is what a student is shown."""
    answers = {answer.source: answer for _, answer in original.pairs if answer.source}
    if len(answers) > MAX_OPTIONS:
        raise UserError("importing.many_options", count=len(answers), limit=MAX_OPTIONS)
    pairs = [(prompt, answer) for prompt, answer in original.pairs if prompt.source]
    if not pairs:
        raise UserError("importing.no_key")
    for place, (prompt, match) in enumerate(pairs, 1):
        options = [Answer(one, ZERO + (text == match.source)) for text, one in answers.items()]
        part = _part(original, place, len(pairs), Gap("choice", options, True), original.text)
        yield replace(part, prompt=prompt)


def _followed_by(text: Markup, source: str, sentence: str) -> Markup:
    between = "<p>" if text.syntax == "html" else "\n\n"
    return text._replace(source=source + between + sentence if sentence else source)


def _part(original: Original, place: int, count: int, gap: Gap, text: Markup) -> Original:
    share = original.points and round(original.points / count, 3)
    part = replace(
        original,
        name=f"{original.name} [{place}]" if count > 1 else original.name,
        kind=gap.kind or "choice",
        text=text,
        answers=gap.answers,
        shuffle=gap.shuffle or original.shuffle,
        points=gap.points or share,
        changes=list(original.changes),
        refusal=None if gap.kind else other_type("shortanswer"),
    )
    if count > 1:
        part.note("importing.split")
    return part
