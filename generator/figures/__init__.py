"""Figures as standalone SVG. Each kind is a module with a `Data` schema and a `draw` function.

Browsers, Typst and Word's PNG must agree, so only shapes, text and presentation attributes are
used. This package does geometry only: every statistic arrives as data.

A figure fits a phone or one column of an exam, and reads in black and white.
"""

from functools import cache
from importlib import import_module
from types import ModuleType

from ..document.tree import Figure
from ..errors import UserError
from .marks import document
from .schema import read

__all__ = ["KINDS", "svg", "validate"]

KINDS = (
    "errors",
    "squares",
    "lengths",
    "roc",
    "curves",
    "clusters",
    "dendrogram",
    "box",
    "network",
    "scatter",
    "bars",
    "matrix",
    "threshold",
    "lines",
    "histogram",
    "columns",
    "boxes",
    "violins",
    "stems",
    "pie",
    "treemap",
    "mosaic",
    "heatmap",
    "star",
    "parallel",
    "faces",
    "scatter_matrix",
    "map",
    "tails",
)


def svg(figure: Figure) -> str:
    """The figure as one `<svg>` element. Raises what `validate` raises."""
    kind = _module(figure.kind)
    return document(kind.draw(read(figure, kind.Data)), figure.alt)


def validate(figure: Figure) -> None:
    """Raise a `UserError` unless the figure can be drawn."""
    read(figure, _module(figure.kind).Data)


@cache
def _module(kind: str) -> ModuleType:
    if kind not in KINDS:
        raise UserError("figures.unknown_kind", name=kind, known=", ".join(KINDS))
    return import_module(f".kinds.{kind}", __name__)
