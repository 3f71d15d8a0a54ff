import numpy as np
from scipy.spatial import distance
from sklearn import metrics


def scores_for(relevance):
    """Scores that rank the items in the order in which they are listed."""
    return np.arange(len(relevance), 0, -1)


def graded(metric, gain=np.asarray):
    return lambda relevance, k: metric([gain(relevance)], [scores_for(relevance)], k=k)


def exponential(relevance):
    return np.exp2(relevance) - 1


def precision_at_k(relevance, k):
    return metrics.precision_score(relevance, np.arange(len(relevance)) < k)


def average_precision(relevance, relevant):
    """scikit-learn knows only the listed items; each one missed adds a 0 to its mean."""
    listed = metrics.average_precision_score(relevance, scores_for(relevance))
    return listed * sum(relevance) / relevant


def reciprocal_rank(relevance):
    return np.mean([1 / (row.index(1) + 1) if 1 in row else 0 for row in relevance])


ORACLES = {
    "hamming": lambda a, b: distance.hamming(list(a), list(b)) * len(a),
    "dcg": graded(metrics.dcg_score),
    "ndcg": graded(metrics.ndcg_score),
    "dcg_exponential": graded(metrics.dcg_score, exponential),
    "ndcg_exponential": graded(metrics.ndcg_score, exponential),
    "precision_at_k": precision_at_k,
    "average_precision": average_precision,
    "reciprocal_rank": reciprocal_rank,
}
