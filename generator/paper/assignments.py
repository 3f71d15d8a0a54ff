"""Who has which version, read without unpacking the questions of a large paper."""

from collections.abc import Sequence

import msgspec

from ..errors import UserError
from ..wording import LANGUAGES, say
from .model import Paper, Version
from .record import VersionsOnDisk


class Assignment(msgspec.Struct, frozen=True):
    label: str
    student: str | None = None  # As printed on the paper.
    student_number: str | None = None

    @property
    def name(self) -> str:
        """Without the number that is printed beside a shared name."""
        return (self.student or "").removesuffix(f" ({self.student_number})")


def assignments(paper: Paper) -> list[Assignment]:
    versions = paper.versions
    if not isinstance(versions, VersionsOnDisk):
        return [Assignment(one.label, one.student, one.student_number) for one in versions]
    try:
        return [
            msgspec.json.decode(versions.encoded(i), type=Assignment) for i in range(len(versions))
        ]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError("files.damaged_record", detail=error) from None


def distinct_versions(paper: Paper) -> Sequence[Version]:
    """Each version once. Where several students share one, it bears none of their names."""
    labels = [one.label for one in assignments(paper)]
    if len(set(labels)) == len(labels):
        return paper.versions
    firsts = (paper.versions[labels.index(label)] for label in dict.fromkeys(labels))
    return [msgspec.structs.replace(one, student=None, student_number=None) for one in firsts]


def erased_name(entry: int, lang: str) -> str:
    """What a record has in place of a student who was deleted for good."""
    return say("workspace.erased_name", lang, place=entry + 1)


def is_erased(entry: int, name: str) -> bool:
    return name.startswith("(") and any(name == erased_name(entry, one) for one in LANGUAGES)
