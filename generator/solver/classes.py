"""Class labels, as a user has them: which is positive, and the confusion matrix that they make.

Of two classes that no name decides, and that are equally common, the later by name is positive.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from gmpy2 import mpq

from .. import notices
from ..bank.calculation import Calculation
from ..bank.schema import FileSpec, Input, Text
from ..document.markdown import escape
from ..errors import UserError
from ..formula.evaluate import Values
from ..formula.functions.lists import letters
from ..formula.numbers import Value, is_number, is_whole
from .display import as_given
from .inputs import InputError, InputName, input_named
from .typed_inputs import labels_of, read_input, read_inputs

CELLS = ("tp", "fn", "fp", "tn")
MAX_CLASSES = 100


def _labels(en: str, ko: str, aliases: str) -> Input:
    return Input("labels", label={"en": en, "ko": ko}, aliases=tuple(aliases.split()))


# Never run. It lets the two lists of labels be named and read as any calculation's inputs are.
LABELS = Calculation(
    "",
    "",
    FileSpec(
        inputs={
            "actual": _labels(
                "Actual class",
                "실제 클래스",
                "actual_label true true_label true_class truth ground_truth observed label labels "
                "class target reference y y_true y_test 실제 실제값 실젯값 정답 레이블",
            ),
            "predicted": _labels(
                "Predicted class",
                "예측 클래스",
                "predicted_label prediction predictions pred forecast y_pred y_hat "
                "예측 예측값 예측_결과",
            ),
        }
    ),
    (),
)
_SCORED = Calculation("", "", FileSpec(inputs={"labels": Input("labels")}), ())
# Labels that say for themselves which side they are on. Any others are told apart by number.
_POSITIVE = re.compile(r"1|\+|y|yes|t|true|p|pos|positive|o|예|네|참|양성|유|있음")
_NEGATIVE = re.compile(r"0|-1|-|n|no|f|false|neg|negative|x|아니오|아니요|거짓|음성|무|없음")


class Confusion(NamedTuple):
    classes: tuple[str, ...]  # Of two, the positive one is first. "" stands for all the others.
    counts: tuple[tuple[int, ...], ...]  # A row for each actual class.

    def inputs(self, calculation: Calculation) -> Values:
        table = tuple(tuple(map(mpq, row)) for row in self.counts)
        if matrix := matrix_input(calculation):
            return {matrix: table}
        return dict(zip(CELLS, (*table[0], *table[1]), strict=True))

    def words(self) -> dict[str, Text]:
        """A working calls the rows of a matrix A, B, C. These print the classes in their place."""
        named = zip(letters(mpq(len(self.classes))), self.classes, strict=True)
        return {letter: escape(name[:40]) for letter, name in named if name}


def matrix_input(calculation: Calculation) -> str | None:
    return input_named(calculation, "confusion_matrix")


def counts_classes(calculation: Calculation) -> bool:
    """Whether it takes a confusion matrix, whole or cell by cell."""
    return calculation.inputs.keys() >= set(CELLS) or matrix_input(calculation) is not None


def scores_classes(calculation: Calculation) -> bool:
    """Whether its `labels` are 1 and 0, beside a score for each case."""
    inputs = calculation.inputs
    return "labels" in inputs and ("scores" in inputs or "probabilities" in inputs)


def with_classes_counted(
    calculation: Calculation, given: Mapping[str, Any], positive: str | None
) -> tuple[dict[str, Any], dict[str, Text]]:
    """The inputs, with class labels turned into what it takes; and the words for those classes."""
    if scores_classes(calculation):
        inputs = dict(given)
        for name in given:
            if input_named(calculation, name) == "labels":
                typed = read_input(_SCORED, "labels", given[name])
                inputs[name], _ = as_ones_and_zeros(typed, positive)
        return inputs, {}
    labels = {
        name: value
        for name, value in given.items()
        if input_named(LABELS, name) and not input_named(calculation, name)
    }
    if not (labels and counts_classes(calculation)):
        if positive is not None:
            raise UserError("data.no_classes")
        return dict(given), {}
    lists = read_inputs(LABELS, labels)
    if missing := [name for name in LABELS.inputs if name not in lists]:
        raise InputError("errors.missing_inputs", missing, id=calculation.id, names=missing[0])
    counted = confusion(calculation, lists["actual"], lists["predicted"], positive)
    inputs = counted.inputs(calculation)
    if twice := [name for name in given if input_named(calculation, name) in inputs]:
        raise InputError("errors.given_twice", name=InputName(twice[0]))
    others = {name: value for name, value in given.items() if name not in labels}
    return others | inputs, counted.words()


def confusion(
    calculation: Calculation,
    actual: Sequence[Value],
    predicted: Sequence[Value],
    positive: str | None,
) -> Confusion:
    """Counts the cases, and tells the user how the classes were taken."""
    if len(actual) != len(predicted):
        raise UserError(
            "errors.unequal", a="actual", m=len(actual), b="predicted", n=len(predicted)
        )
    (real, said), names = _keyed(actual, predicted)
    scores = [x for x in set(predicted) - set(actual) if is_number(x) and not is_whole(x)]
    if scores:
        raise UserError("data.scores_not_classes", classes=_listed(map(_text, sorted(scores))))
    if set(real).isdisjoint(said) and len(names) > 2:
        both = [_listed(names[key] for key in sorted(set(keys))) for keys in (real, said)]
        raise UserError("data.classes_differ", actual=both[0], predicted=both[1])
    if matrix_input(calculation):
        limit_classes(list(names.values()), MAX_CLASSES)
        notices.tell("data.classes_are", classes=_listed(names.values(), MAX_CLASSES))
        together = Counter(zip(real, said, strict=True))
        counts = tuple(tuple(together[a, b] for b in names) for a in names)
        return Confusion(tuple(names.values()), counts)
    chosen = _positive(names, real, positive)
    sides = Counter((a == chosen, b == chosen) for a, b in zip(real, said, strict=True))
    others = [name for key, name in names.items() if key != chosen]
    counts = tuple(tuple(sides[a, b] for b in (True, False)) for a in (True, False))
    return Confusion((names.get(chosen, chosen), others[0] if len(others) == 1 else ""), counts)


def as_ones_and_zeros(labels: Sequence[Value], positive: str | None) -> tuple[Value, str]:
    """1 for the positive class, and that class's name if the labels were not so already."""
    if positive is None and (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
        return tuple([mpq(label == 1) for label in labels]), ""
    [keys], names = _keyed(labels)
    chosen = _positive(names, keys, positive)
    return tuple([mpq(key == chosen) for key in keys]), names.get(chosen, chosen)


def limit_classes(names: Sequence[str], limit: int) -> None:
    if len(names) > limit:
        raise UserError(
            "data.too_many_classes", count=len(names), classes=_listed(names), limit=limit
        )


def _keyed(*columns: Sequence[Value]) -> tuple[list[list[str]], dict[str, str]]:
    """Each column with one key for each class, and each key's first spelling, in order.

    Yes and YES are one class, and so are 1 and 1.0. So are yes and 1, in different columns.
    """
    spelt = [{label: _key(label) for label in dict.fromkeys(column)} for column in columns]
    distinct = [set(keys.values()) for keys in spelt]
    if all(_are_sides(keys) for keys in distinct):
        first: dict[bool, str] = {}
        spelt = [
            {label: first.setdefault(_is_positive(key), key) for label, key in keys.items()}
            for keys in spelt
        ]
    names: dict[str, str] = {}
    for keys in spelt:
        for label, key in keys.items():
            names.setdefault(key, _text(label))
    keyed = [[keys[label] for label in column] for keys, column in zip(spelt, columns, strict=True)]
    return keyed, dict(sorted(names.items(), key=lambda item: _order(item[0])))


def _key(label: Value) -> str:
    return " ".join(_text(labels_of([label])[0]).casefold().split())


def _text(label: Value) -> str:
    return label if type(label) is str else as_given(label).text


def _order(key: str) -> tuple[bool, Value]:
    [label] = labels_of([key])
    return type(label) is str, label


def _is_positive(key: str) -> bool:
    return bool(_POSITIVE.fullmatch(key))


def _are_sides(keys: set[str]) -> bool:
    """Whether they are a yes and a no, or one of the two."""
    is_known = all(_is_positive(key) or _NEGATIVE.fullmatch(key) for key in keys)
    return is_known and len(set(map(_is_positive, keys))) == len(keys)


def _positive(names: Mapping[str, str], actual: Sequence[str], asked: str | None) -> str:
    """The key of the positive class. The user is always told which it is."""
    listed, is_guess = _listed(names.values()), False
    if asked is not None:
        if not asked.strip() or (chosen := _key(asked)) not in names:
            raise UserError("data.no_such_class", name=asked[:40], classes=listed)
    elif len(names) > 2:
        raise UserError("data.many_classes", count=len(names), classes=listed)
    elif said := _evident(list(names)):
        chosen = said
    elif len(names) == 1:
        raise UserError("data.one_class", classes=listed)
    else:
        chosen, is_guess = min(reversed(list(names)), key=actual.count), True
    name = names.get(chosen, chosen)
    other = next((text for key, text in names.items() if key != chosen), "CLASS")
    typed = other if re.fullmatch(r"[\w.+-]+", other) else f'"{other}"'
    if is_guess:
        notices.warn("data.positive_rarer", positive=name, other=other, typed=typed)
    else:
        notices.tell("data.positive_is", positive=name, other=other, typed=typed)
    return chosen


def _evident(keys: Sequence[str]) -> str | None:
    """The class that is positive by its name: yes beside no, or ill beside not ill."""
    if _are_sides(set(keys)):
        return next(filter(_is_positive, keys), "1")
    for key, other in permutations(keys, 2):
        if re.fullmatch(rf"(not|non|no|비|미)[-_ ]?{re.escape(key)}", other):
            return key
    return None


def _listed(names: Iterable[str], most: int = 6) -> str:
    texts = [name[:30] for name in names]
    return ", ".join(texts[:most]) + ", …" * (len(texts) > most)
