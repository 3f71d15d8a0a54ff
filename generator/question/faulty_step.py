"""`faulty-step`: a student's working, with one mistake in it or none. Where does it go wrong?"""

from functools import lru_cache

from ..bank.calculation import Calculation
from ..bank.sources import Story
from ..document.phrases import joined, phrase
from ..document.tree import Block, Blocks, Box, Paragraph, Step, Styled
from ..draw.data import RejectedError
from ..errors import UserError
from ..options.wrong import wrong_answers
from ..solver.by_hand import agrees_by_hand, as_worked
from ..solver.feedback import mistake_name
from ..solver.figure import solution_figure
from ..solver.paths import Path, Paths, Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import alone
from ..wording import say
from .model import OneOf, Option, Question
from .request import Request, finish, option
from .stem import conventions, setting, task, with_notes
from .worked import data_of, draw_new, in_decimals, names_of

NONE = ""  # In place of a step's name: the working is right.


def make(story: Story, request: Request) -> Question:
    calculation, chance, lang = story.calculation, request.chance, request.lang
    right, faults = paths_of(calculation).right, _faults(paths_of(calculation))
    if most_options(calculation) < request.options:
        raise UserError("errors.few_steps", id=story.id)
    # The key is as likely to be any of the options that could be it.
    possible = chance.shuffled([*faults, NONE])[: request.options]
    faulty = possible[0]
    sound = chance.shuffled([name for name in right.shown if name not in faults])
    offered = [*possible, *sound][: request.options]

    def go_wrong(scope: Scope) -> tuple[Path, Scope]:
        usable = {path for wrong in wrong_answers(scope, Reach.SINGLES) for path in wrong.paths}
        if faulty == NONE:
            return right, scope
        paths = [path for path in faults[faulty] if path in usable]
        if paths:
            path = chance.weighted(paths, [3 if path.likely else 1 for path in paths])
            mistaken = scope.mistaken(path.values(scope.values))
            # No slip in a last digit may look like an earlier fault.
            if _shows_at(faulty, scope, mistaken) and agrees_by_hand(mistaken, path):
                return path, mistaken
        raise RejectedError("errors.no_visible_fault", condition=faulty)

    scope, (path, student) = draw_new(story, request, in_decimals(story.format), go_wrong)
    worked, student = as_worked(scope, right), as_worked(student, path)
    attempt = Box(say("question.student_working", lang), _attempt(student, path, scope))
    body = (
        *setting(story, scope),
        *with_notes(task(story, scope), conventions(story, scope), lang, [scope]),
        attempt,
        Paragraph(phrase("question.which_step", lang)),
    )
    options = [
        _option(name, faulty, path, student) for name in (*right.shown, NONE) if name in offered
    ]
    return finish(
        request,
        story,
        body,
        [  # One by one, so that they are numbered as the student's are.
            Step(
                scope.say(calculation.steps[name].say), (alone(worked, right, name, symbols=True),)
            )
            for name in right.shown
        ],
        options=options,
        response=OneOf(in_order=True),
        names=names_of([path], lang),
        data=data_of(scope),
        figure=solution_figure(scope),
    )


def most_options(calculation: Calculation) -> int:
    """One for each step, and "no step". 0 if only one step can go wrong, as that gives it away."""
    paths = paths_of(calculation)
    return len(paths.right.shown) + 1 if len(_faults(paths)) > 1 else 0


@lru_cache(maxsize=1024)
def _faults(paths: Paths) -> dict[str, list[Path]]:
    """The mistakes that first show at each step.

    Cached by `paths` and not by calculation, since a server may build a calculation's paths again.
    """
    faults: dict[str, list[Path]] = {}
    for path in paths.singles:
        if first := next((name for name in paths.right.shown if name in path.changed), None):
            faults.setdefault(first, []).append(path)
    return faults


def _shows_at(step: str, right: Scope, mistaken: Scope) -> bool:
    """Whether every step can be written down, and that step's result is visibly wrong."""
    shown = paths_of(right.calculation).right.shown
    complete = all(mistaken.values.get(name, ()) != () for name in shown)
    return complete and mistaken.line(step) != right.line(step)


def _attempt(student: Scope, path: Path, right: Scope) -> Blocks:
    """Each step says what it is meant to do, so that it is plainly right or wrong."""
    blocks: list[Block] = []
    for number, name in enumerate(paths_of(right.calculation).right.shown, 1):
        head = Styled("strong", say("question.step", right.lang, n=number))
        aim = student.say(right.calculation.steps[name].say)
        blocks += [Paragraph(joined([(head,), aim])), alone(student, path, name, symbols=False)]
    return tuple(blocks)


def _option(name: str, faulty: str, path: Path, student: Scope) -> Option:
    calculation, lang = student.calculation, student.lang
    order = [*paths_of(calculation).right.shown, NONE]
    at, wrong_at = order.index(name) + 1, order.index(faulty) + 1
    line = phrase("question.step" if name else "question.no_step", lang, n=at)
    if faulty == NONE:
        why = phrase("question.all_steps_right", lang)
    elif name == faulty:
        named = mistake_name(calculation, path.mistakes[0], lang)
        why = phrase("question.step_wrong", lang, n=at, mistake=named)
    else:
        key = "step_right" if at < wrong_at else "step_earlier"
        why = phrase(f"question.{key}", lang, n=at, first=wrong_at)
    correct = name == faulty
    return option(line, (Paragraph(why),), correct, path.mistakes if correct else ())
