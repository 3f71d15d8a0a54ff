"""How marks are put in words and digits, the same in every file."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from gmpy2 import mpq

from ...document.text import plain
from ...document.tree import Blocks
from ...formula.numbers import fixed
from ...marking.corrections import Questions, described
from ...marking.model import AnswerCount, CommonMistake, Marks, RejectedKey, Result, called
from ...option_marks import marks as option_marks
from ...paper.model import Version
from ...paper.student import Student
from ...paper.versions import one_line
from ...question.model import OneOf, Question
from ...wording import say

_SHOWN_MISTAKES = 3


def digits(number: Fraction | float | None, places: int) -> str:
    """With exactly that many decimals, or a dash for a statistic that has no value."""
    if number is None:
        return "–"
    return fixed(mpq(*number.as_integer_ratio()), places).replace("-", "−")


def points(number: Fraction | float | None) -> str:
    return digits(number, 2).rstrip("0").rstrip(".")


def verdict(result: Result, lang: str) -> str:
    if result.absent:
        return say("grade.absent", lang)
    if result.passed is None:
        return ""
    if not all(subject.passed for subject in result.subjects):
        return say("grade.failed_subject", lang)
    return say("grade.passed" if result.passed else "grade.failed", lang)


def names(students: Iterable[Student]) -> str:
    return ", ".join(map(called, students))


def evidence(mistake: CommonMistake, lang: str) -> str:
    """How many students point to a mistake, beside how many guessing would give."""
    count, guessed = len(mistake.consistent), mistake.by_guessing
    key = "grade.made_by" if guessed >= 0.5 else "grade.made_by_unguessed"
    return say(key, lang, count=count, offered=mistake.offered, guessed=digits(guessed, 0))


def none_shared(marks: Marks, lang: str) -> str:
    return say("grade.none_shared" if marks.mistakes else "grade.no_mistakes", lang)


def answer(count: AnswerCount, lang: str) -> str:
    return " + ".join(count.mistakes) or say(f"grade.answer_{count.kind}", lang)


def why_right(question: Question, told: Blocks) -> Blocks:
    """The feedback of the one option to pick, unless the student has just been `told` the same."""
    keys = question.keys if type(question.response) is OneOf else ()
    why = tuple([block for key in keys for block in question.options[key].feedback])
    return () if why == told else why


def corrections(marks: Marks, lang: str) -> list[str]:
    questions = Questions(marks.paper)
    return [described(questions, one).message(lang) for one in marks.corrections]


def own_corrections(
    result: Result, version: Version, labels: Sequence[str], lang: str
) -> Iterator[str]:
    """What one student is told of them, in the numbers and the options of their own paper."""
    for position, ruling in sorted(result.rulings.items()):
        question, key = ruling.question or version.questions[position], str(ruling.action)
        places = question.keys
        if key == "accept" and ruling.optional:
            key, places = "optional", ruling.optional
        yield say(
            f"correct.own_{key}",
            lang,
            n=labels[position],
            answers=", ".join(option_marks(lang)[i] for i in places) or plain(question.answer.line),
            points=points(result.points_at(position)),
            out_of=points(question.points),
        )


def rejected(key: RejectedKey, lang: str) -> str:
    answer = one_line(key.answer)
    if key.version:
        answer = say("correct.in_version", lang, answer=answer, version=key.version)
    return say(
        "correct.rejected", lang, **key._asdict() | {"answer": answer, "count": key.students}
    )


def what_to_type(key: RejectedKey, lang: str) -> str:
    if key.accept:
        advice = "correct.rejected_type" if key.can_accept else "correct.rejected_key_only"
        return say(advice, lang, answer=f"{key.label}={key.accept}", label=key.label)
    return say("correct.rejected_drop", lang, label=key.label)


def summary(marks: Marks, lang: str) -> str:
    """A few lines for the terminal."""
    if not (present := marks.present):
        return say("grade.summary_none", lang)
    mean, out_of = points(marks.mean), points(present[0].out_of)
    lines = [say("grade.summary", lang, count=len(present), mean=mean, out_of=out_of)]
    if present[0].passed is not None:
        passes = sum(bool(result.passed) for result in present)
        lines[0] += f" {say('grade.summary_passed', lang, count=passes)}"
    lines += [f"{rejected(key, lang)} {what_to_type(key, lang)}" for key in marks.rejected_keys]
    shared = marks.shared
    lines.append(f"{say('grade.mistakes', lang)}:" if shared else none_shared(marks, lang))
    lines += [f"  {one_line(one.name)} ({evidence(one, lang)})" for one in shared[:_SHOWN_MISTAKES]]
    if more := len(shared[_SHOWN_MISTAKES:]):
        lines.append(f"  {say('grade.more', lang, count=more)}")
    return "\n".join(lines)
