import numpy as np
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier


def gini(counts):
    """The impurity of a tree's root, given each class as one weighted case."""
    classes = range(len(counts))
    tree = DecisionTreeClassifier().fit([[0]] * len(counts), classes, sample_weight=counts)
    return tree.tree_.impurity[0]


def gini_gain(children):
    filled = [child for child in children if sum(child)]
    after = np.average([gini(child) for child in filled], weights=np.sum(filled, axis=1))
    return gini(np.sum(children, axis=0)) - after


def information_gain(children):
    return mutual_info_score(None, None, contingency=np.array(children)) / np.log(2)


ORACLES = {
    "gini": gini,
    "entropy": lambda counts: stats.entropy(counts, base=2),
    "gini_gain": gini_gain,
    "information_gain": information_gain,
}
