"""Runs spans, or whole blocks, together into one tidy line."""

import re

from ..document.tree import (
    Blocks,
    Formula,
    Items,
    Line,
    Math,
    Paragraph,
    Preformatted,
    Span,
    Style,
    Styled,
    Table,
)


def one_line(blocks: Blocks) -> Line:
    """Their words and formulas, run together. Pictures are left out."""
    spans: list[Span] = []
    for block in blocks:
        match block:
            case Paragraph(line):
                spans += [" ", *line]
            case Formula(parts):
                spans += [" ", *map(Math, parts)]
            case Preformatted(texts):
                spans += [" ", Styled("code", " ".join(texts))]
            case Items(lines, numbered):
                for place, line in enumerate(lines, 1):
                    spans += [f" ({place}) " if numbered else " • ", *line]
            case Table(rows):
                for row in rows:
                    spans += [*(span for cell in row for span in (" ", *cell)), ";"]
    return tidied(spans)


def tidied(spans: list[Span]) -> Line:
    """Neighbours of one style joined, with spaces as a browser shows them, and outside a style."""
    runs: list[tuple[Style | None, list[str]] | Math] = []
    for span in filter(None, spans):
        if isinstance(span, Math):
            runs.append(span)
            continue
        style, text = (None, span) if isinstance(span, str) else (span.style, span.text)
        core = text.strip()
        before, _, after = text.partition(core) if style and core else ("", "", "")
        for own, words in (
            (None, before),
            (style, core if style and core else text),
            (None, after),
        ):
            if runs and isinstance(runs[-1], tuple) and runs[-1][0] == own:
                runs[-1][1].append(words)
            elif words:
                runs.append((own, [words]))
    line: list[Span] = []
    for place, run in enumerate(runs):
        if isinstance(run, Math):
            line.append(run)
            continue
        written = "".join(run[1])
        text = re.sub(r"\s+", " ", written)
        if place == 0:  # Two or more fixed spaces are an indent, as in code.
            indent = written[: len(written) - len(written.lstrip())].lstrip(" \t\n")
            text = "\xa0" * len(indent) * (len(indent) > 1) + text.lstrip()
        text = text.rstrip() if place == len(runs) - 1 else text
        match line[-2:]:
            case [Styled(style, earlier), " "] if style == run[0]:
                line[-2:] = [Styled(style, f"{earlier} {text}")]
            case _ if text:
                line.append(Styled(run[0], text) if run[0] else text)
    return tuple(line)
