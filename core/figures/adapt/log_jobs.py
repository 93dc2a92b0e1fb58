"""The window's jobs on a user's log: open it, show it, learn a network from it, and export it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.adapt.formats.events import UnknownColumns, read_events, with_healthy
from core.adapt.learning.from_log import network_for, states_of, usable_columns
from core.adapt.logs.series import codes_in
from core.adapt.network import Network
from core.adapt.playback.incidents import audit
from core.adapt.settings import AdaptSettings, LogFile, Recording
from core.figures.adapt.incident_words import corrected_table
from core.figures.adapt.lanes import MOST_LANES, SensorLane, lane_axis
from core.figures.palette import Ink
from core.figures.plot import Axis, Plot
from core.files import csv_bytes, write_atomically
from core.phrases import short
from core.progress import Job, stage


@dataclass(frozen=True, eq=False)
class Outline:
    """What a log offers, for the user to choose from."""

    log: LogFile
    events: int
    columns: tuple[str, ...]
    """Those that can be nodes."""
    classes: tuple[str, ...]
    """Those of them that can be the class."""
    plot: Plot


def open_log(log: LogFile, network: Network) -> Job[Recording | Outline]:
    """The log's events or, if none of its columns is a node, its outline."""
    try:
        return (yield from read_events(log, network))
    except UnknownColumns:
        return (yield from outline(log))


def outline(log: LogFile) -> Job[Outline]:
    table, columns = yield from usable_columns(log)
    shown, marks = columns[:MOST_LANES], []
    for row, column in enumerate(shown):
        true = column.values[~np.isin(column.values, codes_in(column.values, column.values))]
        marks.append(SensorLane.around(row, true).curve(column.values, Ink.TRAINING, "Reading"))
    x, y = (
        Axis("event", (0, max(len(table) - 1, 1)), whole=True),
        lane_axis([short(c.name, 16) for c in shown]),
    )
    classes = tuple(column.name for column in columns if states_of(column, True))
    plot = Plot("log", table.name, x, y, marks)
    return Outline(log, len(table), tuple(column.name for column in columns), classes, plot)


def learn_log(
    log: LogFile, healthy: LogFile | tuple[int, int], template: str, target: str
) -> Job[tuple[Network, Recording]]:
    """A network fitted to another log or to a span of this one, and this one's events."""
    other, span = (healthy, None) if isinstance(healthy, LogFile) else (log, healthy)
    network = yield from stage(network_for(other, span, log, template, target), 0, 0.8)
    recording = yield from stage(read_events(log, network), 0.8, 1)
    if span:
        return network, recording.model_copy(update={"healthy_span": span})
    return network, (yield from open_healthy(other, network, recording))


def open_healthy(log: LogFile, network: Network, recording: Recording) -> Job[Recording]:
    return with_healthy(recording, (yield from stage(read_events(log, network))))


def save_corrected(settings: AdaptSettings, path: Path) -> Job[Path]:
    table = corrected_table((yield from audit(settings)))
    write_atomically(path, csv_bytes(table.header, table.rows))
    return path
