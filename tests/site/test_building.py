import base64
import io
import json
import re
import zlib
from collections import Counter
from zipfile import ZipFile

import examsmith
import pytest
import zxingcpp
from examsmith.api.arguments import open_bank
from examsmith.bank.catalogue import Bank, built_in_bank
from examsmith.practice.site_contents import site_contents
from examsmith.practice.site_questions import mocks_of, questions_of
from examsmith.practice.site_questions import tested as facts_tested
from pages import assert_usable
from PIL import Image
from playwright.sync_api import expect
from serving import serving

FIXED = '[fixed.one]\nask = "Next week: the secret?"\nright = "Yes"\nwrong = ["No", "Maybe"]\n'
TINY = """calculation = "event_odds"
[questions.only]
story = "The chance is {{ p }}."
show = []
draw.p = "pick([%s])"
"""


def unpacked(text):
    return json.loads(zlib.decompress(base64.b64decode(text), -15))


def catalogue(folder):
    page = (folder / "index.html").read_text(encoding="utf-8")
    return unpacked(re.search(r'"packed":"([^"]+)"', page)[1])


def all_text(folder):
    packed = (re.findall(r'"([\w+/=]{100,})"', f.read_text("utf-8")) for f in folder.glob("*/*.js"))
    return json.dumps([catalogue(folder), *(unpacked(one) for some in packed for one in some)])


def drawn(*names, bank=None):
    contents = site_contents(bank or built_in_bank(), names)
    return [
        one for skill in contents.skills.values() for one in questions_of(contents, skill, "en")
    ]


def numbers(questions):
    return {(q.calculation, repr(q.data)) for q in questions if q.data}


def own_bank(folder, **files):
    for name, text in files.items():
        (path := folder / "bank" / f"{name}.toml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder / "bank"


def blueprint(what, more=""):
    return f'[subjects.one]\nquestions.a = {{ what = "{what}", count = 1{more} }}\n'


@pytest.mark.parametrize("name", ["event_odds", "chi_square_critical_value", "counting"])
def test_the_smallest_calculations_have_20_variants_and_none_is_an_exams(name, tmp_path):
    on_site = numbers(run[0] for _, run in drawn(name))
    assert len(on_site) >= 20
    (path := tmp_path / "real.toml").write_text(blueprint(name, ', kinds = "number"'))
    papers = [examsmith.exam(path, versions=8, seed=10**15 + seed) for seed in range(8)]
    in_exams = numbers(v.questions[0] for paper in papers for v in paper.versions)
    assert len(in_exams) > 10
    assert not on_site & in_exams


def test_a_set_whose_first_part_never_changes_has_five_variants_each_part_with_a_link(tmp_path):
    examsmith.site("testing_independence", "judging_a_point", "silhouette", folder=tmp_path)
    packed = {}
    for pack in catalogue(tmp_path)["packs"]:
        packed |= json.loads((tmp_path / pack).read_text("utf-8")[len("deliver(") : -len(");\n")])
    assert len({id for id, *_ in unpacked(packed["testing_independence"])["questions"]}) == 5
    for *_, html in unpacked(packed["judging_a_point"])["questions"]:
        assert html.count("<template") == html.count('href="#lesson?id=clustering-metrics"')


def test_a_calculation_comes_in_every_kind_that_it_has():
    kinds = {run[0].kind for _, run in drawn("precision")}
    assert kinds == {kind for one in built_in_bank().sources("precision") for kind in one.offered}


@pytest.mark.parametrize("name", ["about_r2", "series_models", "dikw_levels", "reading_lm"])
def test_every_statement_and_term_is_asked(name):
    questions, source = drawn(name), built_in_bank().source(name)
    assert {n for _, run in questions for n in run[0].mistake_names} == source.file.items.keys()
    facts = Counter(fact for _, run in questions for fact in facts_tested(source, run[0]))
    assert all(facts[pair] >= 2 for pair in source.file.spec.statements)
    assert all(facts[term] for term, spec in source.file.spec.terms.items() if spec.clues)


def test_mock_exams_follow_their_blueprint_and_differ():
    contents = site_contents(built_in_bank(), ["adsp.planning"])
    mocks = mocks_of(contents, contents.exams["adsp"], "en")
    assert [(one.exam.minutes, len(one.versions[0].questions)) for one in mocks] == [(18, 10)] * 5

    def asked(question):
        """In a used-up theme an old key may be the key again, or students could rule it out."""
        shown = question.options if question.kind == "concept" else [question.answer]
        return question.stem, frozenset(one.text for one in shown)

    assert len({asked(q) for one in mocks for q in one.versions[0].questions}) == 50


def test_fixed_questions_are_on_the_site_only_by_their_own_name(tmp_path, caplog):
    exam = blueprint("big_data_vs") + 'questions.b = { what = "secret", count = 1 }\n'
    bank = own_bank(tmp_path, secret='topic = "big-data"\n' + FIXED, **{"exams/final": exam})
    for what in ([], ["big-data"], ["final"]):
        assert "secret.big-data" not in site_contents(Bank([bank]), what).skills
    assert "secret" in caplog.text
    examsmith.site("final", folder=tmp_path / "without", bank=bank)
    assert "the secret?" not in all_text(tmp_path / "without")
    examsmith.site("secret", folder=tmp_path / "with", bank=bank)
    assert "the secret?" in all_text(tmp_path / "with")


def test_the_default_folder_stays_off_the_site(tmp_path):
    folder = own_bank(
        tmp_path, secret=FIXED, wide=TINY % ", ".join(f"0.{n}" for n in range(51, 99))
    )
    bank = open_bank((), folder)
    ids = {one.id for skill in site_contents(bank, []).skills.values() for one in skill.sources}
    assert not {"secret.one", "wide.only"} & ids
    assert list(site_contents(bank, ["secret"]).skills) == ["secret.own"]


def test_a_story_with_one_set_of_numbers_keeps_it_for_exams(tmp_path):
    [taken, *_] = [run[0].data["p"] for _, run in drawn("event_odds") if run[0].data]
    bank = own_bank(tmp_path, tiny=TINY % taken, **{"exams/final": blueprint("tiny")})
    real = examsmith.exam("final", bank=bank, seed=10**15).versions[0].questions
    assert real[0].data == {"p": taken}
    on_site = numbers(run[0] for _, run in drawn("event_odds", bank=Bank([bank])))
    assert len(on_site) >= 20
    assert not on_site & numbers(real)
    with pytest.raises(examsmith.UserError, match="no question"):
        examsmith.site("tiny", folder=tmp_path / "site", bank=bank)


def test_it_holds_no_seed_and_no_name_and_is_the_same_each_time(tmp_path):
    header = 'teacher = "Minji Example"\ncourse = "Room 7"\n'
    bank = own_bank(tmp_path, **{"exams/final": header + blueprint("big_data_vs")})
    for folder in "ab":
        examsmith.site("final", folder=tmp_path / folder, bank=bank)
    assert catalogue(tmp_path / "a") == catalogue(tmp_path / "b")
    assert not re.search(rf"Minji|Room 7|seed|\d{{15}}|{tmp_path.name}", all_text(tmp_path / "a"))


def test_a_rebuild_removes_its_stale_files_and_no_others(cli, tmp_path):
    cli("site", "big_data_vs", "-o", "www", "--url", "https://example.org/")
    folder = tmp_path / "www"
    [stale] = catalogue(folder)["packs"]
    others = ["CNAME", "files/notes.pdf", "files/questions-0123456789ab.js"]
    for name in others:
        (folder / name).write_text("theirs")
    cli("site", "dikw_levels", "-o", "www")
    assert not (folder / stale).exists()
    assert not (folder / "qr.html").exists()
    assert [(folder / name).read_text("utf-8") for name in others] == ["theirs"] * 3

    (folder / "index.html").write_text("The school's home page")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert "index.html" in cli("site", "big_data_vs", "-o", "www", code=1).output
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*")}
    cli("site", "big_data_vs", "-o", "www", "--force")
    assert (folder / stale).exists()


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "ftp://a.org/", "my site", "http://", "site"]
)
def test_an_address_that_is_none_is_refused(cli, tmp_path, url):
    assert "not a web address" in cli("site", "big_data_vs", "--url", url, code=1).output
    assert not (tmp_path / "output").exists()


def test_the_qr_page_scans_and_prints_on_one_sheet(page, tmp_path):
    url = "https://example.org/통계?class=3&b=2"
    [_, (_, path)] = examsmith.site("big_data_vs", folder=tmp_path, url=url, title="<b>", lang="ko")
    page.goto(path.as_uri())
    assert page.inner_text("h1") == "<b>"
    scanned = zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text
    assert scanned == "https://example.org/%ED%86%B5%EA%B3%84/?class=3&b=2"
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_the_manifest_and_the_icons_install_it(small_site):
    manifest = json.loads((small_site / "manifest.json").read_bytes())
    assert (manifest["name"], manifest["display"]) == ("R&D <quiz>", "standalone")
    apple = re.search(r'touch-icon" href="(.+?)"', (small_site / "index.html").read_text("utf-8"))
    sizes = {icon["src"]: icon["sizes"] for icon in manifest["icons"]} | {apple[1]: "180x180"}
    assert sorted(sizes.values()) == ["180x180", "192x192", "512x512"]
    for path, size in sizes.items():
        with Image.open(small_site / path) as icon:
            assert f"{icon.width}x{icon.height}" == size


def test_every_word_that_the_script_says_is_there(small_site):
    [script] = [path.read_text("utf-8") for path in small_site.glob("files/site-*.js")]
    said = set(re.findall(r'"((?:study|practice|drill|paper|answers|web)\.\w+)"', script))
    assert len(said) > 100
    assert said <= catalogue(small_site)["words"].keys()


def test_the_web_app_gives_it_as_a_zip(page, tmp_path):
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/study-site")
        assert_usable(page)
        page.get_by_text("Add topics").click()
        page.check("[value=privacy]")
        page.fill("#url", "no address")
        page.get_by_role("button", name="Download the site").click()
        expect(page.get_by_role("alert")).to_contain_text("not a web address")
        page.fill("#url", "http://example.org/study")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the site").click()
        expect(page.locator(".told", has_text="will not work offline")).to_be_visible()
        with ZipFile(download.value.path()) as archive:
            archive.extractall(tmp_path)
    assert [topic["id"] for topic in catalogue(tmp_path / "study-site")["topics"]] == ["privacy"]
    assert "http://example.org/study/" in (tmp_path / "study-site/qr.html").read_text("utf-8")
