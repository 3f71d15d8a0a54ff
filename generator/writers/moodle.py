"""The `moodle` format: Moodle XML, with a category of variants for each question.

It is built without Jinja, whose import alone would take as long as writing 200 questions.

True or false is multiple choice in Korean, since Moodle's own type supplies its own words, and
also with a penalty, which that type lacks. An item takes about 7 KB, so a large export may pass a
site's upload limit.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from html import escape
from math import lcm

from ..document.tree import Blocks, Figure, Math, Picture, Span
from ..errors import UserError
from ..formula.numbers import values_in
from ..notices import warn
from ..option_marks import marks
from ..paper.model import Paper
from ..paper.versions import one_line
from ..parallel import in_turns
from ..question.model import ManyOf, NumberList, OneNumber, OneOf, Question, WrittenAnswer
from ..wording import say
from .export.markup import ExportHtml, cdata
from .export.pools import (
    Pool,
    Variant,
    digits,
    edition,
    is_true_or_false,
    keeps_order,
    keys_of,
    points_text,
    pools_of,
)
from .files import File, Settings, paper_file
from .printing import compose

MAX_PICTURE_MB = 100  # Every variant holds its own copy of a picture.

_MAX_NAME = 255
# Moodle stops an import at any other share of a question's marks.
_SHARES = (
    *(top / bottom for bottom in (4, 6, 10) for top in range(bottom + 1)),
    *(1 / bottom for bottom in (7, 8, 9, 20)),
)
_EMOTICON_SIGN = re.compile("[-()]")
_MAX_CLOZE_MARK = 10_000  # Moodle's column for a mark holds five digits.
_CLOZE_SIGN = re.compile("[{}~]|(?<!&amp;)#")


class MoodleHtml(ExportHtml):
    image_prefix = "@@PLUGINFILE@@/"

    def _span(self, span: Span) -> str:
        markup = super()._span(span)
        if isinstance(span, Math) or not _EMOTICON_SIGN.search(markup):
            return markup
        # The emoticon filter is on by default, and would draw a thumb for "(n)" or "(y)".
        return f'<span class="nolink">{markup}</span>'

    def field(self, tag: str, markup: str) -> str:
        return f'<{tag} format="html">{self.text_and_files(markup)}</{tag}>\n'

    def text_and_files(self, markup: str) -> str:
        """Some HTML, with the images that were drawn since the last call."""
        attached = [
            f'<file name="{name}" path="/" encoding="base64">{b64encode(content).decode()}</file>'
            for name, content in self.images.items()
        ]
        self.images.clear()
        return f"<text>{cdata(markup)}</text>{''.join(attached)}"


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    pools = pools_of(paper)
    _check_pictures(pools)
    wrong = _wrong_fraction(paper.exam.penalty if paper.exam else 0)
    pieces = _quiz(paper, pools, wrong, settings)
    yield paper_file(paper, "moodle", "xml", (piece.encode() for piece in pieces))


def _check_pictures(pools: Sequence[Pool]) -> None:
    size = 0
    for question in (q for pool in pools for one in pool.variants for q in one.questions):
        parts = [question.body, *(step.blocks for step in question.steps)]
        parts += [option.feedback for option in (*question.options, *question.traps)]
        parts += [(option.picture,) for option in question.options if option.picture]
        size += sum(len(b.content) for blocks in parts for b in blocks if type(b) is Picture)
    if size > MAX_PICTURE_MB * 10**6:
        raise UserError("export.many_pictures", size=-(-size // 10**6), high=MAX_PICTURE_MB)


def _wrong_fraction(penalty: float) -> str:
    """The percentage that a wrong option earns. A penalty of 0.333 is taken to mean a third."""
    nearest = min(_SHARES, key=lambda share: abs(share - penalty))
    if abs(nearest - penalty) > 0.0005:
        raise UserError("export.odd_penalty", penalty=f"{penalty:g}", nearest=f"{nearest:.4g}")
    return f"{-100 * nearest:.7g}" if nearest else "0"


def _quiz(paper: Paper, pools: Sequence[Pool], wrong: str, settings: Settings) -> Iterator[str]:
    html = MoodleHtml(paper.lang)
    parent = _name(one_line(paper.title), " " + edition(paper))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    fixed = [pool for pool in pools if _is_fixed_to_one_draw(pool)]
    size = len(pools) * len(pools[0].variants)
    written = in_turns(partial(_categories, html, parent, wrong), pools, size)
    for done, markup in enumerate(written, 1):
        yield markup
        if settings.progress:
            settings.progress(done, len(pools))
    if fixed and fixed[0].variants[1:]:
        yield from _alternatives(html, parent, fixed, wrong)
    yield "</quiz>\n"


def _categories(html: MoodleHtml, parent: str, wrong: str, pool: Pool) -> str:
    if not _is_fixed_to_one_draw(pool):
        return "".join(_pool(html, [parent], pool, wrong))
    return "".join(
        _category(parent, _name(part.name)) + _question(html, part.variants[0], wrong)
        for part in pool.parts
    )


def _pool(html: MoodleHtml, path: Sequence[str], pool: Pool, wrong: str) -> Iterator[str]:
    yield _category(*path, _pool_name(pool, html.lang))
    yield from (_question(html, variant, wrong) for variant in pool.variants)


def _alternatives(
    html: MoodleHtml, parent: str, pools: Sequence[Pool], wrong: str
) -> Iterator[str]:
    """For runs that are fixed to their first draw: other draws, and a way to pick at random."""
    others, unwritten = (say(f"export.{key}", html.lang) for key in ("other_versions", "unwritten"))
    warn("export.moodle_one_draw", others=others, unwritten=unwritten)
    for pool in pools:
        for variant in (variant for part in pool.parts for variant in part.variants[1:]):
            yield _category(parent, others, _name(variant.version)) + _question(
                html, variant, wrong
            )
        variants = [
            variant._replace(questions=[q for q in variant.questions if not _is_written(q)])
            for variant in pool.variants
        ]
        if variants[0].questions:
            yield from _pool(html, [parent, unwritten], pool._replace(variants=variants), wrong)


def _is_fixed_to_one_draw(pool: Pool) -> bool:
    """Cloze has no essay, and Moodle would pick each part from a draw of its own."""
    return bool(pool.parts) and any(map(_is_written, pool.variants[0].questions))


def _is_written(question: Question) -> bool:
    return isinstance(question.response, WrittenAnswer)


def _is_cloze(variant: Variant) -> bool:
    return len(variant.questions) > 1 or isinstance(variant.questions[0].response, NumberList)


def _pool_name(pool: Pool, lang: str) -> str:
    """A cloze question's default mark need not be its points, so the teacher is given those."""
    if not _is_cloze(first := pool.variants[0]):
        return _name(pool.name)
    return _name(pool.name, " " + say("export.mark", lang, points=compose.figure(first.points)))


def _name(text: str, ending: str = "") -> str:
    """Moodle holds a name as HTML of limited length, and drops what looks like a tag."""
    text = text[:_MAX_NAME]
    while len(name := escape(text + ending, quote=False)) > _MAX_NAME and text:
        text = text[:-1]
    return name


def _category(*names: str) -> str:
    """With no context such as $course$, so it goes into whichever bank the teacher has open."""
    # A slash in a name is doubled, and a space, which Moodle trims, keeps it from a separator.
    parts = [re.sub("^(?=/)|(?<=/)$", " ", name.replace("/", "//")) for name in names]
    path = cdata("/".join(["top", *parts]))
    return f'<question type="category"><category><text>{path}</text></category></question>\n'


def _question(html: MoodleHtml, variant: Variant, wrong: str) -> str:
    question = variant.questions[0]
    if _is_cloze(variant):
        kind, answers = "cloze", ""
        text = html.field("questiontext", _cloze(html, variant, wrong))
        solution = "".join(html.part_heading(q) + html.solution(q) for q in variant.questions)
    else:
        kind, answers = _answers(html, question, variant.name, wrong)
        text, solution = html.field("questiontext", html.stem(question)), html.solution(question)
    return (
        f'<question type="{kind}">\n<name><text>{cdata(_name(variant.name))}</text></name>\n'
        f"{text}{html.field('generalfeedback', solution)}"
        f"<defaultgrade>{points_text(variant.points)}</defaultgrade>\n{answers}</question>\n"
    )


def _answers(html: MoodleHtml, question: Question, name: str, wrong: str) -> tuple[str, str]:
    """Moodle's type of question, and the elements that belong to that type."""
    match question.response:
        case OneOf() if is_true_or_false(question) and wrong == "0":  # That type has no penalty.
            return "truefalse", "".join(
                f'<answer fraction="{100 * option.correct}"><text>{word}</text>\n'
                f"{html.field('feedback', html.blocks(option.feedback))}</answer>\n"
                for word, option in zip(("true", "false"), question.options, strict=True)
            )
        case OneOf() | ManyOf():
            return "multichoice", _choices(html, question, wrong)
        case WrittenAnswer():
            return "essay", (
                "<responseformat>plain</responseformat><responsefieldlines>5</responsefieldlines>\n"
                + html.field("graderinfo", html.solution(question))
            )
    return "numerical", _numbers(html, question, name)


def _fractions(question: Question, wrong: str) -> list[str]:
    """Each option's percentage. Moodle adds up those that are ticked, and gives at least 0."""
    if isinstance(question.response, ManyOf):
        keys = len(question.keys)
        right, wrong = f"{100 / keys:.7g}", f"{-100 / (len(question.options) - keys):.7g}"
    else:
        right = "100"
    return [right if option.correct else wrong for option in question.options]


def _choices(html: MoodleHtml, question: Question, wrong: str) -> str:
    answers = []
    for place, fraction in enumerate(_fractions(question, wrong)):
        # Each is drawn just before its element is closed, which then takes its pictures.
        text = html.text_and_files(html.option(question, place))
        feedback = html.field("feedback", html.blocks(question.options[place].feedback))
        answers.append(f'<answer fraction="{fraction}" format="html">{text}\n{feedback}</answer>\n')
    return (
        f"<single>{'true' if isinstance(question.response, OneOf) else 'false'}</single>\n"
        f"<shuffleanswers>{'false' if keeps_order(question) else 'true'}</shuffleanswers>\n"
        "<answernumbering>none</answernumbering>\n"
        "<showstandardinstruction>0</showstandardinstruction>\n" + "".join(answers)
    )


def _numbers(html: MoodleHtml, question: Question, name: str) -> str:
    """Moodle takes the first answer that matches, and itself allows for rounding at the edge."""
    [key] = keys_of(question, name)
    tolerance = f"<tolerance>{digits(key.tolerance)}</tolerance>"
    answers = [f'<answer fraction="100"><text>{digits(key.value)}</text>{tolerance}</answer>\n']
    answers += [
        f'<answer fraction="0"><text>{digits(values_in(trap.text)[0])}</text>{tolerance}\n'
        f"{html.field('feedback', html.blocks(trap.feedback))}</answer>\n"
        for trap in question.traps
    ]
    if unit := question.answer.unit:  # It may be typed or left out, at no cost.
        answers.append(
            f"<units><unit><multiplier>1</multiplier><unit_name>{cdata(unit)}</unit_name></unit>"
            "</units><unitgradingtype>0</unitgradingtype><showunits>0</showunits>\n"
        )
    return "".join(answers)


def _cloze(html: MoodleHtml, variant: Variant, wrong: str) -> str:
    """The passage, then each part with its gaps."""
    pieces: list[str] = []
    for question, weight in zip(variant.questions, _weights(variant.questions), strict=True):
        pieces.append(html.stem(question, passage=not pieces))
        if isinstance(question.response, OneNumber | NumberList):
            pieces.append(_number_gaps(html, question, variant.name, weight))
        else:
            pieces.append(_option_gap(html, question, wrong, weight))
    return "".join(pieces)


def _weights(questions: Sequence[Question]) -> list[int]:
    """For each part, the weight of one of its gaps: a whole number, in proportion to its points."""
    gaps = [len(q.response.heads) if isinstance(q.response, NumberList) else 1 for q in questions]
    points = [Fraction(question.points).limit_denominator(1000) for question in questions]
    shares = [total / count for total, count in zip(points, gaps, strict=True)]
    scale = Fraction(lcm(*(share.denominator for share in shares)))
    if sum(points) * scale > _MAX_CLOZE_MARK:
        scale = _MAX_CLOZE_MARK / sum(points, Fraction(0))
    return [max(round(share * scale), 1) for share in shares]


def _number_gaps(html: MoodleHtml, question: Question, name: str, weight: int) -> str:
    """A wrong list is known only as a whole, so only a lone number gets its mistake's feedback."""
    if isinstance(question.response, NumberList):
        heads, traps = question.response.heads, question.traps[:0]
    else:
        heads, traps = (say("paper.answer", html.lang),), question.traps
    lines = []
    for head, key in zip(heads, keys_of(question, name), strict=True):
        tolerance = digits(key.tolerance)
        answers = f"={digits(key.value)}:{tolerance}" + "".join(
            f"~{digits(values_in(trap.text)[0])}:{tolerance}#{_gap_feedback(html, trap.feedback)}"
            for trap in traps
        )
        unit = html.line((question.answer.unit,))
        lines.append(f"<p>{html.line((head,))}: {{{weight}:NUMERICAL:{answers}}} {unit}</p>")
    return "".join(lines)


def _option_gap(html: MoodleHtml, question: Question, wrong: str, weight: int) -> str:
    """A gap cannot hold a file, so options with pictures are listed above it, by their marks."""
    kind = "MULTIRESPONSE" if isinstance(question.response, ManyOf) else "MULTICHOICE_V"
    if any(option.picture for option in question.options):
        listed, shown = html.lettered_options(question), [*marks(html.lang)]
    else:
        listed, shown = "", [html.option(question, place) for place in range(len(question.options))]
        if not keeps_order(question):
            kind += "S" if kind.endswith("_V") else "_S"
    answers = "~".join(
        f"%{fraction}%{_in_gap(text)}#{_gap_feedback(html, option.feedback)}"
        for fraction, text, option in zip(
            _fractions(question, wrong), shown, question.options, strict=False
        )
    )
    return f"{listed}<div>{{{weight}:{kind}:{answers}}}</div>"


def _gap_feedback(html: MoodleHtml, feedback: Blocks) -> str:
    markup = html.blocks(block for block in feedback if not isinstance(block, Figure | Picture))
    return _in_gap(markup) if markup else ""


def _in_gap(markup: str) -> str:
    """Moodle decodes a gap's entities once, and then takes the backslash off \\} and \\#."""
    once = re.sub(r"\\(?=[}#])", "&#92;", markup).replace("&", "&amp;")
    return _CLOZE_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", once)
