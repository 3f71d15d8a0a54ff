"""The class report, and a page for each student."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from ...document.tree import Blocks, Figure
from ...errors import UserError
from ...formula.numbers import meant
from ...marking.model import Marks, Result, rules_of
from ...marking.review import Fresh, Missed, Run, review
from ...marking.rulings import as_corrected
from ...option_marks import marks as option_marks
from ...paper.model import Paper, Version
from ...paper.numbering import question_labels
from ...question.judge import diagnosis
from ...question.model import Question, WrittenAnswer
from ...wording import say
from ..layouts import environment, render
from ..printing import compose
from ..printing.nodes import AnswerBar, Choice, Working
from . import words
from .marked_sheet import marked_pages

LISTED_MISTAKES = 10
FEW_STUDENTS = 30
WEAK_DISCRIMINATION = 0.2
_KEPT = 2048


class SubjectRow(NamedTuple):
    title: str
    mean: Fraction
    out_of: Fraction
    minimum: float
    below: int


class Undo(NamedTuple):
    """A correction or a fix, and the form that takes it back."""

    text: UserError
    address: str
    field: str
    value: str


class Editing(NamedTuple):
    """The web app's report is in the language of its page, and has forms."""

    lang: str
    revision: int
    undoable: Sequence[Undo]


def report_chunks(
    marks: Marks, links: Sequence[str | None], editing: Editing | None = None
) -> Iterator[bytes]:
    """`links` has the address of each student's page. Questions stay in the paper's language."""
    paper, present = marks.paper, marks.present
    rules, lang = rules_of(paper), editing.lang if editing else paper.lang
    return render(
        "report/class.html",
        lang=lang,
        paper=paper,
        marks=marks,
        rules=rules,
        penalty=meant(rules.penalty),
        present=present,
        links=links,
        editing=editing,
        words=words,
        examples=paper.versions[0].as_planned(),
        has_versions=len({one.version for one in present} | {paper.versions[0].label}) > 1,
        subjects=list(_subjects(marks, present)) if present else [],
        score_plot=_score_plot(present, lang),
        item_plot=_item_plot(marks, lang),
        option_marks=option_marks(paper.lang),
        listed=LISTED_MISTAKES,
        few=FEW_STUDENTS,
        weak=WEAK_DISCRIMINATION,
    )


def _subjects(marks: Marks, present: list[Result]) -> Iterator[SubjectRow]:
    for i, subject in enumerate(rules_of(marks.paper).subjects):
        scores = [result.subjects[i] for result in present]
        mean = sum((one.score for one in scores), Fraction(0)) / len(scores)
        below = sum(not one.passed for one in scores)
        yield SubjectRow(subject.title, mean, scores[0].out_of, subject.minimum, below)


def _score_plot(present: list[Result], lang: str) -> Figure:
    bands = Counter(min(max(result.percent // 10, 0), 9) for result in present)
    names = ["90–100%", *(f"{10 * b}–{10 * b + 9}%" for b in range(8, 0, -1)), "< 10%"]
    data = {
        "names": names,
        "values": [bands[band] for band in range(9, -1, -1)],
        "x_name": say("grade.scores_axis", lang),
        "lang": lang,
    }
    return Figure("bars", data, say("grade.scores_alt", lang))


def _item_plot(marks: Marks, lang: str) -> Figure | None:
    items = [item for item in marks.items if item.discrimination is not None]
    data = {
        "x": [100 * (item.difficulty or 0) for item in items],
        "y": [item.discrimination for item in items],
        "x_name": say("grade.difficulty", lang),
        "y_name": say("grade.discrimination", lang),
        "lang": lang,
    }
    return Figure("scatter", data, say("grade.items_alt", lang)) if items else None


class _Reviewed(NamedTuple):
    """One question or part on a student's page, as nodes to render."""

    label: str
    outcome: str
    earned: str  # Its points in words; "" where a wrong answer plainly earns none.
    asked: Sequence[object]
    own: AnswerBar | None  # None for a written answer, of which we have only the points.
    told: Sequence[object]  # The diagnosis, the right answer, and why that is right.
    working: Working | None


class StudentPages:
    """Each page is given one result, and so cannot show another's."""

    def __init__(self, paper: Paper, fresh: Fresh) -> None:
        self._paper, self._fresh = paper, fresh
        self._labels = question_labels(paper.versions[0].questions, paper.lang)
        layout = environment().get_template("report/student-parts.html")
        macros: Any = layout.make_module({"lang": paper.lang})
        self._version = lru_cache(maxsize=8)(paper.versions.__getitem__)
        self._tile, self._fresh_run = cache(macros.tile), macros.fresh
        self._word = cache(lambda key: say(f"grade.{key}", paper.lang))
        # Fresh questions recur from page to page. Each is kept here, so its `id` stays its own.
        self._laid_out: dict[int, tuple[Run, Markup]] = {}

    def chunks(self, result: Result) -> Iterator[bytes]:
        paper, version = self._paper, as_corrected(self._version(result.place), result.rulings)
        outcomes = [response.outcome for response in result.responses]
        return render(
            "report/student.html",
            lang=paper.lang,
            title=paper.title,
            code=paper.code,
            result=result,
            tiles=Markup("".join(map(self._tile, self._labels, outcomes))),
            missed=[self._run(result, version, m) for m in review(result, version, self._fresh)],
            corrections=list(words.own_corrections(result, version, self._labels, paper.lang)),
            sheet_pages=list(marked_pages(result, version.questions, paper.lang)),
            word=self._word,
            words=words,
        )

    def _run(
        self, result: Result, version: Version, missed: Missed
    ) -> tuple[str, Blocks | None, list[_Reviewed], list[Markup]]:
        """Its heading, its passage if it has parts, what to look at again, and fresh questions."""
        run, last = missed.run, version.questions[missed.run[-1]]
        number = "–".join(dict.fromkeys([self._labels[run.start], self._labels[run[-1]]]))
        return (
            say("grade.missed", self._paper.lang, n=number, title=last.title),
            last.body[: last.part.shared] if last.part else None,
            [self._reviewed(result, version.questions[i], i) for i in missed.positions],
            list(map(self._fresh_html, missed.fresh)),
        )

    def _reviewed(self, result: Result, question: Question, position: int) -> _Reviewed:
        lang, (given, verdict) = self._paper.lang, result.responses[position]
        options, right = compose.options(question, lang), compose.answer(question, lang)
        told: list[object] = [*(diagnosed := diagnosis(question, verdict, lang))]
        own = working = None
        if type(question.response) is WrittenAnswer:
            told += compose.solution(question, lang)
        else:
            written = given.text or self._word("left_blank")
            picked = tuple([options.choices[place] for place in given.options])
            own = AnswerBar(self._word("your_answer"), picked or (Choice("", (written,)),))
            told.append(AnswerBar(self._word("right_answer"), right.choices))
            working = compose.working(question) if question.steps else None
        told += words.why_right(question, diagnosed)
        points, earned = result.points_at(position), ""
        if points or question.part or not own:
            out_of = words.points(question.points)
            earned = say("grade.earned", lang, points=words.points(points), out_of=out_of)
        asked = (*question.body[question.part.shared if question.part else 0 :], options)
        return _Reviewed(self._labels[position], verdict.outcome, earned, asked, own, told, working)

    def _fresh_html(self, run: Run) -> Markup:
        if id(run) not in self._laid_out:
            if len(self._laid_out) == _KEPT:
                self._laid_out.clear()
            self._laid_out[id(run)] = run, self._fresh_run(run)
        return self._laid_out[id(run)][1]
