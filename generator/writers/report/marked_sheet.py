"""A student's scanned pages with the marks drawn on them. Shapes tell, and not only colours."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from ...marking.model import Result
from ...question.model import Question, WrittenAnswer
from ...scanning.intake import AnswerPlace
from ...scanning.model import Box
from ...wording import say
from . import words

# Each is drawn in a square of 10 by 10, around the origin.
_TICK, _CROSS = "M-4 0l3 4l5-8", "M-4-4l8 8m0-8l-8 8"
_RING, _TRIANGLE = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M0-4l4.5 8h-9z"
_SIGNS = {"partly": _TRIANGLE, "blank": "M-4 0h8", "dropped": f"{_RING}m-.5 4.5l9-9"}
_RIGHT = ("right", "followed")
_SIGN_WIDTH = 0.017  # of the page's width


def marked_pages(result: Result, questions: Sequence[Question], lang: str) -> Iterator[Markup]:
    """An SVG element for each. `questions` have the keys that the answers were marked by."""
    if not result.sheet:
        return
    for number, page in enumerate(result.sheet.pages, 1):
        jpeg, places = result.sheet.pictures(page)
        width, height = places.size
        drawn = "".join(
            _marks(result, position, questions[position], place, width * _SIGN_WIDTH, lang)
            for position, place in places.answers.items()
        )
        yield Markup(
            f'<svg class="marked-sheet" viewBox="0 0 {width} {height}" role="img" '
            f'aria-label="{escape(say("scan.sheet_alt", lang, page=number))}">'
            f'<image width="{width}" height="{height}" '
            f'href="data:image/jpeg;base64,{b64encode(jpeg).decode()}"/>{drawn}</svg>'
        )


def _marks(
    result: Result, position: int, question: Question, place: AnswerPlace, size: float, lang: str
) -> str:
    given, verdict = result.responses[position]
    is_right, is_dropped = verdict.outcome in _RIGHT, verdict.outcome == "dropped"
    tone = "right" if is_right else "dropped" if is_dropped else "wrong"
    sign = (_RING if lang == "ko" else _TICK) if is_right else _SIGNS.get(verdict.outcome, _CROSS)
    right, bottom = place.box[2:]
    if place.bubbles:
        x, y = place.bubbles[-1][2] + size * 0.9, _centre(place.bubbles[-1])[1]
    else:
        x, y = right - size * 1.5, bottom - size * 1.5
    drawn = _sign(sign, tone, x, y, size)
    if is_dropped:
        return drawn
    if not place.bubbles:
        if type(question.response) is WrittenAnswer:
            points = result.points_at(position)
            text = f"{words.points(points)} / {words.points(question.points)}"
        else:
            text = "" if is_right else say("scan.key_is", lang, answer=question.answer.text)
            tone = "right"
        where = f'x="{x - size * 0.8:.0f}" y="{y + size * 0.35:.0f}" font-size="{size:.0f}"'
        return drawn + f'<text class="{tone}" {where}>{escape(text)}</text>' * bool(text)
    for option, box in enumerate(() if is_right else place.bubbles):
        if option in question.keys:
            left, top, right, bottom = box[0] - 3, box[1] - 3, box[2] + 3, box[3] + 3
            drawn += f'<path class="key" d="M{left} {top}H{right}V{bottom}H{left}z"/>'
        elif option in given.options:
            drawn += _sign(_CROSS, "wrong", *_centre(box), (box[2] - box[0]) * 0.75)
    return drawn


def _centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _sign(path: str, tone: str, x: float, y: float, size: float) -> str:
    """Over a white edge, by which it shows on ink."""
    moved = f'd="{path}" transform="translate({x:.0f} {y:.0f}) scale({size / 10:.2f})"'
    return f'<path class="edge" {moved}/><path class="{tone}" {moved}/>'
