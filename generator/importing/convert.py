"""Converts each question, tries it out as `check` would, and gathers those that work into files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import DecimalException
from html import unescape
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import msgspec
import rtoml

from ..bank.catalogue import MAX_FILES, Bank
from ..bank.files import MAX_BYTES, MAX_LOOK_UPS
from ..bank.schema import MAX_POINTS, MIN_POINTS, FileSpec
from ..bank.sources import MAX_PICTURE_FILES, BankFile, Fixed
from ..bank.validate import source_problems
from ..causes import cause
from ..checking.trial import DRAWS, batches, try_out
from ..document.text import plain
from ..document.tree import Paragraph
from ..errors import Problems, UserError
from ..formula.chance import Chance
from ..paper.versions import Progress
from ..question import fixed as fixed_question
from ..question.request import Request
from . import calculated, toml
from .fixed import fixed_table, one_for_each_gap, one_for_each_pair
from .lines import one_line
from .markdown import line_markdown, markdown
from .model import GAP, MAX_PARTS, MAX_QUESTIONS, Original, WholeFileError
from .pictures import Pictures
from .rich_text import TextReader

MAX_TERM_SETS = 10  # Each takes a second or two to try out.
MAX_IN_A_FILE = 1000

_TEMPLATE_DRAWS = 48
_ROOM_FOR_HEADING = 2000  # bytes
_ABOUT_TERMS = re.compile(
    r"(?i)\b(terms?|definitions?|descriptions?|meanings?)\b|용어|정의|설명|뜻"
)
_KEYS_ALIKE = 5  # questions


class Entry(NamedTuple):
    """A question that works: a `[fixed.NAME]` table, or a whole file."""

    original: Original
    key: str
    text: str


class Converted(NamedTuple):
    files: dict[str, str]  # The text of each question file, by its name without .toml.
    pictures: list[str]  # Paths under the folder in which the files were tried.
    ids: list[str]
    name: str  # What brings them all, as WHAT.
    left_out: list[tuple[Original, UserError]]
    changed: list[tuple[Original, UserError]]
    keys_are_alike: bool  # Whether options that keep their order all have the key in one place.


def convert(
    originals: Sequence[Original], name: str, root: Path, lang: str, progress: Progress | None
) -> Converted:
    """`root` is an empty folder to work in. `lang` is that of the comments."""
    converter = _Converter(originals, name, root, lang)
    for done, original in enumerate(originals, 1):
        converter.add(original)
        if progress:
            progress(done, len(originals))
    return converter.finished()


class _Converter:
    def __init__(self, originals: Sequence[Original], name: str, root: Path, lang: str) -> None:
        self.name, self.root, self.lang = name, root, lang
        self.pictures = Pictures(root, f"{name}-pictures")
        self.bank = Bank()
        self.fixed: list[Entry] = []  # These share files.
        self.whole: list[Entry] = []  # Each of these is a file: a template or a term set.
        self.left_out: list[tuple[Original, UserError]] = []
        self.all = f"{name}-all"  # A synonym of every file, where there are several.
        self.keys = Counter(["all"])
        self.unshuffled_keys: list[object] = []
        self.term_sets = 0
        self.names = Counter(original.name for original in originals)
        paths = {tuple(original.category) for original in originals if original.category}
        levels = zip(*paths, strict=False)
        shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))
        self.title = _label(next(iter(paths))[shared - 1]) if shared else ""
        # A category's own name will do as its topic, unless another has the same.
        leaves = Counter(path[-1] for path in paths)
        self.topics = {
            path: _label(path[-1] if leaves[path[-1]] == 1 else " / ".join(path[shared:] or path))
            for path in paths
        }

    def add(self, original: Original) -> None:
        reader = TextReader(self.pictures, original.changes.append)
        if not original.name or self.names[original.name] > 1:  # Canvas names them all "Question".
            original.name = ": ".join(filter(None, [original.name, _first_words(original)]))
        original.name = _label(original.name)
        try:
            if original.refusal:
                raise original.refusal
            self._add(original, reader)
        except WholeFileError:
            raise
        except UserError as error:
            self.left_out.append((original, error))
        except DecimalException:
            self.left_out.append((original, UserError("importing.huge_number")))

    def _add(self, original: Original, reader: TextReader) -> None:
        if original.kind in ("gaps", "matching"):
            if max(len(original.gaps), len(original.pairs)) > MAX_PARTS:
                raise UserError("importing.many_parts", limit=MAX_PARTS)
            toml.check_length(markdown(reader.blocks(original.text)))  # Each part repeats it.
            if original.kind == "gaps" or not self._add_terms(original, reader):
                split = one_for_each_gap if original.kind == "gaps" else one_for_each_pair
                for part in split(original):
                    self.add(part)
        elif not original.calculated:
            self._add_fixed(original, reader)
        elif original.kind == "number":
            self._add_template(original, reader)
        elif as_number := calculated.number_question(original, reader):
            self._add_template(as_number, reader)
        else:
            self._add_fixed(calculated.with_first_values(original), reader)

    def _add_fixed(self, original: Original, reader: TextReader) -> None:
        if len(self.fixed) == MAX_QUESTIONS:
            raise UserError("importing.no_room")
        table = fixed_table(original, reader)
        table["topic"] = self.topics.get(tuple(original.category))
        if original.points not in (None, 1):
            if MIN_POINTS <= float(original.points or 0) <= MAX_POINTS:
                table["points"] = original.points
            else:
                original.note("importing.points", points=original.points)
        key = self._key(original)
        text = toml.table(f"fixed.{toml.key(key)}", table)
        if text.count("{{") > MAX_LOOK_UPS // 2:
            raise UserError("files.many_look_ups", limit=MAX_LOOK_UPS // 2)
        self._try_fixed(text)
        self.fixed.append(Entry(original, key, self._comments(original) + text))
        if isinstance(options := table.get("options"), list) and options[2:]:
            self.unshuffled_keys.append(table["right"])

    def _try_fixed(self, text: str) -> None:
        try:
            spec = msgspec.convert(rtoml.loads(text), FileSpec)
        except (rtoml.TomlParsingError, msgspec.ValidationError) as error:
            detail = cause(str(error).partition(" - at ")[0])
            raise UserError("files.bad_value", detail=detail) from None
        file = BankFile(self.name, self.root / f"{self.name}.toml", self.root, spec, False)
        [(key, one)] = spec.fixed.items()
        source = Fixed(f"{self.name}.{key}", "", "", (one.kind,), file, one)
        for _, problem in source_problems(file, [source], (), self.bank.calculation):
            raise UserError("importing.fails_check", problem=problem)
        request = Request(self.bank, one.kind, "medium", "en", Chance(0))
        options = fixed_question.make(source, request).options
        if len({option.text for option in options}) < len(options):
            raise UserError("importing.fails_check", problem=UserError("files.equal_options"))

    def _add_template(self, original: Original, reader: TextReader) -> None:
        text = calculated.template_text(original, reader, self._file_keys(original))
        self._add_whole(original, text, _TEMPLATE_DRAWS)

    def _add_terms(self, original: Original, reader: TextReader) -> bool:
        """Matching is a term set only if it pairs terms with their meanings, and passes `check`."""
        if self.term_sets == MAX_TERM_SETS or not _ABOUT_TERMS.search(original.text.source):
            return False
        sides = [[reader.blocks(side) for side in pair] for pair in original.pairs]
        texts = [reader.blocks(original.text), *(blocks for pair in sides for blocks in pair)]
        if not all(len(blocks) == 1 and isinstance(blocks[0], Paragraph) for blocks in texts):
            return False
        lengths = [sum(len(plain(one_line(pair[side]))) for pair in sides) for side in (0, 1)]
        has_feedback = any(said.source for said in original.feedback.values())
        if has_feedback or max(lengths) < 2 * min(lengths) or len(sides) < 4:
            return False
        tables = [toml.table("", self._file_keys(original))]
        for place, pair in enumerate(sides, 1):
            name, means = (
                line_markdown(one_line(one))
                for one in pair[:: 1 if lengths[0] < lengths[1] else -1]
            )
            tables.append(toml.table(f"terms.term_{place}", {"name": name, "means": means}))
        self.term_sets += 1
        before = list(original.changes)
        original.note("importing.term_set")
        with suppress(UserError):
            self._add_whole(original, "\n".join(tables), DRAWS)
            return True
        original.changes[:] = before
        return False

    def _file_keys(self, original: Original) -> toml.Table:
        topic = self.topics.get(tuple(original.category))
        # A name that was made from its first words may have a variable's braces in it.
        has_name = not original.name.endswith(_label(_first_words(original)))
        title = original.name if has_name else topic or self.title
        return {"title": title, "topic": topic, "synonyms": [original.name, self.all]}

    def _add_whole(self, original: Original, text: str, draws: int) -> None:
        if len(self.whole) >= MAX_FILES - 100:  # The rest are for the fixed questions.
            raise UserError("importing.no_room")
        path = self.root / "trial.toml"
        path.write_text(text, encoding="utf-8")
        try:
            bank = Bank([path])
            for batch in (one for one in batches(bank.sources(path.stem)) if one.listed):
                for problem in try_out(bank, batch, draws, self.lang).problems:
                    raise UserError("importing.as_said", text=problem)
        except UserError as error:
            first = error.problems[0] if isinstance(error, Problems) else error
            said = re.sub(rf"{re.escape(str(path))}:\d+: ", "", first.message(self.lang))
            raise UserError("importing.fails_check", problem=said) from None
        if original.points not in (None, 1):
            original.note("importing.points", points=original.points)
        key = self._key(original)
        self.whole.append(Entry(original, key, self._comments(original) + text))

    def _key(self, original: Original) -> str:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", normalize("NFC", original.name.lower())))
        key = "_".join(words)
        key = key if len(key) <= 40 else key[:41].rpartition("_")[0] or key[:40]
        key = key if re.search(r"[^\d_]", key) else f"question_{key}".rstrip("_")
        free = key
        while self.keys[free]:
            self.keys[key] += 1
            free = f"{key}_{self.keys[key]}"
        self.keys[free] += 1
        return free

    def _comments(self, original: Original) -> str:
        said = (change.message(self.lang) for change in original.changes)
        return "".join(map(toml.comment, dict.fromkeys(said)))

    def _batches(self) -> Iterator[list[Entry]]:
        """The fixed questions, in as many files as the limits of one call for."""
        batch: list[Entry] = []
        size = look_ups = 0
        pictures: set[str] = set()
        for entry in self.fixed:
            own = len(entry.text.encode()) + entry.text.count("\n") + 2  # With room for CRLF.
            used = self.pictures.used_in(entry.text)
            if batch and (
                len(batch) == MAX_IN_A_FILE
                or size + own > MAX_BYTES * 0.9 - _ROOM_FOR_HEADING
                or look_ups + entry.text.count("{{") > MAX_LOOK_UPS * 0.9
                or len(pictures | used) > MAX_PICTURE_FILES
            ):
                yield batch
                batch, size, look_ups, pictures = [], 0, 0, set()
            batch.append(entry)
            size, look_ups = size + own, look_ups + entry.text.count("{{")
            pictures |= used
        if batch:
            yield batch

    def finished(self) -> Converted:
        files, ids = {}, list[str]()
        groups = list(self._batches())
        synonyms = [self.all] if groups[1:] or self.whole else None
        for place, batch in enumerate(groups, 1):
            name = f"{self.name}-{place}" if place > 1 else self.name
            top = toml.table("", {"title": self.title, "synonyms": synonyms}).strip()
            files[name] = "\n".join([top + "\n"] * bool(top) + [entry.text for entry in batch])
            ids += [f"{name}.{entry.key}" for entry in batch]
        for entry in self.whole:
            is_alone = len(self.whole) == 1 and not files
            name = self.name if is_alone else f"{self.name}-{entry.key}"
            files[name] = entry.text
            ids.append(name)
        entries = [*self.fixed, *self.whole]
        return Converted(
            files,
            sorted({path for text in files.values() for path in self.pictures.used_in(text)}),
            ids,
            self.all if len(files) > 1 else self.name,
            self.left_out,
            [(one.original, change) for one in entries for change in one.original.changes],
            len(self.unshuffled_keys) >= _KEYS_ALIKE
            and len(set(map(str, self.unshuffled_keys))) == 1,
        )


def _label(text: str) -> str:
    return toml.printable(text[:400])[:100]


def _first_words(original: Original) -> str:
    source = original.text.source[:2000].replace(GAP, "_____")
    if original.text.syntax != "plain":
        source = unescape(re.sub(r"</?[A-Za-z][^<>]*(>|$)", " ", source))
    words = " ".join(source.split())
    return words if len(words) <= 50 else words[:50].rpartition(" ")[0] or words[:50]
