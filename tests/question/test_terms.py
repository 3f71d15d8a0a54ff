"""Questions on a set of terms. The set's clues spell out their own answers, in numbers."""

import re
from collections import Counter

import examsmith
import pytest
from examsmith.bank.catalogue import Bank
from examsmith.document.text import plain
from examsmith.errors import UserError
from examsmith.formula.chance import Chance
from examsmith.question.make import make_question
from examsmith.question.request import Request
from examsmith.question.terms import mistake_name
from hypothesis import given
from hypothesis import strategies as st

PLANETS = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
ROCKY = PLANETS[:4]
TERMS = "".join(
    f'[terms.{name.lower()}]\nname = "{name}"\nmeans = "Number {place} from the Sun."\n'
    f'clues = ["___ has orbit {place}.", "Its place is {place}."]\n'
    for place, name in enumerate(PLANETS, 1)
)
IDS = [name.lower() for name in PLANETS]
SET = f"""title = "Planets"
noun = "planet"
{TERMS}not_with = ["uranus"]
[groups.rocky]
name = "a rocky planet"
members = {IDS[:4]}
outside = {IDS[4:]}
[orders.outwards]
name = "the planets, from the Sun outwards,"
terms = {IDS}
"""
LEVEL = st.sampled_from(["easy", "medium", "hard"])
SEED, OPTIONS = st.integers(0, 10**6), st.integers(2, 5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms")
    (path / "planets.toml").write_text(SET)
    return path


@pytest.fixture(scope="module")
def ask(folder):
    bank = Bank([folder])

    def make(kind, seed, level="medium", options=4, lang="en", **more):
        request = Request(bank, kind, level, lang, Chance(seed), options=options, **more)
        question = make_question(bank.source("planets"), request)
        assert len({option.text for option in question.options}) == options
        assert all(option.why for option in question.options if not option.correct)
        return question

    return make


def boxed(question):
    return [plain(block.line) for block in question.body[-1].blocks]


def described(question):
    return [PLANETS[int(re.search(r"\d", line)[0]) - 1] for line in boxed(question)]


def right(question):
    return [option.text for option in question.options if option.correct]


@given(SEED, OPTIONS)
def test_the_key_is_the_term_described_and_feedback_says_what_the_others_mean(ask, seed, options):
    question = ask("term", seed, options=options)
    assert right(question) == described(question)
    for option in question.options:
        assert option.why == f"{option.text}: Number {PLANETS.index(option.text) + 1} from the Sun."
    assert not {"Uranus", "Neptune"} <= {option.text for option in question.options}
    assert ("fills the blank" in question.stem) == ("has orbit" in question.stem)
    assert "___" not in question.stem


@given(SEED, LEVEL, st.integers(2, 4))
def test_the_odd_one_out_is_the_only_one_on_its_side_of_the_group(ask, seed, level, options):
    question = ask("odd-one-out", seed, level, options)
    wants_member = "NOT" not in question.stem
    assert wants_member == (level == "easy")
    assert right(question) == [
        o.text for o in question.options if (o.text in ROCKY) == wants_member
    ]


@given(SEED, LEVEL, OPTIONS)
def test_the_key_of_a_match_names_each_description(ask, seed, level, options):
    question = ask("match", seed, level, options)
    names = described(question)
    assert len(names) == (3 if level == "hard" else 2)
    assert right(question) == [", ".join(f"({'I' * i}) {n}" for i, n in enumerate(names, 1))]


@given(SEED, LEVEL, OPTIONS, st.sampled_from(["en", "ko"]))
def test_only_the_key_has_the_steps_in_order(ask, seed, level, options, lang):
    question = ask("order", seed, level, options, lang)
    names = dict(line.split(". ") for line in boxed(question))
    for option in question.options:
        places = [PLANETS.index(names[mark]) for mark in option.text.split(" → ")]
        assert len(set(places)) == len(names) == (4 if level == "easy" else 5)
        assert option.correct == (places == sorted(places))


def test_the_order_that_the_other_options_most_resemble_is_no_likelier_to_be_the_key(ask):
    hits = 0
    for seed in range(1000):
        question = ask("order", seed)
        rows = [option.text.split(" → ") for option in question.options]
        alike = [sum(a == b for r in rows for a, b in zip(row, r, strict=True)) for row in rows]
        hits += (alike[question.key] == max(alike)) / alike.count(max(alike))
    assert 210 < hits < 290


def test_the_language_does_not_change_what_is_asked(ask):
    for kind in ("term", "odd-one-out", "match", "order"):
        english, korean = (ask(kind, 7, lang=lang) for lang in ("en", "ko"))
        assert [o.mistakes for o in english.options] == [o.mistakes for o in korean.options]


def test_a_term_that_a_student_confuses_is_offered_again(ask):
    for seed in range(20):
        assert "Venus" in [o.text for o in ask("term", seed, mistakes=["venus"]).options]


def test_a_sheet_asks_every_term_before_any_twice_and_never_a_clue_twice(folder):
    paper = examsmith.worksheet("planets", kind="term", n=24, bank=folder, seed=1)
    questions = paper.versions[0].questions
    assert len({q.stem for q in questions}) == 24
    assert Counter(right(q)[0] for q in questions) == dict.fromkeys(PLANETS, 3)
    paper = examsmith.worksheet("planets", kind="term", n=8, bank=folder, seed=1)
    assert {right(q)[0] for q in paper.versions[0].questions} == set(PLANETS)
    with pytest.raises(UserError, match="only 24"):
        examsmith.worksheet("planets", kind="term", n=25, bank=folder)


def test_a_set_named_by_itself_is_asked_in_all_its_kinds(folder):
    questions = examsmith.worksheet("planets", n=10, bank=folder).versions[0].questions
    kinds = Counter(question.kind for question in questions)
    assert kinds.keys() == {"term", "odd-one-out", "match", "order"} and kinds["order"] == 1


def test_a_fact_of_law_carries_its_date(tmp_path):
    (tmp_path / "planets.toml").write_text('as_of = "2025-10"\n' + SET)
    for lang, date in (("en", "(As of October 2025.)"), ("ko", "(2025년 10월 기준)")):
        paper = examsmith.worksheet("planets", n=4, bank=tmp_path, lang=lang)
        assert all(date in plain(q.body[0].line) for q in paper.versions[0].questions)


def test_check_finds_clues_that_echo_their_terms(tmp_path):
    names = ["Bagging", "Boosting", "Stacking", "Blending"]
    (tmp_path / "echoes.toml").write_text(
        "".join(
            f'[terms.t{i}]\nname = "{name} method"\nmeans = "Does {name.lower()}."\n'
            f'clues = ["Is for {name.lower()}."]\n'
            for i, name in enumerate(names)
        )
    )
    problems = examsmith.check(str(tmp_path), draws=200).problems
    assert any("echoes the question" in one and "100%" in one for one in problems)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Its place is 2.", "Venus is second.", "holds the answer"),
        ('name = "Venus"', 'name = "earth"', "same name"),
        ('name = "Venus"', 'name = " "', "is empty"),
        ("___ has orbit 2.", "___ has orbit ___.", "more than one blank"),
        ("outside = [", "outside = ['mars', ", "listed twice"),
        ("outside = [", "outside = ['pluto', ", "pluto"),
        ("'mercury', 'venus', 'earth', 'mars']", "'earth', 'mars']", "3 `members`"),
        ('["uranus"]', '["uranos"]', "uranus"),
        ('not_with = ["uranus"]', 'shows = ["silhuette"]', "silhouette"),
        ('not_with = ["uranus"]', 'shows = ["about_sampling.nothing"]', "about_sampling.nothing"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "planets.toml").write_text(SET.replace(old, new))
    with pytest.raises(UserError, match=r"planets\.toml:\d+") as raised:
        examsmith.worksheet("planets", bank=tmp_path)
    assert message in str(raised.value)


def test_a_plain_glossary_is_asked_by_its_meanings(tmp_path):
    (tmp_path / "planets.toml").write_text(re.sub("clues.*", "", TERMS))
    paper = examsmith.worksheet("planets", kind="term", n=8, bank=tmp_path)
    assert all(right(question) == described(question) for question in paper.versions[0].questions)


def test_a_sheet_uses_other_clues_before_it_prints_one_again(folder):
    for seed in range(10):
        paper = examsmith.worksheet("planets", kind="term,match", n=6, bank=folder, seed=seed)
        clues = [re.sub(r"^\(I+\) ", "", c) for q in paper.versions[0].questions for c in boxed(q)]
        assert len(set(clues)) == len(clues)


def test_a_mistake_speaks_of_a_place_only_if_its_term_has_one(tmp_path):
    (tmp_path / "planets.toml").write_text(SET.replace(f"terms = {IDS}", f"terms = {IDS[:4]}"))
    source = Bank([tmp_path]).source("planets")
    assert mistake_name(source, "mars", "ko") == "‘Mars’의 뜻이나 순서를 혼동한 경우"
    assert mistake_name(source, "saturn", "ko") == "‘Saturn’의 뜻을 혼동한 경우"
