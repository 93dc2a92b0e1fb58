"""The current rows that rivals disagree on most: the ones to label first."""

from functools import lru_cache

import numpy as np

from core.data.model import About
from core.data.reading import table as tables
from core.data.scoring import Scored
from core.figures.plot import PlotData

LISTED = 100
HEADER = ("row in file", "rivals disagreeing", "prediction")


@lru_cache(2)
def disputed_rows(about: About, scored: Scored) -> PlotData:
    """The most disputed rows, with their row numbers and all the file's columns."""
    order = np.argsort(-scored.disputed, kind="stable")[:LISTED]
    rows, table = scored.sample[order], scored.rows.table
    places = scored.rows.places[rows]
    columns = [
        table.rows[places].tolist(),
        scored.disputed[order].round(3).tolist(),
        [about.classes.names[label] for label in scored.predicted[rows]],
        *(_cells(table, column, places) for column in table.columns),
    ]
    return PlotData((*HEADER, *table.names), list(zip(*columns, strict=True)))


def _cells(table: tables.Table, column: tables.Column, places: np.ndarray) -> list[object]:
    """The cells as typed, but negative numbers as floats: CSV export escapes text starting "-"."""
    texts, values = table.texts(column, places), column.values[places].tolist()
    negative = [column.kind == "numeric" and value < 0 for value in values]
    return [v if below else text for text, v, below in zip(texts, values, negative, strict=True)]
