"""`examsmith site`."""

from typing import Any

import click

from ..api.study_site import site
from ..errors import UserError
from . import options
from .options import option
from .output import print_files, progress_reporter
from .shell import Command


@click.command("site", cls=Command)
@options.what
@option("--title", metavar="TEXT", help="site.title_help")
@option("--url", metavar="ADDRESS", help="site.url_help")
@options.lang
@options.bank
@option(
    "-o", "--out", default="output/site", metavar="DIR", type=click.Path(), help="site.out_help"
)
@option("--force", is_flag=True, help="site.force_help")
def command(what: tuple[str, ...], out: str, **asked: Any) -> None:
    if out == "-":
        raise UserError("site.needs_folder")
    print_files(site(*what, folder=out, progress=progress_reporter("site.building"), **asked))
