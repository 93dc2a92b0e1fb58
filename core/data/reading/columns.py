"""Decides the kind of each column of text, and gives its values."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading import times
from core.data.reading.categories import Coding, are_codes, coding_of
from core.data.reading.context import SAMPLE, Context
from core.data.reading.numeric import numeric
from core.data.reading.table import Column


def typed(name: str, cells: pa.Array, kind: str | None, context: Context) -> Column:
    """The cells parsed as a column of `kind`, or of the detected kind if that is None."""
    if kind == "categorical":
        return _categorical(name, cells, context)
    if column := numeric(name, cells, context, forced=kind == "numeric"):
        dated = kind == "time" or (kind is None and not column.unit and times.names_a_date(name))
        if (
            dated
            and not column.problem
            and (at := times.seconds_from_numbers(column.values)) is not None
        ):
            return Column(name, "time", at)
        if kind is None and are_codes(name, cells, column.values):
            return _categorical(name, cells, context)
        if kind != "time":
            return column
    timed = _time(name, cells, context, forced=kind is not None)
    return timed or _categorical(name, cells, context)


def is_reset_index(column: Column) -> bool:
    """Whether the column holds row numbers from pandas' `reset_index`, not, say, a price index."""
    if column.name not in ("index", "level_0", "level_1") or column.kind != "numeric":
        return False
    values = column.values
    numbers = not (values % 1).any() and values.min() >= 0
    return numbers and (column.name != "index" or 2 * (np.diff(values) == 1).sum() > len(values))


def _without_codes(texts: list[str], context: Context, coding: Coding) -> list[str]:
    """The texts that the user has not named as codes for "missing"."""
    codes = set(map(coding.key, context.asked.missing))
    return [text for text in texts if coding.key(text) not in codes] if codes else texts


def _distinct(
    cells: pa.Array, found: list[str], context: Context, coding: Coding
) -> tuple[list[str], np.ndarray]:
    """The non-missing texts in `found`, and each cell's index among them (-1 if missing)."""
    texts = _without_codes(coding.present(found), context, coding)
    return texts, pc.index_in(cells, pa.array(texts, pa.string())).fill_null(-1).to_numpy()


def _time(name: str, cells: pa.Array, context: Context, forced: bool) -> Column | None:
    """The cells as a time column, or None if they do not look like times and `forced` is off."""
    texts, places = _distinct(cells, cells.unique().to_pylist(), context, Coding())
    sample = texts[:: len(texts) // SAMPLE + 1]
    if not texts or not (forced or times.look_like_times(sample)):
        return Column(name, "time", np.full(len(cells), np.nan)) if forced else None
    orders = {"auto": (True, False), "day": (True,), "month": (False,)}[context.asked.dates]
    failures = {order: np.isnan(times.seconds(sample, order)).mean() for order in orders}
    if (fewest := min(failures.values())) > 0.5 and not forced:
        return None
    likely = [order for order in orders if failures[order] == fewest]
    readings = [np.r_[times.seconds(texts, order), np.nan][places] for order in likely]
    readings.sort(key=lambda values: np.isnan(values).sum())
    values, other, problem = readings[0], readings[-1], ""
    if (wrong := np.isnan(values) & (places >= 0)).any():
        quoted = context.quote_cell(name, cells, wrong)
        problem = f"{quoted}, which is not a date like the others."
    elif not np.isnan(other[places >= 0]).any() and (differs := np.abs(values - other) > 0).any():
        quoted = context.quote_cell(name, cells, differs)
        problem = f"{quoted}, which may have its day or its month first. Choose the date order."
    return Column(name, "time", values, problem=problem)


def _categorical(name: str, cells: pa.Array, context: Context) -> Column:
    """The cells as a categorical column, with sorted levels in their most frequent spelling."""
    found = cells.unique().to_pylist()
    coding = context.coding or coding_of(name, _without_codes(found, context, Coding()))
    texts, places = _distinct(cells, found, context, coding)
    keys = list(map(coding.key, texts))
    by_frequency = np.argsort(np.bincount(places + 1, minlength=len(texts) + 1)[1:], kind="stable")
    shown = {keys[i]: texts[i] for i in by_frequency}
    code = {key: place for place, key in enumerate(sorted(shown))}
    values = np.array([*map(code.get, keys), np.nan], float)[places]
    twins = ((shown[key], text) for key, text in zip(keys, texts, strict=True) if len(key) <= 2)
    folded = next(((a, b) for a, b in twins if a != b and a.lower() == b.lower()), ())
    levels = tuple(shown[key] for key in code)
    return Column(name, "categorical", values, levels, coding=coding, folded=folded)
