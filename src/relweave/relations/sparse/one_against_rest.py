"""A binary classifier for each class, nil included, as in Jiang & Zhai (§5.1)."""

from collections.abc import Callable

import numpy as np
from scipy.special import log_expit, softmax

from relweave.relations.classes import NIL

_NEVER = -1e4
"""The bias of a class that training never saw."""
SVM_SLOPE = 3.0
"""An SVM gives no log-odds. Scaled by this, a pair on its margin scores about 0.95."""


def fit_each(
    fit: Callable[[np.ndarray], tuple[np.ndarray, float]],
    targets: np.ndarray,
    *,
    classes: int,
    size: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights, `[size, classes]`, and biases. `fit` takes which instances are of the class."""
    weights, biases = np.zeros((size, classes), np.float32), np.full(classes, _NEVER, np.float32)
    seen = np.unique(targets)
    for number in seen:
        weights[:, number], biases[number] = fit(targets == number) if len(seen) > 1 else (0, 0)
    return weights, biases


def to_probabilities(margins: np.ndarray, nil_bias: float, slope: float) -> np.ndarray:
    """Each class's logistic of its margin, as a share of their sum: `[pairs, classes]`."""
    shifted = margins + nil_bias * (np.arange(margins.shape[1]) == NIL)
    return softmax(log_expit(slope * shifted), axis=1)
