"""`import`."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from ..bank.catalogue import MAX_FILES, Bank
from ..bank.files import SPREADSHEETS
from ..bank.folders import id_of, question_files
from ..bank.search import is_built_in_name
from ..bank.starters import RESERVED
from ..errors import UserError
from ..importing.load import MAX_BYTES, read_questions
from ..importing.model import Original
from ..importing.toml import printable
from ..notices import tell, warn
from ..paper.versions import Progress
from ..private import make_private_folder
from ..reading import read_bytes
from ..wording import say
from ..writers.files import ExistsError, File, save
from .arguments import FilePath, language

_MOST_NAMED = 20  # questions for each reason, in a notice. The notes name them all.


class Remark(Struct, frozen=True):
    name: str  # The question's own, or its first words.
    line: int
    file: str  # Within a zip; otherwise empty.
    why: str


class Imported(Struct, frozen=True):
    files: list[Path]  # The question files.
    questions: list[str]  # Their ids, for `worksheet` and the rest.
    name: str  # One name for them all.
    left_out: list[Remark]
    changed: list[Remark]  # Imported, but without something that the original had.
    notes: Path | None  # A text file of both lists, if either has anything.


def import_questions(
    file: FilePath,
    bank: FilePath = ".",
    *,
    name: str | None = None,
    lang: str = "en",
    progress: Progress | None = None,
) -> Imported:
    """Turn Moodle XML, GIFT, Aiken or Canvas QTI into question files in the folder `bank`.

    They are named after the file, or `name`. Nothing is written if one would replace another file.
    A question spreadsheet is a question file already, so it is checked and copied, with pictures.
    """
    from ..importing.convert import convert

    path, folder, lang = Path(file), Path(bank), language(lang)
    stem = _stem(path, name)
    if path.suffix.lower() in SPREADSHEETS:
        return _copied(path, folder / f"{stem}{path.suffix.lower()}")
    originals = read_questions(path)
    with TemporaryDirectory() as scratch:
        made = convert(originals, stem, Path(scratch), lang, progress)
        left_out, changed = _remarks(made.left_out, lang), _remarks(made.changed, lang)
        if not made.files:
            raise UserError("importing.nothing", path=path, listed=_listed(left_out, lang))
        files = [
            File("question", f"{one}.toml", [text.encode()]) for one, text in made.files.items()
        ]
        lists = {"left_out": left_out, "changed": changed}
        if notes := "\n\n".join(_sections(lists, lang)):
            files.append(File("import-notes", f"{stem}-import.txt", [f"{notes}\n".encode()]))
        _check_names([f"{one}.toml" for one in made.files], folder)
        pictures = (File("", one, [Path(scratch, one).read_bytes()]) for one in made.pictures)
        written = _saved(files, pictures, folder)
    tell("importing.read", path=path, count=len(originals), made=len(made.ids))
    for key, remarks in lists.items():
        if remarks:
            warn(f"importing.{key}", listed=_listed(remarks, lang, _MOST_NAMED))
    if made.keys_are_alike:
        warn("importing.keys_alike")
    paths = [one for role, one in written if role == "question"]
    _warn_of_hiding(paths)
    return Imported(
        paths, made.ids, made.name, left_out, changed, written[-1][1] if notes else None
    )


def import_upload(
    path: Path, known_as: str, folder: Path, name: str, lang: str, progress: Progress
) -> Imported:
    """For the web app. `path` is a temporary copy of the file whose name is `known_as`."""
    make_private_folder(folder)
    stem = _stem(Path(re.split(r"[/\\]", known_as)[-1]), name)
    if is_built_in_name(stem):
        raise UserError("new.built_in_name", name=stem)
    try:
        return import_questions(path, folder, name=stem, lang=lang, progress=progress)
    except ExistsError:
        raise UserError("mine.name_taken", name=stem) from None


def _stem(path: Path, name: str | None) -> str:
    stem = name or re.sub(r"(?i)\.(gift|aiken|moodle|qti|xml)$", "", path.stem)
    stem = re.sub(r"[^\w-]+", "_", id_of(Path(stem.replace("/", "_") + ".toml")))
    stem = stem.strip("_-")[:40] or "imported"
    return stem + "_questions" * bool(RESERVED.fullmatch(stem))


def _copied(sheet: Path, target: Path) -> Imported:
    sources = Bank([sheet]).sources(id_of(sheet))
    if not sources:
        raise UserError("importing.no_questions", path=sheet)
    _check_names([target.name], target.parent)
    file = File("question", target.name, [read_bytes(sheet, MAX_BYTES)])
    pictures = (
        File("", path.relative_to(sheet.parent.resolve()).as_posix(), [content])
        for path, content in sources[0].file.pictures.items()
    )
    _saved([file], pictures, target.parent)
    tell("importing.read", path=sheet, count=len(sources), made=len(sources))
    _warn_of_hiding([target])
    ids = [target.stem + one.id.removeprefix(id_of(sheet)) for one in sources]
    return Imported([target], ids, target.stem, [], [], None)


def _warn_of_hiding(paths: Sequence[Path]) -> None:
    for name in filter(is_built_in_name, map(id_of, paths)):
        warn("mine.hides", name=name)


def _remarks(found: Sequence[tuple[Original, UserError]], lang: str) -> list[Remark]:
    remarks = (
        Remark(one.name, one.line, printable(one.member), printable(why.message(lang)))
        for one, why in found
    )
    return list(dict.fromkeys(remarks))


def _sections(lists: dict[str, list[Remark]], lang: str) -> Iterator[str]:
    for key, remarks in lists.items():
        if remarks:
            yield say(f"importing.{key}", lang, listed=_listed(remarks, lang))


def _listed(remarks: Sequence[Remark], lang: str, most: int | None = None) -> str:
    """Each reason once, above the questions that it holds for."""
    by_reason: dict[str, list[str]] = {}
    for one in remarks:
        key = "importing.named_in" if one.file else "importing.named"
        place = say(
            key, lang, name=one.name or "?", line=one.line, file=one.file.rpartition("/")[2]
        )
        by_reason.setdefault(one.why, []).append(place)
    lines = []
    for why, places in by_reason.items():
        lines += [f"  {why}", *(f"    - {place}" for place in places[:most])]
        if most and places[most:]:
            lines.append("    " + say("importing.more", lang, count=len(places) - most))
    return "\n".join(lines)


def _check_names(files: Collection[str], folder: Path) -> None:
    """Two files of one id, such as quiz.csv and quiz.toml, would stop the whole bank."""
    present = {id_of(path): path for path in question_files(folder)}
    new = {id_of(folder / file): folder / file for file in files}
    for name, path in new.items():
        if present.get(name, path) != path:
            raise ExistsError("importing.exists", path=present[name])
    if len(present | new) > MAX_FILES:
        raise UserError("importing.many_files", path=folder, limit=MAX_FILES)


def _saved(files: Sequence[File], pictures: Iterator[File], folder: Path) -> list[tuple[str, Path]]:
    try:
        return save(chain(files, pictures), folder)
    except ExistsError as error:  # Its own message offers --force, which `import` lacks.
        raise ExistsError("importing.exists", path=error.values["path"]) from None
