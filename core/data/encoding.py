"""Encodes a table as a feature matrix: standardised numbers and one-hot categories."""

from collections.abc import Sequence

import numpy as np
from pydantic import PositiveFloat

from core.data.reading.categories import Coding
from core.data.reading.table import Column, Table
from core.settings import Settings

MAX_LEVELS = 30
_MAX_INDICATORS = 2000
_CLIP_SD = 1000.0
"""Where standardised values are clipped, so that an outlier cannot overflow."""


class Feature(Settings):
    """How one column is encoded. It is learned from the training rows alone."""

    name: str
    kind: str
    mean: float = 0.0
    scale: PositiveFloat = 1.0
    levels: tuple[str, ...] = ()
    """Keys of the categories with their own one-hot column. Rare and unseen ones share one."""
    gaps: bool = False
    """Whether it had missing values, and so has an indicator for them."""
    coding: Coding = Coding()

    @property
    def width(self) -> int:
        return len(self.levels) + 1 + self.gaps

    def encode(self, column: Column) -> np.ndarray:
        """The (rows, width) block of the feature matrix. A missing number takes the mean."""
        if self.kind == "categorical":
            block = column.places(self.levels)[:, None] == np.arange(-1, len(self.levels))
        else:
            standard = (column.values[:, None] - self.mean) / self.scale
            block = np.nan_to_num(standard).clip(-_CLIP_SD, _CLIP_SD)
        return np.column_stack([block, np.isnan(column.values)]) if self.gaps else block


def learn_features(table: Table, names: Sequence[str]) -> tuple[Feature, ...]:
    """The encoding of each named column, fitted to this table."""
    columns = list(map(table.column, names))
    categorical = sum(column.kind == "categorical" for column in columns)
    most = int(np.clip(_MAX_INDICATORS // max(1, categorical), 2, MAX_LEVELS))
    return tuple(_feature(column, most) for column in columns)


def _feature(column: Column, most: int) -> Feature:
    present = column.values[~np.isnan(column.values)]
    name, kind, gaps = column.name, column.kind, len(present) < len(column.values)
    if len(present) == 0:  # Whatever comes later, the model has learned nothing about it.
        return Feature(name=name, kind="empty", gaps=True)
    if kind == "categorical":
        counts = np.bincount(present.astype(int))
        common = np.sort(np.argsort(-counts, kind="stable")[:most])
        levels = tuple(column.coding.key(column.levels[i]) for i in common if counts[i] > 1)
        return Feature(name=name, kind=kind, levels=levels, gaps=gaps, coding=column.coding)
    size = np.abs(present).max() or 1.0  # Squares of huge values would overflow.
    unit = present / size
    scale = unit.std() * size if np.ptp(unit) else size
    return Feature(name=name, kind=kind, mean=unit.mean() * size, scale=scale, gaps=gaps)


def width(features: Sequence[Feature]) -> int:
    """The number of columns that `encode` returns."""
    return sum(feature.width for feature in features) + 1


def encode(features: Sequence[Feature], table: Table) -> np.ndarray:
    """The (rows, width) feature matrix.

    Its last column is 1 for rows that lack a value in a column that was complete in training.
    """
    matrix = np.zeros((len(table), width(features)), np.float32, order="F")
    start = 0
    for feature in features:
        column = table.column(feature.name).checked()
        if feature.kind != "empty":
            matrix[:, start : start + feature.width] = feature.encode(column)
        if not feature.gaps:
            matrix[np.isnan(column.values), -1] = 1
        start += feature.width
    return np.ascontiguousarray(matrix)
