"""What the bank holds: `list_questions`, its search, and its topics."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from msgspec import Struct

from ..bank.catalogue import OWN_TOPIC, Bank, built_in_bank
from ..bank.index import Listed, listed_in, plain_words, shortened
from ..bank.outline import exams
from ..bank.reloader import BankReloader, LoadedBank
from ..bank.schema import KINDS, LEVELS, TERM_KINDS, Kind, Level, pick
from ..bank.search import files_of, select
from ..bank.sources import Source
from ..errors import UserError
from ..wording import LANGUAGES, say
from .arguments import Folders, language, open_bank

__all__ = [
    "KINDS",
    "LEVELS",
    "SECTIONS",
    "Bank",
    "BankReloader",
    "Entry",
    "Kind",
    "Level",
    "LoadedBank",
    "Topic",
    "askable",
    "file_name",
    "list_exams",
    "list_questions",
    "list_subjects",
    "list_topics",
    "search",
    "shortened",
    "topic_title",
]


class Entry(Struct, frozen=True):
    id: str
    topic: str
    calculation: str | None
    kinds: tuple[Kind, ...]
    title: str
    # A fixed question's own words, and what its author gave it.
    text: str | None = None
    points: float | None = None
    difficulty: Level | None = None
    match: str | None = None  # In a search: the synonym, term or excerpt that was found.


class Results(NamedTuple):
    entries: list[Entry]
    is_ranked: bool  # Whether they come from a search, or are a topic's or the like.
    named: int  # How many were found by a name or a term. They come before the others.


class Topic(NamedTuple):
    """A topic of the bank, or a subject of an exam."""

    id: str
    title: str
    is_usual: bool  # Asked when none is named: a core topic, or one of a `--bank` folder.
    files: dict[str, "TopicFile"]  # By id, or by `FILE.TOPIC` for a file that has several topics.

    def names(self, bank: Bank) -> list[str]:
        """The names that select exactly this topic: its id or, if that is ambiguous, its files."""
        is_named_by_id = self.id in bank.topics and self.id not in bank.paths
        is_subject = self.id not in bank.by_topic
        return [self.id] if is_named_by_id or is_subject else [*self.files]


class TopicFile(NamedTuple):
    title: str
    section: str  # What it holds: one of `SECTIONS`.
    most: float = inf  # How many questions it has, if they are all fixed.


SECTIONS = ("calculations", "concept", "term", "output")
_SECTION_OF = {"concept": "concept", "output": "output"} | dict.fromkeys(TERM_KINDS, "term")


def list_questions(query: str = "", *, lang: str = "en", bank: Folders = ()) -> list[Entry]:
    """All the questions; those of a topic, exam or subject; or a search's results, best first."""
    return search(open_bank(bank), query, language(lang)).entries


def search(bank: Bank, query: str, lang: str) -> Results:
    from ..bank.text_search import find

    found = find(bank, query, lang)
    named = sum(not one.is_mention for one in found)
    is_ranked = any(one.rank is not None for one in found)
    return Results([_entry(one.listed, one.excerpt, lang) for one in found], is_ranked, named)


def entries_of(bank: Bank, file: str, lang: str) -> list[Entry]:
    return [_entry(one, "", lang) for one in listed_in(bank, file)]


def _entry(one: Listed, excerpt: str, lang: str) -> Entry:
    title = pick(one.title, lang)
    text = plain_words(one.ask, lang) if one.ask else None
    why = excerpt if excerpt not in title else None
    return Entry(
        one.id, one.topic, one.calculation, one.kinds, title, text, one.points, one.level, why
    )


def file_name(bank: Bank, name: str, topic: str) -> str:
    """What a file is called among a topic's `files`."""
    return f"{name}.{topic}" if name in bank.own and bank.topics_of(name)[1:] else name


def list_topics(bank: Bank, lang: str) -> list[Topic]:
    found = []
    for topic, names in bank.by_topic.items():
        files = _files(bank, names, lang, topic)
        is_core = topic in bank.topics and bank.topics[topic].core
        is_usual = is_core or any(n in bank.own and n not in bank.on_request for n in names)
        if files:
            found.append(Topic(topic, topic_title(bank, topic, lang), is_usual, files))
    return found


def list_exams(lang: str) -> dict[str, str]:
    """The titles of the built-in exams, by name."""
    return {exam.id: pick(exam.title, lang) for exam in exams()}


def list_subjects(exam: str, lang: str) -> list[Topic]:
    bank = built_in_bank()
    return [
        Topic(subject.id, pick(subject.title, lang), True, _files(bank, files_of(subject), lang))
        for one in exams()
        if one.id == exam
        for subject in one.subjects
    ]


def _files(bank: Bank, names: Sequence[str], lang: str, topic: str = "") -> dict[str, TopicFile]:
    files = {}
    for name in names:
        if listed := [one for one in listed_in(bank, name) if topic in ("", one.topic)]:
            first, most = listed[0], len(listed) if all(one.ask for one in listed) else inf
            # An untitled file of the teacher's is listed by its name, which pages never print.
            title = (bank.file(name).spec.title or name) if name in bank.own else first.title
            section = _SECTION_OF.get(first.kinds[0], SECTIONS[0])
            files[file_name(bank, name, topic)] = TopicFile(pick(title, lang), section, most)
    return files


def topic_title(bank: Bank, topic: str, lang: str) -> str:
    return say("web.own_topic", lang) if topic == OWN_TOPIC else pick(bank.topic_title(topic), lang)


def askable(bank: Bank, names: Sequence[str], kinds: Sequence[Kind], title: object) -> list[Source]:
    """The questions of those topics or files that can be asked in one of the kinds, if any."""
    sources = [
        source
        for name in names
        for source in (bank.sources(name) if name in bank.paths else select(bank, [name], kinds))
    ]
    if able := [source for source in sources if not kinds or set(kinds) & set(source.offered)]:
        return able
    offered = dict.fromkeys(kind for source in sources for kind in source.offered)
    worded = {lang: ", ".join(say(f"web.kind_{k}", lang) for k in offered) for lang in LANGUAGES}
    raise UserError("web.no_such_kind", topic=title, offered=worded)
