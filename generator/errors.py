"""The one exception that means "the user can put this right"."""

from collections.abc import Iterable
from typing import TypeGuard

from .causes import cause
from .wording import say


class UserError(Exception):
    """A problem with the user's input, worded only once the reader's language is known.

    `key` names an entry in `templates/wording/`; a value may be a text in several languages,
    or an exception from the system or a library, which is then worded as its `cause`.
    """

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = {
            name: cause(value) if _is_foreign(value) else value for name, value in values.items()
        }

    def message(self, lang: str) -> str:
        return say(self.key, lang, **{k: _worded(v, lang) for k, v in self.values.items()})

    def __str__(self) -> str:
        return self.message("en")

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles it without calling the constructor, whose arguments differ among subclasses."""
        return Exception.__new__, (type(self), *self.args), self.__dict__


def _is_foreign(value: object) -> TypeGuard[BaseException]:
    return isinstance(value, BaseException) and not isinstance(value, UserError)


def _worded(value: object, lang: str) -> object:
    if isinstance(value, UserError):
        return value.message(lang)
    if isinstance(value, dict):
        return value.get(lang) or next(iter(value.values()))
    return value


def unknown(sort: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a misspelt name. `sort` says what it should have named: see `sorts.toml`."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    what = UserError(f"sorts.{sort}")
    if close := get_close_matches(name.lower(), names, n=3):
        return UserError("errors.misspelt", sort=what, name=name, close=", ".join(close))
    listed = ", ".join(names[:15]) + (", …" if len(names) > 15 else "")
    return UserError("errors.unknown", sort=what, name=name, known=listed or "-")


def check_range(name: str, value: float, low: float, high: float) -> None:
    """`name` says what the number is: see `amounts.toml`."""
    if not low <= value <= high:
        raise UserError(
            "errors.out_of_range", name=UserError(f"amounts.{name}"), low=low, high=high
        )


def unreadable(path: object, error: OSError) -> UserError:
    """Windows gives the same error for a file that is forbidden and one that Excel holds."""
    key = "files.denied" if isinstance(error, PermissionError) else "files.unreadable"
    return UserError(key, path=path, detail=error)


def wrong_operands(why: str, **values: object) -> UserError:
    """For a value that a function of a formula cannot take."""
    return UserError("errors.wrong_operands", detail=UserError(f"errors.{why}", **values))


class Problems(UserError):
    """Several problems, reported together, one to a line."""

    def __init__(self, problems: Iterable[UserError]) -> None:
        super().__init__("")
        self.problems: list[UserError] = [
            one for p in problems for one in (p.problems if isinstance(p, Problems) else [p])
        ]

    def message(self, lang: str) -> str:
        return "\n".join(dict.fromkeys(problem.message(lang) for problem in self.problems))
