"""Random exams, answers and corrections, marked every way and compared with `marking_oracle`."""

import json
from fractions import Fraction
from random import Random

import marking_oracle as oracle
import pytest
from classroom import make_exam, responses
from examsmith import notices
from examsmith.api import results
from examsmith.api.corrections import changes_of
from examsmith.api.grading import grade, marks_data
from examsmith.api.rendering import render
from examsmith.api.responses import merge_rows, rows_in_file, save_merge
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import add_paper, get_paper
from examsmith.api.writing import write
from examsmith.bank.catalogue import built_in_bank
from examsmith.workspace.responses import rows_of
from marking_oracle import LETTERS, planned_places

NAMES = [
    "Ann",
    "Bo",
    "Cy",
    "Di",
    "Eve",
    "Flo",
    "Gus",
    "Hal",
    "Ida",
    "Jo",
    "Kim",
    "Lou",
    "Max",
    "Ned",
]
PENALTIES = ["0", "1/4", "1/3"]
OWN = """\
question,A,B,C,D,answer
Which colour?,red,green,blue,grey,B
Which shapes?,circle,square,oval,star,"A,C"
"""
GROUPS = [
    'what = "mae", kinds = "choice"',
    'what = "precision", kinds = "choice"',
    'what = "mse", kinds = "number"',
    'what = "mse", kinds = "written"',
    'what = "rmse", kinds = "parts"',
    'what = "f1", kinds = "parts"',
    'what = "about_r2", kinds = "concept", difficulty = "medium"',
    'what = "about_roc", kinds = "select-all"',
    'what = "about_error_types", kinds = "true-false"',
    'what = "own", kinds = "choice"',
    'what = "own", kinds = "select-all"',
]


def random_exam(chance, folder):
    """The paper, its record's path, and that record as JSON."""
    groups = chance.sample(GROUPS, 9)
    lines = [f"pass_mark = {chance.choice([50, 60])}", f'penalty = "{chance.choice(PENALTIES)}"']
    for subject, some in enumerate((groups[:4], groups[4:])):
        lines += [f"[subjects.s{subject}]", f"minimum = {chance.choice([0, 40, 50])}"]
        for n, group in enumerate(some):
            points = chance.choice([1, 2, 2.5, 4])
            lines.append(f"questions.q{n} = {{ {group}, count = 1, points = {points} }}")
    (bank := folder / "bank").mkdir()
    (bank / "own.csv").write_text(OWN, encoding="utf-8")
    settings = {"bank": bank, "seed": chance.randrange(10**14), "lang": chance.choice(["en", "ko"])}
    settings |= chance.choice(
        [{"versions": 3}, {"versions": 3, "roster": NAMES}, {"roster": NAMES}]
    )
    paper = make_exam(folder, "\n".join(lines), **settings)
    return paper, *written(paper, folder)


def written(paper, folder):
    path = dict(write(paper, folder, format="json"))["record"]
    return path, json.loads(path.read_text(encoding="utf-8"))


def random_answer(chance, question, earlier, skill):
    way, options = question["response"]["type"], question["options"]
    if way == "written":
        return str(chance.choice([0, question["points"] / 2, question["points"]]))
    if chance.random() < 0.08:
        return ""
    knows = chance.random() < skill
    if options:
        count = chance.choice([1] * 9 + [2] if way == "one-of" else [1, 2, 3, 4])
        keys = [i for i, one in enumerate(options) if one["correct"]]
        places = keys if knows else chance.sample(range(len(options)), count)
        return "".join(LETTERS[i] for i in sorted(places))
    places = max(question["answer"]["decimals"], 2)
    if knows and (values := [*oracle.followed(question, earlier)]) and chance.random() < 0.7:
        rounded = (oracle.rounded(one, places) for one in chance.choice(values))
        return ", ".join(f"{float(one):.{places}f}" for one in rounded)
    key = question["answer"]["text"]
    slip = ", ".join(["7.31", *key.split(", ")[1:]])
    return key if knows else chance.choice([slip, *(one["text"] for one in question["traps"][:3])])


def random_class(chance, record):
    """The last student is absent."""
    rows, versions = [], record["versions"]
    for n, name in enumerate(NAMES):
        version, answers, skill = versions[n % len(versions)], [], chance.uniform(0.3, 0.95)
        for question in version["questions"]:
            earlier = (
                answers[len(answers) - question["part"]["place"] :] if question["part"] else []
            )
            answers.append(random_answer(chance, question, earlier, skill) * (name != NAMES[-1]))
        rows.append((name, version, answers))
    return rows


def random_corrections(chance, record):
    questions = record["versions"][0]["questions"]
    for planned, question in enumerate(questions):
        offered = question["options"] or question["traps"][:3]
        wrong = [
            place
            for place, one in enumerate(offered)
            if not one["correct"] and (one["mistakes"] or not question["calculation"])
        ]
        action = chance.choice(["", "", "", "drop", "full_credit", "accept", "accept", "key"])
        if action in ("drop", "full_credit"):
            yield action, planned
            continue
        if action and wrong:
            count = chance.randint(1, min(2, len(wrong))) if question["options"] else 1
            yield action, planned, chance.sample(wrong, count)
        if chance.random() < 0.2:
            points = Fraction(chance.randint(0, int(10 * question["points"])), 10)
            yield "points", planned, chance.choice(NAMES[:-1]), points


def labels_of(record):
    """3a and 3b in English, but 3 and 4 in Korean."""
    labels, number = [], 0
    for question in record["versions"][0]["questions"]:
        part = record["lang"] == "en" and question["part"]
        number += not (part and part["place"])
        labels.append(f"{number}{'abcdefgh'[part['place']] if part else ''}")
    return labels


def as_typed(record, correction):
    action, planned, *rest = correction
    label, question = labels_of(record)[planned], record["versions"][0]["questions"][planned]
    if action == "points":
        return f"{rest[0]}:{label}={float(rest[1])}"
    if not rest:
        return label
    answers = (LETTERS[i] if question["options"] else question["traps"][i]["text"] for i in rest[0])
    return f"{label}={','.join(answers)}"


def sheet(folder, record, rows):
    cells = [[name, version["label"], *answers] for name, version, answers in rows]
    return responses(folder, cells, ["name", "version", *labels_of(record)])


def statistics_of(marks):
    kept = [item for item in marks.items if not item.dropped]
    found = {name: getattr(marks, name) for name in ("mean", "median", "deviation", "reliability")}
    by_question = ("difficulty", "discrimination")
    return found | {name: [getattr(item, name) for item in kept] for name in by_question}


def assert_agrees(marks, expected):
    students, statistics = expected
    for one in marks.present:
        points = {i: p for i, p in enumerate(one.points) if not marks.items[i].dropped}
        subjects = [subject[1:] for subject in one.subjects]
        found = points, subjects, one.score, one.out_of, one.passed
        assert found == students[one.student.name], one.student
    assert len(marks.present) == len(students)
    for name, found in statistics_of(marks).items():
        assert found == pytest.approx(statistics[name]), name


def in_workspace(workspace, paper, path, record, rows, corrections):
    """The id of the paper, marked and corrected as its pages do it."""
    id, labels = add_paper(workspace, paper), labels_of(record)
    stored = rows_in_file(workspace, id, paper, path, path.name, swapped=False, confirm=True)
    save_merge(workspace, id, merge_rows(workspace, id, stored), confirm=True)
    for one in corrections:
        where = workspace, id, get_paper(workspace, id).revision
        if one[0] == "points":
            student = NAMES.index(one[2])
            own_label = labels[list(planned_places(rows[student][1])).index(one[1])]
            response = rows_of(workspace, id)[student].id
            results.fix_points(*where, response, own_label, str(float(one[3])))
        else:
            results.correct(*where, changes_of(**{one[0]: as_typed(record, one)}))
    return id


@pytest.mark.parametrize("seed", range(8))
def test_every_way_of_marking_gives_the_oracles_marks(cli, workspace, tmp_path, seed):
    chance = Random(seed)
    paper, saved, record = random_exam(chance, tmp_path)
    rows, corrections = random_class(chance, record), [*random_corrections(chance, record)]
    path, expected = sheet(tmp_path, record, rows), oracle.marks(record, rows, corrections)
    assert_agrees(grade(saved, path, confirm=True), oracle.marks(record, rows, []))

    id = in_workspace(workspace, paper, path, record, rows, corrections)
    assert_agrees(kept := results.marks_of(workspace, id), expected)
    results.report_of(workspace, id, "en")  # From now on, a student's page marks them alone.
    for row, result in chance.sample([*zip(rows_of(workspace, id), kept.students, strict=True)], 2):
        assert results.student_page(workspace, id, row.id, built_in_bank()).result == result
    flags = [f"--{one[0].replace('_', '-')}={as_typed(record, one)}" for one in corrections]
    printed = json.loads(cli("grade", saved, path, "--confirm", "--format=json", *flags).stdout)
    for name, value in json.loads(json.dumps(marks_data(kept))).items():
        assert name == "notes" or printed[name] == value, name

    # The saved corrections find their students in a file that is sorted otherwise.
    path = sheet(tmp_path, record, chance.sample(rows, len(rows)))
    assert_agrees(grade(saved, path, confirm=True), expected)


def test_another_class_gets_no_corrections_and_is_told_so(workspace, tmp_path):
    paper, saved, record = random_exam(chance := Random(0), tmp_path)
    path = sheet(tmp_path, record, rows := random_class(chance, record))
    label = labels_of(record)[1]
    grade(saved, path, drop=labels_of(record)[0], points=f"Ann:{label}=0.1", confirm=True)
    id, told = in_workspace(workspace, paper, path, record, rows, [("drop", 0)]), []
    with notices.listening(told.append):
        other, record = written(render(saved, roster=NAMES), tmp_path)
        use_again(workspace, id, Reuse())
    assert [one.key for one in told].count("redraw.not_corrected") == 2
    path = sheet(tmp_path, record, rows := random_class(Random(0), record))
    assert_agrees(grade(other, path, confirm=True), oracle.marks(record, rows, []))


def without(record, rows, gone):
    """The record and the answers of an exam that never had the questions at those places."""
    kept = [i for i in range(len(labels_of(record))) if i not in gone]
    start = 0
    for subject in record["exam"]["subjects"]:
        span = range(start, start := start + subject["count"])
        subject["count"] = sum(i in kept for i in span)

    def left(version, cells):
        return [one for i, one in zip(planned_places(version), cells, strict=True) if i in kept]

    rows = [(name, version, left(version, answers)) for name, version, answers in rows]
    for version in record["versions"]:
        version["questions"], version["order"] = (
            left(version, version["questions"]),
            [kept.index(i) for i in version["order"] if i in kept],
        )
    return record, rows


@pytest.mark.parametrize("seed", range(100, 104))
def test_a_dropped_question_is_as_if_it_had_never_been_asked(tmp_path, seed):
    paper, saved, record = random_exam(chance := Random(seed), tmp_path)
    rows, questions = random_class(chance, record), record["versions"][0]["questions"]
    starts = [i - (one["part"]["place"] if one["part"] else 0) for i, one in enumerate(questions)]
    chosen = chance.sample(sorted(set(starts)), 2)
    gone = [i for i, start in enumerate(starts) if start in chosen]
    labels = [labels_of(record)[i] for i in gone]
    dropped = grade(paper, sheet(tmp_path, record, rows), drop=labels, confirm=True)

    record, rows = without(record, rows, gone)
    saved.write_text(json.dumps(record), encoding="utf-8")
    never = grade(saved, sheet(tmp_path, record, rows), confirm=True)
    assert marks_data(dropped)["students"] == marks_data(never)["students"]
    assert statistics_of(dropped) == statistics_of(never)
    assert [one._replace(questions=()) for one in dropped.mistakes] == [
        one._replace(questions=()) for one in never.mistakes
    ]
