from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal, special


def forward_pass(x, weights, biases, output_weights, output_bias):
    return np.dot(output_weights, (np.dot(weights, x) + biases).clip(0)) + output_bias


def weight_count(layers):
    """Builds each layer's matrix, with a row for the biases, and counts its cells."""
    return sum(np.ones((before + 1, after)).size for before, after in pairwise(layers))


def convolution_size(size, kernel, stride, padding):
    row = np.pad(np.ones(size), padding)
    return len(signal.convolve(row, np.ones(kernel), "valid")[::stride])


def pooling_size(size, window, stride, channels):
    windows = sliding_window_view(np.ones((size, size, channels)), (window, window), (0, 1))
    return windows[::stride, ::stride].max(axis=(-2, -1)).size


def gradient_step(w, gradient, rate, decay):
    """A central difference of the penalised loss, which is exact for a quadratic."""

    def loss(weight):
        return gradient * weight + decay / 2 * weight**2

    return w - rate * (loss(w + 1) - loss(w - 1)) / 2


ORACLES = {
    "neuron_output": lambda x, w, bias: np.dot(x, w) + bias,
    "relu_output": lambda x, w, bias: np.clip(np.dot(x, w) + bias, 0, None),
    "sigmoid_output": lambda x, w, bias: special.expit(np.dot(x, w) + bias),
    "softmax": lambda scores, which: special.softmax(scores)[which - 1],
    "forward_pass": forward_pass,
    "weight_count": weight_count,
    "convolution_size": convolution_size,
    "pooling_size": pooling_size,
    "gradient_step": gradient_step,
}
