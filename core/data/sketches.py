"""A column's distribution as counts in bins: enough to test a later table, and no rows."""

from typing import Self

import numpy as np
from pydantic import NonNegativeInt, model_validator

from core.data.changes import FEW_VALUES
from core.data.labels import as_categories
from core.data.reading.categories import Coding
from core.data.reading.table import Column
from core.errors import InputError
from core.settings import Settings

OTHERS = "(others)"
_MOST_BINS, _ROWS_PER_BIN = 100, 10
_MOST_LEVELS = 49
_MOST_ROWS = 100_000_000


class Sketch(Settings):
    name: str
    kind: str
    cuts: tuple[float, ...] = ()
    """For a number with many values, the upper end of each bin but the last."""
    levels: tuple[str, ...] = ()
    """Otherwise, the values that recur. All others share the last bin."""
    coding: Coding = Coding()
    counts: tuple[NonNegativeInt, ...]
    """For each bin, and then for missing values."""

    @model_validator(mode="after")
    def _sound(self) -> Self:
        bins = len(self.cuts or self.levels) + 2
        if len(self.counts) != bins or not 0 < sum(self.counts) <= _MOST_ROWS:
            raise InputError("its counts do not fit its bins")
        return self

    def bins(self, column: Column) -> np.ndarray:
        """Each row's index into `counts`."""
        if self.cuts:
            places = np.searchsorted(self.cuts, column.values)
        else:
            found = as_categories(column).places(list(map(self.coding.key, self.levels)))
            places = np.where(found >= 0, found, len(self.levels)).astype(int)
        return np.where(np.isnan(column.values), len(self.counts) - 1, places)

    def column(self) -> Column:
        """A column with these counts. A number stands at its bin's middle."""
        return self._of_bins(np.repeat(np.arange(len(self.counts)), self.counts))

    def coarse(self, column: Column) -> Column:
        """The column with no more detail than `column()`, so that the two can be compared."""
        if self.cuts or self.counts[-2]:
            return self._of_bins(self.bins(column))
        return as_categories(column)  # Every other value is new, and keeps its name.

    def _of_bins(self, bins: np.ndarray) -> Column:
        if not self.cuts:
            values = np.r_[np.arange(len(self.levels) + 1), np.nan][bins]
            levels = (*self.levels, OTHERS)
            return Column(self.name, "categorical", values, levels, coding=self.coding)
        cuts = np.array(self.cuts)
        step = np.ptp(cuts) / len(cuts) or abs(cuts[0]) or 1.0
        edges = np.r_[cuts[0] - step, cuts, cuts[-1] + step]
        return Column(self.name, "numeric", np.r_[edges[:-1] / 2 + edges[1:] / 2, np.nan][bins])


def sketch(column: Column, most_bins: int = _MOST_BINS) -> Sketch:
    """No bin ends at the least or the greatest value, and none names a value that occurs once."""
    present, cuts, levels = column.values[~np.isnan(column.values)], [], []
    if column.kind == "numeric" and len(np.unique(present)) > FEW_VALUES:
        cuts = round_quantiles(present, int(np.clip(len(present) // _ROWS_PER_BIN, 2, most_bins)))
    else:
        named = as_categories(column)
        levels = _recurring(named, named.values)
        if np.isin(named.values, levels).sum() < 0.98 * len(present):
            # Levels that are chosen for being frequent look too frequent on the same rows.
            order = np.random.default_rng(0).permutation(len(named.values))
            levels, column = _recurring(named, named.values[order[::2]]), column.take(order[1::2])
        levels = [named.levels[level] for level in levels]
    blank = Sketch(
        name=column.name,
        kind=column.kind,
        cuts=tuple(cuts),
        levels=tuple(levels),
        coding=column.coding,
        counts=(1,) * (len(cuts or levels) + 2),
    )
    counts = np.bincount(blank.bins(column), minlength=len(blank.counts))
    return blank.changed({"counts": counts.tolist()})


def round_quantiles(values: np.ndarray, bins: int) -> list[float]:
    """The distinct inner quantiles, rounded to about a hundredth of their range."""
    cuts = np.quantile(values, np.arange(1, bins) / bins)
    spread = np.ptp(np.quantile(values, (0.25, 0.75))) or np.ptp(cuts) or np.ptp(values) or 1.0
    digits = 1 - int(np.floor(np.log10(min(spread, 1e300))))
    return sorted({round(cut, digits) for cut in cuts.tolist()})


def _recurring(column: Column, values: np.ndarray) -> list:
    """The indices of the commonest levels that occur more than once in `values`."""
    counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(column.levels))
    common = np.sort(np.argsort(-counts, kind="stable")[:_MOST_LEVELS])
    return common[counts[common] > 1].tolist()
