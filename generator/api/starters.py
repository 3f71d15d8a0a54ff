"""`new`: a question file to start from."""

from collections.abc import Iterable
from pathlib import Path

from ..bank.starters import STARTERS, starter
from ..private import make_private_folder, questions_folder
from ..writers.files import File, save
from .arguments import language, one_of, open_bank

__all__ = ["STARTERS", "default_folder", "save", "starter_file"]


def starter_file(name: str, kind: str, model: str | None, lang: str, bank: Iterable[Path]) -> File:
    """A starter of that kind, or else one like the question `model`."""
    opened = open_bank(folder for folder in bank if folder.exists())
    file_name, content = starter(
        opened, name, one_of("kind", kind, STARTERS), model, language(lang)
    )
    return File("question", file_name, [content])


def default_folder() -> Path:
    """The default bank folder, ready to be written to."""
    make_private_folder(folder := questions_folder())
    return folder
