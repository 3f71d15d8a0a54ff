"""`check`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.files import SPREADSHEETS
from ..bank.folders import loose_blueprints
from ..bank.schema import LEVELS
from ..bank.search import select
from ..bank.sources import Source, Story
from ..checking.trial import DRAWS, Batch, Trial, batches, try_out
from ..errors import Problems, UserError, check_range
from ..lessons.loading import lesson_paths
from ..lessons.trial import lesson_faults
from ..paper.blueprint import blueprint_paths, read_blueprint
from ..paper.exam_plan import plan_exam
from ..paper.model import Paper
from ..paper.plan import Slot
from ..paper.versions import Job, Progress
from ..paper.worksheet import build_worksheet
from ..parallel import in_processes
from .arguments import Folders, language, open_bank

MAX_DRAWS = 100_000
_PREVIEWED = 60  # questions


class Report(Struct, frozen=True):
    trials: list[Trial]
    problems: list[str]  # Each with its file, line and fix. Empty if all is well.
    preview: Paper | None  # Of a teacher's own questions, those that work.


def check(
    *what: str,
    draws: int = DRAWS,
    lang: str = "en",
    bank: Folders = (),
    progress: Progress | None = None,
) -> Report:
    """Try out question files, blueprints, folders or names in the bank. With none, the whole bank.

    A teacher's folder is checked with its `lessons` and `exams`.
    """
    check_range("draws", draws, 1, MAX_DRAWS)
    lang, given = language(lang), open_bank(bank)
    paths = [Path(name) for name in what if _is_path(name, given)]
    exams = [exam for path in paths for exam in loose_blueprints(path)]
    banks = [path for path in paths if path not in exams]
    opened = Bank([*given.given, *banks], given.default) if banks else given
    given_files = (name for name in opened.own if name not in opened.on_request)
    files = [n for n in given_files if any(opened.paths[n].is_relative_to(p) for p in paths)]
    folders = paths if what else opened.folders
    known = lesson_paths(opened) if folders else {}
    lessons = [name for name, path in known.items() if path.parents[1] in folders]
    exams += [path for path in blueprint_paths(opened).values() if path.parents[1] in folders]
    if paths and not (files or lessons or exams):
        raise UserError("checking.no_files", path=paths[0])
    sources, faults = _readable(opened, files if what else list(opened.paths))
    faults += () if what else opened.left_out.values()
    if names := [name for name in what if Path(name) not in paths]:
        named = select(opened, names)
        readable, more = _readable(opened, list(dict.fromkeys(source.file.id for source in named)))
        sources += filter(readable.__contains__, named)
        faults += more
    faults += [fault for name in lessons for fault in lesson_faults(opened, name, lang)]
    faults += filter(None, (_exam_fault(opened, path) for path in exams))
    todo = batches(list(dict.fromkeys(sources)))
    trials: list[Trial] = []

    def tried(batch: Batch) -> Trial:
        is_own = batch.ids[0].partition(".")[0] in opened.own
        return try_out(opened, batch, draws, lang, quick=not (what or is_own))

    # All are queued at once: some take a hundred times as long, and would leave cores idle.
    for trial in in_processes(tried, todo, ahead=len(todo)):
        trials.append(trial)
        if progress:
            progress(len(trials), len(todo))
    problems = list(dict.fromkeys(Problems(faults).message(lang).splitlines()))
    # If a question fails in the kinds that its file lists, other kinds' failures are left out.
    tried_out = list(zip(todo, trials, strict=True))
    broken = {trial.skill for batch, trial in tried_out if batch.listed and trial.failed}
    reported = [trial for batch, trial in tried_out if batch.listed or trial.skill not in broken]
    problems += dict.fromkeys(problem for trial in reported for problem in trial.problems)
    working = [b for b, trial in tried_out if b.listed and not trial.failed]
    drawn = [trial for trial in trials if trial.draws]
    return Report(drawn, problems, _preview(opened, working, lang))


def _is_path(name: str, bank: Bank) -> bool:
    """A name in the bank comes first, so a folder named like a topic needs ./ before it."""
    known = name in bank.topics or name in bank.paths or name in bank.left_out
    return not known and (
        Path(name).exists() or name.lower().endswith((".toml", *SPREADSHEETS)) or "/" in name
    )


def _readable(bank: Bank, files: Sequence[str]) -> tuple[list[Source], list[UserError]]:
    """The sources of the files that can be read, and what is wrong with the others."""
    sources: list[Source] = []
    faults: list[UserError] = []
    for name in files:
        try:
            bank.validate(name)
            sources += bank.sources(name)
        except UserError as error:
            faults.append(error)
    return sources, faults


def _exam_fault(bank: Bank, path: Path) -> UserError | None:
    """Planning it shows whether each group has enough questions to offer."""
    try:
        plan_exam(bank, read_blueprint(bank, path), seed=1)
    except UserError as error:
        return error
    return None


def _preview(bank: Bank, groups: Sequence[Batch], lang: str) -> Paper | None:
    """Each question once in each of its kinds, and in the first at each difficulty."""
    slots: list[Slot] = []
    for ids, kind, _, _ in groups:
        for source in (bank.source(one) for one in ids if one.partition(".")[0] in bank.own):
            has_levels = isinstance(source, Story) and any(getattr(source.spec, x) for x in LEVELS)
            is_main = kind == source.kinds[0] and kind != "formula"
            for level in (
                LEVELS if (has_levels and is_main) or kind in ("concept", "output") else LEVELS[1:2]
            ):
                slots.append(Slot(source, kind, level, len(slots)))
    return build_worksheet(Job(bank, slots[:_PREVIEWED], 1, lang, share="any")) if slots else None
