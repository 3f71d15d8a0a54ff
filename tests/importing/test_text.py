"""HTML and plain text keep their meaning on the way into a question file."""

from html import escape

import pytest
from examsmith.document.parse import parse_blocks, parse_line
from examsmith.document.text import plain
from examsmith.document.tree import Formula, Items, Math, Paragraph, Preformatted, Styled, Table
from examsmith.importing.lines import one_line
from examsmith.importing.markdown import line_markdown, markdown
from examsmith.importing.model import Markup
from examsmith.importing.pictures import Pictures
from examsmith.importing.rich_text import TextReader
from hypothesis import given, settings
from hypothesis import strategies as st
from imported import Import, answer, choice, question, quiz, texts

PIECES = [
    *"*_$\\`<>[]()!#&|~-+=.:{} a1한",
    "**",
    "{{ x }}",
    "&amp;",
    "1. ",
    "- ",
    "](a b.png)",
    "___",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
TAGGED = st.lists(
    st.tuples(st.sampled_from(["span", "b", "i", "code", "math"]), TEXTS), min_size=1, max_size=4
)


def read(source, syntax="html"):
    return TextReader(Pictures(None, "pictures"), lambda _: None).blocks(Markup(source, syntax))


def through_a_file(source, syntax="html"):
    return parse_blocks(markdown(read(source, syntax)))


@settings(max_examples=400)
@given(
    TAGGED,
    st.sampled_from(
        ["{}", "<ul><li>{}</li></ul>", "<table><tr><td>{}</td><td>x</td></tr></table>"]
    ),
)
def test_any_text_comes_back_as_it_was(pieces, frame):
    def spelt(text):  # A tag around each sign, so that none opens a formula.
        return "".join(f"<span>{escape(sign)}</span>" for sign in text)

    html = "".join(
        r"\(|y|\)" if tag == "math" else f"<{tag}>{spelt(text)}</{tag}>" for tag, text in pieces
    )
    blocks = read(frame.format(f"{html}"))
    line = one_line(blocks)
    assert plain(one_line(parse_blocks(markdown(blocks)))) == plain(line)
    assert plain(parse_line(line_markdown(line))) == plain(line)
    if frame == "{}" and all(tag != "math" for tag, _ in pieces):
        assert plain(line) == " ".join("".join(text for _, text in pieces).split())


def test_signs_survive_in_the_file_itself(tmp_path):
    stem = (
        r"""2*3*4 or a_b_ costs $5 and x$ in C:\new\times, {{ n }} <b> it's '''so''' "q" """.strip()
    )
    options = ["*", "$x$", r"\frac", "<", "_a_"]
    answers = [answer(escape(text), 100 * (text == "*")) for text in options]
    made = Import(tmp_path, quiz(question("multichoice", "Signs", escape(stem), *answers)))
    [asked] = made.questions()
    assert asked.body == (Paragraph((stem,)),)
    assert (texts(asked), asked.key) == (options, 0)


@pytest.mark.parametrize(
    ("source", "syntax", "line"),
    [
        (r"If \(a<b\), \(5%\)2", "html", ("If ", Math("a<b"), ", ", Math(r"5\%"), "2")),
        ("So $$x_1$$ holds", "html", ("So ", Math("x_1"), " holds")),
        ("a&#8;b&#8203;c&shy;&amp;#8;", "html", ("abc&#8;",)),
        ("R<sup>2</sup>", "html", (Math("R^{2}"),)),
        ("if <i>H</i><sub>0</sub>:", "html", ("if ", Math("H_{0}"), ":")),
        ("SS<sub>A</sub>", "html", (Math(r"\text{SS}_{A}"),)),
        ("σ<sub>1</sub><sup>2</sup>", "html", (Math("σ_{1}^{2}"),)),
        ("x\u0304<sub>1</sub>", "html", (Math(r"\bar{x}_{1}"),)),
        ("a <sub>5</sub>C", "html", ("a ", Math("{}_{5}"), "C")),
        ('<span style="text-decoration: overline;">X</span>', "html", (Math(r"\bar{X}"),)),
        ('<p style="TEXT-DECORATION:overline">AB</p>', "html", (Math(r"\overline{\text{AB}}"),)),
        (
            '<span style="border-top:1px solid">y</span><sub>2</sub>',
            "html",
            (Math(r"\bar{y}_{2}"),),
        ),
        (
            '<span style="font-family: Symbol">m £ <b>s</b></span>m',
            "html",
            ("μ ≤ ", Styled("strong", "σ"), "m"),
        ),
        ('<font face="symbol">\uf061<font face="Arial">a</font></font>', "html", ("αa",)),
        ("""<span style="font-family:'Segoe UI Symbol'">m</span>""", "html", ("m",)),
        (
            '<img class="equation_image" src="/equation_images/%255Cpi">r',
            "html",
            (Math(r"\pi"), "r"),
        ),
        ("<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>.", "html", (Math(r"\frac{a}{2}"), ".")),
        ("<b>95%</b>이다<script>x</script>", "html", (Styled("strong", "95%"), "이다")),
        ("x<y and List<int>, a<b or c>d", "auto", ("x<y and List<int>, a<b or c>d",)),
        ("<i>is</i> text &amp;", "plain", ("<i>is</i> text &amp;",)),
        (r"*is* \(a*b*c\)", "markdown", (Styled("em", "is"), " ", Math("a*b*c"))),
        ("A line that\nwas wrapped", "auto", ("A line that was wrapped",)),
    ],
)
def test_a_line(source, syntax, line):
    assert through_a_file(source, syntax) == (Paragraph(line),)


def test_blocks():
    html = r"""one<br>two<p>\[x^2\]</p><ol><li>first</li><li>second</li></ol>
        <ol type="i"><li>p</li><li>q</li></ol><pre>if a &lt; b:
    print("$x$")</pre>
        <table><tr><th colspan="2">n</th></tr><tr><td>1</td><td>a|b</td></tr></table>"""
    assert through_a_file(html) == (
        Paragraph(("one",)),
        Paragraph(("two",)),
        Formula(("x^2",)),
        Items((("first",), ("second",)), numbered=True),
        Paragraph(("i. p",)),
        Paragraph(("ii. q",)),
        Preformatted(("if a < b:", '    print("$x$")')),
        Table(((("n",), ("n",)), (("1",), ("a|b",)))),
    )


def test_mathml_that_would_be_misread_is_left_out(tmp_path):
    binomial = '<math><mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac></math>'
    made = Import(tmp_path, quiz(choice("Choose", binomial), choice("Plain", "Which?")))
    assert "MathML" in made.left_out["Choose"]


@pytest.mark.parametrize(
    ("stem", "option", "is_listed"),
    [
        ('Which is red: 3, <span style="color:red">7</span>?', "7", True),
        ('Shaded: 3, <span style="background-color: #ff0">7</span>?', "7", True),
        ("Which?", '<font color="#0000ff">7</font>', True),
        ('<span style="color: rgb(33, 37, 41); background: #fff">Which</span> one?', "7", False),
    ],
)
def test_colour_on_part_of_a_question_is_listed(tmp_path, stem, option, is_listed):
    asked = question("multichoice", "Q", stem, answer(option, 100), answer("3", 0))
    changes = Import(tmp_path, quiz(asked)).result.changed
    assert ["colour" in one.why for one in changes] == [True] * is_listed


def test_a_sign_in_a_picture_font_leaves_its_question_out(tmp_path):
    options = answer("7", 100), answer("3", 0)
    ticked = question("multichoice", "Tick", '<font face="Wingdings">ü</font>?', *options)
    made = Import(tmp_path, quiz(ticked, question("multichoice", "Plain", "Which?", *options)))
    assert list(made.left_out) == ["Tick"]
