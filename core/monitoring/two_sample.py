"""The baselines, behind the interface of `Monitor.test`: `prepare`, then test any batch."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.classifiers.mlp.network import Perceptron
from core.errors import InputError
from core.monitoring.baselines import deep_kernel, kernels, ranks
from core.monitoring.baselines import divergences as gaussians
from core.monitoring.verdict import Detector, Statistic, Verdict, p_value, permuted
from core.progress import Job, Progress, stage
from core.streams import stream, subsample

PERMUTATIONS = 199
_FEWEST_REFERENCE_ROWS = 500
_MOST_KERNEL_ROWS, _MOST_ROWS = 1000, 2000
_MOST_KERNEL_TRAINING_ROWS = 100


@dataclass(frozen=True, eq=False)
class Reference:
    """What a detector may know about P. Rows are finite numbers."""

    x: np.ndarray
    y: np.ndarray
    """The rows and class numbers that trained the network."""
    pool: np.ndarray
    """Other rows, which it never saw."""
    network: Perceptron


def prepare(name: str, reference: Reference) -> Detector:
    return _REGISTRY[name](reference)


def two_sample_test(
    pool: np.ndarray,
    make: Callable[[np.ndarray], Statistic],
    batch: np.ndarray,
    rng: np.random.Generator,
    *,
    most: int = _MOST_ROWS,
    work: Callable[[int, int], int],
    view: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> Job[Verdict]:
    """A permutation test of the statistic that `make` builds from `view` of the pooled rows."""
    reference, batch = _samples(pool, batch, most, rng)
    rows = view(np.concatenate([reference, batch]))
    statistic = make(rows)
    yield Progress("Shuffling", 0)
    return (yield from _shuffle(statistic, len(reference), len(batch), work(*rows.shape), rng))


def _deep_mmd(pool: np.ndarray, batch: np.ndarray, rng: np.random.Generator) -> Job[Verdict]:
    """Learns a kernel on one part of each sample, and tests on the rest."""
    reference, batch = _samples(pool, batch, _MOST_KERNEL_ROWS, rng)
    z = kernels.standardised(np.concatenate([rng.permutation(reference), rng.permutation(batch)]))
    sides = np.split(z, [len(reference)])
    cuts = [min(len(side) // 2, len(side) - 2, _MOST_KERNEL_TRAINING_ROWS) for side in sides]
    seen, unseen = zip(
        *(np.split(s, [cut]) for s, cut in zip(sides, cuts, strict=True)), strict=True
    )
    kernel = yield from stage(deep_kernel.learn_kernel(np.concatenate(seen), cuts[1], rng), 0, 0.8)
    n, m = map(len, unseen)
    statistic = kernels.kernel_mmd(kernel(np.concatenate(unseen)))
    found = yield from stage(_shuffle(statistic, n, m, (n + m) ** 2, rng), 0.8, 1)
    return replace(found, reference_rows=len(reference), batch_rows=len(batch))


def _samples(
    pool: np.ndarray, batch: np.ndarray, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Reference rows beyond a few times the batch add time but almost no power."""
    if min(len(pool), len(batch)) < 2:
        raise InputError("A test needs at least 2 reference rows and 2 rows to test.")
    wanted = min(most, max(_FEWEST_REFERENCE_ROWS, 2 * len(batch)))
    return subsample(pool, wanted, rng), subsample(batch, most, rng)


def _shuffle(
    statistic: Statistic, n: int, m: int, work: int, rng: np.random.Generator
) -> Job[Verdict]:
    scores = yield from permuted(statistic, n, m, PERMUTATIONS, work, rng)
    return Verdict(float(scores[0]), p_value(scores[0], scores[1:], rng), scores[1:], n, m)


def _kernel_test(make: Callable[[np.ndarray], Statistic], reference: Reference) -> Detector:
    return partial(
        two_sample_test, reference.pool, make, most=_MOST_KERNEL_ROWS, work=lambda n, _: n * n
    )


def _gaussian_test(make: Callable[[np.ndarray], Statistic], reference: Reference) -> Detector:
    def work(n: int, d: int) -> int:
        return 4 * n * min(d, gaussians.MOST_DIRECTIONS) ** 2

    return partial(two_sample_test, reference.pool, make, work=work)


def _ks_test(
    reference: Reference, view: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> Detector:
    return partial(
        two_sample_test, reference.pool, ranks.largest_ks, work=lambda n, d: 40 * n * d, view=view
    )


def _mahalanobis(reference: Reference) -> Detector:
    features = reference.network.features
    rows = subsample(np.arange(len(reference.y)), 5000, stream(0, "mahalanobis"))
    score = ranks.relative_mahalanobis(features(reference.x[rows]), reference.y[rows])
    return _ks_test(reference, lambda x: score(features(x))[:, None])


_REGISTRY: dict[str, Callable[[Reference], Detector]] = {
    "mmd": partial(_kernel_test, kernels.mmd),
    "deep-mmd": lambda reference: partial(_deep_mmd, reference.pool),
    "h-divergence": partial(_kernel_test, kernels.h_divergence),
    "kl": partial(_gaussian_test, gaussians.kl),
    "js": partial(_gaussian_test, gaussians.js),
    "bbsd": lambda reference: _ks_test(reference, partial(ranks.log_odds, reference.network)),
    "mahalanobis": _mahalanobis,
    "ks": _ks_test,
}
