"""`examsmith solve`."""

from textwrap import indent
from typing import Any

import click

from ..api.solving import solve
from ..document.text import plain
from ..question.solution import Solution
from ..writers.terminal import blocks_text, columns, steps_text
from . import options
from .options import option
from .output import print_json
from .shell import Command, word


@click.command("solve", cls=Command)
@options.bank_name("calculation")
@click.argument("inputs", nargs=-1, metavar="NAME=VALUES...")
@options.data
@options.columns
@option("--got", metavar="VALUE", help="cli.got")
@option("--decimals", type=int, metavar="N", help="cli.decimals")
@options.text_or_json
@options.lang
@options.bank
def command(calculation: str, inputs: tuple[str, ...], format: str, **asked: Any) -> None:
    solution = solve(calculation, options.assignments(inputs), **asked)
    if format == "json":
        print_json(solution)
    else:
        _print(solution, asked["got"])


def _print(solution: Solution, got: str | None) -> None:
    click.secho(f"{solution.title}: {plain(solution.answer.line)}\n", bold=True)
    click.echo(steps_text(solution.steps))
    if got is not None:
        found = (
            "got_right" if solution.got_is_right else "got_found" if solution.got else "got_unknown"
        )
        click.secho("\n" + word(f"cli.{found}", got=got, ids=", ".join(solution.got)), bold=True)
    if solution.got:
        click.echo(indent(blocks_text(solution.got_feedback), "  "))
    elif solution.mistakes and not solution.got_is_right:
        click.echo("\n" + word("paper.common_mistakes"))
        click.echo(columns([(f"  {plain(m.line)}", m.id, m.name) for m in solution.mistakes]))
