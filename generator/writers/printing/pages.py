"""Each printed page, composed once: worksheets, exam papers, answer sheets, keys and solutions."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from math import ceil
from string import ascii_lowercase

from msgspec.structs import replace

from ... import notices
from ...document.text import plain
from ...document.tree import Blocks, Box, Paragraph, Styled
from ...figures.glyph_widths import text_width
from ...paper.assignments import assignments, distinct_versions
from ...paper.model import Exam, Paper, Version
from ...paper.numbering import question_labels, runs
from ...question.model import Question
from ...solver.tables import full_tables
from ...wording import say
from ..files import Settings
from . import compose, fitting, key_table
from .compose import figure
from .fitting import batched
from .nodes import (
    AnswerGrid,
    AnswerTable,
    Asked,
    Banner,
    BodyNode,
    Closing,
    DrawnSheet,
    Heading,
    HeadNode,
    Instructions,
    KeyBand,
    Masthead,
    NameLine,
    Note,
    PageBreak,
    Sheet,
    Solved,
)

_FOR_TEACHER = ("key", "solutions")
_ROOM = {"none": 0, "small": 0.5, "normal": 1, "large": 2.5}  # times the usual
_WORKING = {1: 20, 2: 8}  # The usual millimetres below a calculation, by the number of columns.
_SHORT_RUN = 40  # ems. A run of parts that is no taller stays in one column.
_GRID_ROWS = 100  # to a page of an answer sheet
_SOLVED_TOGETHER = 100  # A longer key comes in parts, since a PDF's memory grows with a sheet.
_NAMES_TOGETHER = 60
_NAME_LINE = "_" * 18
_NUMBERED = re.compile(r"제? ?\d+ ?(과목|부\b)|(part|section|subject) \d", re.IGNORECASE)

_LONGEST_NAME = 13  # ems
_TABLE_TYPE, _TABLE_ROWS = 9, 44  # points, and rows to a page


class Pages:
    """A name in `unprintable` is left as a line to write it on."""

    def __init__(self, paper: Paper, settings: Settings, unprintable: Collection[str] = ()) -> None:
        self.paper, self.lang, self.settings = paper, paper.lang, settings
        self.roles = (
            ("papers", "answer-sheets", "key", "solutions") if paper.exam else ("worksheet", "key")
        )
        self._unprintable = unprintable
        self._distinct = distinct_versions(paper)
        self._room = _ROOM[settings.room]
        header = paper.header
        self._details = " · ".join(filter(None, (header.course, header.teacher, header.date)))
        self._code_and_seed = f"{paper.code} · {self._say('paper.seed', seed=paper.seed)}"
        self._done = 0

    def title(self, role: str) -> str:
        if role in ("worksheet", "papers"):
            return self.paper.title
        key = f"print.{role.replace('-', '_')}_title" if self.paper.exam else "paper.key_title"
        return self._say(key, title=self.paper.title)

    def sheets(self, role: str) -> Iterator[Sheet]:
        """Made one at a time. Progress counts the versions written, through all the roles."""
        if role == "answer-sheets":
            notices.tell("print.does_not_scan")
        for place in self.places(role):
            yield from self.sheets_at(role, place)
            self.count_written(role)

    def drawn_sheets(self) -> Iterator[DrawnSheet]:
        """The answer sheets that scan, for a format that puts every shape at an exact place."""
        for place in self.places("answer-sheets"):
            yield self.drawn_sheet_at(place)
            self.count_written("answer-sheets")

    def places(self, role: str) -> range:
        """A place for each version that has its own sheets. An exam's key is one for them all."""
        return range(1 if self._is_table(role) else len(self._versions(role)))

    def sheets_at(self, role: str, place: int) -> Iterator[Sheet]:
        if self._is_table(role):
            yield from self._key()
            return
        version = self._versions(role)[place]
        if role in _FOR_TEACHER:
            yield from self.solutions(version)
        elif role == "answer-sheets":
            yield self._answers(version)
        else:
            yield self._paper(version)
            if self.paper.tables:
                yield self._tables(version)

    def drawn_sheet_at(self, place: int) -> DrawnSheet:
        from .answer_sheet import AnswerSheet

        exam, version = self.paper.exam or Exam(()), self.paper.versions[place]
        subjects = [self._subject_name(exam, i + 1) for i in range(len(exam.subjects))]
        sheet = AnswerSheet(self.paper, place, version, subjects, round(2 * self._room))
        masthead = self._masthead("answer-sheets", version)
        return DrawnSheet(tuple(sheet.drawings(masthead, self._stamp(version))))

    def count_written(self, role: str) -> None:
        """Reports that the sheets at one more place are done."""
        if self.settings.progress and not self._is_table(role):
            self._done += 1
            total = len(self.paper.versions) * (2 if self.paper.exam else 1) + len(self._distinct)
            self.settings.progress(self._done, total)

    def _is_table(self, role: str) -> bool:
        return role == "key" and bool(self.paper.exam)

    def _versions(self, role: str) -> Sequence[Version]:
        return self._distinct if role in _FOR_TEACHER else self.paper.versions

    # For students

    def _paper(self, version: Version) -> Sheet:
        exam, questions, stamp = self.paper.exam, version.questions, self._stamp(version)
        columns = self._columns(questions)
        body: list[BodyNode] = []
        for run, opening, parts in self._runs(questions):
            asked = [
                replace(
                    part,
                    reply=compose.reply(question, self.lang, self._room),
                    room=_WORKING[columns] * self._room * compose.working_room(question),
                )
                for part, question in zip(parts, questions[run.start : run.stop], strict=True)
            ]
            if asked[1:] and self._is_short([*opening, *asked], columns):
                asked[:-1] = [replace(part, keep=True) for part in asked[:-1]]
            if exam and run.stop == len(questions):
                asked[-1] = replace(asked[-1], keep=True)  # with the closing words
            body += [*opening, *asked]
        head: list[HeadNode]
        if exam:
            head = [self._masthead("papers", version)]
            body.append(Closing(self._say("print.end")))
        elif version.student:
            head = [self._masthead("worksheet", version)]
        else:
            words = ("paper.name",) if self.paper.header.date else ("paper.name", "paper.date")
            head = [Heading(self.paper.title, stamp, self._details)]
            head.append(NameLine(tuple(map(self._say, words))))
        if rules := self._instructions(questions):
            title = self._say("print.instructions" if exam else "print.notes")
            head.append(Instructions(title, rules))
        is_own = bool(exam or version.student)
        return Sheet("questions", stamp, tuple(head), tuple(body), columns, is_own)

    def _tables(self, version: Version) -> Sheet:
        stamp = self._stamp(version)
        head = (
            Heading(self._say("tables.appendix"), stamp, ""),
            Note(self._say("tables.own_first")),
        )
        return Sheet("tables", stamp, head, self._appendix, own_paper=bool(self.paper.exam))

    @cached_property
    def _appendix(self) -> tuple[BodyNode, ...]:
        """The statistical tables, alike in all versions. Each starts a page."""
        blocks = (block for one in self._distinct for q in one.questions for block in q.body)
        body: list[BodyNode] = []
        for title, table in full_tables(self.lang, [one for one in blocks if type(one) is Box]):
            top, *rows = ([plain(cell) for cell in row] for row in table.rows)
            widths = [key_table.WIDTH / _TABLE_TYPE / len(top)] * len(top)
            for some in batched(rows, ceil(len(rows) / ceil(len(rows) / _TABLE_ROWS))):
                body += [PageBreak()] * bool(body)
                body += [Banner(title, ""), KeyBand([top, *some], widths, _TABLE_TYPE)]
        return tuple(body)

    def _columns(self, questions: Sequence[Question]) -> int:
        if self.settings.layout != "auto":
            return 2 if self.settings.layout == "compact" else 1
        picked = sum(map(compose.is_picked, questions))
        return 2 if self.paper.exam or 2 * picked > len(questions) else 1

    def _is_short(self, nodes: Sequence[Banner | Asked], columns: int) -> bool:
        width = fitting.WIDTHS[columns]
        return sum(fitting.node_height(node, width) for node in nodes) <= _SHORT_RUN

    def _answers(self, version: Version) -> Sheet:
        """For the formats whose text flows. It is marked by eye."""
        questions = version.questions
        placed = [
            compose.on_answer_sheet(question, label, self.lang, self._room)
            for question, label in zip(questions, self._labels(questions), strict=True)
        ]
        rows = [row for row, _ in placed]
        boxes = [box for _, box in placed if box]
        words = (self._say("print.number"), self._say("print.response"))
        slots = max((len(row.text) for row in rows if row.shape in ("round", "square")), default=1)
        across = 3 if len(rows) <= 60 else 4
        body: list[BodyNode] = []
        for page in batched(rows, _GRID_ROWS) if len(boxes) < len(rows) else ():
            columns = [tuple(one) for one in batched(page, 5 * ceil(len(page) / across / 5))]
            columns += [()] * (across - len(columns))
            body += [PageBreak()] * bool(body) + [AnswerGrid(words, tuple(columns), slots)]
        keys = ("check_code", *compose.how_to_fill_in(questions))
        note = Note(" ".join(self._say(f"print.{key}") for key in keys))
        head = (self._masthead("answer-sheets", version), note)
        return Sheet("answers", self._stamp(version), head, (*body, *boxes), own_paper=True)

    def _masthead(self, role: str, version: Version) -> Masthead:
        boxes = (
            (self._say("paper.name"), self._name(version.student, version.student_number)),
            (self._say("print.version"), version.label),
            (self._say("print.code"), self.paper.code),
        )
        return Masthead(self.title(role), self._details, boxes)

    def _instructions(self, questions: Sequence[Question]) -> tuple[str, ...]:
        """A worksheet has some only if it can earn points other than by the one right answer."""
        credit = [self._say(f"print.{key}") for key in compose.how_credit_is_given(questions)]
        if not (exam := self.paper.exam):
            return tuple(credit)
        rules = [
            self._say(
                "print.size" if _shows_points(questions) else "print.size_even",
                count=self._labels(questions)[-1].rstrip(ascii_lowercase),
                total=figure(sum(question.points for question in questions)),
                points=figure(questions[0].points),
            )
        ]
        if exam.minutes:
            rules.append(self._say("print.time", minutes=exam.minutes))
        rules += [self._say(f"print.{key}") for key in compose.how_to_answer(questions)]
        penalty = compose.penalty_rule(questions) if exam.penalty else "no_penalty"
        rules += [*credit, self._say(f"print.{penalty}", percent=figure(exam.penalty * 100))]
        return (*rules, *self._passing(exam), *filter(None, [exam.note]))

    def _passing(self, exam: Exam) -> Iterator[str]:
        minimums = [subject.minimum for subject in exam.subjects]
        # The minimum of a lone subject with no title can only be stated as a pass mark.
        unnamed = 0 if self._subject_name(exam, 1) else minimums.pop()
        if pass_mark := max(exam.pass_mark or 0, unnamed):
            yield self._say("print.pass_mark", percent=figure(pass_mark))
        if len(minimums) > 1 and len(set(minimums)) == 1 and minimums[0]:
            yield self._say("print.minimum_each", percent=figure(minimums[0]))
            return
        for number, minimum in enumerate(minimums, 1):
            if minimum:
                name = exam.subjects[number - 1].title or self._subject_name(exam, number)
                yield self._say("print.minimum", subject=name, percent=figure(minimum))

    # For the teacher

    def solutions(self, version: Version, with_options: bool = False) -> Iterator[Sheet]:
        """The options are usually left out, since a solution goes through them anyway."""
        questions, lang = version.questions, self.lang
        labels = self._labels(questions)
        body: list[BodyNode] = []
        start = 0
        for run, opening, parts in self._runs(questions):
            body += opening
            for part, question in zip(parts, questions[run.start : run.stop], strict=True):
                if with_options and compose.is_picked(question):
                    part = replace(part, reply=compose.options(question, lang))
                body.append(Solved(part, compose.solution(question, lang)))
            if run.stop - start < _SOLVED_TOGETHER and run.stop < len(questions):
                continue
            stamp = self._stamp(version, for_teacher=True)
            if run.stop - start < len(questions):
                stamp += f" · {labels[start]}–{labels[run.stop - 1]}"
            head = (
                Heading(self.title("solutions"), stamp, self._details),
                self._answer_table(questions[start : run.stop], labels[start : run.stop]),
            )
            columns = 1 if self.settings.layout == "wide" else 2
            yield Sheet("solutions", stamp, head, tuple(body), columns)
            body, start = [], run.stop

    def _answer_table(self, questions: Sequence[Question], labels: Sequence[str]) -> AnswerTable:
        answers = [compose.short_answer(question, self.lang) for question in questions]
        across = 10 if max(map(fitting.word_width, answers)) <= 5 else 5
        pairs = tuple(zip(labels, answers, strict=True))
        return AnswerTable(self._say("paper.answers"), pairs, across)

    def _key(self) -> Iterator[Sheet]:
        """A row for each version."""
        labels = self._labels(self._distinct[0].questions)
        title, holders = self.title("key"), self._holders()
        for group in batched(range(len(self._distinct)), key_table.most_versions(len(labels))):
            rows = [[self._say("print.version"), *labels]]
            notes: list[Note] = []
            for version in (self._distinct[index] for index in group):
                answers = [compose.key_entry(question, self.lang) for question in version.questions]
                rows.append([self._owner(version), *answers])
                for names in batched(holders.get(version.label, ()), _NAMES_TOGETHER):
                    whose = self._say("paper.version", label=version.label)
                    notes.append(Note(f"{whose}: {'; '.join(names)}"))
            body = key_table.laid_out(rows, title, self._details)
            head = (Heading(title, self._code_and_seed, self._details),)
            yield Sheet("key", self._code_and_seed, head, (*body, *notes))

    def _holders(self) -> dict[str, list[str]]:
        """Who has each version, where students share them."""
        holders: dict[str, list[str]] = {}
        if len(self._distinct) < len(self.paper.versions):
            for one in assignments(self.paper):
                holders.setdefault(one.label, []).append(
                    self._name(one.student, one.student_number)
                )
        return holders

    def _owner(self, version: Version) -> str:
        name = f"{version.label} {self._name(version.student)}".strip()[:60]
        if text_width(name) <= _LONGEST_NAME:
            return name
        while text_width(name) > _LONGEST_NAME - 1:
            name = name[:-1]
        return name + "…"

    # For both

    def _runs(
        self, questions: Sequence[Question]
    ) -> Iterator[tuple[range, list[Banner | Asked], list[Asked]]]:
        """Each run's positions, what opens it (a banner, a passage), and its questions' stems."""
        labels = self._labels(questions)
        banners = self._banners(questions)
        # An exam's instructions say what each question is worth, if they are all alike.
        shows_points = _shows_points(questions) or (
            not self.paper.exam and questions[0].points != 1
        )
        for run in runs(questions):
            opening: list[Banner | Asked] = [banners[run.start]] if run.start in banners else []
            first, shared = questions[run.start], 0
            names = [f"{labels[place]}." for place in run]
            if first.part and self.lang != "ko":
                shared, number = first.part.shared, labels[run.start][:-1]
                opening.append(Asked(f"{number}.", first.body[:shared], keep=True))
                names = [f"({labels[place].removeprefix(number)})" for place in run]
            elif first.part and len(run) > 1:
                shared, span = first.part.shared, f"[{labels[run.start]}~{labels[run.stop - 1]}]"
                lead = Paragraph((Styled("strong", span), f" {self._say('print.passage')}"))
                opening.append(Asked("", (lead, *first.body[:shared]), keep=True))
            parts = []
            for name, question in zip(names, questions[run.start : run.stop], strict=True):
                body = question.body[shared:]
                if shows_points:
                    points = self._points(question.points).replace(" ", "\u00a0")
                    body = _ending_with(body, f"[{points}]")
                parts.append(Asked(name, body, is_part=bool(question.part)))
            yield run, opening, parts

    def _banners(self, questions: Sequence[Question]) -> dict[int, Banner]:
        """By the position of each subject's first question. A lone, untitled one has none."""
        if not (exam := self.paper.exam):
            return {}
        labels, banners = self._labels(questions), {}
        for number, (_, span) in enumerate(exam.spans(), 1):
            if not (name := self._subject_name(exam, number)):
                continue
            own = questions[span.start : span.stop]
            points = [question.points for question in own]
            first, last = (labels[i].rstrip(ascii_lowercase) for i in (span.start, span.stop - 1))
            is_even = len(set(points)) == 1 and not any(question.part for question in own)
            key = "span_of_one" if first == last else "span" if is_even else "span_total"
            shown = self._points(points[0] if key == "span" else sum(points))
            detail = self._say(f"print.{key}", first=first, last=last, points=shown)
            banners[span.start] = Banner(name, detail)
        return banners

    def _subject_name(self, exam: Exam, number: int) -> str:
        title = exam.subjects[number - 1].title
        if len(exam.subjects) == 1 or _NUMBERED.match(title):
            return title
        # A licence exam, with its minimums, has 과목. A mid-term of one course has only 부.
        key = "print.subject" if any(one.minimum for one in exam.subjects) else "print.section"
        return self._say(key, number=number, title=title).removesuffix(": ").strip()

    def _stamp(self, version: Version, for_teacher: bool = False) -> str:
        """What matches a sheet with its key. Only the teacher's copy has the seed."""
        parts = [self._name(version.student)] if for_teacher and version.student else []
        if self.paper.exam or len(self.paper.versions) > 1:
            parts.append(self._say("paper.version", label=version.label))
        return " · ".join([*parts, self._code_and_seed if for_teacher else self.paper.code])

    def _name(self, student: str | None, number: str | None = None) -> str:
        name = _NAME_LINE if student in self._unprintable else student or ""
        return f"{name} ({number})" if number and number not in name else name

    def _labels(self, questions: Sequence[Question]) -> list[str]:
        return question_labels(questions, self.lang)

    def _points(self, points: float) -> str:
        return self._say("print.point" if points == 1 else "print.points", points=figure(points))

    def _say(self, key: str, **values: object) -> str:
        return say(key, self.lang, **values)


def _shows_points(questions: Sequence[Question]) -> bool:
    return any(question.part or question.points != questions[0].points for question in questions)


def _ending_with(body: Blocks, words: str) -> Blocks:
    """After the last of its paragraphs, which is the one that asks."""
    for place in reversed(range(len(body))):
        if type(block := body[place]) is Paragraph:
            return (*body[:place], Paragraph((*block.line, f" {words}")), *body[place + 1 :])
    return (Paragraph((words,)), *body)
