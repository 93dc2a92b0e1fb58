"""A file as a grid of text, and the limits on its size."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError, explain

MAX_CELLS = 30_000_000
MAX_COLUMNS = 2_000
MAX_UNPACKED_BYTES = 1_000_000_000
HEAD_ROWS = 100
"""How far down a header may be, and how many rows decide the layout."""

Cell = tuple[int, int]
"""A row and a column, from 0."""
Merge = tuple[Cell, Cell]
"""The top-left and bottom-right cells of a merged range."""


@dataclass
class SheetExtras:
    """A sheet's merged ranges and uncomputed formulas."""

    merged: list[Merge] = field(default_factory=list)
    uncomputed: list[Cell] = field(default_factory=list)
    """Formulas with no stored result."""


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
    merged: tuple[Merge, ...] = ()
    """Merges across columns. Only the first cell of each holds its value."""
    encoding_assumed: bool = False
    """Whether it was read as Windows-1252 only because it is not Unicode."""


def fits(rows: int = 0, columns: int = 0, unpacked: int = 0) -> bool:
    return columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS and unpacked <= MAX_UNPACKED_BYTES


def check_size(path: Path, rows: int, columns: int) -> None:
    if not fits(rows, columns):
        raise InputError(
            f"{path.name} has at least {rows:,} rows of {columns:,} columns; the limits are "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns. Save a part of it."
        )


def check_unpacked(path: Path, size: int) -> None:
    if not fits(unpacked=size):
        raise InputError(
            f"{path.name} unpacks to at least {size / 1e6:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save a part of it, or leave out its long texts."
        )


def check_bytes(path: Path, size: int, limit: int, what: str = "file") -> None:
    if size > limit:
        raise InputError(
            f"{path.name} has {size / 1e6:,.0f} MB; the limit for such a {what} is "
            f"{limit / 1e6:,.0f} MB. Save a sample of its rows."
        )


@contextmanager
def reporting_damage(name: str, cause: str) -> Iterator[None]:
    """Turns a reader's failure into an `InputError`, with `cause` unless the system gives one."""
    try:
        yield
    # For damage, Arrow raises OSError, and UnicodeError if it is in a name.
    except (pa.ArrowException, csv.Error, OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.filename:
            cause = explain(error)
        raise InputError(f"{name} cannot be read as a table: {cause}") from None


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff")


def transposed(rows: list[list[str]], width: int) -> list[pa.Array]:
    columns = list(zip_longest([""] * width, *rows, fillvalue=""))[:width]
    return [trimmed(pa.array(cells[1:], pa.string())) for cells in columns]
