"""Each kind of sheet as a call to the layout's function for it."""

from collections.abc import Iterator
from pathlib import Path

from ...document.tree import Blocks, Line, Math, Paragraph
from ...paper.model import Paper, Version
from ...question.model import Question
from ...wording import say
from .. import labels
from ..printing import grids, headings
from ..printing.fitting import options_across
from .blocks import INDENT, Typst, height, line, text
from .strings import array, ems, quoted, sequence

# The ems across, beside a question's number, on A4: the narrower paper.
_PAGE, _COLUMN, _SOLUTION = 44.5, 24.0, 26.0
_TITLE = 26.0
_SOLVED_TOGETHER = 100
_SURELY_FITS = 60  # ems of height


class Sheets:
    def __init__(self, paper: Paper, role: str, pictures: Path) -> None:
        self.paper, self.lang = paper, paper.lang
        self.title = text(headings.title(paper, role), _TITLE)
        self.subjects = headings.subjects(paper)
        self.typst = Typst(pictures)

    def worksheet(self, version: Version) -> str:
        blanks = array(map(self._say, ("paper.name", "paper.date")))
        stamp = quoted(headings.stamp(self.paper, version))
        return f"worksheet({self.title},{stamp},{blanks},{self._questions(version, _PAGE)})"

    def exam(self, version: Version) -> str:
        rules = array(text(rule, _PAGE) for rule in headings.instructions(self.paper, version))
        return (
            f"exam({self._head(version)},{self._say('print.instructions')},{rules},"
            f"{self._questions(version, _COLUMN)},{self._say('print.end')})"
        )

    def answer_sheet(self, version: Version) -> str:
        pages = array(
            array(
                array(
                    f'("{b.number}",{quoted(grids.inside(b.bubbles))},{quoted(b.unit)})'
                    for b in column
                )
                for column in page
            )
            for page in grids.sheet_pages(version, self.lang)
        )
        note = text(say("print.sheet_note", self.lang), _PAGE)
        words = array(map(self._say, ("print.number", "print.response")))
        return f"answer-sheet({self._head(version)},{note},{words},{pages})"

    def key(self, page: grids.KeyPage) -> str:
        bands = array(
            f"({ems(band.widths)},{array(quoted(cell) for row in band.rows for cell in row)})"
            for band in page.bands
        )
        stamp = quoted(headings.key_stamp(self.paper))
        return f"key({self.title},{stamp},{page.size}pt,{grids.KEY_ROW}em,{bands})"

    def solutions(self, version: Version) -> Iterator[str]:
        """A very long key comes in parts, each under its own table of answers, to save memory."""
        for part in labels.batched(list(enumerate(version.questions, 1)), _SOLVED_TOGETHER):
            answers = array(
                f'("{number}",{line(labels.short_answer(question, self.lang), 5.5)})'
                for number, question in part
            )
            body = sequence(
                piece
                for number, question in part
                for piece in (*self._subject(number, _SOLUTION), *self._solved(number, question))
            )
            stamp = headings.stamp(self.paper, version, for_teacher=True)
            if len(part) < len(version.questions):
                stamp += f" · {part[0][0]}–{part[-1][0]}"
            yield f"solutions({self.title},{quoted(stamp)},{answers},{body})"

    def _say(self, key: str) -> str:
        return quoted(say(key, self.lang))

    def _head(self, version: Version) -> str:
        boxes = headings.particulars(self.paper, version)
        cells = array(text(cell, 20.0) for box in boxes for cell in box)
        return f"{self.title},{quoted(headings.stamp(self.paper, version))},{cells}"

    def _subject(self, number: int, room: float) -> Iterator[str]:
        if number in self.subjects:
            name, detail = self.subjects[number]
            yield f"subject({text(name, room * 0.8)},{quoted(detail)})"

    def _questions(self, version: Version, room: float) -> str:
        parts: list[str] = []
        for number, question in enumerate(version.questions, 1):
            parts += (*self._subject(number, room), self._question(number, question, room))
        return sequence(parts)

    def _question(self, number: int, question: Question, room: float) -> str:
        if question.options:
            across = options_across(question, room)
            options = array(
                self._marked(mark, option.line, room / across)
                for mark, option in zip(labels.marks(self.lang), question.options, strict=False)
            )
            ending = f"options({across},{options})"
        else:
            ending = f"answer-line({self._say('paper.answer')},{quoted(question.answer.unit)})"
        shown = (*question.body, *(Paragraph(option.line) for option in question.options))
        body = sequence([self.typst.blocks(question.body, room), ending])
        works = "true" if labels.needs_room(question) else "false"
        return f'question("{number}.",{body},{_may_be_tall(shown, room)},{works})'

    def _marked(self, mark: str, words: Line, room: float) -> str:
        return f"marked({quoted(mark)},{_option(words, room - INDENT)})"

    def _solved(self, number: int, question: Question) -> Iterator[str]:
        room, inner, blocks = _SOLUTION, _SOLUTION - INDENT, self.typst.blocks
        mark = labels.marks(self.lang)[question.key] if question.options else ""
        answer = f"{quoted(mark)},{_option(question.answer.line, room - 6)}"
        stem = f"{blocks(question.body, room)},{_may_be_tall(question.body, room)}"
        yield f'solved("{number}.",{stem},{self._say("paper.answer")},{answer})'
        for index, step in enumerate(question.steps, 1):
            shown = (Paragraph(step.say), *step.blocks) if step.say else step.blocks
            if len(question.steps) > 1:
                yield f'step("{index})",{blocks(shown, inner)},{_may_be_tall(shown, inner)})'
            else:
                yield f"step(none,{blocks(shown, room)},{_may_be_tall(shown, room)})"
        if question.figure:
            yield f"step(none,{blocks((question.figure,), room)},false)"
        if explained := labels.explained(question, self.lang):
            key = "paper.wrong_options" if question.options else "paper.common_mistakes"
            yield f"aside({self._say(key)})"
        for mark, option in explained:
            tall = _may_be_tall((Paragraph(option.line), *option.feedback), inner)
            feedback = blocks(option.feedback, inner)
            words = _option(option.line, inner)
            yield f"explained({quoted(mark)},{words},{feedback},{tall})"


def _option(words: Line, room: float) -> str:
    """A formula that stands alone is set at full size."""
    return line(words, room, large=len(words) == 1 and isinstance(words[0], Math))


def _may_be_tall(blocks: Blocks, room: float) -> str:
    """Only then does the layout measure the blocks, which costs as much as setting them."""
    return "true" if height(blocks, room) > _SURELY_FITS else "false"
