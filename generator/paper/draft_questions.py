"""Draws one question of a draft from its recipe, and tells whether it can still be drawn."""

import tempfile
import zlib
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import cast

import msgspec
from msgspec.structs import replace

from .. import notices
from ..bank.catalogue import Bank
from ..bank.facts import Facts, facts
from ..bank.sources import BankFile, Fixed, Source, Story, TermSet, Theme
from ..errors import UserError
from ..formula.chance import Chance
from ..question import concept, term_picks
from ..question.model import Question
from .draft import DataFile, Draft, Drawn, Recipe
from .plan import Slot, level_and_options, with_items
from .versions import MAX_QUESTIONS, Job

_SIZE_TRIES = 30


class Standing(Enum):
    """Whether the bank, as it is now, still gives a draft's question."""

    CURRENT = "current"
    CHANGED = "changed"  # Its file now gives another question.
    MISSING = "missing"


def source_of(bank: Bank, draft: Draft, recipe: Recipe) -> Source:
    if recipe.data is None:
        return bank.source(bank.id_now(recipe.id))
    if found := on_data(bank, draft.data[recipe.data]).get(recipe.id):
        return found
    raise UserError("data.no_calculation")


@lru_cache(maxsize=8)
def on_data(bank: Bank, file: DataFile) -> dict[str, Source]:
    """The questions that a draft's data file suits. Notices were shown when it was added."""
    from .own_data import on_own_data

    with tempfile.TemporaryDirectory() as folder, notices.listening(lambda _: None):
        (path := Path(folder, "data")).write_bytes(zlib.decompress(file.packed))
        sources = [bank.source(id) for id in file.ids]
        found = on_own_data(sources, path, dict(file.columns), False, file.positive)
    return {source.id: source for source in found}


def slot_of(source: Source, recipe: Recipe) -> Slot:
    return Slot(
        source, recipe.kind, recipe.level, recipe.repeat, recipe.options,
        picked=recipe.statements or recipe.terms, asks=recipe.asks, mistakes=recipe.mistakes,
        preview=recipe.preview,
    )  # fmt: skip


def previewed(bank: Bank, slot: Slot) -> Slot:
    """As the Bank shows it, whatever paper it may go on."""
    chance = Chance("preview", slot.source.id, slot.preview or 0, "items")
    return with_items(bank, slot, chance, set(), {})[0]


def first_version(bank: Bank, slot: Slot, stream: int, lang: str) -> list[Question]:
    """It depends on no other question, so that an edit or a translation changes nothing else."""
    return Job(bank, (), stream, lang, parallel=True).drawn(slot._replace(points=None), 0, set())


def draw(bank: Bank, draft: Draft, slot: Slot, data: int | None = None) -> Drawn:
    """`data` is the number of the draft's data file that the slot's source is on."""
    terms = slot.picked if isinstance(slot.picked, term_picks.Picked) else None
    statements = () if terms else cast(concept.Picked, slot.picked or ())
    recipe = Recipe(
        slot.source.id, slot.kind, slot.level, slot.options, slot.repeat, slot.preview,
        slot.asks, slot.mistakes, statements, terms, data,
    )  # fmt: skip
    lang, source = draft.settings.lang, slot.source
    run = first_version(bank, slot, draft.stream, lang)
    shown = source.facts
    if terms:
        shown = term_picks.facts_of(cast(TermSet, source), slot.kind, terms)
    elif statements:
        shown = concept.facts_of(source, statements)
    return _to_drawn(recipe, run, lang, source.skill, shown, _digest(bank, source))


def copied(bank: Bank, draft: Draft, run: Sequence[Question], repeat: int) -> Drawn:
    """A question of a record. One whose file is gone is kept all the same."""
    first, lang = run[0], draft.settings.lang
    level, options = level_and_options(first)
    recipe = Recipe(bank.id_now(first.id), first.kind, level, options, repeat)
    try:
        source = bank.source(recipe.id)
    except UserError:
        return replace(_to_drawn(recipe, run, lang, first.skill, facts(()), ""), is_copied=True)
    shown = source.facts
    if isinstance(source, Theme | TermSet):
        names = filter(source.file.items.__contains__, first.mistake_names)
        shown = facts(fact for name in names for fact in source.shown_by(name))
    elif isinstance(source, Story):
        recipe = _with_same_rows(bank, draft, source, recipe, run)
    return replace(
        _to_drawn(recipe, run, lang, source.skill, shown, _digest(bank, source)), is_copied=True
    )


def _with_same_rows(
    bank: Bank, draft: Draft, story: Story, recipe: Recipe, run: Sequence[Question]
) -> Recipe:
    """The recipe with a `repeat` that draws as many rows of data as `run` has, as versions must."""

    def rows(questions: Sequence[Question]) -> list[int]:
        values = (value for one in questions for value in one.data.values())
        return [len(value) for value in values if isinstance(value, list | tuple)]

    for attempt in range(_SIZE_TRIES if rows(run) else 0):
        tried = replace(recipe, repeat=recipe.repeat - attempt * MAX_QUESTIONS)  # No other item's.
        if not (now := _drawn_now(bank, story, tried, draft.stream, draft.settings.lang)):
            break
        if rows(now) == rows(run):
            return tried
    return recipe


def _to_drawn(
    recipe: Recipe, run: Sequence[Question], lang: str, skill: str, shown: Facts, digest: str
) -> Drawn:
    first = run[0]
    only_calculates = bool(first.calculation) and first.kind not in ("formula", "faulty-step")
    # Other options, or another story, do not make the same numbers a new question.
    own = (first.calculation, first.data) if first.data and first.kind != "formula" else None
    identity = own or (first.id, first.stem, sorted(one.text for one in first.options))
    return Drawn(
        recipe=recipe,
        run=msgspec.Raw(msgspec.json.encode(run)),
        lang=lang,
        skill=skill,
        only_calculates=only_calculates,
        size=len(run),
        points=sum(one.points for one in run),
        identity=_hashed(msgspec.json.encode(identity)),
        marks=_plain(shown.marks),
        rivals=tuple(sorted(shown.rivals)),
        digest=digest,
    )


def _plain(marks: Iterable[Hashable]) -> tuple[tuple[str | int, ...], ...]:
    """Those that JSON can hold. The others only tell questions apart, as `identity` does."""
    tuples = (mark for mark in marks if isinstance(mark, tuple))
    return tuple(sorted((t for t in tuples if all(isinstance(x, str | int) for x in t)), key=repr))


def standing(bank: Bank, draft: Draft, drawn: Drawn) -> Standing:
    try:
        source = source_of(bank, draft, drawn.recipe)
    except UserError:
        return Standing.MISSING
    # The digest does not cover the picture files that a fixed question may show.
    may_differ = isinstance(source, Fixed) and not drawn.is_copied
    if _digest(bank, source) == drawn.digest and not may_differ:
        return Standing.CURRENT
    # The edit may have been to another question of the same file.
    now = _drawn_now(bank, source, drawn.recipe, draft.stream, drawn.lang)
    return Standing.CURRENT if now == drawn.questions() else Standing.CHANGED


@lru_cache(maxsize=256)
def _drawn_now(
    bank: Bank, source: Source, recipe: Recipe, stream: int, lang: str
) -> list[Question] | None:
    if not fits(source, recipe):
        return None
    try:
        run = first_version(bank, slot_of(source, recipe), stream, lang)
    except UserError:
        return None
    return msgspec.json.decode(msgspec.json.encode(run), type=list[Question])


def fits(source: Source, recipe: Recipe) -> bool:
    """Whether the source, as it is now, still has all that the recipe names."""
    spec = source.file.spec
    if recipe.kind not in source.offered:
        return False
    if recipe.terms:
        rows, clues, among = recipe.terms
        if not (isinstance(source, TermSet) and spec.terms.keys() >= set(recipe.terms.terms)):
            return False
        if recipe.kind == "order":
            return among in spec.orders
        if among:  # The key must still be the only one on its side of the group.
            group = spec.groups.get(among)
            sides = [term in group.members for [term] in rows] if group else [True, True]
            return sides[0] not in sides[1:]
        texts = source.prompts if recipe.kind == "term" else source.clues
        return all(clue < len(texts(term)) for term, clue in zip(rows[0], clues, strict=True))
    known = source.calculation.mistakes if isinstance(source, Story) else {}
    return all(name in spec.statements for name, _ in recipe.statements) and all(
        mistake in known for mistake in recipe.mistakes
    )


def _digest(bank: Bank, source: Source) -> str:
    return _files_digest(bank.seen_by(source.file), source.file)


@lru_cache(maxsize=2048)
def _files_digest(bank: Bank, file: BankFile) -> str:
    """Of a file, and of those that it builds on."""
    files = [file]
    for one in files:  # The list grows as it is read.
        likes = (question.like.rpartition(".")[0] for question in one.spec.questions.values())
        names = filter(bank.paths.__contains__, (one.spec.calculation, *one.spec.parents, *likes))
        files += [x for x in dict.fromkeys(map(bank.file, names)) if x not in files]
    return _hashed(" ".join(map(_file_digest, files)).encode())


@lru_cache(maxsize=2048)
def _file_digest(file: BankFile) -> str:
    try:
        return _hashed(file.path.read_bytes())
    except OSError:  # It was deleted a moment ago.
        return ""


def _hashed(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
