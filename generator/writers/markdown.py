"""The `md` format, for GitHub. It shows no inline SVG, so figures are files beside the page."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from .. import figures
from ..document.markdown import escape, line_markdown, markdown
from ..document.tree import Figure, Paragraph, Picture
from ..paper.model import Paper
from .files import File, Settings, paper_file
from .layouts import render
from .printing.headings import roles
from .printing.layout import layout_for


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    for role in roles(paper):
        yield from _page(paper, role, settings)


def _page(paper: Paper, role: str, settings: Settings) -> Iterator[File]:
    page = paper_file(paper, role, "md", ())
    path = PurePosixPath(page.path)
    images: dict[str, Figure | Picture] = {}

    def address(image: Figure | Picture) -> str:
        extension = "svg" if isinstance(image, Figure) else image.media_type.partition("/")[2]
        name = f"{path.stem}-figures/{len(images) + 1}.{extension}"
        images[name] = image
        return quote(name)

    write = {"md": partial(markdown, images=address), "inline": line_markdown, "text": escape}
    layout, values = layout_for(paper, role, settings)
    chunks = render(f"markdown/{layout}.md", **values, **write, sentence=_sentence)
    yield page._replace(chunks=chunks)
    for name, image in images.items():
        content = figures.svg(image).encode() if isinstance(image, Figure) else image.content
        yield File("", str(path.parent / name), [content])


def _sentence(text: str) -> str:
    """Text at the start of a line, where a # or a number could begin a heading or a list."""
    return markdown((Paragraph((text,)),))
