"""What a class handed in, and its marks, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, NamedTuple

from ..errors import UserError
from ..paper.assignments import assignments
from ..paper.model import Exam, Paper, Subject
from ..paper.student import Student
from ..question.given import Given
from ..question.judge import Outcome, Verdict
from ..scanning.intake import ShownSheet
from .corrections import Corrections
from .rulings import Ruling

_BLANK = Given()


class Origin(NamedTuple):
    """Where a submission came from, for messages about it."""

    name: UserError | str  # Such as "row 5".
    locate: Callable[[UserError], UserError]  # Puts the file and the row before a problem.


class Submission(NamedTuple):
    student: Student  # A name, a student number, or both.
    version: str  # Its label; "" if there is one version, or if the roster tells.
    answers: Sequence[Given]  # In the order of the student's own paper.
    origin: Origin | None = None
    problems: Sequence[UserError] = ()  # What its source could not read. Any stops the marking.
    sheet: ShownSheet | None = None  # If it was scanned.
    points: Mapping[str, float] = MappingProxyType({})  # By hand, under the first version's labels.

    @property
    def is_blank(self) -> bool:
        return self.answers.count(Given()) == len(self.answers)


class Response(NamedTuple):
    given: Given
    verdict: Verdict

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    @property
    def choice(self) -> int | None:
        """The one option that was picked or, for a number, the trap that was typed."""
        return self.given.options[0] if len(self.given.options) == 1 else self.verdict.trap

    @property
    def typed(self) -> str:
        """A number or a list, as it was written."""
        return self.given.text if self.given.numbers or self.given.with_gaps else ""


class SubjectScore(NamedTuple):
    title: str
    score: Fraction
    out_of: Fraction
    passed: bool  # Whether it reaches the subject's minimum.


class Result(NamedTuple):
    student: Student
    version: str  # "" for an absent student whose version is not known.
    place: int  # Of that version in the paper, from 0.
    responses: tuple[Response, ...]  # In the order of the student's own paper.
    points: tuple[Fraction, ...]  # In the planned order, which all versions share.
    subjects: tuple[SubjectScore, ...]
    score: Fraction
    out_of: Fraction
    passed: bool | None  # None if the paper sets no pass mark and no minimum.
    order: tuple[int, ...] = ()  # As `Version.order`.
    rulings: Mapping[int, Ruling] = MappingProxyType({})  # By position: what was corrected.
    sheet: ShownSheet | None = None  # As in their `Submission`.

    @property
    def absent(self) -> bool:
        return all(given == _BLANK for given, _ in self.responses)

    @property
    def percent(self) -> Fraction:
        return 100 * self.score / self.out_of

    def position(self, planned: int) -> int:
        """As `Version.position`."""
        return self.order.index(planned) if self.order else planned

    def planned(self, position: int) -> int:
        """As `Version.planned`."""
        return self.order[position] if self.order else position

    def points_at(self, position: int) -> Fraction:
        """For the question at that position on the student's own paper."""
        return self.points[self.planned(position)]


class AnswerCount(NamedTuple):
    """The students who gave one sort of answer to a question, in any version."""

    kind: Literal["right", "mistake", "other", "blank"]
    mistakes: tuple[str, ...]  # The names of those that, made together, give it.
    students: int
    offered: int  # How many students could have given it.


class OptionCount(NamedTuple):
    text: str
    correct: bool
    mistakes: tuple[str, ...]  # Their names.
    students: int


class VersionCounts(NamedTuple):
    version: str
    options: tuple[OptionCount, ...]  # As that version prints them.


class QuestionStats(NamedTuple):
    """A planned question, with its variants in all versions."""

    number: int  # From 1, counting each part.
    id: str
    title: str
    difficulty: float | None  # The mean credit: without partial credit, the share who were right.
    discrimination: float | None
    blanks: int
    label: str  # As it is printed: "3", or "3a".
    points: float
    answers: tuple[AnswerCount, ...]
    versions: tuple[VersionCounts, ...]  # Empty if there are many, or if it has no options.
    dropped: bool = False  # If so, it has no points and no statistics.


class RejectedKey(NamedTuple):
    """A question on which the strongest students agree on another answer."""

    label: str
    answer: str  # As it is printed: "B 5.67".
    version: str  # Which prints it so; "" for the first.
    accept: str  # What names that answer in a correction; "" if nothing does.
    students: int  # How many of the strongest gave it.
    right: int  # How many of them gave the key.
    offered: int  # How many of them could have given either.
    can_accept: bool = True  # Whether accepting that answer would give it full points.


class CommonMistake(NamedTuple):
    id: str
    name: str
    students: tuple[Student, ...]  # Who gave any answer that points to it.
    offered: int  # How many students had a question on which it could show.
    times: int
    questions: tuple[int, ...]  # Where it was made: `QuestionStats.number`s.
    shared: bool  # Whether guessing does not explain how many are `consistent`.
    consistent: tuple[Student, ...]  # Those whose wrong answers mostly point to it.
    by_guessing: float  # How many of those guessing alone would give.


class Marks(NamedTuple):
    paper: Paper
    source: str  # The name of the responses file, without its extension.
    students: list[Result]  # In the order of the submissions.
    missing: list[Student]  # On the roster, with no submission.
    items: list[QuestionStats]
    mistakes: list[CommonMistake]  # The shared ones first.
    mean: Fraction | None
    median: Fraction | None
    deviation: float | None
    reliability: float | None
    notes: Sequence[UserError] = ()  # Who was left out, and what was marked in spite of a doubt.
    corrections: Corrections = ()  # Those that were applied.
    unused: Corrections = ()  # Saved points that were not, such as another class's.
    rejected_keys: Sequence[RejectedKey] = ()

    @property
    def present(self) -> list[Result]:
        """Those who gave any answer. The statistics are of them alone."""
        return [result for result in self.students if not result.absent]

    @property
    def shared(self) -> list[CommonMistake]:
        """The mistakes that guessing does not explain."""
        return [mistake for mistake in self.mistakes if mistake.shared]


def rules_of(paper: Paper) -> Exam:
    """A worksheet is one subject, with no pass mark."""
    return paper.exam or Exam((Subject(paper.title, len(paper.versions[0].questions), 1),))


def class_order(paper: Paper) -> Callable[[Student, str], int]:
    """A student's place on the class list, by who they are and their version. Others come last."""
    listed = [(Student(a.name, a.student_number or ""), a.label) for a in assignments(paper)]
    own = {entry: place for place, entry in enumerate(listed)}
    anywhere = {student: place for place, (student, _) in enumerate(listed)}
    return lambda student, label: own.get((student, label), anywhere.get(student, len(listed)))


def called(student: Student) -> str:
    """For a student who may be known only by their number."""
    return str(student) if student.name else student.number
