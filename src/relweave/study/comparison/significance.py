"""Whether two settings differ by more than the luck of the documents and of the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from relweave.study.comparison.rescoring import Counts

RESAMPLES = 5000
LEVEL = 0.05
_WEIGHTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Difference:
    """A difference of mean scores, with its own 95% interval. `holm` is `p` after correction."""

    points: float
    low: float
    high: float
    p: float
    holm: float

    @property
    def significant(self) -> bool:
        return self.holm < LEVEL


def bootstrap(runs: Sequence[Counts], rate: str, resamples: int = RESAMPLES) -> np.ndarray:
    """Scores as `[runs, 1 + resamples]`: on the documents, then on each resample of them.

    All runs get the same resamples, which is what pairs them, and so does every call.
    """
    documents, random = runs[0].documents, np.random.default_rng(0)
    step = max(_WEIGHTS_AT_ONCE // documents, 1)
    parts = [[run.score(rate, np.ones((documents, 1))) for run in runs]]
    for done in range(0, resamples, step):
        size = min(step, resamples - done)
        drawn = random.integers(documents, size=(size, documents)) * size + np.arange(size)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=documents * size).astype(np.float32)
        parts.append([run.score(rate, weights.reshape(documents, size)) for run in runs])
    return np.concatenate(parts, axis=1)


def difference(group: np.ndarray, baseline: np.ndarray, documents: int) -> Difference:
    """Test two groups' rows of `bootstrap`, each `[seeds, 1 + resamples]`.

    Resampling three seeds would understate their variance by a third and ignore how little is
    known of it. So this is a t test, whose variance is the bootstrap's, of the difference of the
    means, plus each group's variance over seeds, with Satterthwaite's degrees of freedom. Seeds
    also scatter because each errs on other documents. The bootstrap has that part already, so it
    is taken off. A group with one seed is taken to vary as much as the other does.
    """
    differences = group.mean(axis=0) - baseline.mean(axis=0)
    points = float(differences[0])
    if documents < 2:
        return Difference(points, -100.0, 100.0, 1.0, 1.0)
    unbiased = documents / (documents - 1)
    variance = differences[1:].var() * unbiased
    unsureness = variance**2 / (documents - 1)
    for own, other in ((group, baseline), (baseline, group)):
        if len(own) > 1:
            share = 1 / len(own) + (len(other) == 1)
            scatter = own[:, 0].var(ddof=1)
            by_documents = (own - own.mean(axis=0))[:, 1:].var(axis=1).sum() / (len(own) - 1)
            variance += share * max(scatter - by_documents * unbiased, 0)
            unsureness += (share * scatter) ** 2 / (len(own) - 1)
    if variance < 1e-18:
        # All documents lean the same way, which by chance they do as often as coins fall alike.
        p = 1.0 if abs(points) < 1e-9 else 0.5 ** (documents - 1)
        return Difference(points, points, points, p, p)
    error, freedom = float(np.sqrt(variance)), max(variance**2 / unsureness, 1)
    p = float(2 * stdtr(freedom, -abs(points) / error))
    margin = error * float(stdtrit(freedom, 1 - LEVEL / 2))
    return Difference(points, points - margin, points + margin, p, p)


def corrected(differences: Sequence[Difference]) -> list[Difference]:
    """By Holm's step-down method, so that the chance of any false finding is at most `LEVEL`."""
    ps = np.array([each.p for each in differences])
    order = np.argsort(ps)
    ps[order] = np.maximum.accumulate(ps[order] * np.arange(len(ps), 0, -1)).clip(max=1)
    return [replace(each, holm=float(p)) for each, p in zip(differences, ps, strict=True)]
