import numpy as np
from sklearn import metrics


def on_lists(metric, factor=1):
    return lambda actual, predicted: factor * metric(actual, predicted)


ORACLES = {
    "sse": lambda actual, predicted: metrics.mean_squared_error(actual, predicted) * len(actual),
    "mean_error": lambda actual, predicted: np.mean(actual) - np.mean(predicted),
    "mse": on_lists(metrics.mean_squared_error),
    "mae": on_lists(metrics.mean_absolute_error),
    "rmse": on_lists(metrics.root_mean_squared_error),
    "mape": on_lists(metrics.mean_absolute_percentage_error, 100),
    "r2": on_lists(metrics.r2_score),
}
