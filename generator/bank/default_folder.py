"""Adds the default bank folder to a bank. Its broken files are left out, and stop no command."""

from collections.abc import Collection, Iterator, Sequence
from os.path import isfile
from pathlib import Path

from .. import notices
from ..cache import derived
from ..errors import UserError
from .catalogue import MAX_FILES, Bank, DefaultFolder, built_in_bank
from .folders import id_of, question_files


def bank_with_default(folders: Sequence[Path], default: Path) -> Bank:
    """Trying every file takes time, so which ones are broken is cached until any changes."""
    if not (contents := [*files_in(default)]):
        return Bank(folders) if folders else built_in_bank()

    import json  # Unlike msgspec, it can hold a file name that is not valid Unicode.

    def try_all() -> bytes:
        paths = [*question_files(default)]
        broken = [*_without_broken(folders, default, paths, {*map(id_of, paths)}).left_out]
        return json.dumps([[*map(str, paths)], broken]).encode()

    others = [file for folder in folders for file in files_in(folder)]
    # This file changes with each release, which may have other rules.
    found, broken = json.loads(
        derived("default-bank", [*contents, *others, Path(__file__)], try_all)
    )
    return _without_broken(folders, default, [*map(Path, found)], set(broken))


def files_in(folder: Path) -> Iterator[Path]:
    """Every file that a bank might read from a folder, or the one file that was given as one."""
    for path in sorted([folder, *folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
        if isfile(path):  # noqa: PTH113 (it is false, and no error, in a folder that cannot be read)
            yield path


def _without_broken(
    folders: Sequence[Path], default: Path, paths: Sequence[Path], suspects: Collection[str]
) -> Bank:
    files: dict[str, Path] = {}
    faults: dict[str, UserError] = {}
    for path in paths:
        if (name := id_of(path)) in files:
            faults[name] = UserError("files.id_taken", path=path, name=name)
        elif len(files) == MAX_FILES:
            faults[name] = UserError("files.too_many", path=default, limit=MAX_FILES)
            break
        files[name] = path
    while True:  # A file that needs a broken one fails in the next round.
        sound = {name: path for name, path in files.items() if name not in faults}
        bank = Bank(folders, DefaultFolder(default, sound, faults))
        with notices.listening(lambda _: None):
            found = bank.faults(filter(suspects.__contains__, bank.on_request))
        if not found:
            # Trying the files silenced their notices. A fresh bank tells them on first use.
            return Bank(folders, bank.default) if suspects else bank
        faults |= found
