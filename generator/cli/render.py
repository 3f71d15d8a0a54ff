"""`examsmith render`."""

from pathlib import Path
from typing import Any

import click

from ..api.rendering import render, warn_of_corrections
from ..api.writing import read_record
from . import options
from .deliver import Delivery
from .options import option
from .output import progress
from .shell import Command


@click.command("render", cls=Command)
@click.argument("record", type=click.Path(path_type=Path))
@option("--roster", type=click.Path(path_type=Path), metavar="FILE", help="workspace.roster_help")
@option("--versions", type=int, metavar="N", help="workspace.versions_help")
@option("--new-numbers", is_flag=True, help="workspace.new_numbers_help")
@options.title
@option("--date", metavar="TEXT", help="cli.date")
@options.formats("exam.render_format_help")
@options.practice
@options.page
@options.layout
@options.room
@options.tables
@options.seed
@option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
@options.bank
@options.out
@options.force
def command(record: Path, bank: tuple[Path, ...], **asked: Any) -> None:
    paper = read_record(record)
    delivery = Delivery(asked, default_format="pdf" if paper.exam else "html")
    new = render(paper, bank=bank, progress=progress("cli.drawing"), **asked)
    warn_of_corrections(record, paper, new)
    delivery.deliver(new)
