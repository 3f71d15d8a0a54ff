"""The bank of a server that stays up while a teacher edits their files."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from ..errors import Problems, UserError
from ..notices import listening
from .catalogue import Bank
from .default_folder import bank_with_default, files_in
from .files import SPREADSHEETS


class LoadedBank(NamedTuple):
    bank: Bank  # Without the files that cannot be read, so that the others still work.
    fault: UserError | None  # What is wrong with those.


class BankReloader:
    def __init__(self, bank: Bank, default: Path) -> None:
        """`default` is the default bank folder, which need not exist yet."""
        self.default, self._folders = default, bank.given
        self._loaded = LoadedBank(bank, None)
        self._stamps: list[tuple[Path, int, int]] | None = None
        self._lock = Lock()

    def current(self) -> LoadedBank:
        """Read again whenever one of the teacher's files has changed."""
        with self._lock:
            if (stamps := _stamps([self.default, *self._folders])) != self._stamps:
                before = self._stamps or []
                edited = {path for path, _, _ in set(before).difference(stamps)}
                self._loaded, self._stamps = _read(self._folders, self.default), stamps
                _read_sheets_silently(self._loaded.bank, edited)
            return self._loaded


def _stamps(folders: Sequence[Path]) -> list[tuple[Path, int, int]]:
    stamps = []
    for folder in folders:
        for path in files_in(folder):
            with suppress(OSError):  # An editor's temporary file may be gone already.
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size))
    return stamps


def _read_sheets_silently(bank: Bank, edited: Collection[Path]) -> None:
    """A sheet's warnings were shown when it was imported. Only an `edited` one repeats them."""
    with listening(lambda _: None):
        for name in bank.on_request:
            if (path := bank.paths[name]).suffix.lower() in SPREADSHEETS and path not in edited:
                with suppress(UserError):  # It is being written, and will be read again.
                    bank.file(name)


def _read(folders: Sequence[Path], default: Path) -> LoadedBank:
    faults = []
    try:
        bank = bank_with_default(folders, default)
    except UserError as error:
        bank, faults = bank_with_default((), default), [error]
    broken = bank.faults(name for name in bank.own if name not in bank.on_request)
    for name in broken:
        del bank.paths[name], bank.own[name]
    faults += [*bank.left_out.values(), *broken.values()]
    return LoadedBank(bank, Problems(faults) if faults else None)
