"""Papers with parts, points, headers and shared versions, and what must not reach students."""

import json
import os
import struct
import zlib
from pathlib import Path

import examsmith
import pytest
from examsmith.bank.catalogue import Bank, built_in_bank
from examsmith.paper import record
from examsmith.paper.numbering import question_labels
from examsmith.paper.practice_paper import practice_paper
from examsmith.paper.versions import shared_out
from hypothesis import given
from hypothesis import strategies as st

HOMEWORK = """
title = "Homework 3"
course = "STAT 101"
date = 2027-03-05
options = 5
[subjects.all]
points = 2
questions.quick = { what = ["mse", "mae", "rmse"], count = 3, points = [1, 2, 3] }
questions.ideas = { what = "about_r2", count = 2, options = 3 }
questions.long = { what = "comparing_forecasts", count = 1, points = 18 }
"""


@pytest.fixture
def homework(tmp_path):
    (path := tmp_path / "hw.toml").write_text(HOMEWORK, encoding="utf-8")
    return path


def test_points_options_and_parts_in_every_version(homework):
    paper = examsmith.exam(homework, versions=4, teacher="Dr Lee")
    assert (paper.header.course, paper.header.teacher, paper.header.date) == (
        "STAT 101",
        "Dr Lee",
        "2027-03-05",
    )
    assert [(one.title, one.count) for one in paper.exam.subjects] == [("", 11)]
    for version in paper.versions:
        alone, parts = version.questions[:5], version.questions[5:]
        assert sorted((q.kind, q.points, len(q.options)) for q in alone) == [
            ("choice", 1, 5), ("choice", 2, 5), ("choice", 3, 5),
            ("concept", 2, 3), ("concept", 2, 3),
        ]  # fmt: skip
        assert [q.points for q in parts] == [2, 4, 2, 4, 2, 4]
        assert question_labels(version.questions, "en")[4:7] == ["5", "6a", "6b"]
        assert question_labels(version.questions, "ko")[4:7] == ["5", "6", "7"]


@given(st.integers(1, 400), st.lists(st.integers(1, 5), min_size=1, max_size=12))
def test_shared_points_add_up_and_none_is_lost(quarters, weights):
    shares = shared_out(quarters / 4, weights)
    assert sum(shares) == pytest.approx(quarters / 4) and min(shares) > 0


def test_a_list_of_points_has_one_for_each_question(homework):
    homework.write_text(HOMEWORK.replace("[1, 2, 3]", "[1, 2]"), encoding="utf-8")
    with pytest.raises(examsmith.UserError, match=r"toml:8:.*3 questions"):
        examsmith.exam(homework)


def test_untitled_things_show_no_internal_name(tmp_path):
    group = 'questions.q = { what = "mse", count = 1 }'
    (path := tmp_path / "draft_v2.toml").write_text(
        f"[subjects.aa]\n{group}\n[subjects.bb]\n{group}"
    )
    paper = examsmith.exam(path, lang="ko")
    assert [paper.title, *(one.title for one in paper.exam.subjects)] == [
        "시험",
        "제1부",
        "제2부",
    ]


def test_a_named_class_shares_its_versions(homework):
    names = [f"Student {letter}" for letter in "ABCDEFG"]
    paper = examsmith.exam(homework, roster=names, versions=3)
    assert [(v.student, v.label) for v in paper.versions] == list(
        zip(names, "ABCABCA", strict=True)
    )
    assert paper.versions[0].questions == paper.versions[3].questions != paper.versions[1].questions
    assert len({v.label for v in examsmith.exam(homework, roster=names).versions}) == 7


def test_mistakes_go_wherever_they_apply_and_drop_no_named_calculation():
    paper = examsmith.worksheet("f1", "gini", "r2", n=6, mistakes="no_two")
    questions = paper.versions[0].questions
    assert sorted(q.calculation for q in questions) == ["f1", "f1", "gini", "gini", "r2", "r2"]
    for question in questions:
        has_it = ("no_two",) in [option.mistakes for option in question.options]
        assert has_it or question.calculation != "f1"


def test_a_short_seed_is_said_to_be_no_secret(cli, homework):
    assert "no secret" in cli("exam", homework, "--seed", 2027, "--format", "json").stderr
    assert "no secret" not in cli("exam", homework, "--format", "json").stderr


def test_a_practice_paper_has_none_of_the_real_questions():
    real = examsmith.exam("model-evaluation", versions=3)
    spare = practice_paper(real, built_in_bank(), 6)

    def asked(paper):
        questions = [q for version in paper.versions for q in version.questions]
        return {
            (
                q.calculation,
                repr(q.data) if q.data else repr(sorted(o.text for o in q.options)) + q.stem,
            )
            for q in questions
        }

    assert len(spare.versions[0].questions) == 25 and spare.code != real.code
    assert asked(real).isdisjoint(asked(spare))


def test_the_practice_page_beside_a_real_exam_is_another_paper(cli, tmp_path):
    (tmp_path / "mine.toml").write_text('[fixed.q]\nask = "SECRET?"\nright = "yes"\nwrong = ["no"]')
    (tmp_path / "exams").mkdir()
    groups = 'questions.a = { what = "mse.lists", count = 3 }\n'
    groups += 'questions.b = { what = "mine", count = 1 }'
    (tmp_path / "exams" / "quiz.toml").write_text("[subjects.all]\n" + groups)
    said = cli("exam", "quiz", "--bank", ".", "--practice", "--format", "html").stderr
    [page] = Path("output").glob("*/students/*-practice.html")
    [saved] = Path("output").glob("*/teacher/*-record.json")
    text, [version] = page.read_text(encoding="utf-8"), examsmith.read_record(saved).versions
    assert "SECRET" not in text and "left off the practice page: 1" in said
    for question in filter(lambda question: question.data, version.questions):
        actual, predicted = (", ".join(map(str, one)) for one in question.data.values())
        assert actual not in text or predicted not in text

    said = cli("render", saved, "--practice", "-o", "again").stderr
    assert [path.parent.name for path in Path("again").rglob("*-practice.html")] == ["teacher"]
    assert "Keep it from students" in said


def test_an_exam_for_practice_is_not_its_seeds_real_one(cli):
    for name, more in (("real", ["--format", "json"]), ("spare", ["--practice"])):
        cli("exam", "model-evaluation", "--seed", 5, "-o", name, *more)
    real, spare = (examsmith.read_record(next(Path(n).rglob("*.json"))) for n in ("real", "spare"))
    stems = [{q.stem for q in paper.versions[0].questions if q.data} for paper in (real, spare)]
    assert stems[0].isdisjoint(stems[1]) and list(Path("spare").glob("*/students/*-practice.html"))


def noise_png(side):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    rows = b"".join(b"\0" + os.urandom(3 * side) for _ in range(side))
    head = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", head)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize("is_large", [False, True])
def test_a_record_holds_a_picture_once(tmp_path, monkeypatch, is_large):
    (tmp_path / "p.png").write_bytes(picture := noise_png(200))
    (tmp_path / "mine.toml").write_text('[fixed.q]\nask = "![a plot](p.png)"\nright = "1"')
    paper = examsmith.worksheet("mine", n=1, versions=30, bank=Bank([tmp_path]))
    saved = dict(examsmith.write(paper, tmp_path / "out", format="json"))["record"]
    assert (
        saved.stat().st_size < 2 * len(picture)
        and len(json.loads(saved.read_bytes())["pictures"]) == 1
    )
    monkeypatch.setattr(record, "MAX_IN_MEMORY", 100 if is_large else record.MAX_IN_MEMORY)
    opened = examsmith.read_record(saved)
    assert list(opened.versions) == list(paper.versions)
    assert b"".join(record.record_chunks(opened)) == saved.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        ('"place":1,', '"place":2,'),
        ('"shared":2', '"shared":30'),
        ('"heads":["1",', '"heads":['),
        ('"points":2.0', '"points":-2'),
    ],
)
def test_a_damaged_run_of_parts_is_refused(tmp_path, damage):
    paper = examsmith.worksheet("comparing_forecasts", n=1, seed=1)
    saved = dict(examsmith.write(paper, tmp_path, format="json"))["record"]
    saved.write_text(saved.read_text(encoding="utf-8").replace(*damage, 1), encoding="utf-8")
    with pytest.raises(examsmith.UserError, match="question"):
        examsmith.read_record(saved)
