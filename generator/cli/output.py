"""What commands print: JSON, progress, and where the files went."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic

import click
import msgspec

from ..writers.terminal import columns
from .shell import word
from .streams import OutputLost

_QUIET_SECONDS = 2
_BAR = 30  # characters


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


def progress(key: str, with_bar: bool = False) -> Callable[[int, int], None]:
    """Reports on standard error, once a job has run long enough to make one wonder."""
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
