from hashlib import blake2b

import examsmith
import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import LEVELS
from examsmith.bank.sources import Output, Story
from examsmith.draw.data import draw, identity
from examsmith.draw.shares import share_of
from examsmith.formula.chance import Chance
from examsmith.formula.numbers import exact, from_json

BANK = built_in_bank()


def share(calculation, **inputs):
    return share_of(BANK.calculation(calculation), {k: from_json(v) for k, v in inputs.items()})


def test_the_split_is_the_one_that_published_sites_were_built_with():
    for df in range(1, 40):
        is_sites = blake2b(f"1/20;{df}".encode(), digest_size=1).digest()[0] % 4 == 0
        drawn = {"df": exact(df), "alpha": exact("0.05")}
        found = share_of(BANK.calculation("chi_square_critical_value"), drawn)
        assert found == ("site" if is_sites else "exams")


def test_neither_a_default_nor_the_metric_moves_numbers_to_the_other_share():
    for n in range(1, 40):
        name = "chi_square_critical_value"
        assert share(name, df=n) == share(name, df=n, alpha=0.05)
        table = {"tp": n, "fp": 3, "fn": 7, "tn": 20}
        assert share("precision", **table) == share("recall", **table)


def test_every_built_in_story_leaves_exams_several_sets_of_numbers():
    sources = [source for name in BANK.paths for source in BANK.sources(name)]
    stories = [one for one in sources if isinstance(one, Story)]
    stories += [story for one in sources if isinstance(one, Output) for story in one.stories]
    for story in stories:
        for level in LEVELS:
            chance, found = Chance(1), set()
            for _ in range(60):
                found.add(draw(story, level, chance, story.format, identity, share="exams"))
                if len(found) == 3:
                    break
            assert len(found) == 3, (story.id, level)


@pytest.mark.parametrize("blueprint", ["model-evaluation", "intro-machine-learning"])
def test_an_exam_and_its_redrawing_keep_to_their_share(blueprint):
    paper = examsmith.exam(blueprint, versions=2, seed=10**15)
    for one in (paper, examsmith.with_new_numbers(paper, seed=10**16)):
        asked = [q for v in one.versions for q in v.questions if q.data and not q.part]
        assert len(asked) > 10
        assert {share(q.calculation, **q.data) for q in asked} == {"exams"}
