"""`examsmith list`."""

from itertools import groupby, zip_longest
from pathlib import Path

import click

from ..api.arguments import open_bank
from ..api.listing import Entry, list_exams, list_subjects, search, shortened, topic_title
from ..wording import say
from ..writers.terminal import columns
from . import options
from .output import print_json
from .shell import Command

_MOST_MENTIONS = 15  # results that have the words only in their texts
_WORDS = 70  # characters of a fixed question


@click.command("list", cls=Command)
@options.bank_name("topic", nargs=-1)
@options.text_or_json()
@options.lang
@options.bank
def command(topic: tuple[str, ...], format: str, lang: str, bank: tuple[Path, ...]) -> None:
    opened = open_bank(bank)
    entries, is_ranked, named = search(opened, " ".join(topic), lang)
    if format == "json":
        print_json(entries)
        return
    if is_ranked:
        _print_ranked(entries, named, lang)
        return
    for name, of_topic in groupby(entries, lambda entry: entry.topic):
        title = topic_title(opened, name, lang)
        click.secho(f"\n{name}" if title == name else f"\n{name}: {title}", bold=True)
        # The whole bank is listed by file, but for fixed questions; a narrower list has every id.
        rows = {e.id if topic or e.text else e.id.partition(".")[0]: e for e in of_topic}
        click.echo(
            columns([(f"  {id}", _words(entry), _kinds(entry)) for id, entry in rows.items()])
        )
    for exam, title in list_exams(lang).items() if not topic else ():
        click.secho(f"\n{exam}: {title}", bold=True)
        click.echo(columns([(f"  {one.id}", one.title) for one in list_subjects(exam, lang)]))


def _print_ranked(entries: list[Entry], named: int, lang: str) -> None:
    """Where neighbouring results matched the same text, that text is printed once."""
    shown = entries[: named + _MOST_MENTIONS]
    lines = columns([(one.id, _words(one), one.topic, _kinds(one)) for one in shown]).split("\n")
    for line, entry, following in zip_longest(lines, shown, shown[1:]):
        click.echo(line)
        is_repeated = following and (following.title, following.match) == (entry.title, entry.match)
        if entry.match and not is_repeated and entry.match not in line:
            click.secho(f"    {entry.match}", dim=True)
    if more := len(entries) - len(shown):
        click.echo("\n" + say("errors.more_matches", lang, count=more))


def _words(entry: Entry) -> str:
    return shortened(entry.text, _WORDS) if entry.text else " ".join(entry.title.split())


def _kinds(entry: Entry) -> str:
    return " ".join(filter(None, [*entry.kinds, entry.difficulty]))
