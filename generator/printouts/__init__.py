"""What R and scikit-learn print, character for character, from numbers that are given.

Each kind is a schema of keys with a `lines` method. Like `figures`, this package only lays out.

The layout is that of R 4.2.2 at its default width of 80, with tabs as spaces and no spaces at the
ends of lines.
"""

from importlib import import_module
from typing import Any

from ..document.tree import Figure, Preformatted
from ..errors import UserError, unknown

__all__ = ["KINDS", "printout"]

# The module and the class of each.
KINDS = {
    "lm": ("models", "Linear"),
    "glm": ("models", "Logistic"),
    "anova": ("models", "Anova"),
    "aov": ("models", "Aov"),
    "step": ("models", "Step"),
    "test": ("summaries", "Test"),
    "prcomp": ("summaries", "Components"),
    "summary": ("summaries", "Summary"),
    "matrix": ("summaries", "Matrix"),
    "classification_report": ("summaries", "ClassificationReport"),
}


def printout(kind: str, data: dict[str, Any]) -> Preformatted:
    from ..figures.schema import read

    if kind not in KINDS:
        raise unknown("printout", kind, KINDS)
    module, name = KINDS[kind]
    schema = getattr(import_module(f".{module}", __name__), name)
    try:
        given = read(Figure(kind, data, ""), schema)
    except UserError as error:
        raise UserError("output.invalid", kind=kind, problem=error.values["problem"]) from None
    prompt = [f"> {given.command}"] if given.command else []
    text = "\n".join(line.expandtabs().rstrip() for line in [*prompt, *given.lines()])
    return Preformatted(tuple(text.strip("\n").split("\n")))
