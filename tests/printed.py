"""Papers made up for the tests of the printable formats, and ways to read what comes out."""

from unicodedata import normalize

import docx
import examsmith
import pymupdf
import pyromark
from examsmith.document.tree import Box, Figure, Formula, Math, Paragraph, Step, Table
from examsmith.paper.model import Exam, Paper, Subject, Version
from examsmith.paper.versions import version_label
from examsmith.question.model import (
    Answer,
    FollowThrough,
    ManyOf,
    NumberList,
    OneNumber,
    OneOf,
    Option,
    Part,
    Question,
    WrittenAnswer,
)
from examsmith.writers.files import Settings, save
from examsmith.writers.formats import files_of
from examsmith.writers.printing.pages import Pages
from lxml import html
from msgspec.structs import replace

SEED = 918273645546
MARKUP = 'R&D: a<b, c>d #x $y$ *z* "q" \\ ]) // @r'
# What teachers write, and the characters that each must show, other than brackets and accents.
FORMULAS = {
    r"\frac{1}{n}\sum_{i=1}^{n}(y_i-\hat{y}_i)^2": "1n∑i=1nyi−yi2",
    r"{}= -3 - (-2) \times 1.5 \approx 5.666\ldots": "=−3−−2×1.5≈5.666…",
    r"\left|e\right|\colon\ 4,\ -3 \;\to\; |x| + \lVert w \rVert^2": "e:4,−3→x+w2",
    r"\begin{pmatrix}1&2\\3&4\end{pmatrix}^{T}\begin{bmatrix}a\\b\end{bmatrix}": "1234Tab",
    r"f(x)=\begin{cases}1&x\ge0\\0&\text{그 외}\end{cases}": "fx=1x≥00그외",
    r"\begin{aligned}a&=b+c\\&=\frac{d}{2}\end{aligned}": "a=b+c=d2",
    r"\bar{x}+\overline{xy}+\vec{v}+\tilde{a}+\dot{u}+\underline{k}": "x+xy+v+a+u+k",
    r"\lim_{x\to0}\frac{\ln(1+x)}{x}=\max_i\log_2 k": "limx→0ln1+xx=maxilog2k",
    r"\binom{n}{k}p^k\sqrt[3]{8}\sqrt{2}\,5!": "nkpk3825!",
    r"\int_0^1 x\,dx+\prod_{j}\beta_j": "∫01xdx+∏jβj",
    r"P(A|B)=P(A\mid B),\ [0,1),\ \{1\},\ \lfloor x\rfloor": "PAB=PAB,0,1,1,x",
    r"12.5\% \cdot 1{,}000 \div x^{*} + R^{+} \#\& \text{a b) over}": "12.5%1,000÷x+R+#&abover",
    r"\underbrace{a+b}_{m}+\overset{d}{=}{}_nC_r+\boxed{z}+\cancel{q}+": "a+bm+d=nCr+z+q+",
    r"\mathbf{w}\in\mathbb{R},\ \mathrm{Var}(X)\le\sigma^2,\ a/b": "w∈R,VarX≤σ2,a/b",
}


def words(text):
    return Paragraph((text,))


def question(*body, key=0, options=("11", "22", "33", "44")):
    """With no options, it asks for a number."""
    made = tuple(
        Option(text, None, i == key, (), "", (text,), (words("FEEDBACK"),))
        for i, text in enumerate(options)
    )
    text = options[key] if options else "-73.19"
    return Question(
        id="made-up",
        topic="regression",
        kind="choice" if options else "number",
        calculation=None,
        title="",
        difficulty="easy",
        data={},
        stem="",
        body=body,
        steps=(Step(("WORKING",), ()),),
        answer=Answer(text, None, None, (text,)),
        response=OneOf() if options else OneNumber(),
        options=made,
    )


def sheet(*versions, lang="en", title="Quiz"):
    made = [Version(version_label(i), tuple(questions)) for i, questions in enumerate(versions)]
    return Paper(seed=SEED, lang=lang, name="t", title=title, code="K7M2QX", versions=made)


def exam(*versions, students=(), subjects=None, note="", **heading):
    paper = sheet(*versions, **heading)
    named = [replace(v, student=name) for v, name in zip(paper.versions, students, strict=False)]
    subjects = subjects or (Subject("Modelling", len(versions[0]), 2.5, 40),)
    rules = Exam(subjects, 45, 60, 0.25, note)
    return replace(paper, exam=rules, versions=named or paper.versions)


def numbered(count):
    """Questions of uneven height, whose first and last words are START and END with a number."""

    def table(rows):
        return Table(tuple(((f"r{y}",), (str(y * 7),)) for y in range(rows)))

    return [
        question(
            words(f"START{n}x" + " some more words" * (n % 7)),
            table(2 + n % 5),
            *[Box("Statements", (words("I. One."), words("II. Two.")))] * (n % 3 == 0),
            options=("a", "b", "c", f"END{n}x"),
        )
        for n in range(count)
    ]


def every_way():
    """Five options, a run of three parts (list, number, written), select-all, two, and pictures."""
    passage = words("PASSAGE")

    def part(place, ask, points, follows=None, **changes):
        asked = question(passage, words(ask), options=())
        return replace(asked, part=Part(place, 3, 1, follows), points=points, **changes)

    def answer(text):
        return Answer(text, None, None, (text,))

    ticked = question(words("TICK"), options=("tea", "milk", "rum", "oil"))
    right = [replace(one, correct=one.text in ("tea", "rum")) for one in ticked.options]
    charts = question(words("CHARTS"), options=("chart one", "chart two"))
    drawn = [
        replace(one, line=(), picture=Figure("bars", {"names": [name], "values": [1]}, one.text))
        for one, name in zip(charts.options, ("north", "south"), strict=True)
    ]
    return [
        question(words("FIVE"), key=4, options=("11", "22", "33", "44", "55")),
        part(0, "LIST", 3, response=NumberList(("Mon", "Tue")), answer=answer("617, 618")),
        part(1, "NUMBER", 1, FollowThrough({"x": "sum(e)"}, {"e": 0})),
        part(2, "EXPLAIN", 2.5, response=WrittenAnswer((("GUIDE",),)), answer=answer("MODEL")),
        replace(ticked, response=ManyOf(), options=tuple(right)),
        question(words("CLAIM"), options=("True", "False")),
        replace(charts, options=tuple(drawn)),
    ]


def with_formulas():
    shown = [question(Formula((tex,))) for tex in FORMULAS]
    return [*shown, *(question(Paragraph(("x ", Math(tex), " y"))) for tex in FORMULAS)]


def oversized():
    """One taller than any page, a table wider than any, and formulas wider than any."""
    tall = question(*(words(f"LINE{n}x") for n in range(130)))
    rows = [["Day", *(f"d{n}x" for n in range(30))], ["Sold", *(f"{n}000.25" for n in range(30))]]
    wide = Table(tuple(tuple((cell,) for cell in row) for row in rows), 0, 1)
    total = " + ".join(str(n) for n in range(7001, 7031))
    long = question(Formula((total,)), Formula((rf"\frac{{{total[:130]}}}{{2}}",)))
    return [question(words("First")), tall, question(wide), long, question(words("W" * 150))]


def big_class(lang):
    """30 versions of 60 questions. Version v's key to question q is option (v + q * q) % 4."""
    versions = [
        [question(words("?"), key=(v + q * q) % 4) for q in range(58)]
        + [question(words("?"), options=())] * 2
        for v in range(30)
    ]
    return exam(*versions, students=[f"Student{v}" for v in range(30)], lang=lang)


def other_answers(paper):
    """The same questions, with every answer and all that only a teacher sees changed."""

    def changed(q):
        moved = [replace(o, correct=q.options[i - 1].correct) for i, o in enumerate(q.options)]
        options = tuple(replace(o, feedback=(), mistakes=(), why="", value=0) for o in moved)
        answer = replace(q.answer, text="0", value=0, exact="0", line=("0",))
        return replace(q, options=options, answer=answer, steps=(), traps=(), figure=None)

    versions = [replace(v, questions=tuple(map(changed, v.questions))) for v in paper.versions]
    return replace(paper, seed=1, versions=versions)


def written(paper, folder, format, **settings):
    """The files' paths, by role."""
    return dict(examsmith.write(paper, folder, format=format, **settings))


def only(role, paper, folder, format, page="a4", **settings):
    """Writes one file of a paper whose others would take long."""
    files = files_of(paper, format, Settings(page, **settings))
    file = next(file for file in files if file.role == role)
    return save([file], folder)[0][1]


def pages(path):
    with pymupdf.open(path) as document:
        assert not document.is_repaired
        return [" ".join(page.get_text().split()) for page in document]


def text_of(path):
    """As a reader sees it."""
    if path.suffix == ".pdf":
        return " ".join(pages(path))
    if path.suffix == ".docx":
        return " ".join(docx.Document(path).element.xpath("//w:t/text()"))
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        source = pyromark.html(source, options=pyromark.Options.ENABLE_TABLES)
    shown = html.document_fromstring(source).xpath("//body//*[not(self::script)]/text()")
    return " ".join(" ".join(shown).split())


def print_out(page, path):
    page.goto(path.as_uri())
    page.pdf(path=path.with_suffix(".pdf"), prefer_css_page_size=True)
    return path.with_suffix(".pdf")


def composed(paper, role, **settings):
    return list(Pages(paper, Settings(**settings)).sheets(role))


def placed(path):
    """Each word, with its page, its box and the page's box."""
    with pymupdf.open(path) as document:
        return [
            (word[4], page.number, pymupdf.Rect(word[:4]), page.rect)
            for page in document
            for word in page.get_text("words", clip=pymupdf.INFINITE_RECT())
        ]


def assert_unsplit(path, count, columns):
    """Each of the `numbered` questions ends in the column that it starts in."""
    found = {
        word.lstrip("Ⓓ"): (page, box.x0 > paper.width / 2)
        for word, page, box, paper in placed(path)
    }
    assert len({found[f"START{n}x"][0] for n in range(count)}) > 2
    for n in range(count):
        assert found[f"START{n}x"][:columns] == found[f"END{n}x"][:columns], n


def assert_fresh_sheets(texts, names):
    """Each name first appears on the front of a sheet."""
    starts = [next(i for i, text in enumerate(texts) if name in text) for name in names]
    assert len(set(starts)) == len(names)
    assert all(start % 2 == 0 for start in starts), starts
    return starts


def assert_nothing_lost(path):
    """Of the `oversized` questions, in a paper of two columns."""
    found = placed(path)
    boxes = {word: (page, box) for word, page, box, _ in found}
    assert all(f"d{n}x" in boxes and f"{n}000.25" in boxes for n in range(30))
    lines = [boxes[f"LINE{n}x"] for n in range(130)]
    assert len({(page, round(box.x0), round(box.y0)) for page, box in lines}) == 130
    assert sum(word.count("W") for word, *_ in found) == 150
    for word, _, box, paper in found:
        assert box.x1 < paper.width - 30 and box.y1 < paper.height - 15, word
        if any(mark in word for mark in ("70", "000.25", "WW")):
            assert box.x1 < paper.width / 2 or box.x0 > paper.width / 2, word


def assert_whole_key(text):
    """Of `big_class`, in English."""
    for v in range(30):
        answers = ["ABCD"[(v + q * q) % 4] for q in range(58)] + ["−73.19"] * 2
        for band in (answers[:30], answers[30:]):
            assert " ".join([version_label(v), f"Student{v}", *band]) in text


def assert_bubbles_line_up(path):
    """On the answer sheet of `every_way`, whose rows have five, four and two."""
    middles = {}
    with pymupdf.open(path) as document:
        page = document[0]
        first, second = page.search_for("No.")
        for x0, y0, x1, _, word, *_ in page.get_text("words"):
            if first.y1 < y0 < page.rect.height * 0.53 and x1 < second.x0:
                middles.setdefault(normalize("NFKC", word), []).append((x0 + x1) / 2)
    assert [len(middles[letter]) for letter in "ABCDE"] == [2, 2, 2, 2, 1]
    assert all(max(middles[letter]) - min(middles[letter]) < 2.5 for letter in "ABCD")
