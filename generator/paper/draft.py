"""A worksheet or an exam that is being edited, as plain data, and the edits that draw nothing.

A draft holds version A's questions themselves, so it shows and prints the same after the bank or
the program has changed. Beside each is the recipe by which its other versions are drawn.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ..bank.schema import Kind, Level, Text, pick
from ..errors import UserError
from ..option_marks import USUAL_OPTIONS
from ..question.concept import Statement
from ..question.model import Question
from ..question.term_picks import Picked
from .record import format_version_of
from .series import Series
from .versions import one_line

FORMAT_VERSION = 1
MAX_ITEMS = 200
MAX_SECTIONS = 20
UNDO_STEPS = 30

Wanted = tuple[tuple[str, tuple[Kind, ...]], ...]  # Questions' ids, each with its kinds.


class Recipe(Struct, frozen=True, omit_defaults=True):
    """With the bank and the draft's seed, it gives one question in any version and language."""

    id: str
    kind: Kind
    level: Level
    options: int = USUAL_OPTIONS
    repeat: int = 0  # With the seed, it decides the random numbers.
    preview: int | None = None  # If version A is one that the Bank showed: which draw.
    asks: str = ""  # The statement or the term that the teacher chose.
    mistakes: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    terms: Picked | None = None
    data: int | None = None  # Which of the draft's data files gives its numbers.


class Drawn(Struct, frozen=True):
    """Version A of one question, or of one run of parts."""

    recipe: Recipe
    run: Raw  # As in a record. Most requests need only the fields below.
    lang: str
    skill: str
    only_calculates: bool  # Whether it is a calculation that prints no formula or working.
    size: int  # Each part counts as one.
    points: float  # In all, unless the teacher gives it others.
    identity: str  # Equal for two that are the same question.
    marks: tuple[tuple[str | int, ...], ...]  # See `Facts`.
    rivals: tuple[tuple[str, str], ...]
    digest: str  # Of the files that it was drawn from.
    is_copied: bool = False  # From a record, so that its recipe gives only questions like it.

    def questions(self) -> list[Question]:
        return msgspec.json.decode(self.run, type=list[Question])


class Item(Struct, frozen=True, omit_defaults=True):
    """A position on the paper, which holds one question or one run of parts."""

    key: int  # Stays when it is moved, redrawn or replaced.
    drawn: int  # Its key in the draft's `drawn`.
    points: float | None = None
    pool: int | None = None  # Which of the draft's pools can replace it. By default, its topic.
    by_hand: bool = False  # Whether the teacher chose it, and not a planner.


class Section(Struct, frozen=True):
    key: int
    items: tuple[Item, ...] = ()
    title: str = ""
    minimum: float = 0


class Settings(Struct, frozen=True):
    lang: str
    is_exam: bool = False  # A worksheet has no answer sheet, and prints no sections or rules.
    title: str = ""
    course: str = ""
    teacher: str = ""
    date: str = ""
    tables: bool = False
    note: str = ""
    minutes: int | None = None
    pass_mark: float | None = None
    penalty: str = "0"  # As it was typed, such as "1/3".
    shuffle: bool = True
    page: str = "a4"
    layout: str = "auto"
    room: str = "normal"


class Outline(Struct, frozen=True):
    """All that an edit can change, and that undoing it brings back."""

    settings: Settings
    sections: tuple[Section, ...]


class DataFile(Struct, frozen=True):
    packed: bytes  # By zlib.
    ids: tuple[str, ...]  # The questions that it was tried on.
    columns: tuple[tuple[str, str], ...] = ()  # Inputs, each with its header.
    positive: str | None = None


class Draft(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    seed: int  # As the key prints it.
    stream: int  # What it is drawn from: the seed itself, unless it follows earlier papers.
    series: Series = Series()  # The papers that it follows.
    name: str = ""  # What its files' names start with, if not its subject.
    class_id: int | None = None  # The class that it was started for, which finishing suggests.
    outline: Outline
    earlier: tuple[Outline, ...] = ()  # Before each of the last edits, the latest last.
    drawn: dict[int, Drawn] = {}  # For the outline, and for the earlier ones.
    texts: tuple[Text, ...] = ()  # Its blueprint's titles and notes, in each language.
    pools: tuple[Wanted, ...] = ()
    data: tuple[DataFile, ...] = ()
    count: int = 1  # The next unused key, or `repeat` of a recipe. Undoing does not lower it.

    @property
    def settings(self) -> Settings:
        return self.outline.settings

    @property
    def sections(self) -> tuple[Section, ...]:
        return self.outline.sections

    @property
    def items(self) -> list[Item]:
        return list(_items(self.outline))

    def item(self, key: int) -> Item:
        section, place = _place(self, key)
        return self.sections[section].items[place]

    def others(self, key: int | None = None) -> list[Drawn]:
        """The questions of all the items but that one."""
        return [self.drawn[item.drawn] for item in self.items if item.key != key]

    def points(self, item: Item) -> float:
        return item.points or self.drawn[item.drawn].points


def empty_draft(seed: int, settings: Settings) -> Draft:
    return Draft(seed=seed, stream=seed, outline=Outline(settings, (Section(0),)))


def encode_draft(draft: Draft) -> bytes:
    return msgspec.json.encode(draft)


def decode_draft(content: bytes) -> Draft:
    try:
        if (found := format_version_of(content)) > FORMAT_VERSION:
            raise UserError("editor.newer_draft", version=found)
        return msgspec.json.decode(content, type=Draft)
    except msgspec.DecodeError as error:
        raise UserError("editor.damaged_draft", detail=error) from None


def numbers_of(draft: Draft) -> dict[int, range]:
    """The printed numbers of each item, by its key: see `question_labels`."""
    numbers, start = {}, 1
    for item in draft.items:
        size = draft.drawn[item.drawn].size if draft.settings.lang == "ko" else 1
        numbers[item.key] = range(start, start := start + size)
    return numbers


def check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise UserError("editor.many_questions", high=MAX_ITEMS)


def as_one_edit(before: Draft, after: Draft) -> Draft:
    """`after`, from which one undo leads back to `before`."""
    if after.outline == before.outline:
        return before
    check_count(len(after.items))
    return _pruned(replace(after, earlier=(*before.earlier, before.outline)[-UNDO_STEPS:]))


def undone(draft: Draft) -> Draft:
    if not draft.earlier:
        return draft
    return _pruned(replace(draft, outline=draft.earlier[-1], earlier=draft.earlier[:-1]))


def without_history(draft: Draft) -> Draft:
    return _pruned(replace(draft, earlier=()))


def _pruned(draft: Draft) -> Draft:
    """Without the questions that neither the outline nor any step of undo refers to."""
    needed = {item.drawn for one in (draft.outline, *draft.earlier) for item in _items(one)}
    return replace(draft, drawn={key: one for key, one in draft.drawn.items() if key in needed})


def _items(outline: Outline) -> Iterator[Item]:
    return (item for section in outline.sections for item in section.items)


def _place(draft: Draft, key: int) -> tuple[int, int]:
    """Of its section among the sections, and of the item in its section."""
    for number, section in enumerate(draft.sections):
        for place, item in enumerate(section.items):
            if item.key == key:
                return number, place
    raise UserError("editor.gone")


def section_place(draft: Draft, key: int) -> int:
    for place, section in enumerate(draft.sections):
        if section.key == key:
            return place
    raise UserError("editor.gone")


def with_sections(draft: Draft, sections: Sequence[Section]) -> Draft:
    return replace(draft, outline=replace(draft.outline, sections=tuple(sections)))


def with_section(draft: Draft, place: int, **changes: Any) -> Draft:
    sections = list(draft.sections)
    sections[place] = replace(sections[place], **changes)
    return with_sections(draft, sections)


def with_settings(draft: Draft, **changes: Any) -> Draft:
    settings = replace(draft.settings, **changes)
    return replace(draft, outline=replace(draft.outline, settings=settings))


def with_language(draft: Draft, lang: str) -> Draft:
    """Translates the headings and notes that came from a blueprint. For questions: `translated`."""
    old = draft.settings
    known = {one_line(pick(text, old.lang)): one_line(pick(text, lang)) for text in draft.texts}
    texts = {name: getattr(old, name) for name in ("title", "note", "course", "teacher")}
    sections = [replace(one, title=known.get(one.title, one.title)) for one in draft.sections]
    changes = {name: known.get(text, text) for name, text in texts.items()}
    return with_settings(with_sections(draft, sections), lang=lang, **changes)


def with_item(draft: Draft, key: int, **changes: Any) -> Draft:
    return _spliced(draft, *_place(draft, key), 1, replace(draft.item(key), **changes))


def _spliced(draft: Draft, section: int, place: int, count: int, *new: Item) -> Draft:
    items = draft.sections[section].items
    return with_section(draft, section, items=(*items[:place], *new, *items[place + count :]))


def with_added(draft: Draft, drawn: Drawn, section: int = -1, **fields: Any) -> Draft:
    """At the end of the section in that place. It is worth what all the others there are."""
    key, items = draft.count, draft.sections[section].items
    if len(usual := {item.points for item in items}) == 1 and drawn.size == 1:
        fields = {"points": usual.pop()} | fields
    draft = replace(draft, drawn=draft.drawn | {key: drawn}, count=key + 1)
    return with_section(draft, section, items=(*items, Item(key, key, **fields)))


def with_drawn(draft: Draft, key: int, drawn: Drawn, **changes: Any) -> Draft:
    """With another question in that item's place."""
    number = draft.count
    draft = replace(draft, drawn=draft.drawn | {number: drawn}, count=number + 1)
    return with_item(draft, key, drawn=number, **changes)


def removed(draft: Draft, key: int) -> Draft:
    return _spliced(draft, *_place(draft, key), 1)


def moved(draft: Draft, key: int, step: int) -> Draft:
    """One place up (-1) or down (1). At the edge of its section, it goes into the next."""
    section, place = _place(draft, key)
    if 0 <= place + step < len(draft.sections[section].items):
        place += step
    elif 0 <= section + step < len(draft.sections):
        section += step
        place = 0 if step > 0 else len(draft.sections[section].items)
    return _spliced(removed(draft, key), section, place, 0, draft.item(key))


def moved_to(draft: Draft, key: int, other: int) -> Draft:
    """To the place that another item has now."""
    (section, place), own = _place(draft, other), _place(draft, key)[0]
    return _spliced(removed(draft, key), section, place + (own < section), 0, draft.item(key))


def split(draft: Draft, key: int | None) -> Draft:
    """With a new section that starts at that item or, with None, an empty one at the end."""
    if len(draft.sections) >= MAX_SECTIONS:
        raise UserError("editor.many_sections", high=MAX_SECTIONS)
    sections = list(draft.sections)
    at, place = (len(sections) - 1, len(sections[-1].items)) if key is None else _place(draft, key)
    items = sections[at].items
    sections[at : at + 1] = [
        replace(sections[at], items=items[:place]),
        Section(draft.count, items[place:]),
    ]
    return with_sections(replace(draft, count=draft.count + 1), sections)


def joined(draft: Draft, key: int) -> Draft:
    """Without that section. Its questions join the one before it or, failing that, after it."""
    sections, place = list(draft.sections), section_place(draft, key)
    if len(sections) > 1:
        start = max(place - 1, 0)
        first, second = sections[start : start + 2]
        kept = first if place else second
        sections[start : start + 2] = [replace(kept, items=first.items + second.items)]
    return with_sections(draft, sections)


def section_moved(draft: Draft, key: int, step: int) -> Draft:
    sections, place = list(draft.sections), section_place(draft, key)
    sections.insert(max(place + step, 0), sections.pop(place))
    return with_sections(draft, sections)


def gives_away(one: Drawn, other: Drawn) -> bool:
    """Whether either prints what the other asks. One calculation on other numbers does not."""
    if one.identity == other.identity:
        return True
    if one.skill == other.skill and one.only_calculates and other.only_calculates:
        return False
    return not set(one.rivals).isdisjoint(other.marks)


def give_aways(draft: Draft) -> dict[int, list[int]]:
    """For each item that has any, the keys of those that give it away.

    A worksheet practises one thing in many ways, so there only questions chosen by hand count.
    """
    items = draft.items
    showing: dict[Hashable, list[Item]] = {}
    for item in items:
        drawn = draft.drawn[item.drawn]
        for mark in (drawn.identity, *drawn.marks):
            showing.setdefault(mark, []).append(item)
    found = {}
    for item in items:
        drawn = draft.drawn[item.drawn]
        near = {one for mark in (drawn.identity, *drawn.rivals) for one in showing.get(mark, ())}
        keys = [
            other.key
            for other in near - {item}
            if draft.settings.is_exam or item.by_hand or other.by_hand
            if gives_away(drawn, draft.drawn[other.drawn])
        ]
        if keys:
            found[item.key] = keys
    return found
