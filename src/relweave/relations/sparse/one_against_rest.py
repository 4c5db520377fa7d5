"""A binary classifier for each class, nil included, as in Jiang & Zhai (§5.1)."""

from collections.abc import Callable

import numpy as np
from scipy.special import log_expit, softmax

from relweave.relations.classes import NIL

_MOST_WORKERS = 4
"""Each holds its own copy of the training data."""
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
    backend: str,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights, `[size, classes]`, and biases. `fit` takes which instances are of the class.

    `backend` is joblib's way to fit several classes at once.
    """
    from joblib import Parallel, cpu_count, delayed

    weights, biases = np.zeros((size, classes), np.float32), np.full(classes, _NEVER, np.float32)
    seen = np.unique(targets)
    biases[seen] = 0
    if len(seen) > 1:
        parallel = Parallel(min(_MOST_WORKERS, cpu_count()), backend=backend)
        fitted = parallel(delayed(fit)(targets == number) for number in seen)
        for number, (own, bias) in zip(seen, fitted, strict=True):
            weights[:, number], biases[number] = own, bias
    return weights, biases


def to_probabilities(margins: np.ndarray, nil_bias: float, slope: float) -> np.ndarray:
    """Each class's logistic of its margin, as a share of their sum: `[pairs, classes]`."""
    shifted = margins + nil_bias * (np.arange(margins.shape[1]) == NIL)
    return softmax(log_expit(slope * shifted), axis=1)
