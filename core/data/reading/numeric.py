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
    """The cells as a numeric column, or None if they do not look numeric and `forced` is off."""
    codes = context.asked.missing
    pointed = context.may_have_decimal_commas and pc.any(pc.match_substring(cells, ".")).as_py()
    usual = context.decimal != "comma" and not pointed
    if usual and (values := spelling.plain_numbers(cells)) is not None:
        return Column(name, "numeric", _without(values, codes))
    absent = spelling.missing_numbers(cells, codes)
    present = pc.filter(cells, ~absent)
    values = np.full(len(cells), np.nan)
    if (usual or not present) and (plain := spelling.plain_numbers(present)) is not None:
        worded = len(present) == 0 and not all(map(spelling.is_missing, cells.unique().to_pylist()))
        values[~absent] = plain
        return None if worded and not forced else Column(name, "numeric", _without(values, codes))
    sample, _ = spelling.without_unit(present[:: len(present) // SAMPLE + 1])
    if not forced and np.isnan(_either_mark(sample, context)).sum() > len(sample) / 2:
        return None
    present, unit = spelling.without_unit(spelling.booleans_as_digits(present))
    values[~absent] = found = _either_mark(present, context)
    if not forced and np.isnan(found).any() and _are_categories(present, found):
        return None
    signs = spelling.signs(present)
    unit = unit or str(signs[(signs != "").argmax()])
    column = Column(name, "numeric", _without(values, codes), unit=unit)
    for problem, which in _problems(present, found, signs, context):
        quoted = context.quote_cell(name, cells, np.flatnonzero(~absent)[which])
        return replace(column, problem=f"{quoted}, {problem}")
    return column


def _problems(
    cells: pa.Array, found: np.ndarray, signs: np.ndarray, context: Context
) -> list[tuple[str, np.ndarray]]:
    """(end of a message, mask of cells) for each problem with `found`, the parsed `cells`."""
    sign = signs[(signs != "").argmax()]
    problems = {
        "among numbers. Correct or empty the cell. For Your data, you can also name it as a "
        "missing-value code, or make the column categorical.": np.isnan(found),
        f"beside values in {sign}. Write them all in one unit.": (
            (signs != sign) & (found != 0) & ((signs != "") | (sign == "%"))
        ),
        "whose mark may be for decimals or thousands. Choose the decimal mark.": (
            _doubtful_marks(cells, context)
        ),
    }
    return [(problem, which) for problem, which in problems.items() if which.any()]


def _either_mark(cells: pa.Array, context: Context) -> np.ndarray:
    """The numbers under the file's decimal mark, or under the other if that parses more cells."""
    first = spelling.numbers(cells, context.decimal or "point")
    if context.asked.decimal != "auto" or not np.isnan(first).any():
        return first
    second = spelling.numbers(cells, "point" if context.decimal == "comma" else "comma")
    return second if np.isnan(second).sum() < np.isnan(first).sum() else first


def _doubtful_marks(cells: pa.Array, context: Context) -> np.ndarray:
    """A mask of cells such as "1,234" whose mark could be for decimals or for thousands."""
    if context.asked.decimal != "auto" or context.decimal == "point":
        return np.zeros(len(cells), bool)
    commas, points = (pc.match_substring(cells, m).to_numpy(zero_copy_only=False) for m in ",.")
    if not commas.any():
        # In a file delimited by semicolons, 1.234 may well mean 1234.
        return points & (
            context.may_have_decimal_commas and _all_whole(spelling.numbers(cells, "comma"))
        )
    grouped = spelling.numbers(cells, "point")
    # Beside a value such as 955, 1,046 may mean 1046 even in a file with decimal commas.
    unsettled = not context.decimal or (np.abs(grouped[~commas]) >= 100).any()
    return commas & (_all_whole(grouped) and unsettled)


def _all_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _are_categories(cells: pa.Array, values: np.ndarray) -> bool:
    """Whether the non-numbers are categories, as in 1, 2, "3+", rather than typos or "<0.5"."""
    wrong = np.isnan(values)
    found = values[~wrong]
    if len(np.unique(found)) <= _FEW_NUMBERS and _all_whole(found):
        return wrong.sum() > max(1, 0.01 * len(found))
    varied = len(np.unique(found)) <= _FEW_NUMBERS or len(pc.filter(cells, wrong).unique()) > 3
    return varied and wrong.sum() > max(2, 0.1 * len(found))


def _without(values: np.ndarray, codes: Sequence[str]) -> np.ndarray:
    """The values with NaN for infinities and for the missing-value `codes`."""
    listed = pa.array(codes, pa.string())
    coded = (
        np.r_[spelling.numbers(listed, "point"), spelling.numbers(listed, "comma")] if codes else []
    )
    return np.where(np.isfinite(values) & ~np.isin(values, coded), values, np.nan)
