"""`examsmith drill`."""

import sys
from contextlib import suppress
from typing import Any

import click

from ..api.studying import drill
from ..bank.schema import KINDS, LEVELS
from ..practice.attempt import AskAgainError, Attempt
from ..practice.sitting import ExhaustedError, Sitting
from . import drill_screen as screen
from . import options
from .options import named, option
from .shell import LANG, Command, word

# Each is also known by its word, and by what its key types on a Korean keyboard.
_HINT, _STEPS = ("h", "hint", "ㅗ"), ("s", "steps", "ㄴ")
_SKIP, _QUIT = ("n", "skip", "ㅜ"), ("q", "quit", "ㅂ")


@click.command("drill", cls=Command)
@options.what
@option("-n", type=click.IntRange(1), metavar="N", help="drill.n")
@option("--steps", is_flag=True, help="drill.steps")
@option("--kind", multiple=True, help="cli.kind", **named(*KINDS))
@option("--difficulty", help="drill.difficulty", **named(*LEVELS))
@option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="drill.seed")
@options.lang
@options.bank
def command(
    what: tuple[str, ...], n: int | None, steps: bool, kind: tuple[str, ...], **asked: Any
) -> None:
    kinds = kind or (("number", "choice") if steps else ())
    sitting = drill(*what, kind=kinds, text_only=True, **asked)
    try:
        with suppress(click.Abort, KeyboardInterrupt):
            _sit(sitting, n, steps)
    except ExhaustedError as error:
        if n:
            raise
        screen.say("\n" + error.message(LANG.get()))
    finally:
        if sitting.asked:
            screen.show_summary(sitting)


def _sit(sitting: Sitting, count: int | None, steps: bool) -> None:
    while True:
        attempt = sitting.next()
        if sitting.asked == 1:
            screen.say(word("drill.keys"), dim=True)
        number = sitting.marks.total() + 1
        screen.show_question(attempt.question, f"{number}/{count}" if count else str(number))
        if steps:
            attempt.start_steps()
        _converse(attempt)
        if sitting.marks.total() == count:
            return
        # Someone at a keyboard wants to read the working before the next question scrolls it away.
        if attempt.result and sys.stdin.isatty():
            _read("\n" + word("drill.go_on"))


def _converse(attempt: Attempt) -> None:
    """Until the question is answered or skipped."""
    announced = None
    while True:
        checkpoint = attempt.checkpoint
        if checkpoint != announced:
            screen.show_checkpoint(announced := checkpoint)
        text = _read(word("drill.prompt_value" if checkpoint else "drill.prompt"))
        try:
            if text.lower() in _SKIP:
                return
            if text in ("", "?"):
                screen.say(word("drill.keys"), dim=True)
            elif text.lower() in _HINT:
                screen.show_hint(attempt.hint(), len(attempt.hints))
            elif text.lower() in _STEPS:
                attempt.start_steps()
                if not attempt.checkpoint:
                    screen.say(word("drill.no_steps"))
            elif checkpoint:
                screen.show_verdict(attempt.check(text))
            else:
                screen.show_result(attempt.question, attempt.answer(text))
                return
        except AskAgainError as error:
            screen.say(error.message(LANG.get()), fg="yellow")


def _read(prompt: str) -> str:
    text = ""
    # Backspace can leave half a Korean letter in a terminal's line.
    with suppress(UnicodeDecodeError):
        text = click.prompt(prompt, default="", show_default=False).strip()
    if text.lower() in _QUIT:
        raise click.Abort
    return text
