"""What a sheet says about its rows: their ids, topics, points and difficulties.

A row's id is its `id` cell or else is made from its words, so moving rows changes none.
`FILE.row7`, or `FILE.row7-TAB` after the first tab, names whatever is in that row now. A history
that knows rows by such names gets their ids when it is first opened with the sheet.

The topic is the first of the columns `topic`, `chapter`, `unit` and `category`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from math import inf
from typing import NamedTuple
from unicodedata import normalize

from .. import notices
from ..errors import UserError
from ..formula.typed_numbers import read_number
from ..names import caseless, caseless_unspaced, fold
from ..spreadsheets import Row, Sheet
from .schema import LEVELS, MAX_POINTS, MIN_POINTS, FixedSpec, Level, OptionSpec, Pair
from .sheet_columns import Columns

_LEVEL_WORDS: dict[Level, str] = {
    "easy": r"e|l|easy|easi(er|est)|low|simple|basic|beginner|elementary|introductory"
    r"|[최중]?하급?|下|쉬움|쉬운|쉽다|쉬워요|낮음|저|초급|기초|기본",
    "medium": r"m|med|medium|mid|middle|moderate|intermediate|normal|average|standard"
    r"|중급?|中|보통|중간",
    "hard": r"h|hard(er|est)?|high|difficult|tough|challeng(e|ing)|advanced|expert"
    r"|[최중]?상급?|上|어려움|어려운|어렵다|어려워요|높음|고|고급|고난도|심화",
}
_AROUND_LEVEL = (
    r"very|fairly|quite|level|difficulty|lv\.?|매우|아주|약간|다소|난이도|수준|단계|레벨"
)
_FIVE_LEVELS: tuple[Level, ...] = ("easy", "easy", "medium", "hard", "hard")
_NOTHING = r"[-–—.]*|(?i:n/?a)|없음|미정"


class Labels(NamedTuple):
    id: str
    topic: str
    points: float
    difficulty: Level | None


def read_labels(sheet: Sheet, columns: Columns, rows: Sequence[Row]) -> list[Labels]:
    """Those of each row. Points and difficulties that are unclear are named, and not guessed."""

    def cells(role: str) -> list[str]:
        if not columns[role]:
            return [""] * len(rows)
        by_row = _column(sheet, columns[role][0], rows)
        shown = [by_row[row.number] for row in rows]
        return ["" if re.fullmatch(_NOTHING, cell) else " ".join(cell.split()) for cell in shown]

    def header(role: str) -> str:
        return " ".join(sheet.header.cells[i] for i in columns[role])

    def warn_of_unread(role: str, values: Sequence[object]) -> None:
        found = zip(rows, cells(role), values, strict=True)
        if unread := [(row, cell) for row, cell, value in found if cell and value is None]:
            problem = UserError(f"files.unclear_{role}", text=unread[0][1][:40], count=len(unread))
            notices.warn("errors.plain", text=sheet.at(unread[0][0], problem, columns[role][0]))

    points = [_points(cell, sheet) for cell in cells("points")]
    levels = _levels(cells("difficulty"), header("difficulty"))
    warn_of_unread("points", points)
    warn_of_unread("difficulty", levels)
    # A bare 3 under Chapter would be a poor name for a topic.
    topics = [
        f"{header('topic')} {c}" if re.fullmatch(r"[\d.-]+", c) else c for c in cells("topic")
    ]
    ids = [re.sub(r"[^\w-]+", "-", normalize("NFC", cell)).strip("-") for cell in cells("id")]
    return [*map(Labels, ids, topics, [one or 1 for one in points], levels)]


def _column(sheet: Sheet, column: int, questions: Sequence[Row]) -> dict[int, str]:
    """By row number. An empty cell has the text of a merged cell, or of a heading, above it."""
    spans = {one.first: one.last for one in sheet.merged if one.column == column}
    numbers, cells = {row.number for row in questions}, {}
    above, until = "", 0.0
    for row in sheet.rows:
        if cell := row.shown(column):
            is_heading = row.number not in numbers and sum(map(bool, row.cells)) == 1
            above, until = cell, inf if is_heading else spans.get(row.number, 0)
        cells[row.number] = cell or (above if row.number <= until else "")
    return cells


def _points(cell: str, sheet: Sheet) -> float | None:
    bare = re.sub(r"(?i)(points?|pts?|marks?|점|p)\.?", "", cell.strip("[]()")).strip()
    with suppress(UserError):
        typed = read_number(bare, sheet.comma)
        # 2/5 may be two points of five.
        if MIN_POINTS <= typed.value <= MAX_POINTS and not (typed.percent or "/" in bare):
            return float(typed.value)
    return None


def _levels(cells: Sequence[str], header: str) -> list[Level | None]:
    """Numbers and stars run from 1, the easiest, to 3 or 5, unless the header has a legend."""
    legend = {
        number: level
        for number, word in re.findall(r"(\d)\s*[=:]\s*([^\W\d]+)", header)
        + [pair[::-1] for pair in re.findall(r"([^\W\d]+)\s*[=:]\s*(\d)", header)]
        if (level := _level_named(word))
    }
    is_reversed = legend.get("1") == "hard"
    grades = [_grade(cell) for cell in cells]
    ends = [int(end) for end in re.findall(r"\d+", header)]
    top = max([3, *ends, *(max(grade) for grade in grades if grade)])
    is_scale = top <= 5 and not any(grade and grade[0] == 0 for grade in grades)
    scale = (LEVELS if top == 3 else _FIVE_LEVELS)[:: -1 if is_reversed else 1]
    return [
        _level_named(cell) or legend.get(cell) or (scale[g[0] - 1] if g and is_scale else None)
        for cell, g in zip(cells, grades, strict=True)
    ]


def _level_named(cell: str) -> Level | None:
    """Also "1 - Easy" and "상(Hard)", but not "Easy/Medium"."""
    words = re.findall(r"[^\W\d_]+", re.sub(_AROUND_LEVEL, " ", cell.casefold()))
    named = {
        next((level for level in LEVELS if re.fullmatch(_LEVEL_WORDS[level], fold(word))), None)
        for word in words
    }
    return named.pop() if len(named) == 1 else None


def _grade(cell: str) -> tuple[int, int] | None:
    """A place on a scale, and the scale's top where the cell shows it: 2, 2/5 or ★★☆."""
    bare = re.sub(rf"{_AROUND_LEVEL}|\s|\ufe0f", "", caseless(cell))
    if stars := re.fullmatch(r"([★⭐*●]+)[☆○]*", bare):
        return len(stars[1]), len(bare)
    found = re.fullmatch(r"(\d{1,3})(?:\.0+)?(?:/(\d{1,3}))?", bare)
    return (int(found[1]), int(found[2] or 0)) if found else None


def row_names(given: Sequence[str], items: Sequence[FixedSpec | Pair]) -> list[str]:
    """A different name for each row, which does not depend on where the row is."""
    counts, seen = Counter(map(str.casefold, given)), Counter[str]()
    names = []
    for id, item in zip(given, items, strict=True):
        is_own = id and counts[id.casefold()] == 1
        name = id if is_own else "-".join(filter(None, [id, _name_from_words(item)]))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return names


def _name_from_words(item: FixedSpec | Pair) -> str:
    """Six digits for the question, then three for its options, since many share a question."""
    if isinstance(item, Pair):
        return f"q{_digest([item.true], 6)}-{_digest([item.false], 3)}"
    rights = item.right if isinstance(item.right, tuple) else (item.right,)
    options = item.options or (*item.wrong, *(rights if item.wrong else ()))
    texts = [one.text if isinstance(one, OptionSpec) else one for one in options]
    return f"q{_digest([item.ask], 6)}-{_digest(texts, 3)}"


def _digest(texts: Sequence[object], digits: int) -> str:
    words = sorted(caseless_unspaced(str(text)) for text in texts)
    return sha256("\n".join(words).encode()).hexdigest()[:digits]
