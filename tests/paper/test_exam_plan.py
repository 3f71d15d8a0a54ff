"""Mixes of kinds, facts that are asked once, and series, on files whose texts name their facts."""

import re
from collections import Counter

import examsmith
import pytest
from examsmith.errors import UserError
from examsmith.formula.chance import Chance
from examsmith.paper.blueprint import Shape
from examsmith.paper.exam_plan import shapes_of
from hypothesis import given, settings
from hypothesis import strategies as st

SEED = st.integers(10**14, 10**15)
FILES = 6


def theme(n):
    """Its first pair gives away the formula of the MSE, and its second a term of set `n`."""
    shows = {0: "mse", 1: f"set{n}.t0"}
    return f'about = "theme {n}"\n' + "".join(
        f'[statements.p{i}]\ntrue = "Yes to <{shows.get(i, f"{n}.{i}")}>."\n'
        f'false = "Nay to <{shows.get(i, f"{n}.{i}")}>."\nwhy = "Because."\n'
        f"shows = {[shows[i]] if i in shows else []}\n"
        for i in range(12)
    )


def terms(n):
    return f'noun = "thing {n}"\n' + "".join(
        f'[terms.t{i}]\nname = "<set{n}.t{i}>"\nmeans = "Number {i}."\n' for i in range(6)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank")
    for n in range(FILES):
        (path / f"theme{n}.toml").write_text(theme(n))
        (path / f"set{n}.toml").write_text(terms(n))
    return path


@pytest.fixture
def exam(folder, tmp_path):
    def make(*lines, **more):
        (tmp_path / "test.toml").write_text("\n".join(["[subjects.one]", *lines]))
        return examsmith.exam(tmp_path / "test.toml", bank=folder, **more)

    return make


def facts_in(question):
    text = " ".join([question.stem, *(option.text for option in question.options)])
    found = set(re.findall(r"<([\w.]+)", text.replace("\\", "")))
    return found or {question.calculation}


def group(name, what, count, more=""):
    return f"questions.{name} = {{ what = {what!r}, count = {count}{more} }}"


THEMES, SETS = ([f"{name}{n}" for n in range(FILES)] for name in ("theme", "set"))


@settings(max_examples=20)
@given(SEED)
def test_no_fact_is_in_two_questions_whichever_group_comes_first(exam, seed):
    groups = group("a", THEMES, 6), group("b", SETS, 6), group("c", "mse", 1)
    paper = exam(*groups, seed=seed, versions=2)
    first, second = ([facts_in(q) for q in version.as_planned()] for version in paper.versions)
    assert first == second
    assert max(Counter(fact for facts in first for fact in facts).values()) == 1
    assert {"mse"} in first


def test_a_group_with_nothing_else_to_offer_still_gets_its_questions(exam):
    questions = exam(group("a", "theme0", 5), group("b", "mse", 2)).versions[0].questions
    assert Counter(q.skill for q in questions) == {"theme0": 5, "mse": 2}
    assert len({(q.stem, frozenset(o.text for o in q.options)) for q in questions}) == 7


@settings(max_examples=20)
@given(SEED)
def test_a_mix_shares_kinds_out_and_each_group_keeps_its_count(exam, seed):
    paper = exam(
        "mix = { concept = { medium = 2, easy = 1 }, term = 2, match = 1 }",
        group("a", THEMES[:3] + SETS[:3], 3),
        group("b", THEMES[3:] + SETS[3:], 3),
        group("c", "mae", 1, ', kinds = "number"'),
        seed=seed,
    )
    questions = paper.versions[0].questions
    shapes = Counter(q.difficulty if q.kind == "concept" else q.kind for q in questions)
    assert sum(q.id in THEMES[:3] + SETS[:3] for q in questions) == 3
    assert len({q.id for q in questions}) == 7
    assert shapes == {"medium": 2, "easy": 1, "term": 2, "match": 1, "number": 1}


def test_a_kind_that_no_group_has_gives_way(exam):
    paper = exam("mix = { order = 9, term = 1 }", group("a", SETS, 4))
    assert [q.kind for q in paper.versions[0].questions] == ["term"] * 4


@given(st.lists(st.integers(1, 50), min_size=1, max_size=3), st.integers(0, 60), SEED)
def test_each_shape_gets_its_share_rounded_up_or_down(shares, count, seed):
    mix = {Shape(k, None): n for k, n in zip(("term", "match", "order"), shares, strict=False)}
    dealt = Counter(shapes_of(mix, count, Chance(seed)))
    assert dealt.total() == count
    assert all(abs(dealt[shape] - count * n / sum(shares)) < 1 for shape, n in mix.items())


@pytest.mark.parametrize(
    ("mix", "message"),
    [("{ trem = 1 }", "term"), ("{ term = { hrad = 1 } }", "hard"), ("{ term = 0 }", "> 0")],
)
def test_a_fault_in_a_mix_is_placed_at_its_line(exam, mix, message):
    with pytest.raises(UserError, match=r"test\.toml:\d") as raised:
        exam(f"mix = {mix}", group("a", SETS, 4))
    assert message in str(raised.value)


@pytest.mark.parametrize("mix", ["", "mix = { concept = { medium = 1 } }"])
def test_a_series_shows_every_statement_before_any_again(exam, mix):
    papers, asked = [], group("a", THEMES[:2], 1, ', difficulty = "medium"')
    for lang in ("en", "ko") * 3:
        papers.append(exam(mix, asked, after=papers, seed=10**14, lang=lang))
    questions = [paper.versions[0].questions[0] for paper in papers]
    assert len({(q.id, pair) for q in questions for pair in q.mistake_names}) == 24
    assert len({paper.code for paper in papers}) == 6


def test_a_series_asks_every_term_and_calculation_before_any_again(exam):
    papers = []
    calculations = ["mse", "mae", "mape", "recall", "gini", "lift"]
    for _ in range(6):
        groups = group("a", "set0", 1, ', kinds = "term"'), group("b", calculations, 1)
        papers.append(exam(*groups, after=papers))
    questions = [question for paper in papers for question in paper.versions[0].questions]
    assert len({q.answer.text for q in questions if q.kind == "term"}) == 6
    assert {q.calculation for q in questions} == {None, *calculations}


def test_the_command_takes_the_records_of_a_series(cli, tmp_path):
    (tmp_path / "t.toml").write_text("[subjects.a]\n" + group("a", ["mse", "mae", "mape"], 1))
    records = []
    for _ in range(3):
        cli("exam", "t.toml", "--format", "md", *(x for one in records for x in ("--after", one)))
        records = sorted(tmp_path.rglob("*-record.json"))
    asked = {re.search(r'"calculation":"(\w+)"', one.read_text("utf-8"))[1] for one in records}
    assert asked == {"mse", "mae", "mape"}
    for earlier in (records[:2], ["output"]):
        told = cli("exam", "t.toml", "--format", "md", "-o", "next", "--after", *earlier).stderr
        assert all(one.parents[1].name[-6:] in told for one in records[:2])
    assert (
        "no record"
        in cli("exam", "t.toml", "--after", records[0].parents[1] / "students", code=1).output
    )
    assert "one too many" in cli("exam", "t.toml", "2", code=1).output
    assert "t.toml" in cli("exam", "t.toml", "--after", "t.toml", code=1).output


def test_a_term_is_one_fact_in_every_set_and_statements_that_name_it_go_last(tmp_path):
    def glossary(*names):
        return "".join(
            f'[terms.t{i}]\nname = "{n}"\nmeans = "No. {i}."\n' for i, n in enumerate(names)
        )

    metals, colours = ["Gold", "Silver", "Iron", "Zinc"], ["Green", "Blue", "Pink", "Grey"]
    pairs = [*metals, *(f"Thing {i}" for i in range(4))]
    files = {
        "metals": glossary(*metals) + '[orders.o]\nname = "all"\nterms = ["t0", "t1", "t2", "t3"]',
        "colours": glossary("gold (colour)", "SILVER", *colours),
        "claims": "".join(
            f'[statements.p{i}]\ntrue = "{n} is."\nfalse = "{n} was."\nwhy = "So."\n'
            for i, n in enumerate(pairs)
        ),
        "exams/t": "\n".join([
            "[subjects.a]", group("a", "metals", 1, ', kinds = "order"'),
            group("b", "colours", 1, ', kinds = "term"'), group("c", "claims", 1),
        ]),
    }  # fmt: skip
    (tmp_path / "exams").mkdir()
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text)
    for seed in range(10):
        asked = examsmith.exam("t", bank=tmp_path, seed=10**14 + seed).versions[0].questions
        options = {q.id: {option.text for option in q.options} for q in asked}
        assert options["colours"] == set(colours)
        assert all(text.startswith("Thing") for text in options["claims"])
