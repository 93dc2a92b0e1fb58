"""The faults that are believed so far, and the log as it looks once they are allowed for."""

from dataclasses import replace

import numpy as np

from core.adapt.logs.explaining import Stretch
from core.adapt.logs.incident import MOVING, FaultKind, Incident
from core.adapt.logs.record import Record, lasting_jumps
from core.adapt.logs.residuals import Residuals
from core.adapt.logs.scans import least_sizes
from core.adapt.logs.yardstick import Normality

_SAMPLED = 120
_UNUSABLE = (FaultKind.STUCK, FaultKind.NOISE)


class FaultLedger:
    def __init__(self, record: Record, yardstick: Normality, gaps: np.ndarray) -> None:
        self.record, self.yardstick, self.readings = record, yardstick, record.readings
        self.least = least_sizes(record.sensors, yardstick)
        self.jumps, self.lasting = lasting_jumps(record, yardstick, gaps)
        self.faults: list[Incident] = []

    def lasts(self, direction: int, kinds: tuple[FaultKind, ...] = MOVING) -> Incident | None:
        """The direction's fault of these kinds that has not ended, if there is one."""
        own = (f for f in self.faults if f.direction == direction and f.kind in kinds)
        return next((fault for fault in own if fault.end is None), None)

    def settled(self, direction: int) -> int:
        """The first event after the direction's faults that have ended."""
        ends = (f.end for f in self.faults if f.direction == direction and f.end is not None)
        return max(ends, default=-1) + 1

    def swap(self, old: Incident | None, *new: Incident) -> None:
        self.faults = [*(fault for fault in self.faults if fault is not old), *new]

    def close(self, fault: Incident, well_from: int) -> None:
        self.swap(fault, replace(fault, end=max(fault.start, well_from - 1)))

    def raw(self, direction: int) -> np.ndarray:
        """A sensor's readings, or zeros for a hidden cause."""
        return _column(self.readings, direction)

    def moves(self, t: np.ndarray, but: Incident | None = None) -> np.ndarray:
        """(n, H): what the faults have added along each direction at these events."""
        found = np.zeros((len(t), len(self.record.sensors.sd)))
        for fault in self._during(t, MOVING):
            if fault is not but:
                found[:, fault.direction] += fault.excess(t, self.raw(fault.direction)[t])
        return found

    def usable(self, t: np.ndarray, kinds: tuple[FaultKind, ...] = _UNUSABLE) -> np.ndarray:
        """(n, d): the readings, blank where a sensor has a fault of these kinds."""
        readings = self.readings[t]
        for fault in self._during(t, kinds):
            readings[fault.covers(t), fault.direction] = np.nan
        return readings

    def residuals(
        self, t: np.ndarray, but: Incident | None = None, noisy: bool = False
    ) -> Residuals:
        """Under all faults `but` one. Noisy sensors are left out, unless `noisy`."""
        readings = self.usable(t, _UNUSABLE[: 2 - noisy])
        return self.record.sensors.residuals(
            readings, self.record.log_prior[:, t], self.moves(t, but)
        )

    def cells(self, but: Incident | None = None) -> np.ndarray:
        """All tables, with the shifts that have not ended."""
        tables = self.record.discretes.tables
        cells = self.record.discretes.nominal.copy()
        for fault in self.faults:
            if fault.kind is FaultKind.TABLE and fault.end is None and fault is not but:
                cells[tables.span(fault.node)] = fault.table
        return cells

    def stretch(self, direction: int, first: int, recent: int, now: int) -> Stretch:
        """Events `first` to `now`, sampled more densely from `recent` on."""
        t, counts = sampled(first, recent, now, _SAMPLED)
        return Stretch(
            direction,
            self.record.sensors.node(direction),
            t,
            counts * self.yardstick.trust,
            self.residuals(t, but=self.lasts(direction)),
            self.raw(direction),
            _column(self.jumps, direction),
            _column(self.lasting, direction),
            self.least[direction],
            self.yardstick,
        )

    def _during(self, t: np.ndarray, kinds: tuple[FaultKind, ...]) -> list[Incident]:
        own = (fault for fault in self.faults if fault.kind in kinds and fault.start <= t[-1])
        return [fault for fault in own if fault.end is None or fault.end >= t[0]]


def sampled(first: int, recent: int, now: int, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` events before `recent` and as many after, and how many each stands for."""
    parts = np.linspace(first, max(first, recent), most), np.linspace(max(first, recent), now, most)
    t = np.unique(np.concatenate(parts).round().astype(int))
    return t, np.diff(t, prepend=first - 1).astype(float)


def _column(table: np.ndarray, direction: int) -> np.ndarray:
    return table[:, direction] if direction < table.shape[1] else np.broadcast_to(0.0, len(table))
