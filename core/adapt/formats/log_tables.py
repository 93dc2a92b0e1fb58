"""A log as a table with a row for each event, in order of time, whether it is wide or long."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.adapt.settings import MAX_EVENTS
from core.data.reading.layout import RawTable
from core.data.reading.source import typed_table
from core.data.reading.spelling import name_key
from core.data.reading.table import DAY, Column, Table
from core.data.settings import Spelling
from core.errors import InputError
from core.progress import Job, stage

MOST_SENSORS = 200
_TIME_NAMES = ("time", "timestamp", "t", "event", "step", "epoch")


@dataclass(frozen=True, eq=False)
class Clock:
    times: np.ndarray
    """(rows,): seconds since 1970 if `dated`, or else the column's own numbers."""
    dated: bool
    columns: tuple[str, ...]


def clock_of(table: Table, asked: str = "", nodes: Collection[str] = ()) -> Clock | None:
    """From the column `asked` for, or else the first of times. A date takes a time of day too."""
    timed = [column for column in table.columns if column.kind == "time" and not column.problem]
    if asked:
        chosen = table.column(asked).checked()
        if chosen.kind == "categorical":
            raise InputError(f"Column “{chosen.name}” of {table.name} holds no times or numbers.")
    else:
        taken = set(map(name_key, nodes))
        counters = (
            column
            for column in table.columns
            if column.kind == "numeric" and name_key(column.name) in set(_TIME_NAMES) - taken
        )
        rising = [column for column in counters if (np.diff(column.values) >= 0).all()]
        if not (timed or rising):
            return None
        chosen = (timed or rising)[0]
    days = [c for c in timed if not np.nanmax(c.values % DAY, initial=0)]
    hours = [c for c in timed if np.nanmax(c.values, initial=0) < DAY]
    parts = (days[0], hours[0]) if days and hours and chosen in (days[0], hours[0]) else (chosen,)
    values = np.sum([column.values for column in parts], axis=0)
    return Clock(values, chosen.kind == "time", tuple(column.name for column in parts))


def widened(
    table: Table, spelling: Spelling, time: str, nodes: Collection[str] = ()
) -> Job[tuple[Table, Clock | None]]:
    """The table with a column for each sensor, and its clock.

    A long table has a time, a column of sensors' names, and one of values. Its other columns of
    numbers or states, such as a class, are kept if they are the same for all sensors at a time.
    """
    clock = clock_of(table, time, nodes)
    if clock is None or not (long := _long_columns(table, clock, nodes)):
        return table, clock
    sensor, value = long
    known = np.flatnonzero(~np.isnan(clock.times + sensor.values))
    which = sensor.values[known].astype(int)
    _, first, event = np.unique(
        _ticks(clock.times[known], which), return_index=True, return_inverse=True
    )
    if len(first) > MAX_EVENTS:
        raise InputError(
            f"{table.name} has {len(first):,} events, and the limit is {MAX_EVENTS:,}."
        )
    columns = {}
    for k, name in enumerate(sensor.levels):
        rows = np.full(len(first), -1)
        rows[event[which == k]] = known[which == k]
        columns[name] = _cells(table, value, rows)
    for other in table.columns:
        shared = np.array_equal(
            other.values[known], other.values[known[first]][event], equal_nan=True
        )
        if shared and other not in long and other.name not in (*clock.columns, *columns):
            columns[other.name] = _cells(table, other, known[first])
    sheet = RawTable(tuple(columns), list(columns.values()), table.rows[known[first]], 1, (), ",")
    wide = yield from stage(typed_table(sheet, table.name, spelling))
    return wide, Clock(clock.times[known[first]], clock.dated, ())


def _long_columns(
    table: Table, clock: Clock, nodes: Collection[str]
) -> tuple[Column, Column] | None:
    rest = [c for c in table.columns if c.name not in clock.columns and not c.is_index]
    keys = set(map(name_key, nodes))
    names = [c for c in rest if c.kind == "categorical" and 2 <= len(c.levels) <= MOST_SENSORS]
    if nodes:
        names = [
            c for c in names if keys & set(map(name_key, c.levels)) and name_key(c.name) not in keys
        ]
    for sensor in names:
        known = ~np.isnan(clock.times + sensor.values)
        times, which = clock.times[known], sensor.values[known].astype(int)
        ticks = _ticks(times, which)
        in_turn = len(np.unique(ticks)) <= 0.6 * len(ticks)
        once_each = len(np.unique(np.column_stack([ticks, which]), axis=0)) >= 0.9 * len(ticks)
        _, first, event = np.unique(ticks, return_index=True, return_inverse=True)
        values = [
            column
            for column in rest
            if column is not sensor
            and len(column.distinct())
            > len(sensor.levels) * (column.kind == "categorical" and not nodes)
            and not np.array_equal(
                column.values[known], column.values[known][first][event], equal_nan=True
            )
            and not _follows(column, sensor)
        ]
        # States in a wide table take turns too, so only names of nodes or equal times are believed.
        believed = bool(nodes) or len(rest) <= 3 or len(np.unique(times)) <= 0.6 * len(times)
        if in_turn and once_each and believed and len(values) == 1:
            return sensor, values[0]
    return None


def _follows(column: Column, sensor: Column) -> bool:
    """Whether each sensor has one value of it, as with a unit or a place."""
    pairs = np.unique(np.nan_to_num(np.column_stack([sensor.values, column.values])), axis=0)
    return len(pairs) <= len(sensor.levels)


def _ticks(times: np.ndarray, sensor: np.ndarray) -> np.ndarray:
    """A number for each row that is the same for the readings of one round.

    Sensors that are polled in turn have times of their own, a little apart.
    """
    if len(np.unique(times)) <= 0.6 * len(times):
        return times
    order, rounds, seen = np.argsort(times, kind="stable"), np.zeros(len(times)), set[int]()
    number = 0
    for row, name in zip(order.tolist(), sensor[order].tolist(), strict=True):
        if name in seen:
            number, seen = number + 1, set()
        seen.add(name)
        rounds[row] = number
    return rounds


def _cells(table: Table, column: Column, rows: np.ndarray) -> pa.ChunkedArray:
    """The column's cells in these rows as plain text, with "" for row −1."""
    if column.kind == "numeric" and not column.problem:
        values = np.where(rows < 0, np.nan, column.values[rows])
        texts = list(map(column.spell, values))
    else:
        texts = np.where(rows < 0, "", table.texts(column, np.maximum(rows, 0))).tolist()
    return pa.chunked_array([texts], pa.string())
