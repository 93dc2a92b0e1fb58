"""Which column is predicted, and its classes."""

import numpy as np

from core.data.reading.categories import Coding
from core.data.reading.spelling import name_key
from core.data.reading.table import Column, Table
from core.data.settings import LabelChoice
from core.errors import InputError
from core.settings import Settings

MAX_CLASSES = 30
UNLABELLED, NEW_CLASS = -1, -2

_USUAL_NAMES = ("label", "target", "class", "outcome", "y")


class Classes(Settings):
    """How the values of the label column map to class indices."""

    column: str
    kind: str
    names: tuple[str, ...]
    cut: float | None = None
    """If set, class 1 is the values above it and class 0 the rest."""
    coding: Coding = Coding()

    def of(self, table: Table) -> np.ndarray:
        """Each row's class index: UNLABELLED if missing, NEW_CLASS if the reference lacks it."""
        if (column := table.find(self.column)) is None:
            return np.full(len(table), UNLABELLED)
        return self.index(column)

    def index(self, column: Column) -> np.ndarray:
        """As `of`, for any column that holds such values."""
        values = column.checked().values
        if self.cut is not None:
            places = (values > self.cut).astype(float)
        else:
            places = as_categories(column).places(list(map(self.coding.key, self.names)))
        known = np.where(places < 0, NEW_CLASS, places)
        return np.where(np.isnan(values), UNLABELLED, known).astype(int)


def label_column(table: Table, label: LabelChoice) -> Column:
    """The chosen column, else one named like "target", else the last that is no date or index."""
    if label.column:
        return table.column(label.column)
    named = (column for column in table.columns if name_key(column.name) in _USUAL_NAMES)
    others = (c for c in reversed(table.columns) if c.kind != "time" and not c.is_index)
    return next(named, next(others, table.columns[-1]))


def find_classes(column: Column, label: LabelChoice) -> Classes:
    """The classes of the reference's label column. A continuous label is cut at its median."""
    distinct, cut, number = column.checked().distinct(), label.cut, label.use == "number"
    if number and column.kind != "numeric":
        raise InputError(f"The label “{column.name}” holds no numbers, so it has no mae.")
    if cut is not None and column.kind != "numeric":
        raise InputError(f"The label “{column.name}” holds no numbers, so it cannot be cut.")
    if column.kind == "time":
        raise InputError(f"The label “{column.name}” holds dates. Choose another column.")
    if len(distinct) < 2:
        only = f"only the class “{column.spell(distinct[0])}”" if len(distinct) else "no values"
        raise InputError(f"The label “{column.name}” has {only} in the reference; it needs two.")
    if cut is None and column.kind == "numeric" and (number or _is_measurement(distinct)):
        cut = float(min(np.nanquantile(column.values, 0.5, method="lower"), distinct[-2]))
    if cut is None:
        if len(distinct) > MAX_CLASSES:
            raise InputError(
                f"The label “{column.name}” has {len(distinct):,} classes; "
                f"the limit is {MAX_CLASSES}."
            )
        names = tuple(map(column.spell, distinct))
        return Classes(column=column.name, kind=column.kind, names=names, coding=column.coding)
    if not distinct[0] <= cut < distinct[-1]:
        raise InputError(
            f"A cut at {cut:g} leaves only one class: in the reference, “{column.name}” "
            f"runs from {distinct[0]:g} to {distinct[-1]:g}."
        )
    return Classes(column=column.name, kind="numeric", names=(f"≤ {cut:g}", f"> {cut:g}"), cut=cut)


def _is_measurement(distinct: np.ndarray) -> bool:
    return len(distinct) > (MAX_CLASSES if (distinct % 1 == 0).all() else 10)


def as_categories(column: Column) -> Column:
    if column.kind == "categorical":
        return column
    distinct = column.distinct()
    places = np.where(np.isnan(column.values), np.nan, np.searchsorted(distinct, column.values))
    return Column(column.name, "categorical", places, tuple(map(column.spell, distinct)))
