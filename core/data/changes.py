"""Two-sample tests of each column: KS for numbers, Pearson's χ² for categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, gammaln, kolmogorov

from core.data.reading.table import Column
from core.monitoring.baselines.ranks import largest_ks

FEW_VALUES = 10
"""Numbers with no more distinct values are compared as counts: ties blunt the KS test."""
EFFECTS = {"large": 0.3, "medium": 0.15, "small": 0.05, "trifling": 0.0}
"""The least distance for each word. Moving a normal column by 0.8 sd gives 0.3."""
_SMALLEST_P = 1e-300
"""The floor for p-values, which could otherwise underflow to 0."""
_MOST_CELLS = 50
_SHUFFLES = (999, 49_999)


@dataclass(frozen=True, eq=False)
class Counts:
    names: tuple[str, ...]
    counts: np.ndarray
    """(2, values): row 0 for the reference, row 1 for the current table."""


@dataclass(frozen=True)
class Change:
    """The result of testing one column."""

    name: str
    kind: str
    size: float
    """From 0 to 1: the KS or total-variation distance, or the change in missing share if larger."""
    p_value: float
    missing: tuple[float, float]
    """The share of missing values in the reference and in the current table."""
    constant: bool = False
    new: tuple[str, ...] = ()
    """Categories that the reference lacks."""
    corrected: float = 1.0
    """The p-value after Holm's correction for the number of columns."""

    def changed(self, alpha: float) -> bool:
        return self.corrected <= alpha

    def matters(self, alpha: float) -> bool:
        """Whether it changed by more than a trifle, which enough rows would always find."""
        return self.changed(alpha) and self.size >= EFFECTS["small"]

    @property
    def effect(self) -> str:
        return next(word for word, least in EFFECTS.items() if self.size >= least)


def corrected_together(changes: Sequence[Change]) -> tuple[Change, ...]:
    """The changes with Holm's correction, sorted by distance, largest first."""
    corrected = holm(np.array([change.p_value for change in changes])).tolist()
    changes = [replace(c, corrected=p) for c, p in zip(changes, corrected, strict=True)]
    return tuple(sorted(changes, key=lambda change: -change.size))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm-adjusted p-values, in the order given.

    With the n p-values sorted, the i-th becomes min(1, max over j ≤ i of (n − j + 1) p_j).
    """
    order = np.argsort(p_values, kind="stable")
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def compare(before: Column, after: Column, rng: np.random.Generator) -> Change:
    """One column's change, from a test of its values and a test of its missing share.

    If both tests apply, the p-value is 1 − (1 − p)², where p is the smaller of theirs.
    """
    old, new = (column.values[~np.isnan(column.values)] for column in (before, after))
    totals = np.array([len(before.values), len(after.values)])
    gaps = totals - [len(old), len(new)]
    table = value_counts(before, after)
    tests = []
    if 0 < gaps.sum() < totals.sum():
        tests.append(count_test(np.column_stack([gaps, totals - gaps]), rng))
    if len(old) and len(new) and (table is None or len(table.names) > 1):
        tests.append(ks_test(old, new) if table is None else count_test(table.counts, rng))
    size = max((size for size, _ in tests), default=0.0)
    least = max(_SMALLEST_P, min((p for _, p in tests), default=1.0))
    # With no change the two tests are independent, so Šidák's correction is exact.
    p = least * (2 - least) if len(tests) == 2 else least
    unseen = np.flatnonzero(table.counts[0] == 0) if table and before.kind == "categorical" else ()
    fresh = tuple(table.names[place] for place in unseen) if table else ()
    missing = (float(gaps[0] / totals[0]), float(gaps[1] / totals[1]))
    return Change(before.name, before.kind, size, p, missing, not tests, fresh)


def value_counts(before: Column, after: Column) -> Counts | None:
    """How often each value occurs on each side. None for numbers with many values."""
    if before.kind == "categorical":
        old, new = (dict(zip(c.keys, c.levels, strict=True)) for c in (before, after))
        shown = old | new | old  # The reference's order and spellings come first.
        sides = [column.places(list(shown)) for column in (before, after)]
        names = list(shown.values())
    else:
        if len(np.unique(before.values[:200])) > FEW_VALUES + 1:  # Spares most columns a sort.
            return None
        values = np.union1d(before.distinct(), after.distinct())
        if len(values) > FEW_VALUES:
            return None
        sides = [np.searchsorted(values, c.values[~np.isnan(c.values)]) for c in (before, after)]
        names = list(map(before.spell, values))
    counts = np.array(
        [np.bincount(side[~np.isnan(side)].astype(int), minlength=len(names)) for side in sides]
    )
    occurring = np.flatnonzero(counts.sum(0))
    return Counts(tuple(names[place] for place in occurring), counts[:, occurring])


def ks_test(old: np.ndarray, new: np.ndarray) -> tuple[float, float]:
    """The KS distance D = sup |F_old − F_new|, and its asymptotic p-value.

    The p-value is P(K > D √(nm / (n + m))) for Kolmogorov's K. It is conservative for few rows.
    """
    n, m = len(old), len(new)
    distance = float(largest_ks(np.r_[old, new][:, None])((np.arange(n + m) >= n)[None])[0])
    return distance, float(kolmogorov(distance * np.sqrt(n * m / (n + m))))


def count_test(counts: np.ndarray, rng: np.random.Generator) -> tuple[float, float]:
    """The total-variation distance ½ Σ |p − q| of (2, values) counts, and Pearson's χ² p-value.

    The p-value is exact for two values, and from permutations if an expected count is under 10.
    """
    shares = counts / counts.sum(1, keepdims=True)
    distance = float(np.abs(shares[0] - shares[1]).sum() / 2)
    counts = _pool_rarest(counts)
    totals, m = counts.sum(0), counts[1].sum()
    share = m / totals.sum()

    def chi_square(now: np.ndarray) -> np.ndarray:
        return ((now - share * totals) ** 2 / totals).sum(-1) / (share * (1 - share))

    seen = chi_square(counts[1]) * (1 - 1e-12)
    if len(totals) == 2:
        first = np.arange(max(0, m - totals[1]), min(m, totals[0]) + 1)
        tables = np.column_stack([first, m - first])
        ways = -(gammaln(tables + 1) + gammaln(totals - tables + 1)).sum(1)
        chances = np.exp(ways - ways.max())
        return distance, min(1.0, float(chances[chi_square(tables) >= seen].sum() / chances.sum()))
    if totals.min() * min(share, 1 - share) >= 10:
        return distance, float(chdtrc(len(totals) - 1, seen))
    for rounds in _SHUFFLES:
        beyond = int((chi_square(rng.multivariate_hypergeometric(totals, m, rounds)) >= seen).sum())
        if beyond >= 10:
            break
    return distance, (1 + beyond) / (1 + rounds)


def _pool_rarest(counts: np.ndarray) -> np.ndarray:
    """The counts with the rarest values pooled, to leave at most `_MOST_CELLS` columns."""
    if counts.shape[1] <= _MOST_CELLS:
        return counts
    ranked = counts[:, np.argsort(-counts.sum(0), kind="stable")]
    return np.column_stack([ranked[:, : _MOST_CELLS - 1], ranked[:, _MOST_CELLS - 1 :].sum(1)])
