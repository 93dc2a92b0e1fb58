"""A user's table as events: one row per event, and one column per observed node."""

from base64 import b64encode
from pathlib import Path

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.settings import MAX_EVENTS, Recording
from core.errors import InputError
from core.progress import Job, Progress
from core.tables.reading import read_table
from core.tables.settings import Source, Spelling
from core.tables.spelling import category_key, is_missing
from core.tables.table import Column, Table

MAX_CELLS = 4_000_000
"""More would not fit in a scenario file."""


def read_events(path: Path, network: Network) -> Job[Recording]:
    kinds = [
        (n.name, "categorical" if isinstance(n, Discrete) else "numeric") for n in network.nodes
    ]
    table = yield from read_table(Source(path=str(path)), Spelling.parse({"kinds": kinds}))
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
        cells[:, i] = (
            _states(table, column, node) if isinstance(node, Discrete) else column.checked().values
        )
    unused = tuple(c.name for c in table.columns if c not in columns.values())
    return Recording(
        source=table.name, nodes=tuple(columns), unused=unused, cells=b64encode(cells.tobytes())
    )


def _columns_of_nodes(table: Table, network: Network) -> dict[str, Column]:
    """A column that has one node's exact name is never taken for another's."""
    columns = {
        name: column
        for name in network.by_name
        if (column := table.find(name))
        and (column.name == name or column.name not in network.by_name)
    }
    if not columns:
        raise InputError(
            f"No column of {table.name} is named after a node. Its columns are "
            f"{_some(table.names)}; the nodes are {_some(list(network.by_name))}."
        )
    owners: dict[str, str] = {}
    for name, column in columns.items():
        if (other := owners.setdefault(column.name, name)) != name:
            raise InputError(f"Column “{column.name}” of {table.name} could be {other} or {name}.")
    return columns


def _states(table: Table, column: Column, node: Discrete) -> np.ndarray:
    texts, keys = table.texts(column), [category_key(state) for state in node.states]
    places: dict[str, float] = {}
    for text in dict.fromkeys(texts):
        if text in node.states:
            places[text] = node.states.index(text)
        elif keys.count(category_key(text)) == 1:
            places[text] = keys.index(category_key(text))
        elif not text or is_missing(text):
            places[text] = np.nan
        else:
            raise InputError(
                f"Row {table.rows[texts.index(text)]} of {table.name} has “{text}” in column "
                f"“{column.name}”, but the states of {node.name} are {_some(list(node.states))}."
            )
    return np.array([places[text] for text in texts])


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (", …" if len(names) > 10 else "")
