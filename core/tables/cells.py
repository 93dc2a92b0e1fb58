"""Files as grids of text: delimited text, workbooks and Parquet."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from itertools import zip_longest
from pathlib import Path

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from clevercsv import Detector
from pyarrow import csv as arrow_csv

from core.errors import InputError
from core.progress import Job, Progress

MAX_CELLS = 30_000_000
MAX_COLUMNS = 2_000
MAX_BYTES = 600_000_000
MAX_WORKBOOK_BYTES = 25_000_000
HEAD_ROWS = 100
"""How far down a header may be, and how many rows decide the layout."""

_HEAD_CHARACTERS = 200_000
_BLOCK_BYTES = 1 << 23
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
_PARQUET = {".parquet", ".pq"}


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


def read_grid(path: Path, sheet: str = "") -> Job[Grid]:
    suffix = path.suffix.lower()
    limit = MAX_WORKBOOK_BYTES if suffix in _WORKBOOKS else MAX_BYTES
    if (size := path.stat().st_size) > limit:
        raise InputError(
            f"{path.name} has {size / 1e6:,.0f} MB; the limit for such a file is "
            f"{limit / 1e6:,.0f} MB. Save a sample of its rows."
        )
    if size == 0:
        raise InputError(f"{path.name} is empty.")
    yield Progress(f"Reading {path.name}", 0.0)
    if suffix in _WORKBOOKS:
        return (yield from _workbook(path, sheet))
    try:
        return (yield from (_parquet if suffix in _PARQUET else _delimited)(path))
    except (pa.ArrowException, csv.Error) as error:
        raise InputError(f"{path.name} cannot be read as a table: {error}") from None


def _check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{path.name} has at least {rows:,} rows of {columns:,} columns; the limits are "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns. Save a part of it."
        )


def _trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff")


def _text(path: Path) -> io.TextIOWrapper:
    content = path.read_bytes()
    encoding = chardet.detect(content, max_bytes=len(content))["encoding"]
    if encoding is None:
        raise InputError(f"{path.name} is a binary file, not delimited text, Excel or Parquet.")
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace", newline="")


def _delimiter(lines: list[str]) -> str:
    """Empty for a single column."""
    sample = "\n".join(lines[-20:]).replace("\0", "")
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    found = dialect.delimiter if dialect else ""
    if found == "," and "," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:])):
        return ""
    if found in {",", ";", "\t", "|"}:
        return found
    aligned = {len(re.findall(r'"[^"]*"|\S+', line)) for line in lines[-20:]}
    return " " if len(aligned) == 1 and aligned != {1} else ""


def _tidied(text: str, delimiter: str) -> str:
    """Without the spaces that align columns or stand before a quote, which Arrow would keep."""
    if delimiter == " ":
        return re.sub(r"(?m)^ +| +(?=[ \r\n]|\Z)", "", text)
    return text.replace(f'{delimiter} "', f'{delimiter}"') if delimiter and '"' in text else text


def _delimited(path: Path) -> Job[Grid]:
    text = _text(path)
    head = text.readlines(_HEAD_CHARACTERS)
    lines = [line.rstrip("\r\n") for line in head if line.strip(" \t,;|\r\n")][:HEAD_ROWS]
    if not lines:
        raise InputError(f"{path.name} is empty.")
    delimiter = _delimiter(lines)
    separator = delimiter or "\x1f"
    sample = (_tidied(line, delimiter) for line in lines)
    widths = Counter(map(len, csv.reader(sample, delimiter=separator)))
    width = max(widths, key=lambda cells: (cells > 1, widths[cells], cells))
    # A block at a time: one call on the whole text would hold the interpreter, and so the window.
    content, line_count, quotes, block = bytearray(), 0, 0, head
    while block:
        _check_size(path, line_count := line_count + len(block), width)
        content += (part := _tidied("".join(block), delimiter)).encode()
        quotes += part.count('"')
        yield Progress(f"Reading {path.name}", 0.0)
        block = text.readlines(_BLOCK_BYTES)
    text.close()
    grid = yield from _parsed(path, content, separator, width)
    if len(grid.rows) < line_count and quotes % 2:
        raise InputError(f'{path.name} has a quote (") that is never closed, so rows run together.')
    return grid


def _parsed(path: Path, content: bytearray, separator: str, width: int) -> Job[Grid]:
    """Arrow reads the rows of the usual width. The few others are put back among them."""
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    names = list(map(str, range(width)))
    reader = arrow_csv.open_csv(
        pa.BufferReader(pa.py_buffer(content)),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    parts: list[list[pa.Array]] = []
    for batch in reader:
        parts.append([_trimmed(cells) for cells in batch.columns])
        yield Progress(f"Reading {path.name}", min(1, len(parts) * _BLOCK_BYTES / len(content)))
    others = [next(csv.reader(io.StringIO(row), delimiter=separator), []) for row in odd.values()]
    usual = sum(len(part[0]) for part in parts)
    rows = np.r_[np.setdiff1d(np.arange(1, usual + len(odd) + 1), list(odd)), list(odd)]
    ragged = tuple(
        (number, len(cells))
        for number, cells in zip(odd, others, strict=True)
        if len(cells) < width or any(map(str.strip, cells[width:]))
    )
    parts.append(_transposed(others, width))
    columns = [pa.chunked_array(chunks, pa.string()) for chunks in zip(*parts, strict=True)]
    return Grid(columns, rows.astype(int), delimiter=separator, ragged=ragged)


def _transposed(rows: list[list[str]], width: int) -> list[pa.Array]:
    columns = list(zip_longest([""] * width, *rows, fillvalue=""))[:width]
    return [_trimmed(pa.array(cells[1:], pa.string())) for cells in columns]


def _workbook(path: Path, wanted: str) -> Job[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if wanted and wanted not in book.sheet_names:
                raise InputError(f"{path.name} has no sheet “{wanted}”, only {', '.join(shown)}.")
            names = [wanted] if wanted else shown
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except CalamineError as error:
        raise InputError(f"{path.name} cannot be read as a workbook: {error}") from None
    if sheet.end is None:
        raise InputError(f"{path.name} is empty.")
    _check_size(path, sheet.end[0] + 1, sheet.end[1] + 1)
    rows = []
    for cells in sheet.iter_rows():
        rows.append(list(map(_spelled, cells)))
        if len(rows) * sheet.width % 50_000 < sheet.width:
            yield Progress(f"Reading {path.name}", len(rows) / (sheet.end[0] + 1))
    columns = [pa.chunked_array([cells]) for cells in _transposed(rows, max(map(len, rows)))]
    return Grid(columns, np.arange(1, len(rows) + 1), sheets=tuple(shown), sheet=sheet.name)


def _spelled(cell: object) -> str:
    """A workbook's cell as it would be typed."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat(timespec="seconds") if isinstance(cell, datetime | time) else str(cell)


def _parquet(path: Path) -> Job[Grid]:
    from pyarrow import parquet

    with path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        count, fields = file.metadata.num_rows, file.schema_arrow
        _check_size(path, count, len(fields))
        for field in fields:
            if pa.types.is_nested(field.type):
                raise InputError(f"Column “{field.name}” of {path.name} holds lists or records.")
        parts = [_transposed([], len(fields))]
        batch_size = max(1, 500_000 // max(1, len(fields)))
        for batch in file.iter_batches(batch_size, use_threads=False):
            parts.append([_trimmed(c.cast(pa.string()).fill_null("")) for c in batch.columns])
            yield Progress(f"Reading {path.name}", min(1, len(parts) * batch_size / count))
    columns = [pa.chunked_array(chunks) for chunks in zip(*parts, strict=True)]
    return Grid(columns, np.arange(1, count + 1), names=tuple(fields.names))
