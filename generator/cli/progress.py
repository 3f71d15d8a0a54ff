"""`examsmith progress`."""

from typing import Any

import click

from ..api.studying import Progress, TopicProgress, progress
from ..writers.terminal import columns
from . import options
from .output import print_json, show
from .shell import Command, word

_BAR = 10
_MOST_DUE = 8


@click.command("progress", cls=Command)
@options.text_or_json()
@options.lang
@options.bank
def command(format: str, **asked: Any) -> None:
    report = progress(**asked)
    if format == "json":
        print_json(report)
    elif report.answered:
        _print(report)
    else:
        show(word("drill.nothing_yet"))


def _print(report: Progress) -> None:
    heads = [word(f"drill.{key}") for key in ("topic", "mastery", "started", "correct", "due")]
    started = [topic for topic in report.topics if topic.started]
    head, _, rows = columns([heads, *map(_row, started)]).partition("\n")
    click.secho(head, bold=True)
    click.echo(rows)
    if untouched := len(report.topics) - len(started):
        show(word("drill.untouched", count=untouched), dim=True)
    if report.mistakes:
        show("\n" + word("drill.mistakes"), bold=True)
    for mistake in report.mistakes:
        note = "" if mistake.open else " " + word("drill.overcome")
        show(f"  {word('drill.times', count=mistake.made)} {mistake.title}: {mistake.name}{note}")
    if report.due:
        show("\n" + word("drill.due_now", count=len(report.due)), bold=True)
        for skill in report.due[:_MOST_DUE]:
            show(f"  {skill.title}")
        if more := len(report.due[_MOST_DUE:]):
            show("  " + word("drill.and_more", count=more))
    elif report.later:
        soonest = report.later[0]
        time = f"{soonest.due.astimezone():%Y-%m-%d %H:%M}"
        show("\n" + word("drill.next_due", title=soonest.title, time=time))
    if report.elsewhere:
        show("\n" + word("drill.elsewhere", count=len(report.elsewhere)))
    click.secho("\n" + word("drill.history", path=report.history), dim=True)


def _row(topic: TopicProgress) -> list[str]:
    bar = ("#" * round(topic.mastery * _BAR)).ljust(_BAR, ".")
    return [
        topic.title,
        f"{bar} {topic.mastery:4.0%}",
        f"{topic.started}/{topic.skills}",
        f"{topic.correct}/{topic.answered}",
        str(topic.due or "-"),
    ]
