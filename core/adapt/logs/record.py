"""A log made ready for the search: its glitches taken out, and its yardstick set."""

from dataclasses import dataclass, replace

import numpy as np

from core.adapt.inference.extended import Observability, compiled
from core.adapt.logs import scans
from core.adapt.logs.incident import FaultKind, Incident
from core.adapt.logs.residuals import Residuals, Sensors
from core.adapt.logs.series import codes_in, excursions, jumps, local_steps, run_lengths, stretches
from core.adapt.logs.tables import Discretes
from core.adapt.logs.yardstick import Habits, Normality, memory, usual_misfit
from core.adapt.network import Network
from core.errors import InputError
from core.progress import Job, Progress

CHUNK = 256
FEWEST_HEALTHY = 50
_QUIET = {True: 11.0, False: 5.0}
"""The most evidence that a healthy stretch may give, by whether its events are independent.

A log goes on to do things that its healthy stretch never did, so the second is far below `SURE`.
"""
_WILD_SCORE, _WILD_STEP, _WILD_RANGE = 6.5, 4.0, 8.0
_STANDS_OUT = 6
_SAME_OUTAGE = 30
_ALL_AT_ONCE = 3
"""If this many sensors jump together, the log has a gap there."""


@dataclass(frozen=True, eq=False)
class Record:
    sensors: Sensors
    discretes: Discretes
    events: np.ndarray
    """(n, nodes), blank where a reading is a code or a spike, or the event is impossible."""
    log_prior: np.ndarray
    """(C, n)"""
    possible: np.ndarray
    """(n,)"""

    @property
    def readings(self) -> np.ndarray:
        return self.events[:, self.sensors.columns]

    def residuals(self) -> Residuals:
        return self.sensors.residuals(self.readings, self.log_prior)

    def without(self, blank: np.ndarray) -> "Record":
        """A copy without the readings (n, d) that are `blank`."""
        events = self.events.copy()
        events[:, self.sensors.columns] = np.where(blank, np.nan, self.readings)
        return replace(self, events=events)


def prepared(
    network: Network, events: np.ndarray, healthy: np.ndarray | None
) -> Job[tuple[Record, Normality, list[Incident]]]:
    """The log, its yardstick, and its incidents of missing values and spikes."""
    parts, both = compiled(network), events if healthy is None else np.vstack([events, healthy])
    if healthy is not None and len(healthy) < FEWEST_HEALTHY:
        raise InputError(f"A healthy stretch needs {FEWEST_HEALTHY} events, not {len(healthy)}.")
    observed = Observability.of(network, events).ever
    sensors = Sensors(parts, [name for name in parts.linear.index if name in observed])
    yield Progress("Checking the events", 0)
    record = _recorded(sensors, Discretes(parts, Observability.of(network, both)), events)
    usual = events if healthy is None else healthy
    coded = [codes_in(both[:, column], usual[:, column]) for column in sensors.columns]
    record, outages = _decoded(record, coded)
    normal = record
    if healthy is not None:
        normal, _ = _decoded(_recorded(sensors, record.discretes, healthy), coded)
    yardstick = yield from _yardstick(normal, healthy is not None)
    record, spikes = _despiked(record, yardstick)
    return record, yardstick, [*outages, *spikes]


def _recorded(sensors: Sensors, discretes: Discretes, events: np.ndarray) -> Record:
    log_prior, possible = discretes.switch_prior(events)
    return Record(sensors, discretes, events, log_prior, possible).without(~possible[:, None])


def _decoded(record: Record, codes: list[list[float]]) -> tuple[Record, list[Incident]]:
    readings, found = record.readings, []
    blank = np.zeros(readings.shape, bool)
    for j, own in enumerate(codes):
        for code in own:
            blank[:, j] |= (coded := readings[:, j] == code)
            for start, last in stretches(coded, _SAME_OUTAGE):
                end = last if last < len(coded) - 1 else None
                name = record.sensors.names[j]
                found.append(
                    Incident(name, FaultKind.MISSING, start, start, code, end, direction=j)
                )
    return record.without(blank), found


def _despiked(record: Record, yardstick: Normality) -> tuple[Record, list[Incident]]:
    """A spike stands out from its neighbours, and by far more than any healthy reading does."""
    readings, habits, sensors = record.readings, yardstick.habits, record.sensors
    if not readings.size:
        return record, []
    heights = np.column_stack([excursions(column) for column in readings.T])
    wild = np.abs(heights) > np.minimum(
        _WILD_STEP * habits.leap, _WILD_RANGE * habits.spread + habits.leap
    )
    if yardstick.independent:  # Then a reading can also be judged by the other sensors.
        repeats = np.column_stack([run_lengths(column) for column in readings.T]) > habits.run
        scores = record.without(repeats).residuals().scores()[:, : readings.shape[1]]
        apart = np.column_stack([excursions(column) for column in scores.T])
        odd = np.abs(apart)
        usual = np.maximum(1, 2 * np.quantile(odd, 0.7, axis=0) / 1.1 - 1)
        # Of two sensors that contradict each other, blame the one that stands out more by itself.
        blame = odd * (1 + 0.1 * np.abs(heights) / habits.spread)
        worst = blame == blame.max(1, keepdims=True)
        limit = np.maximum(_WILD_SCORE, 1.5 * yardstick.wildest) * usual
        wild |= worst & (odd > limit) & (np.abs(np.nan_to_num(scores)) > limit)
        wild &= ~np.roll(repeats, -1, axis=0)  # The first of a flat line is no spike.
        heights = np.where(odd > 0, apart * sensors.sd[: odd.shape[1]], heights)
    else:
        wild &= np.abs(heights) > np.maximum(2 * habits.spread, _STANDS_OUT * local_steps(readings))
    found = [
        Incident(name, FaultKind.SPIKE, start, start, float(heights[start, j]), end, direction=j)
        for j, name in enumerate(sensors.names)
        for start, end in stretches(wild[:, j])
    ]
    return record.without(wild), found


def _yardstick(normal: Record, measured: bool) -> Job[Normality]:
    sensors, readings, residuals = normal.sensors, normal.readings, normal.residuals()
    scores, d = residuals.scores(), readings.shape[1]
    habits, lasts = Habits.of(readings, sensors, measured), memory(scores[:, :d])
    lasts = max(lasts, _discrete_memory(normal))
    wildest = np.abs(np.nan_to_num(scores[:, :d])).max(0) * measured
    found = Normality(
        habits,
        measured,
        lasts,
        usual_misfit(residuals if measured else None, d),
        wildest,
        np.full(d, 2**0.5),
    )
    steps = scans.restlessness(readings, scores, found.independent)
    if measured or not found.independent:
        unrest = np.sqrt(np.nansum(steps**2, axis=0) / np.maximum(1, np.isfinite(steps).sum(0)))
        found = replace(
            found, unrest=np.maximum(unrest, habits.step * (not found.independent)) + 1e-300
        )
    if not measured:
        return replace(found, trust=1 / lasts, noise_trust=1 / lasts, table_trust=1 / lasts)
    level, noise, table = (scans.Scan(0) for _ in range(3))
    least, watched = scans.least_sizes(sensors, found), watched_cells(normal, found)
    noise.feed(scans.noise_gains(steps / found.unrest), 0, np.inf)
    for first in range(0, len(readings), CHUNK):
        yield Progress("Measuring the healthy stretch", first / len(readings))
        some = slice(first, first + CHUNK)
        own = sensors.residuals(readings[some], normal.log_prior[:, some])
        level.feed(scans.level_gains(own, readings[some], least, found), first, np.inf)
        table.feed(table_gains(normal, normal.discretes.nominal, some, own, watched), first, np.inf)
    most = 1.0 if found.independent else min(1.0, 10 / lasts)
    of_level, of_noise, of_table = (
        min(most, _QUIET[found.independent] / max(scan.peak, 1e-9))
        for scan in (level, noise, table)
    )
    return replace(found, trust=of_level, noise_trust=of_noise, table_trust=of_table)


def _discrete_memory(record: Record) -> float:
    """As `memory`, from how much more often an observed state repeats than it recurs later."""
    found = [1.0]
    for column in record.events[:, record.discretes.tables.columns].T:
        if len(states := column[~np.isnan(column)]) >= 50:
            next_, later = (
                np.mean(states[lag:] != states[:-lag]) for lag in (1, len(states) // 10)
            )
            if later - next_ > 5 * np.sqrt((later + next_) / len(states)) and next_ < 0.8 * later:
                found.append(2 * later / max(next_, 1 / len(states)) - 1)
    return float(max(found))


def watched_cells(record: Record, yardstick: Normality) -> np.ndarray:
    """The cells of the tables that may shift.

    In a correlated log a hidden state lasts for hours, which looks just like a shifted table. So
    there only the tables of observed nodes are watched.
    """
    tables, cells = record.discretes.tables, record.discretes.nominal
    observed = ~np.isnan(record.events[:, tables.columns]).all(0)
    free = [node for node in tables.free if yardstick.independent or observed[node]]
    return np.flatnonzero(np.isin(tables.node_of_cell, free) & (cells > 0) & (cells < 1))


def table_gains(
    record: Record, cells: np.ndarray, some: slice, residuals: Residuals, watched: np.ndarray
) -> np.ndarray:
    if not len(watched):
        return np.empty(0)
    ratios = record.discretes.ratios(cells, record.events[some], residuals.log_density())
    return record.discretes.gains(cells, ratios, watched) * record.possible[some]


def lasting_jumps(record: Record, yardstick: Normality, gaps: np.ndarray) -> np.ndarray:
    """(2, n, d): each sensor's `jumps`, with none that last where the log has a gap in time."""
    found = np.zeros((2, *record.readings.shape))
    for j, column in enumerate(record.readings.T):
        found[:, :, j] = jumps(column)
    habits, sizes = yardstick.habits, np.abs(found[1])
    jumping = (sizes > habits.jump).sum(1, keepdims=True)
    # Two sensors may fail together, but a gap in time is likelier unless a jump is huge.
    alone = (jumping < 2) | (
        (jumping < _ALL_AT_ONCE) & (sizes >= habits.decisive).any(1, keepdims=True)
    )
    alone = alone & (sizes > _STANDS_OUT / 2 * local_steps(record.readings))
    found[1] *= alone & ~gaps[:, None] & (not yardstick.independent)
    return found
