"""`examsmith refit`, for those who edit the built-in bank."""

import click

from ..bank.catalogue import built_in_bank
from ..bank.search import select
from ..checking.refit import is_current, refit
from . import options
from .shell import Command


@click.command("refit", cls=Command)
@options.what
def command(what: tuple[str, ...]) -> None:
    bank = built_in_bank()
    names = dict.fromkeys(source.file.id for source in select(bank, what)) if what else bank.paths
    for name in names:
        bank.validate(name)
        if not is_current(bank, name):
            refit(bank, name)
            click.echo(name)
