"""A worksheet or an exam that is kept in the workspace, edited, previewed and finished."""

from collections.abc import Mapping
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.sources import Fixed
from ..errors import UserError
from ..paper.draft import (
    MAX_ITEMS,
    Draft,
    Drawn,
    Item,
    Section,
    as_one_edit,
    decode_draft,
    give_aways,
    without_history,
)
from ..paper.draft_paper import draft_paper, subject_and_title
from ..paper.draft_plan import from_paper
from ..paper.draft_questions import Standing, source_of, standing
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..paper.versions import Progress
from ..question.model import Question
from ..workspace import drafts as kept
from ..workspace.classes import get_class, students_of
from ..workspace.database import ConflictError, Workspace
from ..workspace.drafts import StoredDraft, get_draft, list_drafts, stored_draft
from ..workspace.papers import Printing, draft_of, get_paper, record_of
from ..writers.files import Settings
from .writing import settings_of, usual_versions

__all__ = [
    "MAX_ITEMS",
    "Draft",
    "Finishing",
    "Row",
    "StoredDraft",
    "add_draft",
    "copy_of",
    "finish",
    "get_draft",
    "list_drafts",
    "outline_of",
    "preview",
    "run_of",
    "save_edit",
    "stored_draft",
]

_NO_CODE = "------"
_PREVIEWING = Lock()  # One at a time, so that previews cannot take every thread of the server.


def add_draft(workspace: Workspace, bank: Bank, draft: Draft) -> int:
    """Gives its id."""
    return kept.add_draft(workspace, subject_and_title(bank, draft)[1], without_history(draft))


def save_edit(
    workspace: Workspace, bank: Bank, stored: StoredDraft, before: Draft, after: Draft
) -> int:
    """Gives the id of the draft that has the edit: a new one, if that one is finished."""
    if after.outline == before.outline:
        return stored.id
    if after.earlier is before.earlier:  # Anything but an undo.
        after = as_one_edit(before, after)
    title = subject_and_title(bank, after)[1]
    if stored.paper:
        return kept.add_draft(workspace, title, after)
    kept.save_draft(workspace, stored.id, stored.revision, title, after)
    return stored.id


def copy_of(workspace: Workspace, bank: Bank, paper: int) -> int:
    """A new draft that shows a kept paper's first version. Gives its id."""
    get_paper(workspace, paper)
    content = draft_of(workspace, paper)
    draft = decode_draft(content) if content else from_paper(bank, record_of(workspace, paper))
    return add_draft(workspace, bank, draft)


class Finishing(NamedTuple):
    versions: int | None = None  # By default one, or one for each student.
    class_id: int | None = None
    practice: bool = False  # Only to be practised on, so that students may have its answers.

    def names_papers(self, draft: Draft) -> bool:
        """A worksheet or a practice page is only filed under its class."""
        return self.class_id is not None and draft.settings.is_exam and not self.practice

    def counts(self, students: int) -> tuple[int, int]:
        """How many versions, and how many papers."""
        usual = students or usual_versions(["practice"] * self.practice)
        versions = min(self.versions or usual, students or self.versions or usual)
        return versions, students or versions


def finish(
    workspace: Workspace,
    bank: Bank,
    id: int,
    revision: int,
    how: Finishing,
    progress: Progress | None = None,
) -> int:
    """Makes the draft a paper, with a code that no other has. Gives the paper's id."""
    stored, draft = get_draft(workspace, id)
    if stored.paper:
        return stored.paper
    if stored.revision != revision:
        raise ConflictError
    students = []
    if how.class_id is not None and how.names_papers(draft):
        students = list(students_of(workspace, how.class_id).values())
        if not students:
            raise UserError("editor.empty_class", title=get_class(workspace, how.class_id).title)
    settings = draft.settings
    formats = ("practice",) if how.practice else ("pdf",)
    printing = Printing(formats, settings.page, settings.layout, settings.room)
    while True:
        paper = draft_paper(bank, draft, how.counts(len(students))[0], students, progress)
        paper = replace(paper, practice=how.practice)
        with workspace.writing():
            if done := stored_draft(workspace, id).paper:  # A second click was quicker.
                return done
            if not kept.has_code(workspace, paper.code):
                return kept.finish_draft(workspace, stored, draft, paper, how.class_id, printing)


def preview(bank: Bank, draft: Draft) -> list[bytes]:
    """A PNG of each page that a student would get. It has no code, and is marked as a draft."""
    paper, settings = draft_paper(bank, draft, code=_NO_CODE), draft.settings
    with _PREVIEWING:
        page = settings_of(settings.page, settings.layout, settings.room)
        return _pages(msgspec.json.encode(paper), page)


@lru_cache(maxsize=4)
def _pages(paper: bytes, settings: Settings) -> list[bytes]:
    from ..writers.pdf.preview import preview_pages

    return preview_pages(msgspec.json.decode(paper, type=Paper), settings)


class Row(NamedTuple):
    """An item, as the editor lists it."""

    item: Item
    drawn: Drawn
    number: int  # As printed. In Korean each part has one, and this is the first.
    label: str
    points: float
    standing: Standing
    can_redraw: bool
    given_away_by: list[str]  # The labels of other questions.

    @property
    def choices(self) -> list[tuple[str, object]]:
        """What the Bank's address takes, to show a question like it."""
        recipe = self.drawn.recipe
        asked = {"question": recipe.id, "kind": recipe.kind, "difficulty": recipe.level}
        more = {"options": recipe.options, "asks": recipe.asks, "draw": recipe.preview or 0}
        return [*asked.items(), *more.items(), *(("mistakes", one) for one in recipe.mistakes)]


class Outline(NamedTuple):
    title: str
    sections: list[tuple[Section, list[Row]]]
    questions: int
    points: float

    @property
    def rows(self) -> list[Row]:
        return [row for _, rows in self.sections for row in rows]


def outline_of(bank: Bank, draft: Draft) -> Outline:
    """It draws nothing, and unpacks no question."""
    spans = numbers_of(draft)
    labels = {key: f"{s[0]}~{s[-1]}" if s[1:] else str(s[0]) for key, s in spans.items()}
    clashes = give_aways(draft)

    def row(item: Item) -> Row:
        drawn = draft.drawn[item.drawn]
        stands = standing(bank, draft, drawn)
        is_there = stands is not Standing.MISSING
        can_redraw = is_there and not isinstance(source_of(bank, draft, drawn.recipe), Fixed)
        others = [
            labels[key] for key in sorted(clashes.get(item.key, ()), key=lambda k: spans[k][0])
        ]
        number, label = spans[item.key][0], labels[item.key]
        return Row(item, drawn, number, label, draft.points(item), stands, can_redraw, others)

    sections = [(section, [*map(row, section.items)]) for section in draft.sections]
    count, points = sum(map(len, spans.values())), sum(map(draft.points, draft.items))
    return Outline(subject_and_title(bank, draft)[1], sections, count, points)


def numbers_of(draft: Draft) -> Mapping[int, range]:
    """The printed numbers of each item, by its key: see `question_labels`."""
    numbers, start = {}, 1
    for item in draft.items:
        size = draft.drawn[item.drawn].size if draft.settings.lang == "ko" else 1
        numbers[item.key] = range(start, start := start + size)
    return numbers


def run_of(run: bytes, number: int, lang: str) -> list[tuple[str, Question]]:
    """A `Drawn`'s question or its parts, each with its label on a paper where it has `number`."""
    questions = msgspec.json.decode(run, type=list[Question])
    labels = question_labels(questions, lang)
    if lang == "ko":
        labels = [str(number + place) for place in range(len(questions))]
    return list(zip(labels, questions, strict=True))
