"""Reads fixed questions, or pairs of statements, from a spreadsheet: one to a row."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from .. import notices
from ..errors import UserError
from ..names import fold
from ..option_marks import MAX_OPTIONS, read_marks
from ..spreadsheets import NoHeaderError, Row, Sheet, read_tabs
from .files import row_key
from .fixed import UNAMBIGUOUS_MARKS, meaning, readings
from .option_mentions import mentions, own_marks
from .option_order import order_matters, truth_of
from .schema import MAX_GUIDE, FileSpec, FixedSpec, OptionSpec, Pair
from .sheet_cells import as_markdown, number_text, option_text, refuse_dates, split_options
from .sheet_columns import LABELS, Columns, adjacent, find_columns, is_name, is_question_name
from .sheet_labels import Labels, read_labels, row_names

MAX_ROWS = 2000
_MANY_KEPT = 4  # questions in their written order, whose keys would hardly agree by chance

_SEVERAL = r".*(selectall|multi(ple)?(select|answer|response)|checkbox|복수|다중|모두).*"
_TOTAL = r"(grand|sub)?total(points|marks)?|sum|(배점)?(합계?|총점|총계|소계|계)"
_WRITTEN = r"written|essay|(서술|논술)형?"


def holds_questions(path: Path) -> bool:
    """A teacher's folder may also hold class lists and data."""
    try:
        with notices.listening(lambda _: None):
            read_tabs(path, is_question_name, "", max_rows=MAX_ROWS)
    except UserError as error:  # Any other fault is reported when the file is used.
        return not isinstance(error, NoHeaderError)
    return True


def read_spreadsheet(path: Path) -> tuple[FileSpec, dict[str, str]]:
    """Also, for the name of each question or pair, its row's key."""
    expected = "question, answer, wrong 1, wrong 2, …"
    tables = read_tabs(
        path,
        is_name,
        expected,
        max_rows=MAX_ROWS,
        keep_filtered=True,
        is_table=lambda header: any(map(is_question_name, header)),
    )
    read: list[tuple[str, Labels, FixedSpec | Pair]] = []
    titles: set[str] = set()
    problems: list[UserError] = []
    for sheet in tables:
        table = _Table(sheet)
        problems += table.pasted_pictures()
        rows = [*filter(table.is_filled, sheet.rows)]
        for row, labels in zip(rows, read_labels(sheet, table.columns, rows), strict=True):
            key = row_key(row.number, "" if sheet is tables[0] else row.tab)
            titles.update(filter(None, table.cells(row, "title")))
            try:
                item = table.question(row) if table.columns["ask"] else table.pair(row)
                read.append((key, labels, item))
            except UserError as error:
                problems.append(error)
    Sheet.refuse(problems)
    names = row_names([labels.id for _, labels, _ in read], [item for *_, item in read])
    questions: dict[str, FixedSpec] = {}
    pairs: dict[str, Pair] = {}
    for name, (_, (_, topic, points, level), item) in zip(names, read, strict=True):
        if isinstance(item, Pair):
            pairs[name] = item
        else:
            questions[name] = replace(item, topic=topic, points=points, difficulty=level)
    # A question shows several statements together, so they all have one topic.
    topics = {labels.topic for _, labels, item in read if isinstance(item, Pair)} - {""}
    if len(topics) > 1:
        notices.warn("files.statements_topics", path=path)
    kept = [spec.right for spec in questions.values() if spec.options[2:]]
    if len(kept) >= _MANY_KEPT and len(set(kept)) == 1:  # Its author counted on a shuffle.
        notices.warn("files.keys_in_one_place", path=path, count=len(kept))
    # Where each row has its own title, those are names for the teacher.
    title = titles.pop() if len(titles) == 1 else ""
    topic = topics.pop() if len(topics) == 1 else ""
    spec = FileSpec(title=title, topic=topic, statements=pairs, fixed=questions)
    return spec, {name: key for name, (key, _, _) in zip(names, read, strict=True)}


class _Table:
    """One tab, with its columns known."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.columns: Columns = find_columns(sheet)
        count = {role: len(columns) for role, columns in self.columns.items()}
        if count["ask"]:
            has_key = (
                count["right"] == 1
                or (count["right"] and count["wrong"])
                or (count["model"] and not count["right"])
            )
            is_sound, unused = count["ask"] == 1 and has_key, ["true", "false"]
        else:
            is_sound = count["true"] == count["false"] == count["why"] == 1
            unused = [
                *self.columns.keys()
                - {"true", "false", "why", "title", "id", "topic", "number", "other", "unknown"}
            ]
        if not is_sound:
            raise sheet.at(sheet.header, UserError("files.sheet_columns"))
        left_out = sorted(i for role in (*unused, "unknown", "other") for i in self.columns[role])
        if left_out:
            notices.warn("files.columns_left_out", path=sheet.path, names=self._names(left_out))
        # How the answers that can be read in one way only are written: as marks, or as texts.
        read = [
            readings("".join(self.cells(row, "right")), self._options(row)) for row in sheet.rows
        ]
        self.ways = {way for found in read if len(found) == 1 for way in found}

    def pasted_pictures(self) -> list[UserError]:
        """Those that a question may need. Whatever else cannot be printed is named in a warning."""
        sheet, rows = self.sheet, self.sheet.rows
        below = [one for one in sheet.lost if one.row > sheet.header.number]
        sheet.warn_of("files.underlined", [one for one in below if one.kind == "underlined"])
        problems, others = [], []
        for one in (one for one in sheet.lost if one.kind in ("picture", "shape")):
            above = bisect_right(rows, one.row, key=lambda row: row.number)
            row = rows[above - 1]
            if above and one.kind == "picture" and not any(self.cells(row, "picture")):
                problems.append(sheet.at(row, UserError("files.pasted_picture", cell=one.cell)))
            else:
                others.append(one)
        sheet.warn_of("files.drawings_left_out", others)
        return problems

    def is_filled(self, row: Row) -> bool:
        """Rows may be numbered and labelled in advance, and one may add up the points."""
        numbers = [i for i in self.columns["number"] if row.cells[i].strip(".)번").isdecimal()]
        numbers += [i for role in LABELS for i in self.columns[role]]
        rest = [cell for i, cell in enumerate(row.cells) if cell and i not in numbers]
        return bool(rest) and not re.fullmatch(_TOTAL, fold("".join(rest)))

    def cells(self, row: Row, role: str) -> list[str]:
        return [row.shown(i) for i in self.columns[role]]

    def needed(self, row: Row, role: str) -> str:
        if not (cell := next(filter(None, self.cells(row, role)), "")):
            column = self.columns[role][0] if self.columns[role] else None
            key = "files.empty_cell" if self.columns[role] else "files.needs_column"
            raise self.sheet.at(row, UserError(key, name=role), column)
        return cell

    def pair(self, row: Row) -> Pair:
        true, false, why = (
            as_markdown(self.needed(row, role)) for role in ("true", "false", "why")
        )
        return Pair(true, false, why)

    def question(self, row: Row) -> FixedSpec:
        pictures = [c if "![" in c else f"![]({c})" for c in self.cells(row, "picture") if c]
        ask = "\n".join([self.needed(row, "ask"), *self.cells(row, "passage"), *pictures])
        spec = FixedSpec(as_markdown(ask), why=as_markdown("\n".join(self.cells(row, "why"))))
        kind = fold("".join(self.cells(row, "kind")))
        options, wrong = self._options(row), [*filter(None, self.cells(row, "wrong"))]
        is_keyed = any(self.cells(row, "right"))
        if re.fullmatch(_WRITTEN, kind) or (not is_keyed and any(self.cells(row, "model"))):
            return self._written(row, spec)
        if not (options or wrong) and any(self.cells(row, "guide")):
            return self._written(row, spec)
        answer = self.needed(row, "right")
        if options and wrong:
            raise self.sheet.at(row, UserError("files.options_and_wrong"))
        if not (options or wrong):
            truth = truth_of(answer)
            return self._number(row, spec) if truth is None else replace(spec, right=truth)
        refuse_dates(self.sheet, self.columns, row, ask)
        is_several = bool(re.fullmatch(_SEVERAL, kind))
        if options:
            return self._from_options(row, spec, options, is_several)
        right = tuple(map(option_text, filter(None, self.cells(row, "right"))))
        return replace(
            spec,
            right=right if is_several or right[1:] else right[0],
            wrong=tuple(map(option_text, wrong)),
        )

    def _options(self, row: Row) -> list[str]:
        """In the author's order. One in the middle may be empty."""
        options = self.cells(row, "option") or split_options(
            "".join(self.cells(row, "option_list"))
        )
        while options and not options[-1]:
            options.pop()
        return options

    def _from_options(
        self, row: Row, spec: FixedSpec, cells: Sequence[str], is_several: bool
    ) -> FixedSpec:
        if len(cells) > MAX_OPTIONS:
            raise self.sheet.at(row, UserError("files.option_count"))
        keys = self._keys(row, cells)
        whys = self.cells(row, "option_why") or [""] * len(cells)
        filled = [i for i, cell in enumerate(cells) if cell]
        texts = [option_text(cells[i]) for i in filled]
        options = [
            OptionSpec(text, as_markdown(whys[i])) for i, text in zip(filled, texts, strict=True)
        ]
        ask, solutions = str(spec.ask), [str(spec.why), *whys]
        if not all(cells) and mentions(ask, texts, solutions).are_sure:  # The marks would shift.
            raise self.sheet.at(
                row, UserError("files.empty_cell"), self.columns["option"][cells.index("")]
            )
        is_kept = any(
            truth_of(cell) is False or cell in ("N", "0") for cell in self.cells(row, "shuffle")
        )
        if is_kept or order_matters(ask, texts, solutions):
            right = tuple(UNAMBIGUOUS_MARKS[filled.index(key)] for key in keys)
            spec = replace(spec, options=tuple(options))
        else:
            right = tuple(texts[filled.index(key)] for key in keys)
            wrong = [one for i, one in zip(filled, options, strict=True) if i not in keys]
            why = "\n\n".join(
                filter(None, [str(spec.why), *(as_markdown(whys[key]) for key in keys)])
            )
            spec = replace(spec, wrong=tuple(wrong), why=why)
        return replace(spec, right=right if is_several or right[1:] else right[0])

    def _keys(self, row: Row, options: Sequence[str]) -> tuple[int, ...]:
        """Where 2 is both a mark and an option, the other rows say which is meant."""
        answer, column = self.needed(row, "right"), self.columns["right"][0]
        bare = [text for _, text in own_marks(options) or ()]
        found = readings(answer, options) or readings(answer, bare)
        if not found and column in row.formats:  # 0.5 beside the option 50%.
            found = readings(row.cells[column], [row.cells[i] for i in self.columns["option"]])
        if len(set(found.values())) > 1 and len(self.ways) == 1:
            found = {way: found[way] for way in self.ways}
        if not found:  # The texts of several options.
            listed = [readings(one.strip(), options) for one in re.split(r"[;|\n]|, ", answer)]
            if all(len(one) == 1 and "text" in one for one in listed):
                return tuple(sorted({one["text"][0] for one in listed}))
        if len(set(found.values())) != 1:
            raise self.sheet.at(row, UserError("files.which_option", answer=answer[:40]))
        return next(iter(found.values()))

    def _written(self, row: Row, spec: FixedSpec) -> FixedSpec:
        model = self.needed(row, "model" if any(self.cells(row, "model")) else "right")
        self.needed(row, "guide")
        lines = "\n".join(self.cells(row, "guide")).splitlines()
        guide = [re.sub(r"^([-•·*]|\d[.)]) +", "", line.strip()) for line in lines if line.strip()]
        if len(guide) > MAX_GUIDE:
            raise self.sheet.at(row, UserError("files.long_guide", limit=MAX_GUIDE))
        return replace(spec, model=as_markdown(model), guide=tuple(map(as_markdown, guide)))

    def _number(self, row: Row, spec: FixedSpec) -> FixedSpec:
        column = next(i for i in self.columns["right"] if row.cells[i])
        answer = row.shown(column)
        marked = read_marks(answer)
        for run in adjacent([i for i in self.columns["unknown"] if row.cells[i]]):
            is_mark = marked and max(marked.places) < len(run)
            is_of_a_kind = all(type(meaning(row.shown(i))) is type(meaning(answer)) for i in run)
            if is_mark or is_of_a_kind or answer in map(row.shown, run):
                raise self.sheet.at(row, UserError("files.may_be_options", names=self._names(run)))
        is_text = column not in row.formats and self.sheet.comma != "decimal"
        if is_text and re.fullmatch(r"[-+−]?\d+,(\d\d?|\d{4,})%?|(0|\d{4,}),\d+", answer):
            raise self.sheet.at(row, UserError("files.list_answer", text=answer[:40]), column)
        stated = [
            number_text(self.sheet, row, i) for i in self.columns["tolerance"] if row.cells[i]
        ]
        if stated and (stated[0][0] == "-" or stated[0][-1] == "%"):
            raise self.sheet.at(row, UserError("files.bad_tolerance"), self.columns["tolerance"][0])
        tolerance = float(Fraction(stated[0])) if stated else None
        return replace(spec, right=number_text(self.sheet, row, column), tolerance=tolerance)

    def _names(self, columns: Sequence[int]) -> str:
        return ", ".join(
            f"'{self.sheet.header.cells[i][:30]}'" if self.sheet.header.cells[i] else f"#{i + 1}"
            for i in columns
        )
