"""A page of the answer sheet that scans, as SVG."""

from html import escape

from ...paper import answer_sheet
from ..printing.nodes import Bubbles, Drawing, Frame, Label, QrCode, Shape

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def drawing(page: Drawing) -> str:
    shapes = "".join([_shape(shape) for group in page.groups for shape in group])
    view = f"-1 -1 {answer_sheet.WIDTH + 2:g} {answer_sheet.HEIGHT + 2:g}"
    return f'<svg class="drawn" viewBox="{view}">{shapes}</svg>\n'


def _shape(shape: Shape) -> str:
    match shape:
        case Frame(box, is_tinted):
            return _rect(*box, ' class="tinted"' * is_tinted)
        case Label(x, y, text, size, align, style):
            look = f'font-size="{size:.2f}" text-anchor="{_ANCHORS[align]}" class="{style}"'
            return f'<text x="{x:g}" y="{y:g}" {look}>{escape(text)}</text>'
        case Bubbles(x, y, letters, is_round):
            size = answer_sheet.BUBBLE if is_round else answer_sheet.SQUARE
            rounding = f' rx="{size / 2}"' * is_round
            centres = [x + i * answer_sheet.PITCH_X for i in range(len(letters))]
            return "".join(
                _rect(at - size / 2, y - size / 2, size, size, rounding)
                + f'<text x="{at:g}" y="{y + 0.9:g}" class="letter">{letter}</text>'
                for at, letter in zip(centres, letters, strict=True)
            )
        case QrCode(box, modules, path):
            place = f"translate({box.x:g} {box.y:g}) scale({box.width / modules:g})"
            return f'<path transform="{place}" d="{path}"/>'


def _rect(x: float, y: float, width: float, height: float, look: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"{look}/>'
