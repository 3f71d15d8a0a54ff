"""The `anki` format: a deck with one card for each variant of each question."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import count

import genanki

from ..paper.model import Paper
from ..paper.versions import one_line
from ..question.model import Question
from ..wording import data_folder, say
from .export.archive import zipped
from .export.markup import ExportHtml, attribute
from .export.pools import asked, edition, identity, pools_of
from .files import File, Settings, paper_file
from .labels import explained, marks

_NOTE_TYPE = 1_735_689_600_417  # Its id: all decks share the one type.
# Stands for "now", so that a deck is the same whenever it is made. Raise it when the card's
# style changes: Anki updates a note type only from a newer one.
_MODIFIED = 1_735_689_600
_YEAR = 365 * 86_400_000  # milliseconds


class AnkiHtml(ExportHtml):
    def front(self, question: Question) -> str:
        options = [
            f"<li>{self._marked(mark, self.option(option.line))}</li>"
            for mark, option in zip(marks(self.lang), question.options, strict=False)
        ]
        listed = f'<ul class="options">{"".join(options)}</ul>' if options else ""
        return self._side(self.blocks(question.body) + listed)

    def back(self, question: Question) -> str:
        mark = marks(self.lang)[question.key] if question.options else ""
        answer = self._marked(mark, self.option(question.answer.line))
        heading = "paper.wrong_options" if question.options else "paper.common_mistakes"
        return self._side(
            f'<p class="answer"><strong>{say("paper.answer", self.lang)}</strong> {answer}</p>'
            + self.working(question)
            + self.explained(heading, [option for _, option in explained(question, self.lang)])
        )

    def _marked(self, mark: str, markup: str) -> str:
        return (f'<span class="mark">{mark}</span> ' if mark else "") + f"<span>{markup}</span>"

    def _side(self, markup: str) -> str:
        return f'<div lang="{attribute(self.lang)}">{markup}</div>'


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    html, pools, note_type = AnkiHtml(paper.lang), pools_of(paper), _note_type()
    # To Anki, "::" starts a subdeck. An invisible joiner keeps it as text.
    title = re.sub(":(?=:)", ":\u2060", one_line(paper.title))
    number = int(identity(paper), 16)
    deck = genanki.Deck(2**40 + number % 2**40, f"{title} {edition(paper)}")
    # A version at a time, so that the variants of a question do not come up in a row.
    for version in range(len(paper.versions)):
        for place, pool in enumerate(pools):
            name, question = pool.variants[version]
            note = genanki.Note(
                note_type,
                [html.front(question), html.back(question), html.line((name,))],
                tags=["examsmith::" + re.sub(r"[^\w-]+", "_", question.topic)],
                guid=identity(paper, version, place, asked(question)),
                due=len(deck.notes) + 1,
            )
            deck.add_note(note)
        if settings.progress:
            settings.progress(version + 1, len(paper.versions))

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
