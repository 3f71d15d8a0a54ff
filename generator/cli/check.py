"""`examsmith check`."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import click

from ..api.checking import check
from ..checking.guessing import rule_name
from ..checking.trial import DRAWS, Trial
from ..errors import UserError
from ..paper.model import Paper
from ..writers.files import File, save
from ..writers.html.paper import preview
from ..writers.terminal import columns
from . import options
from .options import option
from .output import print_files, print_json, progress_reporter
from .shell import LANG, Command, word


@click.command("check", cls=Command)
@options.bank_name("what", nargs=-1, metavar="[PATH or WHAT]...")
@option("--draws", type=int, default=DRAWS, metavar="N", help="cli.draws")
@options.text_or_json()
@options.lang
@options.bank
@options.out
def command(what: tuple[str, ...], format: str, out: str, **asked: Any) -> None:
    report = check(*what, progress=progress_reporter("cli.checking"), **asked)
    if format == "json":
        print_json({"trials": report.trials, "problems": report.problems})
    elif report.trials:
        heads = word("checking.columns").split("|")
        click.echo(columns([heads, *map(_row, report.trials)]))
        if advice := dict.fromkeys(line for trial in report.trials for line in trial.advice):
            click.echo("\n".join([word("checking.advice"), *advice]))
    if report.preview and format != "json" and out != "-":
        print_files(save([_preview(report.preview)], Path(out)))
    if report.problems:
        listed = "\n".join(report.problems)
        raise UserError("checking.problems", count=len(report.problems), listed=listed)
    if format != "json":
        click.echo(word("checking.passed"))


def _row(trial: Trial) -> list[str]:
    best = "-"
    if trial.best_rule:
        best = f"{trial.best_score:.1%} {rule_name(trial.best_rule).message(LANG.get())}"
    counts = (trial.draws, trial.failed, trial.equal_options)
    return [trial.skill, trial.kind, str(trial.options or "-"), *map(str, counts), best]


def _preview(paper: Paper) -> File:
    """Named after its content, so that a preview of an edited file replaces nothing."""
    page = preview(paper)
    subject = paper.name.removesuffix(paper.code)
    return File("preview", f"{subject}{sha256(page).hexdigest()[:6]}-preview.html", [page])
