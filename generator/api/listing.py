"""`list_questions`."""

from msgspec import Struct

from ..bank.schema import Kind, pick
from ..bank.search import find
from ..bank.sources import Story
from .arguments import Folders, language, open_bank


class Entry(Struct, frozen=True):
    id: str
    topic: str
    calculation: str | None
    kinds: tuple[Kind, ...]
    title: str


def list_questions(query: str = "", *, lang: str = "en", bank: Folders = ()) -> list[Entry]:
    """All the questions, those of a topic, or those with `query` in a name or synonym."""
    lang = language(lang)
    return [
        Entry(
            s.id, s.topic, s.skill if isinstance(s, Story) else None, s.kinds, pick(s.title, lang)
        )
        for s in find(open_bank(bank), query)
    ]
