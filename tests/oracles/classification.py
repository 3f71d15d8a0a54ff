import numpy as np
from scipy import stats
from sklearn import metrics


def from_matrix(metric, matrix, **options):
    """A metric of label lists, given each cell of the matrix as one weighted case."""
    counts = np.array(matrix)
    actual, predicted = np.indices(counts.shape).reshape(2, -1)
    return metric(actual, predicted, sample_weight=counts.ravel(), **options)


def binary(metric, **fixed):
    def oracle(tp, fn, fp, tn, **options):
        return from_matrix(metric, [[tn, fp], [fn, tp]], **fixed, **options)

    return oracle


precision = binary(metrics.precision_score)
recall = binary(metrics.recall_score)
specificity = binary(metrics.recall_score, pos_label=0)


def threshold_matrix(labels, scores, threshold):
    predicted = (np.array(scores) >= threshold).astype(int)
    return metrics.confusion_matrix(labels, predicted, labels=[1, 0]).ravel().tolist()


ORACLES = {
    "accuracy": binary(metrics.accuracy_score),
    "error_rate": binary(metrics.zero_one_loss),
    "precision": precision,
    "recall": recall,
    "specificity": specificity,
    "fpr": lambda **cells: 1 - specificity(**cells),
    "fnr": lambda **cells: 1 - recall(**cells),
    "f1": binary(metrics.f1_score),
    "f_beta": binary(metrics.fbeta_score),
    "g_measure": lambda **cells: stats.gmean([precision(**cells), recall(**cells)]),
    "balanced_accuracy": binary(metrics.balanced_accuracy_score),
    "kappa": binary(metrics.cohen_kappa_score),
    "mcc": binary(metrics.matthews_corrcoef),
    "macro_f1": lambda matrix: from_matrix(metrics.f1_score, matrix, average="macro"),
    "micro_f1": lambda matrix: from_matrix(metrics.f1_score, matrix, average="micro"),
    "threshold_matrix": threshold_matrix,
    "auc": lambda labels, scores: metrics.roc_auc_score(labels, scores),
    "roc_area": lambda fpr, tpr: metrics.auc(fpr, tpr),
    "log_loss": lambda labels, probabilities: metrics.log_loss(
        labels, probabilities, labels=[0, 1]
    ),
}
