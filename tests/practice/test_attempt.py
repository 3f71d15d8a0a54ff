import pytest
from examsmith.api.studying import drill
from examsmith.document.text import plain
from examsmith.practice.attempt import AskAgainError
from examsmith.writers.terminal import blocks_text, steps_text

THIRDS = """
inputs = ["x"]
kinds = ["number"]
steps.share.is = "x / 3"
steps.total.is = "sum(share)"
steps.twice.is = "2 * total"
questions.one = { story = "Thirds.", draw.x = "[2, 2, 1 / 7]" }
"""


@pytest.fixture
def example(history, own):
    """Errors 2, −3, 2; squares 4, 9, 4; their sum 17; MSE 17/3."""

    return lambda: drill("example", kind="number", bank=own(), history=history, seed=1).next()


@pytest.mark.parametrize("text", ["5.67", "17/3", "5,67", " 5.667 ", "５.６７", "567%"])
def test_ways_to_type_the_answer(example, text):
    assert example().answer(text).outcome == "right"


@pytest.mark.parametrize("text", ["", "five", "1/0", "5,670", "5.6.7", "9" * 5000, "5.7", "6"])
def test_what_cannot_be_marked_is_asked_again(example, history, text):
    attempt = example()
    with pytest.raises(AskAgainError) as raised:
        attempt.answer(text)
    assert ("places needed: 2" in str(raised.value)) == (text in ("5.7", "6"))
    assert not history.tallies()
    assert attempt.answer("5.67").outcome == "right"


def test_ways_to_pick_an_option(history):
    def drawn(seed):
        asked = {"kind": "choice", "difficulty": "hard", "history": history}
        return drill("mse.lists", seed=seed, **asked).next()

    # No option's value may be taken for a position.
    seed = next(s for s in range(50) if all(o.value > 5 for o in drawn(s).question.options))

    def choice():
        return drawn(seed)

    question = choice().question
    key, value = question.key, question.answer.text
    for text in ("ABCD"[key], "abcd"[key] + ")", "①②③④"[key], f"{key + 1}번", key + 1, value):
        assert choice().answer(str(text)).outcome == "right"
    for text in ("E", "0", "5", "⑤", "AB", "123.45"):
        with pytest.raises(AskAgainError, match=r"A-D|Pick one option"):
            choice().answer(text)


def test_a_digit_that_could_be_a_position_or_a_value(history, own):
    bank = own(
        "small", '[fixed.q]\nask = "1 + 1?"\nright = "2"\nwrong = [{text = "1"}, {text = "3"}]'
    )
    asked = {"bank": bank, "history": history}
    seed = next(s for s in range(20) if drill("small", seed=s, **asked).next().question.key == 0)
    with pytest.raises(AskAgainError, match="option's letter"):
        drill("small", seed=seed, **asked).next().answer("2")
    assert drill("small", seed=seed, **asked).next().answer("②").chosen == 1
    assert drill("small", seed=seed, lang="ko", **asked).next().answer("2").chosen == 1


def test_a_letter_is_a_position_even_if_another_option_reads_so(history, own):
    bank = own("abc", '[fixed.q]\nask = "Last?"\nright = "C"\nwrong = [{text = "A"}, {text = "B"}]')
    for seed in range(4):
        assert drill("abc", seed=seed, bank=bank, history=history).next().answer("A").chosen == 0


@pytest.mark.parametrize(
    ("text", "mistakes", "said"),
    [
        ("17", {"no_division"}, "17 is the sum"),
        ("7/3", {"absolute_instead"}, "MAE"),
        ("0.33", {"no_squaring"}, "not squaring"),
        ("0.3", set(), "No common mistake"),  # One digit is no evidence.
        ("7", {"absolute_instead", "no_division"}, "two mistakes"),
        ("8.17", {"squared_the_sum", "counted_both_lists"}, "two mistakes"),  # 7² ÷ 6
        ("987", set(), "No common mistake"),
    ],
)
def test_a_typed_answer_is_diagnosed(example, history, text, mistakes, said):
    attempt = example()
    result = attempt.answer(text)
    assert (result.outcome, set(result.mistakes)) == ("wrong", mistakes)
    assert said in blocks_text(result.diagnosis)
    assert {habit.mistake for habit in history.habits()} == mistakes
    assert text != "8.17" or text not in [trap.text for trap in attempt.question.traps]


def test_hints_go_step_by_step_and_stop_short_of_the_answer(example):
    attempt = example()
    hints = [steps_text([hint]) for hint in iter(attempt.hint, None)]
    assert ["17" in hint for hint in hints] == [False, True, False]
    assert "Divide" in hints[-1]
    assert "5.6" not in "".join(hints)


def test_hints_on_a_concept_rule_out_all_but_two_options(history):
    attempt = drill("about_r2", history=history).next()
    said = " ".join(plain(hint.say) for hint in iter(attempt.hint, None))
    options = zip("ABCD", attempt.question.options, strict=True)
    left = [option for mark, option in options if f"Rule out: {mark} {option.text}" not in said]
    assert sorted(option.correct for option in left) == [False, True]


@pytest.mark.parametrize(
    ("what", "kind"), [("about_r2", "concept"), ("dikw_levels", "match"), ("mse", "faulty-step")]
)
def test_a_hint_does_not_say_what_would_mend_a_wrong_combination(history, what, kind):
    attempt = drill(what, kind=kind, difficulty="hard", seed=1, history=history).next()
    assert attempt.question.steps  # Of a concept, only a box of statements has a working.
    hints = list(iter(attempt.hint, None))
    assert [(plain(hint.say)[:9], hint.blocks) for hint in hints] == [("Rule out:", ())] * 2


def test_a_hint_does_not_work_out_the_value_that_is_claimed_wrongly(history):
    attempt = drill("precision", kind="claims", seed=1, history=history).next()
    ruled_out = {plain(hint.say).removeprefix("Rule out: ")[0] for hint in iter(attempt.hint, None)}
    assert len(ruled_out) == 2
    assert ruled_out < set("ABCD") - {"ABCD"[attempt.question.key]}


@pytest.mark.parametrize("errors", ["2, -3, 2", "2 −3 2", "(2,-3,2)", "2,0; -3,0; 4 / 2"])
def test_step_by_step(example, errors):
    attempt = example()
    attempt.start_steps()
    with pytest.raises(AskAgainError, match="Write 3 numbers"):
        attempt.check("2, -3")
    assert all(attempt.check(text).right for text in (errors, "4 9 4", "17"))
    assert attempt.checkpoint is None
    assert attempt.answer("5.67").outcome == "helped"


@pytest.mark.parametrize(
    ("squares", "mistakes", "said"),
    [("4 -9 4", ("sign_kept",), "minus sign"), ("4 8 4", (), "in your list: 2")],
)
def test_leaving_the_path_is_placed_named_and_saved_at_once(
    example, history, squares, mistakes, said
):
    attempt = example()
    attempt.start_steps()
    attempt.check("2 -3 2")
    verdict = attempt.check(squares)
    assert (verdict.right, verdict.checkpoint.number, verdict.mistakes) == (False, 2, mistakes)
    assert said in blocks_text(verdict.diagnosis)
    assert history.tallies()["mse"].answered == 1
    assert attempt.check("17").right
    assert attempt.answer("5.67").outcome == "recovered"
    assert (history.tallies()["mse"].answered, history.tallies()["mse"].correct) == (1, 0)


@pytest.mark.parametrize(
    ("shares", "total", "is_right"),
    [
        ("2/3 2/3 1/21", "29/21", True),
        ("0.67 0.67 0.05", "1.38", True),
        ("0.67 0.67 0.05", "1.39", True),
        ("0.66 0.66 0.04", "1.36", True),  # Cut off, and then added without a slip.
        ("0.667 0.667 0.048", "1.36", False),
    ],
)
def test_sensible_rounding_is_carried_through(history, own, shares, total, is_right):
    attempt = drill("thirds", bank=own("thirds", THIRDS), history=history).next()
    attempt.start_steps()
    with pytest.raises(AskAgainError, match="two decimal places"):
        attempt.check("0.7 0.7 0.05")
    assert attempt.check(shares).right
    assert attempt.check(total).right == is_right
