"""The drill and progress."""

from dataclasses import dataclass, field
from threading import Lock

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api import studying
from ..api.listing import askable, list_exams
from ..api.studying import LONGEST_ANSWER, STEP_KINDS, Attempt, ExhaustedError, Sitting
from ..errors import UserError
from ..writers.interactive import way_of
from . import forms
from .context import Store, bank, lang, page, state, topic_title

blueprint = Blueprint("drill", __name__)

MAX_ASKED = 2000  # A sitting remembers every question, so as not to repeat one.


@dataclass
class Drill:
    sitting: Sitting
    attempt: Attempt
    lock: Lock = field(default_factory=Lock)

    def advance(self, lang: str) -> None:
        """A switch of language takes effect with the next question."""
        if self.sitting.asked >= MAX_ASKED and not self.attempt.parts_left:
            raise ExhaustedError("drill.exhausted", count=self.sitting.asked)
        self.sitting.lang = lang
        self.attempt = self.sitting.next()

    @property
    def turn(self) -> str:
        """Changes with every action. A form that sends another is a double submit, or stale."""
        attempt = self.attempt
        counts = map(len, (attempt.earlier, attempt.hints, attempt.checked))
        stage = "step" if attempt.checkpoint else "answer"
        if attempt.result:
            stage = "own-mark" if attempt.awaits_own_mark else "done"
        return "-".join(map(str, (self.sitting.asked, *counts, stage)))


DRILLS = Store[Drill](20)


@blueprint.get("/drill")
def choose() -> Response:
    return _form(MultiDict({"only": request.args.getlist("only")}))


@blueprint.post("/drill")
def start() -> Response:
    by_steps = "steps" in request.form
    try:
        kinds = forms.kinds() or list(STEP_KINDS * by_steps)
        names: list[str] = []
        for topic in forms.topics():
            is_whole = topic.id in request.form.getlist("topic")
            names += forms.ticked(topic) or (topic.names(bank()) if is_whole else ())
        names = names or [*filter(list_exams(lang()).__contains__, request.form.getlist("exam"))]
        sources = askable(bank(), names, kinds, UserError("web.your_choice")) if names else []
        sitting = studying.drill(
            *(source.id for source in sources),
            kind=kinds,
            difficulty=forms.level(),
            options=forms.option_count(),
            steps=by_steps,
            lang=lang(),
            bank=bank(),
            history=state().history,
        )
        drill = Drill(sitting, sitting.next())
    except UserError as error:
        return _form(request.form, error)
    return redirect(url_for(".question", token=DRILLS().add(drill)), 303)


def _form(form: MultiDict[str, str], error: UserError | None = None) -> Response:
    latest = next((token for token, _ in DRILLS().latest()), None)
    return page("web/drill-start.html", error, form=form, topics=forms.topics(), latest=latest)


@blueprint.get("/drill/<token>")
def question(token: str) -> Response:
    drill = DRILLS()[token]
    with drill.lock:
        return _question(drill)


@blueprint.post("/drill/<token>")
def act(token: str) -> Response:
    drill = DRILLS()[token]
    with drill.lock:
        if request.form.get("turn") == drill.turn:
            try:
                _act(drill)
            except UserError as error:
                return _question(drill, error)
    return redirect(request.path, 303)


def _act(drill: Drill) -> None:
    # Each ticked option, and each value of a list, comes as a field of its own.
    attempt, text = drill.attempt, "; ".join(request.form.getlist("answer"))[:LONGEST_ANSWER]
    match request.form.get("do", "answer"):
        case "answer" if attempt.checkpoint:
            attempt.check(text)
        case "answer":
            attempt.answer(text)
        case "own-mark":
            attempt.mark_own(len(request.form.getlist("met")))
        case "hint":
            attempt.hint()
        case "steps":
            attempt.start_steps()
        case "next":
            drill.advance(lang())
        case _:
            abort(400)


def _question(drill: Drill, error: UserError | None = None) -> Response:
    return page(
        "web/drill.html",
        error,
        drill=drill,
        marks=drill.sitting.marks,
        typed=request.form.getlist("answer"),
        way_of=way_of,
        longest=LONGEST_ANSWER,
        is_over=isinstance(error, ExhaustedError),
    )


@blueprint.get("/progress")
def progress() -> Response:
    report = studying.progress(lang=lang(), bank=bank(), history=state().history)
    return page("web/progress.html", report=report, topic_title=topic_title)
