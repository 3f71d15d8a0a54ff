"""No English reaches a Korean user, apart from names that they type or that their files hold."""

import ast
import errno
import os
import re
import socket
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import click
import examsmith
import pytest
from click.testing import CliRunner
from examsmith.cli import main
from examsmith.errors import UserError
from examsmith.web.app import create_app
from examsmith.web.server import HOST, listen
from examsmith.wording import PLACEHOLDER, data_folder

SOURCES = sorted((Path(__file__).parents[2] / "generator").rglob("*.py"))
KOREAN = {
    f"{path.stem}.{key}": PLACEHOLDER.sub("", texts["ko"])
    for path in (data_folder("templates") / "wording").glob("*.toml")
    for key, texts in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
# No English sentence goes far without one of these, and none is a name that a user types.
GRAMMAR = re.compile(
    r"(?i)(?<![\w`'\"/.=-])(the|an|of|to|not|no|be|are|was|or|and|for|in|at|by|with|must|got)"
    r"(?![\w`'\"/.=-])"
)
COMMANDS = {name: main.get_command(click.Context(main), name) for name in main.modules}
STORY = 'calculation = "mse"\n[questions.a]\nstory = "가"\ndraw.actual = "[1, 5]"\n'
DRAWN = STORY + 'draw.predicted = "[3, 1]"\n'


def words(text):
    return set(re.findall(r"[a-z]{2,}", text.lower()))


NAMES = words(" ".join([*KOREAN.values(), *COMMANDS])) | {
    word
    for command in (main, *COMMANDS.values())
    for option in command.get_params(click.Context(command))
    if isinstance(option, click.Option)
    for word in words(" ".join([*option.opts, re.sub("[A-Z]", "", option.metavar or "")]))
}


def assert_korean(text, given=""):
    """Its only Latin words are options, commands, names in our Korean wording, and `given`."""
    assert re.search("[가-힣]", text), text
    assert not words(text) - NAMES - words(given), text


@pytest.fixture
def refused(tmp_path, monkeypatch):
    """Runs a command that has to fail, and checks the language of all that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, given=""):
        result = CliRunner().invoke(main, ["--lang", "ko", *arguments], catch_exceptions=False)
        assert result.exit_code, result.output
        assert_korean(result.output.replace(str(tmp_path), ""), " ".join([*arguments, given]))
        return result.output

    return run


def test_our_korean_wording_has_no_english_sentence():
    assert not {key: text for key, text in KOREAN.items() if GRAMMAR.search(text)}


def test_no_particle_is_written_both_ways():
    """`say` makes a particle agree with the value before it, which would give 는(는)."""
    both = re.compile(r"[은는이가을를와과]\([은는이가을를와과]\)|\(으\)로")
    assert not [key for key, text in KOREAN.items() if both.search(text)]


def test_the_notebook_of_mistakes_is_spelt_one_way():
    assert not [key for key, text in KOREAN.items() if "오답노트" in text]


def test_a_number_out_of_range_is_named_in_korean(refused):
    assert "선택지 수는 2 이상" in refused("worksheet", "mse", "--options", "9")


@pytest.mark.parametrize("name", ["backup", "restore", "render", "grade", "scan", "list"])
def test_an_unknown_language_is_refused(cli, name):
    assert "'kr'" in cli(name, "--lang", "kr", code=1).stderr
    assert "'kr'" in cli("--lang", "kr", name, code=1).stderr


def test_the_code_passes_no_english_as_a_value():
    """A report goes in as the exception itself, or through `cause`; our own words as a key."""
    english = re.compile(r"^f?'.*[a-z]{2} [a-z]{2}.*'$|^str\(error\)|\{error\}|^error\.m\w+$")
    found = []
    for path in SOURCES:
        source = path.read_text(encoding="utf-8")
        assert path.name == "causes.py" or "error.strerror" not in source, path
        for call in ast.walk(ast.parse(source)):
            match call:
                case ast.Call(args=[ast.Constant(str(key)), *_]) if key in KOREAN:
                    values = [ast.unparse(keyword.value) for keyword in call.keywords]
                    found += [(path.name, value) for value in values if english.search(value)]
    assert not found


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help(cli, name):
    text = cli("--lang", "ko", *name.split(), "--help").output
    assert_korean(text, "en ko id")
    usage = re.findall(r"(?m)^사용법.*|^  -\S+(?: \S+)*", text)
    assert not re.findall(r"[A-Z]{3,}", " ".join(usage))


@pytest.mark.parametrize("name", COMMANDS)
def test_mistakes_in_a_command_line(refused, name):
    for option in COMMANDS[name].params:
        flag = option.opts[-1]
        if isinstance(option, click.Argument):
            if option.required:
                refused(name)
        elif option.is_flag:
            assert "값을 붙이지" in refused(name, f"{flag}=1")
        else:
            assert "값이 필요" in refused(name, flag)
            if option.type.name.startswith(("integer", "float", "choice")):
                assert re.search("아님|중 하나", refused(name, flag, "가"))
            if isinstance(option.type, click.IntRange):
                assert "이상" in refused(name, flag, "-1")
    if all(option.nargs == 1 for option in COMMANDS[name].params):
        assert "인수: " in refused(name, *"가나다라")


def test_every_error_of_the_system():
    for number in errno.errorcode:
        error = UserError(
            "files.unreadable", path="가", detail=OSError(number, os.strerror(number))
        )
        assert_korean(error.message("ko"), errno.errorcode[number])
        assert os.strerror(number) in error.message("en")


def test_a_report_that_is_not_in_the_catalogue():
    error = UserError("print.not_typeset", detail=RuntimeError("something quite new happened"))
    assert_korean(error.message("ko"))
    assert "something quite new happened" in error.message("en")


def test_files_that_cannot_be_opened(refused, tmp_path):
    (tmp_path / "파일").write_text("가", encoding="utf-8")
    assert "그런 파일이나 폴더가 없음" in refused("render", "없음.json")
    refused("render", ".")
    refused("import", "없음.xml")
    refused("solve", "mse", "--data", "없음.csv")
    refused("worksheet", "mse", "-n", "1", "-o", "파일/아래", given="ko")
    refused("backup", "--workspace", "파일")
    assert "ZIP 파일이 아님" in refused("restore", "파일", "--workspace", "공간")


def test_a_port_that_is_taken():
    with socket.create_server((HOST, 0)) as ours, pytest.raises(UserError) as caught:
        listen(ours.getsockname()[1])
    assert_korean(caught.value.message("ko"))


def test_a_database_that_is_damaged(refused, workspace):
    with workspace.writing():
        pass
    workspace.database.write_bytes(b"x" * 5000)
    output = refused("backup", "--workspace", "workspace", given="sqlite")
    assert "데이터베이스 파일이 아님" in output


def test_a_database_that_is_locked(tmp_path):
    first, second = (sqlite3.connect(tmp_path / "a", timeout=0) for _ in range(2))
    with closing(first), closing(second), pytest.raises(sqlite3.OperationalError) as caught:
        first.execute("BEGIN EXCLUSIVE")
        second.execute("BEGIN EXCLUSIVE")
    error = UserError("drill.no_history", path="가", detail=caught.value)
    assert "다른 프로그램이 사용 중" in error.message("ko")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = '가'\ntitle = '나'", "같은 키를 두 번"),
        ("[steps", "`]` 기호가 빠짐"),
        ("title = 3", "필요한 값: 따옴표로 감싼 글"),
        (DRAWN + "decimals = -1", "0 이상"),
        (DRAWN + "ask = '$\\fraq{1}{2}$'", "없는 명령 \\fraq"),
        (DRAWN + "ask = '$\\frac{1}{2$'", "닫는 } 기호"),
        (STORY + "draw.predicted = 'integers(9, 1, 2)'", "9부터 1까지"),
        (STORY + "draw.predicted = 'distinct(1, 2, 3)'", "서로 다른 3개"),
        (STORY + "draw.predicted = '[1, [2]]'", "수와 목록을 함께"),
        (STORY + "draw.predicted = 'integers(1, 9, 2.5)'", "정수가 필요"),
        (STORY + "draw.predicted = \"actual + '가'\"", "맞지 않는 값"),
        (STORY + "draw.predicted = 'sum(3'", "sum(3"),
        (DRAWN + "show = [{ figure = 'squares', alt = '가', data.errors = 1 }]", "목록"),
    ],
)
def test_question_files(refused, tmp_path, text, cause):
    (tmp_path / "가.toml").write_text(text, encoding="utf-8")
    assert cause in refused("worksheet", "가", "--bank", "가.toml", "-n", "1", given=text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<quiz><question></quiz>", "question 태그"),
        ("<quiz>가 & 나</quiz>", "&amp;"),
        ("<quiz><question type=essay/></quiz>", "XML"),
    ],
)
def test_xml(refused, tmp_path, text, cause):
    (tmp_path / "가.xml").write_text(text, encoding="utf-8")
    assert cause in refused("import", "가.xml", given=text)


def test_a_type_of_question_that_cannot_be_imported(refused, tmp_path):
    (tmp_path / "가.txt").write_text("수도는? {=서울}", encoding="utf-8")
    assert "단답형" in refused("import", "가.txt")


def test_a_record_that_is_damaged_anywhere(refused, tmp_path):
    paper = examsmith.worksheet("mse", n=1, seed=1, lang="ko")
    path = dict(examsmith.write(paper, tmp_path, format="json"))["record"]
    whole = path.read_text(encoding="utf-8")
    keys = " ".join(re.findall(r'"(\w+)":', whole))
    for text in (
        "가",
        whole[: len(whole) // 2],
        whole.replace('"steps"', '"가"'),
        whole.replace('"one-of"', '"가"'),
        whole.replace('"correct":true', '"correct":1'),
        whole.replace('"correct":true', '"correct":false'),
    ):
        (tmp_path / "가.json").write_text(text, encoding="utf-8")
        assert "형식이 올바르지" not in refused("render", "가.json", given=keys)


def test_the_web_apps_refusals(tmp_path):
    app = create_app(lang="ko", history=tmp_path / "history", workspace=tmp_path / "workspace")
    app.add_url_rule("/broken", view_func=lambda: 1 / 0)
    client = app.test_client()
    responses = [
        client.get("/", headers={"Host": "example.org"}),
        client.post("/language", headers={"Origin": "null"}),
        client.get("/nowhere"),
        client.get("/language"),
        client.post("/language", data={"back": "x" * 200_000}),
        client.get("/broken"),
    ]
    assert [response.status_code for response in responses] == [400, 403, 404, 405, 413, 500]
    for response in responses:
        assert_korean(re.sub(r"<[^>]*>", " ", response.text))
