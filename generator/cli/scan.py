"""`examsmith scan`."""

import os
import shlex
from pathlib import Path
from subprocess import list2cmdline

import click

from ..api.scan_to_folder import scan
from ..errors import UserError
from .options import option
from .output import print_files, print_json, progress
from .shell import LANG, Command, word

_PATH = click.Path(path_type=Path)


@click.command("scan", cls=Command)
@click.argument("record", type=_PATH)
@click.argument("files", nargs=-1, required=True, type=_PATH, metavar="FILE_OR_FOLDER...")
@option("--roster", type=_PATH, metavar="FILE", help="scan.roster_help")
@option(
    "--format", default="text", type=click.Choice(["text", "json"], False), help="scan.format_help"
)
@option("--lang", expose_value=False, metavar="en|ko", help="exam.messages_help")
@option("-o", "--out", type=click.Path(), metavar="DIR", help="cli.out")
@option("--force", is_flag=True, help="scan.force_help")
def command(
    record: Path,
    files: tuple[Path, ...],
    roster: Path | None,
    format: str,
    out: str | None,
    force: bool,
) -> None:
    is_json = format == "json" or out == "-"
    folder = None if out == "-" else out or (None if is_json else "output")
    found = scan(
        record, files, roster=roster, folder=folder, force=force, lang=LANG.get(),
        progress=progress("scan.reading", with_bar=True),
    )  # fmt: skip
    if is_json:
        print_json({"sheets": found.sheets, "unread": found.unread})
    if not found.sheets:
        raise UserError("scan.none_read")
    if is_json or not found.responses:
        return
    counts = {"sheets": len(found.sheets), "flags": found.flags, "unread": len(found.unread)}
    click.echo(word("scan.summary", **counts) + "\n")
    written = {"scanned": found.responses, "review": found.review}
    print_files((role, path) for role, path in written.items() if path)
    quoted = list2cmdline if os.name == "nt" else shlex.join
    grade = quoted(["examsmith", "grade", str(record), str(found.responses)])
    click.echo(f"\n{word('scan.next_settle' if found.flags else 'scan.next_grade')}\n  {grade}")
