"""Answers kept as text, in one spelling, so that a file, a scan and the grid can be compared."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial

from ..errors import UserError
from ..formula.numbers import meant
from ..paper.assignments import assignments
from ..paper.model import Paper, Version
from ..paper.student import Student
from ..question.given import Given, in_digits, read_answer
from ..question.model import OneOf, Question
from .cells import says_absent
from .corrections import Corrections, Questions
from .model import Result
from .register import Register
from .unpacking import version_to_judge


def read_cell(question: Question, text: str) -> Given:
    """A digit is always a position here, since each answer is typed with one key."""
    if text == "*":
        text = "void"
    return Given() if says_absent(text) else read_answer(question, text, digits="position")


def cell_text(question: Question, given: Given, lang: str) -> str:
    """What `read_cell` reads as this answer, whatever its file meant by a digit or a comma."""
    if given.spoilt:
        return "*"
    if given.options:
        places = given.options
        return (
            ",".join(str(i + 1) for i in places)
            if lang == "ko"
            else "".join("ABCDE"[i] for i in places)
        )
    if given.credit is not None:
        return f"{float(given.credit * meant(question.points)):.12g}"
    with suppress(UserError):
        if read_cell(question, given.text) == given:
            return given.text
    return in_digits(question, given)


class TypedRows:
    """Reads and spells the rows of one paper. Each version is unpacked when a row needs it."""

    def __init__(self, paper: Paper, register: Register, corrections: Corrections = ()) -> None:
        self.register, self._lang = register, paper.lang
        self.labels = (questions := Questions(paper)).labels
        self._unjudged = questions.unjudged(corrections)
        unpack = partial(version_to_judge, paper, count=len(self.labels))
        self._version = lru_cache(maxsize=32)(unpack)

    @classmethod
    def of(cls, paper: Paper, corrections: Corrections = ()) -> "TypedRows":
        """For the students and versions that the paper was printed for."""
        return cls(paper, Register(assignments(paper)), corrections)

    def _sat(self, student: Student, label: str) -> Version | None:
        try:
            place = self.register.place(student, label)
        except UserError:
            return None
        return self._version(place)

    def version_label(self, text: str) -> str:
        """As the paper prints it, if it is one."""
        place = self.register.labelled(text) if text else None
        return text if place is None else self.register.labels[place]

    def option_counts(self, place: int) -> list[int]:
        """0 where an answer takes more than one key."""
        questions = self._version(place).questions
        return [len(one.options) * (type(one.response) is OneOf) for one in questions]

    def read(
        self, student: Student, label: str, texts: Sequence[str]
    ) -> tuple[list[Given], dict[int, UserError]]:
        """The answers and, by position, what could not be read, unless it does not matter."""
        if not (version := self._sat(student, label)):  # Marking says what the version lacks.
            return [Given(text, spoilt=True) if text else Given() for text in texts], {}
        answers, faults = [], {}
        for position, (question, text) in enumerate(zip(version.questions, texts, strict=False)):
            try:
                answers.append(read_cell(question, text))
            except UserError as error:
                answers.append(Given(text, spoilt=True))
                if position not in map(version.position, self._unjudged):
                    faults[position] = error
        return answers, faults

    def spelt(
        self, student: Student, label: str, position: int, text: str
    ) -> tuple[str, UserError | None]:
        """In the one spelling or, with the reason, as it was typed."""
        if not (text and (version := self._sat(student, label))):
            return text, None
        question = version.questions[position]
        try:
            return cell_text(question, read_cell(question, text), self._lang), None
        except UserError as error:
            return text, error

    def texts_of(self, result: Result) -> tuple[str, ...]:
        pairs = zip(self._version(result.place).questions, result.responses, strict=True)
        return tuple([cell_text(question, one.given, self._lang) for question, one in pairs])
