"""Bins rows into consecutive periods: by the calendar for dates, and by quantiles otherwise."""

from dataclasses import dataclass

import numpy as np

from core.data.pairs import Rows
from core.data.reading.table import DAY, Column
from core.errors import InputError

MOST_PERIODS = 12
_EQUAL_PERIODS = 8
_FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Periods:
    axis: str
    names: tuple[str, ...]
    of_row: np.ndarray
    """The index of each row's period, or -1 if its value is missing."""


def periods(rows: Rows, order: str) -> Periods:
    column = ordering(rows, order)
    known = ~np.isnan(column.values)
    values = column.values[known]
    if len(values) == 0:
        raise InputError(f"“{column.name}” has no values in the current rows.")
    calendar = _calendar(values) if column.kind == "time" and values.max() > DAY else None
    names, places = calendar or _quantile_bins(column, values)
    of_row = np.full(len(rows), -1)
    of_row[known] = places
    return Periods(column.name, tuple(names), of_row)


def ordering(rows: Rows, order: str) -> Column:
    """The column named `order`, else the first date column that varies, else the row numbers."""
    if order:
        return rows.column(order).checked()
    dated = (c.name for c in rows.table.columns if c.kind == "time" and not c.problem)
    offered = (rows.column(name) for name in dated if not rows.ignores(name))
    varied = (column for column in offered if len(column.distinct()) > 1)
    return next(varied, Column("row", "numeric", rows.table.rows[rows.places].astype(float)))


def _calendar(seconds: np.ndarray) -> tuple[list[str], np.ndarray] | None:
    """Period names and each row's period, in the shortest calendar unit that gives few enough.

    None if no unit does, or if it gives fewer than four periods.
    """
    most = min(MOST_PERIODS, len(seconds) // _FEWEST_ROWS)
    for unit, length in (("D", 1), ("M", 1), ("M", 3), ("M", 6), ("Y", 1)):
        steps = seconds.astype("M8[s]").astype(f"M8[{unit}]").astype(int) // length
        starts, places = np.unique(steps, return_inverse=True)
        if len(starts) <= most:
            names = [_name(start, length) for start in (starts * length).astype(f"M8[{unit}]")]
            return (names, places) if len(starts) > 3 else None
    return None


def _name(start: np.datetime64, months: int) -> str:
    if months == 1:
        return str(start)
    year, month = str(start).split("-")
    return f"{year} {'Q' if months == 3 else 'H'}{(int(month) - 1) // months + 1}"


def _quantile_bins(column: Column, values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Period names and each row's period: one for each value, or quantile bins if they are many."""
    starts = np.unique(values)
    if len(starts) > MOST_PERIODS:
        count = int(np.clip(len(values) // _FEWEST_ROWS, 1, _EQUAL_PERIODS))
        starts = np.unique(np.quantile(values, np.arange(count) / count, method="lower"))
    return list(map(column.spell, starts)), np.searchsorted(starts, values, side="right") - 1
