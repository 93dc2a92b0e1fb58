"""Decides the kind of each column of text, and gives its values."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.tables import spelling, times
from core.tables.context import SAMPLE, Context
from core.tables.numeric import numeric
from core.tables.table import Column


def typed(name: str, cells: pa.Array, kind: str | None, context: Context) -> Column:
    """`kind` is None to detect it."""
    if kind == "categorical":
        return _categorical(name, cells, context)
    if column := numeric(name, cells, context, forced=kind == "numeric"):
        dated = kind == "time" or (kind is None and times.names_a_date(name))
        if (
            dated
            and not column.problem
            and (at := times.counted_seconds(column.values)) is not None
        ):
            return Column(name, "time", at)
        if kind != "time":
            return column
    timed = _time(name, cells, context, forced=kind is not None)
    return timed or _categorical(name, cells, context)


def _distinct(cells: pa.Array, context: Context) -> tuple[list[str], np.ndarray]:
    """The texts that are not missing, and each cell's place among them (-1 if missing)."""
    codes = set(map(spelling.category_key, context.asked.missing))
    found = cells.unique().to_pylist()
    minus = ("-", "–") if "+" in found else ()  # A test's result, and not a blank.
    texts = [
        text
        for text in found
        if (text in minus or not spelling.is_missing(text))
        and not (codes and spelling.category_key(text) in codes)
    ]
    return texts, pc.index_in(cells, pa.array(texts, pa.string())).fill_null(-1).to_numpy()


def _time(name: str, cells: pa.Array, context: Context, forced: bool) -> Column | None:
    texts, places = _distinct(cells, context)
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
        problem = f"{context.blame(name, cells, wrong)}, which is not a date like the others."
    elif not np.isnan(other[places >= 0]).any() and (differs := np.abs(values - other) > 0).any():
        problem = (
            f"{context.blame(name, cells, differs)}, which may have its day or its month first. "
            "Choose the date order."
        )
    return Column(name, "time", values, problem=problem)


def _categorical(name: str, cells: pa.Array, context: Context) -> Column:
    """Levels are sorted, and each is shown in its most frequent spelling."""
    texts, places = _distinct(cells, context)
    keys = list(map(spelling.category_key, texts))
    by_frequency = np.argsort(np.bincount(places + 1, minlength=len(texts) + 1)[1:], kind="stable")
    shown = {keys[i]: texts[i] for i in by_frequency}
    code = {key: place for place, key in enumerate(sorted(shown))}
    values = np.array([*map(code.get, keys), np.nan], float)[places]
    return Column(name, "categorical", values, tuple(shown[key] for key in code))
