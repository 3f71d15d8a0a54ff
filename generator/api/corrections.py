"""Corrections as a caller gives them, and the file that keeps them beside a record."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..errors import UserError
from ..marking import corrections as typed
from ..marking.corrections import Correction, Corrections, Questions
from ..paper.model import Paper
from ..paper.record import format_version_of
from ..reading import read_bytes
from ..writers.files import File, save

FORMAT_VERSION = 1
_MAX_BYTES = 10_000_000

# As on the command line, one or several: 8, "3a" or "8=A,B". A mapping has what follows the "=".
Asked = str | int | Iterable[str | int] | Mapping[Any, Any]


class Changes(NamedTuple):
    """What one run adds to the saved corrections, or takes from them."""

    drop: Asked = ()
    accept: Asked = ()
    key: Asked = ()
    full_credit: Asked = ()
    points: Asked = ()
    undo: Asked = ()

    def made_to(self, saved: Corrections, paper: Paper) -> Corrections:
        questions, new = Questions(paper), list[Correction]()
        for text in texts(self.undo):
            saved = typed.undone(questions, saved, text)
        for text in texts(self.drop):
            new += typed.of_questions(questions, "drop", text)
        for text in texts(self.full_credit):
            new += typed.of_questions(questions, "full-credit", text)
        for text in texts(self.key):
            new += typed.of_answers(questions, "key", text, saved)
        for text in texts(self.accept):
            new += typed.of_answers(questions, "accept", text, (*saved, *new))
        new += [typed.of_points(questions, text) for text in texts(self.points)]
        return typed.added(questions, saved, new)


def texts(asked: Asked) -> list[str]:
    if isinstance(asked, Mapping):
        return [f"{_joined(target, ':')}={_joined(value, ';')}" for target, value in asked.items()]
    return [str(one) for one in ([asked] if isinstance(asked, str | int) else asked)]


def _joined(value: object, between: str) -> str:
    return between.join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    format_version: int
    code: str
    corrections: Corrections


def corrections_name(paper: Paper) -> str:
    """After the paper, so that a record may be renamed."""
    return f"{paper.name}-corrections.json"


def corrections_path(paper: Paper, record: Path) -> Path:
    return record.with_name(corrections_name(paper))


def read_corrections(paper: Paper, path: Path) -> Corrections:
    """Empty, if there is no such file."""
    if not path.exists():
        return ()
    content = read_bytes(path, _MAX_BYTES).removeprefix(b"\xef\xbb\xbf")
    try:
        if (found := format_version_of(content)) > FORMAT_VERSION:
            raise UserError("correct.newer", path=path, version=found)
        saved = msgspec.json.decode(content, type=_Saved)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError("correct.damaged", path=path, detail=error) from None
    if saved.code != paper.code:
        raise UserError("correct.other_exam", path=path, theirs=saved.code, ours=paper.code)
    try:
        typed.check(Questions(paper), saved.corrections)
    except UserError as error:
        raise UserError("correct.damaged", path=path, detail=error) from None
    return saved.corrections


def corrections_bytes(paper: Paper, corrections: Corrections) -> bytes:
    """JSON, with each correction on a line of its own."""
    head = msgspec.json.encode(_Saved(FORMAT_VERSION, paper.code, ())).removesuffix(b"]}")
    return b"%b\n%b\n]}\n" % (head, b",\n".join(map(msgspec.json.encode, corrections)))


def save_corrections(paper: Paper, corrections: Corrections, path: Path) -> None:
    save([File("", path.name, [corrections_bytes(paper, corrections)])], path.parent, force=True)
