"""`examsmith refit`, for those who edit the built-in bank."""

from functools import partial

import click

from ..bank.catalogue import built_in_bank
from ..bank.search import select
from ..checking.refit import is_current, refit
from ..parallel import in_processes
from . import options
from .shell import Command


@click.command("refit", cls=Command)
@options.what
def command(what: tuple[str, ...]) -> None:
    bank = built_in_bank()
    names = dict.fromkeys(source.file.id for source in select(bank, what)) if what else bank.paths
    for name in names:
        bank.validate(name)
    stale = [name for name in names if not is_current(bank, name)]
    for name, _ in zip(stale, in_processes(partial(refit, bank), stale), strict=True):
        click.echo(name)
