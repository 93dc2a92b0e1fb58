"""Two classic fault detectors for a sensor log, each with several settings to choose from."""

import numpy as np
from scipy.signal import lfilter

from core.monitoring.sequential.betting import Cusum


def standardised(readings, healthy):
    return np.nan_to_num((readings - np.nanmean(healthy, 0)) / np.nanstd(healthy, 0))


def cusum(readings, healthy):
    """By slack, (events, sensors): a two-sided CUSUM of each sensor alone."""
    z = standardised(readings, healthy).clip(-10, 10)
    return {k: np.maximum(Cusum()(z - k), Cusum()(-z - k)) for k in (0.5, 1, 1.5, 2, 3, 4)}


def pca(readings, healthy):
    """By components kept and smoothing, each sensor's reconstruction-based contribution to Q."""
    z, axes = (
        standardised(readings, healthy),
        np.linalg.svd(standardised(healthy, healthy), False)[2],
    )
    found = {}
    for kept in range(1, min(len(axes), 5)):
        leftover = axes[kept:].T @ axes[kept:]
        for weight in (1, 0.1, 0.01):
            smooth = lfilter([weight], [1, weight - 1], z @ leftover, axis=0)
            found[kept, weight] = smooth**2 / np.diag(leftover).clip(1e-9)
    return found


def first_blames(detector, healthy, clean, faulty, onset):
    """By setting, each faulty log's first (sensor, delay) or None, at no false alarm on `clean`."""
    limits = {setting: path.max() for setting, path in detector(clean, healthy).items()}
    blames = {setting: [] for setting in limits}
    for readings in faulty:
        for setting, path in detector(readings, healthy).items():
            (over,) = np.nonzero(path[onset:].max(1) > limits[setting])
            blames[setting].append((path[onset + over[0]].argmax(), over[0]) if len(over) else None)
    return blames
