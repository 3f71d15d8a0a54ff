import numpy as np
from sklearn.model_selection import KFold, ParameterGrid, train_test_split
from statsmodels.tools import eval_measures


def split_sizes(n, test_percent, validation_percent):
    # Counts, since a share as a float can put scikit-learn's ceiling one too high.
    rest, test = train_test_split(range(n), test_size=-(-n * test_percent // 100))
    training, validation = train_test_split(
        rest, test_size=-(-len(rest) * validation_percent // 100)
    )
    return [len(training), len(validation), len(test)]


def kfold_size(n, k, test_percent):
    [size] = {len(training) for training, _ in KFold(k).split(range(n - n * test_percent // 100))}
    return size


def kfold_fits(candidates, k, refits):
    grid = ParameterGrid({str(i): list(range(size)) for i, size in enumerate(candidates)})
    return sum(1 for _ in grid for _ in KFold(k).split(range(k))) + refits


def forward_selection(current, aics, names, **_):
    return min([(current, "none"), *zip(aics, names, strict=True)])[1]


def backward_elimination(p_values, alpha, names, **_):
    weak = [(p, name) for p, name in zip(p_values, names, strict=True) if p > alpha]
    return max(weak)[1] if weak else "none"


def objective(order):
    def value(sse, coefficients, strength, **_):
        return sse + strength * np.linalg.norm(coefficients, order) ** order

    return value


def svm_margin(weights, bias):
    """The distance between the points of the two margin planes that are nearest the origin."""
    upper, lower = (np.linalg.pinv([weights]) @ [side - bias] for side in (1, -1))
    return np.linalg.norm(upper - lower)


ORACLES = {
    "split_sizes": split_sizes,
    "kfold_size": kfold_size,
    "kfold_fits": kfold_fits,
    "choose_model": lambda validation, names, **_: names[np.argmin(validation)],
    "forward_selection": forward_selection,
    "backward_elimination": backward_elimination,
    "aic": lambda log_likelihood, p, n: eval_measures.aic(log_likelihood, n, p + 1),
    "bic": lambda log_likelihood, p, n: eval_measures.bic(log_likelihood, n, p + 1),
    "ridge_objective": objective(2),
    "lasso_objective": objective(1),
    "svm_margin": svm_margin,
}
