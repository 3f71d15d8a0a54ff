"""The rules for wrong options, and what versions of one question share."""

import runpy
from pathlib import Path
from statistics import mean

import examsmith
import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.paper.worksheet import plan_worksheet

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "benchmarks/wrong_options.py"))
AREA = """
title = "Area"
inputs = ["a", "b"]
answer = { min = 0, decimals = 0 }
steps.area.is = "a * b"
mistakes.added.instead.area = "a + b"
mistakes.perimeter.instead.area = "2 * (a + b)"
mistakes.with_walls.instead.area = "(a + 1) * (b + 1)"
mistakes.negated.instead.area = "-a * b"
[questions.room]
story = "A room is {{ a }} m by {{ b }} m."
draw = { a = "integer(5, 30)", b = "integer(5, 30)" }
"""
PAIRS = """
title = "Total age per couple"
inputs = ["ages", "couples"]
kinds = ["number"]
steps.each.is = "sum(ages) / couples"
mistakes.per_person.instead.each = "mean(ages)"
[questions.party]
story = "{{ couples }} couples are aged {{ ages }}."
draw = { couples = "integer(2, 5)", people = "2 * couples", ages = "integers(20, 80, people)" }
"""
FENCE = """
title = "Cost of a fence"
inputs = ["a", "b", "price"]
answer.decimals = 0
steps.length.is = "2 * (a + b)"
steps.cost.is = "length * price"
mistakes.two_sides = { instead.length = "a + b", likely = true }
mistakes.price_added.instead.cost = "length + price"
[questions.field]
story = "A field is {{ a }} m by {{ b }} m, and a metre of fence costs {{ price }}."
draw = { a = "integer(5, 30)", b = "integer(5, 30)", price = "integer(3, 9)" }
"""


def versions(*what, **asked):
    paper = examsmith.worksheet(*what, seed=3, difficulty="medium", **asked)
    return [version.questions for version in paper.versions]


def wrong_options(name, n, **asked):
    return [[o for o in q.options if not o.correct] for q in versions(name, n=n, **asked)[0]]


@pytest.mark.parametrize(("name", "low", "high"), [("auc", 0, 1), ("silhouette", -1, 1)])
def test_wrong_options_are_those_that_students_give(name, low, high):
    mistakes = built_in_bank().calculation(name).mistakes
    likely = {name for name, mistake in mistakes.items() if mistake.likely}
    questions = wrong_options(name, 150)
    for wrong in questions:
        alone = [o for o in wrong if len(o.mistakes) == 1 and o.mistakes[0] in likely]
        pairs = [o for o in wrong if len(o.mistakes) == 2]
        assert alone and len(pairs) <= 1
        assert all(likely.issuperset(o.mistakes) for o in pairs)
        assert all(low <= o.value <= high or o in alone for o in wrong)
    assert mean(len(o.mistakes) == 2 for wrong in questions for o in wrong) <= 0.12


def test_a_file_can_put_one_of_some_mistakes_in_every_question(tmp_path):
    named = 'always_one_of = ["with_walls", "added"]\n'
    more = 'mistakes.halved.instead.area = "(a + 2) * b"\n[questions'
    (tmp_path / "area.toml").write_text(named + AREA.replace("[questions", more), encoding="utf-8")
    for wrong in wrong_options("area", 60, bank=tmp_path):
        assert {("with_walls",), ("added",)} & {option.mistakes for option in wrong}


def test_a_file_with_no_likely_mistake_works_and_gets_advice(tmp_path):
    three = AREA.replace('mistakes.added.instead.area = "a + b"\n', "")
    (tmp_path / "area.toml").write_text(three, encoding="utf-8")
    for wrong in wrong_options("area", 5, bank=tmp_path):
        assert {o.mistakes for o in wrong} == {("perimeter",), ("with_walls",), ("negated",)}
    trials = examsmith.check(str(tmp_path), draws=40).trials
    assert any("no mistake has likely = true" in line for t in trials for line in t.advice)


def test_versions_of_a_formula_question_have_the_same_options():
    for same in zip(*versions("mse", n=3, kind="formula", versions=8), strict=True):
        assert len({frozenset(option.text for option in q.options) for q in same}) == 1
        assert len({q.key for q in same}) > 1


@pytest.mark.parametrize("kind", ["choice", "number", "true-false"])
def test_versions_of_a_question_are_the_same_work(kind):
    seen = set()
    for same in zip(*versions("auc", n=10, kind=kind, versions=8), strict=True):
        scores = [question.data["scores"] for question in same]
        [work] = {(len(some), len(set(some)) < len(some)) for some in scores}
        seen.add(work)
        assert len({tuple(some) for some in scores}) > 1
    assert {tied for _, tied in seen} == {True, False}


@pytest.mark.parametrize("kind", ["choice", "number", "faulty-step", "formula"])
def test_an_exams_versions_are_the_same_work(kind, tmp_path):
    blueprint = tmp_path / "quiz.toml"
    group = f'{{ what = "mse", kinds = "{kind}", count = 4 }}'
    blueprint.write_text(
        f"shuffle = false\nsubjects.all.questions.errors = {group}\n", encoding="utf-8"
    )
    paper = examsmith.exam(blueprint, versions=6, seed=3)
    for same in zip(*[version.questions for version in paper.versions], strict=True):
        if kind == "formula":
            assert len({frozenset(option.text for option in q.options) for q in same}) == 1
        else:
            assert len({len(question.data["actual"]) for question in same}) == 1
            assert len({tuple(question.data["actual"]) for question in same}) > 1


def test_the_whole_bank_keeps_the_rules():
    drawn = (one for name in SCRIPT["calculations"]() for one in SCRIPT["recorded"](name, 24))
    counts = SCRIPT["tally"](drawn)
    assert counts["questions"] > 2000 and counts["MSE questions"] == 24
    assert counts["wrong options that need two mistakes"] <= 0.10 * counts["wrong options"]
    assert [counts[row] for row in list(SCRIPT["ROWS"])[1:5]] == [0, 0, 0, 0]


def test_a_file_that_needs_an_unlikely_pair_still_draws_but_fails_the_check(tmp_path):
    (tmp_path / "fence.toml").write_text(FENCE, encoding="utf-8")
    for wrong in wrong_options("fence", 10, bank=tmp_path):
        assert sorted(len(option.mistakes) for option in wrong) == [1, 1, 2]
    trials = examsmith.check(str(tmp_path), draws=40).trials
    assert any("weaker ones are offered" in line for t in trials for line in t.problems)


def test_a_key_near_its_usual_size_is_only_advice_to_an_author():
    trials = examsmith.check(str(ROOT / "docs/examples/molarity.toml"), draws=200).trials
    assert not [line for trial in trials for line in trial.problems]
    assert any("knows how large" in line for trial in trials for line in trial.advice)


def test_two_options_are_fair_though_the_likely_mistake_is_always_too_small(tmp_path):
    one_sided = AREA.replace("mistakes.added.", "mistakes.added.likely = true\nmistakes.added.")
    (tmp_path / "area.toml").write_text(one_sided, encoding="utf-8")
    [questions] = versions("area", n=200, options=2, bank=tmp_path)
    assert all(len(o.mistakes) == 1 for q in questions for o in q.options if not o.correct)
    assert 0.38 < mean(q.answer.value == max(o.value for o in q.options) for q in questions) < 0.62


def test_a_number_of_rows_that_follows_from_another_draw_stays_in_step_with_it(tmp_path):
    (tmp_path / "pairs.toml").write_text(PAIRS, encoding="utf-8")
    for same in zip(*versions("pairs", n=4, versions=6, bank=tmp_path), strict=True):
        [(rows, couples)] = {(len(q.data["ages"]), q.data["couples"]) for q in same}
        assert rows == 2 * couples


def test_a_formula_question_says_its_steps_in_the_calculations_own_words(tmp_path):
    said = 'steps.area.say = "Multiply the sides of the {{ place }}"\nwords.place = "rectangle"\n'
    text = f'kinds = ["formula"]\n{said}{AREA}words.place = "kitchen"\n'
    text = text.replace('["a", "b"]', '{ a.sym = "a", b.sym = "b" }')
    (tmp_path / "area.toml").write_text(text, encoding="utf-8")
    [[question]] = versions("area", n=1, bank=tmp_path)
    assert question.steps[-1].say == ("Multiply the sides of the rectangle",)


@pytest.mark.parametrize("options", [2, 3, 5])
def test_other_numbers_of_options_work_for_nearly_all_calculations_and_every_blueprint(options):
    bank, refused = built_in_bank(), []
    for name in SCRIPT["calculations"]():
        try:
            plan_worksheet(bank, [name], 4, 1, ["choice"], options=options)
        except examsmith.UserError:
            refused.append(name)
    # As docs/development/fair-options.md lists. Most have a few labels, not numbers, for answers.
    few = {"better_model", "choose_model", "knn_class", "min_max", "sample_variance"}
    listed = {2: set(), 3: {"test_conclusion"}, 5: {"test_conclusion", *few}}
    assert set(refused) == listed[options]
    for path in (ROOT / "question_bank/exams").glob("*.toml"):
        [version] = examsmith.exam(path.stem, options=options, seed=2**52).versions
        assert {len(q.options) for q in version.questions if q.kind == "choice"} == {options}
