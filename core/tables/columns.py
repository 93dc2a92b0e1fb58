"""Decides the kind of each column of text, and gives its values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.tables import spelling
from core.tables.layout import Sheet
from core.tables.settings import Spelling
from core.tables.table import Column

_SAMPLE = 200


@dataclass(frozen=True)
class Context:
    """What a column needs to know about its file."""

    file: str
    rows: np.ndarray
    asked: Spelling
    decimal: str
    """The file's decimal mark, or "" if nothing tells."""

    def blame(self, name: str, cells: pa.Array, wrong: np.ndarray) -> str:
        first = int(wrong.argmax())
        cell = cells[first].as_py()[:60]
        return f"Row {self.rows[first]} of {self.file} has “{cell}” in column “{name}”"


def decimal_mark(sheet: Sheet) -> str:
    """The mark that the columns which can be read in only one way agree on."""
    if not sheet.delimiter:
        return "point"
    places = np.unique(np.linspace(0, len(sheet.rows) - 1, _SAMPLE).astype(int))
    sample = pa.concat_arrays([c.take(places).combine_chunks() for c in sheet.columns[:_SAMPLE]])
    point, comma = (np.isfinite(spelling.numbers(sample, mark)) for mark in ("point", "comma"))
    lead = int(point.sum() - comma.sum())
    return "comma" if lead < 0 else "point" if lead > 0 or sheet.delimiter == "," else ""


def typed(name: str, cells: pa.Array, kind: str | None, context: Context) -> Column:
    """`kind` is None to detect it."""
    if kind == "categorical":
        return _categorical(name, cells, context)
    if kind != "time" and (column := _numeric(name, cells, context, forced=kind is not None)):
        return column
    timed = _time(name, cells, context, forced=kind is not None)
    return timed or _categorical(name, cells, context)


def _numeric(name: str, cells: pa.Array, context: Context, forced: bool) -> Column | None:
    codes = context.asked.missing
    usual = context.decimal != "comma"
    if usual and (values := spelling.plain_numbers(cells)) is not None:
        return Column(name, "numeric", _without(values, codes))
    absent = spelling.no_numbers(cells, codes)
    present = pc.filter(cells, ~absent)
    values, problem = np.full(len(cells), np.nan), ""
    if usual and (plain := spelling.plain_numbers(present)) is not None:
        worded = len(present) == 0 and not all(map(spelling.is_missing, cells.unique().to_pylist()))
        values[~absent] = plain
        return None if worded and not forced else Column(name, "numeric", _without(values, codes))
    sample = spelling.without_unit(present[:: len(present) // _SAMPLE + 1])
    if not forced and np.isnan(_either_mark(sample, context)).sum() > len(sample) / 2:
        return None
    present = spelling.without_unit(present)
    values[~absent] = _either_mark(present, context)
    wrong = np.isnan(values) & ~absent
    if wrong.any():
        if not forced and _are_categories(values, wrong):
            return None
        problem = (
            f"{context.blame(name, cells, wrong)}, among numbers. Correct it, name it as a "
            "missing-value code, or make the column categorical."
        )
    elif (doubtful := _doubtful_commas(present, context)).any():
        wrong[~absent] = doubtful
        problem = (
            f"{context.blame(name, cells, wrong)}, whose comma may mark decimals or "
            "thousands. Choose the decimal mark."
        )
    return Column(name, "numeric", _without(values, codes), problem=problem)


def _either_mark(cells: pa.Array, context: Context) -> np.ndarray:
    """Read with the file's decimal mark, unless the other one suits this column better."""
    first = spelling.numbers(cells, context.decimal or "point")
    if context.asked.decimal != "auto" or not np.isnan(first).any():
        return first
    second = spelling.numbers(cells, "point" if context.decimal == "comma" else "comma")
    return second if np.isnan(second).sum() < np.isnan(first).sum() else first


def _doubtful_commas(cells: pa.Array, context: Context) -> np.ndarray:
    """Cells such as "1,234" in a column that can be read both ways, if nothing settles it."""
    commas = pc.match_substring(cells, ",").to_numpy(zero_copy_only=False)
    if context.asked.decimal != "auto" or context.decimal == "point" or not commas.any():
        return np.zeros(len(cells), bool)
    grouped = spelling.numbers(cells, "point")
    both_ways = (grouped == grouped.round()).all()
    # Beside 955, even in a file with decimal commas, 1,046 is unlikely to be about one.
    return commas & both_ways & (not context.decimal or (np.abs(grouped[~commas]) >= 100).any())


def _are_categories(values: np.ndarray, wrong: np.ndarray) -> bool:
    """Whether words among numbers are categories, as in 1, 2, "3+", and not slips."""
    found = values[~np.isnan(values)]
    few = len(np.unique(found)) <= 12 and (found == found.round()).all()
    return wrong.sum() > (max(1, 0.01 * len(found)) if few else max(2, 0.1 * len(found)))


def _without(values: np.ndarray, codes: Sequence[str]) -> np.ndarray:
    listed = pa.array(codes, pa.string())
    coded = (
        np.r_[spelling.numbers(listed, "point"), spelling.numbers(listed, "comma")] if codes else []
    )
    return np.where(np.isfinite(values) & ~np.isin(values, coded), values, np.nan)


def _distinct(cells: pa.Array, context: Context) -> tuple[list[str], np.ndarray]:
    """The texts that are not missing, and each cell's place among them (-1 if missing)."""
    codes = set(map(spelling.category_key, context.asked.missing))
    texts = [
        text
        for text in cells.unique().to_pylist()
        if not spelling.is_missing(text) and not (codes and spelling.category_key(text) in codes)
    ]
    return texts, pc.index_in(cells, pa.array(texts, pa.string())).fill_null(-1).to_numpy()


def _time(name: str, cells: pa.Array, context: Context, forced: bool) -> Column | None:
    texts, places = _distinct(cells, context)
    sample = texts[:: len(texts) // _SAMPLE + 1]
    if not texts or not (forced or spelling.look_like_times(sample)):
        return Column(name, "time", np.full(len(cells), np.nan)) if forced else None
    orders = {"auto": (True, False), "day": (True,), "month": (False,)}[context.asked.dates]
    failures = {order: np.isnan(spelling.seconds(sample, order)).mean() for order in orders}
    if (fewest := min(failures.values())) > 0.5 and not forced:
        return None
    likely = [order for order in orders if failures[order] == fewest]
    readings = [np.r_[spelling.seconds(texts, order), np.nan][places] for order in likely]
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
