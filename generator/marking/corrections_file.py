"""The file that keeps a paper's corrections beside its record."""

from pathlib import Path

import msgspec

from ..errors import UserError
from ..paper.model import Paper
from ..paper.record import format_version_of
from ..reading import read_bytes
from .corrections import Corrections, Questions, check

FORMAT_VERSION = 1
_MAX_BYTES = 10_000_000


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
        check(Questions(paper), saved.corrections)
    except UserError as error:
        raise UserError("correct.damaged", path=path, detail=error) from None
    return saved.corrections


def corrections_bytes(paper: Paper, corrections: Corrections) -> bytes:
    """JSON, with each correction on a line of its own."""
    head = msgspec.json.encode(_Saved(FORMAT_VERSION, paper.code, ())).removesuffix(b"]}")
    return b"%b\n%b\n]}\n" % (head, b",\n".join(map(msgspec.json.encode, corrections)))
