"""The checker of printed = and ≈, through which test_bank.py and test_parts.py put the bank."""

import pytest
from equalities import links


@pytest.mark.parametrize(
    ("chain", "holds"),
    [
        (r"x{}= \frac{4 + 13}{3}{}= 5.666\ldots{}\approx 5.67", [True, True]),
        (r"\frac{17}{3}= 5.667\ldots", [False]),
        (r"\frac{1}{3} = 0.333", [False]),
        (r"\frac{55}{2.6667}\approx 20.63", [False]),
        (r"\frac{55}{\frac{8}{3}}\approx 20.63", [True]),
        (r"5.4444 + 5.4444 + 21.7778\approx 32.6667", [False]),
        (r"\frac{3}{5} \times 0.44444\approx 0.26667 + 0\approx 0.26667", [False, True]),
        (r"8 \times \ln 70\approx 33.984", [False]),
        (r"-\left(\frac{2}{5} \log_2 \frac{2}{5} + 0.6 \log_2 0.6\right)\approx 0.971", [True]),
        (r"(-3)^{2} + \left|2 - 5\right| = \sqrt{144}", [True]),
        (r"\left(\frac{1}{3},\ {-2}\right)\approx (0.33,\ {-2.01})", [False]),
    ],
)  # fmt: skip
def test_the_checker_tells_true_from_false(chain, holds):
    assert list(links(chain, {})) == holds
