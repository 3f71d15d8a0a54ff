"""The measures, counted on baskets rebuilt from the four counts."""

from statistics import mean


def baskets(n, n_a, n_b, n_ab, n_only=None):
    filled = ["ab"] * n_ab + ["a"] * (n_a - n_ab) + ["b"] * (n_b - n_ab)
    return filled + [""] * (n - len(filled))


def support(**counts):
    return mean(basket == "ab" for basket in baskets(**counts))


def confidence(**counts):
    return mean("b" in basket for basket in baskets(**counts) if "a" in basket)


def lift(**counts):
    return confidence(**counts) / mean("b" in basket for basket in baskets(**counts))


ORACLES = {"support": support, "confidence": confidence, "lift": lift}
