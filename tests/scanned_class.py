"""A small exam whose sheets a made-up class has filled in, for the tests of marking by scan."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import examsmith
from examsmith.paper.numbering import question_labels
from simulator import Hand, chance, printed_pages

BLUEPRINT = """
title = "Quiz"
[subjects.all]
title = "All"
points = 2
questions.picked = { what = "regression", count = 6, kinds = "choice" }
questions.ticked = { what = "model-selection", count = 1, kinds = "select-all" }
questions.typed = { what = "precision", count = 1, kinds = "number" }
questions.told = { what = "why", count = 1 }
"""
WRITTEN = """
[fixed.why]
ask = "Why is a model tested on new data?"
model = "It may have overfitted."
guide = ["Names overfitting.", "Says that new data shows it."]
"""
ROSTER = "name,student number\nAnn Lee,S1001\nBo Kim,S1002\n김민수,S1003\nDee Roy,S1004\n"


@cache
def quiz(named=False, lang="en"):
    """The paper, and its printed answer sheets."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "bank").mkdir()
        for name, text in (("quiz.toml", BLUEPRINT), ("bank/why.toml", WRITTEN), ("c.csv", ROSTER)):
            (folder / name).write_text(text, encoding="utf-8")
        paper = examsmith.exam(
            folder / "quiz.toml", versions=2, roster=folder / "c.csv" if named else None,
            bank=folder / "bank", seed=11, lang=lang,
        )  # fmt: skip
    return paper, printed_pages(paper)


def position(version, kind):
    return next(i for i, question in enumerate(version.questions) if question.kind == kind)


def sat(paper, page, place, number="", wrong=(), twice=(), writes=False):
    """A student's hand, once it has marked the key but at the positions `wrong` and `twice`."""
    questions, answers = paper.versions[place].questions, {}
    for i, label in enumerate(question_labels(questions, paper.lang)):
        if keys := questions[i].keys:
            other = (keys[0] + 1) % len(questions[i].options)
            answers[label] = [other] if i in wrong else [*keys, other] if i in twice else [*keys]
        elif writes:
            answers[label] = "0.25"
    return Hand(page, chance(place)).answer(answers, number)
