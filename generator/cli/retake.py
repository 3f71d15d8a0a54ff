"""`examsmith retake`."""

from pathlib import Path
from typing import Any

import click

from ..api.redrawing import retake
from . import options
from .deliver import Delivery
from .grade import marked, of_a_marking
from .options import option
from .output import progress_reporter
from .shell import Command


@click.command("retake", cls=Command)
@of_a_marking
@option("--below", type=float, metavar="PERCENT", help="redraw.below_help")
@option("--absent", is_flag=True, help="redraw.absent_help")
@option("--repeat-fixed", is_flag=True, help="redraw.repeat_fixed_help")
@options.after("redraw.after_help")
@option("--versions", type=int, metavar="N", help="redraw.versions_help")
@options.of_a_later_paper("exam.format_help")
def command(record: Path, responses: Path, swapped: bool, confirm: bool, **asked: Any) -> None:
    delivery = Delivery(asked, default_format="pdf")
    with marked(record, responses, swapped, confirm) as marks:
        delivery.deliver(retake(marks, progress=progress_reporter("cli.drawing"), **asked))
