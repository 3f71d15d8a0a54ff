"""Tries a question file's text before it is saved: quickly, for a preview, or as `check` does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..authoring.folder import OwnFile
from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, Kind
from ..bank.sources import Fixed
from ..checking.trial import first_fault
from ..errors import Problems, UserError
from ..notices import Notice, listening
from ..paper.versions import Progress
from ..question.model import Question
from .checking import check
from .previews import Choice, shown


class Message(NamedTuple):
    line: int  # From 1, or 0 if it is about no line of this file.
    text: str
    is_advice: bool = False


class View(NamedTuple):
    """What a preview shows. A question, kind or level that the file lacks becomes the default."""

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

    @property
    def works(self) -> bool:
        return all(message.is_advice for message in self.messages)


def tried(bank: Bank, file: OwnFile, text: str, view: View, lang: str) -> Tried:
    """Options are not balanced, which would take seconds. `lang` is that of the messages."""
    told: list[Notice] = []
    with _written(file, text) as path, listening(told.append):
        try:
            found = _previewed(
                bank.with_draft(file.name, path, file.path, is_preview=True), file.name, view
            )
        except UserError as error:
            return Tried(_messages(error.message(lang).splitlines(), path))
    advice = dict.fromkeys(notice.message(lang) for notice in told)
    return found._replace(messages=_messages(advice, path, is_advice=True))


def _previewed(bank: Bank, name: str, view: View) -> Tried:
    sources = {one.id.partition(".")[2]: one for one in bank.sources(name)}
    if not sources:  # It is a calculation for other files' stories.
        return Tried([])
    source = sources.get(view.question) or next(iter(sources.values()))
    # A file may have hundreds of fixed questions, and reading it has checked them.
    drawn = [one for one in sources.values() if one is source or type(one) is not Fixed]
    if faults := [*filter(None, (first_fault(bank, one) for one in drawn))]:
        raise Problems(faults)
    kind = next((one for one in source.kinds if one == view.kind), source.kinds[0])
    level = next((one for one in LEVELS if one == view.level), LEVELS[1])
    try:
        run = shown(bank, Choice(source.id, kind, level, draw=view.draw), view.lang)
    except UserError:
        if kind == source.kinds[0]:
            raise
        return Tried([], (), [*sources], source.kinds)  # The full check tries the other kinds.
    return Tried([], run, [*sources], source.kinds)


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
        raise UserError("web.no_room", detail=error) from None


def _messages(lines: Iterable[str], path: Path, is_advice: bool = False) -> list[Message]:
    """Takes the line number from each of `check`'s messages, which start with `FILE:LINE: `."""
    placed = re.compile(rf"(?s)(?:{re.escape(str(path))}:(\d+): )?(.*)")
    found = filter(None, map(placed.fullmatch, lines))
    return [
        Message(int(one[1] or 0), one[2].replace(str(path), path.name), is_advice) for one in found
    ]
