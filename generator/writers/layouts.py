"""The Jinja environment for our own layouts in `templates/`. No user's text is ever a template."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import (
    BytecodeCache,
    Environment,
    FileSystemLoader,
    StrictUndefined,
    pass_context,
    select_autoescape,
)
from jinja2.bccache import Bucket
from jinja2.runtime import Context
from markupsafe import Markup

from ..cache import read_cached, write_cached
from ..option_marks import marks
from ..wording import data_folder, say
from .html.fragments import Html
from .html.paper import asset, math_font
from .printing import compose

_BUFFER = 200  # pieces of a page to encode at a time


@cache
def environment() -> Environment:
    """Every layout is given `lang`, and can call `t(key)` for wording in that language."""
    jinja = Environment(
        loader=FileSystemLoader(data_folder("templates")),
        autoescape=select_autoescape(["html", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledLayouts(),
    )
    html = Html()
    jinja.filters |= {
        "line": lambda line: Markup(html.line(line)),
        "blocks": lambda blocks: Markup(html.blocks(blocks)),
    }
    jinja.globals |= {
        "t": _translate,
        "say": say,
        "compose": compose,
        "option_marks": marks,
        "asset": lambda name: Markup(asset(name)),
        "math_font": lambda: Markup(math_font()),
    }
    return jinja


class _CompiledLayouts(BytecodeCache):
    """Compiling the layouts takes longer than drawing a worksheet, so the result is kept."""

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := read_cached(f"layouts/{bucket.key}"):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        write_cached(f"layouts/{bucket.key}", bucket.bytecode_to_string())


def render(layout: str, **values: Any) -> Iterator[bytes]:
    """A layout as UTF-8, piece by piece."""
    stream = environment().get_template(layout).stream(values)
    stream.enable_buffering(_BUFFER)
    return (piece.encode() for piece in stream)


@pass_context
def _translate(context: Context, key: str, **values: object) -> str:
    return say(key, context["lang"], **values)
