"""An ODS file gives what the workbook gives from which LibreOffice saved it."""

import subprocess
from zipfile import ZipFile

import pytest
import xlsxwriter
from examsmith.errors import UserError
from examsmith.paper.roster import read_roster
from examsmith.spreadsheets.load import load_tabs

NUMBERS = [
    (123, "00000"), (5.6666, "0.00"), (1 / 6, "# ?/?"), (0.1146, "0.00%"), (12000, "#,##0"),
    (202601010101, "General"), (-3.5, "0.0;(0.0)"), (3.5, "0.0;(0.0)"), (3, '0"점"'),
    (1234.5, "0.00E+00"), (1 / 3, "General"), (46000, "yyyy-mm-dd"), (2.5, "0.##"), (7, "@"),
]  # fmt: skip


def described(tab):
    rows = [(r.number, r.cells, [*map(r.shown, range(len(r.cells)))]) for r in tab.rows]
    return tab._replace(rows=rows, lost=sorted(tab.lost))


def test_formats_hidden_rows_and_rich_text_are_read_as_in_a_workbook(tmp_path, program):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet, look = book.add_worksheet("1반"), book.add_format
        for row, (value, code) in enumerate(NUMBERS):
            sheet.write_row(row, 0, ["two  spaces\nand a line"])
            sheet.write(row, 1, value, look({"num_format": code}))
        sheet.write_rich_string("A17", "10", look({"font_script": 1}), "2")
        sheet.write("B17", True)
        sheet.write_rich_string("A18", "kept ", look({"font_strikeout": True}), "gone")
        sheet.write("B18", 4, look({"font_strikeout": True}))
        for row in range(18, 22):
            sheet.write_row(row, 0, [1, 1, 1])
        sheet.set_row(21, options={"hidden": True})
        sheet.merge_range("A23:A24", "merged", look())
        sheet.write("B24", "commented")
        sheet.write_comment("B24", "a comment")
        sheet.write_formula("A25", "=1/0", None, "#DIV/0!")
        hidden = book.add_worksheet("Old")
        hidden.write("A1", "x")
        hidden.hide()
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "ods", path]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    xlsx, ods = (load_tabs(one, str, 99)[0] for one in (path, path.with_suffix(".ods")))
    assert list(map(described, ods)) == list(map(described, xlsx))


def saved(folder, body):
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in (("o", "office"), ("t", "table"), ("x", "text"))
    )
    with ZipFile(path := folder / "list.ods", "w") as archive:
        archive.writestr("content.xml", f"<o:document-content {spaces}>{body}</o:document-content>")
    return path


def row(text, rows=1, columns=1):
    cell = f'<t:table-cell t:number-columns-repeated="{columns}">{text}</t:table-cell>'
    return f'<t:table-row t:number-rows-repeated="{rows}">{cell}</t:table-row>'


def test_a_class_list_is_read_in_spite_of_a_million_empty_rows(tmp_path):
    rows = [row(f"<x:p>{text}</x:p>") for text in ("name", "Ann Lee", "Bo Kim")]
    path = saved(tmp_path, f"<t:table>{''.join(rows)}{row('', 1_048_000, 16_384)}</t:table>")
    assert [one.name for one in read_roster(path)] == ["Ann Lee", "Bo Kim"]


@pytest.mark.parametrize(
    ("body", "key"),
    [
        (f"<t:table>{row('<x:p>1</x:p>', rows=10**9)}</t:table>", "extent"),
        (f"<t:table>{row('<x:p>1</x:p>', columns=10**9)}</t:table>", "extent"),
        ("<o:text><x:p>Ann Lee</x:p></o:text>", "other_format"),
        ("<t:table>", "not_a_sheet"),
    ],
)
def test_a_huge_table_a_text_and_a_damaged_file_are_refused(tmp_path, body, key):
    with pytest.raises(UserError) as refusal:
        load_tabs(saved(tmp_path, body), str, 99)
    assert refusal.value.key == f"spreadsheets.{key}"
