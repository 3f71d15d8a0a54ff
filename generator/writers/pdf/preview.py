"""Pictures of the pages that students would get, marked so that they cannot pass for the paper."""

import re
import tempfile
from pathlib import Path

from ...paper.model import Paper
from ...wording import say
from ..files import Settings
from . import engine
from .paper import files

_PPI = 80
_PAGE_COUNT = re.compile(rb"<</Type/Pages/Count (\d+)/Kids")  # As `joined` writes it, last of all.


def preview_pages(paper: Paper, settings: Settings) -> list[bytes]:
    """A PNG for each page of the real PDF."""
    pdf = b"".join(next(files(paper, settings, questions_only=True)).chunks)
    words = engine.quoted(say("editor.watermark", paper.lang))
    mark = f'text(font:"Noto Sans KR",size:90pt,fill:rgb(166,52,41,50),{words})'
    source = (
        "#set page(width:auto,height:auto,margin:0pt,"
        f"foreground:rotate(-45deg,stack(spacing:150pt,{mark},{mark},{mark})))\n"
        f"#for number in range({int(_PAGE_COUNT.findall(pdf)[-1])})"
        '{page(image("paper.pdf",page:number+1))}'
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.pdf").write_bytes(pdf)
        return engine.page_pictures(source, Path(folder), _PPI)
