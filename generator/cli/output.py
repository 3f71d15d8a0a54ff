"""What commands print: JSON, progress, and where the files went."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import click
import msgspec

from ..writers.terminal import columns, wrapped
from .shell import word
from .streams import OutputLost

_QUIET_SECONDS = 2
_BAR = 30  # characters
_WIDEST = 100  # characters of a line


def show(text: str, **style: Any) -> None:
    """Prints text. On a screen, long lines break between words."""
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns - 1, _WIDEST)
        text = "\n".join(part for line in text.split("\n") for part in wrapped(line, width))
    click.secho(text, **style)


def quoted(argument: object) -> str:
    """For a command that we suggest, so that it can be pasted into the user's shell."""
    text = str(argument)
    if re.fullmatch(r"[\w.:/-]+", text.replace(os.sep, "/")):
        return text
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)


def print_bytes(chunks: Iterable[bytes]) -> None:
    """As they are, so that JSON is UTF-8 whatever the console's encoding."""
    for chunk in chunks:
        click.echo(chunk, nl=False)


def print_json(value: object) -> None:
    print_bytes([msgspec.json.encode(value), b"\n"])


def print_files(files: Iterable[tuple[str, Path]], *more: tuple[str, str]) -> None:
    rows = [(word(f"roles.{role}"), str(path)) for role, path in files]
    with suppress(OutputLost):  # The files are written, whether or not anyone reads this.
        click.echo(columns([(f"{label}:", text) for label, text in (*rows, *more)]))


def progress_reporter(key: str, with_bar: bool = False) -> Callable[[int, int], None]:
    """Reports on standard error, but only once a job has run for a while."""
    live = sys.stderr.isatty()
    due = monotonic() + (0.5 if live else _QUIET_SECONDS)
    shown = False

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if monotonic() >= due or (shown and done == total):
            due, shown = monotonic() + (0.1 if live else _QUIET_SECONDS), True
            text = f"{word(key)} {done}/{total}"
            if with_bar:
                text += f" [{'#' * (_BAR * done // max(total, 1)):.<{_BAR}}]"
            click.echo("\r" * live + text, nl=done == total or not live, err=True)

    return report
