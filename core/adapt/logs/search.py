"""Goes through a log once, in order, and corrects each event by what was known when it came."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from core.adapt.inference.extended import Observability
from core.adapt.inference.known import ShiftValues, forecast_knowing, unfixed
from core.adapt.inference.update import Forecast
from core.adapt.logs import scans, sensor_faults, table_faults
from core.adapt.logs.incident import MOVING, FaultKind, Incident
from core.adapt.logs.ledger import FaultLedger
from core.adapt.logs.record import CHUNK, Record, table_gains, watched_cells
from core.adapt.logs.scans import Lead, Scan
from core.adapt.logs.series import LASTING, run_lengths
from core.adapt.logs.yardstick import Normality
from core.progress import Job, Progress

_FIRST_CHUNK = 8
"""After a change, events are taken this many at a time, and then twice as many."""
_SECOND_LOOKS = (20, 45, 100, 220, 500)
"""How long after an odd jump its sensor is looked at again."""
_REFIT_GROWTH = 1.25
"""A fault is judged again whenever it has lasted this many times as long."""


@dataclass(frozen=True, eq=False)
class Searched:
    incidents: list[Incident]
    corrected: np.ndarray
    """(n, nodes): the events, with what was known of the sensors' faults taken out."""
    forecast: Forecast
    misfit: np.ndarray
    """(n,): `Residuals.misfit` after correction."""
    held_back: int
    """How often a misfit was left alone because no fault explained it."""


class LogSearch:
    def __init__(self, record: Record, yardstick: Normality, gaps: np.ndarray) -> None:
        self._ledger = ledger = FaultLedger(record, yardstick, gaps)
        self._watched = watched_cells(record, yardstick)
        self._tables = np.unique(record.discretes.tables.node_of_cell[self._watched]).tolist()
        self._scans: tuple[Scan, ...] = Scan(), Scan(0), Scan()
        """Of a level, of noise and of a table."""
        self._agenda = deque(sorted(_agenda(ledger), key=lambda entry: entry[0]))
        self._judged: dict[tuple[int, int], int] = {}
        """By a fault's `found` and direction, the event at which it was last judged."""
        self._contenders: dict[int, list[int]] = {}
        self._held_back = 0

    def run(self) -> Job[Searched]:
        record, done, size, parts = self._ledger.record, 0, CHUNK, []
        count = len(record.events)
        while done < count:
            yield Progress("Looking for faults", done / count)
            stop = min(count, done + size, self._agenda[0][0] + 1 if self._agenda else count)
            before, last = self._ledger.faults, self._scan(done, stop)
            while self._agenda and self._agenda[0][0] <= last:
                self._agenda.popleft()[1]()
            changed = self._ledger.faults is not before
            if changed:
                self._scans = Scan(0), Scan(0), Scan(0)
            # The event that settles a fault is the first to be corrected for it.
            after, self._ledger.faults = self._ledger.faults, before
            if last > done:
                parts.append(self._corrected(done, last))
            self._ledger.faults = after
            self._refit(last)
            parts.append(self._corrected(last, last + 1))
            done, size = last + 1, _FIRST_CHUNK if changed else min(CHUNK, 2 * size)
        events, misfit, shifts = zip(*parts, strict=True)
        corrected = np.vstack(events)
        forecast = yield from forecasts(record, corrected, list(shifts))
        return Searched(
            self._ledger.faults, corrected, forecast, np.concatenate(misfit), self._held_back
        )

    def _scan(self, first: int, stop: int) -> int:
        """Weigh these events up to the first lead, follow that, and return the last one weighed."""
        ledger, yardstick, t = self._ledger, self._ledger.yardstick, np.arange(first, stop)
        residuals = ledger.residuals(t)
        corrected = ledger.readings[t] - ledger.moves(t)[:, : ledger.readings.shape[1]]
        gains = (
            yardstick.trust * scans.level_gains(residuals, corrected, ledger.least, yardstick),
            yardstick.noise_trust * self._noise_gains(first, stop),
            yardstick.table_trust
            * table_gains(
                ledger.record, ledger.cells(), slice(first, stop), residuals, self._watched
            ),
        )
        trials = [copy(scan) for scan in self._scans]
        leads = [scan.feed(each, first) for scan, each in zip(trials, gains, strict=True)]
        if not any(leads):
            self._scans = tuple(trials)
            return stop - 1
        kind, lead = min(((k, lead) for k, lead in enumerate(leads) if lead), key=lambda p: p[1].at)
        for scan, each in zip(self._scans, gains, strict=True):
            scan.feed(each[..., : lead.at - first + 1], first, np.inf)
        (self._follow_level, partial(sensor_faults.follow_noise, ledger), self._follow_table)[kind](
            lead
        )
        self._scans = tuple(Scan(0) if k == kind else scan for k, scan in enumerate(self._scans))
        return lead.at

    def _noise_gains(self, first: int, stop: int) -> np.ndarray:
        """For a sensor that is noisy already, they are the evidence that it has calmed down."""
        ledger, t = self._ledger, np.arange(max(0, first - 1), stop)
        independent, readings = ledger.yardstick.independent, ledger.usable(t, (FaultKind.STUCK,))
        noisy = np.array(
            [bool(ledger.lasts(j, (FaultKind.NOISE,))) for j in range(readings.shape[1])], bool
        )
        scores = readings
        if independent:
            scores = ledger.residuals(t).scores()
            if noisy.any():
                scores = np.where(
                    np.isnan(scores), ledger.residuals(t, noisy=True).scores(), scores
                )
        steps = scans.restlessness(readings, scores, independent)[first - stop :]
        return scans.noise_gains(steps / ledger.yardstick.unrest) * np.where(noisy, -1, 1)[:, None]

    def _follow_level(self, lead: Lead) -> None:
        level, noise, _ = self._scans
        if self._ledger.yardstick.independent and noise.evidence.max() > scans.SURE / 2:
            return  # Noise can pass for an offset over a few events, and is about to be found.
        evidence = level.evidence.max(1)
        suspects = np.argsort(-evidence)
        if not self._ledger.yardstick.independent:
            suspects = suspects[evidence[suspects] > evidence.max() / 2]
        self._held_back += not sensor_faults.follow_level(self._ledger, lead, suspects)

    def _follow_table(self, lead: Lead) -> None:
        self._contenders[lead.at] = table_faults.follow_table(self._ledger, lead, self._tables)

    def _refit(self, now: int) -> None:
        ledger, last = self._ledger, now == len(self._ledger.readings) - 1
        for fault in [fault for fault in ledger.faults if fault.end is None]:
            judged = self._judged.get(key := (fault.found, fault.direction), fault.found)
            if now == judged or not (
                last or now - fault.start >= _REFIT_GROWTH * (judged - fault.start)
            ):
                continue
            self._judged[key] = now
            if fault.kind in MOVING:
                sensor_faults.refit(ledger, fault.direction, now)
            elif fault.kind is FaultKind.NOISE:
                sensor_faults.refit_noise(ledger, fault.direction, now)
            elif fault.kind is FaultKind.TABLE:
                nodes = self._contenders.get(fault.found, [])
                self._contenders[fault.found] = table_faults.refit_table(ledger, fault, now, nodes)

    def _corrected(self, first: int, stop: int) -> tuple[np.ndarray, np.ndarray, ShiftValues]:
        """These events without the sensors' faults, their misfit, and the network's own shifts."""
        ledger, t = self._ledger, np.arange(first, stop)
        sensors, parts = ledger.record.sensors, unfixed(ledger.record.discretes.parts.network)
        events, moves, d = ledger.record.events[t], ledger.moves(t), len(sensors.names)
        events[:, sensors.columns] = ledger.usable(t, (FaultKind.STUCK,)) - moves[:, :d]
        offsets, log_noise = (
            np.zeros((len(parts.linear.offsets), len(t))),
            np.zeros((len(parts.linear.nodes), len(t))),
        )
        offsets[[parts.linear.offsets.index(cause) for cause in sensors.causes]] = moves[:, d:].T
        for j, name in enumerate(sensors.names):
            if noise := ledger.lasts(j, (FaultKind.NOISE,)):
                log_noise[parts.linear.index[name]] = np.log(noise.size)
        cells = np.broadcast_to(ledger.cells()[:, None], (len(parts.tables.nominal), len(t)))
        return events, ledger.residuals(t).misfit(), ShiftValues(offsets, log_noise, cells)


def forecasts(record: Record, events: np.ndarray, shifts: list[ShiftValues]) -> Job[Forecast]:
    """The target's forecast in each event. `shifts` cover the events, one stretch after another."""
    network, found, first = record.discretes.parts.network, [], 0
    observability = Observability.of(network, events)
    for together in _grouped(shifts, min(record.discretes.at_once, 4 * CHUNK)):
        yield Progress("Weighing the events", first / len(events))
        count = together.cells.shape[1]
        found.append(
            forecast_knowing(network, together, events[first : first + count], observability)
        )
        first += count
    return Forecast.joined(found)


def _grouped(shifts: list[ShiftValues], size: int) -> Iterator[ShiftValues]:
    waiting: list[ShiftValues] = []
    for index, each in enumerate(shifts, 1):
        waiting.append(each)
        if sum(part.cells.shape[1] for part in waiting) >= size or index == len(shifts):
            yield ShiftValues(
                *map(np.hstack, zip(*(vars(part).values() for part in waiting), strict=True))
            )
            waiting = []


def _agenda(ledger: FaultLedger) -> Iterator[tuple[int, Callable[[], None]]]:
    """What each sensor's own readings show, with the event by which they show it."""
    habits, count = ledger.yardstick.habits, len(ledger.readings)
    for j, raw in enumerate(ledger.readings.T):
        sizes = np.abs(ledger.lasting[:, j])
        for k in np.flatnonzero(sizes >= habits.decisive[j]).tolist():
            yield min(k + LASTING - 1, count - 1), partial(sensor_faults.follow_jump, ledger, j, k)
        odd = (sizes > max(habits.jump[j], habits.spread[j])) & (sizes < habits.decisive[j])
        for k, wait in product(np.flatnonzero(odd).tolist(), _SECOND_LOOKS):
            if k + wait < count:
                yield k + wait, partial(sensor_faults.review_jump, ledger, j, k, k + wait)
        (known,) = np.nonzero(~np.isnan(raw))
        values, runs = raw[known], run_lengths(raw[known])
        for last in np.flatnonzero(
            (np.diff(runs, append=0) <= 0) & (runs > habits.run[j])
        ).tolist():
            first = last - runs[last] + 1
            # Straight from rest to a flat line is odder than a flat line that was drifted into.
            lifted = (
                first
                and values[first - 1] == habits.rest[j]
                and abs(values[first] - habits.rest[j]) > habits.spread[j]
            )
            at_rest = values[first] == habits.rest[j]
            needed = int(habits.run[j] if lifted or at_rest else 3 * habits.run[j] + 3)
            if first + needed <= last:
                start, now = known[[first, first + needed]].tolist()
                yield now, partial(sensor_faults.follow_flat_line, ledger, j, start, now)
            if last + 1 < len(known) and not at_rest:
                yield int(known[last + 1]), partial(_unstick, ledger, j, int(known[last + 1]))


def _unstick(ledger: FaultLedger, j: int, now: int) -> None:
    if stuck := ledger.lasts(j, (FaultKind.STUCK,)):
        ledger.close(stuck, now)
