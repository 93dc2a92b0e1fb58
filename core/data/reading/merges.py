"""Cells merged across columns. In data rows, the value is copied to each merged cell."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.data.reading.formats.grid import Grid


def without_banners(grid: Grid, data: np.ndarray, counts: np.ndarray, width: int) -> np.ndarray:
    """Drops headings and notes that are one cell across all of the table's `width` columns."""
    tops = [top for (top, left), (_, right) in grid.merged if right - left + 1 >= width]
    return data[~(np.isin(data, tops) & (counts[data] == 1))]


def filled_across(grid: Grid, data: np.ndarray) -> Grid:
    """The grid with each merge that starts in a row of `data` written into its empty cells."""
    starts = np.isin([top for (top, _), _ in grid.merged], data)
    cells: dict[int, np.ndarray] = {}
    for place in np.flatnonzero(starts):
        (top, left), (bottom, right) = grid.merged[place]
        for column in range(left, right + 1):
            if column not in cells:
                cells[column] = np.array(grid.columns[column].to_numpy())
            covered = cells[column][top : bottom + 1]
            covered[covered == ""] = cells[left][top]
    columns = [
        pa.chunked_array([cells[place]], pa.string()) if place in cells else column
        for place, column in enumerate(grid.columns)
    ]
    return replace(grid, columns=columns)
