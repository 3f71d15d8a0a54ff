"""The `qti` format: a QTI 1.2 package laid out as Canvas exports its own quizzes.

Classic Quizzes give (right ticks - wrong ticks) / right options, so ticking everything would earn
points where most options are right. Such a question becomes a drop-down list of every set.
Canvas's editor saves 5,120 characters of a comment, and about 4 in 10 built-in questions have
more.

It follows these files of instructure/canvas-lms, at these commits:
- Items and groups: assessment_item_converter.rb 0e63cfc, choice_interaction.rb 146bcd0,
  assessment_test_converter.rb ac92b8e, quiz_question_builder.rb 0516dd2.
- Numbers: numeric_interaction.rb 891bca3, numerical_question.rb 0912d22, take_quiz/jquery/index.js
  0555221. The rounding to four places is as reported in instructure/canvas-ios pull request 1143
  and gpoore/text2qti issue 51.
- Essays, lists and their marking: extended_text_interaction.rb 028e744, fill_in_the_blank.rb and
  fill_in_multiple_blanks_question.rb 05e9653, multiple_answers_question.rb and user_answer.rb
  0e63cfc.
- HTML and equations: canvas_sanitize.rb ecc99ed, html_helper.rb 6f4d220,
  enhance-user-content/mathml.js 00b222d.
- Settings and lengths: quiz_metadata_converter.rb 02f52ac, assessment_question_importer.rb
  04e28fd, question_data.rb 0c8b103.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple
from urllib.parse import quote

from ..document.text import spoken
from ..errors import UserError
from ..formula.numbers import rounded
from ..notices import warn
from ..option_marks import marks
from ..paper.model import Paper
from ..paper.versions import one_line
from ..question.model import ManyOf, NumberList, OneOf, Question, WrittenAnswer
from ..wording import say
from .export.markup import ExportHtml, attribute, tex_source
from .export.pools import (
    Key,
    Pool,
    Variant,
    asked,
    digits,
    edition,
    identity,
    is_true_or_false,
    keys_of,
    points_text,
    pools_of,
)
from .files import File, Settings, paper_file, zipped
from .layouts import render
from .printing import compose

CANVAS_PLACES = 4  # Canvas's apps and older releases round a typed number to these.
MAX_STEM = 16 * 1024  # characters of HTML: Canvas replaces a longer stem with an apology.
_ADDED_BY_CANVAS = 1024  # It spaces out styles and lengthens addresses before it measures.


class CanvasHtml(ExportHtml):
    image_prefix = "images/"

    def math(self, tex: str, large: bool) -> str:
        """As Canvas's equation editor stores it. Plain \\( \\) depends on a feature option."""
        source = tex_source(tex, large)
        address = quote(quote(source, safe=""))  # Canvas decodes it twice.
        return (
            f'<img class="equation_image" src="/equation_images/{address}" '
            f'alt="{attribute(spoken(tex))}" data-equation-content="{attribute(source)}"/>'
        )


class CanvasOption(NamedTuple):
    text: str
    feedback: str
    correct: bool


class AcceptedRange(NamedTuple):
    key: str
    low: str
    high: str


class CanvasQuestion(NamedTuple):
    type: str  # Canvas's name for it, without "_question".
    name: str
    points: float
    stem: str
    solution: str
    options: Sequence[CanvasOption] = ()
    accepted: AcceptedRange | None = None
    if_wrong: str = ""
    blank: str = ""  # The name of a drop-down list, which stands in the stem in brackets.


class QuestionGroup(NamedTuple):
    """Canvas gives each student one of these, picked with no regard to the other groups."""

    name: str
    questions: list[CanvasQuestion]


class CanvasQuiz(NamedTuple):
    id: str
    title: str
    groups: list[QuestionGroup]


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    html, exam = CanvasHtml(paper.lang), paper.exam
    pools = [part for pool in pools_of(paper) for part in pool.by_part()]
    # Canvas overwrites whatever it has imported under the same identifier.
    package = "q" + identity(paper, [asked(v.questions[0]) for p in pools for v in p.variants])
    quizzes = _quizzes(html, paper, pools, package, settings)
    images = {html.image_prefix + name: [image] for name, image in html.images.items()}
    members: dict[str, Iterable[bytes]] = {
        "imsmanifest.xml": render(
            "export/qti-manifest.xml", package=package, quizzes=quizzes, images=images
        )
    }
    for quiz in quizzes:
        values = {
            "quiz": quiz,
            "description": f"<p>{html.line((exam.note,))}</p>" if exam and exam.note else "",
            "exam": exam,
            "points": sum(group.questions[0].points for group in quiz.groups),
            "points_text": points_text,
        }
        members[f"{quiz.id}/{quiz.id}.xml"] = render("export/qti-assessment.xml", **values)
        members[f"{quiz.id}/assessment_meta.xml"] = render("export/qti-settings.xml", **values)
    yield paper_file(paper, "qti", "zip", [zipped({**members, **images})])


def _quizzes(
    html: CanvasHtml, paper: Paper, pools: Sequence[Pool], package: str, settings: Settings
) -> list[CanvasQuiz]:
    """One that picks among the variants or, where questions share a draw, one for each version."""
    title = f"{one_line(paper.title)} {edition(paper)}"
    by_pool = []
    for pool in pools:
        # A pool's variants are all marked alike, so that no student is luckier than another.
        can_tick = not any(_pays_for_ticking_all(v.questions[0]) for v in pool.variants)
        if not can_tick:
            warn("export.canvas_whole_set", name=pool.name)
        by_pool.append([_questions(html, variant, can_tick) for variant in pool.variants])
        if settings.progress:
            settings.progress(len(by_pool), len(pools))

    has_parts = any(pool.variants[0].questions[0].part for pool in pools)
    if not has_parts and all(len(each) == 1 for variants in by_pool for each in variants):
        groups = [
            QuestionGroup(pool.name, [question for [question] in variants])
            for pool, variants in zip(pools, by_pool, strict=True)
        ]
        return [CanvasQuiz(package, title, groups)]
    versions = [variant.version for variant in pools[0].variants]
    if len(versions) > 1:
        warn("export.canvas_one_draw", count=len(versions))
    return [
        CanvasQuiz(
            f"{package}v{place + 1}",
            f"{title} {say('paper.version', paper.lang, label=version)}" if versions[1:] else title,
            [QuestionGroup(one.name, [one]) for variants in by_pool for one in variants[place]],
        )
        for place, version in enumerate(versions)
    ]


def _pays_for_ticking_all(question: Question) -> bool:
    """Canvas gives (right ticks − wrong ticks) ÷ right options, and at least 0."""
    return isinstance(question.response, ManyOf) and 2 * len(question.keys) > len(question.options)


def _questions(html: CanvasHtml, variant: Variant, can_tick: bool) -> list[CanvasQuestion]:
    """One, but for a list of numbers: of Canvas's types, only a lone number has a tolerance."""
    [question] = variant.questions
    stem, solution = html.stem(question), html.solution(question)
    essay = CanvasQuestion("essay", variant.name, question.points, stem, solution)
    match question.response:
        case WrittenAnswer():
            made = [essay]
        case ManyOf() if not can_tick:
            made = [_whole_set(html, question, essay)]
        case OneOf() | ManyOf():
            made = [_with_options(html, question, essay)]
        case _:
            made = list(_numerical(html, question, essay))
    if any(len(one.stem) > MAX_STEM - _ADDED_BY_CANVAS for one in made):
        raise UserError("export.long_stem", name=variant.name)
    return made


def _with_options(html: CanvasHtml, question: Question, base: CanvasQuestion) -> CanvasQuestion:
    options = [
        CanvasOption(html.option(question, place), html.blocks(option.feedback), option.correct)
        for place, option in enumerate(question.options)
    ]
    if isinstance(question.response, ManyOf):
        return base._replace(type="multiple_answers", options=options)
    kind = "true_false" if is_true_or_false(question) else "multiple_choice"
    return base._replace(type=kind, options=options)


def _whole_set(html: CanvasHtml, question: Question, base: CanvasQuestion) -> CanvasQuestion:
    """A select-all question as one drop-down list of every set of options."""
    places, signs = range(len(question.options)), marks(html.lang)
    options = [
        CanvasOption(", ".join(signs[place] for place in chosen), "", chosen == question.keys)
        for size in range(1, len(places) + 1)
        for chosen in combinations(places, size)
    ]
    stem, blank = base.stem + html.lettered_options(question), "set"
    while blank in question.stem or any(blank in option.text for option in question.options):
        blank += "x"
    stem += f"<p>{say('export.pick_set', html.lang)} [{blank}]</p>"
    return base._replace(type="multiple_dropdowns", stem=stem, options=options, blank=blank)


def _numerical(
    html: CanvasHtml, question: Question, base: CanvasQuestion
) -> Iterator[CanvasQuestion]:
    keys, response, lang = keys_of(question, base.name), question.response, html.lang
    heads = response.heads if isinstance(response, NumberList) and keys[1:] else ("",)
    for place, (head, key) in enumerate(zip(heads, keys, strict=True), 1):
        name, notes = base.name, []
        if keys[1:]:
            name += f" {place}/{len(keys)}"
            notes.append(say("export.one_value", lang, place=place, count=len(keys), head=head))
        if unit := question.answer.unit:  # Canvas's answer box clears itself of all but a number.
            notes.append(say("export.no_unit", lang, unit=unit))
        yield base._replace(
            type="numerical",
            name=name,
            points=base.points / len(keys),
            stem=base.stem + "".join(f"<p>{html.line((note,))}</p>" for note in notes),
            accepted=_accepted(key, base.name),
            # Canvas gives full marks to any number among the answers, so mistakes go here.
            if_wrong=html.block(compose.explained(question, lang)),
        )


def _accepted(key: Key, name: str) -> AcceptedRange:
    value, tolerance = key
    kept = rounded(value, CANVAS_PLACES)
    if abs(kept - value) > tolerance or 0 < abs(value) * 10**CANVAS_PLACES < 1:
        raise UserError("export.tiny_key", name=name, key=digits(value))
    return AcceptedRange(digits(value), digits(value - tolerance), digits(value + tolerance))
