"""`examsmith scan`."""

from pathlib import Path

import click

from ..api.scan_to_folder import scan
from ..errors import UserError
from . import options
from .options import option
from .output import print_files, print_json, progress_reporter, quoted
from .shell import LANG, Command, word


@click.command("scan", cls=Command)
@click.argument("record", type=options.PATH)
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="FILE_OR_FOLDER...")
@option("--roster", type=options.PATH, metavar="FILE", help="scan.roster_help")
@options.text_or_json("scan.format_help")
@options.message_lang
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
    is_only_printed = out == "-" or (is_json and not out)
    folder = None if is_only_printed else out or "output"
    found = scan(
        record, files, roster=roster, folder=folder, force=force, lang=LANG.get(),
        progress=progress_reporter("scan.reading", with_bar=True),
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
    grade = f"examsmith grade {quoted(record)} {quoted(found.responses)}"
    click.echo(f"\n{word('scan.next_settle' if found.flags else 'scan.next_grade')}\n  {grade}")
