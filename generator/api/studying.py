"""`drill` and `progress`, and the types that they give."""

from collections.abc import Iterable
from pathlib import Path

from ..bank.schema import Kind
from ..bank.search import select
from ..option_marks import USUAL_OPTIONS
from ..paper.versions import new_seed
from ..practice.attempt import LONGEST_ANSWER, AskAgainError, Attempt, Result
from ..practice.history import History
from ..practice.progress import Progress, TopicProgress, progress_of
from ..practice.sitting import ExhaustedError, Sitting
from ..question.checkpoints import Checkpoint, StepVerdict
from .arguments import (
    FilePath,
    Folders,
    kinds_of,
    language,
    level_of,
    open_bank,
    option_count,
)

__all__ = [
    "LONGEST_ANSWER",
    "STEP_KINDS",
    "AskAgainError",
    "Attempt",
    "Checkpoint",
    "ExhaustedError",
    "History",
    "Progress",
    "Result",
    "Sitting",
    "StepVerdict",
    "TopicProgress",
    "drill",
    "progress",
]

STEP_KINDS: tuple[Kind, ...] = ("number", "choice")  # Those that can be taken step by step.


def drill(
    *what: str,
    kind: str | Iterable[str] | None = None,
    difficulty: str | None = None,
    options: int | None = None,
    steps: bool = False,
    seed: int | None = None,
    lang: str = "en",
    bank: Folders = (),
    history: History | FilePath | None = None,
    text_only: bool = False,
) -> Sitting:
    """Start a sitting. With no names: the core topics, one's own, and all studied before.

    `steps` starts every question step by step. `text_only` leaves out the questions that cannot
    be answered without seeing a figure.
    """
    kinds = kinds_of(kind) or (list(STEP_KINDS) if steps else [])
    opened, past = open_bank(bank), _history(history)
    sources = select(opened, what, kinds)
    if not what:
        files = dict.fromkeys(skill.partition(".")[0] for skill in past.tallies())
        sources += [s for name in files if name in opened.paths for s in opened.sources(name)]
    return Sitting(
        opened,
        list(dict.fromkeys(sources)),
        past,
        lang=language(lang),
        seed=new_seed() if seed is None else seed,
        kinds=kinds,
        level=level_of(difficulty),
        options=option_count(options) or USUAL_OPTIONS,
        steps=steps,
        text_only=text_only,
    )


def progress(
    *, lang: str = "en", bank: Folders = (), history: History | FilePath | None = None
) -> Progress:
    """Mastery by topic, repeated mistakes, and what is due."""
    return progress_of(_history(history), open_bank(bank), language(lang))


def _history(given: History | FilePath | None) -> History:
    if isinstance(given, History):
        return given
    return History(None if given is None else Path(given))
