"""A kept paper, used again: for another class, or with new numbers."""

from typing import NamedTuple

from msgspec.structs import replace

from ..errors import UserError
from ..paper.draft import Draft, decode_draft, encode_draft, without_history
from ..paper.draft_paper import draft_paper
from ..paper.draft_redraw import all_redrawn
from ..paper.model import Paper
from ..paper.reuse import for_class, retitled
from ..paper.versions import Progress, new_seed
from ..workspace.papers import draft_of
from ..workspace.responses import decisions_of
from .arguments import Folders, open_bank
from .redrawing import with_new_numbers
from .rendering import warn_not_corrected
from .workspace import (
    Workspace,
    delete,
    get_paper,
    keep_paper,
    list_papers,
    printing_of,
    record_of,
    students_of,
)


class Reuse(NamedTuple):
    """How a paper is to be used again."""

    class_id: int | None = None
    is_named: bool = False
    versions: int | None = None
    new_numbers: bool = False
    title: str | None = None
    date: str | None = None


def use_again(
    workspace: Workspace, id: int, how: Reuse, bank: Folders = (), progress: Progress | None = None
) -> int:
    """Gives the id of a new paper, with a code of its own."""
    old, students = retitled(record_of(workspace, id), how.title, how.date), []
    is_named = how.class_id is not None and how.is_named
    if is_named and not (students := [*students_of(workspace, how.class_id or 0).values()]):
        raise UserError("workspace.empty_class")
    content = draft_of(workspace, id)
    if not how.new_numbers:
        new = for_class(old, students, how.versions, how.class_id, old.title, old.header.date)
    elif content and _has_own_choices(draft := decode_draft(content)):
        draft = without_history(all_redrawn(opened := open_bank(bank), draft, new_seed()))
        versions = how.versions or get_paper(workspace, id).versions
        drawn = draft_paper(opened, draft, versions, progress=progress)
        drawn = replace(drawn, title=old.title, header=old.header, practice=old.practice)
        new, content = for_class(drawn, students), encode_draft(draft)
    else:  # The old draft would show the old numbers, so an edit starts from the record.
        new = with_new_numbers(
            old, students=students, versions=how.versions, bank=bank, progress=progress
        )
        content = None
    warn_not_corrected(decisions_of(workspace, id).corrections)
    return keep_paper(workspace, new, how.class_id, printing_of(workspace, id), content)


def _has_own_choices(draft: Draft) -> bool:
    """Whether it uses the teacher's data, mistakes or statements, which only a draft records."""
    recipes = (drawn.recipe for drawn in draft.others())
    return any(one.data is not None or one.mistakes or one.asks for one in recipes)


def earlier_sittings(workspace: Workspace, id: int) -> list[Paper]:
    """The papers of which this one is a retake. It has their title, or that and "(retake)"."""
    this = get_paper(workspace, id)
    return [
        record_of(workspace, one.id)
        for one in list_papers(workspace, this.class_id)
        if one.class_id == this.class_id and one.responses and one.id < id
        if this.title == one.title or this.title.startswith(f"{one.title} (")
    ]


def delete_class(workspace: Workspace, id: int, keeps_questions: bool) -> None:
    """Its papers go with it. If it `keeps_questions`, each leaves a copy that has no names."""
    with workspace.writing():
        for one in reversed(list_papers(workspace, id)) if keeps_questions else ():
            use_again(workspace, one.id, Reuse(date=""))
        delete(workspace, "classes", id)
