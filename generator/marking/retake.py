"""Who sits a retake, and their paper."""

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.sources import Fixed
from ..errors import Problems, UserError
from ..formula.numbers import meant
from ..notices import tell, warn
from ..paper.model import Exam, Paper, Subject
from ..paper.redraw import Redraw, redrawn_paper
from ..paper.student import Student
from ..paper.versions import Progress
from ..question.model import Question
from .corrections import Questions
from .model import Marks, Result, called, class_order


def retake_paper(
    marks: Marks,
    bank: Bank,
    how: Redraw,
    below: float | None,
    with_absent: bool,
    progress: Progress | None,
) -> Paper:
    sitters = [(one.student, one.version) for one in _failed(marks, below)]
    away = [(one.student, one.version) for one in marks.students if one.absent]
    away += [(student, "") for student in marks.missing]
    if with_absent:
        sitters += away
    elif away:
        warn(
            "redraw.absent_left_out",
            flag="--absent",
            names=", ".join(called(one) for one, _ in away),
        )
    if not sitters:
        raise UserError(
            "redraw.nobody_failed" if below is None else "redraw.nobody_below",
            below=f"{below or 0:g}",
        )
    place = class_order(marks.paper)
    sitters.sort(key=lambda one: place(*one))
    how = how._replace(
        students=[Student(one.name or one.number, one.number) for one, _ in sitters],
        had=[label for _, label in sitters],
        dropped=[item.number - 1 for item in marks.items if item.dropped],
        suffix="-retake",
    )
    tell("redraw.retake_for", count=len(sitters), names=", ".join(called(s) for s, _ in sitters))
    paper = redrawn_paper(marks.paper, bank, how, progress)
    _check_keys(marks, paper, bank)
    # Only an exam has answer sheets and a responses sheet, so a worksheet's retake is one too.
    return replace(
        paper, exam=paper.exam or Exam((Subject("", len(paper.versions[0].questions), 1),))
    )


def _check_keys(marks: Marks, retake: Paper, bank: Bank) -> None:
    """A correction does not change the question's file, from which the retake is drawn."""

    def as_keyed(question: Question) -> object:
        options = {(one.text, one.correct) for one in question.options}
        return question.stem, options or (question.answer.text, question.answer.tolerance)

    old, new = Questions(marks.paper), retake.versions[0].questions
    unchanged: dict[str, list[str]] = {}
    for label in dict.fromkeys(one.question for one in marks.corrections if one.answers):
        source = bank.source(old[label].id)
        if isinstance(source, Fixed) and as_keyed(old[label]) in map(as_keyed, new):
            unchanged.setdefault(str(source.file.path), []).append(label)
        elif old[label].calculation and not source.file.built_in:
            warn("redraw.check_key", label=label, path=source.file.path)
    if unchanged:
        raise Problems(
            UserError("redraw.old_key", numbers=", ".join(labels), path=path)
            for path, labels in unchanged.items()
        )


def _failed(marks: Marks, below: float | None) -> list[Result]:
    if not (present := marks.present):
        raise UserError("grade.no_answers")
    if below is None:
        if present[0].passed is None:
            raise UserError("redraw.no_pass_mark", flag="--below")
        return [one for one in present if not one.passed]
    if not 1 <= below <= 100:
        raise UserError("redraw.below_range")
    return [one for one in present if one.percent < meant(below)]
