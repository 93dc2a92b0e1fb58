"""A file as a grid of text, and the limits on its size."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError

MAX_CELLS = 30_000_000
MAX_COLUMNS = 2_000
HEAD_ROWS = 100
"""How far down a header may be, and how many rows decide the layout."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Trimmed text, "" for an empty cell. Titles, headers and totals are still in it."""

    columns: list[pa.ChunkedArray]
    rows: np.ndarray
    """The file's number of each row, from 1."""
    names: tuple[str, ...] = ()
    """Column names, if the format keeps them apart from the rows."""
    delimiter: str = ""
    ragged: tuple[tuple[int, int], ...] = ()
    """(row, its number of cells), for rows with more or fewer cells than the others."""
    sheets: tuple[str, ...] = ()
    sheet: str = ""


def check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{path.name} has at least {rows:,} rows of {columns:,} columns; the limits are "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns. Save a part of it."
        )


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff")


def transposed(rows: list[list[str]], width: int) -> list[pa.Array]:
    columns = list(zip_longest([""] * width, *rows, fillvalue=""))[:width]
    return [trimmed(pa.array(cells[1:], pa.string())) for cells in columns]
