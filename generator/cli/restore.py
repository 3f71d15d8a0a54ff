"""`examsmith restore`."""

from pathlib import Path

import click

from ..api.backups import restore
from . import options
from .output import print_files
from .shell import Command


@click.command("restore", cls=Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.workspace
@options.option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
def command(file: Path, workspace: Path | None) -> None:
    if replaced := restore(file, workspace=workspace):
        print_files([("replaced", replaced)])
