"""What one can see in a sensor's readings without a model: steps, jumps, runs and codes."""

import numpy as np
from scipy.ndimage import median_filter

LASTING = 3
"""A jump lasts if this many readings after it all differ from as many before."""
_LOW_CODES = (0, -1, -99, -127, -200, -273.15, -999, -999.9, -9999, -32768, -99999)
_CODES = (*_LOW_CODES, 99, 255, 999, 999.9, 6553.5, 9999, 32767, 65535, 99999)


def run_lengths(values: np.ndarray) -> np.ndarray:
    """(n,): how many equal readings end at each one. A blank ends a run, and has length 0."""
    index = np.arange(len(values))
    first = np.maximum.accumulate(np.where(np.diff(values, prepend=np.nan) != 0, index, 0))
    return (index - first + 1) * ~np.isnan(values)


def stretches(on: np.ndarray, gap: int = 0) -> list[tuple[int, int]]:
    """The first and last index of each stretch that is `on`, bridging up to `gap` that are not."""
    (at,) = np.nonzero(on)
    breaks = np.flatnonzero(np.diff(at) > gap + 1)
    ends = (np.r_[at[:1], at[breaks + 1]], np.r_[at[breaks], at[-1:]])
    return list(zip(*(each.tolist() for each in ends), strict=True))


def jumps(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n,) each: the size of the jump into each reading, and the part of it that lasts."""
    (at,) = np.nonzero(~np.isnan(values))
    size, lasting = np.zeros((2, len(values)))
    if len(at) >= 2 * LASTING:
        windows = np.lib.stride_tricks.sliding_window_view(values[at], 2 * LASTING)
        before, after, into = (
            windows[:, :LASTING],
            windows[:, LASTING:],
            at[LASTING:][: len(windows)],
        )
        size[into] = np.median(after, axis=1) - np.median(before, axis=1)
        rise, fall = after.min(1) - before.max(1), after.max(1) - before.min(1)
        lasting[into] = np.maximum(rise, 0) + np.minimum(fall, 0)
    return size, lasting


def excursions(values: np.ndarray) -> np.ndarray:
    """(n,): how far each reading stands out from the median of the five around it."""
    (at,) = np.nonzero(~np.isnan(values))
    found = np.zeros(len(values))
    if len(at) > 2:
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(values[at], 2, "reflect"), 5)
        found[at] = values[at] - np.median(windows, axis=1)
    return found


def local_steps(readings: np.ndarray) -> np.ndarray:
    """(n, d): the median step around each reading. Among large ones, a jump or spike is nothing."""
    return median_filter(np.nan_to_num(np.abs(np.diff(readings, axis=0, prepend=np.nan))), (21, 1))


def codes_in(values: np.ndarray, usual: np.ndarray) -> list[float]:
    """The usual missing-value codes that repeat here, far from all the true readings.

    Zero is none if it is common among the `usual` readings.
    """
    repeated = values[run_lengths(values) > 1]
    suspects = [code for code in _CODES if (repeated == code).any()]
    suspects = [code for code in suspects if code or np.mean(usual == 0) < 0.05]
    found = []
    for code in suspects:
        others = values[~np.isin(values, [code, *(c for c in suspects if abs(c) > abs(code))])]
        if len(np.unique(others := others[~np.isnan(others)])) < 10:
            continue
        gap, against_the_sign = np.abs(others - code).min(), code < -1 and others.min() >= 0
        inside = others.min() < code < others.max()
        if not inside and gap > (0.5 if against_the_sign else 4) * others.std():
            found.append(float(code))
    return found


def fine_step(values: np.ndarray) -> float:
    """The lower quartile of the steps that are not zero, or NaN if there are few."""
    steps = np.abs(np.diff(values))
    return float(np.quantile(steps[steps > 0], 0.25)) if (steps > 0).sum() >= 30 else np.nan
