"""`examsmith exam`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from ..api.exams import exam
from ..bank.catalogue import built_in_bank
from ..errors import UserError
from ..paper.blueprint import blueprint_paths
from ..writers.formats import check_export_size, usual_versions
from . import options
from .deliver import chosen_formats, deliver
from .options import option
from .output import progress
from .shell import Command


def _names(_: click.Context, __: click.Parameter, begun: str) -> list[str]:
    return [name for name in blueprint_paths(built_in_bank()) if name.startswith(begun)]


@click.command("exam", cls=Command)
@click.argument("blueprint", shell_complete=_names)
@options.versions
@option("--roster", type=click.Path(path_type=Path), metavar="FILE", help="exam.roster_help")
@options.of_a_paper("exam.format_help")
def command(
    blueprint: str,
    versions: int | None,
    roster: Path | None,
    format: tuple[str, ...],
    practice: bool,
    out: str,
    page: str,
    force: bool,
    **asked: Any,
) -> None:
    if roster and versions is not None:
        raise UserError("exam.versions_and_roster")
    formats = chosen_formats(format, practice, default="pdf")
    if versions is None:
        versions = 1 if roster else usual_versions(formats)
    report, fits = progress("cli.drawing"), partial(check_export_size, formats=formats)
    paper = exam(blueprint, versions=versions, roster=roster, progress=report, fits=fits, **asked)
    deliver(paper, formats, out, page, force)
