"""A filter part of the way along a stream, and the checkpoints to resume it from."""

from collections import OrderedDict
from dataclasses import dataclass
from threading import Lock

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.filter import MOVE_EVERY, State
from core.adapt.network import Network
from core.adapt.playback.log import Log
from core.adapt.settings import Assumptions, Stream

CHECKPOINTS = 96
CHECKPOINT_BYTES = 200_000_000


@dataclass(frozen=True)
class FilterOptions:
    """How a stream is filtered. Only a sketch departs from the defaults."""

    assumptions: Assumptions
    first: int = 0
    """The events before this one are skipped."""
    move_every: int = MOVE_EVERY


@dataclass(frozen=True, eq=False)
class Run:
    """The model after events `first` to `seen` − 1 of a stream."""

    stream: Stream
    options: FilterOptions
    seen: int
    network: Network
    """With the remedies so far."""
    model: ExtendedNetwork
    state: State
    before: State
    """The state before the last event."""
    recent: np.ndarray
    """(n, nodes): the last events, as observed."""
    log: Log
    traced: np.ndarray | None = None
    """The latest of `sizes.trace`."""

    @property
    def first(self) -> int:
        return self.options.first

    @property
    def nbytes(self) -> int:
        return self.state.particles.nbytes + self.before.particles.nbytes + self.recent.nbytes


class _Checkpoints:
    def __init__(self) -> None:
        self._runs: OrderedDict[Run, int] = OrderedDict()
        self._lock = Lock()

    def latest(self, stream: Stream, options: FilterOptions, stop: int) -> Run | None:
        with self._lock:
            for run in sorted(self._runs, key=lambda run: -run.seen):
                alike = run.seen <= stop and run.options == options
                if alike and run.stream == stream.until(run.seen):
                    self._runs.move_to_end(run)
                    return run
        return None

    def keep(self, run: Run) -> None:
        with self._lock:
            self._runs[run] = run.nbytes
            while len(self._runs) > CHECKPOINTS or sum(self._runs.values()) > CHECKPOINT_BYTES:
                self._runs.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._runs.clear()


checkpoints = _Checkpoints()
