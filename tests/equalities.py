"""Recomputes printed chains of = and ≈ from their LaTeX, as a student with a calculator would.

It shares no code with the solver. To run it over the whole bank:

    python tests/equalities.py DRAWS [NAME...]
"""

import math
import re
import sys
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product

from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import LEVELS
from examsmith.bank.sources import Story
from examsmith.document.tree import Formula, Math
from examsmith.formula.chance import Chance
from examsmith.question.make import make_questions
from examsmith.question.request import Request
from msgspec import Struct, structs

TOKEN = re.compile(r"\d+(?:\.\d+)?|\\log_(?:2|\{2\}|\{10\})|\\[A-Za-z]+|\\.|\S")
SPACING = re.compile(r"\\left|\\right|\{\}|\\[ ,;!%]")
PLAIN = re.compile(r"-?\d+(?:\.(\d+))?(\\ldots)?(?:\\times10\^\{(-?\d+)\})?")
GIVEN = re.compile(r"((?:\\l|e\^).*) \\approx (-?[\d.]+)")
NOISE = Fraction(1, 10**35)  # Roots and logarithms are worked to 60 digits.
FUNCTIONS = {
    r"\ln": lambda x: x.ln(),
    r"\log_2": lambda x: x.ln() / Decimal(2).ln(),
    r"\log_{2}": lambda x: x.ln() / Decimal(2).ln(),
    r"\log_{10}": lambda x: x.log10(),
    r"\sqrt": lambda x: x.sqrt(),
    "e": lambda x: x.exp(),
}
BRACKETS = {
    "(": (")", lambda x: x),
    "{": ("}", lambda x: x),
    "|": ("|", abs),
    r"\lfloor": (r"\rfloor", lambda x: Fraction(math.floor(x))),
    r"\lceil": (r"\rceil", lambda x: Fraction(math.ceil(x))),
}


class NotNumbersError(Exception):
    """The side has a symbol in it, or leaves terms out."""


def real(function, *numbers):
    with localcontext(prec=60):
        return Fraction(function(*[Decimal(x.numerator) / x.denominator for x in numbers]))


class Calculator:
    """`given` has the logarithms that the question prints, to be used in place of true ones."""

    def __init__(self, tex, given):
        self.tokens, self.given = [*TOKEN.findall(tex), ""], given

    def value(self):
        value = self.items()
        self.expect("")
        return value

    def take(self, *tokens):
        return self.tokens.pop(0) if self.tokens[0] in tokens else None

    def expect(self, token):
        if self.take(token) is None:
            raise NotNumbersError

    def items(self):
        items = [self.sum()]
        while self.take(","):
            items.append(self.sum())
        return tuple(items) if items[1:] else items[0]

    def sum(self):
        total = self.product()
        while sign := self.take("+", "-"):
            term = self.product()
            total = total + term if sign == "+" else total - term
        return total

    def product(self):
        if self.take("-"):
            return -self.product()
        value = self.power()
        while (sign := self.take(r"\times", r"\cdot", r"\div", "/")) or self.tokens[0] in FUNCTIONS:
            value = value / self.power() if sign in (r"\div", "/") else value * self.power()
        return value

    def power(self):
        value = self.atom()
        if self.take("!"):
            value = Fraction(math.factorial(int(value)))
        if self.take("^"):
            power = self.atom()
            return value**power if power.denominator == 1 else real(pow, value, power)
        return value

    def atom(self):
        token = self.tokens.pop(0)
        if token[:1].isdigit():
            return Fraction(token)
        if token in BRACKETS:
            (closer, function), inside = BRACKETS[token], self.items()
            self.expect(closer)
            return function(inside)
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\binom":
            return Fraction(math.comb(int(self.atom()), int(self.atom())))
        if token in (r"\max", r"\min"):
            return (max if token == r"\max" else min)(self.atom())
        if token in FUNCTIONS:
            if token == "e":
                self.expect("^")
            true = real(FUNCTIONS[token], self.atom())
            return self.given.get(round(true, 30), true)
        raise NotNumbersError


@lru_cache(maxsize=4096)  # A side is compared with both its neighbours, and recurs in the feedback.
def value_of(side, given=()):
    try:
        return Calculator(side.removesuffix(r"\ldots"), dict(given)).value()
    except NotNumbersError:
        return None


def agree(value, side, relation):
    """Whether `value` equals the side or, with ≈, rounds to it (halves away from zero)."""
    printed = value_of(side)
    if isinstance(value, tuple):
        items = side[1:-1].split(",")
        return all(
            agree(x, re.sub(r"^\{(.*)\}$", r"\1", item), relation)
            for x, item in zip(value, items, strict=True)
        )
    plain = PLAIN.fullmatch(side.replace(" ", ""))
    if not plain or (relation == "=" and not plain[2]):
        return abs(value - printed) <= NOISE * abs(value) or abs(value) + abs(printed) < NOISE
    unit = Fraction(10) ** (int(plain[3] or 0) - len(plain[1] or ""))
    units = math.floor(abs(value) / unit + NOISE + (0 if plain[2] else Fraction(1, 2)))
    return units * unit * (-1 if value < 0 else 1) == printed


def links(chain, given):
    """For each side that is all numbers and has another after it, whether what follows is true.

    After ≈ may come a sum of rounded terms, to which nothing rounds. The side must then round to
    the number in which that sum ends.
    """
    pieces = re.split(r"(=|\\approx)", SPACING.sub("", chain))
    sides, relations = [piece.strip() for piece in pieces[::2]], pieces[1::2]
    values = [value_of(side) for side in sides]
    for at, (value, following) in enumerate(pairwise(values)):
        if value is None or following is None:
            continue
        later = sides[at + 1 :]
        if relations[at] != "=":
            later = [side for side in later if PLAIN.fullmatch(side.replace(" ", ""))] or later[-1:]
        ways = (value, value_of(sides[at], (*given.items(),))) if given else (value,)
        yield any(agree(way, later[0], relations[at]) for way in ways)


def formulas(node):
    """The LaTeX of every formula anywhere in a question."""
    if isinstance(node, Formula):
        yield "".join(node.parts)
    elif isinstance(node, Math):
        yield node.tex
    elif isinstance(node, Struct | tuple):
        for inner in structs.astuple(node) if isinstance(node, Struct) else node:
            yield from formulas(inner)


def printed_logarithms(question):
    given = {}
    for tex in formulas(question.body):
        found = GIVEN.fullmatch(SPACING.sub("", tex))
        if found and (true := value_of(found[1])) is not None:
            given[round(true, 30)] = Fraction(found[2])
    return given


def checked(question):
    """Each printed link, as its chain and whether it holds."""
    given = printed_logarithms(question)
    for tex in formulas(question):
        for chain in re.split(r"\\to\b", tex):
            yield from ((chain, holds) for holds in links(chain, given))


def drawn(bank, story, kinds, draws=1):
    """That many in each of those kinds, at each level."""
    for kind, level, number in product(kinds, LEVELS, range(draws)):
        chance = Chance("equalities", story.id, kind, level, number)
        yield from make_questions(story, Request(bank, kind, level, "en", chance))


if __name__ == "__main__":
    bank, tally = built_in_bank(), Counter()
    sources = [source for name in sys.argv[2:] or bank.paths for source in bank.sources(name)]
    for story in (source for source in sources if isinstance(source, Story)):
        for question in drawn(bank, story, story.offered, int(sys.argv[1])):
            for chain, holds in checked(question):
                tally[holds] += 1
                if not holds:
                    print(question.id, question.kind, chain, sep=" | ")
    print(f"{tally[False]} of {tally.total()} printed equalities are off")
