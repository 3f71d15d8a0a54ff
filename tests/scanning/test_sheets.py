"""Pages into sheets, on made-up pages: a sheet has two, with two questions on each."""

from itertools import permutations

import pytest
from examsmith.paper.student import Student
from examsmith.scanning.intake import Page
from examsmith.scanning.review import steps
from examsmith.scanning.sheets import Answered, Identified, SetAside, gather
from msgspec.structs import replace

ANN, BO = Student("Ann Lee", "S-1001"), Student("Bo Kim", "2-3-15")


def page(id, side, student, doubt="", version="A", place=0, option=0):
    student = Student("", student) if isinstance(student, str) else student
    marked = {2 * side - 2: (option,), 2 * side - 1: ()}
    return Page(
        id=id, file="pile.pdf", page=1, version=version, place=place, sheet_page=side,
        student=student, student_doubt=doubt, ways="oooo", order=(), marked=marked, doubts={},
    )  # fmt: skip


def sheets_of(pages, roster=(), decisions=()):
    return gather(pages, roster, decisions, "en").sheets


def test_pages_join_by_number_in_any_order():
    pile = [page("a1", 1, "1001"), page("a2", 2, "001001", option=2)]
    pile += [page("b1", 1, "20315", option=1), page("b2", 2, "2315", option=3)]
    for shuffled in permutations(pile):
        found = {sheet.student: sheet for sheet in sheets_of(shuffled, [ANN, BO])}
        assert (found[ANN].cells, found[BO].cells) == (["A", "", "C", ""], ["B", "", "D", ""])
        assert found[ANN].is_settled and found[BO].is_settled


@pytest.mark.parametrize(
    ("change", "agree"),
    [({}, True), ({"marked": {0: (1,), 1: ()}}, False), ({"version": "B"}, False)],
)
def test_a_page_that_was_scanned_twice_is_told_from_a_second_sheet(change, agree):
    pile = [page("x", 1, ANN), replace(page("y", 1, ANN), **change), page("z", 1, BO)]
    assert [sheet.twins_agree for sheet in sheets_of(pile)] == [agree, agree, False]


def test_the_questions_of_a_missing_page_are_doubts_and_the_absent_are_named():
    gathered = gather([page("a1", 1, "1001")], [ANN, BO], [], "en")
    assert (gathered.sheets[0].open, gathered.missing) == ([2, 3], [BO])


@pytest.mark.parametrize(
    "pile",
    [
        [page("x", 1, "", "scan.no_number"), page("y", 2, "", "scan.no_number")],
        [page("x", 1, "1001"), page("y", 2, "", "scan.unclear_number")],
        [page("x", 1, "9"), page("y", 2, "9")],  # Not on the list.
        [page("x", 1, "1001"), page("y", 2, "1001", version="B")],
        [page("x", 1, "1001"), page("y", 1, "1001"), page("z", 2, "1001")],
        [page("x", 1, ANN, "scan.name_changed"), page("y", 2, ANN)],
    ],
)
def test_pages_are_never_paired_by_guess_and_none_is_dropped(pile):
    sheets = sheets_of(pile, [ANN, BO])
    assert [sheet.pages for sheet in sheets] == [[one] for one in pile]
    assert not any(sheet.is_settled for sheet in sheets)
    assert any(step.is_open and step.kind in ("student", "twins") for step in steps(sheets))


def test_writing_in_a_row_is_a_doubt_though_its_box_on_the_next_page_is_empty():
    first = replace(page("x", 1, "1001"), doubts={3: "pages_read.doubt_outside"})
    empty = page("y", 2, "1001")
    written = replace(empty, marked={2: ()}, doubts={3: "scan.handwritten"})
    blanked = [Answered("x", {3: ""})]
    assert sheets_of([first, empty])[0].open == [3]
    assert sheets_of([first, empty], decisions=blanked)[0].open == []
    assert sheets_of([first, written], decisions=blanked)[0].open == [3]


def test_digits_that_two_students_share_name_neither():
    [sheet] = sheets_of([page("x", 1, "7")], [Student("Ann", "A7"), Student("Bo", "B7")])
    assert sheet.is_unknown


@pytest.mark.parametrize("filled", ["0", "0000"])
def test_zeros_do_not_name_the_student_whose_id_has_no_digits(filled):
    [sheet] = sheets_of([page("x", 1, filled)], [ANN, Student("Cy", "cpark")])
    assert sheet.is_unknown


def test_namesakes_without_numbers_keep_their_own_named_pages():
    twin = Student("Kim Min")
    pile = [page("a1", 1, twin), page("b2", 2, twin, place=1), page("a2", 2, twin)]
    assert [sheet.ids for sheet in sheets_of(pile, [twin, twin])] == [("a1", "a2"), ("b2",)]


def test_decisions_join_pages_and_the_later_holds():
    pile = [
        page("x", 1, "1001"),
        page("y", 1, "1001", option=1),
        page("z", 2, "", "scan.no_number"),
    ]
    decisions = [Identified(("z",), BO), Identified(("z",), Student("Ann Lee")), SetAside(("x",))]
    [sheet] = sheets_of(pile, [ANN, BO], decisions)
    assert (sheet.student, sheet.cells, sheet.is_settled) == (ANN, ["B", "", "A", ""], True)
    assert len(sheets_of(pile, [ANN, BO], [*decisions, SetAside(("x",), is_undone=True)])) == 3


def test_a_page_that_turns_up_replaces_blanks_but_not_what_was_typed():
    pile, typed = [page("x", 1, "1001"), page("y", 2, "1001")], Answered("x", {2: "", 3: "D"})
    assert sheets_of(pile[:1], (), [typed])[0].is_settled
    assert sheets_of(pile, (), [typed])[0].cells == ["A", "", "A", "D"]
