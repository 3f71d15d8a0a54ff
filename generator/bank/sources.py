"""What a question is made from: a story on a calculation, statements, terms, or fixed text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, structs

from ..document.parse import parse_blocks, parse_line
from ..document.tree import Blocks, Line, Paragraph, Picture
from ..errors import UserError
from ..formula.evaluate import Values
from ..names import fold
from ..option_marks import USUAL_OPTIONS
from ..reading import read_bytes
from ..wording import LANGUAGES
from .calculation import Calculation
from .facts import Facts, facts
from .files import at
from .schema import (
    LEVELS,
    FileSpec,
    FixedSpec,
    Format,
    Kind,
    Level,
    Pair,
    PartSpec,
    QuestionSpec,
    Term,
    Text,
    pick,
)

if TYPE_CHECKING:  # Its patterns are slow to compile, and built-in questions never need them.
    from .fixed import Layout

LEAST_MEMBERS = 3  # of a group of terms
LEAST_STEPS = 3  # of an order
BLANK = re.compile("_{3,}")
MAX_PICTURE = 1_000_000
MAX_PICTURE_FILES = 100  # for one question file
MAX_PICTURES = 5  # in one text
_FROM_WORDS = re.compile(r"(q[0-9a-f]{6})-[0-9a-f]{3}")  # A name that `row_names` made.
_PICTURE = r"!\[[^\]]*\]\((?:[^()]|\([^()]*\))*\)"


class BankFile(Struct, frozen=True, eq=False, dict=True):
    id: str
    path: Path
    folder: Path  # Nothing outside it is ever read for this file.
    spec: FileSpec
    built_in: bool
    rows: Mapping[str, str] = {}  # In a spreadsheet: each name's row key.
    saved_at: Path | None = None  # For an unsaved text: its future path, to find its pictures by.
    is_preview: bool = False  # For a preview while typing, the options' weights are not fitted.
    pictures: dict[Path, bytes] = {}  # Those that have been read.

    @property
    def items(self) -> Mapping[str, Pair | Term]:
        """Its pairs of statements, or its terms. Each is a fact."""
        return self.spec.pairs or self.spec.terms

    def at(self, keys: Sequence[str], error: UserError) -> UserError:
        """The error, placed at the line or the row of those nested keys."""
        return at(self.path, [*keys[:1], *(self.rows.get(key, key) for key in keys[1:])], error)

    def name_now(self, name: str) -> str:
        """The present name of what an older history or record calls so.

        That may be a row's key, as in `row7`, or a name from words whose options were since edited.
        """
        found = _FROM_WORDS.fullmatch(name)
        return name if name in self.rows else self._renamed.get(found[1] if found else name, name)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        stems = [(found[1], name) for name in self.rows if (found := _FROM_WORDS.fullmatch(name))]
        counts = Counter(stem for stem, _ in stems)
        alone = {stem: name for stem, name in stems if counts[stem] == 1}
        return alone | {row: name for name, row in self.rows.items()}

    def blocks(self, text: Text, lang: str) -> Blocks:
        markdown = pick(text, lang)
        if markdown.count("![") > MAX_PICTURES:
            raise UserError("files.many_pictures", limit=MAX_PICTURES)
        return parse_blocks(markdown, self._picture)

    def sentences(self, text: Text, lang: str) -> Blocks:
        """As `blocks`, but a single line that starts with "1. " or "- " is no list."""
        markdown = pick(text, lang).strip()
        if "\n" in markdown or "![" in markdown:
            return self.blocks(text, lang)
        return (Paragraph(parse_line(markdown)),) if markdown else ()

    def line_and_picture(self, text: Text, lang: str) -> tuple[Line, Picture | None]:
        """An option: a line of text, a picture, or both."""
        markdown = pick(text, lang)
        if "![" not in markdown:
            return parse_line(markdown), None
        blocks = self.blocks(" ".join(markdown.split()), lang)
        pictures = [block for block in blocks if isinstance(block, Picture)]
        if pictures[1:]:
            raise UserError("files.one_picture")
        return parse_line(re.sub(_PICTURE, "", markdown)), next(iter(pictures), None)

    def _picture(self, address: str, alt: str) -> Picture:
        from urllib.parse import unquote

        relative = Path(unquote(address).replace("\0", ""))
        beside = (self.saved_at or self.path).parent
        path = None if relative.anchor else (beside / relative).resolve()
        if path is None or not path.is_relative_to(self.folder.resolve()) or not path.is_file():
            raise UserError("files.picture_outside", path=address)
        if path not in self.pictures:
            if len(self.pictures) == MAX_PICTURE_FILES:
                raise UserError("files.many_picture_files", limit=MAX_PICTURE_FILES)
            self.pictures[path] = read_bytes(path, MAX_PICTURE)
        content = self.pictures[path]
        if content.startswith(b"\x89PNG\r\n\x1a\n"):
            return Picture("image/png", content, alt)
        if content.startswith(b"\xff\xd8\xff"):
            return Picture("image/jpeg", content, alt)
        raise UserError("files.picture_type", path=address)


class Source(Struct, frozen=True, eq=False, dict=True):
    id: str
    topic: str
    title: Text
    kinds: tuple[Kind, ...]  # Those in which a topic's worksheet or drill asks it.
    file: BankFile

    @property
    def offered(self) -> tuple[Kind, ...]:
        """Every kind in which it can be asked, by someone who names the kind."""
        return self.kinds

    @property
    def skill(self) -> str:
        """What it practises. A sheet spreads over skills, and a drill schedules them."""
        return self.id

    @property
    def level(self) -> Level | None:
        """Its difficulty, if it has only one."""
        return None

    @cached_property
    def facts(self) -> Facts:
        """What all its questions print or ask."""
        return facts([self.skill, *self.file.spec.shows])

    def most(self, kind: Kind) -> float:
        """How many different questions it has of that kind."""
        return inf


class Sample(NamedTuple):
    """A user's data, whose rows take the place of drawn numbers."""

    columns: Values
    digest: str


class Story(Source, frozen=True):
    calculation: Calculation
    spec: QuestionSpec
    home: BankFile  # The calculation's file.
    sample: Sample | None = None

    @property
    def skill(self) -> str:
        return self.calculation.id

    @cached_property
    def facts(self) -> Facts:
        return facts([self.skill, self.home.id, *self.home.spec.shows, *self.file.spec.shows])

    @cached_property
    def format(self) -> Format:
        own = {"decimals": self.spec.decimals, "style": self.spec.style}
        changes = {key: value for key, value in own.items() if value is not None}
        return structs.replace(self.calculation.spec.answer, **changes)

    @cached_property
    def words(self) -> dict[str, Text]:
        return self.calculation.words | self.spec.words

    @property
    def offered(self) -> tuple[Kind, ...]:
        kinds: list[Kind] = [*self.kinds, "parts"]
        if "claims" in self.kinds:
            kinds.append("select-all")
        if "choice" in self.kinds:
            kinds.append("true-false")
        if self.calculation.spec.written:
            kinds.append("written")
        return tuple(dict.fromkeys(kinds))


class PartSet(Story, frozen=True):
    """A story whose file lists the parts that are asked on it."""

    @cached_property
    def parts(self) -> dict[str, PartSpec]:
        """A part that does not say what it asks for, but has a step's name, asks for that step.

        In a list of names, any other name is a calculation's.
        """
        listed, own = self.file.spec.parts, self.calculation
        if isinstance(listed, tuple):
            listed = {n: PartSpec(calculation="" if n in own.steps else n) for n in listed}
        parts = dict(listed)
        for name, part in listed.items():
            says_what = part.calculation or part.step or part.formula or part.is_written
            if name in own.steps and name != own.answer and not says_what:
                parts[name] = structs.replace(part, step=name)
        return parts

    @property
    def skill(self) -> str:
        return self.file.id

    @cached_property
    def words(self) -> dict[str, Text]:
        return self.calculation.words | self.file.spec.words | self.spec.words

    @property
    def offered(self) -> tuple[Kind, ...]:
        return self.kinds


class Pool(Source, frozen=True):
    """A file of facts, of which each question shows a few."""

    @cached_property
    def facts(self) -> Facts:
        return facts(())  # They depend on which items a question shows.

    def shown_by(self, item: str) -> tuple[str, ...]:
        return f"{self.id}.{item}", *self.file.items[item].shows, *self.file.spec.shows

    @cached_property
    def item_facts(self) -> dict[str, Facts]:
        return {item: facts(self.shown_by(item)) for item in self.file.items}


class Theme(Pool, frozen=True):
    @cached_property
    def texts(self) -> dict[str, str]:
        """Each pair's statements in every language, in lower case, to look for words in."""
        return {
            name: " ".join([pick(t, x) for t in (pair.true, pair.false) for x in LANGUAGES]).lower()
            for name, pair in self.file.spec.statements.items()
        }

    @property
    def offered(self) -> tuple[Kind, ...]:
        return (*self.kinds, "select-all", "true-false")


class Output(Pool, frozen=True):
    """Pairs of readings, of what one of its stories draws and shows."""

    stories: tuple[Story, ...]

    @cached_property
    def facts(self) -> Facts:
        """Its numbers decide which readings a question has, so a plan must allow for them all."""
        spec = self.file.spec
        return facts([self.id, *spec.shows, *(x for r in spec.readings.values() for x in r.shows)])


class TermSet(Pool, frozen=True):
    def shown_by(self, item: str) -> tuple[str, ...]:
        """A term is one fact in all the sets that have its name. No file's id has a space."""
        return *super().shown_by(item), *[f"named {fold(name)}" for name in self.names(item)[:1]]

    def names(self, term: str) -> list[str]:
        """Lower case, without brackets. Very short ones are left out: other words contain them."""
        name = self.file.spec.terms[term].name
        bare = [pick(name, lang).partition("(")[0].strip().lower() for lang in LANGUAGES]
        return [one for one in bare if len(one) >= (4 if one.isascii() else 3)]

    @cached_property
    def described(self) -> list[str]:
        return _described(self.file.spec)

    @cached_property
    def overlaps(self) -> dict[str, set[str]]:
        terms = self.file.spec.terms
        found = {key: set(term.not_with) for key, term in terms.items()}
        for key, term in terms.items():
            for other in term.not_with:
                found[other].add(key)
        return found

    def clues(self, term: str) -> tuple[Text, ...]:
        spec = self.file.spec.terms[term]
        return spec.means, *spec.clues

    def prompts(self, term: str) -> tuple[Text, ...]:
        """What a `term` question may show: the clues, then each figure's text alternative."""
        return *self.clues(term), *[show.alt for show in self.file.spec.terms[term].figures]

    def most(self, kind: Kind) -> float:
        spec = self.file.spec
        clues = sum(len(self.clues(term)) for term in self.described)
        outsiders = sum(len(group.outside) for group in spec.groups.values())
        prompts = sum(len(self.prompts(term)) for term in self.described)
        counts = {"term": prompts, "match": clues, "odd-one-out": outsiders}
        return counts.get(kind, len(spec.orders))


def _described(spec: FileSpec) -> list[str]:
    """The terms that a question may describe: those with clues or, in a plain glossary, all."""
    with_clues = [key for key, term in spec.terms.items() if term.clues or term.figures]
    return with_clues if with_clues or spec.groups or spec.orders else list(spec.terms)


def term_kinds(spec: FileSpec) -> tuple[Kind, ...]:
    described = len(_described(spec))
    able: dict[Kind, object] = {
        "term": described >= USUAL_OPTIONS,
        "odd-one-out": spec.groups,
        "match": described >= USUAL_OPTIONS - 1,
        "order": spec.orders,
    }
    return tuple(kind for kind, has_enough in able.items() if has_enough)


class Fixed(Source, frozen=True):
    spec: FixedSpec

    @property
    def level(self) -> Level | None:
        return self.spec.difficulty

    def most(self, kind: Kind) -> float:
        return 1

    @cached_property
    def layout(self) -> "Layout":
        from .fixed import layout

        return layout(self.spec)

    @property
    def offered(self) -> tuple[Kind, ...]:
        from .fixed import is_true_or_false

        return (*self.kinds, "true-false") if is_true_or_false(self.spec) else self.kinds


def inherit(own: QuestionSpec, model: QuestionSpec) -> QuestionSpec:
    """A question that is `like` another: its own keys win, and tables merge entry by entry."""
    changes = {}
    for key, value in structs.asdict(own).items():
        if isinstance(value, dict) and isinstance(getattr(model, key), dict):
            replaced = own.draw if key in LEVELS else ()
            changes[key] = {
                k: v for k, v in getattr(model, key).items() if k not in replaced
            } | value
        elif key == "require":
            changes[key] = model.require + value
        # What is asked, and how it is answered, belong to the other question's calculation.
        elif key in ("ask", "kinds", "decimals") or value not in ("", None):
            changes[key] = value
    return structs.replace(model, **changes)
