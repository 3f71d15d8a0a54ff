"""Writes the pages that are made from the product itself. A test keeps them current.

python docs/generate.py
"""

import inspect
import re
from pathlib import Path

import examsmith
from examsmith.api.writing import paper_files, settings_of
from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import pick
from examsmith.document.markdown import line_markdown, markdown
from examsmith.formula.functions import FUNCTIONS
from examsmith.formula.syntax import usage

ROOT = Path(__file__).resolve().parent.parent

GALLERY = """\
# Gallery

Each of the bank's {calculations} calculations once, at medium difficulty,
and by file its {pairs} pairs of statements, {terms} terms and {outputs} outputs and charts to read.
Figures are given here by their text alternatives. `python docs/generate.py` writes this page.

{choice} calculations are offered as `choice`.
Where real mistakes cannot give three wrong options that hide the key, a question comes in
the other kinds only: {others}.
"""

OPERATORS = """\
# Functions

A value is a number, a label in quotes, a list `[1, 2, 3]` or a table `[[0, 0], [1, 1]]`.
Names use English letters, digits and `_`. `values[2]` is the second value or row.

Formulas have `+ - * / %`, `**` or `^` for a power, `a if test else b`, and the tests
`< <= > >= == != and or not`, which give 1 or 0. These work cell by cell: two lists pair off,
a list goes down a table's rows, and a number goes with every cell.
"""
# The functions that the Distributions module explains all at once.
FAMILY = re.compile(r"(\w+)_(?:pdf|pmf|cdf|above|inv)|\w+_(critical)")


def gallery():
    bank = built_in_bank()
    specs = {name: bank.file(name).spec for name in bank.paths}
    calculations = [name for name, spec in specs.items() if spec.calculates]
    stories = [story for name in calculations for story in bank.sources(name)]
    others = [story.id for story in stories if "choice" not in story.kinds]
    yield GALLERY.format(
        calculations=len(calculations),
        pairs=sum(len(spec.statements) for spec in specs.values()),
        terms=sum(len(spec.terms) for spec in specs.values()),
        outputs=sum(bool(spec.readings) for spec in specs.values()),
        choice=len({story.skill for story in stories if "choice" in story.kinds}),
        others=", ".join(f"`{name}`" for name in others),
    )
    for topic, names in bank.by_topic.items():
        yield f"## {pick(bank.topic_title(topic), 'en')} (`{topic}`)\n"
        yield from (_example(bank, name) for name in names if name in calculations)
        for table in ("statements", "terms", "readings"):
            sizes = {name: len(getattr(specs[name], table)) for name in names}
            if files := [f"`{name}` ({size})" for name, size in sizes.items() if size]:
                yield f"### {table.capitalize()}\n\n{', '.join(files)}\n"


def _example(bank, name):
    paper = examsmith.worksheet(name, n=1, difficulty="medium", seed=1)
    [question] = paper.versions[0].questions
    calculation = bank.calculation(name)
    kinds = dict.fromkeys(kind for source in bank.sources(name) for kind in source.kinds)
    options = [
        f"- {line_markdown(option.line)}: "
        + ("**the key**" if option.correct else " and ".join(f"`{m}`" for m in option.mistakes))
        for option in question.options
    ]
    parts = [
        f"### `{name}`: {question.title}, {pick(calculation.title, 'ko')}",
        f"Inputs: `{'`, `'.join(calculation.inputs)}`. Kinds: {', '.join(kinds)}.",
        markdown(question.body),
        "\n".join(options) or f"Answer: {line_markdown(question.answer.line)}",
    ]
    return "\n\n".join(parts) + "\n"


def functions():
    yield OPERATORS
    modules = {}
    for name, function in FUNCTIONS.items():
        if name.isidentifier() and function.plain.__doc__:
            modules.setdefault(inspect.getmodule(function.plain), []).append((name, function))
    for module, members in modules.items():
        title = module.__name__.rpartition(".")[2].capitalize()
        families, items = {}, []
        for name, function in members:
            if found := FAMILY.fullmatch(name):
                families.setdefault(found[1] or found[2], []).append(f"`{usage(name)}`")
            else:
                items.append(f"- `{usage(name)}`: {_doc(function.plain)}")
        items += [f"- {', '.join(family)}" for family in families.values()]
        yield "\n".join([f"## {title}\n\n{_doc(module)}\n", *items, ""])


def _doc(thing):
    return " ".join(thing.__doc__.split())


def pages():
    """Each generated file's path and content."""
    yield ROOT / "docs" / "gallery.md", "\n".join(gallery()).encode()
    yield ROOT / "docs" / "functions.md", "\n".join(functions()).encode()
    for _, file in paper_files(examsmith.worksheet("mse", n=2, seed=1), ["md"], settings_of()):
        yield ROOT / "output" / "sample" / file.path, b"".join(file.chunks)


if __name__ == "__main__":
    for stale in (ROOT / "output" / "sample").rglob("*.*"):
        stale.unlink()
    for path, content in pages():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
