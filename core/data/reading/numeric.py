"""Reads a column as numbers, if that is what it holds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading import spelling
from core.data.reading.context import SAMPLE, Context
from core.data.reading.table import Column

_FEW_NUMBERS = 12


def numeric(name: str, cells: pa.Array, context: Context, forced: bool) -> Column | None:
    codes = context.asked.missing
    pointed = context.open_to_commas and pc.any(pc.match_substring(cells, ".")).as_py()
    usual = context.decimal != "comma" and not pointed
    if usual and (values := spelling.plain_numbers(cells)) is not None:
        return Column(name, "numeric", _without(values, codes))
    absent = spelling.no_numbers(cells, codes)
    present = pc.filter(cells, ~absent)
    values = np.full(len(cells), np.nan)
    if (usual or not present) and (plain := spelling.plain_numbers(present)) is not None:
        worded = len(present) == 0 and not all(map(spelling.is_missing, cells.unique().to_pylist()))
        values[~absent] = plain
        return None if worded and not forced else Column(name, "numeric", _without(values, codes))
    sample, _ = spelling.without_unit(present[:: len(present) // SAMPLE + 1])
    if not forced and np.isnan(_either_mark(sample, context)).sum() > len(sample) / 2:
        return None
    present, unit = spelling.without_unit(spelling.truths_as_digits(present))
    values[~absent] = found = _either_mark(present, context)
    if not forced and np.isnan(found).any() and _are_categories(present, found):
        return None
    signs = spelling.signs(present)
    unit = unit or str(signs[(signs != "").argmax()])
    column = Column(name, "numeric", _without(values, codes), unit=unit)
    for fault, which in _faults(present, found, signs, context):
        blamed = context.blame(name, cells, np.flatnonzero(~absent)[which])
        return replace(column, problem=f"{blamed}, {fault}")
    return column


def _faults(
    cells: pa.Array, found: np.ndarray, signs: np.ndarray, context: Context
) -> list[tuple[str, np.ndarray]]:
    """What is wrong with the numbers `found` in `cells`, and with which of them."""
    sign = signs[(signs != "").argmax()]
    faults = {
        "among numbers. Correct it, name it as a missing-value code, or make the column "
        "categorical.": np.isnan(found),
        f"beside values in {sign}. Write them all in one unit.": (
            (signs != sign) & (found != 0) & ((signs != "") | (sign == "%"))
        ),
        "whose mark may be for decimals or thousands. Choose the decimal mark.": (
            _doubtful_marks(cells, context)
        ),
    }
    return [(fault, which) for fault, which in faults.items() if which.any()]


def _either_mark(cells: pa.Array, context: Context) -> np.ndarray:
    """Read with the file's decimal mark, unless the other one suits this column better."""
    first = spelling.numbers(cells, context.decimal or "point")
    if context.asked.decimal != "auto" or not np.isnan(first).any():
        return first
    second = spelling.numbers(cells, "point" if context.decimal == "comma" else "comma")
    return second if np.isnan(second).sum() < np.isnan(first).sum() else first


def _doubtful_marks(cells: pa.Array, context: Context) -> np.ndarray:
    """Cells such as "1,234" in a column that can be read both ways, if nothing settles it."""
    if context.asked.decimal != "auto" or context.decimal == "point":
        return np.zeros(len(cells), bool)
    commas, points = (pc.match_substring(cells, m).to_numpy(zero_copy_only=False) for m in ",.")
    if not commas.any():
        # Where semicolons part the cells, 1.234 is as likely to be a thousand and more.
        return points & (context.open_to_commas and _all_whole(spelling.numbers(cells, "comma")))
    grouped = spelling.numbers(cells, "point")
    # Beside 955, even in a file with decimal commas, 1,046 is unlikely to be about one.
    unsettled = not context.decimal or (np.abs(grouped[~commas]) >= 100).any()
    return commas & (_all_whole(grouped) and unsettled)


def _all_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _are_categories(cells: pa.Array, values: np.ndarray) -> bool:
    """Whether words among numbers are categories, as in 1, 2, "3+", and not slips or "<0.5"."""
    wrong = np.isnan(values)
    found = values[~wrong]
    if len(np.unique(found)) <= _FEW_NUMBERS and _all_whole(found):
        return wrong.sum() > max(1, 0.01 * len(found))
    varied = len(np.unique(found)) <= _FEW_NUMBERS or len(pc.filter(cells, wrong).unique()) > 3
    return varied and wrong.sum() > max(2, 0.1 * len(found))


def _without(values: np.ndarray, codes: Sequence[str]) -> np.ndarray:
    listed = pa.array(codes, pa.string())
    coded = (
        np.r_[spelling.numbers(listed, "point"), spelling.numbers(listed, "comma")] if codes else []
    )
    return np.where(np.isfinite(values) & ~np.isin(values, coded), values, np.nan)
