"""`_cdf` is P(X ≤ x), `_above` is P(X > x), and `_pdf` or `_pmf` is the density or P(X = k).
`_inv` is the least value at which `_cdf` reaches a probability, and `_critical` the value with
that area above it. Degrees of freedom need not be whole. They, trials and a Poisson mean may be
up to 10,000. All work cell by cell."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

import gmpy2
from gmpy2 import erf, erfc, exp, lngamma, log, mpq, sqrt

from ...errors import UserError
from ..numbers import ONE, ZERO, Number, is_exact, is_whole, settled
from .arithmetic import choose, irrational, power
from .registry import function
from .special import Tails, beta_tails, gamma_tails, log_beta, quantile

_MOST = 10_000
_LEAST_DF = mpq(1, 10)
_LEAST_TAIL = mpq(1, 10**100)
_LARGEST_FACTORIAL = 1000
_HALF = mpq(1, 2)


def _need(holds: bool, rule: str, name: str, value: Number, **limits: object) -> None:
    if not holds:
        raise UserError(f"errors.{rule}", name=name, value=f"{float(value):g}", **limits)


def _between(name: str, value: Number, low: Number, high: Number) -> Number:
    limits = {"low": f"{float(low):g}", "high": f"{int(high):,}"}
    _need(low <= settled(value) <= high, "argument_range", name, value, **limits)
    return min(max(value, mpq(low)), mpq(high))


def _positive(name: str, value: Number) -> Number:
    _need(value > 0, "argument_positive", name, value)
    return value


def _whole(name: str, value: Number) -> Number:
    _need(is_whole(settled(value)), "argument_whole", name, value)
    return settled(value)


def _df(value: Number, name: str = "df") -> Number:
    return _between(name, value, _LEAST_DF, _MOST)


def _inside(p: Number) -> Number:
    _need(min(p, 1 - p) >= _LEAST_TAIL, "argument_probability", "p", p)
    return p


def _result(name: str, x: Number, value: Number) -> Number:
    return value if is_exact(value) else irrational(name, x, value)


def _symmetric(x: Number, of_square: Tails) -> Tails:
    """The tails of a variable that is symmetric about 0, from those of its square."""
    far = of_square[1] / 2
    return (far, 1 - far) if x < 0 else (1 - far, far)


def _symmetric_inverse(p: Number, of_square: Callable[[Number], Number]) -> Number:
    if settled(p) == _HALF:
        return ZERO
    # As a fraction, 1 − 2p keeps every digit of a tiny p.
    size = sqrt(of_square(abs(1 - 2 * mpq(_inside(p)))))
    return size if p > _HALF else -size


def _first_reaching(p: Number, cdf: Callable[[Number], Number], most: int) -> Number:
    return mpq(bisect_left(range(most), settled(p), key=lambda k: settled(cdf(mpq(k)))))


@function(each=True, tex="#1!")
def factorial(n: Number) -> Number:
    """n!, for a whole n from 0 to 1,000."""
    return mpq(math.factorial(int(_between("n", _whole("n", n), 0, _LARGEST_FACTORIAL))))


@lru_cache(maxsize=4096)
def _z_squared_tails(x: Number) -> Tails:
    return (erf(sqrt(x / 2)), erfc(sqrt(x / 2))) if x else (ZERO, ONE)


def _normal_tails(x: Number, mean: Number, sd: Number) -> Tails:
    z = (x - mean) / _positive("sd", sd)
    return _symmetric(z, _z_squared_tails(z * z))


@function(
    each=True,
    tex=(r"\phi(@1)", r"\phi(@1 - #2)", r"\frac{\phi\left(\frac{@1 - #2}{@3}\right)}{@3}"),
)
def normal_pdf(x: Number, mean: Number = ZERO, sd: Number = ONE) -> Number:
    """The normal density; by default the standard normal's."""
    z = (x - mean) / _positive("sd", sd)
    return _result("normal_pdf", x, exp(-z * z / 2) / (sd * sqrt(2 * gmpy2.const_pi())))


@function(each=True, tex=(r"\Phi(@1)", r"\Phi(@1 - #2)", r"\Phi\left(\frac{@1 - #2}{@3}\right)"))
def normal_cdf(x: Number, mean: Number = ZERO, sd: Number = ONE) -> Number:
    """Φ: `normal_cdf(1.96)` is 0.975."""
    return _result("normal_cdf", x, _normal_tails(x, mean, sd)[0])


@function(each=True, tex=("P(Z > @1)", "P(Z > @1 - #2)", r"P\left(Z > \frac{@1 - #2}{@3}\right)"))
def normal_above(x: Number, mean: Number = ZERO, sd: Number = ONE) -> Number:
    """The normal's upper tail."""
    return _result("normal_above", x, _normal_tails(x, mean, sd)[1])


@function(
    each=True,
    tex=(r"\Phi^{-1}(@1)", r"(@2 + \Phi^{-1}(@1))", r"(@2 + #3 \times \Phi^{-1}(@1))"),
)
def normal_inv(p: Number, mean: Number = ZERO, sd: Number = ONE) -> Number:
    """The value with probability p below it: `normal_inv(0.975)` is 1.96."""
    z = _symmetric_inverse(p, _z_squared_quantile)
    return _result("normal_inv", p, mean + _positive("sd", sd) * z)


@lru_cache(maxsize=1024)
def _z_squared_quantile(p: Number) -> Number:
    return quantile(_z_squared_tails, lambda x: _chi2_density(x, ONE), p, ONE)


def _t_tails(t: Number, df: Number) -> Tails:
    return _symmetric(t, _f_tails(t * t, ONE, _df(df)))


@function(each=True, tex="f_{t_{@2}}(@1)")
def t_pdf(t: Number, df: Number) -> Number:
    """The density of Student's t. Degrees of freedom need not be whole."""
    logarithm = -log_beta(_HALF, _df(df) / 2) - (df + 1) / 2 * log(1 + t * t / df)
    return _result("t_pdf", t, exp(logarithm) / sqrt(df))


@function(each=True, tex=r"P(t_{@2} \le @1)")
def t_cdf(t: Number, df: Number) -> Number:
    """The lower tail of t."""
    return _result("t_cdf", t, _t_tails(t, df)[0])


@function(each=True, tex="P(t_{@2} > @1)")
def t_above(t: Number, df: Number) -> Number:
    """The upper tail of t. A two-sided p-value is `2 * t_above(abs(t), df)`."""
    return _result("t_above", t, _t_tails(t, df)[1])


@function(each=True, tex="t_{@2}^{-1}(@1)")
def t_inv(p: Number, df: Number) -> Number:
    """The t with probability p below it: `t_inv(0.975, 10)` is 2.228."""
    df = _df(df)
    return _result("t_inv", p, _symmetric_inverse(p, lambda q: _f_quantile(q, ONE, df)))


def _chi2_density(x: Number, df: Number) -> Number:
    return exp((df / 2 - 1) * log(x / 2) - x / 2 - lngamma(df / 2)) / 2


def _at_zero(df: Number, if_two: Number) -> Number:
    """The density of χ² or F at 0, which is infinite with under 2 degrees of freedom."""
    _need(df >= 2, "argument_positive", "x", ZERO)
    return if_two if df == 2 else ZERO


@function(each=True, tex=r"f_{\chi^2_{@2}}(@1)")
def chi2_pdf(x: Number, df: Number) -> Number:
    """The density of χ²."""
    df = _df(df)
    if x <= 0:
        return ZERO if x else _at_zero(df, _HALF)
    return _result("chi2_pdf", x, _chi2_density(x, df))


@function(each=True, tex=r"P(\chi^2_{@2} \le @1)")
def chi2_cdf(x: Number, df: Number) -> Number:
    """The lower tail of χ²."""
    return _result("chi2_cdf", x, gamma_tails(_df(df) / 2, x / 2)[0])


@function(each=True, tex=r"P(\chi^2_{@2} > @1)")
def chi2_above(x: Number, df: Number) -> Number:
    """The upper tail of χ²: a test's p-value."""
    return _result("chi2_above", x, gamma_tails(_df(df) / 2, x / 2)[1])


@function(each=True, tex=r"(\chi^2_{@2})^{-1}(@1)")
def chi2_inv(p: Number, df: Number) -> Number:
    """The χ² with probability p below it: `chi2_inv(0.95, 1)` is 3.841."""
    df = _df(df)
    return _result("chi2_inv", p, _chi2_quantile(_inside(p), df)) if p else ZERO


@lru_cache(maxsize=1024)
def _chi2_quantile(p: Number, df: Number) -> Number:
    return quantile(lambda x: gamma_tails(df / 2, x / 2), lambda x: _chi2_density(x, df), p, df)


def _f_tails(x: Number, df1: Number, df2: Number) -> Tails:
    top = df1 * max(x, ZERO)
    return beta_tails(df1 / 2, df2 / 2, top / (top + df2), df2 / (top + df2))


def _f_density(x: Number, df1: Number, df2: Number) -> Number:
    total = df1 * x + df2
    powers = (df1 * log(df1 * x / total) + df2 * log(df2 / total)) / 2
    return exp(powers - log_beta(df1 / 2, df2 / 2)) / x


@lru_cache(maxsize=1024)
def _f_quantile(p: Number, df1: Number, df2: Number) -> Number:
    return quantile(lambda x: _f_tails(x, df1, df2), lambda x: _f_density(x, df1, df2), p, ONE)


@function(each=True, tex="f_{F_{@2,@3}}(@1)")
def f_pdf(x: Number, df1: Number, df2: Number) -> Number:
    """The density of F, with the numerator's degrees of freedom first."""
    df1, df2 = _df(df1, "df1"), _df(df2, "df2")
    if x <= 0:
        return ZERO if x else _at_zero(df1, ONE)
    return _result("f_pdf", x, _f_density(x, df1, df2))


@function(each=True, tex=r"P(F_{@2,@3} \le @1)")
def f_cdf(x: Number, df1: Number, df2: Number) -> Number:
    """The lower tail of F."""
    return _result("f_cdf", x, _f_tails(x, _df(df1, "df1"), _df(df2, "df2"))[0])


@function(each=True, tex="P(F_{@2,@3} > @1)")
def f_above(x: Number, df1: Number, df2: Number) -> Number:
    """The upper tail of F: a test's p-value."""
    return _result("f_above", x, _f_tails(x, _df(df1, "df1"), _df(df2, "df2"))[1])


@function(each=True, tex="F_{@2,@3}^{-1}(@1)")
def f_inv(p: Number, df1: Number, df2: Number) -> Number:
    """The F with probability p below it."""
    df1, df2 = _df(df1, "df1"), _df(df2, "df2")
    return _result("f_inv", p, _f_quantile(_inside(p), df1, df2)) if p else ZERO


def _trials(n: Number, p: Number) -> tuple[Number, Number]:
    return _between("n", _whole("n", n), 0, _MOST), _between("p", p, 0, 1)


def _binomial_tails(k: Number, n: Number, p: Number) -> Tails:
    n, p = _trials(n, p)
    if not 0 <= settled(k) < n:
        return (ZERO, ONE) if settled(k) < 0 else (ONE, ZERO)
    k = mpq(math.floor(settled(k)))
    return beta_tails(k + 1, n - k, p, 1 - p)[::-1]


@function(
    each=True, tex=r"\left[\binom{@2}{@1} \times {(@3)}^{@1} \times (1 - #3)^{@2 - #1}\right]"
)
def binomial_pmf(k: Number, n: Number, p: Number) -> Number:
    """The probability of exactly k successes in n trials. It is an exact fraction if p is."""
    (n, p), k = _trials(n, p), _whole("k", k)
    return choose(n, k) * power(p, k) * power(1 - p, n - k) if 0 <= k <= n else ZERO


@function(each=True, tex=r"P(B(@2, @3) \le @1)")
def binomial_cdf(k: Number, n: Number, p: Number) -> Number:
    """At most k successes."""
    return _binomial_tails(k, n, p)[0]


@function(each=True, tex="P(B(@2, @3) > @1)")
def binomial_above(k: Number, n: Number, p: Number) -> Number:
    """More than k successes. "At least k" is `binomial_above(k - 1, n, p)`."""
    return _binomial_tails(k, n, p)[1]


@function(each=True, tex="B_{@2,@3}^{-1}(@1)")
def binomial_inv(q: Number, n: Number, p: Number) -> Number:
    """The least k for which `binomial_cdf` reaches q."""
    (n, p), q = _trials(n, p), _between("q", q, 0, 1)
    if q == 1:
        return n if p else ZERO
    return _first_reaching(q, lambda k: _binomial_tails(k, n, p)[0], int(n))


def _poisson_tails(k: Number, mean: Number) -> Tails:
    mean = _between("mean", mean, 0, _MOST)
    if settled(k) < 0:
        return ZERO, ONE
    return gamma_tails(mpq(math.floor(settled(_between("k", k, 0, 100 * _MOST))) + 1), mean)[::-1]


@function(each=True, tex=r"\frac{e^{-#2} \times {(@2)}^{@1}}{#1!}")
def poisson_pmf(k: Number, mean: Number) -> Number:
    """The probability of exactly k events, where `mean` are expected."""
    k, mean = _whole("k", k), _between("mean", mean, 0, _MOST)
    if k < 0 or not mean:
        return ZERO if k else ONE
    return _result("poisson_pmf", k, exp(k * log(mean) - mean - lngamma(k + 1)))


@function(each=True, tex=r"P(\mathrm{Poisson}(@2) \le @1)")
def poisson_cdf(k: Number, mean: Number) -> Number:
    """At most k events."""
    return _result("poisson_cdf", k, _poisson_tails(k, mean)[0])


@function(each=True, tex=r"P(\mathrm{Poisson}(@2) > @1)")
def poisson_above(k: Number, mean: Number) -> Number:
    """More than k events."""
    return _result("poisson_above", k, _poisson_tails(k, mean)[1])


@function(each=True, tex=r"\mathrm{Poisson}_{@2}^{-1}(@1)")
def poisson_inv(p: Number, mean: Number) -> Number:
    """The least k for which `poisson_cdf` reaches p."""
    most = 2 * int(_between("mean", mean, 0, _MOST)) + 200
    return _first_reaching(_inside(p), lambda k: _poisson_tails(k, mean)[0], most) if p else ZERO


@function(each=True, tex=r"(#2 \times e^{-#2 \times #1})")
def exponential_pdf(x: Number, rate: Number) -> Number:
    """The exponential density. The rate is 1 ÷ the mean."""
    return exponential_above(x, rate) * rate * (ONE if x >= 0 else ZERO)


@function(each=True, tex=r"(1 - e^{-#2 \times #1})")
def exponential_cdf(x: Number, rate: Number) -> Number:
    """The probability of waiting at most x."""
    events = _positive("rate", rate) * x
    return _result("exponential_cdf", x, -gmpy2.expm1(-events)) if x > 0 else ZERO


@function(each=True, tex=r"e^{-#2 \times #1}")
def exponential_above(x: Number, rate: Number) -> Number:
    """The probability of waiting longer than x."""
    events = _positive("rate", rate) * x
    return _result("exponential_above", x, exp(-events)) if x > 0 else ONE


@function(each=True, tex=r"\frac{-\ln(1 - #1)}{@2}")
def exponential_inv(p: Number, rate: Number) -> Number:
    """The wait with probability p below it."""
    rate = _positive("rate", rate)
    return _result("exponential_inv", p, -gmpy2.log1p(-_inside(p)) / rate) if p else ZERO


@function(each=True, tex="z_{@1}")
def z_critical(tail: Number) -> Number:
    """The z with that area above it: `z_critical(0.025)` is 1.96."""
    return normal_inv(1 - _inside(tail))


@function(each=True, tex=r"t_{@1,\,@2}")
def t_critical(tail: Number, df: Number) -> Number:
    """The t with that area above it."""
    return t_inv(1 - _inside(tail), df)


@function(each=True, tex=r"\chi^2_{@1,\,@2}")
def chi2_critical(tail: Number, df: Number) -> Number:
    """The χ² with that area above it."""
    return chi2_inv(1 - _inside(tail), df)


@function(each=True, tex=r"F_{@1,\,@2,\,@3}")
def f_critical(tail: Number, df1: Number, df2: Number) -> Number:
    """The F with that area above it."""
    return f_inv(1 - _inside(tail), df1, df2)
