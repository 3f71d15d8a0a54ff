"""A worksheet or an exam that is kept in the workspace, edited, previewed and finished."""

from collections.abc import Callable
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
    numbers_of,
    with_settings,
    without_history,
)
from ..paper.draft_paper import draft_paper, from_paper, subject_and_title
from ..paper.draft_questions import Standing, source_of, standing
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..paper.student import Student
from ..paper.versions import Progress, name_given
from ..question.model import Question
from ..workspace import drafts as kept
from ..workspace.classes import get_class, students_of
from ..workspace.database import Workspace
from ..workspace.drafts import StoredDraft, get_draft, list_drafts, stored_draft
from ..workspace.papers import Printing, draft_of, get_paper, list_papers, record_of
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
    "series_up_to",
    "stored_draft",
]

_NO_CODE = "------"
_PREVIEWING = Lock()  # One at a time, so that previews cannot take every thread of the server.


def add_draft(workspace: Workspace, bank: Bank, draft: Draft, class_id: int | None = None) -> int:
    """Gives its id."""
    draft = replace(without_history(draft), class_id=class_id)
    return kept.add_draft(workspace, subject_and_title(bank, draft)[1], draft)


def save_edit(
    workspace: Workspace, bank: Bank, stored: StoredDraft, before: Draft, after: Draft
) -> StoredDraft:
    """Gives the draft that has the edit: a copy, if that one is finished."""
    if after.outline == before.outline:
        return stored
    if after.earlier is before.earlier:  # Only an undo changes the history itself.
        after = as_one_edit(before, after)
    id, title = stored.id, subject_and_title(bank, after)[1]
    with workspace.writing():
        if stored.paper:
            id = kept.add_draft(workspace, title, after)
        else:
            kept.save_draft(workspace, id, stored.revision, title, after)
        return stored_draft(workspace, id)


def copy_of(workspace: Workspace, bank: Bank, paper: int) -> int:
    """A new draft that shows a kept paper's first version. Gives its id."""
    stored = get_paper(workspace, paper)
    if content := draft_of(workspace, paper):
        # A paper that was given to another class has the first one's draft, and its own heading.
        draft = with_settings(decode_draft(content), date=stored.date)
        if subject_and_title(bank, draft)[1] != stored.title:
            draft = with_settings(draft, title=stored.title)
    else:
        draft = from_paper(bank, record_of(workspace, paper))
    return add_draft(workspace, bank, draft, stored.class_id)


def series_up_to(workspace: Workspace, paper: int) -> tuple[str, list[int]]:
    """The blueprint that a kept paper is named after, and the ids of it and of those it follows."""
    record, content = record_of(workspace, paper), draft_of(workspace, paper)
    draft = decode_draft(content) if content else None
    name = draft.name if draft else name_given(record)
    codes = {record.code, *(draft.series.codes if draft else ())}
    return name, [one.id for one in list_papers(workspace) if one.code in codes]


class Finishing(NamedTuple):
    versions: int | None = None  # By default one, or one for each student.
    class_id: int | None = None
    practice: bool = False  # Only to be practised on, so that students may have its answers.


def finish(
    workspace: Workspace,
    bank: Bank,
    stored: StoredDraft,
    draft: Draft,
    how: Finishing,
    progress: Progress | None = None,
    fits: Callable[[int, int], None] | None = None,
) -> int:
    """Makes the draft a paper, with a code that no other has. Gives the paper's id.

    Finishing it again in the same way gives the same paper, and in another way a copy.
    `fits` is first given the numbers of questions and of papers, and may refuse.
    """
    students = _students(workspace, draft, how)
    formats = ("practice",) if how.practice else ("pdf",)
    versions = how.versions or len(students) or usual_versions(formats)
    versions = min(versions, len(students) or versions)
    if fits and draft.items:
        fits(sum(drawn.size for drawn in draft.others()), len(students) or versions)

    def finished_alike() -> int | None:
        """The draft's paper, if it has been finished in the way that is wanted."""
        if not (id := stored_draft(workspace, stored.id).paper):
            return None
        paper, is_practice = get_paper(workspace, id), record_of(workspace, id).practice
        return id if Finishing(paper.versions, paper.class_id, is_practice) == wanted else None

    wanted, settings = how._replace(versions=versions), draft.settings
    printing = Printing(formats, settings.page, settings.layout, settings.room)
    while not (done := stored.paper and finished_alike()):
        paper = draft_paper(bank, draft, versions, students, progress)
        paper = replace(paper, practice=how.practice)
        with workspace.writing():
            now = stored_draft(workspace, stored.id)
            if now.paper and now.revision == stored.revision + 1:  # Finished by another request.
                stored = now
                if finished_alike():
                    continue
            if not kept.has_code(workspace, paper.code):
                return kept.finish_draft(workspace, stored, draft, paper, how.class_id, printing)
    return done


def _students(workspace: Workspace, draft: Draft, how: Finishing) -> list[Student]:
    """Those who get a named paper. A worksheet or a practice page is only filed under its class."""
    if how.class_id is None or not draft.settings.is_exam or how.practice:
        return []
    if students := list(students_of(workspace, how.class_id).values()):
        return students
    raise UserError("editor.empty_class", title=get_class(workspace, how.class_id).title)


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
        """The query parameters for the Bank page to show a question like it."""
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
    """What the editor lists. It is quick, since no question is drawn or decoded."""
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


def run_of(run: bytes, number: int, lang: str) -> list[tuple[str, Question]]:
    """A `Drawn`'s question or its parts, each with its label on a paper where it has `number`."""
    questions = msgspec.json.decode(run, type=list[Question])
    labels = question_labels(questions, lang)
    if lang == "ko":
        labels = [str(number + place) for place in range(len(questions))]
    return list(zip(labels, questions, strict=True))
