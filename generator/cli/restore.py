"""`examsmith restore`."""

from pathlib import Path

import click

from ..api.backups import restore
from . import options
from .output import print_files
from .shell import Command


@click.command("restore", cls=Command)
@click.argument("file", type=options.PATH)
@options.workspace
@options.message_lang
def command(file: Path, workspace: Path | None) -> None:
    if replaced := restore(file, workspace=workspace):
        print_files([("replaced", replaced)])
