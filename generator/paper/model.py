"""A finished worksheet or exam. As JSON, this is the record."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..question.model import Question

FORMAT_VERSION = 2


class Version(Struct, frozen=True):
    label: str  # The papers of a named class may share a few versions, and so their labels.
    questions: tuple[Question, ...]
    student: str | None = None  # Whose paper it is, in an exam made from a roster.
    order: tuple[int, ...] = ()  # If its questions were moved: where each was planned, from 0.
    student_number: str | None = None  # If the roster has one.

    def position(self, planned: int) -> int:
        """Where it prints the question that was planned there."""
        return self.order.index(planned) if self.order else planned

    def planned(self, position: int) -> int:
        """Where the question that it prints there was planned."""
        return self.order[position] if self.order else position

    def as_planned(self) -> list[Question]:
        """In the order that all versions share, so that the i-th of each are variants."""
        moved = dict(zip(self.order or range(len(self.questions)), self.questions, strict=True))
        return [moved[place] for place in sorted(moved)]


class Subject(Struct, frozen=True):
    """A run of an exam's questions."""

    title: str
    count: int  # Each part counts as a question.
    points: float  # For each question that was given no points of its own.
    minimum: float = 0  # The percentage of its points that a pass needs (과락).


class Exam(Struct, frozen=True):
    subjects: tuple[Subject, ...]
    minutes: int | None = None
    pass_mark: float | None = None  # as a percentage
    penalty: float = 0  # The share of its points that a wrong answer loses. A blank loses none.
    note: str = ""  # For the instructions.

    def spans(self) -> Iterator[tuple[Subject, range]]:
        """Each subject, and the positions of its questions, from 0."""
        start = 0
        for subject in self.subjects:
            yield subject, range(start, start + subject.count)
            start += subject.count


class Header(Struct, frozen=True):
    """What a teacher wants at the top of every sheet. Each is printed as it was typed."""

    course: str = ""
    teacher: str = ""
    date: str = ""


class Paper(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    seed: int  # As secret as the key.
    lang: str
    name: str  # What its files' names start with.
    title: str
    code: str  # Printed on every sheet, to match it with its key.
    header: Header = Header()
    practice: bool = False  # Drawn only to be practised on, so students may have its answers.
    tables: bool = False  # Whether the tables of z, t, χ² and F follow its questions.
    exam: Exam | None = None
    versions: Sequence[Version]  # Last, as `record` relies on. A large paper's are on disk.
