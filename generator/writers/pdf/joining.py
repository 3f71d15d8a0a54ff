"""Joins the PDFs that Typst made into one, as they come, so that memory does not grow with it.

pypdfium2, pikepdf and pypdf hold the whole result before they write any: 60 to 180 MiB for each
300 exams' solutions, where 3,000 must fit in 500 MiB. This is no general reader: it relies
on Typst's plain layout, with one cross-reference table, one flat page tree and no object streams.
"""

import re
from array import array
from collections.abc import Iterable, Iterator

_CATALOGUE, _PAGES, _INFO = 1, 2, 3  # The objects that we add. Those of the parts follow.
_ENTRY = re.compile(rb"(\d{10}) 00000 n")
_REFERENCE = re.compile(rb"(\d+) 0 R\b")


def joined(parts: Iterable[bytes], title: str, lang: str) -> Iterator[bytes]:
    header = b"%PDF-1.7\n%\x80\x80\x80\x80\n"
    offsets, position = array("Q", [0] * _INFO), len(header)
    branches, pages = [], 0
    yield header
    for part in parts:
        objects = []
        for body in _objects(part, shift=len(offsets)):
            offsets.append(position)
            if body.startswith(b"<</Type/Pages/"):
                branches.append(b"%d 0 R" % len(offsets))
                pages += int(body.partition(b"/Count ")[2].partition(b"/")[0])
                body = b"<</Parent %d 0 R" % _PAGES + body[2:]
            objects.append(b"%d 0 obj\n%b" % (len(offsets), body))
            position += len(objects[-1])
        yield b"".join(objects)

    if not pages:
        raise ValueError("A PDF needs a page. Its parts may have been skipped over.")
    view = b"/Lang%b/ViewerPreferences<</DisplayDocTitle true>>" % _string(lang)
    ours = {
        _CATALOGUE: b"/Type/Catalog/Pages %d 0 R%b" % (_PAGES, view),
        _PAGES: b"/Type/Pages/Count %d/Kids[%b]" % (pages, b" ".join(branches)),
        _INFO: b"/Title%b/Creator(examsmith)" % _string(title),
    }
    for number, entries in ours.items():
        written = b"%d 0 obj\n<<%b>>\nendobj\n" % (number, entries)
        offsets[number - 1] = position
        position += len(written)
        yield written
    size = len(offsets) + 1
    yield b"xref\n0 %d\n0000000000 65535 f\r\n" % size
    yield from (b"%010d 00000 n\r\n" % offset for offset in offsets)
    trailer = b"/Size %d/Root %d 0 R/Info %d 0 R" % (size, _CATALOGUE, _INFO)
    yield b"trailer\n<<%b>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, position)


def _objects(part: bytes, shift: int) -> Iterator[bytes]:
    """What follows each "n 0 obj", with `shift` added to every object's number."""
    table = int(part[part.rindex(b"startxref") :].split()[1])
    starts = [int(offset) for offset in _ENTRY.findall(part, table)]
    for start, end in zip(starts, [*starts[1:], table], strict=True):
        head, mark, data = part[start:end].partition(b"obj\n")[2].partition(b"\nstream\n")
        if head.startswith((b"<</Type/Catalog/", b"<</Creator(")) or b"/Type/Metadata" in head:
            yield b"null\nendobj\n"  # These describe the part, not the whole.
        else:
            yield _REFERENCE.sub(lambda r: b"%d 0 R" % (int(r[1]) + shift), head) + mark + data


def _string(text: str) -> bytes:
    return b"<FEFF%b>" % text.encode("utf-16-be", "replace").hex().encode()
