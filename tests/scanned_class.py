"""A small exam whose sheets a made-up class has filled in, for the tests of marking by scan."""

from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import examsmith
from examsmith.paper.numbering import question_labels
from examsmith.paper.student import Student
from PIL import Image
from simulator import Hand, chance, printed_pages

BLUEPRINT = """
title = "Quiz"
[subjects.all]
title = "All"
points = 2
questions.picked = { what = "regression", count = 6, kinds = "choice" }
questions.ticked = { what = "model-selection", count = 1, kinds = "select-all" }
questions.typed = { what = "precision", count = 1, kinds = "number" }
questions.told = { what = "why", count = %d }
"""
WRITTEN = """
[fixed.why%d]
ask = "Why is model %d tested on new data?"
model = "It may have overfitted."
guide = ["Names overfitting.", "Says that new data shows it."]
"""
CLASS = [
    Student(n, f"S100{i}") for i, n in enumerate(["Ann Lee", "Bo Kim", "김민수", "Dee Roy"], 1)
]
ROSTER = "\n".join(map(",".join, [("name", "student number"), *CLASS]))


@cache
def quiz(named=False, lang="en", written=1):
    """The paper, and its printed answer sheets. With three written answers, each has two pages."""
    texts = {
        "quiz.toml": BLUEPRINT % written,
        "bank/why.toml": "".join(WRITTEN % (n, n) for n in range(written)),
        "class.csv": ROSTER,
    }
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "bank").mkdir()
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
        paper = examsmith.exam(
            folder / "quiz.toml", versions=2, roster=folder / "class.csv" if named else None,
            bank=folder / "bank", seed=11, lang=lang,
        )  # fmt: skip
    return paper, printed_pages(paper)


def position(version, kind):
    return next(i for i, question in enumerate(version.questions) if question.kind == kind)


def picks(place):
    """The positions of the questions with one option to pick."""
    return [i for i, one in enumerate(quiz()[0].versions[place].questions) if one.kind == "choice"]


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


@cache
def pile(long=False):
    """Files by name, each with one page.

    Ann misses two and writes, and Bo marks one twice. The third has Bo's number and misses three;
    the fourth has no number and misses one; the last has a number that is not on the list.
    The `long` sheet is Ann's, who writes one answer on its second page, but not her number.
    """
    paper, pages = quiz(written=3) if long else quiz()
    if long:
        hands = {"front.jpg": sat(paper, pages[0], 0, "1001"), "back.jpg": sat(paper, pages[1], 0)}
        kinds = [question.kind for question in paper.versions[0].questions]
        label = next(one for one in pages[1].boxes if kinds[int(one) - 1] == "written")
        hands["back.jpg"].answer({label: "Overfitting"})
    else:
        a, b = picks(0), picks(1)
        hands = {
            "1.JPG": sat(paper, pages[0], 0, "1001", wrong=a[:2], writes=True),
            "2.png": sat(paper, pages[1], 1, "1002", twice=b[:1]),
            "10.jpeg": sat(paper, pages[0], 0, "1002", wrong=a[3:]),
            "답안.pdf": sat(paper, pages[0], 0, "", wrong=a[2:3]),
            "late.jpg": sat(paper, pages[1], 1, "777", wrong=b[4:]),
        }
    files, formats = {}, Image.registered_extensions()
    for name, hand in hands.items():
        hand.picture.reduce(2).save(
            file := BytesIO(), formats[Path(name).suffix.lower()], quality=90
        )
        files[name] = file.getvalue()
    return files
