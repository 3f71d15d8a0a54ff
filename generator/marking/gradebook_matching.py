"""Finds each of our students in a gradebook: by number or, where that is certain, by name.

Numbers are matched with or without leading zeros, in whichever column has them: SIS User ID, SIS
Login ID, ID number, user name, or the start of the email address. Names are matched only if the
gradebook is mostly of this class.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..names import fold
from ..paper.student import Student
from .gradebook_file import Gradebook, Identifier, Member


class Matches(NamedTuple):
    """Students are known by their places among ours, and members by theirs in the gradebook."""

    members: dict[int, int]
    column: Identifier | None  # The one that holds our student numbers.
    by_name: list[int]
    other_name: list[int]  # Matched by number, though the gradebook calls them something else.
    doubtful: dict[int, list[int]]  # Not matched, with the members that each might be.


def match_students(students: Sequence[Student], book: Gradebook) -> Matches:
    """`students` should include the absent, since one of them may be a namesake."""
    named: dict[str, set[int]] = defaultdict(set)
    for place, member in enumerate(book.members):
        for spelling in _spellings(member.name):
            named[spelling].add(place)
    namesakes = [{m for s in _spellings(one.name) for m in named.get(s, ())} for one in students]
    numbered = {key: _by_number(students, book.members, key) for key in book.columns}

    def merit(key: Identifier) -> tuple[int, int]:
        """How many students it finds under their own names, and how many under no one else's."""
        pairs = [*zip(numbered[key], namesakes, strict=True)]
        agreed = sum(bool(found & same) for found, same in pairs)
        # Canvas's own ID equals a student number only by chance, unless the names agree.
        unopposed = sum(bool(found and not same and key != "id") for found, same in pairs)
        opposed = sum(bool(found and same and not found & same) for found, same in pairs)
        return agreed + unopposed - opposed, agreed

    column = max(numbered, key=merit)
    matches = Matches({}, column if merit(column)[0] > 0 else None, [], [], {})
    by_number = numbered[column] if matches.column else [set() for _ in students]
    # In another class's gradebook, a namesake is somebody else.
    known = sum(bool(found or same) for found, same in zip(by_number, namesakes, strict=True))
    is_this_class = 2 * known > min(len(students), len(book.members))
    claims = Counter(m for same in namesakes for m in same)
    for place, (found, same) in enumerate(zip(by_number, namesakes, strict=True)):
        # Another column may have the number, as a login does where the SIS User ID is empty.
        sure = found & same or {m for some in numbered.values() for m in some[place] & same}
        if not sure and not same and column != "id":
            sure = found
        if len(sure) == 1:
            matches.members[place] = min(sure)
            if students[place].name and book.members[min(sure)].name and not sure & same:
                matches.other_name.append(place)
        elif not found and len(same) == 1 and claims[min(same)] == 1 and is_this_class:
            if matches.column and students[place].number and book.members[min(same)].ids[column]:
                matches.doubtful[place] = [*same]  # Both have a number, and the two differ.
            else:
                matches.members[place] = min(same)
                matches.by_name.append(place)
        elif found or same:
            matches.doubtful[place] = sorted(found | same)
    taken = Counter(matches.members.values())
    for place in [place for place, member in matches.members.items() if taken[member] > 1]:
        matches.doubtful[place] = [matches.members.pop(place)]
    return matches


def _by_number(
    students: Sequence[Student], members: Sequence[Member], key: Identifier
) -> list[set[int]]:
    """For each student, the members with their number. Of 007 and 7, the exact one is meant."""
    exact: dict[str, set[int]] = defaultdict(set)
    alike: dict[str, set[int]] = defaultdict(set)
    for place, member in enumerate(members):
        if number := member.ids[key]:
            exact[number].add(place)
            alike[Student("", number.partition("@")[0]).number_key].add(place)
    return [
        exact.get(one.number) or alike.get(one.number_key, set()) if one.number else set()
        for one in students
    ]


def _spellings(name: str) -> set[str]:
    """So that "Lee, Ann" is "Ann Lee", and "민수, 김" and "김 민수" are "김민수"."""
    words = [*filter(None, map(fold, name.replace(",", " ").split()))]
    joined = () if name.isascii() else ("".join(words), "".join(reversed(words)))
    return {" ".join(sorted(words)), *joined} - {""}
