"""The `anki` format: a deck with one card for each variant of each question or part.

A note's id is a hash of the paper's code, the language, and the question's place, stem, options
and answer. So importing a deck again adds nothing.
"""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count

import genanki

from ..paper.model import Paper
from ..paper.versions import one_line
from ..question.model import Question
from ..wording import data_folder
from .export.markup import ExportHtml, attribute
from .export.pools import asked, edition, identity, pools_of
from .files import File, Settings, paper_file, zipped
from .printing import compose
from .printing.nodes import AnswerBar, Choice, Options

_NOTE_TYPE = 1_735_689_600_417  # Its id: all decks share the one type.
# Stands for "now", so that a deck is the same whenever it is made. Raise it when the card's
# style changes: Anki updates a note type only from a newer one.
_MODIFIED = 1_735_689_600
_YEAR = 365 * 86_400_000  # milliseconds


class AnkiHtml(ExportHtml):
    def front(self, question: Question, earlier: Sequence[Question]) -> str:
        """A part may use the symbols and results of those before it, so its card shows them."""
        markup = "".join(
            self.stem(part, passage=part is earlier[0])
            + self.block(compose.answer(part, self.lang))
            for part in earlier
        )
        markup += self.stem(question, passage=not earlier)
        return self._side(markup + self.block(compose.options(question, self.lang)))

    def back(self, question: Question) -> str:
        return self._side(self.blocks(compose.solution(question, self.lang)))

    def mark(self, choice: Choice) -> str:
        return f'<span class="mark">{choice.mark}</span> ' if choice.mark else ""

    def option_list(self, options: Options) -> str:
        items = "".join(f"<li>{self._marked(choice)}</li>" for choice in options.choices)
        return f'<ul class="options">{items}</ul>' if items else ""

    def answer_bar(self, bar: AnswerBar) -> str:
        return "".join(
            f'<p class="answer"><strong>{bar.word}</strong> {self._marked(choice)}</p>'
            for choice in bar.choices
        )

    def _marked(self, choice: Choice) -> str:
        return f"{self.mark(choice)}<span>{self.content(choice)}</span>"

    def _side(self, markup: str) -> str:
        return f'<div lang="{attribute(self.lang)}">{markup}</div>'


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    html, note_type = AnkiHtml(paper.lang), _note_type()
    pools = [part for pool in pools_of(paper) for part in pool.by_part()]
    versions = len(pools[0].variants)
    # To Anki, "::" starts a subdeck. An invisible joiner keeps it as text.
    title = re.sub(":(?=:)", ":\u2060", one_line(paper.title))
    number = int(identity(paper), 16)
    deck = genanki.Deck(2**40 + number % 2**40, f"{title} {edition(paper)}")
    # A version at a time, so that the variants of a question do not come up in a row.
    for version in range(versions):
        for place, pool in enumerate(pools):
            name, _, [question] = pool.variants[version]
            before = pools[place - (question.part.place if question.part else 0) : place]
            earlier = [part.variants[version].questions[0] for part in before]
            note = genanki.Note(
                note_type,
                [html.front(question, earlier), html.back(question), html.line((name,))],
                tags=["examsmith::" + re.sub(r"[^\w-]+", "_", question.topic)],
                guid=identity(paper, version, place, asked(question)),
                due=len(deck.notes) + 1,
            )
            deck.add_note(note)
        if settings.progress:
            settings.progress(version + 1, versions)

    members = {
        "collection.anki2": [_collection(deck, first_id=_MODIFIED * 1000 + number % _YEAR)],
        "media": [json.dumps(dict(enumerate(html.images))).encode()],
    }
    members |= {str(i): [image] for i, image in enumerate(html.images.values())}
    yield paper_file(paper, "anki", "apkg", [zipped(members)])


def _note_type() -> genanki.Model:
    card = {
        "name": "Question",
        "qfmt": "{{Question}}",
        "afmt": '{{FrontSide}}<hr id="answer">{{Solution}}',
    }
    return genanki.Model(
        _NOTE_TYPE,
        "examsmith",
        fields=[{"name": name} for name in ("Question", "Solution", "Name")],
        templates=[card],
        css=(data_folder("templates") / "export" / "anki.css").read_text(encoding="utf-8"),
        sort_field_index=2,
    )


def _collection(deck: genanki.Deck, first_id: int) -> bytes:
    """genanki's own `write_to_file` would date the zip, and leave a temporary file behind."""
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), _MODIFIED, count(first_id))
        database.commit()
        return database.serialize()
