"""`examsmith worksheet`."""

from typing import Any

import click

from ..api.listing import KINDS, LEVELS
from ..api.worksheets import worksheet
from ..api.writing import check_export_size, usual_versions
from . import options
from .deliver import Delivery
from .options import named, option
from .output import progress_reporter
from .shell import Command


@click.command("worksheet", cls=Command)
@options.what
@option("-n", type=int, default=10, metavar="N", help="cli.n")
@options.versions
@option("--kind", multiple=True, help="cli.kind", **named(*KINDS))
@option("--difficulty", help="cli.difficulty", **named(*LEVELS))
@option("--mistakes", multiple=True, metavar="ID,ID", help="cli.mistakes")
@options.data
@options.columns
@options.positive
@options.of_a_paper("cli.format")
def command(what: tuple[str, ...], versions: int | None, **asked: Any) -> None:
    delivery = Delivery(asked, default_format="html")
    count = usual_versions(delivery.formats) if versions is None else versions
    check_export_size(asked["n"], count, delivery.formats)
    delivery.deliver(
        worksheet(*what, versions=count, progress=progress_reporter("cli.drawing"), **asked)
    )
