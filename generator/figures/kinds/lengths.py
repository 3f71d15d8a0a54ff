"""Each absolute error as the length of a bar."""

from ..captions import noted
from ..marks import Drawing
from ..rows import MOST_ROWS, bar_rows
from ..schema import Numbers, Schema, Size
from ..text import number


class Data(Schema, frozen=True):
    errors: Numbers
    up_to: Size = 0
    x_name: str | None = None


def draw(data: Data) -> Drawing:
    errors = data.errors[:MOST_ROWS]
    drawing = bar_rows(
        [f"|{number(error)}|" for error in errors],
        [[abs(error) for error in errors]],
        top=8,
        axis=data.word("absolute_error", data.x_name),
        numbered=True,
        reach=data.up_to,
    )
    return noted(drawing, "first", len(errors), len(data.errors), data.lang)
