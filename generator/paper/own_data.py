"""Questions on a user's own data: samples of its rows take the place of drawn numbers."""

import csv
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path

from msgspec.structs import replace

from .. import notices
from ..bank.calculation import Calculation
from ..bank.sources import Source, Story
from ..errors import UserError
from ..formula.limits import TooSlowError
from ..formula.numbers import is_number
from ..solver import classes
from ..solver.classes import LABELS, counts_classes
from ..solver.columns import Columns, headers_of, read_columns, read_data, tell_what_was_read
from ..solver.headers import UnmatchedColumnError, places_of, row_inputs
from ..solver.typed_inputs import labels_of
from ..spreadsheets import Sheet
from ..spreadsheets.delimited import COMMAS
from .data_stories import on_counts, on_rows, with_enough_digits


class _UnsuitedError(UserError):
    """The data make no question on one calculation, though they may on others."""


def on_own_data(
    sources: Sequence[Source],
    path: Path,
    chosen: Mapping[str, str],
    one_topic: bool,
    positive: str | int | None = None,
) -> list[Source]:
    """One question for each calculation among `sources` that the file's columns suit.

    With `one_topic`, only those of the first topic that has any.
    """
    return _tried(sources, path, chosen, one_topic, positive)[0]


def needed_part(
    sources: Sequence[Source], path: Path, chosen: Mapping[str, str], positive: str | None
) -> bytes:
    """A CSV file that gives the same questions. Other columns, which may be names, are empty."""
    with notices.listening(lambda _: None):
        return _tried(sources, path, chosen, False, positive)[1].columns_read()


def _tried(
    sources: Sequence[Source],
    path: Path,
    chosen: Mapping[str, str],
    one_topic: bool,
    positive: str | int | None,
) -> tuple[list[Source], "_Data"]:
    stories: dict[str, Story] = {}
    for source in sources:
        if isinstance(source, Story):  # The last of a calculation's stories stands for them all.
            earlier = stories[source.skill].kinds if source.skill in stories else ()
            kinds = tuple(dict.fromkeys((*source.kinds, *earlier)))
            stories[source.skill] = replace(source, kinds=kinds)
    usable = [
        s for s in stories.values() if row_inputs(s.calculation) or counts_classes(s.calculation)
    ]
    if not usable:
        raise UserError("data.no_calculation")
    sheet = read_data(path, [story.calculation for story in usable], chosen)
    data = _Data(sheet, chosen, None if positive is None else str(positive))
    if any(counts_classes(story.calculation) for story in usable) and data.are_classes():
        # Predicted classes are neither amounts for the MSE nor scores for the AUC.
        usable = [story for story in usable if not data.takes_predictions(story.calculation)]
        usable.sort(key=lambda story: not counts_classes(story.calculation))
    found: list[Source] = []
    unsuited: list[UserError] = []
    for story in usable:
        if one_topic and found and story.topic != found[0].topic:
            continue
        try:
            found.append(data.retold(story))
        except (UnmatchedColumnError, _UnsuitedError) as error:
            unsuited.append(error)
    if not found:
        raise next((e for e in unsuited if isinstance(e, _UnsuitedError)), unsuited[0])
    data.tell()
    asked = {source.skill for source in found}
    left_out = dict.fromkeys(source.skill for source in sources if source.skill not in asked)
    if left_out and not one_topic:
        notices.warn("data.not_asked", names=", ".join(left_out))
    return found, data


class _Data:
    """A file's columns, each read once however many calculations take them."""

    def __init__(self, sheet: Sheet, chosen: Mapping[str, str], positive: str | None) -> None:
        self.sheet, self.chosen, self.positive = sheet, chosen, positive
        self._read: dict[str, Columns] = {}
        self._used: dict[str, list[int]] = {}
        self._notices: dict[str, notices.Notice] = {}

    def _columns(self, calculation: Calculation) -> Columns:
        inputs = row_inputs(calculation)
        if (key := repr(inputs)) not in self._read:
            self._read[key] = read_columns(self.sheet, calculation, list(inputs), self.chosen)
        return self._read[key]

    def are_classes(self) -> bool:
        """Whether the actual and predicted values are words, or just two numbers."""
        with suppress(UserError):
            labels = {x for column in self._columns(LABELS).values.values() for x in column}
            words = [x for x in labels if not is_number(labels_of([x])[0])]
            return len(labels) <= 2 or 2 * len(words) > len(labels) or self.positive is not None
        return False

    def takes_predictions(self, calculation: Calculation) -> bool:
        """Whether the column of predicted classes would be one of its own inputs."""
        predicted = self._columns(LABELS).places["predicted"]
        with suppress(UnmatchedColumnError):
            inputs = row_inputs(calculation)
            return predicted in [places_of(self.sheet, calculation, k, self.chosen) for k in inputs]
        return False

    def retold(self, story: Story) -> Story:
        """The story's sizes and difficulties, without its setting."""
        calculation, said = story.calculation, list[notices.Notice]()
        with notices.listening(said.append):
            columns = self._columns(LABELS if counts_classes(calculation) else calculation)
            try:
                if counts_classes(calculation):
                    actual, predicted = columns.values.values()
                    counted = classes.confusion(calculation, actual, predicted, self.positive)
                    retold = on_counts(story, counted)
                else:
                    headers = {
                        name: headers_of(self.sheet, some) for name, some in columns.places.items()
                    }
                    retold = on_rows(story, columns, headers, self.positive)
                retold = with_enough_digits(retold, self.sheet.path)
            except TooSlowError:
                raise
            except UserError as error:
                raise _UnsuitedError(error.key, **error.values) from None
        for name, places in columns.places.items():
            if places not in self._used.values():
                self._used[name] = places
        self._notices |= {str(notice): notice for notice in said}
        return retold

    def columns_read(self) -> bytes:
        read = {p for one in self._read.values() for some in one.places.values() for p in some}
        mark = next(mark for mark, comma in COMMAS.items() if comma == self.sheet.comma)
        text = StringIO()
        text.write(f"sep={mark}\r\n")
        writer = csv.writer(text, delimiter=mark, quoting=csv.QUOTE_ALL)
        writer.writerow(self.sheet.header.cells)
        for row in self.sheet.rows:
            writer.writerow(cell if place in read else "" for place, cell in enumerate(row.cells))
        return text.getvalue().encode("utf-8-sig", "replace")

    def tell(self) -> None:
        """Only of what the questions use, and each thing once."""
        tell_what_was_read(self.sheet, self._used)
        for notice in self._notices.values():
            (notices.warn if notice.is_warning else notices.tell)(notice.key, **notice.values)
