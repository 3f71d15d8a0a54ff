"""A calculation: named formulas in order, and the mistakes that replace some of them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import structs

from ..formula.syntax import Expr, names, parse, replace
from .schema import FileSpec, Input, Mistake, Need, StepSpec, Text, ours


class Calculation:
    def __init__(
        self, name: str, topic: str, spec: FileSpec, parents: Sequence["Calculation"]
    ) -> None:
        self.id, self.topic, self.spec = name, topic, spec
        self.inputs: dict[str, Input] = {}
        self.steps: dict[str, StepSpec] = {}
        self.mistakes: dict[str, Mistake] = {}
        self.words: dict[str, Text] = {}
        self.needs: tuple[Need, ...] = ()
        self.note: Text = spec.note or next((p.note for p in parents if p.note), "")
        for parent in parents:
            self.inputs |= parent.inputs
            self.steps |= parent.steps
            self.mistakes |= parent.mistakes
            self.words |= parent.words
            self.needs += tuple(need for need in parent.needs if need not in self.needs)
        own = spec.inputs
        self.inputs |= own if isinstance(own, dict) else dict.fromkeys(own, Input())
        self.steps |= spec.steps
        self.mistakes = {k: v for k, v in self.mistakes.items() if k not in spec.drop}
        for key, mistake in spec.mistakes.items():
            self.mistakes[key] = _amended(self.mistakes.get(key, Mistake()), mistake)
        self.words |= spec.words
        self.needs += spec.needs
        self.answer = "" if spec.readings else spec.answer.step or next(reversed(self.steps), "")
        # Questions print it ("Find the …"), so it is never the file's name.
        self.title: Text = spec.title or self.describe(self.answer).label or ours("files.answer")

    @cached_property
    def formulas(self) -> dict[str, Expr]:
        return {name: parse(str(step.formula)) for name, step in self.steps.items()}

    def formulas_with(self, mistakes: Sequence[str]) -> dict[str, Expr]:
        """The steps as done by someone who makes those mistakes."""
        formulas = dict(self.formulas)
        misread: dict[str, Expr] = {}
        for mistake in mistakes:
            for name, source in self.mistakes[mistake].instead.items():
                if name in self.inputs:
                    misread[name] = parse(str(source))
                else:  # A step's own name stands for its right formula, as in "1 - auc".
                    formulas[name] = replace(parse(str(source)), {name: self.formulas[name]})
        return {name: replace(f, misread) for name, f in formulas.items()} if misread else formulas

    def leading_to_answer(self, formulas: dict[str, Expr]) -> list[str]:
        """The inputs and steps on which the answer depends, in order. With no answer, all."""
        needed = {self.answer} if self.answer else set(formulas)
        for name in reversed(formulas):
            if name in needed:
                needed.update(names(formulas[name]))
        return [name for name in (*self.inputs, *formulas) if name in needed]

    def describe(self, name: str) -> Input | StepSpec:
        """What carries the symbol and the label of a name."""
        return self.inputs.get(name) or self.steps.get(name) or Input()

    def mistake_name(self, mistake: str) -> Text:
        return self.mistakes[mistake].name or mistake.replace("_", " ")


def _amended(inherited: Mistake, own: Mistake) -> Mistake:
    """An inherited mistake keeps each key that the extending file does not set."""
    changes = {key: value for key, value in structs.asdict(own).items() if value}
    return structs.replace(inherited, **changes)
