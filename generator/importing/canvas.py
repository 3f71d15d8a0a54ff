"""Reads QTI 1.2 as Canvas exports it (lib/cc/qti): the questions of one XML file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from html import escape

from ..errors import UserError
from ..option_marks import read_marks
from .model import (
    FULL,
    GAP,
    MAX_PARTS,
    ZERO,
    Answer,
    Calculated,
    Files,
    Gap,
    Markup,
    Original,
    Outcome,
    Variable,
    between,
    digits,
    no_files,
    number,
    other_type,
)
from .xml import Element, inner_markup, line_of, text_at

_PROFILES = {
    "cc.multiple_choice.v0p1": "multiple_choice_question",
    "cc.multiple_response.v0p1": "multiple_answers_question",
    "cc.true_false.v0p1": "true_false_question",
    "cc.essay.v0p1": "essay_question",
}
_OUTCOMES: dict[str, Outcome] = {
    "general_fb": "any",
    "correct_fb": "correct",
    "general_incorrect_fb": "incorrect",
}
# How our own export lists the options of a select-all question, above a list of their sets.
_LETTERED = re.compile(r"<p><strong>[A-E①-⑤]</strong>&#160; ((?:(?!<p>).)*?)</p>", re.S)


def questions(root: Element) -> Iterator[Original]:
    return questions_in(root, "", no_files, None, SeenBanks())


@dataclass
class SeenBanks:
    """The question banks read so far, which later quizzes may refer to or copy from."""

    banks: set[str] = field(default_factory=set)
    in_banks: dict[str, tuple[object, ...]] = field(default_factory=dict)


def questions_in(
    root: Element, member: str, files: Files, shuffle: bool | None, seen: SeenBanks
) -> Iterator[Original]:
    """`member` is the file's name within a zip, and `shuffle` the quiz's setting, if known."""
    for quiz in [*root.iterfind("assessment"), *root.iterfind("objectbank")] or [root]:
        title = quiz.get("title") or _field(quiz, "qtimetadata", "bank_title")
        category = [title] if title else []
        seen.banks.add(quiz.get("ident", ""))
        points = {
            group: text_at(group, "selection_ordering/selection//points_per_item")
            for group in quiz.iter("section")
        }
        for element in quiz.iter("item", "sourcebank_ref", "bankentry_item"):
            original = Original(element.get("title", ""), line_of(element), member, category)
            if element.tag != "item":
                bank = element.get("sourcebank_ref") or text_at(element, ".")
                if bank not in seen.banks:
                    section = next(element.iterancestors("section"), element)
                    original.name = section.get("title") or bank
                    original.refusal = UserError("importing.bank_elsewhere")
                    yield original
                continue
            original.shuffle = shuffle
            item = _Item(element, files)
            try:
                item.read(original, points.get(element.getparent(), ""))
            except UserError as error:
                original.refusal = error
            # A quiz holds a copy of each question that it took from a bank.
            content = original.text.source, [(a.text.source, a.share) for a in original.answers]
            if quiz.tag == "objectbank":
                seen.in_banks[element.get("ident", "")] = content
            elif seen.in_banks.get(item.field("assessment_question_identifierref")) == content:
                continue
            yield original


def _field(element: Element, path: str, label: str) -> str:
    for one in element.iterfind(f"{path}/qtimetadatafield"):
        if text_at(one, "fieldlabel") == label:
            return text_at(one, "fieldentry")
    return ""


class _Item:
    def __init__(self, element: Element, files: Files) -> None:
        self.element, self.files = element, files
        self.conditions = element.findall("resprocessing/respcondition")
        self.responses = element.findall("presentation//response_lid")

    def field(self, label: str) -> str:
        return _field(self.element, "itemmetadata/qtimetadata", label)

    @cached_property
    def feedback(self) -> dict[str, Markup]:
        return {
            one.get("ident", ""): self.markup(one.findall(".//material"))
            for one in self.element.iterfind("itemfeedback")
        }

    def markup(self, materials: list[Element]) -> Markup:
        parts = [part for material in materials for part in material]
        if all(part.tag == "mattext" and not _is_html(part) for part in parts):
            return Markup("\n".join([inner_markup(part) for part in parts]), "plain")
        pieces = []
        for part in parts:
            if part.tag == "mattext":
                pieces.append(inner_markup(part) if _is_html(part) else escape(part.text or ""))
            elif part.tag == "matimage":
                pieces.append(f'<img src="{escape(part.get("uri", ""))}">')
            else:
                pieces.append("<br>" if part.tag == "matbreak" else "<object></object>")
        return Markup("".join(pieces), "html", self.files)

    def read(self, original: Original, points_in_group: str) -> None:
        element = self.element
        stem = [
            material
            for material in element.iterfind("presentation//material")
            if not any(above.tag.startswith("response_") for above in material.iterancestors())
        ]
        original.text = self.markup(stem)
        points = points_in_group or self.field("points_possible")
        original.points = number(points) if points else None
        original.feedback = {
            outcome: self.feedback[name]
            for name, outcome in _OUTCOMES.items()
            if name in self.feedback
        }
        if element.find(".//render_choice[@shuffle='Yes']") is not None:
            original.shuffle = True
        if element.get("parent_stimulus_item_ident"):
            raise UserError("importing.stimulus")
        match kind := self.field("question_type") or self._implied_type():
            case "multiple_choice_question" | "true_false_question" if len(self.responses) == 1:
                original.answers = self._options(self.responses[0])
                words = [answer.text.source.lower() for answer in original.answers]
                if kind == "true_false_question" and words == ["true", "false"]:
                    original.kind = "true-false"
            case "multiple_answers_question" if len(self.responses) == 1:
                original.kind = "select-all"
                original.answers = _ticked(self._options(self.responses[0]))
            case "numerical_question":
                original.kind = "number"
                original.answers = [self._number(one, original) for one in self._scoring()]
            case "essay_question":
                original.kind = "written"
            case "calculated_question":
                self._read_formula(original)
            case "matching_question":
                self._read_pairs(original)
            case "multiple_dropdowns_question":
                self._read_gaps(original)
            case _:
                raise other_type(kind)

    def _implied_type(self) -> str:
        """For a Common Cartridge, and for QTI that has no Canvas metadata."""
        if profile := self.field("cc_profile"):
            return _PROFILES.get(profile, profile)
        has_choices = self.element.find(".//render_choice") is not None
        if len(self.responses) == 1 and has_choices:
            return {
                "Single": "multiple_choice_question",
                "Multiple": "multiple_answers_question",
            }.get(self.responses[0].get("rcardinality", "Single"), "ordering")
        is_typed = self.element.find("presentation//response_str") is not None
        if is_typed and not self.responses:
            return "short_answer_question" if self._scoring() else "essay_question"
        return ""

    @cached_property
    def _best(self) -> Decimal:
        return max(map(_score, self.conditions), default=ZERO)

    def _scoring(self) -> list[Element]:
        return [condition for condition in self.conditions if _score(condition) > 0]

    @cached_property
    def _scores(self) -> dict[tuple[str, str], Decimal]:
        """By response and option."""
        scores = {}
        for condition in self._scoring():
            # New Quizzes names its key, which need not be the option that earns the most.
            score = self._best if condition.get("correctanswer") == "Yes" else _score(condition)
            for test in condition.iterfind("conditionvar//varequal"):
                if not any(above.tag == "not" for above in test.iterancestors()):
                    scores[test.get("respident", ""), text_at(test, ".")] = score
        return scores

    def _options(self, response: Element) -> list[Answer]:
        labels = response.findall(".//response_label")
        name = response.get("ident", "")
        scores = [self._scores.get((name, label.get("ident", "")), ZERO) for label in labels]
        best = max(scores, default=ZERO) or FULL
        return [
            Answer(
                self.markup(label.findall(".//material")),
                score / best,
                self.feedback.get(f"{label.get('ident')}_fb", Markup()),
            )
            for label, score in zip(labels, scores, strict=True)
        ]

    def _number(self, condition: Element, original: Original) -> Answer:
        shown = [one.get("linkrefid", "") for one in condition.iterfind("displayfeedback")]
        own = (self.feedback.get(name, Markup()) for name in shown if name != "correct_fb")
        feedback = next(own, Markup())
        share = _score(condition) / self._best
        exact, low, high = (
            next(filter(None, (text_at(condition, f".//{tag}") for tag in tags)), "")
            for tags in (["varequal"], ["vargte", "vargt"], ["varlte", "varlt"])
        )
        if not (low or high):
            return Answer(Markup(digits(number(exact))), share, feedback)
        if any(condition.find(f".//{tag}") is not None for tag in ("vargt", "varlt")):
            original.note("importing.precision")
        # Canvas works the ends out in floating point: 0.30000000000000004.
        ends = [Decimal(f"{number(end):.14g}") for end in (low, high)]
        answer = between(min(ends), max(ends), share, feedback)
        if exact and number(exact) != number(answer.text.source):
            raise UserError("importing.lopsided")
        return answer

    def _read_formula(self, original: Original) -> None:
        found = self.element.find("itemproc_extension/calculated")
        formulas = [] if found is None else found.findall("formulas/formula")
        if found is None or not formulas:
            raise UserError("importing.no_key")
        sets = found.findall("var_sets/var_set")
        values = [{v.get("name"): text_at(v, ".") for v in one.iterfind("var")} for one in sets]
        variables = [
            Variable(
                one.get("name", ""),
                number(text_at(one, "min")),
                number(text_at(one, "max")),
                int(number(one.get("scale") or "0")),
                [number(stored.get(one.get("name"), "")) for stored in values],
            )
            for one in found.iterfind("vars/var")
        ]
        *earlier, last = (text_at(formula, ".") for formula in formulas)
        margin, is_relative, _ = text_at(found, "answer_tolerance", "0").partition("%")
        places = next(found.iterfind("formulas")).get("decimal_places") or "0"
        answer = Answer(
            Markup(last), FULL, Markup(), abs(number(margin)), digits=int(number(places))
        )
        if found.find("formulas[@scientific_notation='true']") is not None:
            raise UserError("importing.scientific")
        if is_relative or found.find("answer_tolerance[@margin_type='percent']") is not None:
            answer = answer._replace(tolerance=answer.tolerance / 100, tolerance_is="relative")
        keys = [number(text_at(one, "answer").replace("*10^", "e")) for one in sets]
        original.kind, original.answers = "number", [answer]
        original.calculated = Calculated("canvas", variables, earlier, keys)

    def _read_pairs(self, original: Original) -> None:
        pairs, offered = [], list[Answer]()
        for response in self.responses:
            offered = self._options(response)
            matches = [option.text for option in offered if option.share]
            if len(matches) != 1:
                raise UserError("importing.several_keys" if matches else "importing.no_key")
            pairs.append((self.markup(response.findall("material")), matches[0]))
        used = {match.source for _, match in pairs}
        spare = [(Markup(), one.text) for one in offered if one.text.source not in used]
        original.kind, original.pairs, original.shuffle = "matching", pairs + spare, True
        if len(self.feedback) > len(original.feedback):
            original.note("importing.pair_feedback")

    def _read_gaps(self, original: Original) -> None:
        """Each drop-down list stands in the text as its name in brackets."""
        source = original.text.source.replace(GAP, "")
        lists = {f"[{text_at(one, 'material/mattext')}]": one for one in self.responses}
        if len(lists) > MAX_PARTS:
            raise UserError("importing.many_parts", limit=MAX_PARTS)
        if not lists or any(source.count(name) != 1 for name in lists):
            raise other_type("multiple_dropdowns_question")
        names = sorted(lists, key=source.index)
        original.kind = "gaps"
        original.gaps = [Gap("choice", self._options(lists[name])) for name in names]
        for name in names:
            source = source.replace(name, GAP)
        original.text = original.text._replace(source=source)
        _read_sets_of_options(original)


def _read_sets_of_options(original: Original) -> None:
    """Our own export asks some select-all questions as one list of every set: "A, C"."""
    text, sets = original.text, original.gaps[0].answers
    listed = list(_LETTERED.finditer(text.source))
    keys = [read_marks(one.text.source) for one in sets if one.share]
    if not original.gaps[1:] and len(sets) == 2 ** len(listed) - 1 > 1 and keys and keys[0]:
        original.kind, original.shuffle = "select-all", False
        original.text = text._replace(source=text.source[: listed[0].start()])
        original.answers = [
            Answer(text._replace(source=found[1]), FULL if place in keys[0].places else ZERO)
            for place, found in enumerate(listed)
        ]
        original.note("importing.weights")


def _is_html(mattext: Element) -> bool:
    return "html" in mattext.get("texttype", "")


def _score(condition: Element) -> Decimal:
    score = condition.find("setvar")
    if score is None or score.get("action", "Set") not in ("Set", "Add"):
        return ZERO
    return number(score.text or "0")


def _ticked(options: list[Answer]) -> list[Answer]:
    """In Canvas a wrong tick costs as much as a right one earns."""
    share = FULL / max(sum(1 for option in options if option.share), 1)
    return [option._replace(share=share if option.share else -share) for option in options]
