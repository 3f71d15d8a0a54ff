"""A worksheet: a plan from what the teacher names, with each version drawn afresh."""

from collections.abc import Callable, Sequence

from ..bank.catalogue import OWN_TOPIC, Bank
from ..bank.outline import coverage_named
from ..bank.schema import LEVELS, Kind, Level, pick
from ..bank.search import select, topic_named, warn_of_joined_topics
from ..bank.sources import Source, TermSet
from ..formula.chance import Chance
from ..option_marks import USUAL_OPTIONS
from ..wording import say
from .model import Header, Paper
from .plan import Slot, check_mistakes, mistakes_of, plan
from .study_order import stages
from .versions import Job, Progress, build_versions, check_size, file_stem, one_line

_NO_HEADER = Header()


def plan_worksheet(
    bank: Bank,
    what: Sequence[str],
    count: int,
    seed: int,
    kinds: Sequence[Kind] = (),
    level: Level | None = None,
    mistakes: Sequence[str] = (),
    narrow: Callable[[list[Source]], list[Source]] = list,
    options: int = USUAL_OPTIONS,
) -> list[Slot]:
    """Basics first, easy to hard. A topic is asked in every way; a calculation, in one kind."""
    check_size(count, 1)
    sources = narrow(select(bank, what, kinds))
    warn_of_joined_topics(bank, what)
    topics = [topic_named(bank, name) for name in what]
    named = [name for name, topic in zip(what, topics, strict=True) if not topic]
    skills = {source.skill for name in named for source in select(bank, [name], kinds)}
    if mistakes:
        check_mistakes(sources, mistakes, options)
        # What is named by itself is asked in any case. Of a topic, those with the mistakes are.
        sources = [s for s in sources if s.skill in skills or mistakes_of(s, mistakes)]
    offered = {
        source: kinds
        or (
            ["choice"]
            if mistakes_of(source, mistakes)
            else source.kinds
            if not what or source.topic in topics or isinstance(source, TermSet)
            else source.kinds[:1]
        )
        for source in sources
    }
    chance, order = Chance(seed, "plan"), stages(bank, sources, skills)
    slots = plan(bank, offered, count, chance, level, options=options, stages=order)
    return sorted(slots, key=lambda slot: LEVELS.index(slot.level))


def build_worksheet(
    job: Job,
    versions: int = 1,
    title: str | None = None,
    header: Header = _NO_HEADER,
    progress: Progress | None = None,
    tables: bool = False,
) -> Paper:
    check_size(job.size, versions, title or "")
    subject, heading = subject_of(job.bank, [slot.source for slot in job.slots], job.lang)
    code = job.code(versions)
    return Paper(
        seed=job.seed,
        lang=job.lang,
        name=file_stem(subject, job.lang, code),
        title=one_line(title or "") or say("paper.worksheet_title", job.lang, subject=heading),
        code=code,
        header=header,
        tables=tables,
        versions=build_versions(job, versions, progress),
    )


def exam_title(bank: Bank, what: Sequence[str], lang: str) -> str | None:
    """The heading of a sheet on one exam's subjects, or on all of it. None for any other."""
    names = what if len(what) == 1 else list({name.partition(".")[0] for name in what})
    if len(names) == 1 and (coverage := coverage_named(bank, names[0])):
        return say("paper.worksheet_title", lang, subject=pick(coverage.title, lang))
    return None


def subject_of(bank: Bank, sources: Sequence[Source], lang: str) -> tuple[str, str]:
    """The narrowest name for all the questions: for files, and for the heading."""
    if not sources:
        return "mixed", say("paper.mixed_own", lang)
    first = sources[0]
    if all(source.file is first.file for source in sources):
        title = pick(first.title, lang)
        return first.file.id, title if first.file.built_in else title[:1].upper() + title[1:]
    if all(source.topic == first.topic for source in sources) and first.topic != OWN_TOPIC:
        return first.topic, pick(bank.topic_title(first.topic), lang)
    built_in = all(source.file.built_in for source in sources)
    return "mixed", say("paper.mixed" if built_in else "paper.mixed_own", lang)
