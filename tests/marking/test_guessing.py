"""Mistakes that guessing does not explain, and how many chose each option."""

import random
from fractions import Fraction
from itertools import combinations
from math import exp

import openpyxl
import pytest
from classroom import by_mistake, make_exam, responses, right, row, wrong
from examsmith.api.exams import exam
from examsmith.api.grading import grade, marks_data, summary, write_marks
from examsmith.api.worksheets import worksheet
from examsmith.marking.guessing import Evidence, chance_misjudged
from examsmith.marking.mark import mark
from examsmith.marking.model import Submission
from examsmith.paper.student import Student
from examsmith.question.given import Given


@pytest.fixture(scope="module")
def paper():
    return exam("model-evaluation", versions=2, seed=1)


def lures(question):
    wrongs = [(i, o.mistakes) for i, o in enumerate(question.options) if not o.correct]
    return {(m[0], question.mistake_names[m[0]]): i for i, m in wrongs if len(m) == 1}


def a_class(paper, chance, planted=None):
    """Sixty who know half and guess the rest, of whom 24 hold the planted mistake."""

    def pick(question, holds):
        if holds and planted in lures(question):
            return lures(question)[planted]
        return question.key if chance.random() < 0.5 else chance.randrange(4)

    submissions = []
    for i in range(60):
        version = paper.versions[i % 2]
        answers = [Given(options=(pick(q, planted and i < 24),)) for q in version.questions]
        submissions.append(Submission(Student(f"s{i}"), version.label, answers))
    return mark(paper, submissions)


def test_guessing_alone_seldom_raises_a_mistake(paper):
    chance = random.Random(1)
    assert sum(not a_class(paper, chance).shared for _ in range(30)) >= 27


def test_a_planted_mistake_comes_first(paper):
    chance = random.Random(2)
    first, second = ({key for q in one.questions for key in lures(q)} for one in paper.versions)
    found = 0
    for planted in chance.choices(sorted(first & second), k=20):
        top = a_class(paper, chance, planted).mistakes[0]
        found += top.shared and (top.id, top.name) == planted
    assert found >= 18


def test_the_tail_is_the_binomial_one():
    # 4 or 5 of 5, at a third each: (5 * 2 + 1) / 3^5.
    assert exp(Evidence(5, 5 / 3).log_p(4)) == pytest.approx(11 / 243)


def test_a_student_counts_if_most_of_their_answers_point_to_the_mistake():
    evidence = Evidence()
    evidence.add(0, [(True, 1 / 3), (True, 1 / 3), (False, 1 / 3)])
    evidence.add(1, [(True, 1 / 3), (False, 1 / 3)])
    assert evidence.consistent == [0]
    assert evidence.expected == pytest.approx(7 / 27 + 1 / 9)


@pytest.mark.parametrize("ticks", [1, 2, 3, 4])
def test_the_chance_in_select_all_is_among_the_wrong_ways_to_tick(ticks):
    ways = [one for one in combinations(range(5), ticks) if one != (0, 1)]
    left_out = Fraction(sum(0 not in one for one in ways), len(ways))
    ticked = Fraction(sum(4 in one for one in ways), len(ways))
    assert chance_misjudged(5, 2, ticks, is_key=True) == pytest.approx(left_out)
    assert chance_misjudged(5, 2, ticks, is_key=False) == pytest.approx(ticked)


def test_one_student_who_repeats_a_mistake_does_not_make_it_shared(tmp_path):
    paper = worksheet("mse", n=12, kind="choice", seed=1)
    [version] = paper.versions
    rows = [row("Ann", version, lambda q: by_mistake(q, "no_division")), row("Bo", version)]
    marks = grade(paper, responses(tmp_path, rows), confirm=True)
    assert (marks.mistakes[0].id, marks.shared) == ("no_division", [])
    assert "No mistake stands out" in summary(marks, "en")


def test_a_few_who_type_one_wrong_number_did_not_guess_it(tmp_path):
    paper = worksheet("mape", n=1, kind="number", seed=1)
    [question] = paper.versions[0].questions
    trap = next(one for one in question.traps if len(one.mistakes) == 1)
    rows = [[f"s{i}", "A", trap.text if i < 3 else right(question)] for i in range(20)]
    marks = grade(paper, responses(tmp_path, rows))
    assert [(one.id, len(one.consistent)) for one in marks.shared] == [(trap.mistakes[0], 3)]


@pytest.mark.parametrize(("missing", "is_shared"), [(15, False), (28, True)])
def test_true_or_false_must_go_worse_than_a_coin(tmp_path, missing, is_shared):
    paper = worksheet("about_r2", n=1, kind="true-false", seed=1)
    rows = [row(f"s{i}", paper.versions[0], wrong if i < missing else right) for i in range(30)]
    assert [one.shared for one in grade(paper, responses(tmp_path, rows)).mistakes] == [is_shared]


@pytest.mark.parametrize("versions", [2, 7])
def test_options_are_counted_by_mistake_and_if_versions_are_few_by_version(tmp_path, versions):
    text = '[subjects.a]\nquestions.a = { what = "mse", count = 2, kinds = "choice" }'
    paper = make_exam(tmp_path, text, versions=versions)
    rows = [
        row(f"{version.label} {i}", version, answer)
        for version in paper.versions
        for i, answer in enumerate((right, right, wrong))
    ]
    marks = grade(paper, responses(tmp_path, rows), confirm=True)
    counted = marks_data(marks)["questions"][0]
    asked = [version.as_planned()[0] for version in paper.versions]
    names = [{q.mistake_names[m] for m in q.options[int(wrong(q)) - 1].mistakes} for q in asked]
    first, *by_mistakes, _, _ = counted["answers"]
    assert (first["kind"], first["students"]) == ("right", 2 * versions)
    assert sum(one["students"] for one in by_mistakes) == versions
    assert all(one["students"] == names.count(set(one["mistakes"])) for one in by_mistakes)
    expected = [[{q.key: 2, (q.key + 1) % 4: 1}.get(i, 0) for i in range(4)] for q in asked]
    by_version = [[o["students"] for o in one["options"]] for one in counted["versions"]]
    assert by_version == (expected if versions == 2 else [])
    book = openpyxl.load_workbook(dict(write_marks(marks, tmp_path))["scores"])
    assert list(book["Answers"].values)[1] == (1, "Right", 2 * versions, 3 * versions)
    assert ("Options" in book) == (versions == 2)
