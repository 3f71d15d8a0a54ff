"""The study site's icon for the home screen: a tick."""

from io import BytesIO

from ...figures.marks import ACCENT, WHITE

SIZES = (180, 192, 512)  # pixels: an iPhone's, and the two that Android asks for

# As shares of the side. It keeps to the middle, which no phone's mask cuts off.
_TICK = ((0.30, 0.52), (0.44, 0.66), (0.71, 0.36))
_STROKE = 0.09
_DRAWN = 1024  # pixels. Scaling down smooths the edges.


def icon(size: int) -> bytes:
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (_DRAWN, _DRAWN), ACCENT)
    pen, points = ImageDraw.Draw(picture), [(x * _DRAWN, y * _DRAWN) for x, y in _TICK]
    pen.line(points, WHITE, round(_STROKE * _DRAWN))
    for point in points:
        pen.circle(point, _STROKE * _DRAWN / 2, WHITE)
    buffer = BytesIO()
    picture.resize((size, size), Image.Resampling.BOX).quantize(16).save(buffer, "png")
    return buffer.getvalue()
