"""What marking and writing assume of a record, beyond its types. It may have been edited."""

import re

from ..errors import UserError
from ..option_marks import MAX_OPTIONS
from ..question.model import ManyOf, NumberList, OneNumber, OneOf, Question, WrittenAnswer
from ..wording import LANGUAGES
from .model import Paper, Version
from .versions import check_size


def check_paper(paper: Paper) -> int:
    """Gives the number of questions that each version must have."""
    _require(len(paper.versions) > 0, "versions")
    _require(paper.lang in LANGUAGES, "lang")
    _require(re.fullmatch(r"[\w-]{1,80}", paper.name), "name")
    count = len(paper.versions[0].questions)
    check_size(count, len(paper.versions))
    if exam := paper.exam:
        _require(sum(subject.count for subject in exam.subjects) == count, "exam.subjects")
        _require(0 <= exam.penalty <= 1 and 0 <= (exam.pass_mark or 0) <= 100, "exam")
        for one in exam.subjects:
            is_sound = one.count > 0 and 0.001 <= one.points <= 1000 and 0 <= one.minimum <= 100
            _require(is_sound, "exam.subjects")
    return count


def check_version(paper: Paper, version: Version, count: int) -> None:
    def where(detail: object) -> UserError:
        return UserError("files.in_version", label=version.label[:20], detail=detail)

    _require(len(version.questions) == count, where("questions"))
    if order := version.order:
        spans = [span for _, span in paper.exam.spans()] if paper.exam else [range(count)]
        stays = all(sorted(order[span.start : span.stop]) == list(span) for span in spans)
        _require(stays and len(order) == count, where("order"))
    for number, question in enumerate(version.questions, 1):
        is_sound = _can_be_judged(question) and 0 < question.points <= 1000
        if not (is_sound and _is_in_its_run(version, number - 1)):
            detail = where(UserError("files.nth_question", n=number))
            raise UserError("files.damaged_record", detail=detail)


def check_whole(paper: Paper) -> None:
    count = check_paper(paper)
    for version in paper.versions:
        check_version(paper, version, count)


def _can_be_judged(question: Question) -> bool:
    options, keys = len(question.options), len(question.keys)
    match question.response:
        case OneOf():
            return options <= MAX_OPTIONS and keys == 1
        case ManyOf():
            return 0 < keys < options <= MAX_OPTIONS
        case OneNumber():
            return question.answer.value is not None and not options
        case NumberList(heads):
            listed = (question.answer.text, *(trap.text for trap in question.traps))
            return not options and all(text.count(", ") + 1 == len(heads) for text in listed)
        case WrittenAnswer(guide):
            return bool(guide) and not options


def _is_in_its_run(version: Version, place: int) -> bool:
    question = version.questions[place]
    if not (part := question.part):
        return True
    start, follows = place - part.place, part.follows
    run = version.questions[start : start + part.of] if start >= 0 and part.of <= 26 else ()
    is_whole = [one.part and (one.part.place, one.part.of) for one in run] == [
        (i, part.of) for i in range(min(part.of, 26))
    ]
    can_follow = not follows or (
        bool(follows.steps)
        and len(follows.labels) == len(question.options)
        and all(0 <= other < part.place for other in follows.earlier.values())
    )
    return (
        is_whole
        and can_follow
        and 0 <= part.place < part.of
        and 0 <= part.shared < len(question.body)
    )


def _require(holds: object, detail: object) -> None:
    if not holds:
        raise UserError("files.damaged_record", detail=detail)
