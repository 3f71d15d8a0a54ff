"""What a page is made of, beyond a question's own blocks. No record stores these.

Every word in a node is final, in the paper's language. A writer only decides how it looks.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ...document.tree import Blocks, Figure, Line, Picture, Step

if TYPE_CHECKING:
    from ...paper.answer_sheet import Rect


class PageNode(Struct, frozen=True, gc=False):
    """Anything below."""


# Where a student answers


class Choice(PageNode, frozen=True):
    """An option or an answer, as it is shown."""

    mark: str  # "A" or "①". A number or a sentence has none.
    line: Line
    picture: Figure | Picture | None = None


class Options(PageNode, frozen=True):
    choices: tuple[Choice, ...]
    across: int  # How many go side by side on a screen. A printed page measures them.
    ticks: bool = False  # Whether each has a box to tick.


class NumberBlanks(PageNode, frozen=True):
    """A line to write a number on or, with `heads`, a labelled box for each of several."""

    word: str
    unit: str
    heads: tuple[str, ...] = ()


class RuledLines(PageNode, frozen=True):
    count: int


Reply = Options | NumberBlanks | RuledLines


# A solution


class AnswerBar(PageNode, frozen=True):
    word: str
    choices: tuple[Choice, ...]


class Working(PageNode, frozen=True):
    steps: tuple[Step, ...]
    figure: Figure | None


class Guide(PageNode, frozen=True):
    """What a written answer has to say."""

    title: str
    lines: tuple[Line, ...]


class Explained(PageNode, frozen=True):
    """Options or wrong numbers, each with what there is to say about it."""

    title: str
    entries: tuple[tuple[Choice, Blocks], ...]
    brief: bool  # Whether every choice is short enough to stand beside its comment.


SolutionNode = AnswerBar | Working | Guide | Explained


# The top of a sheet


class Heading(PageNode, frozen=True):
    title: str
    stamp: str
    details: str  # Course, teacher and date.


class Masthead(PageNode, frozen=True):
    """An exam's title, over labelled boxes. An empty box is to be filled in."""

    title: str
    details: str
    boxes: tuple[tuple[str, str], ...]


class NameLine(PageNode, frozen=True):
    words: tuple[str, ...]  # Each is followed by a line to write on.


class Instructions(PageNode, frozen=True):
    title: str
    rules: tuple[str, ...]


class Note(PageNode, frozen=True):
    text: str


class AnswerTable(PageNode, frozen=True):
    title: str
    answers: tuple[tuple[str, Line], ...]  # with their questions' labels
    across: int


HeadNode = Heading | Masthead | NameLine | Instructions | Note | AnswerTable


# The rest of a sheet


class Banner(PageNode, frozen=True):
    """The start of a subject."""

    name: str
    detail: str


class Asked(PageNode, frozen=True):
    """A question, a part, or the passage that a run of parts shares."""

    label: str  # "3." or "(a)", in the margin. Without one, the body starts at the margin.
    body: Blocks
    reply: Reply | None = None
    room: float = 0  # Millimetres to leave below it, for working.
    is_part: bool = False
    keep: bool = False  # Whether it stays in the column of the next node.


class Solved(PageNode, frozen=True):
    asked: Asked
    solution: tuple[SolutionNode, ...]


class Closing(PageNode, frozen=True):
    text: str


class GridRow(PageNode, frozen=True):
    """Bubbles to fill in, a box for a number, or words that point to a larger place."""

    label: str
    shape: Literal["round", "square", "box", "words"]
    text: str  # A letter or a digit for each bubble; the unit after a box; or the words.


class AnswerGrid(PageNode, frozen=True):
    words: tuple[str, str]  # over each column of labels, and of answers
    columns: tuple[tuple[GridRow, ...], ...]
    slots: int  # The most bubbles in a row. Every row is spaced for so many, so that they line up.


class AnswerBox(PageNode, frozen=True):
    """On an answer sheet, the place for an answer that is too large for the grid."""

    label: str
    reply: NumberBlanks | RuledLines
    points: str  # Where the teacher writes them, if a person marks it.


class KeyBand(PageNode, frozen=True):
    """The questions' labels, then a row for each version: its name and its answers.

    A statistical table is set in the same way, as rows of short, plain texts.
    """

    rows: list[list[str]]
    widths: list[float]  # in ems
    size: float  # of the type, in points


class PageBreak(PageNode, frozen=True):
    """The next page starts here, with the sheet's head once more."""


# An answer sheet that scans. Lengths are in millimetres.


class Frame(PageNode, frozen=True):
    box: "Rect"
    is_tinted: bool = False


class Label(PageNode, frozen=True):
    """One line of text, whose baseline starts, is centred or ends at the point."""

    x: float
    y: float
    text: str
    size: float
    align: Literal["left", "center", "right"]
    style: Literal["plain", "bold", "soft"]


class Bubbles(PageNode, frozen=True):
    """One for each letter, in a row. The point is the centre of the first."""

    x: float
    y: float
    letters: str
    is_round: bool


class QrCode(PageNode, frozen=True):
    box: "Rect"
    modules: int  # across
    path: str  # The dark ones, as SVG path data.


Shape = Frame | Label | Bubbles | QrCode


class Drawing(PageNode, frozen=True):
    """A whole page, in groups of shapes. Most groups are the same on every student's sheet."""

    groups: tuple[tuple[Shape, ...], ...]


BodyNode = Banner | Asked | Solved | Closing | AnswerGrid | AnswerBox | KeyBand | Note | PageBreak


class Sheet(PageNode, frozen=True):
    """Pages that are numbered from 1: one version's questions or solutions, say."""

    kind: Literal["questions", "answers", "key", "solutions", "tables"]
    stamp: str  # at the foot of each page
    head: tuple[HeadNode, ...]  # across the page
    body: tuple[BodyNode, ...]
    columns: int = 1
    own_paper: bool = False  # Whether it must not be printed on the back of another.


class DrawnSheet(PageNode, frozen=True):
    """One student's answer sheet that scans. It must not be printed on the back of another."""

    pages: tuple[Drawing, ...]


def together(body: Iterable[BodyNode]) -> Iterator[list[BodyNode]]:
    """The nodes, in groups that are each to be kept in one column."""
    group = []
    for node in body:
        group.append(node)
        if not (type(node) is Banner or (type(node) is Asked and node.keep)):
            yield group
            group = []


def circled(letter: str) -> str:
    """A bubble's letter or digit as one character, for a format that draws no circles."""
    return "ⒶⒷⒸⒹⒺ①②③④⑤"["ABCDE12345".index(letter)]
