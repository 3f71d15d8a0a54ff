"""Between what is typed into a form and the values of a question file.

Typed text has no markup: each line is a paragraph, and every sign is printed as it is. The
exceptions are `$formulas$`, unless the form turns them off, and a story's `{{ placeholders }}`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import rtoml

from ..bank.schema import Text
from ..document.parse import FORMULA, parse_blocks, parse_line
from ..document.text import plain
from ..document.tree import Formula, Line, Math, Paragraph, Span
from ..document.walk import spans_in
from ..errors import UserError
from ..importing.markdown import line_markdown, markdown, slot
from ..wording import LANGUAGES, PLACEHOLDER

Fields = dict[str, str]  # A text has a field for each language: `ask.en` and `ask.ko`.
Table = dict[str, Any]

_UNWANTED = re.compile("[\0-\x1f\x7f-\x9f\ue000-\ue013\ufffe\uffff]")
_DECIMAL = re.compile(r"-?(\d{1,15}(\.\d{0,12})?|\.\d{1,12})", re.ASCII)


@dataclass(frozen=True)
class Typed:
    """Gives a form's fields as a file's values."""

    fields: Mapping[str, str]
    has_placeholders: bool = False

    def __getitem__(self, name: str) -> str:
        return _tidy(self.fields.get(name, ""))

    @property
    def languages(self) -> tuple[str, ...]:
        return (self["language"],) if self["language"] in LANGUAGES else LANGUAGES

    def number(self, name: str) -> Decimal | str:
        """Text that is not a number is given as it is, so that it is saved and then reported."""
        text = without_points(self[name]) if name == "points" else self[name]
        return Decimal(text) if _DECIMAL.fullmatch(text) else text

    def paragraphs(self, name: str) -> Text:
        return self.text(lambda lang: self.paragraphs_in(f"{name}.{lang}"))

    def paragraphs_in(self, name: str) -> str:
        return markdown(tuple(Paragraph(self._spans(line)) for line in self._lines(name)))

    def line(self, name: str) -> Text:
        return self.text(lambda lang: line_markdown(self._spans(self[f"{name}.{lang}"])))

    def lines(self, name: str) -> list[Text]:
        typed = {lang: self._lines(f"{name}.{lang}") for lang in self.languages}

        def line(place: int) -> Text:
            return self.text(
                lambda lang: line_markdown(self._spans("".join(typed[lang][place : place + 1])))
            )

        return [*map(line, range(max(map(len, typed.values()))))]

    def text(self, written: Callable[[str], str]) -> Text:
        texts: Any = {lang: text for lang in self.languages if (text := written(lang))}
        return texts if texts and self.languages[1:] else "".join(texts.values())

    def _lines(self, name: str) -> list[str]:
        return [*filter(None, map(_tidy, self.fields.get(name, "").splitlines()))]

    def _spans(self, line: str) -> Line:
        if self.has_placeholders:
            line = PLACEHOLDER.sub(lambda found: slot(found[1]), line)
        spans: list[Span] = []
        start = 0
        for found in re.finditer(FORMULA, line) if self["formulas"] else ():
            # In "from ${{ low }} to ${{ high }}", the dollars are prices.
            if not line.startswith(slot("")[0], found.end()):
                spans += [line[start : found.start()], Math(found["shown"] or found["inline"])]
                start = found.end()
        return (*filter(None, [*spans, line[start:]]),)


def without_points(text: str) -> str:
    """The number in "3점" or "2 points"."""
    return re.sub(r"(?i)(?<=\d) ?(점|points?|pts?\.?|marks?)$", "", text.strip())


def _tidy(text: str) -> str:
    """On one line, without control characters or those that the Markdown reader reserves."""
    return normalize("NFC", " ".join(_UNWANTED.sub("", " ".join(text.split())).split()))


@dataclass
class Refill:
    """Fills a form's fields from a file's values."""

    fields: Fields = field(default_factory=dict)
    is_bilingual: bool = False

    def number(self, name: str, value: object) -> None:
        self.fields[name] = value if isinstance(value, str) else f"{Decimal(str(value)):f}"

    def paragraphs(self, name: str, text: Text) -> None:
        self._fill(name, text, as_typed)

    def line(self, name: str, text: Text) -> None:
        self._fill(name, text, lambda one: _typed_line(parse_line(one)))

    def _fill(self, name: str, text: Text, typed: Callable[[str], str]) -> None:
        """Adds a line to the field. Text with no language goes under `NAME.`, until `finished`."""
        self.is_bilingual |= isinstance(text, dict)
        for lang, one in text.items() if isinstance(text, dict) else [("", text)]:
            key = f"{name}.{lang}"
            self.fields[key] = f"{self.fields.get(key, '')}\n{typed(one)}".strip()

    def finished(self) -> Fields:
        """The fields, with text of no stated language taken as Korean if any of it has Hangul."""
        lone = {name: text for name, text in self.fields.items() if name.endswith(".")}
        lang = "ko" if re.search("[가-힣]", "".join(lone.values())) else "en"
        fields = {name + lang * (name in lone): text for name, text in self.fields.items()}
        return fields | {"language": "both" if self.is_bilingual else lang}


def as_typed(text: str) -> str:
    """Markdown as one would type it into a form, which loses any other markup."""
    lines = []
    for block in parse_blocks(text):
        spans = map(Math, block.parts) if isinstance(block, Formula) else spans_in((block,))
        lines.append(_typed_line((*spans,)))
    return "\n".join(lines)


def _typed_line(line: Line) -> str:
    return "".join(f"${one.tex}$" if isinstance(one, Math) else plain((one,)) for one in line)


def reopened(
    text: str, read: Callable[[Table], Fields], write: Callable[[Fields], str]
) -> Fields | None:
    """The fields from which the form would write exactly this text, or None if there are none.

    A file that was edited by hand then opens as text, since the form would lose the edit.
    """
    # A file that was edited by hand may hold any value anywhere.
    with suppress(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, UserError):
        fields = read(rtoml.loads(text))
        for formulas in ("on", ""):
            if write(found := fields | {"formulas": formulas}).rstrip() == text.rstrip():
                return found
    return None


def missing(typed: Typed, name: str, key: str) -> Iterator[UserError]:
    """The message `key` if the text is empty, or a reminder if it lacks one of its languages."""
    written = [bool(typed[f"{name}.{lang}"]) for lang in typed.languages]
    if not all(written):
        yield UserError("mine.needs_both" if any(written) else key)
