"""Gradebooks in the layouts that Canvas's and Moodle's exporters write."""

import csv
import io
from xml.sax.saxutils import escape
from zipfile import ZipFile

import xlsxwriter

EXPORTED = "1798900000"
MOODLE = {
    "en": "First name|Last name|ID number|Institution|Department|Email address|Real|Course total",
    "ko": "이름|성|id 번호|기관|부서|이메일 주소|실점수|강좌 합계",
    "de": "Vorname|Nachname|ID-Nummer|Institution|Abteilung|E-Mail-Adresse|Punkte|Kurs gesamt",
}


def canvas(students, title="Essay (41)", points="10.00", grades=()):
    """`students` are (name, SIS User ID, SIS Login ID). Canvas's own IDs are 501, 502 and on."""
    who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    people = [*students, ("Student, Test", "", "5f" * 20)]
    grades = [*grades, *[""] * len(people)]
    return [
        [*who, "Notes", "Lab (40)", title, "Assignments Current Score", "Final Score"],
        ["", "", "", "", "", "", "Manual Posting", "", "", ""],
        ["    Points Possible", "", "", "", "", "", "5.00", points, "(read only)", "(read only)"],
        *(
            [name, str(501 + i), number, login, "Stats 1", "", "4.50", grades[i], "90.00", "30.00"]
            for i, (name, number, login) in enumerate(people)
        ),
    ]


def moodle(students, title="Assignment: Essay", grades=(), lang="en"):
    """`students` are (first name, last name, ID number, email address)."""
    *who, real, total = MOODLE[lang].split("|")
    grades = [*grades, *["-"] * len(students)]
    return [
        [*who, f"{title} ({real})", f"{total} ({real})", "Last downloaded from this course"],
        *(
            [first, last, number, "", "", email, grades[i], "7.00", EXPORTED]
            for i, (first, last, number, email) in enumerate(students)
        ),
    ]


def saved(path, rows, delimiter=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
            sheet = book.add_worksheet("Grades")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".ods":
        cell = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
        lines = ("".join(cell.format(escape(text)) for text in row) for row in rows)
        table = "".join(f"<t:table-row>{line}</t:table-row>" for line in lines)
        spaces = " ".join(
            f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for short, name in (("o", "office"), ("t", "table"), ("x", "text"))
        )
        with ZipFile(path, "w") as archive:
            content = (
                f"<o:document-content {spaces}><t:table>{table}</t:table></o:document-content>"
            )
            archive.writestr("content.xml", content)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
