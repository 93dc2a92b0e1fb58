"""One table as a reference part and a current part."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.data.reading import spelling, times
from core.data.reading.table import DAY, Column, Table
from core.data.settings import Split
from core.errors import InputError
from core.phrases import first_few


@dataclass(frozen=True, eq=False)
class Subset:
    places: np.ndarray
    """Row indices into the table, from 0."""
    description: str


def split(table: Table, how: Split) -> tuple[Subset, Subset]:
    """The reference part and the current part."""
    column = split_column(table, how)
    first, second = _by_group(column, how) if how.by == "group" else _by_order(column, how)
    for part in (first, second):
        if len(part.places) == 0:
            raise InputError(f"No row of {table.name} has {part.description}.")
    if how.by == "rows":
        first, second = (Subset(p.places, _span(table.rows[p.places])) for p in (first, second))
    return (second, first) if how.swap else (first, second)


def _span(rows: np.ndarray) -> str:
    return f"rows {rows[0]:,} to {rows[-1]:,}" if len(rows) > 1 else f"row {rows[0]:,}"


def split_column(table: Table, how: Split) -> Column:
    if len(table) < 2:
        raise InputError(f"{table.name} has only one row, so it cannot be split.")
    if how.by == "rows":
        return Column("row", "numeric", table.rows.astype(float))
    if not how.column:
        raise InputError("Choose the column to split by.")
    column = table.column(how.column).checked()
    if len(column.distinct()) < 2:
        raise InputError(f"Column “{column.name}” has fewer than two values, so it cannot split.")
    if how.by != "group" and column.kind == "categorical":
        raise InputError(f"Column “{column.name}” holds no numbers or dates. Split it by group.")
    return column


def groups_of(column: Column, how: Split, most: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the largest groups, and of those among them that are in the reference."""
    by_size, chosen = _groups(column, how)
    largest = np.sort(by_size[:most])
    inside = largest[np.isin(largest, chosen)]
    return tuple(map(column.spell, largest)), tuple(map(column.spell, inside))


def _groups(column: Column, how: Split) -> tuple[np.ndarray, list[float]]:
    """The column's distinct values, most frequent first, and those chosen for the reference."""
    groups, sizes = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    by_size = groups[np.argsort(-sizes, kind="stable")]
    return by_size, [_value(column, text) for text in how.values] or list(by_size[:1])


def _by_group(column: Column, how: Split) -> tuple[Subset, Subset]:
    present = ~np.isnan(column.values)
    by_size, chosen = _groups(column, how)
    groups = np.sort(by_size)
    for text, value in zip(how.values, chosen, strict=False):
        if value not in groups:
            raise InputError(
                f"Column “{column.name}” has no value “{text}”. It has {_listed(column, groups)}."
            )
    inside = np.isin(column.values, chosen)
    others = np.setdiff1d(groups, chosen)
    if len(others) == 0:
        raise InputError(f"Every group of “{column.name}” is in the reference. Leave one to test.")
    named = _listed(column, np.unique(chosen))
    rest = f"≠ {named}" if len(others) > max(3, len(chosen)) else f"= {_listed(column, others)}"
    return (
        Subset(np.flatnonzero(inside), f"{column.name} = {named}"),
        Subset(np.flatnonzero(present & ~inside), f"{column.name} {rest}"),
    )


def _by_order(column: Column, how: Split) -> tuple[Subset, Subset]:
    values = column.values
    if how.until:
        cut = _bound(column, how.until)
        # "Until 31 March" takes in the whole of that day.
        whole_day = column.kind == "time" and cut % DAY == 0 and ":" not in how.until
        before = values < cut + DAY if whole_day else values <= cut
    else:
        cut = min(np.nanquantile(values, how.share, method="lower"), column.distinct()[-2])
        before = values <= cut
    after, later = ~before & ~np.isnan(values), f"> {column.spell(cut)}"
    if how.since and (start := _bound(column, how.since)) > cut:
        after, later = after & (values >= start), f"≥ {column.spell(start)}"
    return (
        Subset(np.flatnonzero(before), f"{column.name} ≤ {column.spell(cut)}"),
        Subset(np.flatnonzero(after), f"{column.name} {later}"),
    )


def _bound(column: Column, text: str) -> float:
    if np.isnan(value := _value(column, text)):
        wanted = "a date such as 2024-01-31" if column.kind == "time" else "a number"
        raise InputError(f"“{column.name}” cannot be cut at “{text}”. Give {wanted}.")
    return value


def _value(column: Column, text: str) -> float:
    """Typed text as a value of this column (a number, a level's index or seconds), or NaN."""
    if column.kind == "categorical":
        keys, key = column.keys, column.coding.key(text)
        return keys.index(key) if key in keys else np.nan
    if column.kind == "numeric":
        return spelling.numbers(pa.array([text.strip()]), "point")[0]
    readings = np.array([times.seconds([text.strip()], first)[0] for first in (True, False)])
    known = np.unique(readings[~np.isnan(readings)])
    return known[0] if len(known) == 1 else np.nan


def _listed(column: Column, values: np.ndarray) -> str:
    return first_few(map(column.spell, values), 6)
