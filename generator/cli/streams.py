"""Standard input, output and error, which may be closed, full or unable to encode a letter."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from typing import Any, TextIO

from ..errors import UserError

_BROKEN_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second.


class OutputLost(UserError):
    """Standard output cannot be written."""


class ReaderLeft(OutputLost):
    """The program at the other end of a pipe, such as `head`, has closed it. No error is shown."""


class _Output(io.FileIO):
    """After one failure it discards what it is given. Only standard output's is reported."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _redirect_to_null(self.fileno(), os.O_WRONLY)
            if self.fileno() == 1:
                lost = ReaderLeft if error.errno in _BROKEN_PIPE else OutputLost
                raise lost("writing.no_output", detail=error) from None
            return len(data)


def prepare_streams() -> None:
    """Closed input is empty, and a job carries on without standard error."""
    codecs.register_error("nearest", _nearest)
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:  # Otherwise the next file to be opened would get its descriptor.
            _redirect_to_null(descriptor, os.O_RDONLY)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.FileIO(0, closefd=False), "utf-8")
    sys.stdout, sys.stderr = _guarded(sys.stdout, 1), _guarded(sys.stderr, 2)


def _redirect_to_null(descriptor: int, mode: int) -> None:
    if (opened := os.open(os.devnull, mode)) != descriptor:
        os.dup2(opened, descriptor)
        os.close(opened)


def _guarded(stream: TextIO | None, descriptor: int) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="nearest")
        return stream
    output = io.BufferedWriter(_Output(descriptor, "w", closefd=False))
    encoding = stream.encoding if stream else "utf-8"
    if not "가".encode(encoding, "ignore"):  # A Western code page would lose Korean names.
        encoding = "utf-8"
    return io.TextIOWrapper(output, encoding, "nearest", line_buffering=True)


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """For a console, such as a Korean Windows one, that lacks some of our signs."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    signs = {"−": "-", "≈": "~", "\u0302": "^", "\u0304": "_bar", "⋮": ":", "‖": "||"}
    letters = unicodedata.normalize("NFKD", error.object[error.start])
    return "".join(signs.get(c, c if c.isascii() else "?") for c in letters), error.start + 1
