"""All that is concluded about a log: its incidents, its corrected events, and whether it fits."""

from dataclasses import dataclass

import numpy as np

from core.adapt.inference.known import ShiftValues
from core.adapt.inference.update import Forecast
from core.adapt.logs.incident import Incident
from core.adapt.logs.record import CHUNK, prepared
from core.adapt.logs.residuals import Sensors
from core.adapt.logs.search import LogSearch, forecasts
from core.adapt.logs.yardstick import Normality
from core.adapt.network import Network
from core.progress import Job, stage

_POOR_FIT = 0.25
_TIME_GAP = 10
"""The log has a gap where this many usual steps pass between two events."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    network: Network
    sensors: Sensors
    yardstick: Normality
    incidents: list[Incident]
    """In the order of their starts."""
    events: np.ndarray
    corrected: np.ndarray
    """Both are (n, nodes). Each event is corrected by what was known when it came."""
    fixed: Forecast
    adapted: Forecast
    possible: np.ndarray
    """(n,): False for an event that has probability 0, which is skipped."""
    strange: np.ndarray
    """(n,): whether the corrected event fits worse than 99% of healthy ones."""

    def fits(self, seen: int | None = None) -> bool:
        """Whether the network, with the faults allowed for, describes the first `seen` events."""
        strange = self.strange[:seen]
        return bool(strange.sum() <= max(5, _POOR_FIT * len(strange)))


def diagnose(
    network: Network,
    events: np.ndarray,
    healthy: np.ndarray | None = None,
    times: np.ndarray | None = None,
) -> Job[Diagnosis]:
    """`events` and `healthy` are (n, nodes), NaN where unobserved. `times` are in seconds."""
    record, yardstick, glitches = yield from stage(prepared(network, events, healthy), 0, 0.3)
    found = yield from stage(
        LogSearch(record, yardstick, _gaps(times, len(events))).run(), 0.3, 0.9
    )
    sizes = np.diff([*range(0, len(events), CHUNK), len(events)]).tolist()
    at_rest = {size: ShiftValues.at_rest(network, size) for size in set(sizes)}
    fixed = yield from stage(forecasts(record, events, [at_rest[size] for size in sizes]), 0.9, 1)
    return Diagnosis(
        network,
        record.sensors,
        yardstick,
        sorted([*glitches, *found.incidents], key=lambda each: (each.start, each.found)),
        events,
        found.corrected,
        fixed,
        found.forecast,
        record.possible,
        found.misfit > yardstick.misfit,
    )


def _gaps(times: np.ndarray | None, count: int) -> np.ndarray:
    if times is None or not np.isfinite(steps := np.diff(times)).any():
        return np.zeros(count, bool)
    return np.r_[False, steps > _TIME_GAP * max(np.nanmedian(steps), 1e-9)]
