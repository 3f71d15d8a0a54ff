"""What must hold of every file in the bank. A new file is tested without being listed."""

import re
import tomllib
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import examsmith
import pytest
from equalities import checked, drawn
from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import LEVELS
from examsmith.bank.sources import Story
from examsmith.checking.refit import is_current
from examsmith.document.tree import Preformatted
from examsmith.document.walk import formulas_in, texts_in
from examsmith.formula.numbers import to_json
from examsmith.question.solution import solved
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import ORACLES

BANK = built_in_bank()
FILES = list(BANK.paths)
CALCULATIONS = [name for name in FILES if BANK.file(name).spec.calculates]
PROSE = {"title", "ask", "note", "story", "say", "name", "alt", "about", "true", "false", "why"}


@pytest.fixture(scope="module", params=BANK.by_topic)
def sources(request):
    """Those of one topic. The tests that take it run together, and so share its samples."""
    return [source for name in BANK.by_topic[request.param] for source in BANK.sources(name)]


@pytest.fixture(scope="module")
def samples(sources):
    """For each language, every question in each of its kinds, at each difficulty."""

    def asked(source, kind, level, lang):
        paper = examsmith.worksheet(source.id, n=1, kind=kind, difficulty=level, seed=5, lang=lang)
        return paper.versions[0].questions

    cases = [(s, kind, level) for s in sources for kind in s.kinds for level in LEVELS]
    return {lang: [q for case in cases for q in asked(*case, lang)] for lang in ("en", "ko")}


def all_blocks(question):
    yield from question.body
    yield from (block for step in question.steps for block in step.blocks)
    yield from (block for o in (*question.options, *question.traps) for block in o.feedback)


@pytest.mark.parametrize("name", CALCULATIONS)
@settings(max_examples=25)
@given(seed=st.integers(0, 2**48))
def test_key_agrees_with_an_oracle(name, seed):
    sources = BANK.sources(name)
    source = sources[seed % len(sources)]
    kind = source.kinds[0] if source.kinds[0] in ("choice", "number") else "faulty-step"
    paper = examsmith.worksheet(source.id, n=1, kind=kind, difficulty=LEVELS[seed % 3], seed=seed)
    [question] = paper.versions[0].questions
    expected = ORACLES[name](**question.data)
    calculation = BANK.calculation(name)
    ours = to_json(solved(calculation, question.data, "en").values[calculation.answer])
    assert ours == expected or ours == pytest.approx(expected, rel=1e-9, abs=1e-7)
    answer = question.answer
    if answer.value is not None:
        assert answer.value == pytest.approx(expected, rel=1e-9, abs=1e-7)
        if source.format.style == "fraction" and kind == "choice":
            assert float(Fraction(answer.text)) == pytest.approx(expected)
        else:
            unit = Decimal(10) ** -answer.decimals
            rounded = Decimal(f"{expected:.9f}").quantize(unit, ROUND_HALF_UP)
            assert Decimal(answer.text.rstrip("%")) == rounded
    if kind == "choice":
        assert [o.text for o in question.options if o.correct] == [answer.text]


@pytest.mark.parametrize("name", FILES)
def test_every_text_is_in_both_languages(name):
    def walk(node, key):
        if isinstance(node, dict) and {"en", "ko"} & node.keys():
            assert node.get("en") and node.get("ko"), node
            assert not re.search("[가-힣]", node["en"]), node
        elif isinstance(node, dict):
            for inner, value in node.items():
                if inner not in ("draw", "data", "instead", *LEVELS):
                    # An input may be called `labels` too.
                    worded = key in ("labels", "words") and "shape" not in node
                    walk(value, "label" if worded else inner)
        elif isinstance(node, list):
            for item in node:
                walk(item, key)
        elif isinstance(node, str) and key in {*PROSE, "label", "grid", "text", "form"}:
            words = re.sub(r"\$.*?\$|\{\{.*?\}\}", "", node)
            assert not re.search("[가-힣]|[a-z]{3}", words), f"{key}: {node}"

    walk(tomllib.loads(BANK.paths[name].read_text(encoding="utf-8")), "")


@pytest.mark.parametrize("name", CALCULATIONS)
def test_calculation_is_complete(name):
    calculation, stories = BANK.calculation(name), BANK.sources(name)
    assert len(stories) >= (2 if BANK.topics[calculation.topic].core else 1)
    assert all(m.name and m.say for m in calculation.mistakes.values())
    assert any(m.likely for m in calculation.mistakes.values())
    assert all(step.say or step.hide for step in calculation.steps.values())
    assert all(spec.label and spec.shape != "any" for spec in calculation.inputs.values())
    for story in stories:
        assert story.spec.story and (story.spec.ask or calculation.spec.ask)
        levels = [story.spec.draw | getattr(story.spec, level) for level in LEVELS]
        assert levels[0] != levels[1] != levels[2] != levels[0], "three difficulties"


def test_text_reads_as_a_teacher_would_write_it(samples):
    for question in samples["en"] + samples["ko"]:
        blocks = list(all_blocks(question))
        for tex in formulas_in(blocks):
            clumsy = re.search(r"[-+] -|\\times -|(?<![\w)}|]\s)(?<![\w)}|])-[\d.]+\^", tex)
            assert not clumsy, (question.id, tex)
        for block in blocks:
            for text in texts_in([block]):
                assert "{{" not in text and "\\" not in text, (question.id, text)
                # R marks significance with stars. Anywhere else they are Markdown left unread.
                assert "**" not in text or isinstance(block, Preformatted), (question.id, text)
    for question in samples["en"]:
        assert not re.search("[가-힣]", question.stem), question.id


def test_language_changes_no_number_and_no_key(samples):
    def essence(q):
        return q.id, q.data, [(o.value, o.correct, o.mistakes) for o in q.options], q.answer.value

    assert [*map(essence, samples["en"])] == [*map(essence, samples["ko"])]


def test_printed_equalities_hold_in_every_kind(sources, samples):
    """Every = is exact, and every ≈ rounds to what follows. test_parts.py checks the parts."""
    stories = {source.id: source for source in sources if isinstance(source, Story)}
    questions = [question for question in samples["en"] if question.id in stories]
    assert {question.id for question in questions} == stories.keys()
    for story in stories.values():
        questions += drawn(BANK, story, sorted({*story.offered} - {*story.kinds, "parts"}))
    found = [(question.id, *link) for question in questions for link in checked(question)]
    assert len(found) > 100 or not stories
    assert [(name, chain) for name, chain, holds in found if not holds] == []


@pytest.mark.parametrize("name", FILES)
def test_shipped_penalties_are_current(name):
    assert is_current(BANK, name), f"run: examsmith refit {name}"
