"""What is written, what never is, and what a stranger's file cannot do."""

import json
from pathlib import Path

import examsmith
import pytest
from examsmith import UserError
from examsmith.importing import canvas_zip
from imported import Import, choice, png, quiz, zipped

GOOD = choice("Good", "Which?")
QTI = """<questestinterop><item title="Q"><presentation><material>
<mattext texttype="text/html">Why? &lt;img src="{}"&gt;</mattext></material><response_str/>
</presentation></item></questestinterop>"""


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_the_command_says_what_it_left_out_in_either_language(cli):
    Path("Week 3.xml").write_text(quiz(GOOD, choice("Film", "<video></video>")), encoding="utf-8")
    result = cli("import", "Week 3.xml", "--bank", "mine")
    assert "Film (line 4)" in result.stderr
    assert "examsmith worksheet week_3 --bank mine -n 1" in result.stdout
    cli("check", "mine")
    cli("worksheet", "week_3", "--bank", "mine", "-n", 1)
    result = cli("import", "Week 3.xml", "--bank", "ko", "--lang", "ko", "--format", "json")
    assert "Film (4번째 줄)" in result.stderr
    assert json.loads(result.stdout)["questions"] == ["week_3.good"]


@pytest.mark.parametrize("theirs", ["quiz.toml", "old/Quiz.toml", "quiz.csv"])
def test_a_teachers_file_is_never_replaced_or_shut_out(tmp_path, theirs):
    path = tmp_path / "bank" / theirs
    path.parent.mkdir(parents=True)
    path.write_text("question,answer\nSix sevens?,42\n", encoding="utf-8")
    before = files_in(tmp_path / "bank")
    content = quiz(choice("Plot", '<img src="@@PLUGINFILE@@/a.png">', files={"a.png": png()}))
    with pytest.raises(UserError, match="--name"):
        Import(tmp_path, content)
    assert files_in(tmp_path / "bank") == before
    assert examsmith.import_questions(tmp_path / "quiz.xml", tmp_path / "bank", name="new").files


def test_importing_again_changes_nothing(tmp_path):
    first = files_in(Import(tmp_path, quiz(GOOD)).bank)
    assert files_in(Import(tmp_path, quiz(GOOD)).bank) == first


@pytest.mark.parametrize(
    ("count", "text"),
    [(1001, "Which?"), (220, "word " * 900), (30, "{{ n }} " * 100)],
    ids=["many", "long", "braces"],
)
def test_a_large_bank_is_split(tmp_path, count, text):
    made = Import(tmp_path, quiz(*[choice(f"Q{n}", text) for n in range(count)]))
    assert [path.name for path in made.result.files] == ["quiz.toml", "quiz-2.toml"]
    assert len(examsmith.list_questions("quiz-all", bank=made.bank)) == count


def test_a_bank_with_many_pictures_is_split(tmp_path):
    tag = '<img src="@@PLUGINFILE@@/a.png">'
    made = Import(
        tmp_path, quiz(*[choice(f"Q{n}", tag, files={"a.png": png((n, 0, 0))}) for n in range(101)])
    )
    assert len(made.result.files) == 2
    assert examsmith.check(str(made.bank)).problems == []


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (quiz(GOOD, "<question><name></question>"), 4, "XML"),
        (quiz(GOOD, GOOD)[:-30], 4, "XML"),
        (
            '\n<!DOCTYPE quiz [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>\n<quiz>&b;</quiz>',
            3,
            "entities",
        ),
        ('<!DOCTYPE quiz [\n<!ENTITY a SYSTEM "secret.txt">]><quiz/>', 2, "entities"),
        (quiz("<a>" * 500 + "</a>" * 500), 3, "nested"),
    ],
    ids=["tags", "cut", "entity", "external", "deep"],
)
def test_broken_xml_is_refused_with_its_line_and_nothing_is_written(tmp_path, content, line, words):
    with pytest.raises(UserError, match=f"quiz.xml:{line}: .*{words}") as raised:
        Import(tmp_path, content)
    assert f"quiz.xml:{line}: " in raised.value.message("ko") != raised.value.message("en")
    assert not (tmp_path / "bank").exists()


def test_a_question_reads_no_file_and_names_none(tmp_path):
    (tmp_path / "secret.png").write_bytes(png())
    linked = f'<svg width="9" height="9"><image href="{tmp_path}/secret.png"/></svg>'.encode()
    made = Import(
        tmp_path,
        quiz(
            choice("Beside", '<img src="secret.png">'),
            choice("Absolute", f'<img src="file://{tmp_path}/secret.png">'),
            choice("Linked", '<img src="@@PLUGINFILE@@/a.svg">', files={"a.svg": linked}),
            choice("Deep", "<div>" * 5000 + "x"),
            choice("Markdown", "![x](../secret.png)"),
            choice(
                "../../up",
                '<img src="@@PLUGINFILE@@/../../x.png">',
                files={"../../x.png": png("blue")},
            ),
        ),
    )
    assert list(made.left_out) == ["Beside", "Absolute", "Linked", "Deep"]
    assert made.questions()[0].body[0].line == ("![x](../secret.png)",)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bank", "quiz.xml", "secret.png"]


def test_a_zips_paths_are_never_written_to(tmp_path):
    made = Import(
        tmp_path, zipped({"../q.xml": QTI.format("../a.png"), "../a.png": png()}), "quiz.zip"
    )
    assert len(made.questions()) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bank", "quiz.zip"]


@pytest.mark.parametrize("large", ["a.png", "big.xml"])
def test_a_zip_is_unpacked_only_so_far(tmp_path, monkeypatch, large):
    monkeypatch.setattr(canvas_zip, "MAX_UNPACKED", 10**6)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        Import(tmp_path, zipped({"q.xml": QTI.format("a.png"), large: bytes(10**6)}), "quiz.zip")


def test_a_damaged_zip_is_refused(tmp_path):
    with pytest.raises(UserError, match="damaged"):
        Import(tmp_path, zipped({"q.xml": QTI})[:-30], "quiz.zip")
