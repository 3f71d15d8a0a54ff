"""The few WordprocessingML elements of which every page is made. Lengths are in twips."""

import re
from collections.abc import Iterable, Sequence

_SPECIAL = re.compile('[&<>"\0-\x1f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}

TAB = "<w:r><w:tab/></w:r>"
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="ECECEC"/>'


def escape(text: str) -> str:
    """Safe in an element or an attribute. What XML cannot hold becomes a space."""
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], " "), text)


def run(text: str, style: str = "", direct: str = "") -> str:
    look = (f'<w:rStyle w:val="{style}"/>' if style else "") + direct
    look = f"<w:rPr>{look}</w:rPr>" if look else ""
    return f'<w:r>{look}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(style: str, runs: str = "", keep: bool = False, direct: str = "") -> str:
    """`keep` holds it on the page of whatever comes next."""
    kept = "<w:keepNext/>" if keep else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{kept}{direct}</w:pPr>{runs}</w:p>'


def cell(paragraphs: str, shaded: bool = False) -> str:
    look = f'<w:tcPr>{_SHADED if shaded else ""}<w:vAlign w:val="center"/></w:tcPr>'
    return f"<w:tc>{look}{paragraphs}</w:tc>"


def row(cells: Iterable[str], height: int = 0, is_head: bool = False, whole: bool = True) -> str:
    look = "<w:cantSplit/>" * whole + f'<w:trHeight w:val="{height}"/>' * bool(height)
    return f"<w:tr><w:trPr>{look}{'<w:tblHeader/>' * is_head}</w:trPr>{''.join(cells)}</w:tr>"


def table(
    style: str, widths: Sequence[float], rows: Iterable[str], indent: int = 0, keep: bool = False
) -> str:
    """With a thin paragraph after it, without which Word would merge it with the next table."""
    columns = "".join(f'<w:gridCol w:w="{round(width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/>'
        f'<w:tblW w:w="{sum(map(round, widths))}" w:type="dxa"/>'
        f'<w:tblInd w:w="{indent}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>{paragraph('Spacer', keep=keep)}"
    )
