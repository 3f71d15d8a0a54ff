"""Reading and judging every way to answer. Expected credits are worked out here by hand."""

from fractions import Fraction
from itertools import combinations

import pytest
from examsmith.document.text import plain
from examsmith.errors import UserError
from examsmith.option_marks import read_marks
from examsmith.question.given import Given, PositionOrValueError, read_answer
from examsmith.question.judge import diagnosis, earned, judge
from examsmith.question.model import (
    Answer,
    ManyOf,
    NumberList,
    OneNumber,
    OneOf,
    Option,
    Question,
    WrittenAnswer,
)
from hypothesis import given
from hypothesis import strategies as st


def question(response, key="", options=(), traps=(), points=1.0, decimals=2, value=None):
    """A * marks a right option."""

    def option(text):
        bare = text.lstrip("*")
        number = float(bare) if bare.replace(".", "").isdigit() else None
        return Option(
            bare, number, text[0] == "*", () if text[0] == "*" else (bare,), "", (bare,), ()
        )

    tolerance = f"{0.5 / 10**decimals:.5f}" if decimals else "0"
    return Question(
        id="q", topic="t", kind="choice", calculation=None, title="", difficulty="easy", data={},
        stem="", body=(), steps=(), response=response, points=points,
        answer=Answer(key, value, None, (key,), decimals, "", tolerance),
        options=tuple(map(option, options)), traps=tuple(map(option, traps)),
    )  # fmt: skip


def verdict(asked, text, **reading):
    return judge(asked, read_answer(asked, text, **reading))


@pytest.mark.parametrize(
    "text",
    [
        "2",
        "B",
        "b.",
        "(2)",
        "②",
        "❷",
        "➁",
        "ⓑ",
        "2번",
        "２",
        "2.0",
        "② 5.67",
        "B) 5.67",
        "5.67",
        "17/3",
    ],
)
def test_every_way_to_name_the_second_option(text):
    asked = question(OneOf(), options=["17.00", "*5.67", "2.33", "13.00"])
    assert verdict(asked, text).outcome == "right"


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("AC", (0, 2)),
        ("1, 3", (0, 2)),
        ("①과 ③", (0, 2)),
        ("a and c", (0, 2)),
        ("② 13", (1,)),
        ("B. x, D. y", (1, 3)),
    ],
)
def test_several_marks(text, places):
    assert read_marks(text).places == places


def test_two_options_for_one_are_spoilt_and_lose_the_penalty():
    asked = question(OneOf(), options=["*a1", "b1", "c1"], points=2)
    assert verdict(asked, "AB").outcome == "void"
    assert earned(asked, verdict(asked, "AB"), Fraction(1, 4)) == Fraction(-1, 2)
    assert earned(asked, verdict(asked, ""), Fraction(1, 4)) == 0


def test_a_digit_that_is_one_options_place_and_anothers_value():
    asked = question(OneOf(), options=["3", "7", "5", "*2"], decimals=0)
    assert verdict(asked, "2", digits="value").outcome == "right"
    assert verdict(asked, "2", digits="position").mistakes == ("7",)
    with pytest.raises(PositionOrValueError):
        read_answer(asked, "2")


@pytest.mark.parametrize(
    ("text", "outcome"), [("T", "wrong"), ("x", "right"), ("거짓", "right"), ("2", "right")]
)
def test_true_or_false_in_words(text, outcome):
    assert verdict(question(OneOf(True), options=["True", "*False"]), text).outcome == outcome


@pytest.mark.parametrize(
    ("text", "credit"),
    [("AC", 1), ("A", Fraction(1, 2)), ("ABC", Fraction(2, 3)), ("AB", Fraction(1, 6)), ("B", 0)],
)
def test_select_all_gives_partial_credit(text, credit):
    asked = question(ManyOf(), options=["*p", "q", "*r", "s", "t"], points=3)
    assert earned(asked, verdict(asked, text), Fraction(1, 4)) == 3 * credit


@given(st.lists(st.booleans(), min_size=2, max_size=5).filter(lambda keys: len(set(keys)) == 2))
def test_ticking_everything_earns_nothing_and_only_the_key_earns_all(keys):
    asked = question(ManyOf(), options=["*" * key + f"o{i}" for i, key in enumerate(keys)])
    places = range(len(keys))
    credits = {
        ticked: judge(asked, Given(options=ticked)).credit
        for size in places
        for ticked in combinations(places, size + 1)
    }
    assert credits[tuple(places)] == 0
    assert [ticked for ticked, credit in credits.items() if credit == 1] == [asked.keys]
    assert min(credits.values()) == 0


def test_select_all_names_what_was_misjudged():
    asked = question(ManyOf(), options=["*p", "q", "*r", "s"])
    said = [plain(block.line) for block in diagnosis(asked, verdict(asked, "p, q"), "en")]
    assert said == ["You ticked B.", "You left out C."]


def test_the_key_rounded_too_far_is_no_mistake():
    asked = question(OneNumber(), "0.48", traps=["0.50"], value=0.48)
    assert verdict(asked, "0.5")[:3] == ("too_few_digits", 0, ())
    assert verdict(asked, "0.50").mistakes == ("0.50",)


@pytest.mark.parametrize(
    "text", ["\u20102.4", "\u20112.4", "\u20122.4", "–2.4", "—2.4", "-2.400 00"]
)
def test_dashes_are_minus_signs_and_digits_may_come_in_threes(text):
    assert verdict(question(OneNumber(), "-2.40", value=-2.4), text).outcome == "right"


@pytest.mark.parametrize(
    "text",
    ["1,250", "1250원", "1,250 원", "$1,250", "￦1250", "1250만 원", "1250 kg", "1250 Dollars"],
)
def test_a_comma_or_a_unit_is_read_where_the_key_is_of_that_size(text):
    assert verdict(question(OneNumber(), "1250", decimals=0), text).outcome == "right"
    assert verdict(question(OneNumber(), "2500", decimals=0), text).outcome == "wrong"
    listed = question(NumberList(("1", "2")), "3, 1250", decimals=0)
    assert verdict(listed, f"3; {text}").outcome == "right"
    assert verdict(listed, f"-; {text}").credit == Fraction(1, 2)


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("1.25", "1,250", "comma"),
        ("125", "1250000원", "another unit"),
        ("1250000", "125만 원", "another unit"),
        ("48", "2 days", "another unit"),
        ("6.28", "2 pi", "not a number"),
        ("5", "5 이상", "not a number"),
        ("15000", "1만 5천 원", "not a number"),
    ],
)
def test_what_may_mean_another_number_is_not_judged(key, text, message):
    with pytest.raises(UserError, match=message):
        read_answer(question(OneNumber(), key), text)


def test_each_value_of_a_list_earns_its_share():
    asked = question(NumberList(("1", "2", "3")), "2, -3, 4", traps=["-2, 3, -4"], decimals=0)
    assert verdict(asked, "2 -3 4").outcome == "right"
    assert verdict(asked, "2, 3, 4")[:2] == ("partly", Fraction(2, 3))
    assert verdict(asked, "-2; 3; -4")[:3] == ("wrong", 0, ("-2, 3, -4",))
    with pytest.raises(UserError, match="3 numbers"):
        read_answer(asked, "2, -3")


def test_a_written_answer_earns_the_points_that_it_is_given():
    asked = question(WrittenAnswer((("says so",),)), points=4)
    assert [earned(asked, verdict(asked, t), Fraction(1, 4)) for t in ("4", "1.5", "0")] == [
        4,
        1.5,
        0,
    ]
    assert verdict(asked, "It is the typical error.").outcome == "unmarked"
    with pytest.raises(UserError, match="between 0 and 4"):
        read_answer(asked, "5")
