"""`examsmith drill`: first the loop that asks and reads, then the functions that print."""

import sys
from contextlib import suppress
from textwrap import indent
from typing import Any

import click

from ..api.listing import KINDS, LEVELS
from ..api.studying import (
    AskAgainError,
    Attempt,
    Checkpoint,
    ExhaustedError,
    Result,
    Sitting,
    StepVerdict,
    drill,
)
from ..document.text import plain
from ..document.tree import Blocks, Step
from ..errors import UserError
from ..question.model import ManyOf, NumberList, OneOf, Question, WrittenAnswer
from ..writers.printing import compose
from ..writers.terminal import blocks_text, choice_text, steps_text
from . import options
from .options import named, option
from .output import show
from .shell import LANG, Command, word

# Each command is a letter, its word, or what that letter's key types on a Korean keyboard.
_HINT, _STEPS = ("h", "hint", "ㅗ"), ("s", "steps", "ㄴ")
_SKIP, _QUIT = ("n", "skip", "ㅜ"), ("q", "quit", "ㅂ")
_YES, _NO = ("y", "yes", "ㅛ", "예", "네", "o"), ("n", "no", "ㅜ", "아니요", "아니오", "x")
_COLOURS = {"wrong": "red", "partly": "yellow", "unmarked": "cyan"}


@click.command("drill", cls=Command)
@options.what
@option("-n", type=click.IntRange(1), metavar="N", help="drill.n")
@option("--steps", is_flag=True, help="drill.steps")
@option("--kind", multiple=True, help="cli.kind", **named(*KINDS))
@options.option_count
@option("--difficulty", help="drill.difficulty", **named(*LEVELS))
@option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="drill.seed")
@options.lang
@options.bank
def command(what: tuple[str, ...], n: int | None, **asked: Any) -> None:
    if sys.__stdin__ is None:
        raise UserError("drill.no_input")
    sitting = drill(*what, text_only=True, **asked)
    try:
        with suppress(click.Abort, KeyboardInterrupt):
            _sit(sitting, n)
    except ExhaustedError as error:
        if n:
            raise
        show("\n" + error.message(LANG.get()))
    finally:
        if sitting.asked:
            _show_summary(sitting)


def _sit(sitting: Sitting, count: int | None) -> None:
    while True:
        attempt = sitting.next()
        if not attempt.earlier:
            if sitting.asked == 1:
                show(word("drill.keys"), dim=True)
            number = sitting.marks.total() + 1
            _show_heading(attempt, f"{number}/{count}" if count else str(number))
        _show_question(attempt.question)
        _converse(attempt)
        if not attempt.parts_left:
            if attempt.earlier:
                show("\n" + word("drill.run_points", **_points(*sitting.run_points)), bold=True)
            if sitting.marks.total() == count:
                return
        # Someone at a keyboard wants to read the working before the next question scrolls it away.
        if attempt.result and sys.stdin.isatty():
            _read("\n" + word("drill.go_on"))


def _converse(attempt: Attempt) -> None:
    """Until the question is answered or skipped."""
    announced = None
    while not attempt.result:
        checkpoint = attempt.checkpoint
        if checkpoint != announced:
            _show_checkpoint(announced := checkpoint)
        text = _read(word("drill.prompt_value" if checkpoint else "drill.prompt"))
        try:
            if text.lower() in _SKIP:
                return
            if text in ("", "?"):
                show(word("drill.keys"), dim=True)
            elif text.lower() in _HINT:
                _show_hint(attempt.hint(), len(attempt.current_hints))
            elif text.lower() in _STEPS:
                attempt.start_steps()
                if not attempt.checkpoint:
                    show(word("drill.no_steps"))
            elif checkpoint:
                _show_verdict(attempt.check(text))
            else:
                _show_result(attempt.question, attempt.answer(text))
        except AskAgainError as error:
            show(error.message(LANG.get()), fg="yellow")
    if isinstance(response := attempt.question.response, WrittenAnswer):
        lines = [plain(line) for line in response.guide] or [word("drill.same_as_model")]
        show("\n" + word("drill.judge_own"), bold=True)
        _show_outcome(attempt.question, attempt.mark_own(sum(map(_is_met, lines))))


def _is_met(line: str) -> bool:
    show(f"  - {line}")
    while (text := _read("    y/n").lower()) not in _YES + _NO:
        show("    " + word("drill.yes_or_no"), fg="yellow")
    return text in _YES


def _read(prompt: str) -> str:
    text = ""
    # Backspace can leave half a Korean letter in a terminal's line.
    with suppress(UnicodeDecodeError):
        text = click.prompt(prompt, default="", show_default=False).strip()
    if text.lower() in _QUIT:
        raise click.Abort
    return text


def _show_heading(attempt: Attempt, number: str) -> None:
    """And the passage, if the question is the first of a run of parts."""
    question = attempt.question
    heading = [word("drill.question", number=number), attempt.title]
    show("\n" + " · ".join([*heading, word(f"drill.{question.difficulty}")]), bold=True)
    _spaced(question.body[: question.part.shared] if question.part else ())


def _show_question(question: Question) -> None:
    if part := question.part:
        place = word("drill.part", number=part.place + 1, of=part.of)
        points = compose.figure(question.points)
        show(f"\n{place} · {word('drill.worth', points=points)}", bold=True)
    _spaced(question.body[part.shared if part else 0 :])
    show("")
    if choices := compose.options(question, LANG.get()).choices:
        show("".join(f"  {choice_text(choice)}\n" for choice in choices))
    match question.response:
        case ManyOf():
            show(word("drill.type_all"), dim=True)
        case NumberList(heads) if heads != tuple(str(i + 1) for i in range(len(heads))):
            show(word("drill.values_for", rows=", ".join(heads)), dim=True)
        case WrittenAnswer():
            show(word("drill.type_one_line"), dim=True)


def _show_hint(hint: Step | None, number: int) -> None:
    if hint:
        show(f"{word('drill.hint', number=number)}: {plain(hint.say)}", fg="cyan")
        _indented(hint.blocks)
    else:
        show(word("drill.no_hint"))


def _show_checkpoint(checkpoint: Checkpoint | None) -> None:
    if checkpoint is None:
        show(word("drill.last_step"), fg="cyan")
        return
    for step in checkpoint.given:
        show(plain(step.say))
        _indented(step.blocks)
    place = word("drill.step", number=checkpoint.number, of=checkpoint.of)
    show(f"{place} · {plain(checkpoint.ask)}", fg="cyan")


def _show_verdict(verdict: StepVerdict) -> None:
    if verdict.right:
        show(word("drill.right"), fg="green")
        _indented(verdict.diagnosis)
    else:
        show(word("drill.step_wrong", number=verdict.checkpoint.number), fg="red", bold=True)
        _indented(verdict.diagnosis)
        show(word("drill.go_on_from"))
        _indented(verdict.working)
    click.echo()


def _show_outcome(question: Question, result: Result) -> None:
    said = [word(f"drill.{result.outcome}")]
    if result.outcome == "partly" or (question.part and result.outcome != "unmarked"):
        said.append(word("drill.earned", **_points(result.points, question.points)))
    show("\n" + " ".join(said), fg=_COLOURS.get(result.outcome, "green"), bold=True)


def _show_result(question: Question, result: Result) -> None:
    lang, is_one = LANG.get(), isinstance(question.response, OneOf)
    _show_outcome(question, result)
    if is_one and result.diagnosis:
        picked = compose.options(question, lang).choices[result.picked[0]]
        show(f"  {word('drill.your_answer')}: {choice_text(picked)}")
    _indented(result.diagnosis)
    is_missed = result.outcome in ("wrong", "partly")
    bar = compose.answer(question, lang)
    key = "".join("\n  " * (len(bar.choices) > 1) + choice_text(one) for one in bar.choices)
    if result.outcome == "unmarked":
        show(f"  {bar.word}: {key}")
    elif is_missed or result.diagnosis:
        show("\n" + word("drill.key", answer=key), bold=True)
    if is_one and (why := question.options[question.key].feedback) != result.diagnosis:
        _indented(why)
    if is_missed and question.steps:
        show("\n" + word("drill.working"), bold=True)
        show(indent(steps_text(question.steps), "  "))


def _show_summary(sitting: Sitting) -> None:
    tally = sitting.marks
    key = "summary_helped" if tally["helped"] else "summary" if tally else "summary_none"
    counts = {"right": tally["right"] + tally["helped"], "helped": tally["helped"]}
    show("\n" + word(f"drill.{key}", answered=tally.total(), **counts), bold=True)
    if tally:
        show(word("drill.see_progress"), dim=True)


def _points(earned: float, out_of: float) -> dict[str, str]:
    return {"points": compose.figure(earned), "of": compose.figure(out_of)}


def _spaced(blocks: Blocks) -> None:
    for block in blocks:
        show("\n" + blocks_text((block,)))


def _indented(blocks: Blocks) -> None:
    if blocks:
        show(indent(blocks_text(blocks), "  "))
