"""All the students' feedback as one PDF, with exactly one sheet for each."""

from collections.abc import Iterator

from ...document.tree import Blocks
from ...marking.model import Marks, called
from ...notices import warn
from ...paper.versions import Progress
from ...wording import say
from ..files import Page
from ..report.handouts import COLUMN, Entry, Handouts
from . import engine
from .batches import Document, opening, typeset
from .blocks import Typst, text
from .engine import array, quoted
from .joining import joined

_BATCH = 8000  # characters: a few students, since their entries are defined apart and not counted
_NAME, _DETAILS = 22.0, 60.0  # ems across


def handouts_chunks(marks: Marks, page: Page, progress: Progress | None) -> Iterator[bytes]:
    lang, present = marks.paper.lang, marks.present
    # A name, or what a student wrote, may have letters that our fonts lack.
    texts = {called(one.student) for one in present}
    texts |= {given.text for one in present for given, _ in one.responses}
    foreign = engine.unprintable(sorted(set("".join(texts))))
    if missing := engine.unprintable(foreign, system_fonts=True):
        names = [called(one.student) for one in present if set(called(one.student)) & {*missing}]
        warn("handout.unprinted", names=", ".join(names or missing))
    printable = str.maketrans(dict.fromkeys(missing, "?"))

    def sheets(writer: Typst) -> Iterator[str]:
        left_out = quoted(say("handout.left_out", lang, count="#"))  # The layout counts them.
        for done, (name, details, score, entries) in enumerate(Handouts(marks, printable), 1):
            head = f"{text(name, _NAME)},{text(details, _DETAILS)},{quoted(score)}"
            yield f"handout({head},{left_out},{array(_entry(writer, one) for one in entries)})"
            if progress:
                progress(done, len(present))

    def documents(writer: Typst) -> list[Document]:
        return [
            Document(say("handout.title", lang, title=marks.paper.title), sheets(writer), _BATCH)
        ]

    layout = opening(lang, page, "handout")
    for title, parts in typeset(layout, Typst, documents, len(missing) < len(foreign)):
        yield from joined(parts, title, lang)


def _entry(writer: Typst, entry: Entry) -> str:
    def shown(blocks: Blocks) -> str:
        code = f"entry({text(entry.title, COLUMN - 1)},{writer.blocks(blocks, COLUMN)})"
        return writer.named(code)

    brief = shown(entry.blocks) if entry.title else "none"
    full = shown(entry.full) if entry.full else brief
    return f"(brief:{brief},full:{full},short:{quoted(entry.short)},position:{entry.position})"
