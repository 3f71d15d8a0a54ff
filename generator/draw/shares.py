"""Splits every calculation's possible data between real exams and the study site.

The site publishes its answers. Which side a set of numbers belongs to depends on those numbers
alone, so the two never meet, whatever the seed and whichever is made first.

Two sets of parts on different data may still pass through one value, such as a row of the t table.
"""

from hashlib import blake2b
from typing import Literal

from ..bank.calculation import Calculation
from ..formula.evaluate import Values, evaluate
from ..formula.functions.registry import cells
from ..formula.syntax import names, parse

Share = Literal["exams", "site", "any"]

SITE_ONE_IN = 4


def share_of(calculation: Calculation, drawn: Values) -> Share:
    """Never change this: sites that are already published rely on it.

    It ignores the calculation's id, so one table is on the same side for precision and for recall.
    """
    inputs = {name: drawn[name] for name in calculation.inputs if name in drawn}
    for name, spec in calculation.inputs.items():
        # One story may draw the very value that another leaves to the default.
        if name not in inputs and spec.default is not None:
            default = parse(str(spec.default))
            if all(used in inputs for used in names(default)):
                inputs[name] = evaluate(default, inputs)
    text = ";".join([",".join(map(str, cells(inputs[name]))) for name in sorted(inputs)])
    return "exams" if blake2b(text.encode(), digest_size=1).digest()[0] % SITE_ONE_IN else "site"
