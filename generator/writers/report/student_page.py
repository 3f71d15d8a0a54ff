"""A student's own page. It is given one result, and so cannot show another's."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from ...marking.fresh import Fresh
from ...marking.model import Result
from ...marking.review import review
from ...paper.model import Paper, Version
from ...question.model import Question
from ..layouts import environment, render
from . import words

_KEPT = 2048


class StudentPages:
    def __init__(self, paper: Paper, fresh: Fresh) -> None:
        self._paper, self._fresh = paper, fresh
        layout = environment().get_template("report/fresh.html")
        self._macros: Any = layout.make_module({"lang": paper.lang})
        self._version = lru_cache(maxsize=32)(self._unpacked)
        # Fresh questions recur from page to page. Each is kept here, so its `id` stays its own.
        self._laid_out: dict[int, tuple[Question, Markup]] = {}

    def chunks(self, result: Result) -> Iterator[bytes]:
        paper = self._paper
        return render(
            "report/student.html",
            lang=paper.lang,
            title=paper.title,
            code=paper.code,
            result=result,
            missed=review(result, self._version(result.place), self._fresh),
            fresh_html=self._fresh_html,
            words=words,
        )

    def _unpacked(self, place: int) -> Version:
        return self._paper.versions[place]

    def _fresh_html(self, question: Question) -> Markup:
        if id(question) not in self._laid_out:
            if len(self._laid_out) == _KEPT:
                self._laid_out.clear()
            self._laid_out[id(question)] = question, self._macros.fresh(question)
        return self._laid_out[id(question)][1]
