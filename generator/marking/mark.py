"""Marks submissions, from whatever source: everyone or, if anything is in doubt, nobody."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import Problems, UserError
from ..formula.numbers import meant
from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.student import Student
from ..paper.validate_record import check_paper, check_version
from ..paper.versions import Progress
from ..question.given import Given
from ..question.judge import Verdict
from ..question.model import Question
from .corrections import UNJUDGED, Corrections, Questions, check, shown
from .entry_checks import EntryChecks
from .fit import Keys, Luck, has_values
from .hand_points import HandPoints
from .model import Marks, Response, Result, Submission, called, rules_of
from .register import Attendance, NotTheirPaperError, Register
from .rejected_keys import rejected_keys
from .rulings import Rulings, as_corrected
from .scheme import Scheme
from .statistics import PointsTable, question_stats
from .tally import Tally
from .unpacking import version_to_judge

_MAX_PROBLEMS = 200


class NotMarkedError(Problems):
    """All that stopped a marking. Each shell adds how to allow what can be allowed."""

    has_swaps = False  # Whether `swapped` would lift some of the problems.
    has_doubts = False  # Whether `confirm` would.


class UnprovenNote(UserError):
    """Neither a code nor the answers show that a file is this exam's."""


def mark(
    paper: Paper,
    submissions: Sequence[Submission],
    corrections: Corrections = (),
    *,
    swapped: bool = False,
    confirm: bool = False,
    is_this_exam: bool = False,
    register: Register | None = None,
    progress: Progress | None = None,
) -> Marks:
    """Marks everyone or nobody: all problems are reported together.

    `swapped` accepts students who sat another's paper. `confirm` accepts answers that seem to be
    for another version or exam. `is_this_exam` says that the source bore the exam's code. A source
    that has made the paper's `register` may pass it on, to save reading a large record again.
    """
    count = check_paper(paper)
    register = register or Register(assignments(paper))
    check_version(paper, paper.versions[0], count)
    marking = _Marking(paper, submissions, corrections, register, swapped)
    for done, place in enumerate(register.labels, 1):
        marking.mark_version(place)
        if progress:
            progress(done, len(register.labels))
    marking.check_entries(confirm)
    marking.check_versions(confirm)
    marking.check_class(confirm, is_this_exam)
    return marking.marks()


def mark_again(
    paper: Paper, submission: Submission, corrections: Corrections, register: Register
) -> Result:
    """One student of a class that `mark` has accepted. It checks nothing."""
    marking = _Marking(paper, [submission], corrections, register, swapped=True)
    [place] = marking.places
    [result] = marking.mark_version(place).values()
    return result


def _is_beyond(question: Question, given: Given) -> bool:
    return bool(given.options) and given.options[-1] >= len(question.options)


def _uncorrected(result: Result) -> Sequence[Response]:
    """For the tests of fit. Corrected answers become blanks, which those tests ignore."""
    if not result.rulings:
        return result.responses
    blank = Response(Given(), Verdict("blank"))
    return [blank if i in result.rulings else one for i, one in enumerate(result.responses)]


class _Marking:
    """One run. Students are known by their `index` among the submissions."""

    def __init__(
        self,
        paper: Paper,
        submissions: Sequence[Submission],
        corrections: Corrections,
        register: Register,
        swapped: bool,
    ) -> None:
        self._paper, self._submissions, self._register = paper, submissions, register
        self._questions = Questions(paper)
        check(self._questions, corrections)
        self._corrections = tuple([one for one in corrections if one.action != "points"])
        self._rulings = Rulings(self._questions, corrections)
        self._scheme, self._tally = Scheme(rules_of(paper)), Tally(len(paper.versions[0].questions))
        self._entries = EntryChecks(paper)
        self._keys = Keys(has_values(given for one in submissions for given in one.answers))
        self._problems: list[tuple[int, UserError]] = []
        self._notes: list[UserError] = []
        self._has_swaps = self._has_doubts = False
        self._sitters: dict[int, dict[int, Student]] = defaultdict(dict)  # By place, then index.
        self._unplaced: set[int] = set()  # Those whose version is not known.
        self._results: dict[int, Result] = {}
        self._luck: dict[int, Luck] = {}  # By index.
        self._class_luck: list[Luck] = []  # One for each version.
        self._attendance = Attendance(register, [one.student for one in submissions], swapped)
        for index, submission in enumerate(submissions):
            self._enter(index, submission)
            self._problems += [(index, problem) for problem in submission.problems]
        students = {index: one for some in self._sitters.values() for index, one in some.items()}
        # A row that cannot be read may be the very student's, so its problem comes first.
        by_hand = ((), {}) if self._problems else (corrections, students)
        self._by_hand = HandPoints(self._questions, *by_hand, submissions)

    def _enter(self, index: int, submission: Submission) -> None:
        student, place = submission.student, None
        try:
            place = self._register.place(student, submission.version)
        except UserError as error:
            self._unplaced.add(index)
            if submission.version or not submission.is_blank:
                self._refuse(index, error)
                return
        origin = submission.origin.name if submission.origin else f"#{index + 1}"
        try:
            if any(student):
                student = self._attendance.enter(student, place, origin)
            elif not submission.problems:
                raise UserError("grade.no_name")
        except UserError as error:
            self._has_swaps |= isinstance(error, NotTheirPaperError)
            self._refuse(index, error)
        self._sitters[place or 0][index] = student

    def _refuse(self, index: int, problem: UserError) -> None:
        origin = self._submissions[index].origin
        self._problems.append((index, origin.locate(problem) if origin else problem))

    @property
    def places(self) -> list[int]:
        """Of the versions that were sat."""
        return [place for place, sitters in self._sitters.items() if sitters]

    def mark_version(self, place: int) -> dict[int, Result]:
        version = version_to_judge(self._paper, place, len(self._questions.labels))
        if self._rulings.changes_keys:
            version = self._paper.versions[place]
        rulings = self._rulings.of(version)
        if len(self._register.labels) > 1:
            self._keys.add(version, rulings)
        results = {}
        for index, student in self._sitters[place].items():
            answers = self._submissions[index].answers
            if len(answers) != len(version.questions):
                self._refuse(index, UserError("grade.answer_count", count=len(version.questions)))
                continue
            if any(map(_is_beyond, version.questions, answers)):
                self._refuse(index, UserError("grade.no_such_option", label=version.label))
                continue
            by_hand = self._by_hand.credits.get(index, {})
            result = self._scheme.result(student, version, place, answers, rulings, by_hand)
            if sheet := self._submissions[index].sheet:
                result = result._replace(sheet=sheet)
            results[index] = result._replace(version="") if index in self._unplaced else result
        present = {index: one for index, one in results.items() if not one.absent}
        evidence = [_uncorrected(one) for one in present.values()]
        for index, responses in zip(present, evidence, strict=True):
            self._luck[index] = Luck.of_one(version, responses)
        if len(present) > 1:
            self._class_luck.append(Luck.of(version, evidence))
        else:
            self._class_luck += [self._luck[index] for index in present]
        self._entries.add(version, present)
        unjudged = [position for position, one in rulings.items() if one.action in UNJUDGED]
        self._tally.add(as_corrected(version, rulings), present, unjudged)
        self._results |= results
        return results

    def check_entries(self, confirm: bool) -> None:
        for index, problem in self._entries.problems():
            self._refuse(index, problem)
        self._notes += self._entries.notes()
        for index, facts in self._entries.points_for_answers():
            if confirm:
                self._notes.append(facts)
            else:
                self._has_doubts = True
                self._refuse(index, UserError("grade.points_query", facts=facts))

    def check_versions(self, confirm: bool) -> None:
        doubt = sum(luck.doubt for luck in self._luck.values())
        for index, luck in sorted(self._luck.items()):
            result, answers = self._results[index], self._submissions[index].answers
            if not (misfit := self._keys.misfit(result.version, luck, answers, doubt)):
                continue
            facts = UserError(
                "grade.misfit",
                student=called(result.student),
                label=result.version,
                right=misfit.right,
                other=misfit.other.label,
                other_right=misfit.other.right,
                count=misfit.answered,
            )
            if confirm or not misfit.stops:
                self._notes.append(
                    UserError("grade.misfit_note", facts=facts, label=result.version)
                )
                continue
            key = "grade.misfit_named" if self._register.roster else "grade.misfit_query"
            self._has_doubts = True
            self._has_swaps |= bool(self._register.roster)
            self._refuse(index, UserError(key, facts=facts, other=misfit.other.label))

    def check_class(self, confirm: bool, is_this_exam: bool) -> None:
        luck = Luck.total(self._class_luck)
        if self._problems or not luck.students:
            return
        if not luck.seems_chance:
            if not (is_this_exam or luck.rules_out_chance):
                self._notes.append(UnprovenNote("grade.unproven", code=self._paper.code))
            return
        facts = UserError(
            "grade.at_chance",
            share=round(100 * luck.right / luck.answered),
            chance=round(100 * luck.expected / luck.answered),
            code=self._paper.code,
        )
        if confirm or is_this_exam or not luck.is_chance:
            self._notes.append(facts)
        else:
            self._has_doubts = True
            self._problems.append((0, UserError("grade.at_chance_query", facts=facts)))

    def marks(self) -> Marks:
        if self._problems:
            raise self._refusal()
        self._rulings.check_mistakes()
        students = [self._results[index] for index in sorted(self._results)]
        present = [result for result in students if not result.absent]
        missing = self._attendance.missing()
        questions, corrections, by_hand = self._questions, self._corrections, self._by_hand
        dropped = {questions.place(one.question) for one in corrections if one.action == "drop"}
        table = PointsTable([one.points for one in present], len(questions.labels), dropped)
        notes = [*self._notes, *self._counterpart_notes(present), *by_hand.notes]
        applied = [*corrections, *by_hand.applied]
        applied.sort(key=lambda one: questions.place(one.question))
        scores = [result.score for result in present]
        return Marks(
            self._paper, "", students, missing,
            items=question_stats(questions, self._tally, table),
            mistakes=self._tally.mistakes(students),
            mean=statistics.mean(scores) if scores else None,
            median=statistics.median(scores) if scores else None,
            deviation=float(statistics.stdev(scores)) if len(scores) > 1 else None,
            reliability=table.alpha(),
            notes=[*notes, *self._who_notes(students, missing)],
            corrections=tuple(applied),
            unused=tuple(by_hand.unused),
            rejected_keys=list(rejected_keys(self._paper, questions, present, table, corrections)),
        )  # fmt: skip

    def _counterpart_notes(self, present: list[Result]) -> Iterator[UserError]:
        for correction, versions in self._rulings.without.items():
            planned = self._questions.place(correction.question)
            worth = meant(self._questions.planned[planned].points)
            # A new key may take points away, too.
            names = [
                called(one.student)
                for one in present
                if one.version in versions
                if correction.action == "key" or one.points[planned] < worth
            ]
            yield UserError(
                "correct.no_counterpart",
                label=correction.question,
                answers=shown(
                    self._questions.planned[planned], correction.answers, self._paper.lang
                ),
                versions=", ".join(
                    one for one in self._register.labels.values() if one in versions
                ),
                names=", ".join(names) or UserError("correct.nobody"),
            )

    def _refusal(self) -> NotMarkedError:
        problems = [problem for _, problem in sorted(self._problems, key=lambda pair: pair[0])]
        if (more := len(problems) - _MAX_PROBLEMS) > 0:
            problems[_MAX_PROBLEMS:] = [UserError("grade.more", count=more)]
        error = NotMarkedError(problems)
        error.has_swaps, error.has_doubts = self._has_swaps, self._has_doubts
        return error

    def _who_notes(self, results: list[Result], missing: list[Student]) -> Iterator[UserError]:
        absent = [called(result.student) for result in results if result.absent]
        if len(absent) == len(results):
            yield UserError("grade.no_answers")
            return
        renamed = [
            f"{entered.student.name} → {result.student}"
            for entered, result in zip(self._submissions, results, strict=True)
            if entered.student.name and not self._register.entries(Student(entered.student.name))
            if entered.student.name != result.student.name
        ]
        groups = {"absent": absent, "missing": list(map(called, missing)), "renamed": renamed}
        for key, names in groups.items():
            if names:
                yield UserError(f"grade.{key}_note", names=", ".join(names))
