"""A run of pages with its own columns, footer and numbering. Lengths are in twips."""

from typing import Literal, NamedTuple

from ..files import Page

MARGIN, GUTTER = 794, 454
PAGE_WIDTH = 11906 - 2 * MARGIN  # on A4, the narrower paper
COLUMN_WIDTH = (PAGE_WIDTH - GUTTER) // 2
_SIZES = {"a4": (11906, 16838), "letter": (12240, 15840)}


class Section(NamedTuple):
    content: str
    start: Literal["nextPage", "oddPage", "continuous"] = "nextPage"
    stamp: str = ""  # For the footer. With one, pages are numbered from 1 again.
    columns: int = 1
    margin: int = 950  # above and below

    def properties(self, page: Page, footer: str) -> str:
        width, height = _SIZES[page]
        side = (width - PAGE_WIDTH) // 2  # So that tables and tabs suit either paper.
        return (
            "<w:sectPr>"
            + (f'<w:footerReference w:type="default" r:id="{footer}"/>' if footer else "")
            + f'<w:type w:val="{self.start}"/><w:pgSz w:w="{width}" w:h="{height}"/>'
            f'<w:pgMar w:top="{self.margin}" w:right="{side}" w:bottom="{self.margin}" '
            f'w:left="{side}" w:header="400" w:footer="450" w:gutter="0"/>'
            + ('<w:pgNumType w:start="1"/>' if self.stamp else "")
            + f'<w:cols w:num="{self.columns}" w:sep="1" w:space="{GUTTER}"/></w:sectPr>'
        )
