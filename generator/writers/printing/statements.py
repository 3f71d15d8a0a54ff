"""Finds the label of a statement in a box, so that it can hang in the margin."""

import re

from ...document.tree import Block, Line, Paragraph

_LABEL = re.compile(r"([가나다라마ㄱㄴㄷㄹㅁ]|I{1,3}|IV|V)\. ")


def labelled(block: Block) -> tuple[str, Line] | None:
    """The label, such as "가." or "II.", and the rest of the paragraph."""
    if not (isinstance(block, Paragraph) and block.line and isinstance(block.line[0], str)):
        return None
    if not (found := _LABEL.match(block.line[0])):
        return None
    return found[0].rstrip(), tuple(filter(None, (block.line[0][found.end() :], *block.line[1:])))
