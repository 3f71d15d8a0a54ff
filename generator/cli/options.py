"""The options that several commands share."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from ..errors import UserError
from ..notices import listening
from ..wording import LANGUAGES
from ..writers.formats import FORMATS
from .shell import LANG, Option, known_language

Function = TypeVar("Function", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def option(*names: str, help: str, **settings: Any) -> Callable[[Function], Function]:
    """`help` is a key of the wording."""
    return click.option(*names, cls=Option, help=help, **settings)


def named(*choices: str) -> dict[str, Any]:
    """Settings for an option that takes one of some names. The library checks the name."""
    return {
        "metavar": "|".join(choices) if len(choices) < 4 else "NAME",
        "shell_complete": lambda _, __, begun: [c for c in choices if c.startswith(begun)],
    }


def assignments(arguments: Sequence[str]) -> dict[str, str]:
    """Reads NAME=VALUES arguments, joining what a shell split at spaces: `actual=12, 25, 35`."""
    given: dict[str, str] = {}
    name = None
    for argument in filter(None, re.sub(r"\0=", "=", "\0".join(arguments)).split("\0")):
        if "=" in argument:
            name, _, values = argument.partition("=")
            if name in given:
                raise UserError("errors.given_twice", name=name)
            given[name] = values
        elif name is None:
            raise UserError("errors.not_an_assignment", text=argument)
        else:  # The space is kept: it tells `12,500, 25,300` from four numbers.
            given[name] += f" {argument}"
    return {name: values.strip().rstrip(", ") for name, values in given.items()}


def _bank_names(_: click.Context, __: click.Parameter, begun: str) -> list[str]:
    from ..api.arguments import open_bank

    with listening(lambda _: None):  # A warning would land in the middle of the typed line.
        bank = open_bank(())
    return [name for name in (*bank.topics, *bank.paths) if name.startswith(begun)]


def bank_name(name: str, **settings: Any) -> Callable[[Function], Function]:
    """An argument that a shell completes with the bank's topics and ids."""
    return click.argument(name, shell_complete=_bank_names, **settings)


what = bank_name("what", nargs=-1)
lang = option(
    "--lang", default=LANG.get, help="cli.lang", callback=known_language, **named(*LANGUAGES)
)
# For a command whose files have a language already. The shell has read it, for `LANG`.
message_lang = option(
    "--lang",
    expose_value=False,
    help="exam.messages_help",
    callback=known_language,
    **named(*LANGUAGES),
)
seed = option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="cli.seed")
bank = option("--bank", multiple=True, type=PATH, metavar="DIR", help="cli.bank")
out = option("-o", "--out", default="output", type=click.Path(), metavar="DIR", help="cli.out")
workspace = option("--workspace", type=PATH, metavar="DIR", help="web.workspace_help")
force = option("--force", is_flag=True, help="cli.force")
page = option("--page", default="a4", help="cli.page", **named("a4", "letter"))
data = option("--data", type=click.Path(), metavar="FILE", help="data.help")
columns = option(
    "--column", "columns", multiple=True, metavar="INPUT=HEADER", help="data.column_help",
    callback=lambda _, __, texts: assignments(texts),
)  # fmt: skip
positive = option("--positive", metavar="CLASS", help="data.positive_help")
practice = option("--practice", is_flag=True, help="cli.practice")
versions = option("--versions", type=int, metavar="N", help="cli.versions")
tables = option("--tables", is_flag=True, help="tables.help")
title = option("--title", metavar="TEXT", help="cli.title")
course = option("--course", metavar="TEXT", help="cli.course")
teacher = option("--teacher", metavar="TEXT", help="cli.teacher")
date = option("--date", metavar="TEXT", help="cli.date")
option_count = option("--options", type=int, metavar="2..5", help="cli.option_count")
layout = option("--layout", default="auto", help="cli.layout", **named("auto", "compact", "wide"))
room = option(
    "--room", default="normal", help="cli.room", **named("none", "small", "normal", "large")
)


def text_or_json(help: str = "cli.text_or_json") -> Callable[[Function], Function]:
    choice = click.Choice(["text", "json"], case_sensitive=False)
    return option("--format", default="text", type=choice, help=help)


def after(help: str) -> Callable[[Function], Function]:
    return option("--after", type=PATH, metavar="RECORD", multiple=True, help=help)


def formats_and_look(format_help: str) -> Callable[[Function], Function]:
    formats = option("--format", multiple=True, help=format_help, **named(*FORMATS))
    return together(formats, practice, page, layout, room)


def of_a_paper(format_help: str) -> Callable[[Function], Function]:
    """The options of every command that draws a paper and writes it."""
    header = title, course, teacher, date
    look = formats_and_look(format_help)
    return together(option_count, *header, tables, look, seed, lang, bank, out, force)


def of_a_later_paper(format_help: str) -> Callable[[Function], Function]:
    """The options of a command that draws a paper from an earlier one, and writes it."""
    look = formats_and_look(format_help)
    return together(title, date, look, seed, bank, out, force)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def add(command: Function) -> Function:
        for one in reversed(decorators):  # Innermost first, as decorators are.
            command = one(command)
        return command

    return add
