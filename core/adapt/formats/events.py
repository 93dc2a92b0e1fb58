"""A user's table as events: one row per event, and one column per observed node."""

import re
from base64 import b64encode
from dataclasses import replace

import numpy as np

from core.adapt.formats.log_tables import Clock, widened
from core.adapt.network import Discrete, Network
from core.adapt.settings import MAX_EVENTS, LogFile, Recording
from core.data.reading.headers import is_word
from core.data.reading.source import read_table
from core.data.reading.spelling import category_key, is_missing, name_key
from core.data.reading.table import Column, Table
from core.data.settings import Source, Spelling
from core.errors import InputError
from core.phrases import first_few, listed
from core.progress import Job, Progress

MAX_CELLS = 4_000_000
"""More would not fit in a scenario file."""


class UnknownColumns(InputError):
    """No column of a log is named after a node."""


_SHUFFLED = 0.05
"""Times that go back more often than this are sorted. Rarer steps back are a clock being set."""


def read_log(log: LogFile, network: Network | None = None) -> Job[tuple[Table, Clock | None]]:
    """The log in wide form and without its ignored columns. A network says what is in each."""
    source = Source(path=str(log.path), encoding=log.encoding)
    spelling = _spelling(network) if network else Spelling()
    table = yield from read_table(source, spelling)
    if network and _starts_with_names(table, network):
        table = yield from read_table(source.changed({"header_row": int(table.rows[0])}), spelling)
    nodes = [name for node in network.nodes for name in (node.name, node.called)] if network else []
    early = [column for name in log.ignore if (column := table.find(name))]
    table, clock = yield from widened(_without(table, early), spelling, log.time, nodes)
    late = [
        table.column(name)
        for name in log.ignore
        if name_key(name) not in {name_key(c.name) for c in early}
    ]
    return _without(table, late), clock


def _without(table: Table, dropped: list[Column]) -> Table:
    kept = [place for place, column in enumerate(table.columns) if column not in dropped]
    cells = tuple(table.cells[place] for place in kept) if table.cells else ()
    return replace(table, columns=tuple(table.columns[place] for place in kept), cells=cells)


def read_events(log: LogFile, network: Network) -> Job[Recording]:
    table, clock = yield from read_log(log, network)
    columns = _columns_of_nodes(table, network)
    if not len(table) or len(table) > MAX_EVENTS or len(table) * len(columns) > MAX_CELLS:
        raise InputError(
            f"{table.name} has {len(table):,} events of {len(columns)} nodes. It needs 1 to "
            f"{MAX_EVENTS:,} events, with at most {MAX_CELLS:,} cells in all."
        )
    cells = np.empty((len(table), len(columns)), "<f8")
    for i, (name, column) in enumerate(columns.items()):
        yield Progress("Reading events", i / len(columns))
        node = network[name]
        if isinstance(node, Discrete):
            cells[:, i] = _states(table, column.checked(), node)
        elif column.kind == "numeric":
            cells[:, i] = column.checked().values
        else:
            raise InputError(f"Column “{column.name}” of {table.name} needs numbers for {name}.")
    times = clock.times.astype("<f8") if clock else np.empty(0)
    if len(times) > 1 and times[0] > times[-1] and not (np.diff(times) > 0).any():
        cells, times = cells[::-1], times[::-1]  # Many loggers export the newest row first.
    elif clock and clock.dated and (np.diff(times) < 0).sum() > _SHUFFLED * len(times):
        order = np.argsort(times, kind="stable")
        cells, times = cells[order], times[order]
    used = {*(c.name for c in columns.values()), *(clock.columns if clock else ())}
    return Recording(
        source=table.name,
        nodes=tuple(columns),
        unused=tuple(c.name for c in table.columns if c.name not in used and not c.is_index),
        cells=b64encode(cells.tobytes()),
        times=b64encode(times.tobytes()),
        dated=bool(clock and clock.dated),
    )


def with_healthy(recording: Recording, healthy: Recording) -> Recording:
    """The recording, with another as its healthy stretch."""
    if absent := [name for name in recording.nodes if name not in healthy.nodes]:
        raise InputError(f"{healthy.source} has no column for {listed(absent)}.")
    cells = np.frombuffer(healthy.cells, "<f8").reshape(-1, len(healthy.nodes))
    own = cells[:, [healthy.nodes.index(name) for name in recording.nodes]]
    return recording.model_copy(update={"healthy": own.tobytes(), "healthy_span": None})


def _spelling(network: Network) -> Spelling:
    """Reader settings that make each column categorical or numeric, as its node is.

    The reader ignores case, so if nodes X and x differ in kind, it is left to guess.
    """
    kinds: dict[str, set[str]] = {}
    for node in network.nodes:
        for header in (node.name, node.called):
            kind = "categorical" if isinstance(node, Discrete) else "numeric"
            kinds.setdefault(name_key(header), set()).add(kind)
    return Spelling.parse({"kinds": [(key, *own) for key, own in kinds.items() if len(own) == 1]})


def _starts_with_names(table: Table, network: Network) -> bool:
    """Whether a header of node names such as 1, 2, 3 was taken for the first event."""
    if table.header_row or not len(table) or table.names[0] != "column 1":
        return False
    cells = [cell for c in table.columns for cell in table.texts(c, np.arange(1)) if cell]
    named = [cell for cell in cells if _nodes_named(network, cell)]
    distinct = len(set(cells)) == len(cells)
    return bool(named) and distinct and all(cell in named or is_word(cell) for cell in cells)


def _columns_of_nodes(table: Table, network: Network) -> dict[str, Column]:
    """Each node's column. An exact name wins over one in another case, and that over a title."""
    found: dict[str, list[Column]] = {}
    for column in table.columns:
        owners = _nodes_named(network, column.name) or _nodes_named(
            network, _first_of(column, table)
        )
        if len(owners) > 1:
            raise InputError(
                f"Column “{column.name}” of {table.name} could be {' or '.join(owners)}."
            )
        for name in owners:
            found.setdefault(name, []).append(column)
    if not found:
        raise UnknownColumns(
            f"No column of {table.name} is named after a node. Its columns are "
            f"{first_few(table.names, 10)}; the nodes are {first_few(network.by_name, 10)}."
        )
    for name, columns in found.items():
        if len(columns) > 1:
            both = " and ".join(f"“{column.name}”" for column in columns[:2])
            raise InputError(f"{table.name} has two columns for {name}: {both}. Remove one.")
    return {name: found[name][0] for name in network.by_name if name in found}


def _nodes_named(network: Network, header: str) -> list[str]:
    key = name_key(header)
    return (
        [header] * (header in network.by_name)
        or [name for name in network.by_name if name_key(name) == key]
        or [node.name for node in network.nodes if name_key(node.called) == key]
    )


def _first_of(column: Column, table: Table) -> str:
    """The column's header without the number that the reader adds to a repeat: "A (2)" -> "A"."""
    first = re.sub(r" \(\d+\)$", "", column.name)
    return first if first in table.names else column.name


def _state_key(text: str) -> str:
    """A state's name for matching, so that the intervals (0, 50] and (0,50] are equal."""
    return category_key(text).replace(", ", ",")


def _states(table: Table, column: Column, node: Discrete) -> np.ndarray:
    texts, keys = table.texts(column), list(map(_state_key, node.states))
    places: dict[str, float] = {}
    for text in dict.fromkeys(texts):
        if text in node.states:
            places[text] = node.states.index(text)
        elif keys.count(_state_key(text)) == 1:
            places[text] = keys.index(_state_key(text))
        elif not text or is_missing(text):
            places[text] = np.nan
        else:
            raise InputError(
                f"Row {table.rows[texts.index(text)]} of {table.name} has “{text}” in column "
                f"“{column.name}”, but the states of {node.name} are {first_few(node.states, 10)}."
            )
    return np.array([places[text] for text in texts])
