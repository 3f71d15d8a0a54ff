"""Fits an exam's key, with a row for each version, onto pages in the largest type."""

from collections.abc import Iterator
from math import ceil

from ...figures.glyph_widths import text_width
from .fitting import KEY_ROW, batched
from .nodes import BodyNode, KeyBand, PageBreak

# What is left of A4's width and of Letter's height, in points, under the key's heading.
WIDTH, _HEIGHT = 510, 630
_TITLE_LINE, _TITLE_WIDTH = 19, 24  # points down and ems across, for each further line of it
_ROWS, _ACROSS = 62, 30  # Two bands of 30 versions, each under a row of labels.
_SMALLEST_TYPE, _LARGEST_TYPE = 6, 11


def most_versions(questions: int) -> int:
    """On one sheet. A page holds at least 30 versions of 60 options' marks."""
    return max(30, _ROWS // ceil(questions / _ACROSS) - 1)


def laid_out(rows: list[list[str]], title: str, details: str) -> list[BodyNode]:
    """The first row and column are the labels. The heading's texts take room from every page."""
    height = _HEIGHT - _TITLE_LINE * (text_width(title) // _TITLE_WIDTH)
    height -= _TITLE_LINE * ceil(text_width(details) / (2 * _TITLE_WIDTH))
    body: list[BodyNode] = []
    for places in batched(range(1, len(rows[0])), _ROWS // len(rows) * _ACROSS):
        for bands in _pages(rows, places, height):
            body += [PageBreak()] * bool(body) + [*bands]
    return body


def _pages(rows: list[list[str]], places: range, height: float) -> Iterator[list[KeyBand]]:
    """Those columns in the largest type that fits one page or, if that is too small, on more."""
    layouts = (_bands(rows, places, across, height) for across in (10, 15, 20, 25, 30, 5))
    best = max(layouts, key=lambda bands: bands[0].size)
    if best[0].size >= _SMALLEST_TYPE or len(places) == 1:
        yield best
    else:
        for half in batched(places, ceil(len(places) / 2)):
            yield from _pages(rows, half, height)


def _bands(rows: list[list[str]], places: range, across: int, height: float) -> list[KeyBand]:
    bands = []
    for run in batched(places, across):
        cells = [[row[0], *row[run.start : run.stop]] for row in rows]
        # At least two digits wide, so that the first band lines up with the others.
        widths = [max(map(text_width, ("10", *one))) + 0.5 for one in zip(*cells, strict=True)]
        bands.append((cells, widths))
    tall = len(bands) * (len(rows) + 1) * KEY_ROW
    wide = max(sum(widths) for _, widths in bands)
    size = max(int(2 * min(_LARGEST_TYPE, height / tall, WIDTH / wide)) / 2, 1)
    for _, widths in bands:  # Spread a full band across the page.
        spare = (WIDTH / size - sum(widths)) / across
        widths[1:] = [width + min(spare, 2.5) for width in widths[1:]]
    return [KeyBand(cells, widths, size) for cells, widths in bands]
