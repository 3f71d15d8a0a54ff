"""`examsmith backup`."""

from pathlib import Path

import click

from ..api.backups import backup
from . import options
from .output import print_files
from .shell import Command


@click.command("backup", cls=Command)
@click.argument("file", type=click.Path(path_type=Path), required=False)
@options.workspace
@options.force
@options.option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
def command(file: Path | None, workspace: Path | None, force: bool) -> None:
    print_files([("backup", backup(file, workspace=workspace, force=force))])
