"""What the drill prints."""

import re
import shutil
import sys
from collections.abc import Iterator
from textwrap import indent
from typing import Any
from unicodedata import east_asian_width

import click

from ..document.text import plain
from ..document.tree import Blocks, Step
from ..practice.attempt import Result
from ..practice.sitting import Sitting
from ..question.checkpoints import Checkpoint, StepVerdict
from ..question.model import Question
from ..writers.labels import marks
from ..writers.terminal import blocks_text, steps_text
from .shell import LANG, word

_WIDEST = 100
_LEAD = re.compile(r" +([A-E]\) |[①-⑤|] |\d+\. )?")  # An indent, and an item's mark.


def show_question(question: Question, number: str) -> None:
    heading = [word("drill.question", number=number), question.title]
    say("\n" + " · ".join([*heading, word(f"drill.{question.difficulty}")]), bold=True)
    for block in question.body:
        say("\n" + blocks_text((block,)))
    listed = [f"  {_mark(i)} {plain(option.line)}\n" for i, option in enumerate(question.options)]
    say("".join(["\n", *listed]) if listed else "")


def show_hint(hint: Step | None, number: int) -> None:
    if hint:
        say(f"{word('drill.hint', number=number)}: {plain(hint.say)}", fg="cyan")
        _indented(hint.blocks)
    else:
        say(word("drill.no_hint"))


def show_checkpoint(checkpoint: Checkpoint | None) -> None:
    if checkpoint is None:
        say(word("drill.last_step"), fg="cyan")
        return
    for step in checkpoint.given:
        say(plain(step.say))
        _indented(step.blocks)
    place = word("drill.step", number=checkpoint.number, of=checkpoint.of)
    say(f"{place} · {plain(checkpoint.ask)}", fg="cyan")


def show_verdict(verdict: StepVerdict) -> None:
    if verdict.right:
        say(word("drill.right"), fg="green")
    else:
        say(word("drill.step_wrong", number=verdict.checkpoint.number), fg="red", bold=True)
        _indented(verdict.diagnosis)
        say(word("drill.go_on_from"))
        _indented(verdict.working)
    click.echo()


def show_result(question: Question, result: Result) -> None:
    is_wrong = result.outcome == "wrong"
    say("\n" + word(f"drill.{result.outcome}"), fg="red" if is_wrong else "green", bold=True)
    _indented(result.diagnosis)
    if is_wrong:
        mark = _mark(question.key) + " " if question.options else ""
        say("\n" + word("drill.key", answer=mark + plain(question.answer.line)), bold=True)
    if question.options and (why := question.options[question.key].feedback) != result.diagnosis:
        _indented(why)
    if is_wrong and question.steps:
        say("\n" + word("drill.working"), bold=True)
        say(indent(steps_text(question.steps), "  "))


def show_summary(sitting: Sitting) -> None:
    tally = sitting.marks
    key = "summary_helped" if tally["helped"] else "summary" if tally else "summary_none"
    counts = {"right": tally["right"] + tally["helped"], "helped": tally["helped"]}
    say("\n" + word(f"drill.{key}", answered=tally.total(), **counts), bold=True)
    if tally:
        say(word("drill.see_progress"), dim=True)


def _mark(position: int) -> str:
    mark = marks(LANG.get())[position]
    return mark + ")" * mark.isascii()


def _indented(blocks: Blocks) -> None:
    if blocks:
        say(indent(blocks_text(blocks), "  "))


def say(text: str, **style: Any) -> None:
    """On a screen, long lines break between words."""
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns - 1, _WIDEST)
        text = "\n".join(part for line in text.split("\n") for part in _wrapped(line, width))
    click.secho(text, **style)


def _wrapped(line: str, width: int) -> Iterator[str]:
    """`textwrap` would count a Korean letter as one cell."""
    lead = _LEAD.match(line)
    part = lead[0] if lead else ""
    hanging = " " * len(part)
    for piece in re.findall(r" *[^ ]+", line[len(part) :]):
        if len(part) > len(hanging) and _cells(part + piece) > width:
            yield part
            part, piece = hanging, piece.lstrip()
        part += piece
    yield part


def _cells(text: str) -> int:
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text)
