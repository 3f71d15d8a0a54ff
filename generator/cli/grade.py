"""`examsmith grade`."""

from pathlib import Path

import click

from ..api.grading import grade, marks_data, marks_files, write_marks
from ..errors import Problems, UserError
from ..marking.model import Marks
from ..paper.versions import one_line
from ..writers.report import words
from ..writers.report.files import page_names
from . import options
from .options import option
from .output import print_bytes, print_files, print_json, progress
from .shell import LANG, Command, word

_SHOWN_MISTAKES = 3
_SHEETS = (".xlsx", ".csv", ".tsv")
_SWAPS = ("grade.not_theirs", "grade.not_on_roster")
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
    marks = _marks(record, responses, swapped)
    for notice in words.notices(marks, LANG.get()):
        click.echo(notice, err=True)
    files = []
    if out != "-" and (out or format == "text"):
        report = progress("cli.writing")
        files = write_marks(marks, out or "output", bank=bank, force=force, progress=report)
    if folder := dict(files).get("feedback"):
        _name_old_pages(marks, folder)
    if format == "json":
        print_json(marks_data(marks))
    elif out == "-":
        print_bytes(next(marks_files(marks)).chunks)
    else:
        _print_summary(marks)
        print_files(files)


def _marks(record: Path, responses: Path, swapped: bool) -> Marks:
    if record.suffix.lower() in _SHEETS:
        raise UserError("grade.record_first", path=record)
    try:
        return grade(record, responses, swapped=swapped, progress=progress("grade.marking"))
    except Problems as error:
        # The web app shows the same faults, so only here is the flag named.
        causes = [problem.values.get("problem") for problem in error.problems]
        if any(isinstance(cause, UserError) and cause.key in _SWAPS for cause in causes):
            raise Problems([error, UserError("grade.swapped_hint")]) from None
        raise


def _name_old_pages(marks: Marks, folder: Path) -> None:
    """A student who was renamed, removed or found absent still has the page of an earlier run."""
    ours = {Path(page).name.casefold() for page in page_names(marks.students) if page}
    if old := sorted(p.name for p in folder.glob("*.html") if p.name.casefold() not in ours):
        click.echo(word("grade.old_pages", path=folder, names=", ".join(old)), err=True)


def _print_summary(marks: Marks) -> None:
    click.echo(words.summary(marks, LANG.get()))
    if marks.mistakes:
        click.echo(f"{word('grade.mistakes')}:")
    for mistake in marks.mistakes[:_SHOWN_MISTAKES]:
        share = word("grade.made_by", count=len(mistake.students), offered=mistake.offered)
        click.echo(f"  {one_line(mistake.name)} ({share})")
    click.echo()
