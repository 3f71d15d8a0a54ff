"""Each kind of sheet as the sections of a Word document."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...paper.model import Paper, Version
from ...wording import say
from .. import labels
from ..printing import grids, headings
from .blocks import Word, line
from .markup import TAB, cell, paragraph, row, run, table
from .questions import asked, solved
from .sections import COLUMN_WIDTH, PAGE_WIDTH, Section

_PARTICULARS = (900, PAGE_WIDTH - 5700, 1100, 900, 1400, 1400)
_NUMBER_WIDTH, _BLANK_HEIGHT = 600, 430


class Sheets:
    def __init__(self, paper: Paper, role: str) -> None:
        self.paper, self.lang = paper, paper.lang
        self.title = headings.title(paper, role)
        self.subjects = headings.subjects(paper)
        self.word = Word(paper.lang)

    def worksheet(self, version: Version) -> Iterator[Section]:
        stamp = headings.stamp(self.paper, version)
        blanks = (f"{self._say(key)} {'_' * 26}" for key in ("paper.name", "paper.date"))
        head = self._heading(stamp) + paragraph("Blanks", run("      ".join(blanks)))
        yield Section(head + self._questions(version, PAGE_WIDTH), stamp=stamp)

    def exam(self, version: Version) -> Iterator[Section]:
        head = self._masthead(version)
        head += paragraph("Instruction", run(self._say("print.instructions"), "Strong"))
        for rule in headings.instructions(self.paper, version):
            head += paragraph("Instruction", run("•") + TAB + run(rule))
        yield Section(head, "oddPage", headings.stamp(self.paper, version))
        end = paragraph("Closing", run(self._say("print.end")))
        yield Section(self._questions(version, COLUMN_WIDTH) + end, "continuous", columns=2)

    def answer_sheet(self, version: Version) -> Iterator[Section]:
        head = self._masthead(version) + paragraph("Note", run(self._say("print.sheet_note")))
        for index, columns in enumerate(grids.sheet_pages(version, self.lang)):
            stamp = "" if index else headings.stamp(self.paper, version)
            yield Section(head + self._blanks(columns), "nextPage" if index else "oddPage", stamp)

    def key(self, page: grids.KeyPage) -> Iterator[Section]:
        size = f'<w:sz w:val="{round(page.size * 2)}"/>'
        height = int(page.size * 20 * grids.KEY_ROW) - 10  # The rule between rows takes the rest.
        exact = f'<w:spacing w:line="{height}" w:lineRule="exact"/>'

        def entry(words: str, x: int, y: int) -> str:
            look = exact + '<w:jc w:val="left"/>' * (x == 0)
            return cell(paragraph("KeyText", run(words, direct=size), direct=look), y % 2 == 0)

        content = self._heading(headings.key_stamp(self.paper))
        for band in page.bands:
            rows = (
                row(entry(words, x, y) for x, words in enumerate(cells))
                for y, cells in enumerate(band.rows)
            )
            content += table("Key", [width * page.size * 20 for width in band.widths], rows)
        yield Section(content, margin=600)

    def solutions(self, version: Version) -> Iterator[Section]:
        stamp = headings.stamp(self.paper, version, for_teacher=True)
        numbered = list(enumerate(version.questions, 1))
        head, width = self._heading(stamp), PAGE_WIDTH // 10
        for ten in labels.batched(numbered, 10):
            numbers = row(_entry(run(str(number)), True) for number, _ in ten)
            answers = row(_entry(line(labels.short_answer(q, self.lang), width)) for _, q in ten)
            head += table("Data", [width] * len(ten), [numbers, answers])
        yield Section(head, stamp=stamp)
        body = (
            self._subject(number) + "".join(solved(self.word, number, question, COLUMN_WIDTH))
            for number, question in numbered
        )
        yield Section("".join(body), "continuous", columns=2)

    def _say(self, key: str) -> str:
        return say(key, self.lang)

    def _heading(self, stamp: str) -> str:
        return paragraph("Heading1", run(self.title)) + paragraph("Stamp", run(stamp))

    def _masthead(self, version: Version) -> str:
        boxes = (
            _entry(run(label), True) + _entry(run(value, "Strong"))
            for label, value in headings.particulars(self.paper, version)
        )
        return paragraph("Title", run(self.title)) + table("Data", _PARTICULARS, [row(boxes, 520)])

    def _subject(self, number: int) -> str:
        if number not in self.subjects:
            return ""
        name, detail = self.subjects[number]
        return paragraph("Heading2", run(name)) + paragraph("SubjectDetail", run(detail))

    def _questions(self, version: Version, width: int) -> str:
        return "".join(
            self._subject(number) + asked(self.word, number, question, width)
            for number, question in enumerate(version.questions, 1)
        )

    def _blanks(self, columns: Sequence[Sequence[grids.Blank]]) -> str:
        words = _entry(run(self._say("print.number")), True)
        words += _entry(run(self._say("print.response")), True)
        rows = [row([words] * len(columns), is_head=True)]
        rows += [row(map(_blank, blanks), _BLANK_HEIGHT) for blanks in zip_longest(*columns)]
        widths = [_NUMBER_WIDTH, PAGE_WIDTH / len(columns) - _NUMBER_WIDTH] * len(columns)
        return table("Data", widths, rows)


def _entry(runs: str, shaded: bool = False) -> str:
    return cell(paragraph("TableText", runs), shaded)


def _blank(blank: grids.Blank | None) -> str:
    if blank is None:
        return _entry("", True) + _entry("")
    if blank.bubbles:
        place = paragraph("Bubbles", run("  ".join(blank.bubbles)))
    else:
        place = paragraph("NumberBox", run(blank.unit))
    return _entry(run(str(blank.number)), True) + cell(place)
