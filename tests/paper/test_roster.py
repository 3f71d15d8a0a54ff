"""Class lists as schools and learning platforms export them."""

import openpyxl
import pytest
from examsmith import notices
from examsmith.errors import UserError
from examsmith.paper.roster import listed_students, read_roster
from examsmith.paper.student import Student

ANN, BO = ("Ann Lee", ""), ("Bo Park", "")
KOREAN = [("김민수", "1"), ("이서연", "2")]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Lee, Ann",71,S2601,alee,STAT 101,9
"Park, Bo",72,S2602,bpark,STAT 101,7
"Student, Test",99,,5f1c9e,STAT 101,
"""


def read(path):
    said = []
    with notices.listening(said.append):
        students = read_roster(path)
    assert all(notice.message("ko") for notice in said)
    return students, "\n".join(map(str, said))


def from_text(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read(path)


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def from_book(tmp_path, book):
    book.save(path := tmp_path / "class.xlsx")
    return read(path)


@pytest.mark.parametrize(
    ("text", "students", "named"),
    [
        (CANVAS, [("Lee, Ann", "S2601"), ("Park, Bo", "S2602")], "row 6: Student, Test"),
        (
            "Last Name,First Name,Username,Student ID\nLee,Ann,al,7\nKim_PreviewUser,Jo,jk,\n",
            [("Ann Lee", "7")],
            "Kim_PreviewUser",
        ),
        (
            "Last Name,First Name,Email Address,Quiz\nDate,,,5 Mar\nPoints,,,10\n"
            "Class average,,,8\nLee,Ann,a@x.org,9\nPark,Bo,b@x.org,7\n",
            [ANN, BO],
            "Class average",
        ),
        ("Statistics 101\nAnn Lee\nBo Park\n", [ANN, BO], "Statistics 101"),
        ("Creative Writing\n\nAnn Lee\nBo Park\n", [ANN, BO], "Creative Writing"),
        ("Marine Biology\nAnn Lee\nBo Park\n", [ANN, BO], "Marine Biology"),
        ("데이터분석개론\n김민수\n이서연\n", [("김민수", ""), ("이서연", "")], "데이터분석개론"),
        ("1반\n김민수\n2반\n이서연\n합계,2명\n", [("김민수", ""), ("이서연", "")], "합계 2명"),
        ("이름\n김민수\n합계,1명\n", [("김민수", "")], "합계 1명"),
        ("name,id\nAnn Lee,\nBo Park,\nTotal,\n", [ANN, BO], "row 4: Total"),
        (
            "name,id\nAnn Lee,1\nBo Park,2\nEnrolled,\n",
            [("Ann Lee", "1"), ("Bo Park", "2")],
            "Enrolled",
        ),
        ("번호,이름\n1,김민수\n2,이서연\n3,\n합계,2명\n", KOREAN, "row 5"),
        ("학번,이름\n1,김민수\n2,이서연\n담당교수,홍길동\n출력일: 2027-03-02,\n", KOREAN, "홍길동"),
        ("출석부\n번호,이름\n1,김민수\n출석부\n번호,이름\n2,이서연\n", KOREAN, "repeat the header"),
    ],
)
def test_rows_that_are_no_students_are_left_out_and_named(tmp_path, text, students, named):
    found, said = from_text(tmp_path, text)
    assert found == students
    assert named in said
    assert f"({len(students)}): {students[0][0]}" in said


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("학생 (1반)\n번호,이름\n1,김민수\n2,이서연\n", KOREAN),
        ("담당교수,성명,홍길동\n번호,성명,학과\n1,김민수,통계\n2,이서연,통계\n", KOREAN),
        ("담당교수,성명,홍길동\n성명,학과\n김민수,통계\n", [("김민수", "")]),
        ("ID,Name,\n,Last,First\n7,Lee,Ann\n", [("Ann Lee", "7")]),
        ("Name,\nLast,First\nLee,Ann\nPark,Bo\n", [ANN, BO]),
        ("학번,성명,출석,\n,,1주,2주\n1,김민수,O,O\n2,이서연,O,X\n", KOREAN),
        ("번호,이름,번호,이름\n1,김민수,2,이서연\n", KOREAN),
        ("1,김민수\n2,이서연\n", KOREAN),
        ("First name,Surname,ID number\nAnn,Lee,\nBo,Park,\n", [ANN, BO]),
        (
            "성은주\n김민수2\n응우옌 티 흐엉\n",
            [("성은주", ""), ("김민수2", ""), ("응우옌 티 흐엉", "")],
        ),
        ("김학기\n정원수\nAnna List\n", [("김학기", ""), ("정원수", ""), ("Anna List", "")]),
        ("학번;이름\n2 026 001;김민수\n2.0;이서연\n", [("김민수", "2026001"), ("이서연", "2")]),
        ("Name,Role\nAnn Lee,Student\nBo Park,Student\n", [ANN, BO]),
        ("Name,Role,Note\nAnn Lee,Student,\nBo Park,Auditor,\n", [ANN, BO]),
        ("Teacher,Name,Hong\nCourse,Stats,\nName,Email,Major\nAnn Lee,a,b\n", [ANN]),
        ("성명,홍길동,학번,123\n순번,성명,학과\n1,김민수,통계\n", [("김민수", "")]),
        ("담당교수,성명,홍길동\n순번,이름,학과\n1,김민수,통계\n", [("김민수", "")]),
        ("학생 (1반)\n김민수\n학생 (2반)\n이서연\n", [("김민수", ""), ("이서연", "")]),
        ("번호,성명\n1,김민수\n2,이서연\n1 / 1,한국고등학교\n", KOREAN),
        ("name,id\nAnn Lee,1\nBo Park,2\nHeads,2\n", [("Ann Lee", "1"), ("Bo Park", "2")]),
        ("Max\nMin\nAnn\n", [("Max", ""), ("Min", ""), ("Ann", "")]),
    ],
)
def test_the_real_header_and_every_student_are_found(tmp_path, text, students):
    assert from_text(tmp_path, text)[0] == students


def test_a_student_with_no_number_is_kept_and_pointed_out(tmp_path):
    students, said = from_text(tmp_path, "학번,이름\n1,김민수\n2,이서연\n,박지우\n")
    assert students == [*KOREAN, ("박지우", "")]
    assert "row 4: 박지우" in said


def test_half_a_name_does_not_pass_for_the_whole(tmp_path):
    assert from_text(tmp_path, "Ann Lee\nBo Park\nKim, Jo\n")[0] == [ANN, BO, ("Kim, Jo", "")]


@pytest.mark.parametrize("name", ["O’Brien", "Åsa", "Álvaro", "Núñez"])
@pytest.mark.parametrize("others", ["", "Ann Lee\n" * 40], ids=["alone", "among others"])
def test_western_names_are_intact(tmp_path, name, others):
    assert from_text(tmp_path, f"name\n{others}{name}\n", "cp1252")[0][-1].name == name


def test_hidden_rows_are_said_and_numbers_are_as_displayed(tmp_path):
    book = workbook(
        a=[["name", "student id"], ["Ann Lee", 123], ["Gone", 5], ["Bo Park", 20260001]]
    )
    sheet = book["a"]
    sheet["B2"].number_format, sheet["B4"].number_format = "00000", "0.00E+00"
    sheet.row_dimensions[3].hidden = True
    students, said = from_book(tmp_path, book)
    assert students == [("Ann Lee", "00123"), ("Bo Park", "20260001")]
    assert "row 3: Gone" in said


def test_each_class_on_its_tab_is_read_once(tmp_path):
    first = [["번호", "이름"], [1, "김민수"], [2, "이서연"]]
    notes = [["Hand these out before the exam starts."]]
    book = workbook(notes=notes, one=first, two=[["성명", "번호"], ["박지우", 1]], marks=first)
    students, said = from_book(tmp_path, book)
    assert students == [("김민수", ""), ("이서연", ""), ("박지우", "")]
    assert "'notes'" in said
    assert "tab 'marks', row 2" in said


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="no rows"):
        from_text(tmp_path, "")


def written(students):
    return "; ".join(map(str, students))


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("학년,반,번호,성명\n2,3,15,김민수\n2,4,15,김민수\n", "김민수 (2-3-15); 김민수 (2-4-15)"),
        (
            "No,학년,반,번호,이름\n1,2학년,01반,1번,김민수\n2,,,2번,이서연\n3,,2반,1번,김민수\n4,,,2번,\n",
            "김민수 (2-1-1); 이서연 (2-1-2); 김민수 (2-2-1)",
        ),
        ("학년,반,번호,성명\n2.0,10.0,1.0,김민수\n", "김민수 (2-10-1)"),
        ("반,번호,이름\n심화1,1,김민수\n기초1,1,김민수\n", "김민수 (심화1-1); 김민수 (기초1-1)"),
        ("학년,반,번호,학번,성명\n2,3,15,20315,김민수\n", "김민수 (20315)"),
        ("1반\n번호,이름\n1,김민수\n2반\n번호,이름\n1,김민수\n", "김민수 (1-1); 김민수 (2-1)"),
        ("1반,,2반,\n번호,이름,번호,이름\n1,김민수,1,이서연\n", "김민수 (1-1); 이서연 (2-1)"),
        ("2,3,1,김민수,남\n2,4,1,이서연,여\n2,4,2,김민수,남\n",
         "김민수 (2-3-1); 이서연 (2-4-1); 김민수 (2-4-2)"),
        ("2학년 3반 1번 김민수\n2 3 2 이서연\n", "김민수 (2-3-1); 이서연 (2-3-2)"),
        ("학번 이름\n20301 김민수\n20302 이서연\n", "김민수 (20301); 이서연 (20302)"),
        ("1. Ann Lee\n2. Bo Park\n", "Ann Lee (1); Bo Park (2)"),
        ("Student 01\nStudent 02\n", "Student 01; Student 02"),
        ("번호,남학생,번호,여학생\n1,김민수,21,이서연\n", "김민수 (1); 이서연 (21)"),
        ("학번,성명(영문),성명(한글)\n2024-12345,KIM MINSU,김민수\n", "김민수 (2024-12345)"),
        ("Name (English)\nAnn Lee\n", "Ann Lee"),
        ("OrgDefinedId,Last Name,First Name\n#001,Lee,Ann\n", "Ann Lee (001)"),
        ('Name,Student ID\nAnn Lee,="00123"\nBo Park,TBD\nCy Dunn,TBD\n',
         "Ann Lee (00123); Bo Park; Cy Dunn"),
        ("Lee, Ann\nVan der Berg, Tom\nHill, Sam\n", "Lee, Ann; Van der Berg, Tom; Hill, Sam"),
        ("김,민수\n이,서연\n", "김민수; 이서연"),
        ("Ann Lee,ann@x.edu\nBo Park,bo@x.edu\n", "Ann Lee; Bo Park"),
        ("Ann Lee,Art\nBo Park,Music\n", "Ann Lee; Bo Park"),
        ("Ann Lee,85\nBo Park,72\n", "Ann Lee; Bo Park"),
        ("통계학과,김민수,010-1234-5678\n경제학과,이서연,010-2222-3333\n", "김민수; 이서연"),
        ("김민수(통계학과)\n이서연\n", "김민수(통계학과); 이서연"),
        ("- Ann Lee\n• Bo Park <bo@x.edu>\n", "Ann Lee; Bo Park"),
        ("\x1b[1mname\x1b[0m\n\x1b[01;32mAnn Lee\x1b[m\x1b[K\n", "Ann Lee"),
    ],
)  # fmt: skip
def test_names_and_numbers_are_found_however_they_are_laid_out(tmp_path, text, students):
    found, said = from_text(tmp_path, text)
    assert written(found) == students
    assert "more than once" not in said


def test_a_tab_names_its_class_or_those_who_left(tmp_path):
    rows = [["번호", "이름"], [1, "김민수"]]
    tabs = {"1반": [*rows, [2, "이서연"]], "2반": [*rows, [2, "박지우"]], "전출": rows}
    students, said = from_book(tmp_path, workbook(**tabs))
    assert [one.number for one in students] == ["1-1", "1-2", "2-1", "2-2"]
    assert "marked “전출”" in said


@pytest.mark.parametrize("typed", ["2-3-15", "2-03-15", "20315", "2002-03-15"])
def test_a_place_in_the_school_matches_as_it_is_typed_or_saved(typed):
    assert Student("", typed).number_key == Student("", "2-3-15").number_key
    assert Student("", typed).number_key != Student("", "2-31-5").number_key


@pytest.mark.parametrize(
    ("other", "fits"),
    [("3-15", True), ("15", True), ("2315", True), ("S2026001", True), ("", True),
     ("4-15", False), ("16", False), ("10315", False), ("2-3-16", False)],
)  # fmt: skip
def test_part_of_a_place_fits_the_whole(other, fits):
    assert Student("김민수", "2-3-15").number_fits(Student("김민수", other)) is fits


def test_namesakes_with_no_numbers_are_warned_of(tmp_path):
    warning = "no number to tell them apart: Ann Lee."
    assert warning in from_text(tmp_path, "Period,No.,Name\n1,1,Ann Lee\n2,1,Ann Lee\n")[1]
    said = []
    with notices.listening(said.append):
        assert listed_students(["Ann Lee", "Bo Park", "\x1b[32mAnn Lee\x1b[0m"]) == [ANN, BO, ANN]
    assert [warning in str(one) and one.is_warning for one in said] == [True]


@pytest.mark.parametrize(
    "row",
    [
        "담임,홍길동,", "남,2,", "3,결번,", "3,박지우,전출", "3,박지우,휴학(3/2)",
        "3,박지우(자퇴),", "3,Pat Kim,Teacher", "3,Pat Kim,TaEnrollment",
        "3,박지우,조교", "3,Sam Hill,Withdrawn",
    ],
)  # fmt: skip
def test_staff_and_those_who_left_are_left_out_and_named(tmp_path, row):
    students, said = from_text(tmp_path, f"번호,성명,상태\n1,김민수,재학\n2,이서연,재학\n{row}\n")
    assert students == KOREAN
    assert "not taken as students" in said
    assert "row 4" in said


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Name,Role\nAnn Lee,Student\nBo Park,Guest\nCy Dunn,Student\n", "Bo Park"),
        ("Name,Availability\nAnn Lee,Yes\nBo Park,No\n", "Bo Park"),
        ("Name,Dropped\nAnn Lee,N\nBo Park,Y\n", "Bo Park"),
        ("성명,비고\n김민수,\n이서연,전출 예정\n", "이서연"),
        ("번호,이름\n1,김민수\n2,이서연\n부장,오세훈\n", "오세훈"),
        ("Name\nAnn Lee\nBo Park\nWaitlist\nSam Hill\n", "Sam Hill"),
        ("학년,반,번호,성명\n2,1,1,김민수\n2,1,2,박지우\n#REF!,1,3,이서연\n", "이서연"),
        ("Name\nAnn Lee\nOnline\nBo Park\n", "Online"),
        ("인공지능\n김민수\n선우정아\n이 준\n", "인공지능"),
        ("Creative Writing\nBo Adams\nAnn Brown\nCy Dunn\nAl Evans\n", "Creative Writing"),
        ("김민수 이서연 박지우\n", "김민수 이서연 박지우"),
    ],
)
def test_whoever_is_doubtful_is_kept_and_pointed_out(tmp_path, text, name):
    students, said = from_text(tmp_path, text)
    assert name in [one.name for one in students]
    (doubt,) = said.split("Delete any that is not one.\n")[1].splitlines()[:-1]
    assert name in doubt


@pytest.mark.parametrize(
    "text",
    [
        "First Name,Last Name,Role\nMinh,Ta,Student\nJo,Reader,Student\n",
        "Name,Role\nAnn Lee,Teacher\nBo Park,Teacher\n",
        "Name,Status,Notes\nAnn Lee,Submitted,left-handed\nBo Park,No submission,parent called\n",
        "구분,성명,장래희망\n남,김민수,교사\n여,이서연,의사\n",
    ],
)
def test_words_that_say_nothing_of_enrolment_raise_no_doubt(tmp_path, text):
    students, said = from_text(tmp_path, text)
    assert len(students) == 2
    assert "row" not in said.replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("name\nJosé Núñez\n", "mac_roman", "row 2.*garbled.*UTF-8"),
        ("name\nZoë Brontë\n", "mac_roman", "garbled"),
        ("name\nJan Müller\n", "mac_roman", "garbled"),
        ("name\nŁukasz Wałęsa\n", "cp1250", "garbled"),
        ("name\nJosÃ© Lee\n", "utf-8", "garbled"),
        ("이름\n김민수\n???\n", "cp949", "row 3.*garbled"),
        ("학년,반,번호,성명\n2,3,1,김민수\n2,3,1,이서연\n", "utf-8", "2-3-1 is also in row 2"),
        ("김민수,이서연\n박지우,최유진\n", "utf-8", "more than one column"),
        ("Ann Lee,Student\nBo Park,Student\nPat Kim,TA\n", "utf-8", "no header row"),
    ],
)
def test_a_list_that_cannot_be_trusted_stops_the_run(tmp_path, text, encoding, message):
    with pytest.raises(UserError, match=message):
        from_text(tmp_path, text, encoding)


def test_unusual_names_are_not_taken_for_garbled(tmp_path):
    names = ["Siobhán Ní hÓgáin", "DeÁngelo Smith–Jones", "Mª José O´Brien", "Ka‘iulani McÉvoy"]
    names += ["JOSÉ NÚÑEZ", "Łukasz Wałęsa", "Nguyễn Thị Hương", "김민수B", "김민수a", "张伟"]
    assert [one.name for one in from_text(tmp_path, "\n".join(["name", *names]))[0]] == names
