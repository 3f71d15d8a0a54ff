"""The `practice` format: one offline page that marks answers, as a worksheet or as an exam."""

from collections.abc import Hashable, Iterator
from itertools import islice

from markupsafe import Markup

from ..errors import UserError
from ..formula.numbers import meant
from ..paper.assignments import distinct_versions
from ..paper.model import Paper
from ..paper.numbering import question_labels, runs
from ..question.model import is_all_or_nothing
from . import interactive
from .files import File, Settings, paper_file
from .interactive import as_json, has_uneven_points
from .layouts import render

MOST_VARIANTS = 10
MAX_MEGABYTES = 4

_FRAME = 240_000  # bytes, for the font, the styles and the script
_PER_QUESTION = 200  # bytes, for its button and the like


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    first = paper.versions[0].questions
    labels, variants = _variants(paper, has_uneven_points(first))
    # Not the paper itself, which holds the seed and the students' names.
    data = {
        "title": paper.title,
        "code": paper.code,
        "store": f"examsmith:{paper.code}:{paper.lang}:{'exam' if paper.exam else 'worksheet'}",
        "words": interactive.words(paper.lang),
        "scheme": paper.exam and interactive.scheme(paper.exam, paper.lang),
        "versions": labels,
        "names": question_labels(first, paper.lang),
        "showsPoints": has_uneven_points(first) or not all(map(is_all_or_nothing, first)),
    }
    page = render(
        "practice/page.html", lang=paper.lang, data=data, as_json=as_json, variants=variants,
        script=Markup(interactive.script()), style=Markup(interactive.style()),
    )  # fmt: skip
    yield paper_file(paper, "practice", "html", page)


def _variants(paper: Paper, shows_points: bool) -> tuple[list[str], list[list[Markup]]]:
    """The labels of as many versions as fit, and for each question its variants as HTML."""
    penalty = meant(paper.exam.penalty if paper.exam else 0)
    labels: list[str] = []
    variants: list[dict[Hashable, Markup]] = [{} for _ in paper.versions[0].questions]
    room = MAX_MEGABYTES * 10**6 - _FRAME - _PER_QUESTION * len(variants)
    for version in islice(distinct_versions(paper), MOST_VARIANTS):
        questions = version.questions if paper.exam else version.as_planned()
        added: list[tuple[Hashable, Markup]] = []
        for places in runs(questions):
            run = questions[places.start : places.stop]
            # "Another like this" is never the same question with its options shuffled.
            same = tuple((one.stem, frozenset(o.text for o in one.options)) for one in run)
            for html in interactive.variants(run, paper.lang, penalty, shows_points):
                added.append((len(labels) if paper.exam else same, html))
                room -= len(html.encode())
            if room < 0:
                break
        if room < 0:
            break
        for known, (identity, html) in zip(variants, added, strict=True):
            known.setdefault(identity, html)
        labels.append(version.label)
    if not labels:
        raise UserError("practice.too_large", limit=MAX_MEGABYTES)
    return labels, [list(known.values()) for known in variants]
