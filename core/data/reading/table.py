"""A table as it was read: typed columns, with the file's row numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from core.data.reading.categories import Coding
from core.data.reading.spelling import name_key
from core.errors import InputError
from core.phrases import first_few

DAY = 86_400


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str
    """ "numeric", "categorical" or "time"."""
    values: np.ndarray
    """By kind: numbers, indices into `levels`, or seconds since 1970. NaN is missing."""
    levels: tuple[str, ...] = ()
    problem: str = ""
    """Why `values` cannot be trusted. It matters only if the column is used."""
    unit: str = ""
    """What was written beside its numbers, such as "%" or "kg"."""
    coding: Coding = field(default_factory=Coding)
    folded: tuple[str, ...] = ()
    """Two short codes that differ only in case and were merged, such as Co and CO; or empty."""
    is_index: bool = False
    """Whether it holds the row labels of a data frame."""

    @property
    def keys(self) -> list[str]:
        """Each level in canonical form, for comparison with other tables."""
        return list(map(self.coding.key, self.levels))

    def checked(self) -> Self:
        """The column itself. Raises `InputError` if it has a `problem`."""
        if self.problem:
            raise InputError(self.problem)
        return self

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows])

    def distinct(self) -> np.ndarray:
        return np.unique(self.values[~np.isnan(self.values)])

    def places(self, keys: Sequence[str]) -> np.ndarray:
        """Each row's category as an index into `keys`: -1 if it is not there, NaN if missing."""
        place = {key: index for index, key in enumerate(keys)}
        lookup = np.array([*(place.get(key, -1) for key in self.keys), np.nan])
        return lookup[np.nan_to_num(self.values, nan=-1).astype(int)]

    def spell(self, value: float) -> str:
        """One of `values` as text for display; "" for NaN."""
        if np.isnan(value):
            return ""
        if self.kind == "categorical":
            return self.levels[int(value)]
        if self.kind == "numeric":
            return repr(float(value)).removesuffix(".0")
        day, clock = str(np.datetime64(int(value), "s")).split("T")
        return clock if 0 <= value < DAY else f"{day} {clock}" if value % DAY else day


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    rows: np.ndarray
    """The file's number of each row, as a spreadsheet shows it."""
    cells: tuple[pa.ChunkedArray, ...] = ()
    """Each column as it was typed, for a table that came from a file."""
    notes: tuple[str, ...] = ()
    """What was skipped or merged."""
    header_row: int = 0
    sheets: tuple[str, ...] = ()
    introduction: str = ""
    """For a built-in example, the sentence that starts its captions."""
    encoding_note: str = ""
    """Set if the encoding was assumed. It ends each message about a column that is not found."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str) -> Column | None:
        """The column of that name, or else the only one that differs in case or word breaks."""
        alike = self._by_key.get(name_key(name), [])
        exact = [column for column in alike if column.name == name]
        return (exact or alike)[0] if exact or len(alike) == 1 else None

    @cached_property
    def _by_key(self) -> dict[str, list[Column]]:
        index: dict[str, list[Column]] = {}
        for column in self.columns:
            index.setdefault(name_key(column.name), []).append(column)
        return index

    def column(self, name: str) -> Column:
        if (column := self.find(name)) is None:
            close = get_close_matches(name, self.names, 1)
            hint = (
                f"Did you mean “{close[0]}”?" if close else f"It has {first_few(self.names, 12)}."
            )
            raise InputError(
                f"{self.name} has no column “{name}”. {hint} {self.encoding_note}".rstrip()
            )
        return column

    def take(self, rows: np.ndarray) -> "Table":
        return Table(self.name, tuple(c.take(rows) for c in self.columns), self.rows[rows])

    def texts(self, column: Column, rows: np.ndarray | None = None) -> list[str]:
        """Cells as they were typed, trimmed, with "" for an empty one."""
        if self.cells:
            cells = self.cells[self.names.index(column.name)]
            return (cells if rows is None else cells.take(rows)).to_pylist()
        return [column.spell(value) for value in column.values[... if rows is None else rows]]
