"""A skill's or a mock exam's questions, in the form that site/catalogue.js loads."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec import json

from ...bank.schema import Kind
from ...bank.sources import Source, Theme
from ...formula.numbers import meant
from ...paper.blueprint import Blueprint
from ...paper.numbering import question_labels, runs
from ...practice.hints import hints_for
from ...practice.site_contents import Contents, Skill, skill_id
from ...practice.site_questions import Drawn, Run, missed, mocks_of, questions_of, tested
from ...question.model import Question
from ..html.fragments import Html
from ..interactive import Extras, has_uneven_points, scheme, variants
from .notes import Links, notes_of


class PackedSkill(NamedTuple):
    content: str
    kinds: frozenset[Kind]
    size: int  # questions


class Packer:
    def __init__(self, contents: Contents, links: Links, lang: str) -> None:
        self._contents, self._links, self._lang, self._html = contents, links, lang, Html()

    def skill(self, skill: Skill) -> PackedSkill:
        drawn = questions_of(self._contents, skill, self._lang)
        notes = [
            (fact, self._html.line(heading), self._html.blocks(text))
            for fact, heading, text in notes_of(skill, self._lang)
        ]
        packed = self._listed(drawn, Fraction(0), shows_points=False, in_exam=False)
        kinds = frozenset(run[0].kind for _, run in drawn)
        return PackedSkill(pack(packed | {"notes": notes}), kinds, len(drawn))

    def mocks(self, blueprint: Blueprint) -> list[tuple[int, str]]:
        """Each with its number of questions."""
        groups = (group for some in blueprint.groups.values() for group in some)
        wanted = (source for group in groups for source in group.wanted)
        # A teacher's file may have both statements and terms, under the one id.
        sources = {(source.id, kind): source for source in wanted for kind in source.offered}
        packed = []
        for paper in mocks_of(self._contents, blueprint, self._lang):
            assert paper.exam
            questions = paper.versions[0].questions
            split = [list(questions[places.start : places.stop]) for places in runs(questions)]
            mock = self._listed(
                [Drawn(sources[run[0].id, run[0].kind], run) for run in split],
                meant(paper.exam.penalty), has_uneven_points(questions), in_exam=True,
            )  # fmt: skip
            mock["names"] = question_labels(questions, self._lang)
            mock["scheme"] = scheme(paper.exam, self._lang)
            packed.append((len(questions), pack(mock)))
        return packed

    def _listed(
        self, drawn: Sequence[Drawn], penalty: Fraction, shows_points: bool, in_exam: bool
    ) -> dict[str, Any]:
        def extras(source: Source, run: Run, question: Question) -> Extras:
            return Extras(
                () if in_exam else hints_for(source, question, self._lang),
                self._links.of(source, question, run),
                partial(missed, source, question) if isinstance(source, Theme) else None,
            )

        questions = []
        for source, run in drawn:
            parts = variants(run, self._lang, penalty, shows_points, partial(extras, source, run))
            row = [_id_of(Drawn(source, run)), run[0].kind, tested(source, run[0]), "".join(parts)]
            questions.append([*row, skill_id(source)] if in_exam else row)
        return {"questions": questions}


def pack(value: object) -> str:
    """As JSON, compressed to a tenth: some hosts compress nothing, and nor does a phone's cache."""
    return b64encode(zlib.compress(json.encode(value), wbits=-zlib.MAX_WBITS)).decode()


def _id_of(drawn: Drawn) -> str:
    """Equal for two questions on the same numbers, so that the notebook can ask on others."""
    what = [
        one.data or [one.stem, sorted(option.text for option in one.options)]
        for one in drawn.with_numbers
    ]
    return sha256(json.encode([skill_id(drawn.source), *what])).hexdigest()[:10]
