"""`examsmith render`."""

from pathlib import Path
from typing import Any

import click

from ..api.rendering import render, warn_of_corrections
from ..api.writing import read_record
from . import options
from .deliver import Delivery
from .options import option
from .output import progress_reporter
from .shell import Command


@click.command("render", cls=Command)
@click.argument("record", type=options.PATH)
@option("--roster", type=options.PATH, metavar="FILE", help="workspace.roster_help")
@option("--versions", type=int, metavar="N", help="workspace.versions_help")
@option("--new-numbers", is_flag=True, help="workspace.new_numbers_help")
@options.title
@options.date
@options.formats_and_look("exam.render_format_help")
@options.tables
@options.seed
@options.message_lang
@options.bank
@options.out
@options.force
def command(record: Path, bank: tuple[Path, ...], **asked: Any) -> None:
    paper = read_record(record)
    delivery = Delivery(asked, default_format="pdf" if paper.exam else "html")
    new = render(paper, bank=bank, progress=progress_reporter("cli.drawing"), **asked)
    warn_of_corrections(record, paper, new)
    delivery.deliver(new)
