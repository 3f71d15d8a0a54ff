"""Teachers' own question files: `new`, `--bank` and `check`, and the limits on a stranger's."""

import base64
import json
import re
from pathlib import Path

import examsmith
import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.question import stages
from examsmith.writers.terminal import steps_text
from systems import WINDOWS

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
DOUBLE = """\
inputs = ["x"]
kinds = ["number"]
[steps]
twice = { is = "2 * x" }
[questions.q]
story = "A pen costs ${{ x }}, not $5."
draw.x = "integer(1, 90)"
"""


def bank_with(content, name="mine.toml"):
    path = Path("bank", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def drawn(cli, *what, n=1):
    printed = cli("worksheet", *what, "--bank", "bank", "-n", n, "--format", "json", "-o", "-")
    return json.loads(printed.stdout)["versions"][0]["questions"]


def problems(cli, content):
    return cli("check", bank_with(content), "--draws", 40, code=1).stderr


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("kind", ["calculation", "fixed", "concept", "parts", "sheet"])
def test_every_starter_works_as_it_is(cli, kind, lang):
    cli("new", "mine", "--kind", kind, "--lang", lang, "-o", "bank")
    [path] = Path("bank").iterdir()
    assert len(path.read_text(encoding="utf-8").splitlines()) <= 30
    cli("check", path, "--draws", 200)
    assert len(list(Path("output").glob("*-preview.html"))) == 1
    assert all(question["id"].startswith("mine") for question in drawn(cli, "mine", n=2))


def test_a_story_on_any_calculation_takes_twelve_lines_and_works(cli):
    bank = built_in_bank()
    for name in (name for name in bank.paths if bank.file(name).spec.calculates):
        cli("new", f"my_{name}", "--from", name, "-o", name)
        assert len(Path(name, f"my_{name}.toml").read_text(encoding="utf-8").splitlines()) <= 12
        [question] = examsmith.worksheet(f"my_{name}", n=1, bank=name).versions[0].questions
        assert question.calculation == name


def test_new_replaces_nothing(cli):
    Path("mine.toml").write_text("# my work")
    cli("new", "mine", code=1)
    assert Path("mine.toml").read_text("utf-8") == "# my work"
    assert "taken" in cli("new", "mse", code=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_file_as_notepad_saves_it(cli, encoding):
    korean = DOUBLE.replace("A pen", "볼펜 한 자루의 값").replace("\n", "\r\n")
    bank_with(korean.encode(encoding), "My Pen.TOML")
    [question] = drawn(cli, "my_pen")
    x = question["data"]["x"]
    assert question["body"][0]["line"] == [f"볼펜 한 자루의 값 costs ${x}, not $5."]
    assert question["answer"]["value"] == 2 * x


def test_all_problems_come_at_once_with_file_line_and_fix(cli):
    found = problems(cli, DOUBLE.replace("story", "stroy").replace("kinds", "knds"))
    assert "mine.toml:2: knds: There is no key called 'knds'. Did you mean: kinds" in found
    assert "mine.toml:6: questions.q.stroy" in found
    found = problems(
        cli, DOUBLE.replace("2 * x", "2 * xx").replace("twice = {", 'a = {is = "sqr(x)"}\nb = {')
    )
    assert "mine.toml:4: " in found and "sqrt" in found and "mine.toml:5: " in found


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("draw.x", 'require = ["x > 500"]\ndraw.x', "the condition 'x > 500' failed"),
        ('["number"]', '["choice"]', "distinct wrong answers"),
        ("not $5", r"$\frac{1}{2}$", "single quotes"),
        ("not $5", r"$\sqrt{2}$", "single quotes"),
        ("not $5", r"$\\nonsense$", "LaTeX"),
        ("{{ x }}", "{{ y }}", "no value called 'y'"),
        ("2 * x", "x * 1,5", "decimal comma"),
        ("integer(1, 90)", "integer(1, 4,5)", "decimal comma"),
        ("2 * x", "x * 5%", "5 / 100"),
        ("2 * x", "average([x])", "Did you mean: mean"),
        ("2 * x", "SUM(x, x)", "is written sum(values), but has 2"),
        ("{{ x }}", "{x}", "double the braces"),
        ('"integer(1, 90)"', "integer(1, 90)", 'in "quotation marks": draw.x = integer(1, 90)'),
        ('"integer(1, 90)"', "“integer(1, 90)”", "curly"),
        ('"integer(1, 90)"', '"integer(1, 90)', "closing quotation mark"),
        ("draw.x", "draw.값", "needs quotation marks"),
        ("[questions.q]", 'note = "Hm."\n[questions.q]', "'note' belongs at the top"),
        ("draw.x", "answer.decimals = 1\ndraw.x", "'answer' belongs at the top"),
        ("2 * x", "integer(1, 2)", "belongs in a question's draw"),
        ("draw.x", "draw.y", "'x' is not drawn"),
        ("integer(1, 90)", "x + 1", "depend on each other"),
        ('inputs = ["x"]', 'extends = "mine"', "refers back to itself"),
        ("draw.x", 'like = "q"\ndraw.x', "refers back to itself"),
        ("{{ x }}", "{{ x[1] }}", "is not worked out"),
        ("draw.x", 'show = [{ columns = ["x"] }]\ndraw.x', "does not fit its values"),
        ("draw.x", 'decimals = "two"\ndraw.x', "mine.toml:7: questions.q.decimals"),
        ("[steps]", "[steps", "mine.toml:3: this is not valid TOML"),
    ],
)
def test_an_authors_mistake_is_named(cli, old, new, said):
    assert said in problems(cli, DOUBLE.replace(old, new))


def test_a_spreadsheets_signs_work_in_a_formula(cli):
    bank_with(DOUBLE.replace("2 * x", "=SUM([x, 1]) × 3^2 ÷ 2 − 1"))
    [question] = drawn(cli, "mine")
    assert question["answer"]["value"] == (question["data"]["x"] + 1) * 9 / 2 - 1


def test_a_rounded_factor_has_enough_places_to_multiply_out():
    examples = Path(__file__).parents[2] / "docs" / "examples"
    given = {"deposit": 4400, "rate": 3, "years": 6, "per_year": 4}
    working = steps_text(examsmith.solve("compound_interest", given, bank=examples).steps)
    factor, product = re.search(r"≈ 4400 × ([\d.]+) ≈ ([\d.]+)", working).groups()
    assert f"{4400 * float(factor):.4f}" == product == f"{4400 * 1.0075**24:.4f}"


def test_a_guessable_key_is_reported(cli):
    larger = "".join(f'[mistakes.m{i}]\ninstead.twice = "twice + {i}"\n' for i in (7, 11, 13))
    found = problems(cli, DOUBLE.replace('["number"]', '["choice"]') + larger)
    assert 'the rule "smallest" scores 100%' in found


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("2 * x", "__import__('os').system('echo')", "cannot hold this"),
        ("2 * x", "x ** 9 ** 9", "60 digits"),
        ("integer(1, 90)", "integers(1, 9, 101)", "more than 100 values"),
        ("integer(1, 90)", "sum(integers(1, 9, 10 ** 9))", "the limit is 1000000"),
        ("2 * x", "abs(" * 30 + "x" + ")" * 30, "at most 20 deep"),
        ("[steps]", "# " + "{{ x }}" * 2001 + "\n[steps]", "at most 2000 values"),
        ("[steps]", f'words.w = "{"a" * 201}"\n[steps]', "longer than 200"),
        ("A pen", "|a" * 600 + "|\\n" + "|-" * 600 + "|" + "\\n|1|" * 400, "too many for a page"),
        ("A pen", "a" * 6000, "at most 5000 characters"),
        ("[steps]", "#" * 1_000_001 + "\n[steps]", "larger than 1 MB"),
        ("[steps]", "deep = " + "[" * 5000 + "\n[steps]", "not valid TOML"),
        ("[steps]", "[steps]\n" + "".join(f"s{i}.is = 1\n" for i in range(61)), "at most 60 steps"),
        ("A pen", "![x](../secret.png)", "not a file within"),
        ("A pen", "![x](/etc/passwd)", "not a file within"),
        ("A pen", "![x](link.png)", "not a file within"),
        ("A pen", "![x](mine.toml)", "neither PNG nor JPEG"),
    ],
    ids=lambda value: value[:20],
)
def test_a_strangers_file_is_held_within_limits(cli, old, new, said):
    Path("secret.png").write_bytes(PNG)
    if not WINDOWS:  # There, only an administrator may make a link.
        bank_with("").with_name("link.png").symlink_to(Path("secret.png").resolve())
    assert said in problems(cli, DOUBLE.replace(old, new))


def test_deep_but_lawful_formulas_are_written_in_every_format(cli):
    nested = "".join(f's{i + 1}.is = "{"abs(" * 17}s{i}{")" * 17}"\n' for i in range(55))
    steps = f'[steps]\ns0.is = "x"\n{nested}'
    tower = "$" + "x^{" * 30 + "2" + "}" * 30 + "$"
    bank_with(DOUBLE.replace("[steps]\n", steps).replace("2 * x", "s55").replace("A pen", tower))
    cli("worksheet", "mine", "--bank", "bank", "-n", 1, "--format", "html,docx")
    assert len(list(Path("output").iterdir())) == 6


def test_options_of_one_value_are_refused(cli):
    found = problems(cli, '[fixed.q]\nask = "?"\nright = "0.5"\nwrong = ["1/2", "2"]')
    assert "two options are the same" in found


def test_a_slow_file_is_stopped(cli, monkeypatch):
    monkeypatch.setattr(stages, "SECONDS", 0)
    slow = DOUBLE.replace("2 * x", "sum(outer(sequence(1, 900), sequence(1, 900))) * x")
    assert "was stopped" in problems(cli, slow)


def test_markup_stays_text_and_a_local_picture_is_embedded(cli, page):
    bank_with(PNG, "dot.png")
    story = "<script>document.title = 'ran'</script> {% raw %} ![a dot](dot.png)"
    bank_with(DOUBLE.replace("A pen", story))
    cli("worksheet", "mine", "--bank", "bank", "-n", 1)
    page.goto(next(Path("output").glob("*-worksheet.html")).resolve().as_uri())
    assert "<script>document.title = 'ran'</script> {% raw %}" in page.inner_text("article")
    assert page.title() != "ran" and page.evaluate("document.images[0].naturalWidth") == 1


def test_questions_from_a_spreadsheet(cli):
    rows = "1학기 퀴즈\n번호,문제,보기1,보기2,보기3,정답\n"
    rows += "1,2*3*4는?,24,9,위 보기 모두 틀림,①\n2,반은?,,,,0.50\n"
    bank_with(rows.encode("cp949"), "quiz.csv")
    bank_with("name,id\nA,1\n", "roster.csv")
    by_kind = {question["kind"]: question for question in drawn(cli, "quiz", n=2)}
    choice, number = by_kind["choice"], by_kind["number"]
    assert choice["body"][0]["line"] == ["2*3*4는?"] and choice["answer"]["text"] == "24"
    assert choice["options"][-1]["text"] == "위 보기 모두 틀림"
    assert (number["answer"]["text"], number["answer"]["tolerance"]) == ("0.50", "0.005")


def test_an_answer_that_is_both_a_position_and_a_text_is_refused(cli):
    path = bank_with("question,A,B,C,answer\n1+1?,2,3,4,2\n", "quiz.csv")
    assert "row 2: the answer '2' does not single out" in cli("check", path, code=1).stderr


@pytest.mark.parametrize("given", ["bank", "bank/midterm.toml"])
def test_a_blueprint_among_question_files_is_checked_as_a_blueprint(cli, given):
    bank_with(DOUBLE)
    blueprint = '[subjects.a]\nquestions.a = { what = "mse", count = 2 }\n'
    bank_with(blueprint, "midterm.toml")
    assert "No problems found" in cli("check", given, "--draws", 5).stdout
    assert len(drawn(cli, "mine")) == 1
    bank_with(blueprint.replace("mse", "msee"), "midterm.toml")
    told = cli("check", given, "--draws", 5, code=1).stderr
    assert "midterm.toml:2" in told
    assert "msee" in told
