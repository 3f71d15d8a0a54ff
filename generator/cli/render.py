"""`examsmith render`."""

from pathlib import Path

import click

from ..api.writing import read_record
from . import options
from .deliver import chosen_formats, deliver
from .shell import Command


@click.command("render", cls=Command)
@click.argument("record", type=click.Path(path_type=Path))
@options.formats("exam.render_format_help")
@options.practice
@options.page
@options.option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
@options.out
@options.force
def command(
    record: Path, format: tuple[str, ...], practice: bool, out: str, page: str, force: bool
) -> None:
    paper = read_record(record)
    formats = chosen_formats(format, practice, default="pdf" if paper.exam else "html")
    deliver(paper, formats, out, page, force)
