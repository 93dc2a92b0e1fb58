"""What was read from the files, as plain text for the window."""

from dataclasses import dataclass

import numpy as np

from core.data.labels import MAX_CLASSES
from core.data.matching import UnmatchedError, unmatched
from core.data.pairs import open_tables
from core.data.reading.table import Column, Table
from core.data.settings import Inputs
from core.data.splits import groups_of
from core.progress import Job

SHOWN_ROWS = 60
SHOWN_GROUPS = MAX_CLASSES


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    use: str
    """The reason that the column is not a feature, or "" if it is one."""
    missing: float
    problem: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class TableSummary:
    name: str
    size: int
    rows: tuple[int, ...]
    columns: tuple[ColumnSummary, ...]
    header_row: int
    sheets: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Preview:
    tables: dict[str, TableSummary]
    """Keyed by "reference" and "current", for those that have been chosen."""
    label: str = ""
    groups: tuple[str, ...] = ()
    """The most frequent values of the column that the split is made on."""
    chosen_groups: tuple[str, ...] = ()
    unmatched: UnmatchedError | None = None
    """Set if the current table lacks a feature."""


def preview(inputs: Inputs, monitor: str) -> Job[Preview]:
    if monitor:
        return (yield from _for_monitor(inputs, monitor)) if inputs.current.path else Preview({})
    opened = yield from open_tables(inputs)
    tables = {"reference": _summary(opened.reference, opened.left_out)}
    if opened.current:
        uses = {}
        for column in opened.current.columns:
            twin = opened.reference.find(column.name)
            uses[column.name] = (
                opened.left_out.get(twin.name, "") if twin else "not in the reference"
            )
        tables["current"] = _summary(opened.current, uses)
        absent = unmatched(opened.absent_features(), opened.reference.names, opened.current)
        if absent:
            return Preview(tables, opened.label, unmatched=UnmatchedError(opened.current, absent))
    elif inputs.split.by == "group" and (splitter := opened.reference.find(inputs.split.column)):
        return Preview(tables, opened.label, *groups_of(splitter, inputs.split, SHOWN_GROUPS))
    return Preview(tables, opened.label)


def _for_monitor(inputs: Inputs, monitor: str) -> Job[Preview]:
    from core.data.saved import load_monitor, rows_for  # Loads torch.

    about = (yield from load_monitor(monitor)).about
    try:
        rows = yield from rows_for(about, inputs.current, inputs.spelling)
    except UnmatchedError as error:
        return Preview({"current": _summary(error.table, {})}, unmatched=error)
    return Preview({"current": _summary(rows.table, {})})


def _summary(table: Table, uses: dict[str, str]) -> TableSummary:
    def summary(column: Column) -> ColumnSummary:
        head = column.values[:SHOWN_ROWS]
        as_typed = column.problem and table.texts(column, np.arange(len(head)))
        return ColumnSummary(
            column.name,
            column.kind,
            uses.get(column.name, ""),
            float(np.isnan(column.values).mean()),
            column.problem,
            tuple(as_typed or map(column.spell, head)),
        )

    return TableSummary(
        table.name,
        len(table),
        tuple(table.rows[:SHOWN_ROWS].tolist()),
        tuple(map(summary, table.columns)),
        table.header_row,
        table.sheets,
        table.notes,
    )
