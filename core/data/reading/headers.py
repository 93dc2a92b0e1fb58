"""Tells a header from the titles above it, the units below it and the data."""

import re
from itertools import takewhile

import numpy as np

from core.data.reading.spelling import is_missing
from core.errors import InputError

Row = list[str]

_MAX_PREAMBLE = 15
_VALUE = re.compile(r"[-+−(]?[$€£¥]?\s?[.,]?\d[\d\s.,:/'T+\-]*([eE][-+]?\d+)?\s?[%)$€£Z]?")
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)*)?")
_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|__index_level_\d+__")


def index_places(names: Row) -> frozenset[int]:
    """The columns of row labels: unnamed ones at the start, and those that pandas names."""
    leading = len(list(takewhile(_UNNAMED.fullmatch, names))) if any(names) else 0
    return frozenset(i for i, name in enumerate(names) if i < leading or _INDEX.fullmatch(name))


def given_header(numbers: list[int], header_row: int, file: str) -> tuple[int | None, int]:
    if header_row == 0:
        return None, 0
    if header_row not in numbers:
        raise InputError(f"Row {header_row} of {file} is empty, so it cannot be the header.")
    return numbers.index(header_row), numbers.index(header_row) + 1


def find_header(head: list[Row], numbers: list[int]) -> tuple[int | None, int]:
    """The places in `head` of the header, if there is one, and of the first row of data."""
    lower = [row for row in head[len(head) // 2 :] if row != head[0]]
    numeric = [i for i, cells in enumerate(zip(*lower, strict=True)) if _mostly_values(cells)]
    filled = [sum(map(bool, row)) for row in head]
    # A header may leave its first cell empty; a title fills just one.
    enough = max(min(2, max(filled)), max(filled) - 1)
    full = [place for place, count in enumerate(filled) if count >= enough]

    def is_apart(place: int) -> bool:
        """Whether it holds only words that the data below do not."""
        below = [row for row in head[place + 1 :] if row != head[place]]
        return not any(
            _VALUE.fullmatch(cell) or any(row[i] == cell for row in below)
            for i, cell in enumerate(head[place])
            if not is_missing(cell)
        )

    # Above an index of several levels, a header leaves several cells empty.
    if full[0] and _follows_index(head[full[0] - 1]) and not is_apart(full[0]):
        full.insert(0, full[0] - 1)

    def names_numbers(place: int) -> bool:
        return 2 * sum(is_word(head[place][i]) for i in numeric) > len(numeric)

    # Export details can be as wide as a narrow table, but an empty row ends them.
    after_gap = [p for p in full[:_MAX_PREAMBLE] if p and numbers[p] > numbers[p - 1] + 1]
    fresh = (p for p in after_gap if p + 1 < len(head) and is_apart(p) and head[p] != head[full[0]])
    header = next((p for p in fresh if names_numbers(p) or filled[p] > max(filled[:p])), full[0])
    if not numeric and _all_recur(head[header], [r for r in head[header:] if r != head[header]]):
        return None, header
    if numeric and not any(is_word(head[header][i]) for i in numeric):
        return (header, header + 1) if _are_names(head[header], lower) else (None, header)

    def is_heading(place: int) -> bool:
        if place + 1 >= len(head) or not is_apart(place):
            return False
        words = [head[place][i] for i in numeric if is_word(head[place][i])]
        if not words:
            return not "".join(head[place]).strip("-–—")
        return not any(map(_VALUE.fullmatch, words[0].split()))

    # Names are more varied than a row of groups above them or of units below.
    block = [header, *takewhile(is_heading, range(header + 1, header + 3))]
    return max(block, key=lambda p: len(set(head[p]) - {""}) - _units(head[p])), block[-1] + 1


def _follows_index(row: Row) -> bool:
    """Whether empty cells come first, and then only names that all differ."""
    names = row[len(index_places(row)) :]
    worded = all(map(is_word, names)) or names == list(map(str, range(len(names))))
    return not row[0] and worded and len(set(names)) == len(names) > 1


def _all_recur(row: Row, below: list[Row]) -> bool:
    return all(any(other[i] == cell for other in below) for i, cell in enumerate(row))


def is_word(cell: str) -> bool:
    return not _VALUE.fullmatch(cell) and not is_missing(cell)


def _mostly_values(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return sum(map(is_word, present)) < len(present) / 4


def _units(row: Row) -> int:
    return sum(cell[:1] + cell[-1:] in {"()", "[]"} for cell in row)


def _are_names(row: Row, lower: list[Row]) -> bool:
    """Whether a row with numbers above numbers is a header: 0, 1, 2, …, or a word above years."""
    if _follows_index(row):
        return True
    numbers = [int(cell) for cell in row if cell.isdecimal()]
    counting = len(numbers) > 2 and set(np.diff(numbers)) == {1}
    alone = not any(cell == other[i] for other in lower for i, cell in enumerate(row[1:], 1))
    return counting and (numbers[0] == 0 or alone) and not any("." in cell for cell in row)
