"""Confidence intervals for proportions."""

from typing import NamedTuple

import numpy as np

Z95 = 1.959964


class Rates(NamedTuple):
    """Shares with their 95% Wilson intervals. NaN where there were no trials."""

    rate: np.ndarray
    low: np.ndarray
    high: np.ndarray


def wilson(hits: np.ndarray, trials: np.ndarray | int) -> Rates:
    count = np.where(trials > 0, trials, np.nan)
    rate, pull = hits / count, Z95**2 / count
    middle = (rate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Rates(rate, np.maximum(middle - reach, 0), np.minimum(middle + reach, 1))


def alarm_rates(p_values: np.ndarray, alpha: float | np.ndarray) -> Rates:
    """The share of p ≤ α along the last axis, with its interval. NaN p-values are not counted."""
    return wilson((p_values <= alpha).sum(-1), np.isfinite(p_values).sum(-1))
