"""Tries a question file's text before it is saved: quickly, for a preview, or as `check` does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..authoring.folder import OwnFile
from ..bank.catalogue import Bank
from ..bank.schema import KINDS, LEVELS, Kind
from ..bank.sources import Fixed
from ..checking.trial import first_fault
from ..errors import Problems, UserError
from ..paper.versions import Progress
from ..question.model import Question
from .checking import check
from .listing import preview


class Message(NamedTuple):
    line: int  # From 1, or 0 if it is about no line of this file.
    text: str
    is_advice: bool = False


class View(NamedTuple):
    """What a preview shows. Whatever the file does not have gives way to what it has."""

    lang: str
    question: str = ""  # Its name within the file.
    kind: str = ""
    level: str = ""
    draw: int = 0


class Tried(NamedTuple):
    messages: list[Message]
    run: Sequence[tuple[str, Question]] = ()
    questions: Sequence[str] = ()  # The names of those that the file has,
    kinds: Sequence[Kind] = ()  # and the kinds of the one that is shown.


def tried(bank: Bank, file: OwnFile, text: str, view: View, lang: str) -> Tried:
    """Options are not balanced, which would take seconds. `lang` is that of the messages."""
    with _written(file, text) as path:
        try:
            opened = bank.with_draft(file.name, path, file.path, is_preview=True)
            sources = {one.id.partition(".")[2]: one for one in opened.sources(file.name)}
            if not sources:
                raise UserError("mine.empty")
            source = sources.get(view.question) or next(iter(sources.values()))
            # A file may have hundreds of fixed questions, and reading it has checked them.
            drawn = [one for one in sources.values() if one is source or type(one) is not Fixed]
            if faults := [*filter(None, (first_fault(opened, one) for one in drawn))]:
                raise Problems(faults)
            kinds = source.kinds
            kind = next((one for one in KINDS if one == view.kind and one in kinds), kinds[0])
            level = next((one for one in LEVELS if one == view.level), LEVELS[1])
        except UserError as error:
            return Tried(_messages(error.message(lang).splitlines(), path))
        try:
            run = preview(opened, source.id, kind, level, view.draw, view.lang)
        except UserError as error:
            return Tried(_messages(error.message(lang).splitlines(), path), (), [*sources], kinds)
    return Tried([], run, [*sources], kinds)


def checked(bank: Bank, file: OwnFile, text: str, lang: str, progress: Progress) -> list[Message]:
    with _written(file, text) as path:
        opened = bank.with_draft(file.name, path, file.path, is_preview=False)
        report = check(file.name, lang=lang, bank=opened, progress=progress)
    advice = dict.fromkeys(line for trial in report.trials for line in trial.advice)
    return _messages(report.problems, path) + _messages(advice, path, is_advice=True)


@contextmanager
def _written(file: OwnFile, text: str) -> Iterator[Path]:
    try:
        with TemporaryDirectory() as scratch:
            (path := Path(scratch, f"{file.name}.toml")).write_bytes(text.encode())
            yield path
    except OSError as error:
        raise UserError("web.no_room", detail=error.strerror) from None


def _messages(lines: Iterable[str], path: Path, is_advice: bool = False) -> list[Message]:
    """From `check`'s own lines, which start with the file and the line."""
    placed = re.compile(rf"(?s)(?:{re.escape(str(path))}:(\d+): )?(.*)")
    found = filter(None, map(placed.fullmatch, lines))
    return [
        Message(int(one[1] or 0), one[2].replace(str(path), path.name), is_advice) for one in found
    ]
