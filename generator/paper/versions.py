"""Fills a plan with questions, once for each version."""

import re
import secrets
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import chain

import msgspec
from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.sources import Story
from ..draw.shares import Share
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.numbers import meant
from ..option_marks import USUAL_OPTIONS
from ..options.balance import fit_together
from ..parallel import in_turns, lots
from ..question.make import contest_of, question_count, stages_of
from ..question.model import Question
from ..question.request import Request
from ..question.stages import SECONDS, Stages, completed, side_by_side
from .model import Header, Paper, Version
from .plan import Slot, mistakes_of
from .record import VersionsOnDisk

MAX_QUESTIONS = 1000
MAX_VERSIONS = 3000
MAX_IN_ALL = 200_000
MAX_TITLE = 200
MAX_HEADER = 80  # characters in each of its fields
_SHORT_SEED = 10**13
IN_MEMORY = 2000  # questions; a larger paper's versions are kept on disk
_AT_A_TIME = 60  # questions that are made side by side
_LOT = 1000  # questions, in the versions that are drawn together
_POINT_UNITS = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 10), Fraction(1, 100))

Progress = Callable[[int, int], None]  # Called with how many are done, and of how many.
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # No 0, O, 1 or I to mix up.


class Wanted(msgspec.Struct, frozen=True):
    """One slot of one version, to be unlike all that is in `used`."""

    slot: Slot
    version: int
    used: set[Hashable]


def at_a_time(wanted: Sequence[Wanted]) -> list[Sequence[Wanted]]:
    return [wanted[lot.start : lot.stop] for lot in lots(len(wanted), _AT_A_TIME, len(wanted))]


class Job(msgspec.Struct, frozen=True, dict=True):
    bank: Bank
    slots: Sequence[Slot]
    seed: int
    lang: str
    parallel: bool = False  # Whether all versions show the same concept statements.
    mistakes: Sequence[str] = ()
    share: Share = "exams"  # Of the possible numbers. The study site has the rest.

    def fit(self) -> None:
        """Balances the options that nobody has yet, sharing the cores between them."""
        contests = (contest_of(s.source, s.kind, s.level, s.options) for s in self.slots)
        fit_together(filter(None, contests), SECONDS)

    def questions(self, versions: range) -> list[list[Question]]:
        """For each version, in the order of the slots. A slot is drawn for all before the next."""
        used = {version: set(self._facts) for version in versions}
        wanted = [Wanted(slot, v, used[v]) for slot in self.slots for v in versions]
        runs = list(self._runs(wanted))
        return [[*chain.from_iterable(runs[i :: len(versions)])] for i in range(len(versions))]

    def _runs(self, wanted: Sequence[Wanted]) -> Iterator[list[Question]]:
        for some in at_a_time(wanted):
            yield from self._together(some)

    def _together(self, wanted: Sequence[Wanted]) -> list[list[Question]]:
        return side_by_side([self.stages(one.slot, one.version, one.used) for one in wanted])

    def drawn(self, slot: Slot, version: int, used: set[Hashable]) -> list[Question]:
        """One slot's question or run of parts, unlike all that is in `used`."""
        return completed(self.stages(slot, version, used))

    def stages(self, slot: Slot, version: int, used: set[Hashable]) -> Stages[list[Question]]:
        source, keys = slot.source, (slot.source.id, slot.repeat)
        own, common = Chance(self.seed, version, *keys), Chance(self.seed, "all", *keys)
        if slot.preview is not None:  # Anyone can see a preview, so other versions keep the seed.
            own = own if version else Chance("preview", source.id, slot.preview)
            common = Chance("preview", source.id, slot.preview, "all")
        request = Request(
            self.bank, slot.kind, slot.level, self.lang, own, common,
            used, slot.mistakes or mistakes_of(source, self.mistakes), slot.options,
            same_statements=self.parallel, first_version=version == 0, picked=slot.picked,
            share=self.share,
        )  # fmt: skip
        return _worth_in_the_end(stages_of(source, request), slot.points)

    @cached_property
    def _facts(self) -> set[Hashable]:
        """What the calculations show, so that the statements and terms can keep clear of it."""
        return {mark for slot in self.slots for mark in slot.source.facts.marks}

    @cached_property
    def sizes(self) -> list[int]:
        """How many questions each slot gives. Each part counts as one."""
        return [question_count(self.bank, s.source, s.kind, s.level) for s in self.slots]

    @property
    def size(self) -> int:
        return sum(self.sizes)

    def code(self, *more: object) -> str:
        """Six letters that tell this paper from others. They hold 30 bits: too few for a seed."""
        asked = [(slot.source.id, slot.kind, slot.level) for slot in self.slots]
        more += tuple(slot.options for slot in self.slots if slot.options != USUAL_OPTIONS)
        samples = [slot.source.sample for slot in self.slots if isinstance(slot.source, Story)]
        more += tuple(sample.digest for sample in samples[:1] if sample)
        return code_of(self.seed, asked, list(self.mistakes), more)


def _worth_in_the_end(
    stages: Stages[list[Question]], points: float | None
) -> Stages[list[Question]]:
    """Apart from `Job.stages`, so that `stages_of` fits options outside a stage's time limit."""
    return worth((yield from stages), points)


def code_of(*keys: object) -> str:
    return "".join(_CODE_LETTERS[byte % 32] for byte in sha256(repr(keys).encode()).digest()[:6])


def worth(run: list[Question], points: float | None) -> list[Question]:
    """A question, or a run of parts, worth so many points in all. With None, worth its own."""
    if points is None:
        return run
    shares = shared_out(points, [question.points for question in run])
    return [replace(one, points=share) for one, share in zip(run, shares, strict=True)]


def shared_out(total: float, weights: Sequence[float]) -> list[float]:
    """A question's points among its parts, in proportion, and in the roundest unit that will do."""
    whole, scale = meant(total), meant(total) / sum(map(meant, weights))
    exact = [meant(weight) * scale for weight in weights]
    for unit in _POINT_UNITS:
        units = [share // unit for share in exact]
        if not whole % unit and all(units):
            furthest = sorted(range(len(exact)), key=lambda i: (exact[i] % unit, i), reverse=True)
            for i in furthest[: whole // unit - sum(units)]:
                units[i] += 1
            return [float(count * unit) for count in units]
    return [float(share) for share in exact]


def build_versions(
    job: Job,
    count: int,
    progress: Progress | None,
    arranged: Callable[[int, Version], Version] = lambda _, version: version,
) -> Sequence[Version]:
    """`arranged` is given each version's index, and the version as it was drawn."""

    def made(lot: range) -> list[Version]:
        drawn = zip(lot, job.questions(lot), strict=True)
        return [arranged(i, Version(version_label(i), tuple(asked))) for i, asked in drawn]

    def versions() -> Iterator[Version]:
        drawn = in_turns(made, lots(count, max(_LOT // job.size, 1), size), size)
        for done, version in enumerate(chain.from_iterable(drawn), 1):
            yield version
            if progress:
                progress(done, count)

    size = count * job.size
    job.fit()
    if size > IN_MEMORY:
        return VersionsOnDisk(map(msgspec.json.encode, versions()))
    return list(versions())


def check_size(questions: int, versions: int, title: str = "") -> None:
    if not 1 <= questions <= MAX_QUESTIONS:
        raise UserError("errors.question_count", high=MAX_QUESTIONS)
    if not 1 <= versions <= MAX_VERSIONS:
        raise UserError("errors.version_count", high=MAX_VERSIONS)
    if questions * versions > MAX_IN_ALL:
        raise UserError("errors.job_size", size=questions * versions, high=MAX_IN_ALL)
    check_title(title)


def check_title(title: str) -> None:
    if len(title) > MAX_TITLE:
        raise UserError("errors.long_title", high=MAX_TITLE)


def new_seed() -> int:
    """52 bits: beyond guessing, and still exact wherever JSON is read."""
    return 2**52 | secrets.randbits(52)


def chosen_seed(seed: int | None, say: Callable[..., None]) -> int:
    """The user's, or a new one. A student can find a short seed from the printed code, by trial."""
    if seed is not None and abs(seed) < _SHORT_SEED:
        say("exam.short_seed", seed=seed)
    return new_seed() if seed is None else seed


def header_of(*texts: str) -> Header:
    """The course, the teacher and the date."""
    if any(len(text) > MAX_HEADER for text in texts):
        raise UserError("exam.long_header", high=MAX_HEADER)
    return Header(*map(one_line, texts))


def version_label(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    rest, last = divmod(index, 26)
    return (version_label(rest - 1) if rest else "") + chr(ord("A") + last)


def file_stem(subject: str, lang: str, code: str) -> str:
    """Safe on Windows too, and different for each seed and language."""
    safe = re.sub(r"\W+", "-", subject).strip("-")[:40]
    return f"{safe or 'sheet'}-{lang}-{code}"


def name_given(paper: Paper) -> str:
    """Its name without the language and the code that `file_stem` added."""
    return paper.name.removesuffix(f"-{paper.lang}-{paper.code}")


def name_like(old: Paper, code: str, suffix: str = "") -> str:
    """For a paper that is made from the `old` one. The `suffix` is never there twice."""
    return file_stem(name_given(old).removesuffix(suffix) + suffix, old.lang, code)


def one_line(text: str) -> str:
    """A user's title or name, without the control characters that XML cannot hold."""
    if not text.isprintable():
        text = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    return " ".join(text.split())
