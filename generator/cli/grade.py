"""`examsmith grade`."""

from pathlib import Path

import click

from ..api.grading import grade, marks_data, marks_files, write_marks
from ..marking.model import Marks
from ..paper.versions import one_line
from ..writers.report import words
from . import options
from .options import option
from .output import print_bytes, print_files, print_json, progress
from .shell import LANG, Command, word

_SHOWN_MISTAKES = 3
_FILE = click.Path(path_type=Path)


@click.command("grade", cls=Command)
@click.argument("record", type=_FILE)
@click.argument("responses", type=_FILE)
@option("--swapped", is_flag=True, help="grade.swapped_help")
@option(
    "--format", default="text", type=click.Choice(["text", "json"], False), help="grade.format_help"
)
@option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
@option("--bank", multiple=True, type=_FILE, metavar="DIR", help="grade.bank_help")
@option("-o", "--out", type=click.Path(), metavar="DIR", help="cli.out")
@options.force
def command(
    record: Path,
    responses: Path,
    swapped: bool,
    format: str,
    bank: tuple[Path, ...],
    out: str | None,
    force: bool,
) -> None:
    marks = grade(record, responses, swapped=swapped, progress=progress("grade.marking"))
    for notice in words.notices(marks, LANG.get()):
        click.echo(notice, err=True)
    files = []
    if out != "-" and (out or format == "text"):
        report = progress("cli.writing")
        files = write_marks(marks, out or "output", bank=bank, force=force, progress=report)
    if format == "json":
        print_json(marks_data(marks))
    elif out == "-":
        print_bytes(next(marks_files(marks)).chunks)
    else:
        _print_summary(marks)
        print_files(files)


def _print_summary(marks: Marks) -> None:
    click.echo(words.summary(marks, LANG.get()))
    if marks.mistakes:
        click.echo(f"{word('grade.mistakes')}:")
    for mistake in marks.mistakes[:_SHOWN_MISTAKES]:
        share = word("grade.made_by", count=len(mistake.students), offered=mistake.offered)
        click.echo(f"  {one_line(mistake.name)} ({share})")
    click.echo()
