"""Makes a template of a calculated question: its formula as a calculation, and a draw for it.

Moodle centres a tolerance on the unrounded key and we on the printed one, so its ends may move by
half a unit of the last place. Our arithmetic is exact, where PHP's is in floating point:
floor(0.29 * 100) is 29 here, and 28 in Moodle. Canvas stores its keys, and a question is left out
if any differs. Significant figures become as many decimals as the smallest stored key needs.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from html import unescape
from itertools import combinations

from ..document.text import plain
from ..document.tree import Blocks, Formula, Paragraph
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import CHANCE, Values, evaluate
from ..formula.limits import MAX_LENGTH
from ..formula.numbers import Number, exact, fixed, magnitude, rounded, settled, terminates
from ..formula.syntax import names, parse
from ..wording import PLACEHOLDER, say
from . import toml
from .fixed import general_feedback, is_right, language_of, note_other_credit, only_key, with_unit
from .formulas import Translator
from .lines import one_line
from .markdown import line_markdown, markdown, slot
from .model import Answer, Markup, Original, Variable, digits
from .rich_text import TextReader

MAX_VARIABLES = 40
MAX_SETS = 200  # of stored values; Moodle keeps 100, and Canvas 200

_PI = "3.141592653589793"  # As PHP and JavaScript have it.
_MOST_PLACES = 10
_SAMPLE = 100  # draws from the ranges, to compare with the stored sets
_BY_CHANCE = 0.05
_EXPRESSION = re.compile(r"\{=([^{}]*(?:\{[^{}]+\}[^{}]*)*+)\}")
_NEEDS_OPTIONS = re.compile(
    r"(?i)\b(following|these|below|options?|select|choose|pick)\b|다음 중|고르|선택|보기"
)


def number_question(original: Original, reader: TextReader) -> Original | None:
    """A calculated choice as a number to work out, if its options differ only in one formula."""
    found = [_EXPRESSION.split(answer.text.source) for answer in original.answers]
    if original.kind != "choice" or any(len(pieces) != 3 for pieces in found):
        return None
    frames = {
        plain(one_line(reader.blocks(answer.text._replace(source=f"{before}@{after}"))))
        for answer, (before, _, after) in zip(original.answers, found, strict=True)
    }
    unit = re.fullmatch(r"(\W?)@ ?([^\s\d{@]{0,12}\d?)", frames.pop()) if len(frames) == 1 else None
    if not unit or unit[1] in ("-", "−", "<", ">") or _NEEDS_OPTIONS.search(original.text.source):
        return None
    only_key(original)
    original.note("importing.asked_as_number")
    answers = [
        answer._replace(text=Markup(unescape(pieces[1])), tolerance_is="rounding")
        for answer, pieces in zip(original.answers, found, strict=True)
    ]
    answers.sort(key=lambda answer: not is_right(answer))
    return replace(original, kind="number", answers=answers, unit=unit[1] or unit[2].rstrip("."))


def with_first_values(original: Original) -> Original:
    """For options that no template can hold: as Moodle asks it with its first set of values."""
    template = _Template(original)
    if not template.stored:
        raise UserError("importing.no_values")
    values = template.stored[0]

    def filled(markup: Markup, answer: Answer | None = None) -> Markup:
        def value_of(formula: str) -> str:
            value = evaluate(parse(formula), values)
            if not all(evaluate(parse(one), values) for one in template.translator.conditions):
                raise UserError("importing.other_result")
            if answer is None:
                return digits(Decimal(f"{float(value):.14g}"))
            places = _places_shown(answer, value)
            return (
                fixed(value, places)
                if places >= 0
                else fixed(rounded(value / 10**-places, 0) * 10**-places, 0)
            )

        return template.substituted(
            markup, value_of, lambda name: digits(Decimal(fixed(values[name], 20)))
        )

    original.note("importing.one_set")
    return replace(
        original,
        text=filled(original.text),
        answers=[
            one._replace(text=filled(one.text, one), feedback=filled(one.feedback, one))
            for one in original.answers
        ],
        feedback={outcome: filled(said) for outcome, said in original.feedback.items()},
        calculated=None,
    )


def template_text(original: Original, reader: TextReader, top: toml.Table) -> str:
    """The whole file, whose first keys are `top`."""
    return _Template(original).text(reader, top)


def _clamped(places: int) -> int:
    """A number of decimals that a question file allows."""
    return min(max(places, 0), _MOST_PLACES)


def _places_shown(answer: Answer, value: Number) -> int:
    wanted = min(max(answer.digits, 0), 15)
    if not answer.digits_are_significant:
        return wanted
    return wanted - 1 - magnitude(value) if value else 0


class _Template:
    def __init__(self, original: Original) -> None:
        assert original.calculated
        self.original, self.source, self.lang = original, original.calculated, language_of(original)
        variables = self.source.variables
        if len(variables) > MAX_VARIABLES:
            raise UserError("importing.many_variables", limit=MAX_VARIABLES)
        self.translator = Translator(self.source.program, (one.name for one in variables))
        self.variables = {self.translator.names[one.name]: one for one in variables}
        count = min([MAX_SETS, *(len(one.stored) for one in variables)]) if variables else 0
        self.stored: list[Values] = [
            {"pi": exact(_PI)}
            | {name: exact(digits(one.stored[place])) for name, one in self.variables.items()}
            for place in range(count)
        ]
        self.shown: dict[str, str] = {}  # The name of each formula whose value a text prints.

    def substituted(
        self, markup: Markup, of_formula: Callable[[str], str], of_name: Callable[[str], str]
    ) -> Markup:
        """As Moodle and Canvas do it: in the markup, whatever surrounds the name."""
        source = re.sub("[\ue010\ue011]", "", markup.source)
        if self.source.program == "moodle":
            source = _EXPRESSION.sub(
                lambda found: of_formula(self.translator.translated(unescape(found[1]))), source
            )
        for name, variable in self.variables.items():
            theirs = variable.name
            forms = (
                [f"{{{theirs}}}"]
                if self.source.program == "moodle"
                else [f"[{theirs}]", f"`{theirs}`"]
            )
            for form in filter(source.__contains__, forms):
                source = source.replace(form, of_name(name))
        return markup._replace(source=source)

    def _with_slots(self, markup: Markup, answer: Answer | None = None) -> Markup:
        def slot_for(formula: str) -> str:
            if answer and not answer.digits_are_significant:
                formula = f"round({formula}, {_clamped(answer.digits)})"
            if formula not in self.shown:
                self.shown[formula] = self.translator.add_name(f"shown {len(self.shown) + 1}")
            return slot(self.shown[formula])

        filled = self.substituted(markup, slot_for, slot)
        if re.search(r"\{\{ +\w|\w +\}\}", filled.source) and PLACEHOLDER.search(filled.source):
            raise UserError("importing.double_braces")
        return filled

    def text(self, reader: TextReader, top: toml.Table) -> str:
        original = self.original
        key, wrongs = self._answers()
        steps = dict(map(self._step, self.source.earlier))
        formula = self._step(key.text.source)[1]
        if not self.variables:
            raise UserError("importing.no_values")
        ask = reader.blocks(self._with_slots(original.text))
        if not ask:
            raise UserError("importing.no_text")
        feedback = {when: self._with_slots(said) for when, said in original.feedback.items()}
        said = general_feedback(replace(original, feedback=feedback), reader)
        said += reader.blocks(self._with_slots(key.feedback, key), is_needed=False)
        mistakes = [self._mistake(one, place, reader) for place, one in enumerate(wrongs, 1)]

        def worked(values: Values) -> Values:
            values = dict(values)
            for name, step in (*steps.items(), ("result", formula)):
                values[name] = evaluate(parse(step), values)
            if not all(evaluate(parse(one), values) for one in self.translator.conditions):
                raise UserError("importing.negative_remainder")
            return values

        try:
            stored = list(map(worked, self.stored))
        except UserError as error:
            raise UserError("importing.stored_fails", problem=error) from None
        self._compare_with_stored_keys(key, stored)
        sample = list(self._sample(worked))
        uses_ranges = bool(sample) and not self._were_chosen(stored, sample)
        if not (uses_ranges or stored):
            raise UserError("importing.no_values")
        results = [values["result"] for values in stored or sample]
        places, tolerance = self._format(key, results)
        drawn = [*results, *(values["result"] for values in sample if uses_ranges)]
        require, last = list(self.translator.conditions), "result"
        if not places and not all(terminates(value, 0) for value in drawn):
            steps["unrounded"], formula, last = formula, "round(unrounded)", "unrounded"
        if uses_ranges and tolerance is not None and self.source.program == "moodle":
            require += filter(None, [self._fits_tolerance(last, places, key)])
        if uses_ranges and stored:
            original.note("importing.from_ranges")
        draws = self._ranges() if uses_ranges else self._stored_sets()
        replaced = [instead for _, instead, _ in mistakes]
        used = {
            n
            for one in (*steps.values(), formula, *self.shown, *replaced)
            for n in names(parse(one))
        }
        inputs: toml.Table = {name: {"sym": _symbol(name)} for name in self.variables}
        inputs |= {"pi": {"sym": r"\pi", "default": _PI}} if "pi" in used else {}
        inputs |= {name: {"default": one} for one, name in self.shown.items()}
        is_percent = original.unit == "%"
        answer = {"decimals": places, "tolerance": tolerance, "unit": "%" * is_percent}
        tables = [
            toml.table("", top | {"kinds": ["number"], "calculator": True, "answer": answer}),
            toml.table("", {"inputs": inputs}),
            *(
                toml.table(f"steps.{name}", {"is": step, "sym": _symbol(name) * (name != last)})
                for name, step in steps.items()
            ),
            toml.table("steps.result", {"is": formula, "say": self._line(said)}),
            *(
                toml.table(f"mistakes.{name}", {"instead": {last: instead}, **texts})
                for name, instead, texts in mistakes
            ),
            toml.table(
                "questions.main",
                {
                    "ask": markdown(
                        with_unit(ask, original) if original.unit and not is_percent else ask
                    ),
                    "show": [],
                    "draw": draws,
                    "require": require or None,
                },
            ),
        ]
        return "\n".join(tables)

    def _answers(self) -> tuple[Answer, list[Answer]]:
        """The key, and the formulas of mistakes. Moodle takes the first answer that matches."""
        answers = self.original.answers
        rights = [answer for answer in answers if is_right(answer)]
        if len(rights) != 1 or rights[0].text.source == "*":
            raise UserError("importing.several_keys" if rights else "importing.no_key")
        if answers[0] is not rights[0]:
            raise UserError("importing.hidden_key")
        note_other_credit(self.original)
        others = [
            one for one in answers[1:] if one.text.source not in ("*", answers[0].text.source)
        ]
        if any(one.feedback.source for one in answers[1:] if one not in others):
            self.original.note("importing.other_feedback")
        return answers[0], others

    def _step(self, line: str) -> tuple[str, str]:
        """In Canvas, a line may give its value a name for later lines."""
        named = (
            re.match(r"\s*([A-Za-z][\w.]*)\s*=(?!=)", line)
            if self.source.program == "canvas"
            else None
        )
        formula = self.translator.translated(line[named.end() :] if named else line)
        return self.translator.add_name(
            named[1] if named else f"line {len(self.translator.names)}"
        ), formula

    def _mistake(
        self, answer: Answer, place: int, reader: TextReader
    ) -> tuple[str, str, toml.Table]:
        said = reader.blocks(self._with_slots(answer.feedback, answer), is_needed=False)
        texts: toml.Table = {
            "name": say("importing.mistake", self.lang),
            "say": self._line(said),
            "alone": True,
        }
        return f"wrong_{place}", self.translator.translated(answer.text.source), texts

    def _line(self, blocks: Blocks) -> str:
        """A calculation's texts are single lines."""
        if not all(isinstance(block, Paragraph | Formula) for block in blocks):
            self.original.note("importing.feedback_line")
        return line_markdown(one_line(blocks))

    def _compare_with_stored_keys(self, key: Answer, stored: Sequence[Values]) -> None:
        half = exact(1) / (2 * 10 ** _clamped(key.digits))
        for values, theirs in zip(stored, self.source.stored_keys, strict=False):
            if settled(abs(values["result"] - exact(digits(theirs)))) > half:
                raise UserError("importing.other_result")

    def _ranges(self) -> dict[str, str]:
        return {name: _draw(variable) for name, variable in self.variables.items()}

    def _stored_sets(self) -> dict[str, str]:
        """As many as fit in a formula."""
        for count in range(len(self.stored), 0, -1):
            draws = {
                name: f"[{', '.join(map(digits, one.stored[:count]))}][stored_set]"
                for name, one in self.variables.items()
            }
            if max(map(len, draws.values())) <= MAX_LENGTH:
                break
        self.original.note("importing.stored_sets", count=count)
        return {"stored_set": f"integer(1, {count})", **draws}

    def _sample(self, worked: Callable[[Values], Values]) -> Iterator[Values]:
        chance = Chance("import")
        for _ in range(_SAMPLE):
            with suppress(UserError):
                drawn = {k: evaluate(parse(v), {CHANCE: chance}) for k, v in self._ranges().items()}
                yield worked(drawn | {"pi": exact(_PI)})

    def _were_chosen(self, stored: Sequence[Values], sample: Sequence[Values]) -> bool:
        """Whether the teacher picked or edited the stored values, so that the ranges will not do.

        They lie outside the ranges, or all share something that random ones would not by chance.
        """
        for name, one in self.variables.items():
            low, high = (exact(digits(end)) for end in sorted([one.low, one.high]))
            places = _clamped(one.decimals)
            if not all(low <= v[name] <= high and terminates(v[name], places) for v in stored):
                return True
        theirs, ours = (
            list(zip(*map(self._traits, some), strict=True)) for some in (stored, sample)
        )
        return any(
            all(held)
            and (sum(usually) / len(usually)) ** len(held) < _BY_CHANCE / len(self.variables)
            for held, usually in zip(theirs, ours, strict=False)
        )

    def _traits(self, values: Values) -> list[bool]:
        result = values["result"]
        inputs = [values[name] for name in self.variables]
        return [
            result > 0,
            0 <= result <= 1,
            terminates(result, 4),
            *(terminates(value, 0) for value in (result, *inputs)),
            *(test for a, b in combinations(inputs, 2) for test in (a <= b, a >= b)),
        ]

    def _format(self, key: Answer, results: Sequence[Number]) -> tuple[int, Decimal | str | None]:
        """The original's decimals, or more if its tolerance would not cover their rounding."""
        places = max(0, *(_places_shown(key, value) for value in results))
        tolerance = key.tolerance
        if key.tolerance_is == "geometric":
            self.original.note("importing.geometric")
            tolerance = round(tolerance / (1 + tolerance), 6)
        stated = (
            tolerance
            if key.tolerance_is == "absolute"
            else f"{digits(round(tolerance * 100, 10))}%"
        )
        if key.tolerance_is == "rounding":  # An option is right just as it is printed.
            return _clamped(places), None
        if self.source.program == "canvas":  # Its tolerance is around the rounded key, as ours is.
            return _clamped(places), stated if tolerance else tolerance
        for enough in range(_clamped(places), _MOST_PLACES + 1):
            if all(_is_covered(value, enough, key) for value in results):
                return enough, stated if tolerance else tolerance
        if places > _MOST_PLACES or tolerance:
            raise UserError("importing.tiny_key", limit=_MOST_PLACES)
        self.original.note("importing.no_tolerance")
        return places, None

    def _fits_tolerance(self, name: str, places: int, key: Answer) -> str:
        """A condition that keeps out values whose rounded key Moodle would mark wrong."""
        gap = f"abs({name} - round({name}, {places}))"
        if key.tolerance_is != "absolute":
            return f"{gap} <= {digits(key.tolerance)} * abs({name})"
        return f"{gap} <= {digits(key.tolerance)}" if 2 * key.tolerance * 10**places < 1 else ""


def _is_covered(value: Number, places: int, key: Answer) -> bool:
    """Whether any value of this size, rounded, is within the tolerance."""
    allowed = exact(digits(key.tolerance)) * (1 if key.tolerance_is == "absolute" else abs(value))
    return terminates(value, places) or bool(2 * allowed * 10**places >= 1)


def _draw(variable: Variable) -> str:
    places = _clamped(variable.decimals)
    step = Decimal(1).scaleb(-places)
    low, high = sorted([variable.low, variable.high])
    if variable.is_logarithmic and low > 0:
        ratio = f"({digits(high)} / {digits(low)})"
        return f"round({digits(low)} * {ratio} ** integer(0, 1, 0.001), {places})"
    low = (low / step).to_integral_value("ROUND_CEILING") * step
    return f"integer({digits(low)}, {digits(high)}{f', {digits(step)}' * bool(places)})"


def _symbol(name: str) -> str:
    if found := re.fullmatch(r"([A-Za-z])_?(\d*)", name):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else name
    return rf"\text{{{name.replace('_', ' ')}}}"
