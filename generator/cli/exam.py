"""`examsmith exam`."""

from pathlib import Path
from typing import Any

import click

from ..api.exams import exam, list_blueprints
from ..api.writing import check_export_size, is_practice, usual_versions
from ..errors import UserError
from . import options
from .deliver import Delivery
from .options import option
from .output import progress_reporter
from .shell import Command


def _names(_: click.Context, __: click.Parameter, begun: str) -> list[str]:
    return [name for name in list_blueprints()[0] if name.startswith(begun)]


@click.command("exam", cls=Command, context_settings={"allow_extra_args": True})
@click.argument("blueprint", shell_complete=_names)
@options.versions
@option("--roster", type=options.PATH, metavar="FILE", help="exam.roster_help")
@options.after("exam.after_help")
@option("--subjects", metavar="A,B", multiple=True, help="exam.subjects_help")
@options.of_a_paper("exam.format_help")
def command(blueprint: str, versions: int | None, **asked: Any) -> None:
    # The shell turns `--after *.json` into one value and further arguments.
    context = click.get_current_context()
    if context.args and not asked["after"]:
        raise UserError("exam.one_blueprint", given=" ".join(context.args))
    asked["after"] += tuple(map(Path, context.args))
    delivery = Delivery(asked, default_format="pdf")
    formats = delivery.formats
    if versions is None and not asked["roster"]:
        versions = usual_versions(formats)
    paper = exam(
        blueprint,
        versions=versions,
        practice=is_practice(formats),
        progress=progress_reporter("cli.drawing"),
        fits=lambda questions, versions, _: check_export_size(questions, versions, formats),
        **asked,
    )
    delivery.deliver(paper)
