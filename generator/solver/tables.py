"""Tables of z, t, χ² and F: how a student reads one, and how it is printed.

z is read to two decimals, and gives an area to four. A critical value is read by its upper-tail
area, with the degrees of freedom rounded down, to three decimals (F to two).
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import floor, inf
from pathlib import Path
from typing import NamedTuple

from gmpy2 import mpq
from msgspec import msgpack

from ..cache import derived
from ..document.text import plain
from ..document.tree import Box, Line, Math, Table
from ..formula.evaluate import Values, evaluate
from ..formula.functions.registry import cellwise
from ..formula.latex import compose
from ..formula.numbers import ONE, ZERO, Number, exact, fixed, settled
from ..formula.syntax import Expr, parse, replace
from ..wording import say
from .display import as_given


class _Axis(NamedTuple):
    """The rows or the columns of a table."""

    symbol: str
    usual: tuple[Number, ...] = ()  # Always printed.
    step: Number = ONE  # Without `usual`: how far apart neighbours are,
    least: int = 3  # how many an excerpt has at least,
    first: Number = ONE  # and where they begin.
    places: int | None = None


class _Layout(NamedTuple):
    entry: str  # A formula of `page`, `row` and `column`.
    places: int
    rows: _Axis
    columns: _Axis


class Place(NamedTuple):
    """Where a value is found. F has a page for each tail area, or for each first df."""

    table: str
    page: Number
    row: Number
    column: Number


_DF = _Axis(r"\mathrm{df}")
_DF1, _DF2 = _Axis(r"\mathrm{df}_1", least=4), _Axis(r"\mathrm{df}_2")
_TAILS = _Axis(r"\alpha", tuple(mpq(n, 1000) for n in (100, 50, 25, 10, 5)))
_TENTH, _HUNDREDTH = mpq(1, 10), mpq(1, 100)
_VALUES = _Axis("x", step=_TENTH, least=4, first=ZERO, places=2)
_LAYOUTS = {
    "z": _Layout(
        "normal_cdf(row + column)",
        4,
        _Axis("z", step=_TENTH, first=ZERO, places=1),
        _Axis("", step=_HUNDREDTH, least=5, first=ZERO, places=2),
    ),
    "z_critical": _Layout("z_critical(column)", 3, _Axis("", (inf,)), _TAILS),
    "t_critical": _Layout("t_critical(column, row)", 3, _DF, _TAILS),
    "chi2_critical": _Layout("chi2_critical(column, row)", 3, _DF, _TAILS),
    "f_critical": _Layout("f_critical(page, column, row)", 2, _DF2, _DF1),
    "t_above": _Layout("t_above(column, row)", 4, _DF, _VALUES),
    "chi2_above": _Layout("chi2_above(column, row)", 4, _DF, _VALUES),
    "f_above": _Layout("f_above(column, page, row)", 4, _DF2, _VALUES),
}
_LARGEST_Z = mpq(34, 10)  # The last row of the full table.
_MOST_ACROSS = 6  # rows or columns, beyond which none is added for a mistake


class _Reading(NamedTuple):
    """One function, as read from a table. These are formulas of its arguments: a, b and c."""

    value: str
    table: str
    page: str
    row: str
    column: str


def _readings() -> Iterator[tuple[str, _Reading]]:
    """A student rounds a statistic to two decimals, and degrees of freedom down."""
    z = "round((a - b) / c, 2)"
    row = f"floor(10 * abs({z})) / 10"
    for name in ("normal_cdf", "normal_above"):
        yield name, _Reading(f"round({name}({z}), 4)", "z", "0", row, f"abs({z}) - {row}")
    either = "smaller(a, 1 - a)"  # The table of a symmetric distribution has only its upper half.
    for name in ("normal_inv", "z_critical"):
        yield name, _Reading(f"b + c * round({name}(a), 3)", "z_critical", "0", "0", either)
    df, df2 = "floor(b)", "floor(c)"
    for ending, tail in (("inv", "1 - a"), ("critical", "a")):
        t, chi2, f = (f"{family}_{ending}" for family in ("t", "chi2", "f"))
        yield t, _Reading(f"round({t}(a, {df}), 3)", "t_critical", "0", df, either)
        yield chi2, _Reading(f"round({chi2}(a, {df}), 3)", "chi2_critical", "0", df, tail)
        yield f, _Reading(f"round({f}(a, {df}, {df2}), 2)", "f_critical", tail, df2, df)
    x = "round(a, 2)"
    for ending in ("cdf", "above"):
        t, chi2, f = (f"{family}_{ending}" for family in ("t", "chi2", "f"))
        yield t, _Reading(f"round({t}({x}, {df}), 4)", "t_above", "0", df, f"abs({x})")
        yield chi2, _Reading(f"round({chi2}({x}, {df}), 4)", "chi2_above", "0", df, x)
        yield f, _Reading(f"round({f}({x}, {df}, {df2}), 4)", "f_above", df, df2, x)


_READINGS = dict(_readings())
TABLE_PLACES = {name: _LAYOUTS[reading.table].places for name, reading in _READINGS.items()}
_STANDARD = {"b": ZERO, "c": ONE}  # a mean, and an sd


def _of(formula: str, arguments: Sequence[Expr]) -> Expr:
    standard = {name: Expr("value", leaf=value) for name, value in _STANDARD.items()}
    return replace(parse(formula), standard | dict(zip("abc", arguments, strict=False)))


@lru_cache(maxsize=8192)
def as_read(formula: Expr, halves_down: bool = False) -> Expr:
    """The formula as it is worked with tables. If it needs none, it is the same.

    With `halves_down`, a statistic of 1.125 is looked up as 1.12 instead of 1.13.
    """
    arguments = tuple([as_read(argument, halves_down) for argument in formula.args])
    if reading := _READINGS.get(formula.op):
        nudged = reading.value.replace("(round(", "(round(0.999999999 * ")
        return _of(nudged if halves_down else reading.value, arguments)
    return Expr(formula.op, arguments, formula.leaf)


def places_in(formula: Expr, values: Values) -> Iterator[Place]:
    """What a student looks up to work it out."""
    if formula.op == "if":
        test, then, otherwise = formula.args
        yield from places_in(test, values)
        yield from places_in(then if evaluate(as_read(test), values) else otherwise, values)
        return
    for argument in formula.args:
        yield from places_in(argument, values)
    if reading := _READINGS.get(formula.op):
        given = [evaluate(as_read(argument), values) for argument in formula.args]
        arguments = _STANDARD | dict(zip("abc", given, strict=False))
        found: list[Place] = []

        def note(page: Number, row: Number, column: Number) -> None:
            row = inf if reading.table == "z_critical" else row  # As the t table's last row.
            found.append(Place(reading.table, settled(page), row, settled(column)))

        cellwise(note)(*[evaluate(parse(one), arguments) for one in reading[2:]])
        yield from found


def excerpts(needed: Iterable[Place], tempting: Iterable[Place], lang: str) -> Iterator[Box]:
    """A few rows and columns of each table that is needed.

    What mistakes look up is there too, while there is room, so that the excerpt gives no hint.
    """
    pages: dict[tuple[str, Number], tuple[list[Number], list[Number]]] = {}
    for table, page, row, column in needed:
        layout = _LAYOUTS[table]
        rows, columns = pages.setdefault((table, page), ([], [*layout.columns.usual]))
        rows.append(row)
        columns.append(column)
    for (table, _), (rows, _) in pages.items():
        rows[:] = _around(rows, _LAYOUTS[table].rows)
    for table, page, row, column in tempting:
        if table == "z_critical" and (table, page) not in pages:
            table = "t_critical"
        if (table, page) in pages and (table != "z" or row <= _LARGEST_Z):
            rows, columns = pages[table, page]
            if max(len({*rows, row}), len({*columns, column})) <= _MOST_ACROSS:
                rows.append(row)
                columns.append(column)
    for (table, page), (rows, columns) in pages.items():
        layout = _LAYOUTS[table]
        grid = _grid(table, page, _around(rows, layout.rows), _around(columns, layout.columns))
        yield Box(_title(table, page, lang), (grid,))


def _around(wanted: Sequence[Number], axis: _Axis) -> tuple[Number, ...]:
    """With neighbours. These come in fixed blocks, so the wanted one is not always the middle."""
    chosen = set(wanted)
    if axis.usual:
        return tuple(sorted(chosen, reverse=True))
    offset = floor((wanted[0] - axis.first) / axis.step) % axis.least
    for away in sorted(range(-offset, axis.least - offset), key=abs):
        if len(chosen) < axis.least:
            chosen.add(wanted[0] + away * axis.step)
    return tuple(sorted(chosen))


def full_tables(lang: str, shown: Collection[Box] = ()) -> list[tuple[str, Table]]:
    """For a paper's appendix, each with its title. They gain the rows of the excerpts `shown`."""
    dfs = tuple(map(mpq, (*range(1, 31), 40, 50, 60, 80, 100, 120)))
    tenths = tuple(n * _TENTH for n in range(int(10 * _LARGEST_Z) + 1))
    upper = _TAILS.usual
    t_tails = (mpq(1, 4), mpq(1, 5), mpq(3, 20), *upper, mpq(1, 1000))
    first_dfs = tuple(map(mpq, range(1, 11)))
    pages = [
        ("z", ZERO, tenths, tuple(n * _HUNDREDTH for n in range(10))),
        ("t_critical", ZERO, (*dfs, inf), t_tails),
        ("chi2_critical", ZERO, dfs, (*(1 - tail for tail in reversed(upper)), *upper)),
        ("f_critical", mpq(1, 20), dfs, first_dfs),
    ]
    # Their thousand quantiles take over a second, so they are kept until the program changes.
    program = sorted(Path(__file__).parents[1].rglob("*.py"))
    kept = derived("tables", program, lambda: msgpack.encode([_grid(*one) for one in pages]))
    grids, tables = msgpack.decode(kept, type=list[Table]), []
    for (table, page, rows, columns), grid in zip(pages, grids, strict=True):
        title = _title(table, page, lang)
        wanted = {row for box in shown if box.title == title for row in _rows_of(box)}
        lines = dict(zip(rows, grid.rows[1:], strict=True))
        lines |= {row: _grid(table, page, (row,), columns).rows[1] for row in wanted - {*rows}}
        tables.append(
            (title, Table((grid.rows[0], *map(lines.__getitem__, sorted(lines))), head_columns=1))
        )
    return tables


def _rows_of(excerpt: Box) -> Iterator[Number]:
    """Read from its print, which is all that a record keeps. The row ∞ is passed over."""
    for grid in excerpt.blocks:
        heads = [plain(row[0]) for row in grid.rows[1:]] if isinstance(grid, Table) else []
        yield from (exact(head) for head in heads if re.fullmatch(r"[0-9]{1,6}(\.[0-9])?", head))


def entry_as_tex(place: Place) -> str:
    """Φ(1.33) = 0.9082"""
    formula, values = parse(_LAYOUTS[place.table].entry), place._asdict()
    arguments = [as_given(evaluate(argument, values)).tex for argument in formula.args]
    return f"{compose(formula.op, arguments).text} = {_entry(place)}"


def _title(table: str, page: Number, lang: str) -> str:
    return say(f"tables.{table}", lang, page=as_given(page).text)


@lru_cache(maxsize=1024)
def _grid(table: str, page: Number, rows: tuple[Number, ...], columns: tuple[Number, ...]) -> Table:
    down, across = _LAYOUTS[table].rows, _LAYOUTS[table].columns
    corner = r"\ /\ ".join(filter(None, (down.symbol, across.symbol)))
    top = ((Math(corner),), *(_head(column, across) for column in columns))
    body = [
        (
            (Math(r"z_\alpha"),) if table == "z_critical" else _head(row, down),
            *((_entry(Place(table, page, row, column)),) for column in columns),
        )
        for row in rows
    ]
    return Table((top, *body), head_columns=1)


def _head(value: Number, axis: _Axis) -> Line:
    if value == inf:
        return (Math(r"\infty"),)
    return (as_given(value).span if axis.places is None else fixed(value, axis.places),)


@lru_cache(maxsize=8192)
def _entry(place: Place) -> str:
    layout = _LAYOUTS["z_critical" if place.row == inf else place.table]
    value = evaluate(parse(layout.entry), place._asdict())
    return fixed(value, layout.places)
