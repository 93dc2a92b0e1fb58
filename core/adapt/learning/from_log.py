"""From a log's columns to a network: which are nodes, and of what kind."""

import numpy as np

from core.adapt.formats.events import read_events, read_log
from core.adapt.learning.templates import States, from_template
from core.adapt.logs.series import codes_in
from core.adapt.network import MAX_NODES, Network
from core.adapt.settings import LogFile
from core.adapt.simulation.timeline import recorded
from core.data.reading.table import Column, Table
from core.errors import InputError
from core.progress import Job, Progress, stage

MOST_STATES = 20
_FEWEST_NUMBERS = 3
"""A column with fewer distinct numbers holds states, such as 0 and 1."""


def network_for(
    healthy: LogFile, span: tuple[int, int] | None, events: LogFile, template: str, target: str
) -> Job[Network]:
    """A network fitted to a healthy log, or to its events in `span`. It also suits `events`."""
    table, columns = yield from stage(usable_columns(healthy), 0, 0.3)
    later, _ = yield from stage(read_log(events), 0.3, 0.5)
    target = table.column(target).name if target else ""
    if target and target not in (column.name for column in columns):
        raise InputError(
            f"“{target}” cannot be the target: it must vary, in at most {MOST_STATES} states."
        )
    states: dict[str, tuple[str, ...]] = {}
    for column in columns:
        own, twin = states_of(column, column.name == target), later.find(column.name)
        if twin or column.name == target:
            more = states_of(twin, True) if own and twin else ()
            known = {state.casefold() for state in own}
            states[column.name] = (
                *own,
                *(state for state in more if state.casefold() not in known),
            )
    if not states.keys() - {target}:
        raise InputError(f"{table.name} and {later.name} share no column of readings or states.")
    bare = _unconnected(states)
    rows = recorded(bare, (yield from stage(read_events(healthy, bare), 0.5, 0.7)))
    rows = rows[span[0] : span[1] + 1].copy() if span else rows.copy()
    for column, own in zip(rows.T, states.values(), strict=True):
        if not own:
            column[np.isin(column, codes_in(column, column))] = np.nan
    yield Progress("Fitting the network", 0.7)
    return from_template(
        table.name.rpartition(".")[0] or table.name, template, states, target, rows
    )


def usable_columns(log: LogFile) -> Job[tuple[Table, list[Column]]]:
    """The log, and those of its columns that can be nodes."""
    table, clock = yield from read_log(log)

    def is_usable(column: Column) -> bool:
        if column.is_index or column.kind == "time" or (clock and column.name in clock.columns):
            return False
        counts = len(table) > 2 and (np.diff(column.values) == 1).all()
        is_text = column.kind == "categorical" and len(column.levels) > MOST_STATES
        return len(column.distinct()) > 1 and not (counts or is_text)

    columns = [column.checked() for column in table.columns if is_usable(column)]
    if not 1 <= len(columns) <= MAX_NODES:
        raise InputError(
            f"{table.name} has {len(columns)} columns of readings or states. A network has 1 to "
            f"{MAX_NODES} nodes."
        )
    return table, columns


def states_of(column: Column, is_target: bool) -> tuple[str, ...]:
    """Its states, or none if it holds readings."""
    values = column.distinct()
    most = MOST_STATES if is_target else _FEWEST_NUMBERS - 1
    if column.kind == "categorical" or (len(values) <= most and (values % 1 == 0).all()):
        return tuple(map(column.spell, values))
    return ()


def _unconnected(states: States) -> Network:
    nodes = [
        {"name": name, "kind": "discrete", "states": own, "table": [[1 / len(own)] * len(own)]}
        if own
        else {"name": name, "kind": "gaussian", "intercept": [0], "sd": [1]}
        for name, own in states.items()
    ]
    return Network.parse({"name": "", "nodes": nodes, "target": next(iter(states))})
