"""The bank: every question file by id, read only when a job needs it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import msgspec

from ..errors import Problems, UserError, unknown
from ..names import caseless
from ..wording import data_folder
from .calculation import Calculation
from .files import (
    MAX_PROBLEMS,
    SPREADSHEETS,
    at,
    parsed_together,
    read_built_in,
    read_spec,
)
from .folders import id_of, question_files
from .schema import FileSpec, QuestionSpec, Spec, Text, ours
from .sources import (
    BankFile,
    Fixed,
    Output,
    PartSet,
    Source,
    Story,
    TermSet,
    Theme,
    inherit,
    term_kinds,
)

MAX_FILES = 1000
MAX_CHAIN = 10  # of `extends` or `like`
OWN_TOPIC = "own"


class Topic(Spec, frozen=True):
    title: Text
    core: bool = False
    synonyms: tuple[str, ...] = ()


class DefaultFolder(NamedTuple):
    """The teacher's folder that every command finds."""

    path: Path
    files: Mapping[str, Path]  # By id.
    faults: Mapping[str, UserError]  # Of the files that are left out.


class Bank:
    """The built-in questions, and those in teachers' folders or single files.

    A teacher's file takes the place of a built-in one of the same name, so that no name which
    the built-in bank gains can shut it out. Built-in files go on seeing only one another.
    In the same way, a file of `folders` takes the place of one in the `default` folder.
    """

    def __init__(self, folders: Iterable[Path] = (), default: DefaultFolder | None = None) -> None:
        self.root = data_folder("question_bank")
        self.given, self.default = tuple(folders), default
        self.folders = (default.path, *self.given) if default else self.given
        self.topics = read_built_in(self.root / "topics.toml", dict[str, Topic])
        self.paths: dict[str, Path] = {}
        self._built_in_topics: dict[str, str] = {}  # Of each file.
        for topic in self.topics:
            folder = self.root / topic
            # Several times as quick as `glob`, and every command starts here.
            for file in sorted(os.listdir(folder)) if folder.is_dir() else ():  # noqa: PTH208
                if (name := file.removesuffix(".toml")) != file:
                    self.paths[name], self._built_in_topics[name] = folder / file, topic
        self.own: dict[str, Path] = {}  # From id to the folder that the file was found in.
        for folder in self.given:
            self._add(folder)
        # The default folder's files. They may be next week's exam, so no topic brings them along.
        self.on_request: set[str] = set()
        self.left_out: dict[str, UserError] = {}
        if default:
            self._add_default(default)
        self._parsed: dict[str, msgspec.Raw] = {}
        self._topics: dict[str, list[str]] = {}
        self._files: dict[str, BankFile] = {}
        self._calculations: dict[str, Calculation] = {}
        self._sources: dict[str, tuple[Source, ...]] = {}
        self._by_id: dict[str, dict[str, Source]] = {}

    def _add(self, given: Path) -> None:
        if not given.exists():
            raise UserError("files.no_folder", path=given)
        folder = given if given.is_dir() else given.parent
        for path in question_files(given) if given.is_dir() else [given]:
            name = id_of(path)
            if name in self.own and self.paths[name].samefile(path):
                continue
            if name in self.own:
                raise UserError("files.id_taken", path=path, name=name)
            if len(self.own) == MAX_FILES:
                raise UserError("files.too_many", path=given, limit=MAX_FILES)
            self.paths[name], self.own[name] = path, folder

    def _add_default(self, default: DefaultFolder) -> None:
        self.left_out = {k: fault for k, fault in default.faults.items() if k not in self.own}
        for name, path in default.files.items():
            if name not in self.own:
                self.paths[name], self.own[name] = path, default.path
                self.on_request.add(name)

    def with_draft(self, name: str, path: Path, saved_at: Path, is_preview: bool) -> "Bank":
        """As it would be if the file at `path` were saved there, in the default folder."""
        folder = self.default.path if self.default else saved_at.parent
        bank = Bank(self.given, self.default or DefaultFolder(folder, {}, {}))
        bank.paths, bank.own = self.paths | {name: path}, self.own | {name: folder}
        spec = read_spec(path, FileSpec)
        bank._files[name] = BankFile(name, path, folder, spec, False, {}, saved_at, is_preview)
        return bank

    def seen_by(self, file: BankFile) -> "Bank":
        """The bank in which the names that this file uses are looked up."""
        return self._built_in if file.built_in else self

    @property
    def _built_in(self) -> "Bank":
        return built_in_bank() if self.folders else self

    def _home(self, name: str) -> "Bank":
        """The bank that reads the file of that id."""
        return self._built_in if name in self.paths and name not in self.own else self

    def file(self, name: str) -> BankFile:
        if (home := self._home(name)) is not self:
            return home.file(name)
        if name not in self._files:
            if name not in self.paths:
                raise self.left_out.get(name) or unknown("calculation", name, self.paths)
            path, folder = self.paths[name], self.own.get(name)
            spec, rows = _read_own(path) if folder else (self._read_built_in(name), {})
            self._files[name] = BankFile(name, path, folder or self.root, spec, not folder, rows)
        return self._files[name]

    def preload(self, topic: str) -> None:
        """Loads a topic's built-in files from the cache, which is quicker than parsing each."""
        home = self._built_in
        names = [name for name, its in home._built_in_topics.items() if its == topic]
        if any(name not in home._files for name in names):
            home._parsed |= parsed_together(topic, [home.paths[name] for name in names])

    def _read_built_in(self, name: str) -> FileSpec:
        with suppress(KeyError, msgspec.ValidationError):  # The file itself gives a fault its line.
            return msgspec.msgpack.decode(self._parsed.pop(name), type=FileSpec)
        return read_built_in(self.paths[name], FileSpec)

    def topic_of(self, name: str) -> str:
        if name not in self.own:
            return self._built_in_topics[name]
        spec = self.file(name).spec
        borrowed = spec.calculation not in self.own and spec.calculation in self.paths
        if spec.topic.strip():
            return self._topic_called(spec.topic)
        return self.topic_of(spec.calculation) if borrowed else OWN_TOPIC

    def topics_of(self, name: str) -> list[str]:
        """Each fixed question may have a topic of its own, so a file may have several."""
        if name not in self._topics:
            usual = self.topic_of(name)
            self._topics[name] = self._own_topics(name, usual) if name in self.own else [usual]
        return self._topics[name]

    def _own_topics(self, name: str, usual: str) -> list[str]:
        spec = self.file(name).spec
        topics = [self._topic_called(one.topic) or usual for one in spec.fixed.values()]
        has_more = spec.calculates or spec.questions or spec.statements or spec.terms
        return [*dict.fromkeys([usual, *topics] if has_more or not topics else topics)]

    def topic_named(self, name: str) -> str | None:
        """A topic that has files, by its id, title or synonym."""
        if name in self.topics and name in self.by_topic:
            return name
        topics, topic = self.by_topic, self._topic_ids.get(_topic_key(name))
        return topic if topic in topics or (topic == OWN_TOPIC and self.own) else None

    def _topic_called(self, name: str) -> str:
        """The id of a topic of that name. A new one has the name itself, as first spelt."""
        tidy = " ".join(normalize("NFC", name).split())
        return tidy and self._topic_ids.setdefault(_topic_key(tidy), tidy)

    @cached_property
    def _topic_ids(self) -> dict[tuple[str, ...], str]:
        return {
            _topic_key(name): id
            for id, topic in reversed([*self.topics.items(), (OWN_TOPIC, Topic(""))])
            for name in (id, *spellings(topic.title), *topic.synonyms)
        }

    def topic_title(self, topic: str) -> Text:
        return self.topics[topic].title if topic in self.topics else topic

    @cached_property
    def by_topic(self) -> dict[str, list[str]]:
        """The ids of the files of each topic that has any."""
        files: dict[str, list[str]] = {topic: [] for topic in self.topics}
        for name in self.paths:
            for topic in self.topics_of(name):
                files.setdefault(topic, []).append(name)
        return {topic: names for topic, names in files.items() if names}

    def calculation(self, name: str, depth: int = 0) -> Calculation:
        if (home := self._home(name)) is not self:
            return home.calculation(name)
        if name not in self._calculations:
            file = self.file(name)
            if not file.spec.calculates:
                raise UserError("files.no_calculation", name=name)
            self._calculations[name] = self._read_calculation(file, depth)
        return self._calculations[name]

    def _read_calculation(self, file: BankFile, depth: int = 0) -> Calculation:
        if depth > MAX_CHAIN:
            raise at(file.path, ["extends"], UserError("files.circular", limit=MAX_CHAIN))
        self._require_files(file, ["extends"], file.spec.parents)
        parents = [self.calculation(parent, depth + 1) for parent in file.spec.parents]
        calculation = Calculation(file.id, self.topic_of(file.id), file.spec, parents)
        if not file.built_in:
            from .validate import calculation_problems

            _refuse(file, calculation_problems(calculation, file))
        return calculation

    def sources(self, name: str) -> tuple[Source, ...]:
        """What one file offers. A teacher's file is checked here, the first time it is used."""
        if (home := self._home(name)) is not self:
            return home.sources(name)
        if name not in self._sources:
            file = self.file(name)
            found = tuple(self._read_sources(file, self.topic_of(name)))
            if not file.built_in:
                self._check_sources(file, found)
            self._sources[name] = found
        return self._sources[name]

    def faults(self, names: Iterable[str]) -> dict[str, UserError]:
        """What is wrong with each of those files that cannot be used."""
        found = {}
        for name in names:
            try:
                self.sources(name)
            except UserError as error:
                found[name] = error
        return found

    def validate(self, name: str) -> None:
        """Check a built-in file as a teacher's is checked on every use."""
        from .validate import calculation_problems

        home, file = self._home(name), self.file(name)
        if file.spec.calculates or file.spec.readings:
            _refuse(file, calculation_problems(home._read_calculation(file), file))
        home._check_sources(file, self.sources(name))

    def _check_sources(self, file: BankFile, sources: Sequence[Source]) -> None:
        from .validate import source_problems
        from .validate_terms import shown_problems

        found = source_problems(file, sources, self.paths, self.calculation)
        _refuse(file, chain(found, shown_problems(file, self.paths, self.file)))

    def _read_sources(self, file: BankFile, topic: str) -> Iterator[Source]:
        spec = file.spec
        untitled = ours("files.untitled")  # Students read a title, so it is never the file's name.
        if spec.readings:
            yield self._output(file, topic, spec.title or untitled)
        elif spec.calculation or spec.calculates:
            self._require_files(file, ["calculation"], filter(None, [spec.calculation]))
            calculation = self.calculation(spec.calculation or file.id)
            home = self.file(calculation.id)
            for name in spec.questions:
                question = self._question(file, name)
                kinds = ("parts",) if spec.parts else question.kinds or calculation.spec.kinds
                title = spec.title or calculation.spec.title or untitled
                yield (PartSet if spec.parts else Story)(
                    f"{file.id}.{name}", topic, title, kinds, file, calculation, question, home
                )
        if spec.statements:
            yield Theme(file.id, topic, spec.title or spec.about or untitled, ("concept",), file)
        if spec.terms:
            yield TermSet(file.id, topic, spec.title or untitled, term_kinds(spec), file)
        for name, fixed in spec.fixed.items():
            title, kinds = spec.title or untitled, (fixed.kind,)
            own = self._topic_called(fixed.topic) or topic
            yield Fixed(f"{file.id}.{name}", own, title, kinds, file, fixed)

    def _output(self, file: BankFile, topic: str, title: Text) -> Output:
        steps = self._read_calculation(file)
        questions = {
            f"{file.id}.{name}": self._question(file, name) for name in file.spec.questions
        }
        stories = [Story(id, topic, title, (), file, steps, q, file) for id, q in questions.items()]
        return Output(file.id, topic, title, ("output",), file, tuple(stories))

    def _question(self, file: BankFile, name: str, depth: int = 0) -> QuestionSpec:
        question = file.spec.questions[name]
        if not question.like:
            return question
        keys = ["questions", name, "like"]
        other_id, _, other_name = question.like.rpartition(".")
        self._require_files(file, keys, filter(None, [other_id]))
        other = self.file(other_id or file.id)
        if other_name not in other.spec.questions:
            raise at(file.path, keys, unknown("question", other_name, other.spec.questions))
        if depth > MAX_CHAIN:
            raise at(file.path, keys, UserError("files.circular", limit=MAX_CHAIN))
        return inherit(question, self._question(other, other_name, depth + 1))

    def _require_files(self, file: BankFile, keys: Sequence[str], wanted: Iterable[str]) -> None:
        for name in wanted:
            if name not in self.paths:
                raise at(file.path, keys, unknown("calculation", name, self.paths))

    def source(self, question_id: str) -> Source:
        """A spreadsheet's question may also be named by its row: `FILE.row7`."""
        file, _, name = question_id.partition(".")
        if file not in self._by_id:
            self._by_id[file] = {source.id: source for source in self.sources(file)}
        offered = self._by_id[file]
        is_row = name.startswith("row")
        if found := offered.get(self.id_now(question_id) if is_row else question_id):
            return found
        if file in self.own and file in self._built_in_topics:  # A built-in exam may have asked it.
            with suppress(UserError):
                return self._built_in.source(question_id)
        raise unknown("question", question_id, offered)

    def id_now(self, id: str) -> str:
        """For a question, a pair or a skill of an older history or record: see `name_now`."""
        file, _, name = id.partition(".")
        return f"{file}.{self.file(file).name_now(name)}" if name and file in self.own else id


@cache
def built_in_bank() -> Bank:
    return Bank()


def _refuse(file: BankFile, problems: Iterable[tuple[Sequence[str], UserError]]) -> None:
    if found := [file.at(keys, error) for keys, error in islice(problems, MAX_PROBLEMS)]:
        raise Problems(found)


def spellings(title: Text) -> Iterator[str]:
    """Each language's title, whole and split at brackets: 재현율(민감도), 재현율, 민감도."""
    for text in [title] if isinstance(title, str) else title.values():
        yield from filter(None, map(str.strip, [text, *re.split(r"[()]", text)]))


def _topic_key(name: str) -> tuple[str, ...]:
    """As `fold`, but Unit 1.1 is not Unit 11, and C++ is not C."""
    return (*re.findall(r"\d+|[^\W\d_]|[+#]", caseless(name)),) or (name,)


def _read_own(path: Path) -> tuple[FileSpec, dict[str, str]]:
    if path.suffix.lower() in SPREADSHEETS:
        from .spreadsheet import read_spreadsheet

        return read_spreadsheet(path)
    return read_spec(path, FileSpec), {}
