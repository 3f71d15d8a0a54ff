"""`solve`."""

from typing import Any

from ..bank.search import calculation_named
from ..question.solution import Solution, solution, solved
from .arguments import Folders, language, open_bank


def solve(
    calculation: str,
    inputs: dict[str, Any] | None = None,
    /,
    *,
    got: str | float | None = None,
    decimals: int | None = None,
    lang: str = "en",
    bank: Folders = (),
    **named_inputs: Any,
) -> Solution:
    """Work a calculation on your own numbers. With `got`, also explain that wrong answer."""
    found = calculation_named(open_bank(bank), calculation)
    scope = solved(found, (inputs or {}) | named_inputs, language(lang), decimals)
    return solution(scope, None if got is None else str(got))
