"""`examsmith follow-up`."""

from pathlib import Path
from typing import Any

import click

from ..api.redrawing import follow_up
from . import options
from .deliver import Delivery
from .grade import marked, of_a_marking
from .options import option
from .shell import Command


@click.command("follow-up", cls=Command)
@of_a_marking
@option("--each", default=3, type=int, metavar="N", help="redraw.each_help")
@options.of_a_later_paper("exam.format_help")
def command(record: Path, responses: Path, swapped: bool, confirm: bool, **asked: Any) -> None:
    delivery = Delivery(asked, default_format="pdf")
    with marked(record, responses, swapped, confirm) as marks:
        delivery.deliver(follow_up(marks, **asked))
