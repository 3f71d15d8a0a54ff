"""Formulas that differ only in their numbers share an outline, and each keeps its own numbers."""

from examsmith.writers.printing.notation import Fenced, Fraction, Root, Scripts, Token, notation
from hypothesis import given
from hypothesis import strategies as st

NUMBERS = st.integers(0, 9999).map(str) | st.decimals(0, 9999, places=2).map(str)


@given(st.lists(NUMBERS, min_size=5, max_size=5))
def test_each_number_is_in_its_place(texts):
    tex = r"\frac{%s}{\sqrt[%s]{%s}} - (%s)^{%s}" % tuple(texts)  # noqa: UP031
    top, index, body, base, power = ((Token("number", text),) for text in texts)
    assert notation(tex) == (
        Fraction(top, (Root(body, index),)),
        Token("sign", "−"),
        Scripts((Fenced("(", base, ")", grows=False),), above=power),
    )


def test_words_that_look_like_a_place_for_a_number_stay_words():
    assert notation(r"7\text{\#0}") == (Token("number", "7"), Token("text", "#0"))
