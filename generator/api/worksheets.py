"""`worksheet`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..bank.sources import Source
from ..notices import tell, warn
from ..option_marks import USUAL_OPTIONS
from ..paper.long_job import LongJob
from ..paper.model import Paper
from ..paper.versions import Progress, check_size, chosen_seed, header_of
from ..paper.worksheet import build_worksheet, exam_title, plan_worksheet
from .arguments import (
    FilePath,
    Folders,
    kinds_of,
    language,
    level_of,
    open_bank,
    option_count,
    several,
)


def worksheet(
    *what: str,
    n: int = 10,
    versions: int = 1,
    kind: str | Iterable[str] | None = None,
    difficulty: str | None = None,
    mistakes: str | Iterable[str] | None = None,
    data: FilePath | None = None,
    columns: Mapping[str, str] | None = None,
    positive: str | int | None = None,
    options: int | None = None,
    title: str | None = None,
    course: str | None = None,
    teacher: str | None = None,
    date: str | None = None,
    tables: bool = False,
    seed: int | None = None,
    lang: str = "en",
    bank: Folders = (),
    progress: Progress | None = None,
) -> Paper:
    """Draw a worksheet on topics, calculations or question ids; with none, a mixed one."""
    check_size(n, versions, title or "")
    opened, forced, lang = open_bank(bank), several(mistakes), language(lang)
    header, seed = header_of(course or "", teacher or "", date or ""), chosen_seed(seed, tell)
    kinds, level = kinds_of(kind), level_of(difficulty)

    if data is None and (columns or positive is not None):
        warn("data.not_given")

    def narrow(sources: list[Source]) -> list[Source]:
        if data is None:
            return sources
        from ..paper.own_data import on_own_data

        return on_own_data(sources, Path(data), columns or {}, not what, positive)

    slots = plan_worksheet(
        opened, what, n, seed, kinds, level, forced, narrow, option_count(options) or USUAL_OPTIONS
    )
    title = title or exam_title(opened, what, lang)
    job = LongJob(opened, slots, seed, lang, mistakes=forced, share="any")
    return build_worksheet(job, versions, title, header, progress, tables)
