"""`examsmith grade`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..api.corrections import changes_of
from ..api.grading import (
    Marks,
    NotMarkedError,
    UndoFirstError,
    grading,
    marks_data,
    marks_files,
    summary,
    write_marks,
)
from ..errors import Problems, UserError
from . import options
from .options import option
from .output import print_bytes, print_files, print_json, progress_reporter
from .shell import LANG, Command

# The arguments and options of every command that starts by marking a file.
of_a_marking: Callable[[Any], Any] = options.together(
    click.argument("record", type=options.PATH),
    click.argument("responses", type=options.PATH),
    option("--swapped", is_flag=True, help="grade.swapped_help"),
    option("--confirm", is_flag=True, help="grade.confirm_help"),
    options.message_lang,
)


@click.command("grade", cls=Command)
@of_a_marking
@option("--drop", multiple=True, metavar="N", help="correct.drop_help")
@option("--accept", multiple=True, metavar="N=A,B", help="correct.accept_help")
@option("--key", multiple=True, metavar="N=B", help="correct.key_help")
@option("--full-credit", multiple=True, metavar="N", help="correct.full_credit_help")
@option("--points", multiple=True, metavar="STUDENT:N=P", help="correct.points_help")
@option("--undo", multiple=True, metavar="N", help="correct.undo_help")
@option("--gradebook", type=options.PATH, metavar="FILE", help="gradebook.help")
@option("--assignment", metavar="NAME", help="gradebook.assignment_help")
@option("--out-of", type=float, metavar="N", help="gradebook.out_of_help")
@option("--pdf", is_flag=True, help="handout.help")
@options.page
@options.text_or_json("grade.format_help")
@option("--bank", multiple=True, type=options.PATH, metavar="DIR", help="grade.bank_help")
@option("-o", "--out", type=click.Path(), metavar="DIR", help="cli.out")
@options.force
def command(
    record: Path,
    responses: Path,
    swapped: bool,
    confirm: bool,
    gradebook: Path | None,
    assignment: str | None,
    out_of: float | None,
    pdf: bool,
    page: str,
    format: str,
    bank: tuple[Path, ...],
    out: str | None,
    force: bool,
    **changes: Any,
) -> None:
    if not gradebook and (assignment or out_of is not None):
        raise UserError("gradebook.needs_file")
    if out == "-" and (gradebook or pdf):
        raise UserError("gradebook.needs_folder")
    with marked(record, responses, swapped, confirm, **changes) as marks:
        filled = None
        if gradebook:
            from ..api.handing_back import fill_gradebook

            filled = fill_gradebook(marks, gradebook, assignment=assignment, out_of=out_of)
        files = []
        if out != "-" and (out or format == "text" or filled or pdf):
            report = progress_reporter("cli.writing")
            files = write_marks(
                marks,
                out or "output",
                gradebook=filled,
                pdf=pdf,
                page=page,
                bank=bank,
                force=force,
                progress=report,
            )
    if format == "json":
        print_json(marks_data(marks))
    elif out == "-":
        print_bytes(next(marks_files(marks)).chunks)
    else:
        click.echo(summary(marks, LANG.get()) + "\n")
        print_files(files)


@contextmanager
def marked(
    record: Path, responses: Path, swapped: bool, confirm: bool, **changes: Any
) -> Iterator[Marks]:
    asked, report = changes_of(**changes), progress_reporter("grade.marking")
    try:
        with grading(record, responses, asked, swapped, confirm, progress=report) as marks:
            yield marks
    except UndoFirstError as error:
        raise Problems([error, UserError("correct.undo_hint", **error.values)]) from None
    except NotMarkedError as error:
        # The web app shows the same problems, so only here are the flags named.
        hints = {"swapped": error.has_swaps and not swapped, "confirm": error.has_doubts}
        applying = [UserError(f"grade.{flag}_hint") for flag, applies in hints.items() if applies]
        raise Problems([error, *applying]) from None
