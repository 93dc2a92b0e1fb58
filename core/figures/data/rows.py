"""Current rows as tables: those to label, and those that rivals disagree on most."""

from functools import lru_cache

import numpy as np

from core.data.findings import Findings
from core.data.later_labels import ROW
from core.data.model import About
from core.data.reading.table import Column, Table
from core.data.scoring import Scored
from core.figures.plot import PlotData

LISTED = 100
HEADER = (ROW, "rivals disagreeing", "prediction")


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


def rows_to_label(found: Findings, with_earlier: bool = False) -> PlotData:
    """The rows that are asked for: each one's number, its label or "", and its other columns.

    `with_earlier` adds every other row that has a label, so that one file can hold them all.
    The prediction is left out, since it would sway whoever labels.
    """
    harm, about, table = found.harm, found.about, found.rows.table
    rows = harm.asked
    if with_earlier and not harm.complete:
        rows = np.r_[rows, np.setdiff1d(np.flatnonzero(~np.isnan(harm.truth)), rows)]
    places, spell = found.rows.places[rows], about.as_column(harm.truth).spell
    hidden = [
        table.find(name)
        for name in (about.classes.column, *(about.own.kinds if about.own else ()), ROW)
    ]
    others = [column for column in table.columns if column not in hidden]
    labels = [
        value if about.as_number and value < 0 else spell(value) for value in harm.truth[rows]
    ]
    columns = [table.rows[places].tolist(), labels, *(_cells(table, c, places) for c in others)]
    header = (ROW, about.classes.column, *(column.name for column in others))
    return PlotData(header, list(zip(*columns, strict=True)))


def table_labels(found: Findings) -> dict[int, str]:
    """By row number, the current table's own labels for the rows that are asked for."""
    table, places = found.rows.table, found.rows.places[found.harm.asked]
    truth = found.about.truth(table)[places]
    texts = map(found.about.as_column(truth).spell, truth)
    return {row: text for row, text in zip(table.rows[places].tolist(), texts, strict=True) if text}


def _cells(table: Table, column: Column, places: np.ndarray) -> list[object]:
    """The cells as typed, but negative numbers as floats: CSV export escapes text starting "-"."""
    texts, values = table.texts(column, places), column.values[places].tolist()
    negative = [column.kind == "numeric" and value < 0 for value in values]
    return [v if below else text for text, v, below in zip(texts, values, negative, strict=True)]
