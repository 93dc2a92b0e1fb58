"""Several sequential monitors of one model, fed the same batches."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from core.monitoring.sequential import ESTIMATED, SEQUENTIAL
from core.monitoring.sequential.conformal import ConformalRanks
from core.monitoring.sequential.estimate import RunningEstimate
from core.monitoring.sequential.kind import Brief, Reading

Readings: TypeAlias = Mapping[Reading, np.ndarray]
"""Each is (rows, ...)."""


def readings_for(names: Iterable[str]) -> set[Reading]:
    return {SEQUENTIAL[name].reads for name in names}


class Watchers:
    """Runs those of the named monitors that have a reading. Labels come `delay` batches late."""

    def __init__(
        self,
        names: Iterable[str],
        reference: Readings,
        brief: Brief,
        delay: int,
        rng: np.random.Generator,
    ) -> None:
        self._batch_size = brief.batch_size
        kinds = {name: SEQUENTIAL[name] for name in names}
        self.monitors = {
            name: kind.start(reference.get(kind.reads, np.empty(0)), brief)
            for name, kind in kinds.items()
            if kind.reads in reference or kind.needs_labels
        }
        self._awaited = {name: np.zeros(delay * kind.needs_labels) for name, kind in kinds.items()}
        if Reading.SCORES in reference:
            self._ranks = ConformalRanks(reference[Reading.SCORES], rng)

    def update(self, rows: Readings) -> dict[str, np.ndarray]:
        """Each monitor's (T,) evidence, after each of the next T whole batches."""
        read = {reading: rows[reading] for reading in readings_for(self.monitors)}
        if Reading.SCORES in read:
            read[Reading.SCORES] = self._ranks(read[Reading.SCORES])
        found = {}
        for name, update in self.monitors.items():
            own = read[SEQUENTIAL[name].reads]
            latest = update(own.reshape(-1, self._batch_size, *own.shape[1:]))
            queue = np.concatenate([self._awaited[name], latest])
            found[name], self._awaited[name] = np.split(queue, [len(latest)])
        return found

    def estimated(self, evidence: Mapping[str, np.ndarray]) -> np.ndarray | None:
        """The label-free estimates of the error behind a result of `update`, if it has any."""
        monitor = self.monitors.get(ESTIMATED)
        return monitor.error(evidence[ESTIMATED]) if isinstance(monitor, RunningEstimate) else None
