"""Finds the header row among a file's titles, units and data."""

import re
from itertools import takewhile

import numpy as np

from core.data.reading.spelling import is_missing
from core.errors import InputError

Row = list[str]

_MAX_PREAMBLE = 15
_VALUE = re.compile(r"[-+−(]?[$€£¥]?\s?[.,]?\d[\d\s.,:/'T+\-]*([eE][-+]?\d+)?\s?[%)$€£Z]?")
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)*)?")
_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|__index_level_\d+__|__null_dask_index__")


def index_places(names: Row) -> frozenset[int]:
    """The positions of a data frame's index columns: leading unnamed ones, and pandas' own."""
    leading = len(list(takewhile(_UNNAMED.fullmatch, names))) if any(names) else 0
    return frozenset(i for i, name in enumerate(names) if i < leading or _INDEX.fullmatch(name))


def given_header(numbers: list[int], header_row: int, file: str) -> tuple[int | None, int]:
    """As `find_header`, for a header row that the user chose; 0 means none."""
    if header_row == 0:
        return None, 0
    if header_row not in numbers:
        raise InputError(f"Row {header_row} of {file} is empty, so it cannot be the header.")
    return numbers.index(header_row), numbers.index(header_row) + 1


def find_header(head: list[Row], numbers: list[int]) -> tuple[int | None, int]:
    """The indices in `head` of the header (None if there is none) and of the first data row.

    `head` holds the file's first non-empty rows, and `numbers` their row numbers in the file.
    """
    lower = [row for row in head[len(head) // 2 :] if row != head[0]]
    numeric = [i for i, cells in enumerate(zip(*lower, strict=True)) if _mostly_values(cells)]
    filled = [sum(map(bool, row)) for row in head]
    # A header may leave its first cell empty; a title fills just one.
    enough = max(min(2, max(filled)), max(filled) - 1)
    full = [place for place, count in enumerate(filled) if count >= enough]

    def is_unlike_data(place: int) -> bool:
        """Whether the row has no numbers, and no cell that recurs below it in its column."""
        below = [row for row in head[place + 1 :] if row != head[place]]
        return not any(
            _VALUE.fullmatch(cell) or any(row[i] == cell for row in below)
            for i, cell in enumerate(head[place])
            if not is_missing(cell)
        )

    # Above an index of several levels, a header leaves several cells empty.
    if full[0] and _follows_index(head[full[0] - 1]) and not is_unlike_data(full[0]):
        full.insert(0, full[0] - 1)

    def names_numbers(place: int) -> bool:
        return 2 * sum(is_word(head[place][i]) for i in numeric) > len(numeric)

    # A preamble can be as wide as the table, so prefer a header that follows an empty row.
    after_gap = [p for p in full[:_MAX_PREAMBLE] if p and numbers[p] > numbers[p - 1] + 1]
    fresh = (
        p for p in after_gap if p + 1 < len(head) and is_unlike_data(p) and head[p] != head[full[0]]
    )
    header = next((p for p in fresh if names_numbers(p) or filled[p] > max(filled[:p])), full[0])
    if not numeric and _all_recur(head[header], [r for r in head[header:] if r != head[header]]):
        return None, header
    if numeric and not any(is_word(head[header][i]) for i in numeric):
        return (header, header + 1) if _are_names(head[header], lower) else (None, header)

    def is_heading(place: int) -> bool:
        if place + 1 >= len(head) or not is_unlike_data(place):
            return False
        words = [head[place][i] for i in numeric if is_word(head[place][i])]
        if not words:
            return not "".join(head[place]).strip("-–—")
        return not any(map(_VALUE.fullmatch, words[0].split()))

    # Of several heading rows, the names have more distinct cells than groups or units do.
    block = [header, *takewhile(is_heading, range(header + 1, header + 3))]
    return max(block, key=lambda p: len(set(head[p]) - {""}) - _units(head[p])), block[-1] + 1


def _follows_index(row: Row) -> bool:
    """Whether the row is empty cells and then distinct names, as pandas writes above an index."""
    names = row[len(index_places(row)) :]
    worded = all(map(is_word, names)) or names == list(map(str, range(len(names))))
    return not row[0] and worded and len(set(names)) == len(names) > 1


def _all_recur(row: Row, below: list[Row]) -> bool:
    return all(any(other[i] == cell for other in below) for i, cell in enumerate(row))


def is_word(cell: str) -> bool:
    """Whether the cell is text: not a number, a date or a missing value."""
    return not _VALUE.fullmatch(cell) and not is_missing(cell)


def _mostly_values(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return sum(map(is_word, present)) < len(present) / 4


def _units(row: Row) -> int:
    return sum(cell[:1] + cell[-1:] in {"()", "[]"} for cell in row)


def _are_names(row: Row, lower: list[Row]) -> bool:
    """Whether a row of numbers is a header, such as 0, 1, 2, … or consecutive years."""
    if _follows_index(row):
        return True
    numbers = [int(cell) for cell in row if cell.isdecimal()]
    counting = len(numbers) > 2 and set(np.diff(numbers)) == {1}
    alone = not any(cell == other[i] for other in lower for i, cell in enumerate(row[1:], 1))
    return counting and (numbers[0] == 0 or alone) and not any("." in cell for cell in row)
