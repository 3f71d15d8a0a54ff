"""Finds questions by an exact name: an id, a topic, an exam, a title or a synonym."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from math import inf
from pathlib import Path

from .. import notices
from ..errors import UserError, unknown
from ..names import fold
from ..wording import data_folder
from .calculation import Calculation
from .catalogue import OWN_TOPIC, Bank, built_in_bank, spellings
from .files import SPREADSHEETS, read_built_in
from .folders import id_of
from .index import shortened, summary
from .outline import Coverage, coverage_named, coverage_titled
from .sources import PartSet, Source


def select(bank: Bank, what: Sequence[str], kinds: Collection[str] = ()) -> list[Source]:
    """The questions that those names stand for; with no name, the core topics and `--bank`'s.

    A topic brings its built-in sets of parts only where `kinds` asks for parts. The default
    folder's questions come only by a name that stands for nothing else, or as `own`.
    """

    def without_built_in_parts(sources: list[Source]) -> list[Source]:
        return [
            s
            for s in sources
            if "parts" in kinds or not (isinstance(s, PartSet) and s.file.built_in)
        ]

    if not what:
        core = [
            topic for topic in bank.by_topic if topic in bank.topics and bank.topics[topic].core
        ]
        for topic in core:
            bank.preload(topic)
        names = [*(name for topic in core for name in bank.by_topic[topic]), *bank.own]
        return without_built_in_parts(
            _sources(bank, (name for name in names if name not in bank.on_request))
        )
    found: list[Source] = []
    for name in what:
        sources = _asked(bank, name)
        found += without_built_in_parts(sources) if topic_named(bank, name) else sources
    return list(dict.fromkeys(found))


def _asked(bank: Bank, name: str) -> list[Source]:
    """What the name stands for, without the default folder's questions that only share it."""
    file = name.partition(".")[0].lower()
    if file in bank.left_out and file not in bank.paths:
        raise bank.left_out[file]
    found = _named(bank, name)
    others = [one for one in found if one.file.built_in or one.file.id not in bank.on_request]
    is_theirs = file in bank.on_request or topic_named(bank, name) == OWN_TOPIC
    if is_theirs or len(others) == len(found):
        return found
    with suppress(UserError):  # A teacher's topic may have the name of an exam.
        others = others or _named(built_in_bank(), name)
    if others:
        own = dict.fromkeys(one.file.id for one in found if one not in others)
        notices.tell("mine.not_added", name=name, own=shortened(", ".join(own), 200))
    return others or found


def is_built_in_name(name: str) -> bool:
    """Whether a teacher's file of that id would take the name of a file, a topic or an exam."""
    bank = built_in_bank()
    return name in bank.topics or name in bank.paths or bool(coverage_named(bank, name))


def warn_of_joined_topics(bank: Bank, what: Iterable[str]) -> None:
    """A teacher who names their own topic may not know that a built-in one has that name too."""
    for name in what:
        if (topic := topic_named(bank, name) or "") not in bank.topics:
            continue
        files = [one for one in bank.by_topic[topic] if one not in bank.on_request]
        own = [
            f"{one}.{name}" if bank.topics_of(one)[1:] else one for one in files if one in bank.own
        ]
        if 0 < len(own) < len(files):
            notices.warn("files.joined_topic", name=name, own=", ".join(f'"{one}"' for one in own))


def files_of(coverage: Coverage) -> list[str]:
    """The built-in files that it draws from, topic by topic."""
    return [
        name
        for topic, names in built_in_bank().by_topic.items()
        for name in names
        if topic in coverage.what or name in coverage.what
    ]


def calculation_named(bank: Bank, name: str) -> Calculation:
    if name in bank.left_out and name not in bank.paths:
        raise bank.left_out[name]
    found = files_named(bank, name, lambda file: bank.file(file).spec.calculates)
    if not found:
        _refuse_file_outside_bank(name)
        known = [file for file in bank.paths if summary(bank, file).calculates]
        raise _unknown_name("calculation", bank, name, known)
    found = [file for file in found if file not in bank.on_request] or found
    if found[1:]:
        raise UserError("errors.ambiguous", name=name, found=", ".join(found))
    return bank.calculation(found[0])


def topic_named(bank: Bank, name: str) -> str | None:
    return None if name in bank.paths else bank.topic_named(name)


def _named(bank: Bank, name: str) -> list[Source]:
    if (topic := topic_named(bank, name)) == OWN_TOPIC:
        # A spreadsheet's rows are one's own, whatever topics they have besides.
        own = [one for one in bank.own if bank.file(one).rows or bank.topic_of(one) == topic]
        if found := _sources(bank, own):
            return found
    elif topic:
        bank.preload(topic)
        return _of_topic(bank, topic, bank.by_topic[topic])
    if coverage := coverage_named(bank, name):
        return select(built_in_bank(), coverage.what)
    file, _, rest = name.partition(".")
    if rest and file.lower() in bank.paths:
        return _within(bank, file.lower(), rest)
    if files := files_named(bank, name):
        found = _sources(
            bank, files + [own for own in bank.own if _has_stories_on(bank, own, files)]
        )
        if bank.own and name not in bank.own:  # A teacher's topic may have a built-in file's id.
            topic = bank.topic_named(name) or ""
            found += _of_topic(
                bank, topic, () if topic in bank.topics else bank.by_topic.get(topic, ())
            )
        if found:
            return found
        raise UserError("errors.no_questions", name=name)
    if coverage := coverage_titled(name):
        return select(built_in_bank(), coverage.what)
    _refuse_file_outside_bank(name)
    raise _unknown_name("name", bank, name, bank.paths, bank.by_topic)


def _of_topic(bank: Bank, topic: str, files: Iterable[str]) -> list[Source]:
    return [source for source in _sources(bank, files) if source.topic == topic]


def _within(bank: Bank, file: str, name: str) -> list[Source]:
    """`FILE.QUESTION`, or else `FILE.TOPIC`: the file's questions on that topic."""
    try:
        return [bank.source(f"{file}.{name}")]
    except UserError:
        if found := _of_topic(bank, bank.topic_named(name) or "", [file]):
            return found
        raise


def _unknown_name(
    sort: str, bank: Bank, name: str, files: Collection[str], topics: Collection[str] = ()
) -> UserError:
    """It suggests titles and synonyms as well as ids."""
    spelt = [text for topic in topics for text in spellings(bank.topic_title(topic))]
    spelt += [text for file in files for text in summary(bank, file).spelt]
    known: dict[str, str] = {}
    for one in (*topics, *files, *map(str.lower, spelt)):
        known.setdefault(fold(one), one)
    return unknown(sort, name, known.values())


def _refuse_file_outside_bank(name: str) -> None:
    """If a file here or one folder down has that name, says how to add it with `--bank`."""
    if not re.fullmatch(r"\w[\w .-]{0,80}(/\w[\w .-]{0,80})?", relative := name.removeprefix("./")):
        return
    for ending in ("", ".toml", *SPREADSHEETS):
        for path in chain(Path().glob(relative + ending), Path().glob(f"*/{relative}{ending}")):
            if path.suffix.lower() in (".toml", *SPREADSHEETS):
                typed = f'"{path}"' if " " in str(path) else path
                raise UserError("files.not_in_bank", name=name, id=id_of(path), path=typed)


def _has_stories_on(bank: Bank, own: str, files: Sequence[str]) -> bool:
    """Whether a teacher's file has stories on one of those calculations."""
    try:
        return bank.file(own).spec.calculation in files
    except UserError:
        if not bank.own.keys() >= set(files):  # A half-written file does not stop its neighbours.
            raise
        return False


def files_named(bank: Bank, name: str, fits: Callable[[str], bool] = bool) -> list[str]:
    """By id, or else by title or synonym.

    A name keeps its meaning as the bank grows: of the built-in files that share it, it stands for
    those of the earliest edition. A teacher's files are of the first.
    """
    if name in bank.paths and fits(name) and (name in bank.own or not bank.own):
        return [name]
    wanted, edition = fold(name), _editions()
    by_id = [file for file in bank.paths if fold(file) == wanted and fits(file)]
    if by_id and (by_id[0] in bank.own or edition.get(by_id[0]) == 0):
        return by_id
    files = [file for file in bank.paths if wanted in summary(bank, file).names and fits(file)]
    ranks = {file: 0 if file in bank.own else edition.get(file, inf) for file in files}
    first = [file for file in files if ranks[file] == min(ranks.values())]
    if name in by_id:  # An id, typed exactly, always finds its file.
        return [file for file in first if file in bank.own] + by_id
    return [file for file in first if file in by_id] or first


@cache
def _editions() -> dict[str, int]:
    editions = read_built_in(data_folder("question_bank") / "editions.toml", dict[str, list[str]])
    return {file: number for number, files in enumerate(editions.values()) for file in files}


def _sources(bank: Bank, files: Iterable[str]) -> list[Source]:
    return [source for name in dict.fromkeys(files) for source in bank.sources(name)]
