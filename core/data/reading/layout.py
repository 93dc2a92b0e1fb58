"""Finds the table in a grid: its header, and the rows that are data."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.decoding import assumed_encoding_note
from core.data.reading.formats.grid import HEAD_ROWS, Grid
from core.data.reading.headers import Row, find_header, given_header, index_places, is_word
from core.data.reading.merges import filled_across, without_banners
from core.data.reading.spelling import NO_RESULT, is_missing, numbers
from core.errors import InputError
from core.phrases import counted, first_few
from core.progress import Job, Progress

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|avg):?", re.IGNORECASE)
_FEWEST_SUMMED = 10
_NOTE = re.compile(r"[#*(©].*|.*: .*|\S+( \S+){3,}")


@dataclass(frozen=True, eq=False)
class RawTable:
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
    index: frozenset[int] = frozenset()
    """The positions of the columns that hold a data frame's index."""
    encoding_note: str = ""


def lay_out(grid: Grid, file: str, header_row: int | None) -> Job[RawTable]:
    """The grid's column names and data rows, without titles, units, totals and notes."""
    counts = np.zeros(len(grid.rows), int)
    places = []
    for index, column in enumerate(grid.columns):
        filled = pc.not_equal(column, "").to_numpy()
        counts += filled
        if filled.any() or grid.names:
            places.append(index)
        yield Progress(f"Reading {file}", index / len(grid.columns))
    used = [grid.columns[place] for place in places]
    order = np.argsort(grid.rows, kind="stable")
    body = order[counts[order] > 0]
    if len(body) == 0:
        raise InputError(f"{file} has no rows.")
    if grid.names:
        names = list(grid.names)
        return RawTable(
            _unique(names), _taken(used, body), grid.rows[body], 0, index=index_places(names)
        )

    head = _rows(used, body[:HEAD_ROWS])
    in_file = grid.rows[body[:HEAD_ROWS]].tolist()
    if header_row is None:
        header, start = find_header(head, in_file)
    else:
        header, start = given_header(in_file, header_row, file)
    names = [""] * len(used) if header is None else head[header]
    named_at = 0 if header is None else int(grid.rows[body[header]])
    if dict(grid.ragged).get(named_at) == len(used) - 1 == len(grid.columns) - 1:
        names = ["", *names[:-1]]  # R writes no name above its row names.
    data = _without_footer(used, _without_comments(grid, body[start:]), counts)
    data = _without_sums(used, _without_repeats(used, data, names))
    if grid.merged and len(used) > 1:
        data = without_banners(grid, data, counts, len(used))
        across = filled_across(grid, data)
        used = [across.columns[place] for place in places]
    if len(data) == 0:
        raise InputError(f"{file} has column names but no rows.")
    _refuse_ragged(grid, data, named_at, file)

    skipped = np.setdiff1d(grid.rows[body], np.r_[grid.rows[data], named_at])
    notes = [f"{file} has no header, so its columns are numbered."] if header is None else []
    if len(skipped):
        where = first_few(skipped, 8)
        notes.append(f"Skipped in {file} as titles, units, totals or notes: row {where}.")
    if len(grid.sheets) > 1:
        notes.append(f"Sheet “{grid.sheet}” of {file} was read.")
    columns = _taken(used, data)
    return RawTable(
        _unique(names),
        columns,
        grid.rows[data],
        named_at,
        tuple(notes),
        grid.delimiter,
        grid.sheets,
        index_places(names),
        assumed_encoding_note(file) if grid.encoding_assumed else "",
    )


def _taken(columns: list[pa.ChunkedArray], rows: np.ndarray) -> list[pa.ChunkedArray]:
    if (np.diff(rows) == 1).all():  # The usual case needs no copy.
        return [column.slice(rows[0], len(rows)) for column in columns]
    return [column.take(rows) for column in columns]


def _rows(columns: list[pa.ChunkedArray], rows: np.ndarray) -> list[Row]:
    cells = [[column[int(row)].as_py() for row in rows] for column in columns]
    return list(map(list, zip(*cells, strict=True)))


def _without_footer(
    columns: list[pa.ChunkedArray], data: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Drops a totals row, and lines of notes that fill only the first cell."""
    for _ in range(min(len(data) - 1, HEAD_ROWS) if len(columns) > 1 else 0):
        (last,) = _rows(columns, data[-1:])
        words = [place for place, cell in enumerate(last) if is_word(cell)]
        pattern = _NOTE if counts[data[-1]] == 1 and words == [0] else _TOTAL
        matches = len(words) == 1 and pattern.fullmatch(last[words[0]])
        noted = matches and _occurs_once(columns[words[0]], last[words[0]])
        sums = set(last) - {""} == {NO_RESULT} and _occurs_once(
            columns[last.index(NO_RESULT)], NO_RESULT
        )
        if not (noted or sums or last[0] == "```"):
            break
        data = data[:-1]
    return data


def _without_comments(grid: Grid, data: np.ndarray) -> np.ndarray:
    """Drops lines that start with # and have no separator."""
    lone = data[np.isin(grid.rows[data], [row for row, cells in grid.ragged if cells == 1])]
    comments = pc.starts_with(grid.columns[0].take(lone), "#").to_numpy().astype(bool)
    return data[~np.isin(data, lone[comments])]


def _without_sums(columns: list[pa.ChunkedArray], data: np.ndarray) -> np.ndarray:
    """Drops a totals row that has no label: each of its cells is the sum of those above."""

    def is_sum(column: pa.ChunkedArray) -> bool:
        cells = column.take(data).combine_chunks()
        readings = (numbers(cells, mark) for mark in ("point", "comma"))
        return any(
            np.count_nonzero(np.nan_to_num(v[:-1])) > 2
            and np.isclose(v[-1], np.nansum(v[:-1]), rtol=1e-4)
            for v in readings
        )

    if len(data) <= _FEWEST_SUMMED:
        return data
    filled = [column for column in columns if column[int(data[-1])].as_py()]
    return data[:-1] if len(filled) > 1 and all(map(is_sum, filled)) else data


def _occurs_once(column: pa.ChunkedArray, cell: str) -> bool:
    return pc.sum(pc.equal(column, cell)).as_py() == 1


def _without_repeats(columns: list[pa.ChunkedArray], data: np.ndarray, names: Row) -> np.ndarray:
    """Drops repeats of the header, which concatenated files contain."""
    if len(columns) == 1 or not any(names) or _could_be_data(columns, data, names):
        return data
    same = [pc.equal(c, name).to_numpy() for c, name in zip(columns[:8], names, strict=False)]
    return data[~np.all(same, axis=0)[data]]


def _could_be_data(columns: list[pa.ChunkedArray], data: np.ndarray, names: Row) -> bool:
    """Whether the names and the data are all whole numbers, so that a data row may equal them."""
    if not all(map(str.isdecimal, names)):
        return False
    others = [row for row in _rows(columns, data[:HEAD_ROWS]) if row != names]
    numeric = [
        [c for c in cells if not (is_word(c) or is_missing(c))]
        for cells in zip(*others, strict=True)
    ]
    return all(cells and all(c.removesuffix(".0").isdecimal() for c in cells) for cells in numeric)


def _refuse_ragged(grid: Grid, data: np.ndarray, header_row: int, file: str) -> None:
    """Raises `InputError` for a row with too many or too few cells, which may be misaligned."""
    width = len(grid.columns)
    kept = set(grid.rows[data].tolist()) if grid.ragged else set()
    for row, cells in grid.ragged:
        if row in kept or (row == header_row and cells > width):
            raise InputError(
                f"Row {row} of {file} has {counted(cells, 'cell')}, where most rows have "
                f"{width}. Look for a missing separator, or one inside text that has no quotes."
            )


def _unique(names: Row) -> tuple[str, ...]:
    """The names made distinct: an empty one becomes "column 3", and a repeated one "age (2)"."""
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
