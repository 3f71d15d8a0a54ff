"""An exam: one plan from a blueprint, drawn as parallel versions."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import accumulate, pairwise

import msgspec
from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..draw.shares import Share
from ..errors import UserError
from ..formula.chance import Chance
from ..wording import say
from .blueprint import Blueprint
from .exam_plan import plan_exam
from .model import Exam, Header, Paper, Subject, Version
from .numbering import runs
from .record import VersionsOnDisk
from .series import Earlier
from .student import Student, printed_names
from .versions import Job, Progress, build_versions, check_size, file_stem, one_line


def build_exam(
    bank: Bank,
    blueprint: Blueprint,
    seed: int,
    lang: str,
    *,
    versions: int,
    students: Sequence[Student] = (),
    title: str = "",
    header: Header,
    practice: bool = False,
    tables: bool = False,
    after: Sequence[Paper] = (),
    progress: Progress | None = None,
    share: Share = "exams",
) -> Paper:
    """`students` take the versions in turn. A `practice` exam is unlike its seed's real one."""
    spec, earlier = blueprint.spec, Earlier(bank, after)
    stream = series_seed(practice_seed(seed) if practice else seed, earlier)
    subjects = plan_exam(bank, blueprint, stream, earlier)
    job = Job(bank, [slot for slots in subjects for slot in slots], stream, lang, True, share=share)
    ends = [0, *accumulate(map(len, subjects))]
    exam = _rules(blueprint, lang, [sum(job.sizes[a:b]) for a, b in pairwise(ends)])
    heading = one_line(title) or one_line(pick(spec.title, lang)) or say("exam.untitled", lang)
    check_size(job.size, len(students) or versions, heading)
    if spec.worksheet and students:
        raise UserError("editor.unnamed_worksheet")
    drawn = exam_versions(job, versions, students, exam if spec.shuffles else None, progress)
    code = job.code("exam", versions, spec.shuffle, [tuple(one) for one in students])
    return Paper(
        seed=seed,
        lang=lang,
        name=file_stem(blueprint.name, lang, code),
        title=heading,
        code=code,
        header=header,
        practice=practice,
        tables=tables or spec.tables,
        exam=None if spec.worksheet else exam,
        versions=drawn,
    )


def exam_versions(
    job: Job,
    count: int,
    students: Sequence[Student],
    shuffled_in: Exam | None,
    progress: Progress | None,
) -> Sequence[Version]:
    """`students` take the versions in turn. Questions move within the subjects of `shuffled_in`."""

    def arranged(index: int, version: Version) -> Version:
        if index and shuffled_in:  # The first stays as planned: a report numbers questions by it.
            version = shuffled(version, shuffled_in, Chance(job.seed, "order", index))
        return replace(version, **owners[index]) if count == len(students) else version

    owners = _owners(students)
    drawn = build_versions(job, count, progress, arranged)
    return drawn if count >= len(students) else handed_out(drawn, count, students)


def handed_out(
    versions: Sequence[Version], count: int, students: Sequence[Student]
) -> Sequence[Version]:
    """A copy for each student, of the first `count` versions in turn. With no students, unnamed."""
    owners = _owners(students) or [{"student": None, "student_number": None}] * count
    copies = (replace(versions[place % count], **owner) for place, owner in enumerate(owners))
    is_large = isinstance(versions, VersionsOnDisk)
    return VersionsOnDisk(map(msgspec.json.encode, copies)) if is_large else list(copies)


def _owners(students: Sequence[Student]) -> list[dict[str, str | None]]:
    """For each student, the fields of a `Version` that say whose it is."""
    named = zip(printed_names(students), students, strict=True)
    return [{"student": name, "student_number": one.number or None} for name, one in named]


def series_seed(seed: int, earlier: Earlier) -> int:
    """A series may keep one seed, and still gets other numbers."""
    return _derived_seed("after", seed, *earlier.codes) if earlier.codes else seed


def practice_seed(seed: int) -> int:
    return _derived_seed("practice", seed)


def _derived_seed(*keys: str | int) -> int:
    """Another seed, from which the first cannot be worked out."""
    return int.from_bytes(sha256(" ".join(map(str, keys)).encode()).digest()[:8])


def _rules(blueprint: Blueprint, lang: str, counts: Sequence[int]) -> Exam:
    spec, subjects = blueprint.spec, []
    for subject, count in zip(spec.subjects.values(), counts, strict=True):
        title = one_line(pick(subject.title, lang))
        subjects.append(Subject(title, count, float(subject.points or 1), float(subject.minimum)))
    note = one_line(pick(spec.note, lang))
    return Exam(titled(subjects, lang), spec.minutes, spec.pass_mark, blueprint.penalty, note)


def titled(subjects: Sequence[Subject], lang: str) -> tuple[Subject, ...]:
    """Among several, one without a title is named by its number, as the others are printed."""
    key = "exam.subject_of_licence" if any(one.minimum for one in subjects) else "exam.subject"
    return tuple(
        one if one.title or not subjects[1:] else replace(one, title=say(key, lang, number=number))
        for number, one in enumerate(subjects, 1)
    )


def shuffled(version: Version, exam: Exam, chance: Chance) -> Version:
    """Questions move within their subject. Parts stay, so that 3a is 3a on every paper."""
    order = list(range(len(version.questions)))
    alone = {run.start for run in runs(version.questions) if len(run) == 1}
    for _, span in exam.spans():
        places = [place for place in span if place in alone]
        for place, planned in zip(places, chance.shuffled(places), strict=True):
            order[place] = planned
    return replace(
        version, questions=tuple(version.questions[i] for i in order), order=tuple(order)
    )
