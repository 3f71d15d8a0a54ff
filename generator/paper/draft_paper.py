"""A draft as a paper, whose first version is what the teacher saw, and a paper as a draft."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ..bank.catalogue import Bank
from ..bank.sources import Output, Story
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.numbers import exact
from ..question.model import ManyOf, OneOf, Question
from ..wording import say
from .draft import (
    Draft,
    Item,
    Section,
    Settings,
    check_count,
    empty_draft,
    numbers_of,
    with_added,
    with_sections,
)
from .draft_questions import Standing, copied, slot_of, source_of, standing
from .exam import exam_versions, titled
from .model import Exam, Header, Paper, Subject
from .numbering import runs
from .plan import Slot
from .student import Student
from .versions import Job, Progress, check_size, code_of, file_stem, name_given, new_seed, worth
from .worksheet import subject_of


class _Place(NamedTuple):
    number: int  # As printed.
    run: list[Question]  # Version A's.
    slot: Slot | None  # None if every version has that very run.


class _DraftJob(Job, frozen=True, kw_only=True):
    places: Sequence[_Place]

    def questions(self, versions: range) -> list[list[Question]]:
        return [*map(self._version, versions)]

    def _version(self, version: int) -> list[Question]:
        used = set(self._facts)
        questions = []
        for index, (number, run, slot) in enumerate(self.places):
            if version and slot:
                run = self._like(run, slot, version, used, number)
            elif version:
                run = [_reordered(one, Chance(self.seed, version, index)) for one in run]
            questions += run
        return questions

    def _like(
        self, first: list[Question], slot: Slot, version: int, used: set[Hashable], number: int
    ) -> list[Question]:
        # Version A picked an output's statements without `used`. To get the same ones, so do we.
        is_alone = self.parallel and isinstance(slot.source, Output)
        try:
            run = self.drawn(slot._replace(points=None), version, set() if is_alone else used)
        except UserError as error:
            raise UserError("editor.in_question", number=number, problem=error) from None
        if [type(one.response) for one in run] != [type(one.response) for one in first]:
            raise UserError("editor.not_parallel", number=number)
        return [replace(one, points=its.points) for one, its in zip(run, first, strict=True)]

    @property
    def size(self) -> int:
        return sum(len(place.run) for place in self.places)


def _reordered(question: Question, chance: Chance) -> Question:
    """With its options in another order, where nothing can depend on their order."""
    is_free = isinstance(question.response, OneOf | ManyOf) and not question.response.in_order
    if not is_free or question.part or any(one.picture for one in question.options):
        return question
    return replace(question, options=tuple(chance.shuffled(question.options)))


def _place(bank: Bank, draft: Draft, item: Item, number: int) -> _Place:
    drawn = draft.drawn[item.drawn]
    run = worth(drawn.questions(), None if item.points == drawn.points else item.points)
    if standing(bank, draft, drawn) is not Standing.CURRENT:
        return _Place(number, run, None)
    slot = slot_of(source_of(bank, draft, drawn.recipe), drawn.recipe)
    # A record does not say how its statements were picked, or what a formula's options share.
    has_numbers = isinstance(slot.source, Story) and slot.kind != "formula"
    if (drawn.is_copied and not has_numbers) or drawn.lang != draft.settings.lang:
        return _Place(number, run, None)
    # A worksheet's versions have other statements, unless the teacher chose these.
    keeps_items = draft.settings.is_exam or item.by_hand or slot.asks
    return _Place(number, run, slot if keeps_items else slot._replace(picked=None))


def subject_and_title(bank: Bank, draft: Draft) -> tuple[str, str]:
    """What its files' names start with, and its heading."""
    settings, sources = draft.settings, []
    for item in draft.items:
        with suppress(UserError):
            sources.append(source_of(bank, draft, draft.drawn[item.drawn].recipe))
    subject, heading = subject_of(bank, sources, settings.lang)
    key = "paper.worksheet_title" if draft.items else "editor.untitled"
    usual = say("exam.untitled" if settings.is_exam else key, settings.lang, subject=heading)
    if subject == "mixed":
        subject = settings.title or subject
    return draft.name or subject, settings.title or usual


def draft_paper(
    bank: Bank,
    draft: Draft,
    versions: int = 1,
    students: Sequence[Student] = (),
    progress: Progress | None = None,
    code: str = "",
) -> Paper:
    """`students` take the versions in turn. Unless it is given a `code`, it gets a new one."""
    settings = draft.settings
    if not draft.items:
        raise UserError("editor.empty")
    if students and not settings.is_exam:
        raise UserError("editor.unnamed_worksheet")
    numbers = numbers_of(draft)
    places = [_place(bank, draft, item, numbers[item.key][0]) for item in draft.items]
    slots = [place.slot for place in places if place.slot]
    job = _DraftJob(bank, slots, draft.stream, settings.lang, settings.is_exam, places=places)
    check_size(job.size, len(students) or versions, settings.title)
    exam = _rules(draft) if settings.is_exam else None
    subject, title = subject_and_title(bank, draft)
    code = code or code_of(new_seed())
    return Paper(
        seed=draft.seed,
        lang=settings.lang,
        name=file_stem(subject, settings.lang, code),
        title=title,
        code=code,
        header=Header(settings.course, settings.teacher, settings.date),
        tables=settings.tables,
        exam=exam,
        versions=exam_versions(
            job, versions, students, exam if settings.shuffle else None, progress
        ),
    )


def _rules(draft: Draft) -> Exam:
    settings, subjects = draft.settings, []
    for section in (section for section in draft.sections if section.items):
        count = sum(draft.drawn[item.drawn].size for item in section.items)
        usual, *others = {item.points for item in section.items}
        points = float(usual) if usual and not others else 1.0
        subjects.append(Subject(section.title, count, points, float(section.minimum)))
    penalty = float(exact(settings.penalty))
    named = titled(subjects, settings.lang)
    return Exam(named, settings.minutes, settings.pass_mark, penalty, settings.note)


def from_paper(bank: Bank, paper: Paper) -> Draft:
    """A paper's first version, as a draft."""
    exam, questions = paper.exam, paper.versions[0].as_planned()
    check_count(len([*runs(questions)]))
    shuffle = len(paper.versions) == 1 or bool(paper.versions[1].order) or not exam
    settings = Settings(
        paper.lang,
        bool(exam),
        paper.title,
        tables=paper.tables,
        shuffle=shuffle,
        **asdict(paper.header),
    )
    sections, starts = [Section(0)], [0]
    if exam:
        rules = {"minutes": exam.minutes, "pass_mark": exam.pass_mark, "note": exam.note}
        settings = replace(settings, penalty=penalty_text(exam.penalty), **rules)
        sections = [Section(i, (), one.title, one.minimum) for i, one in enumerate(exam.subjects)]
        starts = [span.start for _, span in exam.spans()]
    draft = replace(
        with_sections(empty_draft(paper.seed, settings), sections),
        name=name_given(paper),
        count=len(sections) + len(questions),
    )
    repeats: Counter[str] = Counter()
    for run in runs(questions):
        id = questions[run.start].id
        drawn = copied(bank, draft, questions[run.start : run.stop], repeats[id])
        place = sum(start <= run.start for start in starts) - 1
        draft = with_added(draft, drawn, place, points=drawn.points)
        repeats[id] += 1
    return draft


def penalty_text(penalty: float) -> str:
    """As a teacher would type it: 0.25, but 1/3."""
    fraction = Fraction(penalty).limit_denominator(12)
    decimal = f"{penalty:.9f}".rstrip("0").rstrip(".")
    return str(fraction) if float(decimal) != penalty == float(fraction) else decimal
