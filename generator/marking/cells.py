"""Reads the answer cells of one row. Some can be read only in the light of the other rows."""

import re
from collections.abc import Iterable, Sequence

from ..errors import UserError
from ..formula.typed_numbers import Comma
from ..option_marks import marks
from ..question.given import Given, Style, digit_readings, read_answer, style_of
from ..question.model import NumberList, Question, WrittenAnswer

FLAG = "[?]"  # In a cell that `scan` left to the teacher. Any encoding keeps it, unlike a colour.
DASHES = {"", "-", "--", "–", "—"}
_ABSENT = {"absent", "결시", "결석", "미응시"}
_FROM_SCANNERS = {"--": "-", "blank": "-", "_": "-", ".": "-", "*": "void", "mult": "void"}
# A, B, ① and so on: by far the commonest cells. They say nothing of what a digit would mean.
_PICKS = {m: Given(m, (i,)) for lang in ("en", "ko") for i, m in enumerate(marks(lang))}
_ZERO = re.compile(r"0([.,]0+)? ?점?")
_REMARK = re.compile(r"(?=(.*[^\W\d]){2}|[가-힣])\D{1,30}")  # A word or a few, and not one letter.
_FEW = 3  # With fewer questions, a row of zeros or a lone word could well be a student's answers.


def is_remark(text: str) -> bool:
    return bool(_REMARK.fullmatch(text))


def unpacked(text: str, count: int) -> list[str]:
    """All the answers in one cell: CCBBA, or with commas between, or in groups of five."""
    if between := next((sign for sign in ";|," if sign in text), None):
        return [one.strip() for one in text.split(between)]
    ways = [text.split(), list("".join(text.split())), [one.strip() for one in text]]
    return next((way for way in ways if len(way) == count), ways[1])


def says_absent(cell: str) -> bool:
    return cell.casefold() in _ABSENT


def _with_hint(question: Question, error: UserError) -> UserError:
    is_list = type(question.response) is NumberList
    return UserError("grade.list_hint", problem=error) if is_list else error


class AnswerCells:
    """The cells of one row, one for each question, and the answers that were read from them."""

    __slots__ = ("_two_ways", "answers", "faults", "styles", "texts")

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = [_FROM_SCANNERS.get(text.casefold(), text) for text in texts]
        self.answers: list[Given] = []
        self.faults: dict[int, UserError] = {}  # By position.
        self.styles: set[Style] = set()  # How its answers name options.
        # By position: the digits that name two options, as a position and as a value.
        self._two_ways: dict[int, tuple[Given, Given]] = {}

    def read(self, questions: Sequence[Question], comma: Comma, is_said_absent: bool) -> None:
        """`is_said_absent` is whether another cell of the row, such as a remark, says so."""
        for position, (question, text) in enumerate(zip(questions, self.texts, strict=True)):
            if (picked := _PICKS.get(text)) and picked.options[0] < len(question.options):
                self.answers.append(picked)
                continue
            try:
                if both := digit_readings(question, text):
                    given, self._two_ways[position] = both[0], both
                elif style := style_of(question, given := read_answer(question, text, comma)):
                    self.styles.add(style)
            except UserError as error:
                given, self.faults[position] = Given(text, spoilt=True), _with_hint(question, error)
            self.answers.append(given)
        if self._is_absence(questions, is_said_absent):
            self.texts, self.answers = [""] * len(questions), [Given()] * len(questions)
            self.faults.clear()
        elif word := next(filter(says_absent, self.texts), None):
            self.faults = {
                self.texts.index(word): UserError("grade.absent_with_answers", text=word)
            }

    def _is_absence(self, questions: Sequence[Question], is_said_absent: bool) -> bool:
        """Whether it has only what a teacher fills in: dashes, zeros, or a reason like 병결."""
        zeros, remarks, is_long = [], set(), len(questions) >= _FEW
        unreadable = [self.texts[position] for position in self.faults]
        for position, text in enumerate(self.texts):
            if _ZERO.fullmatch(text):
                zeros.append(questions[position])
            elif says_absent(text) or (is_long and text in unreadable and is_remark(text)):
                remarks.add(text)
            elif text not in DASHES:
                return False
        if remarks or is_said_absent or not zeros:
            return len(remarks) <= 2
        if all(type(one.response) is WrittenAnswer for one in questions):
            return False
        # Zeros are filled down a column. One that is the right number is the student's own.
        answers = [one for one in zeros if type(one.response) is not WrittenAnswer]
        return not answers or (is_long and all(one.answer.value != 0 for one in answers))

    def readings(self) -> list[list[Given]]:
        """Its answers; twice, if some digits can be read two ways."""
        if not self._two_ways:
            return [self.answers]
        as_values = {position: both[1] for position, both in self._two_ways.items()}
        return [self.answers, [as_values.get(i, one) for i, one in enumerate(self.answers)]]

    def settle_digits(self, in_file: set[Style]) -> None:
        """Decides whether a digit is an option's position or its value.

        It goes by how the row writes its other answers or, if they do not tell, how the file does.
        """
        for position, (_, as_value) in self._two_ways.items():
            # 2.00 is a position only in a file that writes positions so.
            as_position = Style.of_position(as_value.text)
            is_unlike = as_position.zeros and as_position not in in_file
            are_positions = {style.is_position for style in self.styles or in_file}
            if is_unlike or are_positions == {False}:
                self.answers[position] = as_value
            elif are_positions != {True}:
                self.faults[position] = UserError("answers.position_or_value", text=as_value.text)
