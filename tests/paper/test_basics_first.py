"""A worksheet starts from its topic's basics."""

import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.search import select
from examsmith.paper.draft import Settings, empty_draft
from examsmith.paper.draft_plan import Asking, TopicChoice, with_topics
from examsmith.paper.worksheet import plan_worksheet

BANK = built_in_bank()
ERRORS = {"sse", "mse", "mae", "rmse", "mean_error", "mape", "r2"}


def planned(what, count, seed, **asked):
    return [(s.source.skill, s.kind) for s in plan_worksheet(BANK, what, count, seed, **asked)]


def assert_starts_from_the_errors(asked):
    assert {("mse", "choice"), ("mse", "number")} & set(asked[:3])
    assert {skill for skill, _ in asked if not skill.startswith("about_")} == ERRORS


def test_ten_regression_questions_compute_an_mse_and_its_neighbours():
    sheets = [tuple(planned(["regression"], 10, seed)) for seed in range(30)]
    for sheet in sheets:
        assert_starts_from_the_errors(sheet)
    assert len(set(sheets)) > 3


def test_the_web_apps_sheet_starts_there_too():
    topic = TopicChoice("", {source: source.kinds for source in select(BANK, ["regression"])}, 10)
    for seed in range(10):
        draft = with_topics(BANK, empty_draft(seed, Settings("en")), [topic], Asking(None, 4))
        assert_starts_from_the_errors([(d.skill, d.recipe.kind) for d in draft.drawn.values()])


def test_a_longer_sheet_reaches_everything():
    skills = {source.skill for source in select(BANK, ["regression"])}
    assert {skill for skill, _ in planned(["regression"], len(skills), 1)} == skills > {"vif"}


def test_with_no_topic_every_question_is_one_of_the_basics():
    sheets = [{skill for skill, _ in planned([], 10, seed)} for seed in range(20)]
    assert not set().union(*sheets) & {"vif", "anova_f", "kappa", "davies_bouldin", "bic"}
    assert len(set(map(frozenset, sheets))) > 10


@pytest.mark.parametrize("seed", range(5))
def test_what_is_named_beside_a_topic_is_asked(seed):
    assert "vif" in dict(planned(["regression", "vif"], 5, seed))
