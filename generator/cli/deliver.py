"""The end of every command that makes a paper: save it, or print it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..api.writing import Paper, format_names, paper_files, settings_of, write
from ..errors import UserError
from .output import print_bytes, print_files, progress_reporter
from .shell import word


class Delivery:
    """Removes the output options from `options`, and checks them before a long job starts."""

    def __init__(self, options: dict[str, Any], default_format: str) -> None:
        names = format_names(options.pop("format"))
        self.formats = (
            [*names, "practice"] if options.pop("practice") else names or [default_format]
        )
        self._look = {name: options.pop(name) for name in ("page", "layout", "room")}
        self._settings = settings_of(**self._look)
        self._out, self._force = options.pop("out"), options.pop("force")
        self._bank: Sequence[Path] | None = options.get("bank")
        if self._out == "-" and len(self.formats) > 1:
            raise UserError("cli.one_format")

    def deliver(self, paper: Paper) -> None:
        if self._out == "-":
            print_bytes(next(paper_files(paper, self.formats, self._settings))[1].chunks)
            click.echo(f"{word('cli.seed_label')}: {paper.seed}", err=True)
            return
        files = write(
            paper, self._out, format=self.formats, bank=self._bank, force=self._force,
            progress=progress_reporter("cli.writing"), **self._look,
        )  # fmt: skip
        print_files(files, (word("cli.seed_label"), str(paper.seed)))
