"""`examsmith new`."""

from pathlib import Path

import click

from ..api.starters import STARTERS, default_folder, save, starter_file
from ..errors import UserError
from . import options
from .options import named, option
from .output import print_bytes, print_files, quoted
from .shell import Command, word


@click.command("new", cls=Command)
@click.argument("name")
@option("--from", "model", metavar="ID", help="new.from_help")
@option("--kind", default=STARTERS[0], help="new.kind_help", **named(*STARTERS))
@option("-o", "--out", type=click.Path(), metavar="DIR", help="new.out_help")
@option("--mine", is_flag=True, help="mine.help")
@options.lang
@options.bank
@options.force
def command(
    name: str,
    model: str | None,
    kind: str,
    out: str | None,
    mine: bool,
    lang: str,
    bank: tuple[Path, ...],
    force: bool,
) -> None:
    if mine and out:
        raise UserError("mine.one_place", option="-o")
    given = Path(name.removesuffix(".toml"))
    file = starter_file(given.name, kind, model, lang, bank)
    if out == "-":
        print_bytes(file.chunks)
        return
    folder = default_folder() if mine else Path(out or (bank[0] if bank else ".")) / given.parent
    written = save([file], folder, force)
    print_files(written)
    path = written[0][1]
    click.echo(word("mine.next" if mine else "new.next", path=quoted(path), name=path.stem, n=2))
