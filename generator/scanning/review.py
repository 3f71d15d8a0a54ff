"""The doubts of a class, as the steps of the review screen: a question at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .intake import WRITTEN, Page
from .sheets import Sheet

Kind = Literal["student", "twins", "missing", "answer"]


class Step(NamedTuple):
    kind: Kind
    sheet: Sheet
    page: Page
    is_open: bool
    positions: Sequence[int] = ()  # The question in doubt, or those whose page is missing.

    @property
    def key(self) -> str:
        """It names the step in an address, and lasts while other steps are settled."""
        return f"{self.page.id}-{self.positions[0] if self.kind == 'answer' else self.kind}"

    @property
    def state(self) -> str:
        """What has been decided, by which a change in another tab shows."""
        if self.kind == "twins":
            return " ".join(page.id for page in self.rivals)
        if self.is_open:
            return "?"
        return repr([self.sheet.cells[i] for i in self.positions] or [*self.sheet.student])

    @property
    def rivals(self) -> list[Page]:
        """Of one student's pages, those of which only one can stay."""
        twins = self.sheet.twins
        repeated = [n for n, uses in Counter(p.sheet_page for p in twins).items() if uses > 1]
        return [page for page in twins if not repeated or page.sheet_page == min(repeated)]

    @property
    def rank(self) -> tuple[int, str]:
        """The answers to one version's written question come together, as they share a guide."""
        position = self.positions[0] if self.positions else None
        is_written = position is not None and self.page.ways[position] == WRITTEN
        is_by_version = is_written and self.kind == "answer"
        return self.sheet.group(position), self.sheet.version if is_by_version else self.kind


def steps(sheets: Sequence[Sheet]) -> list[Step]:
    """The settled ones too, so that the teacher can go back to them."""
    return sorted((step for sheet in sheets for step in _steps(sheet)), key=lambda step: step.rank)


def student_step(sheet: Sheet) -> Step:
    """Any sheet can be given to another student, in doubt or not."""
    return Step("student", sheet, sheet.pages[0], sheet.is_unknown)


def _steps(sheet: Sheet) -> Iterator[Step]:
    first = sheet.pages[0]
    if sheet.student_doubt:
        yield student_step(sheet)
    if sheet.twins and sheet.twins[0] is first:
        yield Step("twins", sheet, first, True)
    missing = [position for position, doubt in sheet.doubts.items() if not doubt.page]
    # Until it is known whose a page is, it is not known whether another is missing.
    if missing and not (sheet.is_unknown or sheet.twins):
        is_open = not all(sheet.doubts[position].is_settled for position in missing)
        yield Step("missing", sheet, first, is_open, missing)
    for position, doubt in sheet.doubts.items():
        if doubt.page:
            yield Step("answer", sheet, doubt.page, not doubt.is_settled, [position])
