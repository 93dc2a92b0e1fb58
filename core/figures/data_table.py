"""A plot's numbers as a table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from core.figures.plot import Axis, Band, Bars, Curve, Image, Mark, Plot, PlotData, Points, Rule


def data_table(plot: Plot) -> PlotData:
    """One row per point. `part` tells apart the lines or shapes that share a series' name."""
    if plot.data:
        # A NaN is a number that is unknown, such as an error without labels: an empty cell.
        known = [[None if cell != cell else cell for cell in row] for row in plot.data.rows]
        return PlotData(plot.data.header, known)
    rows = [{"series": _name(mark), **row} for mark in plot.marks for row in _rows(mark)]
    for row in rows:
        for key, axis in (("x", plot.x), ("y", plot.y), ("low", plot.y), ("high", plot.y)):
            if key in row:
                row[key] = _shown(row[key], axis)
    extra = ["part"] * any(row.get("part") for row in rows)
    extra += [key for key in ("low", "high", "value") if any(key in row for row in rows)]
    header = ("series", plot.x.label or "x", plot.y.label or "y", *extra)
    return PlotData(
        header, [[row.get(key) for key in ("series", "x", "y", *extra)] for row in rows]
    )


def stacked_table(plots: Sequence[tuple[str, Plot]]) -> PlotData:
    """The tables of the named plots, one under another. With several, `plot` says which."""
    if len(plots) == 1:
        return data_table(plots[0][1])
    rows: list[dict[tuple[str, int], object]] = []
    for name, plot in plots:
        table = data_table(plot)
        # Two columns of one table may have one name.
        keys = [(key, table.header[:n].count(key)) for n, key in enumerate(table.header)]
        rows += [{("plot", -1): name} | dict(zip(keys, row, strict=True)) for row in table.rows]
    columns = dict.fromkeys(key for row in rows for key in row)
    return PlotData(tuple(name for name, _ in columns), [[*map(row.get, columns)] for row in rows])


def _name(mark: Mark) -> str:
    return (
        mark.label or (mark.note if isinstance(mark, Rule) else "") or type(mark).__name__.lower()
    )


def _shown(position: float, axis: Axis) -> float | str:
    """The value at a position on the axis: 10^position if logarithmic, or a category's name."""
    if axis.log:
        return 10**position
    name = dict(axis.ticks or ()).get(position, "")
    return name if any(map(str.isalpha, name)) else position


def _rows(mark: Mark) -> Iterable[dict[str, Any]]:
    match mark:
        case Curve():
            return _columns(x=mark.x, y=mark.y, part=np.isnan(mark.x + mark.y).cumsum())
        case Points():
            return ({**row, "part": mark.shape} for row in _columns(x=mark.x, y=mark.y))
        case Band():
            return _columns(x=mark.x, low=mark.low, high=mark.high)
        case Bars():
            end = mark.base + mark.length
            return _columns(x=end, y=mark.at) if mark.horizontal else _columns(x=mark.at, y=end)
        case Image():
            rows, columns = mark.values.shape
            x, y = np.meshgrid(_centres(*mark.x, columns), _centres(*mark.y, rows))
            return _columns(x=x, y=y, value=mark.values)
        case Rule():
            return [{"x" if mark.vertical else "y": float(mark.at)}]
    return []


def _centres(low: float, high: float, cells: int) -> np.ndarray:
    return low + (high - low) * (np.arange(cells) + 0.5) / cells


def _columns(**columns: np.ndarray) -> Iterator[dict[str, Any]]:
    arrays = [array.ravel() for array in np.broadcast_arrays(*columns.values())]
    drawn = np.isfinite(arrays).all(axis=0)
    for values in zip(*(array[drawn].tolist() for array in arrays), strict=True):
        yield dict(zip(columns, values, strict=True))
