"""Finds each of our students in a gradebook: by number or, where that is certain, by name.

Numbers are matched with or without leading zeros, in whichever column has them: SIS User ID, SIS
Login ID, ID number, user name, or the start of the email address. Names are matched only if the
gradebook is mostly of this class.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..paper.student import Student
from ..paper.student_index import StudentIndex, number_is_enough
from .gradebook_file import Gradebook, Identifier


class Matches(NamedTuple):
    """Students are known by their places among ours, and members by theirs in the gradebook."""

    members: dict[int, int]
    column: Identifier | None  # The one that holds our student numbers.
    by_name: list[int]
    other_name: list[int]  # Matched by number, though the gradebook calls them something else.
    doubtful: dict[int, list[int]]  # Not matched, with the members that each might be.


class _Candidates(NamedTuple):
    """The members whom one student may be, going by one column of numbers."""

    named: set[int]
    numbered: set[int]
    renamed: set[int]  # Those of `numbered` whom the number identifies in spite of another name.


def match_students(students: Sequence[Student], book: Gradebook) -> Matches:
    """`students` should include the absent, since one of them may be a namesake."""
    # A site spells names in its own way, so an exact spelling does not tell namesakes apart.
    names = StudentIndex(Student(member.name) for member in book.members)
    namesakes = [set(names.namesakes(one.name)) for one in students]
    by_column = {key: _candidates(students, namesakes, book, key) for key in book.columns}
    column = max(by_column, key=lambda key: _merit(by_column[key]))
    has_numbers = _merit(by_column[column])[0] > 0
    candidates = (
        by_column[column] if has_numbers else [_Candidates(n, set(), set()) for n in namesakes]
    )
    matches = Matches({}, column if has_numbers else None, [], [], {})
    # In another class's gradebook, a namesake is somebody else.
    known = sum(bool(one.named or one.renamed) for one in candidates)
    is_this_class = 2 * known > min(len(students), len(book.members))
    claims = Counter(member for named in namesakes for member in named)
    for place, (named, numbered, renamed) in enumerate(candidates):
        # Another column may have the number, as a login does where the SIS User ID is empty.
        in_any_column = {member for some in by_column.values() for member in some[place].numbered}
        sure = numbered & named or in_any_column & named
        if len(sure) == 1:
            matches.members[place] = min(sure)
        elif len(numbered) == len(renamed) == 1 and is_this_class:
            matches.members[place] = min(renamed)
            if students[place].name and book.members[min(renamed)].name:
                matches.other_name.append(place)
        elif not numbered and len(named) == 1 and claims[min(named)] == 1 and is_this_class:
            if has_numbers and students[place].number and book.members[min(named)].ids[column]:
                matches.doubtful[place] = [*named]  # Both have a number, and the two differ.
            else:
                matches.members[place] = min(named)
                matches.by_name.append(place)
        elif numbered or named:
            matches.doubtful[place] = sorted(numbered | named)
    taken = Counter(matches.members.values())
    for place in [place for place, member in matches.members.items() if taken[member] > 1]:
        matches.doubtful[place] = [matches.members.pop(place)]
    return matches


def _candidates(
    students: Sequence[Student], namesakes: Sequence[set[int]], book: Gradebook, key: Identifier
) -> list[_Candidates]:
    index, found = StudentIndex(Student("", member.ids[key]) for member in book.members), []
    for student, named in zip(students, namesakes, strict=True):
        numbered = set(index.numbered(student.number))
        # Canvas's own ID equals a student number only by chance, unless the names agree.
        others = () if named or key == "id" else numbered
        renamed = {i for i in others if number_is_enough(student, book.members[i].name)}
        found.append(_Candidates(named, numbered, renamed))
    return found


def _merit(candidates: Sequence[_Candidates]) -> tuple[int, int]:
    """How well a column's numbers fit: the students whom it finds, less those whose names it
    contradicts; then, to break a tie, those whom it finds under their own names.
    """
    agreed = sum(bool(one.numbered & one.named) for one in candidates)
    opposed = sum(bool(one.numbered and one.named) for one in candidates) - agreed
    return agreed + sum(bool(one.renamed) for one in candidates) - opposed, agreed
