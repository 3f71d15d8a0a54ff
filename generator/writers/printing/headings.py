"""The words around the questions: titles, version stamps, instructions and subject headings."""

import re
from collections.abc import Iterator

from ...paper.model import Exam, Paper, Version
from ...wording import say

_NUMBERED = re.compile(r"제? ?\d+ ?과목|(part|section|subject) \d", re.IGNORECASE)


def roles(paper: Paper) -> tuple[str, ...]:
    return ("papers", "answer-sheets", "key", "solutions") if paper.exam else ("worksheet", "key")


def title(paper: Paper, role: str) -> str:
    if role in ("worksheet", "papers"):
        return paper.title
    key = f"print.{role.replace('-', '_')}_title" if paper.exam else "paper.key_title"
    return say(key, paper.lang, title=paper.title)


def stamp(paper: Paper, version: Version, for_teacher: bool = False) -> str:
    """What matches a sheet with its key. Only the teacher's copy has the seed."""
    parts = [version.student] if for_teacher and version.student else []
    if paper.exam or len(paper.versions) > 1:
        parts.append(say("paper.version", paper.lang, label=version.label))
    return " · ".join([*parts, key_stamp(paper) if for_teacher else paper.code])


def key_stamp(paper: Paper) -> str:
    return f"{paper.code} · {say('paper.seed', paper.lang, seed=paper.seed)}"


def particulars(paper: Paper, version: Version) -> list[tuple[str, str]]:
    """The boxes at the top of a paper or an answer sheet. An empty one is to be filled in."""
    name, number = version.student or "", version.student_number or ""
    return [
        (say("paper.name", paper.lang), name if number in name else f"{name} ({number})"),
        (say("print.version", paper.lang), version.label),
        (say("print.code", paper.lang), paper.code),
    ]


def instructions(paper: Paper, version: Version) -> list[str]:
    if not paper.exam:
        return []
    sentences = [say(f"print.{k}", paper.lang, **v) for k, v in _rules(paper.exam, version)]
    return [*sentences, paper.exam.note] if paper.exam.note else sentences


def _rules(exam: Exam, version: Version) -> Iterator[tuple[str, dict[str, object]]]:
    total = sum(subject.count * subject.points for subject in exam.subjects)
    each = {subject.points for subject in exam.subjects}
    size: dict[str, object] = {"count": len(version.questions), "total": _number(total)}
    if len(each) == 1:
        yield "size_even", {**size, "points": _number(*each)}
    else:
        yield "size", size
    if exam.minutes:
        yield "time", {"minutes": exam.minutes}
    if any(question.options for question in version.questions):
        yield "choose", {}
    if not all(question.options for question in version.questions):
        yield "write", {}
    if exam.penalty:
        yield "penalty", {"percent": _number(exam.penalty * 100)}
    else:
        yield "no_penalty", {}
    if exam.pass_mark:
        yield "pass_mark", {"percent": _number(exam.pass_mark)}
    minimums = {subject.minimum for subject in exam.subjects}
    if len(exam.subjects) > 1 and len(minimums) == 1 and 0 not in minimums:
        yield "minimum_each", {"percent": _number(*minimums)}
    else:
        for subject in filter(lambda subject: subject.minimum, exam.subjects):
            yield "minimum", {"subject": subject.title, "percent": _number(subject.minimum)}


def subjects(paper: Paper) -> dict[int, tuple[str, str]]:
    """Each subject's heading, and its questions and points, by its first question's number."""
    headings = {}
    spans = list(paper.exam.spans()) if paper.exam else []
    for index, (subject, span) in enumerate(spans, 1):
        name = subject.title
        if len(spans) > 1 and not _NUMBERED.match(name):
            name = say("print.subject", paper.lang, number=index, title=name)
        detail = say(
            "print.span" if len(span) > 1 else "print.span_of_one",
            paper.lang,
            first=span.start + 1,
            last=span.stop,
            points=_points(subject.points, paper.lang),
        )
        headings[span.start + 1] = (name, detail)
    return headings


def _points(points: float, lang: str) -> str:
    return say("print.point" if points == 1 else "print.points", lang, points=_number(points))


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
