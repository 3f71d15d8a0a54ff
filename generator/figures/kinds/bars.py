"""Named values as bars, in one series or two."""

from ..captions import legend, noted
from ..marks import Drawing, swatch
from ..rows import FILLS, MOST_ROWS, bar_rows
from ..schema import Name, Numbers, Schema, Size
from ..text import name


class Data(Schema, frozen=True):
    names: list[Name]
    values: Numbers
    second: Numbers | None = None
    numbers: bool = True
    up_to: Size = 0
    highlight: int | None = None
    x_name: str = ""
    values_name: str | None = None
    second_name: str | None = None

    def check(self) -> None:
        self.same_length("names", "values", "second")


def draw(data: Data) -> Drawing:
    names = [name(value) for value in data.names[:MOST_ROWS]]
    series = [values[:MOST_ROWS] for values in (data.values, data.second) if values]
    key = Drawing("", 8)
    if data.second:
        key = legend(
            (swatch(FILLS[0]), data.word("first_series", data.values_name)),
            (swatch(FILLS[1]), data.word("second_series", data.second_name)),
        )
    body, height = bar_rows(
        names,
        series,
        top=key.height,
        axis=data.x_name,
        numbered=data.numbers,
        reach=data.up_to,
        only=data.highlight,
    )
    return noted(Drawing(key.body + body, height), "first", len(names), len(data.names), data.lang)
