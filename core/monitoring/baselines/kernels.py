"""Statistics built on a Gaussian kernel: MMD and H-divergence."""

from collections.abc import Callable

import numpy as np

from core.monitoring.monitor import MonitorKind, Reference, Uses
from core.monitoring.two_sample import TwoSampleTest
from core.monitoring.verdict import Statistic

MOST_ROWS = 1000


def standardised(rows: np.ndarray) -> np.ndarray:
    """Each column at mean 0 and variance 1. Constant columns are dropped, unless all are.

    Two-valued columns are scaled to values 2 apart instead, or a rare flag would dominate.
    """
    varying = rows[:, np.ptp(rows, axis=0) > 0].astype(float)
    if not varying.size:
        return np.zeros((len(rows), 1), np.float32)
    columns = np.ascontiguousarray(varying.T)
    low, high = columns.min(1, keepdims=True), columns.max(1, keepdims=True)
    flags = ((columns == low) | (columns == high)).all(1)
    scale = np.where(flags, (high - low)[:, 0] / 2, columns.std(1))
    return ((varying - columns.mean(1)) / scale).astype(np.float32)


def squared_distances(z: np.ndarray) -> np.ndarray:
    norms = np.square(z).sum(1, keepdims=True)
    ones = np.ones_like(norms)
    distances = np.hstack([-2 * z, norms, ones]) @ np.hstack([z, ones, norms]).T
    return np.maximum(distances, 0, out=distances)


def median_distance(z: np.ndarray) -> float:
    """The median squared distance between distinct rows, from a subset that ignores their order."""
    few = z[np.argsort(z.sum(1))[:: max(1, len(z) // 64)]]
    distances = squared_distances(few)
    distinct = distances[distances > 1e-4 * z.shape[1]]
    return float(np.median(distinct)) if distinct.size else 1.0


def gaussian_kernel(z: np.ndarray, width: float) -> np.ndarray:
    """The kernel matrix exp(−|a − b|² / width), with a zero diagonal for leave-one-out sums."""
    exponent = squared_distances(z / np.float32(np.sqrt(width)))
    # The floor keeps clear of subnormal numbers, which are many times slower.
    kernel = np.exp(np.negative(np.minimum(exponent, 60, out=exponent), out=exponent), out=exponent)
    np.fill_diagonal(kernel, 0)
    return kernel


def kernel_mmd(kernel: np.ndarray) -> Statistic:
    """The unbiased squared MMD, for a kernel with a zero diagonal."""
    totals = kernel.sum(1).astype(float)

    def statistic(splits: np.ndarray) -> np.ndarray:
        m = int(splits[0].sum())
        n = len(kernel) - m
        within_batch = np.vecdot(splits @ kernel, splits).astype(float)
        across = splits @ totals - within_batch
        within_reference = totals.sum() - within_batch - 2 * across
        return within_batch / (m * (m - 1)) + within_reference / (n * (n - 1)) - 2 * across / n / m

    return statistic


def mmd(rows: np.ndarray) -> Statistic:
    """The unbiased squared MMD, with a Gaussian kernel whose width is the median heuristic."""
    z = standardised(rows)
    return kernel_mmd(gaussian_kernel(z, median_distance(z)))


def witness(old: np.ndarray, new: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """MMD's witness function: the mean kernel to the new rows, less that to the old ones."""
    rows = np.concatenate([old, new])
    mean, scale = rows.mean(0), np.where(rows.std(0) > 0, rows.std(0), 1)
    z = ((rows - mean) / scale).astype(np.float32)
    width, signs = (
        median_distance(z),
        np.repeat([-1 / len(old), 1 / len(new)], [len(old), len(new)]),
    )

    def at(x: np.ndarray) -> np.ndarray:
        own = ((x - mean) / scale).astype(np.float32)
        distances = np.square(own).sum(1)[:, None] - 2 * own @ z.T + np.square(z).sum(1)
        return np.exp(-np.clip(distances / width, 0, 60)) @ signs.astype(np.float32)

    return at


def h_divergence(rows: np.ndarray) -> Statistic:
    """H((P + Q)/2) − min(H(P), H(Q)), with leave-one-out kernel density estimates.

    The bandwidth is twice Scott's rule, which is meant for estimating and too narrow for testing.
    """
    z = standardised(rows)
    kernel = gaussian_kernel(z, 8 * len(z) ** (-2 / (z.shape[1] + 4)) * _widening(z))

    def statistic(splits: np.ndarray) -> np.ndarray:
        others = 1 - splits
        m, n = splits[0].sum(), others[0].sum()
        q = splits @ kernel / (m - splits)
        p = others @ kernel / (n - others)

        def entropy(density: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return -np.vecdot(np.log(density), weights).astype(float)

        mixed = entropy((p + q) / 2, (splits / m + others / n) / 2)
        return mixed - np.minimum(entropy(p, others / n), entropy(q, splits / m))

    return statistic


def _widening(z: np.ndarray) -> float:
    """max(1, d/20), a factor on the kernel's width: Scott's rule is too narrow for large d."""
    return max(1.0, z.shape[1] / 20)


def _test(make: Callable[[np.ndarray], Statistic], reference: Reference) -> TwoSampleTest:
    return TwoSampleTest(reference.pool, make, lambda rows, _: rows * rows, MOST_ROWS)


MMD = MonitorKind(
    "MMD",
    "squared MMD",
    "Are these rows more like one another than they are like the reference rows?",
    Uses.ROWS,
    lambda reference: _test(mmd, reference),
)

H_DIVERGENCE = MonitorKind(
    "H-divergence",
    "rise in entropy (nats)",
    "Is the mixture of batch and reference harder to predict than either alone?",
    Uses.ROWS,
    lambda reference: _test(h_divergence, reference),
)
