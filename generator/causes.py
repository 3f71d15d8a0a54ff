"""Translates an error that the system or a library has reported in English.

English keeps the report as it is. For Korean it is looked up in `templates/wording/causes.toml`,
and one that is not there is described in general terms, so no English gets through.
"""

import errno
import re
from functools import cache

from .wording import PLACEHOLDER, say, templates

_MAX_LENGTH = 300  # A report may quote a whole file.


def cause(report: BaseException | str) -> dict[str, str]:
    """A value for a `UserError`, which calls this itself for a value that is an exception."""
    if isinstance(report, OSError) and (code := errno.errorcode.get(report.errno or 0)):
        # Python's sockets add the address, which our sentence already has.
        english = str(report.strerror).partition(" (while")[0]
        return {"en": english, "ko": _system_error(code)}
    return {"en": str(report).replace("`$.", "`"), "ko": _korean(str(report)[:_MAX_LENGTH])}


def _system_error(code: str) -> str:
    """Looked up by the code, such as ENOENT, since its text differs among systems."""
    key = "system." + code.removeprefix("WSA")
    return templates("system", "ko").get(key) or say("system.other", "ko", code=code)


def _korean(report: str) -> str:
    problem, _, place = report.partition(" - at `$")  # msgspec ends with the field's path.
    text = _translated(problem)
    if place := place.partition("`")[0].strip("."):
        return f"{place}: {text}"
    return text


def _translated(problem: str) -> str:
    for key, pattern in _patterns().items():
        if found := pattern.search(problem):
            values = found.groupdict()
            if "type" in values:
                values["type"] = _types(values["type"])
            return say(key, "ko", **values)
    return say("system.unknown_report", "ko")


def _types(union: str) -> str:
    """msgspec's `int | str`, in words."""
    names = templates("system", "ko")
    known = filter(None, (names.get(f"system.type_{name}") for name in union.split(" | ")))
    return ", ".join(known) or names["system.type_other"]


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    patterns = {}
    for key, english in templates("causes", "en").items():
        text, *rest = PLACEHOLDER.split(english)
        pattern = re.escape(text)
        for name, after in zip(rest[::2], rest[1::2], strict=True):
            pattern += f"(?P<{name}>.+?){re.escape(after)}" if after else rf"(?P<{name}>\S+)"
        patterns[key] = re.compile(pattern, re.IGNORECASE)
    return patterns
