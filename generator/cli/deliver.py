"""The end of every command that makes a paper: save it, or print it."""

from collections.abc import Sequence

import click

from ..api.arguments import one_of, several
from ..api.writing import paper_files, write
from ..errors import UserError
from ..paper.model import Paper
from ..writers.formats import FORMATS
from .output import print_bytes, print_files, progress
from .shell import word


def chosen_formats(given: Sequence[str], practice: bool, default: str) -> list[str]:
    """Checked now, so that a misspelt one does not cost a long job."""
    names = [one_of("format", name, FORMATS) for name in several(given)]
    return [*names, "practice"] if practice else names or [default]


def deliver(paper: Paper, formats: Sequence[str], out: str, page: str, force: bool) -> None:
    if out != "-":
        report = progress("cli.writing")
        files = write(paper, out, format=formats, page=page, force=force, progress=report)
        print_files(files, (word("cli.seed_label"), str(paper.seed)))
    elif len(formats) > 1:
        raise UserError("cli.one_format")
    else:
        print_bytes(next(paper_files(paper, formats, page)).chunks)
        click.echo(f"{word('cli.seed_label')}: {paper.seed}", err=True)
