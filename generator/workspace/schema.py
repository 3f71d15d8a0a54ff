"""The workspace's tables.

Every row belongs to a class, a draft or a paper, by ON DELETE CASCADE, so that deleting, backing
up and restoring need no code of their own for a new table. A row about one student refers to
their row of `responses`, or has the columns `paper`, `name` and `number`.

Times are seconds since 1970. `deleted` is when a row was put among the deleted items.
"""

VERSION = 1
APPLICATION_ID = int.from_bytes(b"ExSw")

SCHEMA = """
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    deleted REAL
);
CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    joined REAL NOT NULL, -- this class
    deleted REAL
);
CREATE INDEX students_of_class ON students (class);
-- As they were before an edit or a move, which is how earlier papers have them.
CREATE TABLE former_names (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    joined REAL NOT NULL
);
CREATE INDEX former_names_of_student ON former_names (student);

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    changed REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    deleted REAL,
    paper INTEGER REFERENCES papers ON DELETE CASCADE, -- what it became, which then has its content
    content BLOB NOT NULL -- JSON
);

-- The columns from `title` to `named` repeat the record, so that a list need not open it.
CREATE TABLE papers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER REFERENCES classes ON DELETE CASCADE,
    title TEXT NOT NULL,
    code TEXT NOT NULL,
    date TEXT NOT NULL,
    lang TEXT NOT NULL,
    is_exam INTEGER NOT NULL,
    questions INTEGER NOT NULL,
    versions INTEGER NOT NULL,
    named INTEGER NOT NULL,
    made REAL NOT NULL,
    is_downloaded INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 1, -- of its responses and corrections
    deleted REAL,
    marked INTEGER, -- how many students, when it was last marked
    mean REAL, -- their mean score, as a percentage
    printing BLOB NOT NULL, -- JSON: the formats and the page's settings, as last chosen
    corrections BLOB, -- JSON
    draft BLOB -- JSON: what it was made from, if it was made in the editor
);
CREATE INDEX papers_of_class ON papers (class);

-- What is in the folder `papers`. A file there never changes.
CREATE TABLE files (
    name TEXT PRIMARY KEY,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    role TEXT NOT NULL, -- such as "record"
    sha256 TEXT NOT NULL
);
CREATE INDEX files_of_paper ON files (paper, role);

CREATE TABLE responses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    version TEXT NOT NULL,
    scan TEXT NOT NULL DEFAULT '', -- the scanned sheet that it came from, if any
    from_file INTEGER NOT NULL DEFAULT 0,
    token TEXT NOT NULL DEFAULT '',
    fixes BLOB NOT NULL DEFAULT x'7b7d', -- JSON
    points BLOB NOT NULL DEFAULT x'7b7d', -- JSON
    answers BLOB NOT NULL -- JSON
);
CREATE INDEX responses_to_paper ON responses (paper);
-- Those that an upload removed, for as long as that can be undone.
CREATE TABLE removed_responses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    deleted REAL NOT NULL,
    content BLOB NOT NULL -- JSON: the whole row
);

-- `name` and `number` are those of the student whose page it now seems to be.
CREATE TABLE scanned_pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    page TEXT NOT NULL, -- its own id, which `responses.scan` has for a sheet's first page
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    picture TEXT NOT NULL, -- its row of `files`
    places BLOB NOT NULL, -- JSON: where things are in the picture
    reading BLOB NOT NULL, -- JSON
    sent BLOB, -- JSON: the answers that its sheet last put into `responses`
    UNIQUE (paper, page)
);
CREATE TRIGGER forget_picture AFTER DELETE ON scanned_pages
    BEGIN DELETE FROM files WHERE name = old.picture; END;
-- What the teacher decided, in order. One `step` may be about several pages.
CREATE TABLE scan_decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL,
    page TEXT NOT NULL,
    step INTEGER NOT NULL, -- 0 for what was changed in `responses`, which is not undone here
    kind TEXT NOT NULL, -- "answers", "student", "aside" or "back"
    name TEXT NOT NULL DEFAULT '',
    number TEXT NOT NULL DEFAULT '',
    cells BLOB NOT NULL DEFAULT x'7b7d', -- JSON
    FOREIGN KEY (paper, page) REFERENCES scanned_pages (paper, page) ON DELETE CASCADE
);
CREATE INDEX decisions_on_page ON scan_decisions (paper, page);
CREATE TABLE unread_pages (
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    file TEXT NOT NULL,
    page INTEGER,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL
);

-- What came of the last marking. It is made again whenever it is missing or out of date.
CREATE TABLE results (
    paper INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
    revision INTEGER NOT NULL, -- the paper's, when it was marked
    mistakes BLOB, -- JSON. NULL if something stopped the marking
    stamp TEXT NOT NULL, -- the release, the language and the class list that `report` is for
    report BLOB NOT NULL -- HTML, compressed
);
CREATE TABLE scores (
    response INTEGER PRIMARY KEY REFERENCES responses ON DELETE CASCADE,
    paper INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    score REAL, -- NULL for one who was absent
    out_of REAL NOT NULL,
    mistakes BLOB NOT NULL -- JSON
);
CREATE INDEX scores_on_paper ON scores (paper);
-- A report names its students.
CREATE TRIGGER forget_results AFTER DELETE ON responses
    BEGIN DELETE FROM results WHERE paper = old.paper; END;
"""
