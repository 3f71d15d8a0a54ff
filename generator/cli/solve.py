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
@options.positive
@option("--got", metavar="VALUE", help="cli.got")
@option("--decimals", type=int, metavar="N", help="cli.decimals")
@options.text_or_json()
@options.lang
@options.bank
def command(calculation: str, inputs: tuple[str, ...], format: str, **asked: Any) -> None:
    solution = solve(calculation, options.assignments(inputs), **asked)
    if format == "json":
        print_json(solution)
    else:
        _print(solution, asked["got"])


def _print(solution: Solution, got: str | None) -> None:
    answer = plain(solution.answer.line)
    click.secho(f"{solution.title}: {answer}\n", bold=True)
    click.echo(steps_text(solution.steps))
    if got is not None:
        said = word(_verdict(solution), got=got, ids=", ".join(solution.got), answer=answer)
        click.secho("\n" + said, bold=True)
    if solution.got:
        click.echo(indent(blocks_text(solution.got_feedback), "  "))
    elif solution.mistakes and not (solution.got_is_right or solution.got_too_few_digits):
        click.echo("\n" + word("paper.common_mistakes"))
        click.echo(columns([(f"  {plain(m.line)}", m.id, m.name) for m in solution.mistakes]))


def _verdict(solution: Solution) -> str:
    if solution.got_too_few_digits:
        return "data.got_too_few_digits"
    if solution.got_is_right:
        return "cli.got_right"
    return "cli.got_found" if solution.got else "cli.got_unknown"
