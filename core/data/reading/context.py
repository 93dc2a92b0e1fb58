"""What a column needs to know about the rest of its file."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.data.reading import spelling
from core.data.reading.categories import Coding
from core.data.reading.layout import RawTable
from core.data.settings import Spelling

SAMPLE = 200
"""How many cells are inspected to detect a column's format."""


@dataclass(frozen=True)
class Context:
    file: str
    rows: np.ndarray
    asked: Spelling
    decimal: str
    """The file's decimal mark, or "" if nothing tells."""
    delimiter: str
    coding: Coding | None = None
    """The coding of the same column in the reference, or None to detect it."""

    @property
    def may_have_decimal_commas(self) -> bool:
        """Whether decimal commas are likely but unproven: cells are separated by semicolons."""
        return not self.decimal and self.delimiter == ";"

    def quote_cell(self, name: str, cells: pa.Array, wrong: np.ndarray) -> str:
        """The start of a message that quotes the first cell in `wrong`, a mask or indices."""
        first = int(np.arange(len(cells))[wrong][0])
        cell = cells[first].as_py()[:60]
        return f"Row {self.rows[first]} of {self.file} has “{cell}” in column “{name}”"


def decimal_mark(sheet: RawTable) -> str:
    """The mark under which more sampled cells parse: "point", "comma", or "" if undecided."""
    if not sheet.delimiter:
        return "point"
    places = np.unique(np.linspace(0, len(sheet.rows) - 1, SAMPLE).astype(int))
    sample = pa.concat_arrays([c.take(places).combine_chunks() for c in sheet.columns[:SAMPLE]])
    point, comma = (np.isfinite(spelling.numbers(sample, mark)) for mark in ("point", "comma"))
    lead = int(point.sum() - comma.sum())
    return "comma" if lead < 0 else "point" if lead > 0 or sheet.delimiter == "," else ""
