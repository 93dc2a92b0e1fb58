"""Finds the table in a grid: its header, and the rows that are data."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.progress import Job, Progress
from core.tables.cells import HEAD_ROWS, Grid
from core.tables.spelling import is_missing

Row = list[str]

_VALUE = re.compile(r"[-+−(]?[$€£¥]?\s?[.,]?\d[\d\s.,:/'T+\-]*([eE][-+]?\d+)?\s?[%)$€£Z]?")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt)\b.{0,12}", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table whose cells are still text."""

    names: tuple[str, ...]
    columns: list[pa.ChunkedArray]
    rows: np.ndarray
    """The file's number of each row."""
    header_row: int
    """0 if there is none."""
    notes: tuple[str, ...] = ()
    delimiter: str = ""
    sheets: tuple[str, ...] = ()


def lay_out(grid: Grid, file: str, header_row: int | None) -> Job[Sheet]:
    counts = np.zeros(len(grid.rows), int)
    used = []
    for index, column in enumerate(grid.columns):
        filled = pc.not_equal(column, "").to_numpy()
        counts += filled
        if filled.any() or grid.names:
            used.append(column)
        yield Progress(f"Reading {file}", index / len(grid.columns))
    order = np.argsort(grid.rows, kind="stable")
    body = order[counts[order] > 0]
    if len(body) == 0:
        raise InputError(f"{file} has no rows.")
    if grid.names:
        return Sheet(_unique(list(grid.names)), _taken(used, body), grid.rows[body], 0)

    head = _rows(used, body[:HEAD_ROWS])
    if header_row is None:
        header, start = _find_header(head, len(body) > 1)
    else:
        header, start = _given_header(grid.rows[body[:HEAD_ROWS]].tolist(), header_row, file)
    names = [""] * len(used) if header is None else head[header]
    named_at = 0 if header is None else int(grid.rows[body[header]])
    if dict(grid.ragged).get(named_at) == len(used) - 1 == len(grid.columns) - 1:
        names = ["", *names[:-1]]  # R writes no name above its row names.
    data = _without_repeats(used, _without_footer(used, body[start:], counts), names)
    if len(data) == 0:
        raise InputError(f"{file} has column names but no rows.")
    _refuse_ragged(grid, data, named_at, file)

    skipped = np.setdiff1d(grid.rows[body], np.r_[grid.rows[data], named_at])
    notes = [f"{file} has no header, so its columns are numbered."] if header is None else []
    if len(skipped):
        listed = ", ".join(map(str, skipped[:8])) + (", …" if len(skipped) > 8 else "")
        notes.append(f"Skipped in {file} as titles, units, totals or notes: row {listed}.")
    if len(grid.sheets) > 1:
        notes.append(f"Sheet “{grid.sheet}” of {file} was read.")
    columns = _taken(used, data)
    return Sheet(
        _unique(names),
        columns,
        grid.rows[data],
        named_at,
        tuple(notes),
        grid.delimiter,
        grid.sheets,
    )


def _taken(columns: list[pa.ChunkedArray], rows: np.ndarray) -> list[pa.ChunkedArray]:
    if (np.diff(rows) == 1).all():  # The usual case needs no copy.
        return [column.slice(rows[0], len(rows)) for column in columns]
    return [column.take(rows) for column in columns]


def _rows(columns: list[pa.ChunkedArray], rows: np.ndarray) -> list[Row]:
    cells = [[column[int(row)].as_py() for row in rows] for column in columns]
    return list(map(list, zip(*cells, strict=True)))


def _given_header(numbers: list[int], header_row: int, file: str) -> tuple[int | None, int]:
    if header_row == 0:
        return None, 0
    if header_row not in numbers:
        raise InputError(f"Row {header_row} of {file} is empty, so it cannot be the header.")
    return numbers.index(header_row), numbers.index(header_row) + 1


def _find_header(head: list[Row], several: bool) -> tuple[int | None, int]:
    """The places in `head` of the header, if there is one, and of the first row of data."""
    lower = head[len(head) // 2 :] if several else []
    numeric = [i for i, cells in enumerate(zip(*lower, strict=True)) if _mostly_values(cells)]
    wordy = [sum(_is_word(row[i]) for i in numeric) for row in head]
    filled = [sum(map(bool, row)) for row in head]
    # A header may leave its first cell empty; a title fills just one.
    enough = max(min(2, max(filled)), max(filled) - 1)
    first = next(place for place, count in enumerate(filled) if count >= enough)
    if not numeric:
        below = head[first + 1 :]
        repeats = [any(row[i] == cell for row in below) for i, cell in enumerate(head[first])]
        return (None, first) if all(repeats) else (first, first + 1)

    def is_data(place: int) -> bool:
        values = sum(bool(_VALUE.fullmatch(head[place][i])) for i in numeric)
        return wordy[place] == 0 and values > 0

    # Two rows, since a line of export details can look like one row of a narrow table.
    pairs = (p for p in range(len(head)) if is_data(p) and (p + 1 == len(head) or not wordy[p + 1]))
    start = next((place for place in pairs if place >= first or any(wordy[:place])), len(head))
    above = [place for place in range(start) if wordy[place] and filled[place] > min(1, enough - 1)]
    if not above:
        return (first, first + 1) if _are_names(head[first], lower) else (None, first)
    # Names are more varied than a row of groups above them or of units below.
    header = max(above, key=lambda p: (len(set(head[p]) - {""}) - _units(head[p]), -p))
    has_units = header + 1 in above and 2 * wordy[header + 1] > len(numeric)
    return header, header + 1 + (has_units and wordy[header + 1] >= filled[header + 1] // 2 > 0)


def _is_word(cell: str) -> bool:
    return not _VALUE.fullmatch(cell) and not is_missing(cell)


def _mostly_values(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return sum(map(_is_word, present)) < len(present) / 4


def _units(row: Row) -> int:
    return sum(cell[:1] + cell[-1:] in {"()", "[]"} for cell in row)


def _are_names(row: Row, lower: list[Row]) -> bool:
    """Whether a row with numbers above numbers is a header: 0, 1, 2, …, or a word above years."""
    numbers = [int(cell) for cell in row if cell.isdecimal()]
    counting = len(numbers) > 2 and set(np.diff(numbers)) == {1}
    alone = not any(cell == other[i] for other in lower for i, cell in enumerate(row[1:], 1))
    return counting and (numbers[0] == 0 or alone) and not any("." in cell for cell in row)


def _without_footer(
    columns: list[pa.ChunkedArray], data: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Drops a totals row, and lines of notes that fill only the first cell."""
    while len(data) > 1 and len(columns) > 1:
        (last,) = _rows(columns, data[-1:])
        is_total = any(
            _TOTAL.fullmatch(cell) and _occurs_once(column, cell)
            for column, cell in zip(columns, last, strict=True)
        )
        lone_word = counts[data[-1]] == 1 and _is_word(last[0])
        is_note = lone_word and not last[0].isalnum() and _occurs_once(columns[0], last[0])
        if not (is_total or is_note or (lone_word and last[0] == "```")):
            break
        data = data[:-1]
    return data


def _occurs_once(column: pa.ChunkedArray, cell: str) -> bool:
    return pc.sum(pc.equal(column, cell)).as_py() == 1


def _without_repeats(columns: list[pa.ChunkedArray], data: np.ndarray, names: Row) -> np.ndarray:
    """Drops copies of the header, which files joined end to end have."""
    if len(columns) == 1 or not any(names):
        return data
    same = [pc.equal(c, name).to_numpy() for c, name in zip(columns[:8], names, strict=False)]
    return data[~np.all(same, axis=0)[data]]


def _refuse_ragged(grid: Grid, data: np.ndarray, header_row: int, file: str) -> None:
    """A row with a cell too many or too few may have its values under the wrong names."""
    width = len(grid.columns)
    kept = set(grid.rows[data].tolist()) if grid.ragged else set()
    for row, cells in grid.ragged:
        if row in kept or (row == header_row and cells > width):
            raise InputError(
                f"Row {row} of {file} has {cells} cells, where most rows have {width}. "
                "Look for a missing separator, or one inside text that has no quotes."
            )


def _unique(names: Row) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    result = []
    for place, name in enumerate(names, 1):
        base = text = " ".join(name.split()) or f"column {place}"
        while seen[text]:
            seen[base] += 1
            text = f"{base} ({seen[base]})"
        seen[text] += 1
        result.append(text)
    return tuple(result)
