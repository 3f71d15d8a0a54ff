"""Dropping, accepting, full credit and points by hand."""

import json
import random
import re
import shutil
import statistics
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from classroom import make_exam, responses, right, row, wrong
from examsmith.api.grading import grade, write_marks
from examsmith.api.worksheets import worksheet
from examsmith.api.writing import write
from examsmith.errors import UserError

QUIZ = """\
pass_mark = 60
penalty = 0.25
[subjects.a]
minimum = 40
questions.one = { what = "precision", count = 1, kinds = "choice", points = 2 }
questions.two = { what = "about_r2", count = 1, kinds = "concept", difficulty = "easy" }
questions.three = { what = "mae", count = 1, kinds = "choice" }
[subjects.b]
minimum = 40
questions.four = { what = "recall", count = 1, kinds = "choice" }
questions.five = { what = "mse", count = 1, kinds = "number" }
"""
HOMEWORK = """\
shuffle = false
[subjects.a]
questions.parts = { what = "mse", count = 1, kinds = "parts", difficulty = "medium" }
questions.meaning = { what = "mse", count = 1, kinds = "written", points = 2 }
questions.ticks = { what = "about_r2", count = 1, kinds = "select-all", points = 4 }
"""
RECORDS = Path(__file__).parents[1] / "records"


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return make_exam(tmp_path_factory.mktemp("quiz"), QUIZ, versions=8)


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return make_exam(tmp_path_factory.mktemp("homework"), HOMEWORK)


@pytest.fixture
def record(paper, tmp_path):
    return dict(write(paper, tmp_path / "exam", format="md"))["record"]


def but(name, version, **changes):
    """All right, but for `q2="B"` and the like, by the question's number in version A."""
    answers = row(name, version)
    for number, text in changes.items():
        position = version.position(int(number[1:]) - 1)
        answers[2 + position] = text(version.questions[position]) if callable(text) else text
    return answers


def scores(marks):
    return [result.score for result in marks.students]


def page_of(marks, folder, name):
    pages = dict(write_marks(marks, folder))["feedback"]
    return next(pages.glob(f"{name}-*")).read_text(encoding="utf-8")


def test_a_dropped_question_leaves_the_score_the_total_the_penalty_and_the_minimum(paper, tmp_path):
    version = paper.versions[3]
    path = responses(tmp_path, [but("Ann", version, q1=wrong, q2=wrong), row("Bo", version)])
    ann = grade(paper, path).students[0]
    assert (ann.score, ann.out_of, ann.passed) == (Fraction(9, 4), 6, False)
    marks = grade(paper, path, drop=1)
    assert [(one.score, one.out_of) for one in marks.students] == [(Fraction(11, 4), 4), (4, 4)]
    assert marks.students[0].subjects[0][1:] == (Fraction(3, 4), 2, False)
    assert all(one.questions == (2,) for one in marks.mistakes)
    ann = grade(paper, path, drop="1-3").students[0]
    assert (ann.score, ann.out_of, ann.passed) == (2, 2, True)


def test_the_cells_of_a_dropped_question_need_not_be_readable(paper, tmp_path):
    rows = [but(name, paper.versions[1], q1="misprint") for name in ("Ann", "Bo")]
    assert scores(grade(paper, responses(tmp_path, rows), drop=1)) == [4, 4]


def test_a_fixed_option_is_found_by_its_words_wherever_it_was_shuffled(tmp_path):
    (bank := tmp_path / "bank").mkdir()
    (bank / "own.csv").write_text("question,A,B,C,D,answer\nWhich?,red,green,blue,grey,A\n")
    paper = worksheet("own", n=1, versions=6, bank=bank, seed=1)
    rows = [[f"S{v.label}{w}", v.label, w] for v in paper.versions for w in ("blue", "grey")]
    assert scores(grade(paper, responses(tmp_path, rows), accept="1=blue")) == [1, 0] * 6


def test_the_statistics_are_those_of_the_other_questions(paper, tmp_path):
    chance, rows = random.Random(1), []
    for n in range(12):
        missed = {f"q{q}": "" for q in range(1, 5) if chance.random() < n / 14}
        rows.append(but(f"S{n}", paper.versions[n % 8], **missed))
    marks = grade(paper, responses(tmp_path, rows), drop=[2])
    table = [[float(p) for i, p in enumerate(one.points) if i != 1] for one in marks.students]
    columns, totals = list(zip(*table, strict=True)), list(map(sum, table))
    alpha = 4 / 3 * (1 - sum(map(statistics.variance, columns)) / statistics.variance(totals))
    assert marks.reliability == pytest.approx(alpha)
    rest = [total - own for total, own in zip(totals, columns[0], strict=True)]
    assert marks.items[0].discrimination == pytest.approx(statistics.correlation(columns[0], rest))
    assert marks.items[1][3:5] == (None, None)


def test_full_credit_reaches_a_blank_but_not_the_absent(paper, tmp_path):
    version = paper.versions[2]
    rows = [but("Ann", version, q1=wrong), but("Bo", version, q1=""), ["Cy", "C", *[""] * 5]]
    marks = grade(paper, responses(tmp_path, rows), full_credit=1)
    assert scores(marks) == [6, 6, 0]
    assert (len(marks.present), marks.items[0].difficulty, marks.mistakes) == (2, 1, [])


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_an_accepted_option_is_its_mistake_in_every_version(paper, tmp_path, number):
    first = paper.versions[0].questions[number - 1]
    for place, accepted in enumerate(first.options):
        if accepted.correct:
            continue
        rows, expected, lacking = [], [], []
        for version in paper.versions:
            options = version.as_planned()[number - 1].options
            is_it = [set(one.mistakes) == set(accepted.mistakes) for one in options]
            lacking += [version.label] * (not any(is_it))
            for i, one in enumerate(options):
                rows.append(but(f"{version.label}x{i}", version, **{f"q{number}": "ABCD"[i]}))
                expected.append(one.correct or is_it[i])
        marks = grade(paper, responses(tmp_path, rows), accept={number: "①②③④"[place]})
        assert [score == 6 for score in scores(marks)] == expected
        counted = [one.mistakes for one in marks.items[number - 1].answers]
        assert tuple(first.mistake_names[m] for m in accepted.mistakes) not in counted
        notes = [str(note) for note in marks.notes if "counterpart" in str(note)]
        assert len(notes) == bool(lacking)
        for note in notes:
            assert f"there: {', '.join(lacking)}. Students affected: {lacking[0]}x" in note


@pytest.mark.parametrize(("kind", "level"), [("concept", "hard"), ("order", "medium")])
def test_options_that_name_listed_lines_follow_the_lines(tmp_path, kind, level):
    what = "about_r2" if kind == "concept" else "terms-v1"
    text = f'[subjects.a]\nquestions.a = {{ what = "{what}", count = 1, kinds = "{kind}", '
    paper = make_exam(tmp_path, f'{text}difficulty = "{level}" }}', versions=6, bank=RECORDS)

    def said(question, option):
        lines = {one.line[0].strip(". "): one.line[1:] for one in question.body[-1].blocks}
        named = [repr(lines[mark]) for mark in re.split(", | → ", option.text)]
        return named if kind == "order" else sorted(named)

    [first] = paper.versions[0].questions
    place, rows, expected = int(wrong(first)), [], []
    for version in paper.versions:
        [question] = version.questions
        for i, one in enumerate(question.options):
            rows.append([f"{version.label}x{i}", version.label, "ABCD"[i]])
            expected.append(
                one.correct or said(question, one) == said(first, first.options[place - 1])
            )
    assert scores(grade(paper, responses(tmp_path, rows), accept=f"1={place}")) == expected
    assert sum(expected) > 7


def test_a_new_key_replaces_the_old_which_may_then_be_accepted(paper, tmp_path):
    first = paper.versions[0]
    other, old = wrong(first.questions[1]), right(first.questions[1])
    path = responses(tmp_path, [row("Ann", first), but("Bo", first, q2=other)])
    marks = grade(paper, path, key=f"2={other}")
    assert (scores(marks), marks.mistakes) == ([Fraction(19, 4), 6], [])
    assert f"the key was corrected to {'ABCD'[int(other) - 1]}" in page_of(marks, tmp_path, "Ann")
    assert scores(grade(paper, path, key=f"2={other}", accept=f"2={old}")) == [6, 6]


def test_a_number_accepts_a_mistake_everywhere_and_another_value_only_on_its_own_numbers(
    paper, tmp_path
):
    number = next(i for i, one in enumerate(paper.versions[0].questions, 1) if one.traps)
    trap, cell = paper.versions[0].questions[number - 1].traps[0], f"q{number}"

    def by_it(question):
        return next(one.text for one in question.traps if one.mistakes == trap.mistakes)

    rows = [but(f"S{v.label}", v, **{cell: by_it}) for v in paper.versions[:2]]
    rows += [but(f"T{v.label}", v, **{cell: "1234.5"}) for v in paper.versions[:2]]
    path, lost = responses(tmp_path, rows), Fraction(19, 4)
    for typed in (trap.text, trap.mistakes[0]):
        assert scores(grade(paper, path, accept=f"{number}={typed}")) == [6, 6, lost, lost]
    marks = grade(paper, path, accept=f"{number}=1,234.5")
    assert scores(marks) == [lost, lost, 6, lost]
    assert "Students affected: SB, TB." in str(marks.notes[0])


def homework_marks(homework, folder, changes, **corrections):
    answers = dict(enumerate(map(right, homework.versions[0].questions))) | changes
    header = ["name", "version", "1a", "1b", "1c", "1d", "2", "3"]
    return grade(
        homework, responses(folder, [["Ann", "A", *answers.values()]], header), **corrections
    )


def test_parts_are_dropped_alone_or_together_and_still_follow_through(homework, tmp_path):
    questions = homework.versions[0].questions
    count = len(questions[0].response.heads)
    slip = {2: str(1000 * count), 3: "1000"}
    [ann] = homework_marks(homework, tmp_path, slip, drop="1(c)").students
    assert (ann.responses[3].outcome, ann.percent) == ("followed", 100)
    [ann] = homework_marks(homework, tmp_path, slip, drop=1).students
    assert (ann.score, ann.out_of) == (6, 6)
    [ann] = homework_marks(homework, tmp_path, {4: ""}, points="Ann:2=1.5").students
    assert ann.points[4] == 1.5


def test_in_select_all_an_accepted_option_may_be_ticked_or_left(homework, tmp_path):
    question = homework.versions[0].questions[5]
    others = [str(i + 1) for i, one in enumerate(question.options) if not one.correct]
    for ticks in (right(question), f"{right(question)},{others[0]}", "1,2,3,4"):
        marks = homework_marks(homework, tmp_path, {5: ticks}, accept={3: others})
        assert (marks.students[0].points[5], marks.mistakes) == (4, [])
    marks = homework_marks(homework, tmp_path, {}, key={3: others})
    assert marks.students[0].points[5] == 0


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ({"drop": 9}, "no question '9'"),
        ({"drop": "1.5"}, "no question '1.5'"),
        ({"drop": "1-2"}, "no question '1-2'"),
        ({"drop": "1~3"}, "nothing to mark"),
        ({"drop": 3, "full_credit": 3}, "contradict"),
        ({"drop": 2, "points": "Ann:2=1"}, "contradict"),
        ({"points": ["Ann:2=1", "Ann:2=2"]}, "contradict"),
        ({"accept": "1=3"}, "1a, 1b, 1c, 1d"),
        ({"accept": "2=A"}, "has no key"),
        ({"accept": "3=E"}, "not an option"),
        ({"accept": "3"}, "names no answer"),
        ({"key": "1d=0,71"}, "one number or two"),
        ({"accept": "1d=no_such"}, "no_such"),
        ({"points": "Ann:2=3"}, "from 0 to 2"),
        ({"points": "2=1"}, "whose points"),
        ({"points": "Bo:2=1"}, "not among"),
        ({"undo": 3}, "no correction"),
        ({"undo": "Ann:2"}, "no correction"),
    ],
)
def test_a_faulty_correction_is_refused(homework, tmp_path, corrections, message):
    with pytest.raises(UserError, match=message):
        homework_marks(homework, tmp_path, {}, **corrections)


def test_a_page_names_its_own_numbers_and_nobody_elses_points(paper, tmp_path):
    version = next(one for one in paper.versions if one.position(0) and one.position(1) != 1)
    rows = [but(name, version, q1=wrong, q2=wrong) for name in ("Ann", "Bo")]
    marks = grade(paper, responses(tmp_path, rows), drop=2, points={("ann", 1): 1.5})
    assert scores(marks) == [4.5, 2.5]
    ann, bo = page_of(marks, tmp_path, "Ann"), page_of(marks, tmp_path, "Bo")
    assert f"Question {version.position(0) + 1}: your teacher gave you 1.5 of 2." in ann
    assert f"Question {version.position(1) + 1} was dropped" in bo
    assert "your teacher" not in bo and "Ann" not in bo.partition("<main>")[2]


def test_corrections_are_saved_announced_and_undone_one_by_one(cli, paper, record, tmp_path):
    first, before = paper.versions[0], record.read_bytes()
    path = responses(tmp_path, [but("Ann", first, q1=wrong, q3=wrong), row("Bo", first)])
    saved = record.with_name(f"{paper.name}-corrections.json")

    def run(*flags):
        result = cli("grade", record, path, "--format", "json", "-o", "output", *flags)
        data = json.loads(result.stdout)
        assert all(one["text"] in result.stderr for one in data["corrections"])
        return data["students"][0]["score"], [one["action"] for one in data["corrections"]]

    assert run() == (2.25, [])
    cli("grade", record, path, "--drop", 1, "--points", "Cy:3=1", code=1)
    assert not saved.exists()
    assert run("--drop", 1) == (2.75, ["drop"])
    assert run("--points", "Ann:3=0.5") == run("--drop", 1) == (3.5, ["drop", "points"])
    assert "--undo 1" in cli("grade", record, path, "--full-credit", 1, code=1).stderr
    assert run("--undo", 1, "--full-credit", 1) == (5.5, ["full-credit", "points"])
    [report], [book] = (list(Path("output").rglob(f"*{end}")) for end in ("report.html", "xlsx"))
    assert "Question 1: full credit for all" in report.read_text(encoding="utf-8")
    assert "0.5 of 1 by hand" in openpyxl.load_workbook(book)["Corrections"]["A3"].value
    book.write_bytes(b"the teacher's own")
    assert run("--undo", "Ann:3") == (4.75, ["full-credit"])
    assert [p.read_bytes() for p in book.parent.glob("*edited*")] == [b"the teacher's own"]
    assert record.read_bytes() == before
    responses(tmp_path, [row("Cy", first)])
    assert "--force" in cli("grade", record, path, code=1).stderr


def test_points_by_hand_stay_with_their_class(paper, record, tmp_path):
    first = paper.versions[0]
    one = [but(name, first, q1=wrong) for name in ("Kim", "Ann", "Bo")]
    namesake = [but(name, first, q1=wrong) for name in ("Kim", "Cy", "Di")]
    same_names = [but(name, first, q1="", q2=wrong) for name in ("Kim", "Ann", "Bo")]

    def kims(rows, **corrections):
        return grade(record, responses(tmp_path, rows), **corrections).students[0].points[0]

    assert kims(one, points="Kim:1=1") == 1
    assert (kims(namesake), kims(same_names), kims(namesake[1:])) == (-0.5, 0, -0.5)
    assert kims(namesake, points="Kim:1=2") == 2
    assert kims([*one, row("Late", first)]) == kims(one[:1]) == 1
    assert (kims(one, undo="Kim:1"), kims(namesake)) == (-0.5, 2)


def test_points_by_hand_follow_the_student_and_not_their_number(paper, record, tmp_path):
    first = paper.versions[0]
    missed, blank = but("", first, q1=wrong)[1:], but("", first, q1="")[1:]
    others = [[f"S{n}", n, *row("", first)[1:]] for n in range(3, 7)]

    def marked(*rows, **corrections):
        header = ["name", "student number", "version", *range(1, 6)]
        return grade(record, responses(tmp_path, [*rows, *others], header), **corrections)

    def earned(*rows, **corrections):
        return [one.points[0] for one in marked(*rows, **corrections).students[:2]]

    assert earned(["Ann", 1, *missed], ["Bo", 2, *missed], points="Ann:1=1") == [1, -0.5]
    assert earned(["Bo", 2, *missed], ["Ann", 1, *missed]) == [-0.5, 1]
    assert earned(["Anne Lee", 1, *missed], ["Bo", 2, *missed]) == [1, -0.5]
    assert earned(["Cy", 1, *blank], ["Bo", 2, *missed]) == [0, -0.5]
    swapped = ["Ann", 2, *missed], ["Bo", 1, *missed]
    assert earned(*swapped) == [-0.5, -0.5]
    assert "that number now has another name" in marked(*swapped).notes[-1].message("en")


def test_points_by_hand_stay_with_a_class_that_has_only_seat_numbers(paper, record, tmp_path):
    def first_seat(answer, **corrections):
        rows = [but(1, paper.versions[0], q1=answer)]
        rows += [row(seat, paper.versions[0]) for seat in range(2, 7)]
        path = responses(tmp_path, rows, ["student number", "version", *range(1, 6)])
        return grade(record, path, **corrections).students[0].points[0]

    assert (first_seat(wrong, points="1:1=1"), first_seat(right), first_seat(wrong)) == (1, 2, 1)


@pytest.mark.parametrize(
    ("what", "kind"), [("f1", "select-all"), ("f1", "claims"), ("about_r2", "concept")]
)
def test_a_new_key_spares_a_right_option_that_version_a_lacks(what, kind, tmp_path):
    paper = worksheet(what, n=1, kind=kind, difficulty="medium", versions=12, seed=2)
    first, *others = (version.questions[0] for version in paper.versions)

    def about(option):
        return option.text if kind == "concept" else option.mistakes or option.text.split(":")[0]

    known = {about(one) for one in first.options}
    rows = [
        row(version.label, version)
        for version, question in zip(paper.versions[1:], others, strict=True)
        if known.isdisjoint(about(question.options[key]) for key in question.keys)
    ]
    path = responses(tmp_path, rows)
    for place in set(range(4)).difference(first.keys):
        marks = grade(paper, path, key={1: place + 1}, confirm=True)
        # In select-all, they may have left an option that has become right.
        assert min(scores(marks)) >= (0.5 if kind == "select-all" else 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":1', '"format_version":2', "later examsmith"),
        ('"code":"', '"code":"X', "corrections of exam X"),
        ('"question":"1"', '"question":"77"', "cannot be read"),
        ("]}", "", "cannot be read"),
    ],
)
def test_a_file_of_corrections_is_never_ignored(paper, record, tmp_path, old, new, message):
    path = responses(tmp_path, [row("Ann", paper.versions[0])])
    grade(record, path, drop=1)
    [saved] = record.parent.glob("*corrections.json")
    saved.write_text(saved.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=message):
        grade(record, path)


def test_version_1_corrections_still_apply(tmp_path):
    """1 is dropped, 2 has full credit, 5b accepts 36, 5e has a new key, and 5f is given by hand."""
    record = shutil.copy(RECORDS / "exam-v2.json", tmp_path)
    shutil.copy(RECORDS / "corrections-v1.json", tmp_path / "small-en-WUMP8C-corrections.json")
    (tmp_path / "r.csv").write_text(
        'name,1,2,3,4,5a,5b,5c,5d,5e,5f\nAnn Lee,D,B,False,A,"4, 4, -2",36,6.00,3.11,B,1.5'
    )
    [result] = grade(record, tmp_path / "r.csv").students
    assert (result.points, result.out_of) == ((0, 3, 1, 1, 1, 2, 1, 2, -0.25, 0.5), 14)


def test_the_report_points_out_a_wrong_key_and_what_to_type(tmp_path):
    paper = worksheet("regression", n=10, kind="choice", seed=3)
    questions, chance, rows = paper.versions[0].questions, random.Random(2), []
    for n in range(40):
        known = [wrong(q) if i == 7 else right(q) for i, q in enumerate(questions)]
        answers = [
            one if chance.random() < 0.2 + n / 50 else chance.choice("1234") for one in known
        ]
        rows.append([f"S{n}", "A", *("ABCD"[int(one) - 1] for one in answers)])
    marks = grade(paper, path := responses(tmp_path, rows))
    typed = f"8={'ABCD'[int(wrong(questions[7])) - 1]}"
    assert [f"{one.label}={one.accept}" for one in marks.rejected_keys] == [typed]
    report = dict(write_marks(marks, tmp_path))["report"]
    assert f"--key {typed}" in report.read_text(encoding="utf-8")
    assert not grade(paper, path, key=typed).rejected_keys
    assert not grade(paper, responses(tmp_path, rows[-10:])).rejected_keys


@pytest.mark.parametrize("keeps_key", [False, True])
def test_the_advice_on_select_all_gives_both_answers_full_points(tmp_path, keeps_key):
    (tmp_path / "own.toml").write_text(
        '[fixed.one]\nask = "Which?"\nright = ["P"]\nwrong = ["Q", "R", "S"]',
        encoding="utf-8",
    )
    groups = 'questions.a = { what = "regression", count = 9, kinds = "choice" }'
    groups += '\nquestions.b = { what = "own", count = 1 }'
    paper = make_exam(
        tmp_path, f"shuffle = false\n[subjects.a]\n{groups}", bank=tmp_path / "own.toml"
    )
    *others, last = paper.versions[0].questions
    key, other = "ABCD"[last.keys[0]], "ABCD"[last.keys[0] - 1]
    rival = key * keeps_key + other
    rows = [[f"S{n}", "A", *map(right, others), rival] for n in range(8)]
    rows += [[f"W{n}", "A", *map(right, others[:6]), "", "", "", key] for n in range(8)]
    marks = grade(paper, path := responses(tmp_path, rows))
    report = dict(write_marks(marks, tmp_path / "out"))["report"].read_text(encoding="utf-8")
    option, _, value = report.partition("If both answers are")[2].partition("--")[2].partition(" ")
    assert option == ("accept" if keeps_key else "full-credit")
    advice = {option.replace("-", "_"): value.partition(".")[0]}
    assert {one.points[9] for one in grade(paper, path, **advice).students} == {1}


def test_a_list_of_questions_is_never_run_together(tmp_path):
    paper = worksheet("mae", n=12, seed=1)
    path = responses(tmp_path, [row("Ann", paper.versions[0])], ["name", "version", *range(1, 13)])
    for text in ("1 2", "1;2", "1번 2번", "1 - 2"):
        assert [one.label for one in grade(paper, path, drop=text).items if one.dropped] == [
            "1",
            "2",
        ]
    for text in ("1/2", "1+2", "1.2", "1&2"):
        with pytest.raises(UserError, match="no question"):
            grade(paper, path, drop=text)


def test_in_select_all_an_accepted_answer_earns_everything(tmp_path):
    (tmp_path / "own.csv").write_text('question,A,B,C,D,answer,shuffle\nWhich?,p,q,r,s,"A,B",no\n')
    paper = worksheet("own", n=1, bank=tmp_path, seed=1)
    ticks = ["AB", "A", "B", "AC", "D"]
    path = responses(tmp_path, [[f"S{one}", "A", one] for one in ticks], ["name", "version", 1])
    assert scores(grade(paper, path, accept="1=A")) == [1, 1, 0.5, Fraction(2, 3), 0]
    assert scores(grade(paper, path, accept="1=A,C"))[:4:3] == [1, 1]
    assert scores(grade(paper, path, accept=["1=A", "1=B"])) == [1, 1, 1, Fraction(2, 3), 0]


@pytest.mark.parametrize("kind", ["claims", "select-all"])
def test_a_true_claim_is_the_same_metric_in_every_version(tmp_path, kind):
    text = f'[subjects.a]\nquestions.a = {{ what = "f1", count = 1, kinds = "{kind}" }}'
    paper = make_exam(tmp_path, text, versions=8)
    path = responses(tmp_path, [row(f"S{v.label}", v) for v in paper.versions])
    true = [
        {
            one.text.split(":")[0]: i
            for i, one in enumerate(v.questions[0].options)
            if not one.mistakes
        }
        for v in paper.versions
    ]
    metric = max(true[0], key=lambda name: sum(name in one for one in true))
    marks = grade(paper, path, key=f"1={'ABCD'[true[0][metric]]}")
    for own, result in zip(true, marks.students, strict=True):
        if metric in own:
            keys = result.rulings[0].question.keys
            assert [name for name in true[0] if own.get(name) in keys] == [metric]
    assert sum(metric in own for own in true) > 1


def test_a_run_that_stops_saves_no_change_and_a_late_student_needs_no_force(
    cli, paper, record, tmp_path
):
    first = paper.versions[0]
    cli("grade", record, responses(tmp_path, [["Ann", "A", *[""] * 5]]))
    path = responses(tmp_path, [row("Ann", first), ["Bo", "A", *[""] * 5]])
    cli("grade", record, path, "--drop", 1, "--points", "Ann:3=0")
    assert '"Ann:3"' in cli("grade", record, path, "--undo", 3, code=1).stderr
    cli("grade", record, path, "--undo", 1, "--gradebook", path, code=1)
    responses(tmp_path, [row("Ann", first), row("Bo", first)])
    assert "Students marked: 2. Mean: 5.5 of 6" in cli("grade", record, path, "--undo", 1).stdout
    responses(tmp_path, [but("Ann", first, q1=wrong), row("Bo", first)])
    assert "--force" in cli("grade", record, path, code=1).stderr


def test_each_answer_in_a_python_list_is_read_by_itself(tmp_path):
    (tmp_path / "own.csv").write_text("question,answer\nHalf of 5?,2.5\n")
    paper = worksheet("own", n=1, bank=tmp_path, seed=1)
    rows = [[name, "A", answer] for name, answer in zip("ABCD", (1234, 7, 234, 1), strict=True)]
    path = responses(tmp_path, rows, ["name", "version", 1])
    for answers in (["1,234", 7], frozenset({1234, 7})):
        assert scores(grade(paper, path, accept={1: answers})) == [1, 1, 0, 0]
    for text in ("A:1", "1=2.5"):
        with pytest.raises(UserError, match="every student"):
            grade(paper, path, full_credit=text)


def test_a_files_questions_are_told_apart_and_a_dropped_column_is_empty(tmp_path):
    (tmp_path / "own.csv").write_text("question,answer\nHalf of 5?,2.5\nHalf of 7?,3.5\n")
    paper = worksheet("own", n=2, bank=tmp_path, seed=1)
    path = responses(tmp_path, [["Ann", "A", 9, 9]], ["name", "version", 1, 2])
    marks = grade(paper, path, drop=1, accept="2=8; 7")
    assert {one.title for one in marks.items} == {"Half of 5?", "Half of 7?"}
    assert ".5 or 8 or 7" in page_of(marks, tmp_path, "Ann")
    book = openpyxl.load_workbook(next(tmp_path.rglob("*scores.xlsx")))
    assert list(book["Points by question"].values)[1][2:] == (None, 0)


def test_points_by_hand_name_the_question_on_the_students_own_paper(cli, paper, record, tmp_path):
    moved = next(version for version in paper.versions if version.position(0) == 2)
    path = responses(tmp_path, [row("Ann", moved), row("Bo", paper.versions[0])])
    told = cli("grade", record, path, "--points", "Ann:1=0.5", "--points", "Bo:1=1").stderr
    [ann, bo] = [line for line in told.splitlines() if line.startswith("Correction")]
    assert ann.endswith(f"On this student's version {moved.label}, it is question 3.")
    assert bo.endswith("by hand")


def test_the_sheet_of_a_later_scan_replaces_the_results_of_the_earlier(paper, tmp_path):
    rows = [row(name, paper.versions[0]) for name in ("Ann", "Bo")]
    for ending, scanned in (("scan", rows[:1]), ("scan-2", rows)):
        name = f"{paper.name}-responses-{ending}.csv"
        write_marks(grade(paper, responses(tmp_path, scanned), name=name), tmp_path / "out")
    [results] = (tmp_path / "out" / paper.name).glob("results*")
    assert sorted(page.name for page in results.glob("feedback/*")) == ["Ann-A.html", "Bo-A.html"]
