from sklearn import metrics

ORACLES = {
    "sse": lambda actual, predicted: metrics.mean_squared_error(actual, predicted) * len(actual),
    "mse": lambda actual, predicted: metrics.mean_squared_error(actual, predicted),
}
