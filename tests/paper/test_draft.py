"""A draft: whatever is done to it, what the teacher saw is printed, and its versions are alike."""

import random
from itertools import combinations
from pathlib import Path

import examsmith
import msgspec
import pytest
from examsmith.api import draft_starts, drafts, previews
from examsmith.api.blueprints import ExistsError, save_blueprint
from examsmith.api.draft_edits import edited, with_fields
from examsmith.api.previews import Choice, with_choice
from examsmith.bank.catalogue import Bank, built_in_bank
from examsmith.bank.schema import LEVELS, pick
from examsmith.errors import UserError
from examsmith.paper.draft import as_one_edit, decode_draft, encode_draft, give_aways
from examsmith.paper.draft_paper import draft_paper, from_paper
from examsmith.paper.validate_record import check_whole
from msgspec.structs import replace

BANK = built_in_bank()
SEED = 2**52 + 7
RECORDS = Path(__file__).parent.parent / "records"
BY_HAND = ["mse", "recall", "about_roc", "dikw_levels", "reading_lm", "comparing_forecasts"]
OWN = """
[fixed.root]
ask = "The root of 6.25?"
right = "2.5"
wrong = ["1.5", "3.125", "12.5"]

[fixed.square]
ask = "The square of 3?"
right = "9"
"""


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def seen(draft):
    """Version A as the editor shows it, but for points."""
    return [plain(one) | {"points": 0} for drawn in draft.others() for one in drawn.questions()]


def printed(version):
    return [plain(one) | {"points": 0} for one in version.as_planned()]


def outline(version):
    return [(q.id, q.kind, q.difficulty, q.points, len(q.options)) for q in version.as_planned()]


def blank(is_exam=True, lang="en"):
    return draft_starts.blank_draft(lang, is_exam, SEED)


def chosen(draft, name, bank=BANK, **asked):
    id = name if "." in name else bank.sources(name)[0].id
    return with_choice(bank, draft, Choice(id, **asked))


def clashes(draft):
    return {frozenset((key, other)) for key, some in give_aways(draft).items() for other in some}


def random_edit(chance, draft):
    """Gives its verb, the key that it is about, and the edited draft."""
    key = chance.choice(draft.items).key
    verb = chance.choice([
        "up", "down", "remove", "redraw", "redraw", "replace", "replace", "split", "join",
        "section-up", "points", "to", "bank", "statement", "language",
    ])  # fmt: skip
    if verb == "bank":
        source = chance.choice(BANK.sources(chance.choice(BY_HAND)))
        asked = chance.choice(source.offered), chance.choice(LEVELS)
        return verb, key, with_choice(BANK, draft, Choice(source.id, *asked, draw=key))
    if verb == "statement":
        name = chance.choice(["about_roc", "dikw_levels"])
        asks = chance.choice(previews.askable_items(BANK, name, "en")).asks
        return verb, key, edited(BANK, draft, f"add {name}|{asks}")
    typed = {
        "points": {f"points.{key}": chance.choice(["2", "2.5", "10"])},
        "to": {f"to.{key}": str(chance.randint(1, 30))},
        "language": {"paper_lang": "ko" if draft.settings.lang == "en" else "en"},
    }
    if verb in typed:
        return verb, key, with_fields(BANK, draft, typed[verb])
    target = chance.choice(draft.sections).key if verb in ("join", "section-up") else key
    return verb, key, edited(BANK, draft, f"{verb} {target}")


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_keeps_the_promises(seed, tmp_path):
    chance = random.Random(seed)
    name, subjects = [("model-evaluation", ""), ("adsp", "1,2")][seed % 2]
    draft = draft_starts.blueprint_draft(BANK, name, "en", subjects=subjects, seed=SEED + seed)
    assert not clashes(draft)
    history = []
    for _ in range(25):
        try:
            verb, key, after = random_edit(chance, draft)
        except UserError as error:
            assert error.key.rpartition(".")[2] in (
                "already_there", "no_clean_draw", "no_clean_other", "no_new", "no_other"
            )  # fmt: skip
            continue
        old, new = ({i.key: d.drawn[i.drawn] for i in d.items} for d in (draft, after))
        changed = {one for one in old.keys() & new.keys() if old[one] != new[one]}
        if verb == "language":
            for one in old:
                was, now = (d[one].questions() for d in (old, new))
                assert [(q.id, q.data, q.keys) for q in was] == [
                    (q.id, q.data, q.keys) for q in now
                ]
        else:
            assert changed == ({key} if verb in ("redraw", "replace") else set())
        if verb not in ("bank", "statement"):
            assert clashes(after) <= clashes(draft)
            assert new.keys() == old.keys() - ({key} if verb == "remove" else set())
        if verb in ("redraw", "replace"):
            assert (new[key].recipe.id == old[key].recipe.id) == (verb == "redraw")
        history += [draft] * (after.outline != draft.outline)
        draft = decode_draft(encode_draft(as_one_edit(draft, after)))

    paper = draft_paper(BANK, draft, 3)
    check_whole(paper)
    first, *others = paper.versions
    assert printed(first) == seen(draft)
    assert sum(q.points for q in first.questions) == pytest.approx(
        sum(map(draft.points, draft.items))
    )
    for version in others:
        assert outline(version) == outline(first) and printed(version) != printed(first)
        for one, its in zip(version.as_planned(), first.questions, strict=True):
            has_numbers = one.calculation or one.kind == "output"
            assert has_numbers or one.mistake_names.keys() == its.mistake_names.keys()

    again = examsmith.exam(save_blueprint(BANK, draft, "mine", tmp_path), lang=paper.lang)
    assert outline(again.versions[0]) == outline(first)
    assert (again.exam, again.title) == (paper.exam, paper.title)

    for earlier in reversed(history):
        draft = edited(BANK, draft, "undo")
        assert (draft.outline, seen(draft)) == (earlier.outline, seen(earlier))


def test_a_blueprint_and_a_seed_give_what_the_command_gives():
    asked = {"subjects": "2", "seed": SEED, "options": 5}
    asked["after"] = [examsmith.exam("adsp", subjects="2", seed=SEED)]
    expected = examsmith.exam("adsp", versions=2, lang="ko", **asked)
    paper = draft_paper(BANK, draft_starts.blueprint_draft(BANK, "adsp", "ko", **asked), 2)
    assert plain(paper.versions) == plain(expected.versions)
    assert (paper.exam, paper.title, paper.seed) == (expected.exam, expected.title, SEED)


@pytest.mark.parametrize("is_exam", [True, False])
@pytest.mark.parametrize("kind", ["concept", "select-all", "true-false"])
def test_a_chosen_statement_is_in_every_version_and_stays_when_redrawn(kind, is_exam, tmp_path):
    name, pair = [*BANK.file("about_roc").spec.statements.items()][3]
    for level, truth in zip(LEVELS, ("true", "false", "true"), strict=True):
        draft = chosen(blank(is_exam), "about_roc", kind=kind, level=level, asks=f"{name}.{truth}")
        if kind != "true-false":
            draft = edited(BANK, draft, f"redraw {draft.items[0].key}")
        saved = examsmith.exam(save_blueprint(BANK, draft, level, tmp_path), versions=2)
        assert (saved.exam is not None, saved.title) == (is_exam, draft_paper(BANK, draft).title)
        for version in [*draft_paper(BANK, draft, 4).versions, *saved.versions]:
            [question] = version.questions
            asked = " ".join([question.stem, *(one.text for one in question.options)])
            assert getattr(pair, truth)["en"] in asked


@pytest.mark.parametrize("name", ["dikw_levels", "hyperparameter_kinds"])
def test_every_term_that_is_offered_can_be_the_key(name):
    terms = BANK.file(name).spec.terms
    for one in previews.askable_items(BANK, name, "en"):
        for version in draft_paper(BANK, chosen(blank(), name, asks=one.asks), 2).versions:
            assert version.questions[0].answer.text == pick(terms[one.asks].name, "en")


def test_a_question_that_gives_away_another_is_pointed_out_on_both():
    draft = chosen(chosen(blank(False), "mse", draw=1), "mse", draw=2)
    assert not give_aways(draft)  # Other numbers give nothing away.
    draft = chosen(draft, "mse", kind="formula")
    rows = drafts.outline_of(BANK, draft).rows
    assert [row.given_away_by for row in rows] == [["3"], ["3"], ["1", "2"]]
    with pytest.raises(UserError, match="already on the paper"):
        chosen(draft, "mse", draw=1)


def test_versions_of_a_question_from_the_bank_need_the_seed():
    one, other = (chosen(draft_starts.blank_draft("en", True), "mse", draw=5) for _ in range(2))
    (a, b), (same, unlike) = (draft_paper(BANK, draft, 2).versions for draft in (one, other))
    assert a == same and b != unlike
    assert len(a.questions[0].data["actual"]) == len(b.questions[0].data["actual"])


def test_chosen_mistakes_are_among_the_options_of_every_version(tmp_path):
    mistakes = list(BANK.calculation("mse").mistakes)[-2:]
    draft = chosen(blank(), "mse", mistakes=mistakes, draw=0)
    saved = examsmith.exam(save_blueprint(BANK, draft, "mine", tmp_path), versions=3)
    for version in [*draft_paper(BANK, draft, 3).versions, *saved.versions]:
        assert {(one,) for one in mistakes} <= {o.mistakes for o in version.questions[0].options}


def test_an_edited_or_deleted_file_is_marked_and_prints_what_was_seen(tmp_path):
    (path := tmp_path / "quiz.toml").write_text(OWN, encoding="utf-8")
    bank = Bank([tmp_path])
    draft = chosen(chosen(blank(), "quiz.root", bank), "quiz.square", bank)

    def standings(bank):
        return [row.standing.value for row in drafts.outline_of(bank, draft).rows]

    def keys(bank, draft):
        paper = draft_paper(bank, draft, 6)
        assert printed(paper.versions[0]) == seen(draft)
        return {
            tuple(q.options[q.key].text for q in v.questions if q.options) for v in paper.versions
        }

    path.write_text(OWN.replace('"2.5"', '"2.50"'), encoding="utf-8")
    changed = Bank([tmp_path])
    assert standings(changed) == ["changed", "current"]
    assert keys(changed, draft) == {("2.5",)}
    assert keys(changed, edited(changed, draft, f"update {draft.items[0].key}")) == {("2.50",)}
    assert standings(BANK) == ["missing", "missing"]
    assert keys(BANK, draft) == {("2.5",)}
    assert seen(with_fields(BANK, draft, {"paper_lang": "ko"})) == seen(draft)
    with pytest.raises(UserError, match="Question 1 can no longer be drawn"):
        save_blueprint(BANK, draft, "mine", tmp_path)


def test_a_statement_that_its_file_has_lost_is_marked_and_can_be_updated(tmp_path):
    def write(names):
        pairs = (
            f'[statements.{n}]\ntrue = "{n} holds."\nfalse = "{n} fails."\nwhy = "So."'
            for n in names
        )
        (tmp_path / "ideas.toml").write_text(
            'about = "ideas"\n' + "\n".join(pairs), encoding="utf-8"
        )
        return Bank([tmp_path])

    draft = chosen(blank(), "ideas", write("abcdef"), kind="true-false", asks="a.true")
    bank = write("bcdef")
    [row] = drafts.outline_of(bank, draft).rows
    assert row.standing.value == "changed"
    assert all("a holds" in v.questions[0].stem for v in draft_paper(bank, draft, 3).versions)
    assert "a holds" not in seen(edited(bank, draft, f"update {row.item.key}"))[0]["stem"]


@pytest.mark.parametrize("name", ["exam-v1.json", "exam-v2.json", "exam-v2-terms.json"])
def test_a_record_becomes_a_draft_of_its_first_version(name):
    old = examsmith.read_record(RECORDS / name)
    new = draft_paper(BANK, from_paper(BANK, old), 3)
    check_whole(new)
    assert plain(new.versions[0].questions) == plain(old.versions[0].as_planned())
    assert (new.exam, new.title, new.header) == (old.exam, old.title, old.header)
    assert all(outline(one) == outline(other) for one, other in combinations(new.versions, 2))
    assert new.code != old.code


def test_a_copys_versions_have_as_many_rows_as_the_one_that_was_copied():
    old = replace(examsmith.worksheet("mse", "mae", n=8, kind="number", seed=SEED), seed=1)
    sizes = [
        [len(one.data["actual"]) for one in version.questions]
        for version in draft_paper(BANK, from_paper(BANK, old), 3).versions
    ]
    assert len(set(sizes[0])) > 1 and sizes[0] == sizes[1] == sizes[2]


def test_a_blueprint_is_replaced_only_when_asked_and_never_hides_a_built_in_one(tmp_path):
    draft = with_fields(BANK, chosen(blank(), "mse"), {"title": "A \"quiz\" \\ '''"})
    path = save_blueprint(BANK, draft, "Week_3 quiz", tmp_path)
    assert path == tmp_path / "exams" / "week-3-quiz.toml"
    bank, longer = Bank([tmp_path]), chosen(draft, "recall")
    with pytest.raises(ExistsError):
        save_blueprint(bank, longer, "week 3 Quiz", tmp_path)
    assert examsmith.exam("week-3-quiz", bank=tmp_path).title == "A \"quiz\" \\ '''"
    save_blueprint(bank, longer, "week 3 Quiz", tmp_path, force=True)
    assert len(examsmith.exam("week-3-quiz", bank=tmp_path).versions[0].questions) == 2
    for name in ("adsp", "Model_Evaluation", "", "../up", "con"):
        with pytest.raises(UserError):
            save_blueprint(bank, draft, name, tmp_path, force=True)
    assert [*tmp_path.rglob("*.toml")] == [path]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"penalty": "⅓", "pass_mark": "６０%"}, {"penalty": 1 / 3, "pass_mark": 60}),
        ({"penalty": "25 %", "minutes": " 45 "}, {"penalty": 0.25, "minutes": 45}),
        ({"penalty": "", "pass_mark": "62,5"}, {"penalty": 0, "pass_mark": 62.5}),
    ],
)
def test_rules_are_read_as_people_type_them(typed, expected):
    exam = draft_paper(BANK, with_fields(BANK, chosen(blank(), "mse"), typed)).exam
    assert {name: getattr(exam, name) for name in expected} == expected


@pytest.mark.parametrize(
    "typed",
    [
        {"penalty": "2"}, {"penalty": "1/0"}, {"pass_mark": "0.6"}, {"pass_mark": "101"},
        {"minutes": "1.5"}, {"minutes": "0"}, {"points.1": "0"}, {"points.1": "nan"},
        {"minimum.0": "-1"}, {"title": "x" * 201}, {"page": "a0"}, {"paper_lang": "fr"},
    ],
)  # fmt: skip
def test_a_value_that_no_paper_can_have_is_refused(typed):
    with pytest.raises(UserError):
        with_fields(BANK, chosen(blank(), "mse"), typed)


def test_a_draft_of_the_first_format_opens_and_a_later_one_is_refused():
    content = (RECORDS / "draft-v1.json").read_bytes()
    draft = decode_draft(content)
    stored = msgspec.json.decode(content)
    items = [item for section in stored["outline"]["sections"] for item in section["items"]]
    stems = [one["stem"] for item in items for one in stored["drawn"][str(item["drawn"])]["run"]]
    paper = draft_paper(BANK, draft, 2)
    check_whole(paper)
    assert [one.stem for one in paper.versions[0].questions] == stems
    assert [(one.title, one.minimum) for one in paper.exam.subjects] == [("Sums", 40), ("Ideas", 0)]
    assert edited(BANK, draft, "undo").outline != draft.outline
    with pytest.raises(UserError, match="later examsmith"):
        decode_draft(msgspec.json.encode(stored | {"format_version": 2, "outline": None}))


def test_an_error_in_a_later_version_names_the_question_by_its_printed_number(tmp_path):
    own = 'calculation = "mse"\n[questions.one]\nstory = "Sales."\n'
    own += 'draw.actual = "[12, 25, 35, 41]"\ndraw.predicted = "[10, 28, 34, 47]"\n'
    (tmp_path / "single.toml").write_text(own, encoding="utf-8")
    bank = Bank([tmp_path])
    draft = chosen(blank(lang="ko"), "rmse", bank, kind="parts")
    parts = draft.others()[0].size
    for kind in ("number", "choice"):  # Its only numbers cannot be used twice in one version.
        draft = chosen(draft, "single", bank, kind=kind, draw=1)
    with pytest.raises(UserError, match=f"Question {parts + 2}:"):
        draft_paper(bank, draft, 2)
    assert parts > 1
