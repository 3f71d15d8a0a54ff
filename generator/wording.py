"""The interface's own sentences, kept in `templates/wording/`, in each language."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path

import rtoml

from .korean import agree

LANGUAGES = ("en", "ko")
PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.]*)\s*\}\}")

_is_in_browser = ContextVar("is_in_browser", default=False)


@cache
def data_folder(name: str) -> Path:
    """Where `templates` or `question_bank` is, in a checkout or in an installed package."""
    return Path(import_module(f"{__package__}.{name}").__path__[0])


@cache
def _area(name: str) -> dict[str, dict[str, str]]:
    return rtoml.load(data_folder("templates") / "wording" / f"{name}.toml")


def template(key: str, lang: str) -> str:
    area, _, name = key.partition(".")
    return _area(area)[name][lang]


def templates(area: str, lang: str) -> dict[str, str]:
    """All of an area's sentences by their keys, unfilled, for a script."""
    return {f"{area}.{name}": texts[lang] for name, texts in _area(area).items()}


@cache
def _pieces(key: str, lang: str) -> list[str]:
    return PLACEHOLDER.split(template(key, lang))


@contextmanager
def in_browser() -> Iterator[None]:
    """Within it, `say` prefers the key `NAME_web`, which names a form's field and no option."""
    token = _is_in_browser.set(True)
    try:
        yield
    finally:
        _is_in_browser.reset(token)


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `area.name` as plain text, with its `{{ placeholders }}` filled."""
    if _is_in_browser.get():
        area, _, name = key.partition(".")
        if f"{name}_web" in _area(area):
            key += "_web"
    text, *rest = _pieces(key, lang)
    for name, after in zip(rest[::2], rest[1::2], strict=True):
        value = str(values[name])
        text += value + agree(value, after)
    return text


def default_language() -> str:
    """Korean where the user's locale is Korean, and English elsewhere."""
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if setting is None:
        import locale

        setting = locale.getlocale()[0] or ""  # Windows sets no variable, and says "Korean_Korea".
    return "ko" if re.match("ko(rean)?(?![a-z])", setting.lower()) else "en"
