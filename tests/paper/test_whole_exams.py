"""The whole exams and the course finals, judged from their papers and from the question files."""

import tomllib
from collections import Counter
from functools import cache
from itertools import combinations

import examsmith
import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.errors import UserError
from examsmith.paper.numbering import runs

SEED = 10**14
PAPERS = 25
# Of 430 recalled items. Blanks are counted with terms, as both are asked by the kind `term`.
REAL_SHAPES = {
    "not true": 164, "term": 83 + 9, "odd-one-out": 50, "true": 47, "choice": 26, "match": 9,
    "output": 11 + 7, "all true": 9, "order": 8, "formula": 7,
}  # fmt: skip
BOTH = pytest.mark.parametrize("name", ["bigdata-analysis", "adsp"])
FINALS = pytest.mark.parametrize("name", ["intro-statistics", "intro-machine-learning"])


@cache
def papers(name):
    return [examsmith.exam(name, seed=SEED + n, lang="ko") for n in range(PAPERS)]


def questions(paper):
    return paper.versions[0].questions


@cache
def written(name):
    return tomllib.loads(built_in_bank().paths[name].read_text(encoding="utf-8"))


def touched(question):
    name = question.id.partition(".")[0]
    file = written(name)
    facts = set(file.get("shows", ()))
    if items := file.get("statements") or file.get("terms"):
        for item in question.mistake_names:
            facts |= {f"{name}.{item}", *items[item].get("shows", ())}
        return facts
    readings = file.get("readings", {}).values()
    return facts | {name, *(fact for one in readings for fact in one.get("shows", ()))}


def overlap(first, second):
    return first == second or first == second.partition(".")[0] or second == first.partition(".")[0]


def sentences(question):
    if question.kind != "concept":
        return set()
    if question.difficulty == "hard":
        return {"".join(map(str, block.line[1:])) for block in question.body[-1].blocks}
    return {"".join(map(str, option.line)) for option in question.options}


@pytest.mark.parametrize(
    ("name", "counts", "minutes"), [("bigdata-analysis", [20] * 4, 120), ("adsp", [10, 10, 30], 90)]
)
def test_it_has_the_real_subjects_time_and_pass_marks(name, counts, minutes):
    exam = papers(name)[0].exam
    assert [subject.count for subject in exam.subjects] == counts
    assert (exam.minutes, exam.pass_mark) == (minutes, 60)
    assert {subject.minimum for subject in exam.subjects} == {40}
    assert {len(question.options) for question in questions(papers(name)[0])} == {4}


@BOTH
def test_no_fact_and_no_stem_comes_twice(name):
    for paper in papers(name):
        asked = questions(paper)
        assert len({question.stem for question in asked}) == len(asked)
        assert len({question.skill for question in asked}) == len(asked)
        for first, second in combinations(map(touched, asked), 2):
            assert not [a for a in first for b in second if overlap(a, b)]


@BOTH
def test_a_fifth_paper_has_at_most_45_percent_of_its_sentences_from_the_four_before(name):
    printed = [set().union(*map(sentences, questions(paper))) for paper in papers(name)]
    for i in range(4, PAPERS):
        assert len(printed[i] & set().union(*printed[i - 4 : i])) <= 0.45 * len(printed[i])


def assert_no_list_twice(series):
    lists = [q.body[0] for p in series for q in questions(p) if q.kind in ("odd-one-out", "order")]
    assert len(set(lists)) == len(lists)


@BOTH
def test_a_series_repeats_less_than_half_as_much(name):
    def repeated(some):
        printed = [set().union(*map(sentences, questions(paper))) for paper in some]
        return sum(map(len, printed)) - len(set().union(*printed))

    series = papers(name)[:1]
    for _ in range(2):
        series.append(examsmith.exam(name, after=series, seed=SEED, lang="ko"))
    assert repeated(series) < repeated(papers(name)[:3]) / 2
    assert_no_list_twice(series)


@pytest.mark.parametrize("seed", range(SEED + 1, SEED + 4))
def test_a_series_asks_no_list_of_terms_twice(seed):
    series = []
    for _ in range(3):
        series.append(examsmith.exam("adsp", after=series, seed=seed))
    assert_no_list_twice(series)


def test_shapes_come_within_three_points_of_their_real_shares():
    concepts = {"easy": "true", "medium": "not true", "hard": "all true"}
    asked = [q for name in ("bigdata-analysis", "adsp") for p in papers(name) for q in questions(p)]
    shapes = Counter(concepts[q.difficulty] if q.kind == "concept" else q.kind for q in asked)
    assert shapes.keys() == REAL_SHAPES.keys()
    for shape, count in REAL_SHAPES.items():
        assert abs(shapes[shape] / len(asked) - count / 430) < 0.03, shape


@BOTH
def test_it_leaves_out_what_the_real_exam_does_not_ask(name):
    files = {entry.id.partition(".")[0] for entry in examsmith.list_questions(name)}
    assert files.isdisjoint({"rand", "adjusted_rand", "convolution_size", "pooling_size", "ndcg"})
    asked = " ".join(str(q.body) + str(q.options) for one in papers(name) for q in questions(one))
    assert "랜드 지수" not in asked and "스트라이드" not in asked


def test_some_subjects_get_their_share_of_the_time():
    exam = examsmith.exam("bigdata-analysis", subjects="2, modelling,4").exam
    assert [subject.title[:6] for subject in exam.subjects] == ["Part 2", "Part 3", "Part 4"]
    assert exam.minutes == 90
    assert examsmith.exam("빅데이터분석기사", subjects="2~4과목").exam == exam
    assert examsmith.exam("adsp", subjects=[3]).exam.minutes == 54
    with pytest.raises(UserError, match="subject called '5'"):
        examsmith.exam("adsp", subjects=[5])


def test_a_subject_may_be_like_a_built_in_one(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('[subjects.a]\nlike = "adsp.2"\npoints = 2\n')
    paper = examsmith.exam(path)
    asked = questions(paper)
    assert paper.exam.subjects[0].title == "Planning data analysis"
    files = {entry.id for entry in examsmith.list_questions("adsp.planning")}
    assert len(asked) == 10 and all(q.id in files and q.points == 2 for q in asked)
    path.write_text('[subjects.a]\nlike = "adsp"\n')
    with pytest.raises(UserError, match=r"mine\.toml:2.*adsp\.planning"):
        examsmith.exam(path)


def test_every_theme_and_set_names_two_sources_and_the_law_its_date():
    bank = built_in_bank()
    for name in bank.paths:
        if "statements" in written(name) or "terms" in written(name):
            assert len(set(written(name).get("sources", ()))) >= 2, name
    assert any("as_of" in written(name) for name in bank.by_topic["privacy"])


@cache
def finals(name):
    return [examsmith.exam(name, seed=SEED + n, lang=("en", "ko")[n % 2]) for n in range(12)]


def items(paper):
    """Each question, with a set of parts standing as its first."""
    asked = paper.versions[0].questions
    return [asked[run.start] for run in runs(asked)]


def file_of(question):
    return question.id.partition(".")[0]


def facts(question):
    """A set of parts also asks the calculation on which it is built."""
    if home := written(file_of(question)).get("calculation"):
        return touched(question) | {home, *written(home).get("shows", ())}
    return touched(question)


@FINALS
def test_a_final_has_100_whole_points_in_four_subjects_and_two_hours(name):
    for paper in finals(name):
        points = [question.points for question in paper.versions[0].questions]
        assert sum(points) == 100 and all(one == int(one) for one in points)
        assert (len(paper.exam.subjects), paper.exam.minutes) == (4, 120)
        assert "{{" not in str(paper.versions[0].questions)


@FINALS
def test_a_final_is_mostly_calculation_with_readings_ideas_and_two_sets_of_parts(name):
    for paper in finals(name):
        kinds = Counter("parts" if one.part else one.kind for one in items(paper))
        assert kinds["parts"] == 2 and kinds["output"] >= 1
        assert 5 <= kinds["concept"] + kinds["term"] <= 6
        assert kinds["choice"] + kinds["number"] >= 10


@FINALS
def test_no_fact_and_no_file_comes_twice_in_a_final(name):
    for paper in finals(name):
        asked = items(paper)
        assert len({*map(file_of, asked)}) == len(asked)
        for first, second in combinations(map(facts, asked), 2):
            assert not [a for a in first for b in second if overlap(a, b)]


@FINALS
def test_a_second_final_has_other_statements_and_mostly_other_files(name):
    first = finals(name)[0]
    before, after = items(first), items(examsmith.exam(name, after=[first], seed=SEED))
    assert set().union(*map(sentences, before)).isdisjoint(set().union(*map(sentences, after)))
    assert len({*map(file_of, before)} & {*map(file_of, after)}) <= len(after) / 3


@FINALS
def test_a_final_leaves_out_what_only_the_certificates_ask(name):
    topics = {entry.topic for entry in examsmith.list_questions(name)}
    assert topics and topics.isdisjoint({"big-data", "planning", "platforms", "privacy"})
