"""What each student's printed sheet of feedback says, as blocks of the document tree.

About 12 to 20 questions fit; the rest are only listed.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...document.phrases import joined
from ...document.tree import Blocks, Box, Items, Line, Paragraph, Styled, Table
from ...marking.model import Marks, Result, called, class_order
from ...marking.rulings import as_corrected
from ...option_marks import marks as option_marks
from ...paper.model import Version
from ...paper.numbering import question_labels
from ...question.judge import diagnosis
from ...question.model import Question, WrittenAnswer
from ...wording import say
from ..printing import compose
from ..printing.fitting import height
from . import words

COLUMN = 27.0  # ems across
_ROOM = 320.0  # ems down the four columns of a sheet, less its head
_SHORT_STEM = 12.0  # ems down
_NAMED = 5  # mistakes in the list at the top
_LISTED = 12  # subjects, and corrections
_TYPED = 40  # characters of what a student wrote
_SHORT = 12  # characters of an answer, in the list of what was left out


class Entry(NamedTuple):
    title: str  # Empty for one that surely has no room.
    blocks: Blocks
    short: str = ""  # What stands for it if it has to be left out: "7 (B → D)".
    position: int = -1  # Of its question, on the student's paper.
    full: Blocks = ()  # With the question and its working, if there seems to be room for them.


class Handout(NamedTuple):
    name: str
    details: str  # The paper and the version.
    score: str
    entries: Sequence[Entry]  # The most useful first.


class Handouts:
    def __init__(self, marks: Marks, printable: Mapping[int, str]) -> None:
        """`printable` replaces the letters that cannot be printed, in names and typed answers."""
        self._printable = printable
        self._marks, self._lang = marks, marks.paper.lang
        self._labels = question_labels(marks.paper.versions[0].questions, self._lang)
        self._shared = {mistake.name for mistake in marks.shared}
        self._version = lru_cache(maxsize=8)(marks.paper.versions.__getitem__)

    def __iter__(self) -> Iterator[Handout]:
        """In the order of the class list. The absent get none, since it shows the key."""
        place = class_order(self._marks.paper)
        return map(
            self._handout, sorted(self._marks.present, key=lambda r: place(r.student, r.version))
        )

    def _say(self, key: str, **values: object) -> str:
        return say(key, self._lang, **values)

    def _handout(self, result: Result) -> Handout:
        paper = self._marks.paper
        version = as_corrected(self._version(result.place), result.rulings)
        ranked, made = self._ranked(result, version)
        entries = [*self._summary(result, version, made)]
        if not ranked:
            entries.append(Entry(self._say("grade.all_right"), ()))
        room = _ROOM - sum(_height(entry) for entry in entries)
        entries += self._missed(result, version, ranked, room)
        score = f"{words.points(result.score)} / {words.points(result.out_of)}"
        return Handout(
            called(result.student).translate(self._printable),
            " · ".join([paper.title, self._say("paper.version", label=result.version), paper.code]),
            " · ".join(filter(None, [score, words.verdict(result, self._lang)])),
            entries,
        )

    def _ranked(self, result: Result, version: Version) -> tuple[list[int], dict[str, list[int]]]:
        """The positions that lost points, and where each named mistake was made.

        First come the mistakes that the student repeated, then those that the class shares, then
        those in a failed subject, then those that cost most. Blanks, which show nothing, are last.
        """
        questions, names = version.questions, {}
        for i, (question, (_, verdict)) in enumerate(zip(questions, result.responses, strict=True)):
            if verdict.outcome not in ("right", "followed", "dropped"):
                names[i] = [question.mistake_names.get(one, one) for one in verdict.mistakes]
        times = Counter(name for some in names.values() for name in some)
        rules = self._marks.paper.exam
        pairs = zip(rules.spans(), result.subjects, strict=True) if rules else ()
        failed = {i for (_, span), score in pairs if not score.passed for i in span}

        def rank(i: int) -> tuple[object, ...]:
            most, name = max(((times[one], one) for one in names[i]), default=(0, ""))
            return (
                -most,
                self._shared.isdisjoint(names[i]),
                name * (most > 1),  # Keeps the questions of one mistake together.
                result.responses[i].outcome == "blank",
                i not in failed,
                -questions[i].points * (1 - result.responses[i].verdict.credit),
                not questions[i].calculation,  # A slip in a method will come again; a fact may not.
                i,
            )

        ranked, made = sorted(names, key=rank), dict[str, list[int]]()
        for i in ranked:
            for name in sorted(names[i], key=lambda one: -times[one]):
                made.setdefault(name, []).append(i)
        return ranked, made

    def _summary(
        self, result: Result, version: Version, made: dict[str, list[int]]
    ) -> Iterator[Entry]:
        if len(subjects := [one for one in result.subjects if one.out_of]) > 1:
            rows = [
                (
                    (one.title + ("" if one.passed else f" ({self._say('grade.below')})"),),
                    (f"{words.points(one.score)} / {words.points(one.out_of)}",),
                )
                for one in sorted(subjects, key=lambda one: one.passed and len(subjects) > _LISTED)
            ]
            shown: Blocks = (Table(tuple(rows[:_LISTED]), 0, 1), *self._more(rows))
            yield Entry(self._say("handout.subjects"), shown)
        if lines := [
            (one,) for one in words.own_corrections(result, version, self._labels, self._lang)
        ]:
            yield Entry(
                self._say("handout.corrections"),
                (Items(tuple(lines[:_LISTED])), *self._more(lines)),
            )
        named = [
            (
                self._say(
                    "handout.made",
                    name=name,
                    numbers=", ".join(self._labels[i] for i in sorted(places)[:_LISTED]),
                ),
            )
            for name, places in made.items()
        ]
        if named:
            caveat = Paragraph((self._say("handout.not_proof"),))
            yield Entry(self._say("handout.first"), (Items(tuple(named[:_NAMED])), caveat))

    def _more(self, lines: Sequence[object]) -> Blocks:
        count = len(lines[_LISTED:])
        return (Paragraph((self._say("grade.more", count=count),)),) if count else ()

    def _missed(
        self, result: Result, version: Version, ranked: list[int], room: float
    ) -> list[Entry]:
        """Each in brief while there is room. What room is left goes to the first ones' workings."""
        entries = []
        for i in ranked:
            # Heights are estimates, so a few more are offered than seem to fit.
            entries.append(self._brief(result, version.questions[i], i, room > -_ROOM / 4))
            room -= _height(entries[-1])
        room -= _ROOM / 6  # What the ends of the columns waste.
        for place, i in enumerate(ranked if room > 0 else ()):
            question, brief = version.questions[i], entries[place].blocks
            asked = () if _is_asked_briefly(question) else question.body
            worked = [(Paragraph(s.say),) * bool(s.say) + s.blocks for s in question.steps]
            for working in ([block for step in worked for block in step], []):
                if 0 < (more := height((*asked, *working), COLUMN)) <= min(room, _ROOM / 6):
                    entries[place] = entries[place]._replace(full=(*asked, *brief, *working))
                    room -= more
                    break
        return entries

    def _brief(self, result: Result, question: Question, position: int, has_room: bool) -> Entry:
        lang, label, (given, verdict) = (
            self._lang,
            self._labels[position],
            result.responses[position],
        )
        title = self._say("grade.missed", n=label, title=question.title)
        is_written = type(question.response) is WrittenAnswer
        earned = self._say(
            "grade.earned",
            points=words.points(result.points_at(position)),
            out_of=words.points(question.points),
        )
        picked = "".join(option_marks(lang)[i] for i in given.options)
        typed = "" if given.spoilt or is_written else given.text[:_TYPED].translate(self._printable)
        key = compose.key_entry(question, lang)
        short = f"{label} ({(picked or typed)[:_SHORT] or '–'} → {key})"
        if is_written or len(key) > _SHORT:
            short = label
        if not has_room:
            return Entry("", (), short, position)
        blank = "handout.spoilt" if given.spoilt else "grade.left_blank"
        own = _options(question, given.options, lang) or (typed or self._say(blank),)
        right = _options(question, question.keys, lang) or question.answer.line
        told = diagnosis(question, verdict, lang)
        blocks: Blocks = () if is_written else (self._labelled("grade.your_answer", own), *told)
        blocks += (
            self._labelled("paper.model_answer" if is_written else "grade.right_answer", right),
        )
        blocks += words.why_right(question, told)
        if is_written or verdict.credit:
            blocks += (Paragraph((earned,)),)
        return Entry(title, question.body * _is_asked_briefly(question) + blocks, short, position)

    def _labelled(self, key: str, line: Line) -> Paragraph:
        return Paragraph((Styled("em", f"{self._say(key)}:"), " ", *line))


def _options(question: Question, places: Sequence[int], lang: str) -> Line:
    options = question.options
    lines = ((f"{_mark(i, lang)} ", *(options[i].line or (options[i].text,))) for i in places)
    return joined(lines, " / ")


def _mark(place: int, lang: str) -> str:
    mark = option_marks(lang)[place]
    return f"({mark})" if mark.isascii() else mark


def _is_asked_briefly(question: Question) -> bool:
    """Whether even a brief entry prints the question: a short one that its title cannot recall."""
    # Options and feedback speak of boxed statements only by their labels.
    most = _SHORT_STEM * (2 if Box in map(type, question.body) else 1)
    return not question.data and height(question.body, COLUMN) <= most


def _height(entry: Entry) -> float:
    return 2.6 + height(entry.blocks, COLUMN)
