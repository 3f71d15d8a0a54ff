"""The teacher's own question files, as the web app lists, opens and saves them."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..authoring import fixed_form, folder, story_form
from ..authoring.fields import Fields, reopened
from ..authoring.folder import (
    KEPT_DAYS,
    ChangedError,
    OwnFile,
    delete,
    deleted,
    discard_unfinished,
    restore,
)
from ..authoring.story_form import model_of, stories
from ..bank.catalogue import Bank
from ..bank.files import MAX_BYTES
from ..bank.index import listed_in, plain_words, shortened
from ..bank.schema import pick
from ..bank.search import is_built_in_name
from ..bank.starters import STARTERS, check_name, starter
from ..errors import UserError
from ..importing.pictures import Pictures
from ..paper.versions import Progress
from ..private import make_private_folder
from ..reading import read_text
from ..workspace.database import Workspace
from ..workspace.drafts import get_draft, list_drafts
from ..workspace.papers import list_papers, record_of
from .arguments import one_of
from .listing import topic_title
from .unsaved_checks import Message, Tried, View, checked, tried

__all__ = [
    "FIXED_KINDS", "KEPT_DAYS", "ROWS", "TEXT_STARTERS", "ChangedError", "Editing",
    "Tried", "View", "add_picture", "as_text", "built_in_files", "check_work", "delete", "deleted",
    "discard_unfinished", "list_own", "model_of", "new_fixed", "new_story", "new_text", "open_own",
    "rename", "restore", "save", "stories", "try_work",
]  # fmt: skip

FIXED_KINDS, ROWS = fixed_form.KINDS, fixed_form.ROWS
TEXT_STARTERS = tuple(kind for kind in STARTERS if kind != "sheet")

_WORDS = 90  # characters of a question in the list


class Editing(NamedTuple):
    """What an editor's page holds. It needs nothing from the server, so it outlasts a restart."""

    editor: str  # "fixed", "story" or "text".
    fields: Fields  # The text editor has one, `text`.
    name: str = ""
    revision: str = ""  # Empty for a new file.


class Own(NamedTuple):
    """A line of the list."""

    name: str
    words: str
    size: int  # How many of its questions are in the bank.
    remarks: list[str]  # Of "broken", "unfinished", "outdated", "hides" and "hidden".
    is_sheet: bool
    path: Path


def list_own(bank: Bank, place: Path, lang: str, only: str | None = None) -> list[Own]:
    """The latest first."""
    files = folder.own_files(place, only).values()
    latest = sorted(files, key=lambda file: -max(one.stat().st_mtime for one in file.versions))
    return [_own(bank, file, lang) for file in latest]


def _own(bank: Bank, file: OwnFile, lang: str) -> Own:
    name, words, count = file.name, "", 0
    is_used = name in bank.on_request or (
        name in bank.own and bank.paths[name].resolve() == file.path.resolve()
    )
    if is_used:
        spec = bank.file(name).spec
        texts = [one.ask for one in spec.fixed.values()] + [
            q.story for q in spec.questions.values()
        ]
        words = shortened(plain_words(spec.title or next(iter(texts), ""), lang), _WORDS)
        count = len(texts) or len(listed_in(bank, name))
    is_unfinished = file.unfinished.is_file()
    remarks = {
        "broken": name in bank.left_out,
        "unfinished": is_unfinished,
        "outdated": is_unfinished and file.is_outdated,
        "hides": is_used and is_built_in_name(name),
        "hidden": name in bank.own and not is_used,
    }
    return Own(name, words, count, [*filter(remarks.get, remarks)], file.is_sheet, file.path)


def built_in_files(bank: Bank, lang: str) -> dict[str, list[tuple[str, str, bool]]]:
    """Under each topic's title: a file's id, its title, and whether it can take a new story."""
    found: dict[str, list[tuple[str, str, bool]]] = {}
    for topic, names in bank.by_topic.items():
        for name in names:
            if name not in bank.own and (listed := listed_in(bank, name)):
                entry = name, pick(listed[0].title, lang), listed[0].calculation == name
                found.setdefault(topic_title(bank, topic, lang), []).append(entry)
    return found


def new_fixed(lang: str) -> Editing:
    return Editing("fixed", fixed_form.blank(lang))


def new_story(bank: Bank, model: str, lang: str) -> Editing:
    return Editing("story", story_form.blank(model_of(bank, model), lang))


def new_text(bank: Bank, kind: str, copy: str, lang: str) -> Editing:
    """A starter of that kind, or else a copy of a file."""
    if copy:
        text = read_text(bank.file(copy).path, MAX_BYTES)
        return Editing("text", {"text": text.replace("\r\n", "\n")})
    _, content = starter(bank, "new", one_of("kind", kind, TEXT_STARTERS), None, lang)
    return Editing("text", {"text": content.decode()})


def open_own(bank: Bank, place: Path, name: str, in_form: bool = True) -> Editing:
    """In the form that wrote it, if it holds nothing that the form would lose."""
    file = folder.own_files(place, name).get(name)
    if file is None or file.is_sheet:
        raise UserError("mine.gone")
    text, revision = file.opened()
    if in_form and (fields := reopened(text, fixed_form.read, fixed_form.write)):
        return Editing("fixed", fields, name, revision)
    read, write = partial(story_form.read, bank, text), partial(story_form.write, bank)
    if in_form and (fields := reopened(text, read, write)):
        return Editing("story", fields, name, revision)
    return Editing("text", {"text": text}, name, revision)


def as_text(bank: Bank, editing: Editing) -> Editing:
    return editing._replace(editor="text", fields={"text": _text(bank, editing)})


def try_work(bank: Bank, place: Path, editing: Editing, view: View, lang: str) -> Tried:
    """Quickly: the problems that a few draws show, and one question to look at."""
    problems = [Message(0, text) for text in dict.fromkeys(_form_problems(bank, editing, lang))]
    try:
        found = tried(bank, _file(place, editing), _text(bank, editing), view, lang)
    except UserError as error:
        found = Tried([Message(0, error.message(lang))])
    return found._replace(messages=problems or _for_editor(editing, found.messages))


def check_work(
    bank: Bank, place: Path, editing: Editing, lang: str, progress: Progress
) -> list[Message]:
    """All that `check` has to say."""
    found = checked(bank, _file(place, editing), _text(bank, editing), lang, progress)
    return _for_editor(editing, found)


def save(bank: Bank, place: Path, editing: Editing, how: str = "save") -> str:
    """Gives the file's name. Work with errors is kept as unfinished, outside the bank.

    After a `ChangedError`, `how` may be "replace", or "copy" for another name.
    """
    if how == "copy":
        editing = editing._replace(name=folder.free_name(place, editing.name), revision="")
    elif not editing.revision:
        name = _as_name(editing.name) or folder.free_name(place, "question")
        _check_free(bank, name)
        editing = editing._replace(name=name)
    text = _text(bank, editing)
    works = try_work(bank, place, editing, View("en"), "en").works
    if how == "replace" and editing.revision:
        folder.overwrite(place, editing.name, text, works)
    else:
        folder.save(place, editing.name, text, editing.revision, works)
    return editing.name


def rename(workspace: Workspace, bank: Bank, place: Path, name: str, typed: str) -> None:
    """A file's name is its id, so it is refused while anything finds the file by it."""
    if (new := _as_name(typed)) == name:
        return
    _check_free(bank, new)
    users = [*_papers_asking(workspace, name), *(p.name for p in folder.files_naming(place, name))]
    if users:
        raise UserError("mine.name_in_use", name=name, users=", ".join(dict.fromkeys(users)))
    folder.rename(place, name, new)


def _papers_asking(workspace: Workspace, name: str) -> Iterator[str]:
    """The titles of the drafts and the papers that have a question of that file."""
    for draft in list_drafts(workspace):
        drawn = get_draft(workspace, draft.id)[1].others()
        if any(one.recipe.id.partition(".")[0] == name for one in drawn):
            yield draft.title
    for paper in list_papers(workspace):
        questions = record_of(workspace, paper.id).versions[0].questions
        if any(one.id.partition(".")[0] == name for one in questions):
            yield paper.title


def _as_name(typed: str) -> str:
    return normalize("NFC", "_".join(typed.strip().removesuffix(".toml").lower().split()))


def _check_free(bank: Bank, name: str) -> None:
    check_name(name)
    if name in bank.own:
        raise UserError("mine.name_taken", name=name)


def add_picture(place: Path, editing: Editing, content: bytes) -> str:
    """Keeps it, as a PNG or JPEG that is small enough, and gives its address for the file."""
    beside = _file(place, editing).path.parent
    try:
        make_private_folder(beside)
        picture = Pictures(beside, fixed_form.PICTURES).add("picture", lambda _: content, "")
    except OSError as error:
        raise UserError("mine.unwritable", path=place, detail=error) from None
    except UserError:
        raise UserError("mine.bad_picture") from None
    return picture.content.decode()


def _file(place: Path, editing: Editing) -> OwnFile:
    """An unsaved file has a fixed name, so that typing its real one does not change its preview."""
    if editing.revision:
        return folder.find(place, editing.name)
    return OwnFile("new-question", place / "new-question.toml")


def _text(bank: Bank, editing: Editing) -> str:
    if editing.editor == "fixed":
        return fixed_form.write(editing.fields)
    if editing.editor == "story":
        return story_form.write(bank, editing.fields)
    return editing.fields.get("text", "").replace("\r\n", "\n")


def _form_problems(bank: Bank, editing: Editing, lang: str) -> Iterator[str]:
    if editing.editor == "fixed":
        yield from (one.message(lang) for one in fixed_form.problems(editing.fields))
    elif editing.editor == "story":
        yield from (one.message(lang) for one in story_form.problems(bank, editing.fields))


def _for_editor(editing: Editing, messages: list[Message]) -> list[Message]:
    """Removes line numbers, keys and ids from messages, unless the text editor is open."""
    if editing.editor == "text":
        return messages
    bare = (re.sub(r"^([\w.-]+[., ]+main[\w.]*: )+", "", one.text) for one in messages)
    return [one._replace(line=0, text=text) for one, text in zip(messages, bare, strict=True)]
