"""`examsmith import`."""

from pathlib import Path

import click

from ..api.importing import import_questions
from ..api.starters import default_folder
from ..errors import UserError
from . import options
from .options import option
from .output import print_files, print_json, progress_reporter, quoted
from .shell import Command, word

_MOST_LISTED = 12  # files


@click.command("import", cls=Command)
@click.argument("file", type=click.Path())
@option("--bank", type=click.Path(), metavar="DIR", help="importing.bank_help")
@option("--mine", is_flag=True, help="mine.help")
@option("--name", metavar="NAME", help="importing.name_help")
@options.text_or_json()
@options.lang
def command(
    file: str, bank: str | None, mine: bool, name: str | None, format: str, lang: str
) -> None:
    if mine and bank:
        raise UserError("mine.one_place", option="--bank")
    bank = str(default_folder()) if mine else bank or "."
    done = import_questions(
        file, bank, name=name, lang=lang, progress=progress_reporter("importing.working")
    )
    if format == "json":
        print_json(
            {
                "files": list(map(str, done.files)),
                "questions": done.questions,
                "name": done.name,
                "left_out": done.left_out,
                "changed": done.changed,
                "notes": done.notes and str(done.notes),
            }
        )
        return
    files = [("question", path) for path in done.files[:_MOST_LISTED]]
    if rest := len(done.files) - len(files):
        files.append(("question", Path(word("importing.more_files", count=rest))))
    print_files([*files, *([("import-notes", done.notes)] if done.notes else [])])
    folder, count = quoted(bank), min(len(done.questions), 10)
    click.echo(
        word("mine.next" if mine else "importing.next", folder=folder, name=done.name, n=count)
    )
