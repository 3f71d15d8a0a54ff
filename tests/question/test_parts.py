"""Questions in parts. Keys and follow-through are worked out here, with scikit-learn."""

import re
from decimal import ROUND_HALF_UP, Decimal
from math import sqrt

import examsmith
import numpy as np
import pytest
from equalities import checked
from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import LEVELS
from examsmith.bank.sources import Story
from examsmith.document.text import plain
from examsmith.formula.chance import Chance
from examsmith.korean import imperative
from examsmith.question.given import read_answer
from examsmith.question.judge import diagnosis, judge_all
from examsmith.question.make import make_questions, question_count
from examsmith.question.model import OneOf, WrittenAnswer
from examsmith.question.request import Request
from scipy import stats
from sklearn import metrics

BANK = built_in_bank()
STORIES = [s for name in BANK.paths for s in BANK.sources(name) if isinstance(s, Story)]


def run_of(what, seed=1, **asked):
    return examsmith.worksheet(what, n=1, kind="parts", seed=seed, **asked).versions[0].questions


def places(number, count=2):
    return str(Decimal(f"{number:.12f}").quantize(Decimal(10) ** -count, ROUND_HALF_UP))


def key_text(question):
    if isinstance(question.response, WrittenAnswer):
        return str(question.points)
    return "ABCDE"[question.key] if isinstance(question.response, OneOf) else question.answer.text


def verdicts(run, *texts):
    return judge_all(run[: len(texts)], list(map(read_answer, run, texts)))


def outcomes(run, *texts):
    return [verdict.outcome for verdict in verdicts(run, *texts)]


@pytest.mark.parametrize("name", dict.fromkeys(story.file.id for story in STORIES))
def test_every_story_can_be_asked_in_parts_and_its_keys_earn_every_point(name):
    for story in BANK.sources(name):
        for level, lang in zip(LEVELS, ("en", "ko", "en"), strict=True):
            run = make_questions(story, Request(BANK, "parts", level, lang, Chance(name)))
            assert len(run) == question_count(BANK, story, "parts", level)
            assert set(outcomes(run, *map(key_text, run))) == {"right"}
            shared = run[0].part.shared if run[1:] else 0
            assert len({repr(question.body[:shared]) for question in run}) == 1
            assert not any(re.search(r"\{\{|\?\?", question.stem) for question in run)
            assert [chain for one in run for chain, holds in checked(one) if not holds] == []


@pytest.mark.parametrize("seed", range(12))
def test_the_keys_of_the_regression_set(seed):
    errors, mse, rmse_a, rmse_b, better, meaning = run_of("comparing_forecasts", seed)
    actual, a, b = mse.data["actual"], mse.data["predicted"], rmse_b.data["predicted"]
    assert errors.answer.text == ", ".join(str(y - p) for y, p in zip(actual, a, strict=True))
    assert mse.answer.text == places(metrics.mean_squared_error(actual, a))
    roots = [metrics.root_mean_squared_error(actual, one) for one in (a, b)]
    assert [rmse_a.answer.text, rmse_b.answer.text] == [*map(places, roots)]
    assert better.answer.text == ("Model A" if roots[0] < roots[1] else "Model B")
    assert places(roots[0]) in meaning.answer.text and len(meaning.response.guide) == 2


@pytest.mark.parametrize("seed", range(8))
def test_the_keys_of_the_confusion_matrix_set(seed):
    run = run_of("evaluating_a_classifier", seed)
    counts = [run[0].data[name] for name in ("tp", "fn", "fp", "tn")]
    cases = {"y_true": [1, 1, 0, 0], "y_pred": [1, 0, 1, 0], "sample_weight": counts}
    scores = (metrics.accuracy_score, metrics.precision_score, metrics.recall_score)
    expected = [*(places(score(**cases), 3) for score in scores), places(metrics.f1_score(**cases))]
    assert [question.answer.text for question in run[:4]] == expected


def test_later_parts_follow_a_wrong_error_through():
    run = run_of("comparing_forecasts", 3)
    errors = [int(text) for text in run[0].answer.text.split(", ")]
    errors[0] += 30
    mse = sum(error**2 for error in errors) / len(errors)
    texts = [", ".join(map(str, errors)), places(mse), places(sqrt(mse)), run[3].answer.text, "B"]
    last = "right" if run[4].answer.text == "Model B" else "followed"
    assert outcomes(run, *texts) == ["partly", "followed", "followed", "right", last]
    followed = verdicts(run, *texts)[1]
    assert (followed.credit, followed.mistakes) == (1, ())
    assert "your own earlier answer" in plain(diagnosis(run[1], followed, "en")[0].line)


def test_the_choice_of_model_follows_the_students_own_values():
    run = run_of("comparing_forecasts", 3)
    wrong = "AB"[1 - run[4].key]
    values = ["0.01", "99"] if wrong == "A" else ["99", "0.01"]
    assert outcomes(run, "", "", *values, wrong)[-1] == "followed"
    assert outcomes(run, "", "", *values[::-1], wrong)[-1] == "wrong"
    assert outcomes(run, "", "", "", "", wrong)[-1] == "wrong"


def test_a_mistake_is_named_where_it_is_made_and_costs_only_there():
    run = run_of("comparing_forecasts", 3)
    total = sum(int(text) ** 2 for text in run[0].answer.text.split(", "))
    _, mse, rmse = verdicts(run, run[0].answer.text, str(total), places(sqrt(total)))
    assert (mse.outcome, mse.mistakes, rmse.outcome) == ("wrong", ("no_division",), "followed")
    assert outcomes(run, "", str(total), places(sqrt(total) + 0.02))[-1] == "wrong"


def test_follow_through_crosses_calculations_that_write_a_step_differently():
    run = run_of("evaluating_a_classifier")
    f1 = places(2 * 0.111 * 0.222 / (0.111 + 0.222))
    assert outcomes(run, "", "0.111", "0.222", f1) == ["blank", "wrong", "wrong", "followed"]


def test_a_lift_follows_from_the_confidence_or_from_the_support():
    run = run_of("judging_a_rule")
    share_a, share_b = (run[0].data[name] / run[0].data["n"] for name in ("n_a", "n_b"))
    assert outcomes(run, "", "0.013", places(0.013 / share_b))[-1] == "followed"
    assert outcomes(run, "0.013", "", places(0.013 / share_a / share_b))[-1] == "followed"


def test_a_calculations_steps_are_its_parts():
    errors, squares, total, mse = run_of("mse")
    gaps = [y - p for y, p in zip(mse.data["actual"], mse.data["predicted"], strict=True)]
    assert [float(text) for text in errors.answer.text.split(", ")] == pytest.approx(gaps)
    assert [float(text) for text in squares.answer.text.split(", ")] == pytest.approx(
        [g * g for g in gaps]
    )
    assert total.answer.value == pytest.approx(sum(g * g for g in gaps))


def test_with_own_data_the_parts_share_their_rows(tmp_path):
    rows = [(12, 10), (25, 28), (35, 33), (18, 23), (40, 36), (31, 32), (22, 19)]
    (data := tmp_path / "d.csv").write_text(
        "actual,predicted\n" + "\n".join(f"{y},{p}" for y, p in rows)
    )
    run = run_of("rmse", data=data)
    assert len(run) > 3 and all(question.data == run[0].data for question in run)
    assert set(zip(*run[0].data.values(), strict=True)) <= set(rows)


def test_a_topic_brings_its_sets_only_when_parts_are_asked_for():
    usual = examsmith.worksheet("regression", n=40, seed=1).versions[0].questions
    assert len(usual) == 40 and not any(question.part for question in usual)
    assert run_of("regression")[0].id.startswith("comparing_forecasts.")


def test_a_written_question_gives_its_value_and_a_model_answer():
    [question] = examsmith.worksheet("mae", n=1, kind="written", seed=1).versions[0].questions
    value = places(metrics.mean_absolute_error(*question.data.values()))
    assert value in question.stem and value in question.answer.text


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("합을 구한다", "합을 구하시오"),
        ("n으로 나눈다.", "n으로 나누시오"),
        ("값을 적는다", "값을 적으시오"),
        ("표를 만든다", "표를 만드시오"),
        ("합계", "합계"),
    ],
)
def test_a_korean_step_becomes_an_instruction(said, asked):
    assert imperative(said) == asked


def test_zeros_and_ones_throughout_earn_nothing():
    run = run_of("comparing_forecasts", 3)
    assert outcomes(run, "", "0", "0")[-1] == outcomes(run, "", "1", "1")[-1] == "wrong"


def test_a_table_is_asked_row_by_row_and_followed_through():
    run = run_of("chi_square")
    observed = np.array(next(iter(run[0].data.values())))
    expected = stats.contingency.expected_freq(observed)
    place = next(i for i, part in enumerate(run) if "row by row" in part.stem)
    assert [*map(float, run[place].answer.text.split(", "))] == pytest.approx(
        expected.ravel(), abs=0.001
    )
    own = np.full(observed.shape, 7)
    texts = [""] * len(run)
    texts[place], texts[-1] = (
        ", ".join(map(str, own.ravel())),
        places(((observed - own) ** 2 / own).sum()),
    )
    assert outcomes(run, *texts)[-1] == "followed"


def test_a_sorted_list_says_so():
    assert "from the smallest up" in run_of("auc")[0].stem
