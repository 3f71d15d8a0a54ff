"""What the data of all kinds have in common, and how they are read and checked."""

import re
from collections.abc import Sized
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import fields

from ..causes import cause
from ..document.tree import Figure
from ..errors import UserError
from ..wording import say

LARGEST = 1e300  # Leaves room to subtract and to round outwards; keeps out NaN and infinity too.

Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Size = Annotated[float, Meta(ge=0, le=LARGEST)]
Positive = Annotated[float, Meta(gt=0, le=LARGEST)]
Numbers = Annotated[list[Number], Meta(min_length=1)]
Name = str | Number


class Schema(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of one kind of figure."""

    lang: Literal["en", "ko"] = "en"

    def check(self) -> None:
        """Raise a `UserError` for whatever the types alone cannot rule out."""

    def same_length(self, first: str, *others: str) -> None:
        """Require that each of `others`, where given, is as long as `first`."""
        count = len(getattr(self, first))
        for key in others:
            items: Sized | None = getattr(self, key)
            if items is not None and len(items) != count:
                raise UserError(
                    "figures.unequal", first=first, count=count, other=key, found=len(items)
                )

    def rows_as_long_as(self, key: str, table: str) -> None:
        count = len(getattr(self, key))
        for row in getattr(self, table):
            if len(row) != count:
                raise UserError(
                    "figures.unequal_row", key=key, count=count, table=table, found=len(row)
                )

    def word(self, key: str, given: str | None = None, **values: object) -> str:
        """The author's own word if one is given, or else the usual one."""
        return say(f"figures.{key}", self.lang, **values) if given is None else given


S = TypeVar("S", bound=Schema)


def read(figure: Figure, schema: type[S]) -> S:
    try:
        data = convert(figure.data, schema, strict=False)
        data.check()
    except ValidationError as error:
        problem = _explained(error, figure, schema)
        raise UserError("figures.invalid", kind=figure.kind, problem=problem) from None
    except UserError as problem:
        raise UserError("figures.invalid", kind=figure.kind, problem=problem) from None
    return data


def _explained(error: ValidationError, figure: Figure, schema: type[Schema]) -> UserError:
    required = {field.name: field.required for field in fields(schema)}
    for key in figure.data:
        if key not in required:
            return UserError("figures.unknown_key", key=key, known=", ".join(required))
    for key in required:
        if required[key] and key not in figure.data:
            return UserError("figures.missing_key", key=key)
    detail, _, path = str(error).partition(" - at `$.")
    return UserError("figures.bad_value", key=re.sub(r"\W.*", "", path), detail=cause(detail))
