"""Questions that are made side by side are those that would be made one by one."""

import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.paper.versions import Job
from examsmith.paper.worksheet import plan_worksheet

SEED = 12345678901234567


@pytest.mark.parametrize(
    ("what", "count", "kinds"),
    [([], 70, []), (["odds"], 80, ["choice", "number"])],
    ids=["every kind", "so few numbers that draws collide"],
)
def test_the_order_of_the_work_changes_no_question(what, count, kinds):
    bank = built_in_bank()
    job = Job(bank, plan_worksheet(bank, what, count, SEED, kinds), SEED, "ko")

    def one_by_one(version):
        used = {mark for slot in job.slots for mark in slot.source.facts.marks}
        return [question for slot in job.slots for question in job.drawn(slot, version, used)]

    assert job.questions(range(3)) == [one_by_one(version) for version in range(3)]
