"""`examsmith backup`."""

from pathlib import Path

import click

from ..api.backups import backup
from . import options
from .output import print_files
from .shell import Command


@click.command("backup", cls=Command)
@click.argument("file", type=options.PATH, required=False)
@options.workspace
@options.force
@options.message_lang
def command(file: Path | None, workspace: Path | None, force: bool) -> None:
    print_files([("backup", backup(file, workspace=workspace, force=force))])
