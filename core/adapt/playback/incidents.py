"""The log search on a stream's events, and what it amounts to at one event."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.adapt.inference.known import guesses, losses
from core.adapt.logs.diagnosis import Diagnosis, diagnose
from core.adapt.logs.incident import MOVING, FaultKind, Incident
from core.adapt.network import Network
from core.adapt.network.shifts import ShiftVariable, free_shifts, shifts_of
from core.adapt.settings import AdaptSettings, Move, Recording, Stream
from core.adapt.simulation.faults.sensors import Correlation
from core.adapt.simulation.sampling import column, conceal, simulate
from core.adapt.simulation.timeline import events_of, healthy_events, recorded, times_of
from core.caching import cached_job
from core.progress import Job, stage

SIMULATED_HEALTHY = 2000
Z90 = 1.645


@dataclass(frozen=True, eq=False)
class Audit:
    """A diagnosis as it stands after the first `seen` events."""

    diagnosis: Diagnosis
    truth: np.ndarray
    """(events,): the target's true values, or NaN."""
    seen: int
    recording: Recording | None

    @cached_property
    def incidents(self) -> list[Incident]:
        """Those found by now. Their kinds and sizes are as judged at the end of the log."""
        found = (each for each in self.diagnosis.incidents if each.found < self.seen)
        return [replace(each, end=None) if (each.end or 0) >= self.seen else each for each in found]

    @property
    def lasting(self) -> list[Incident]:
        return [each for each in self.incidents if each.end is None]

    @cached_property
    def losses(self) -> np.ndarray:
        """(2, seen): those of the fixed network and of the adapting one. NaN without a label."""
        found = self.diagnosis
        truth = np.where(found.possible, self.truth, np.nan)
        both = [losses(found.network, each, truth) for each in (found.fixed, found.adapted)]
        return np.array(both)[:, : self.seen]

    @property
    def disagreements(self) -> np.ndarray:
        """(seen,): the fixed network's losses, with the adapting one's guesses as labels."""
        found = self.diagnosis
        return losses(found.network, found.fixed, guesses(found.network, found.adapted))[
            : self.seen
        ]

    def errors(self) -> tuple[float, float] | None:
        """The mean `losses`, or None if the target is observed or has no labels."""
        network = self.diagnosis.network
        if network[network.target].observed or np.isnan(self.losses).all():
            return None
        fixed, adapted = np.nanmean(self.losses, axis=1).tolist()
        return fixed, adapted

    def size_now(self, incident: Incident) -> tuple[float, float]:
        """Its size and that one's standard error; for a drift, what it has reached."""
        if incident.kind is not FaultKind.DRIFT:
            return incident.size, incident.error
        last = np.array(self.seen - 1 if incident.end is None else incident.end)
        size = float(incident.excess(last, last))
        return size, incident.error * abs(size / (incident.size or 1))

    def shifts(self) -> dict[ShiftVariable, tuple[float, float, float]]:
        """Each free shift's probability, size and standard error. One that was not found is nil."""
        network, sensors = self.diagnosis.network, self.diagnosis.sensors
        found = {s: (0.0, float(s.kind == "noise"), 0.0) for s in free_shifts(network)}
        for each in self.lasting:
            own = shifts_of(network, network[each.node])
            if each.direction >= len(sensors.names):
                own = [sensors.causes[each.direction - len(sensors.names)]]
            kind = "offset" if each.kind in (FaultKind.OFFSET, FaultKind.DRIFT) else each.kind
            size = each.probability, *self.size_now(each)
            found |= {shift: size for shift in own if shift.kind == kind and shift in found}
        return found

    def repaired(self, sensors_too: bool = True) -> Network:
        """The network with the lasting offsets, gains, noise and tables folded into it."""
        network, sensors = self.diagnosis.network, self.diagnosis.sensors
        for each in sorted(self.lasting, key=lambda each: each.kind is not FaultKind.NOISE):
            node, size = network[each.node], self.size_now(each)[0]
            if each.kind is FaultKind.TABLE:
                table = each.table.reshape(-1, len(network.discrete(node.name).states)).tolist()
                network = network.with_node(node.name, table=table)
            elif each.kind is FaultKind.NOISE:
                network = network.with_node(
                    node.name, sd=[size * sd for sd in network.gaussian(node.name).sd]
                )
            elif each.direction >= len(sensors.names):
                intercept = list(network.gaussian(node.name).intercept)
                intercept[sensors.causes[each.direction - len(sensors.names)].row] += size
                network = network.with_node(node.name, intercept=intercept)
            elif each.kind in MOVING and sensors_too:
                gain, offset = (size, 0.0) if each.kind is FaultKind.GAIN else (1.0, size)
                network = rescaled(network, node.name, gain, offset)
        return network


def rescaled(network: Network, name: str, gain: float, offset: float) -> Network:
    """The network in which this node alone reads gain × its old value + offset."""
    node = network.gaussian(name)
    network = network.with_node(
        name,
        intercept=[gain * b + offset for b in node.intercept],
        weights=[[gain * w for w in row] for row in node.weights],
        sd=[gain * sd for sd in node.sd],
    )
    for child in (network.gaussian(n.name) for n in network.nodes if name in n.parents):
        place, weights = (
            [p.name for p in network.continuous_parents(child)].index(name),
            np.array(child.weights),
        )
        weights[:, place] /= gain
        intercept = child.intercept - offset * weights[:, place]
        network = network.with_node(
            child.name, intercept=intercept.tolist(), weights=weights.tolist()
        )
    return network


def audit(settings: AdaptSettings) -> Job[Audit]:
    """A recording is searched once, whole. The simulator's events are searched up to now."""
    recording = settings.recording
    stream = replace(settings.stream, timeline=(), seed=0) if recording else settings.stream
    count = recording.length if recording else max(settings.events, 1)
    return Audit(*(yield from stage(_diagnosed(stream, count))), settings.events, recording)


@cached_job(2)
def _diagnosed(stream: Stream, count: int) -> Job[tuple[Diagnosis, np.ndarray]]:
    network, recording = stream.network, stream.recording
    if recording:
        events, healthy = recorded(network, recording), healthy_events(network, recording)
    else:
        events, healthy = events_of(stream, 0, count)[1], _simulated_healthy(stream)
    hidden = None if healthy is None else conceal(network, healthy)
    found = yield from diagnose(network, conceal(network, events), hidden, times_of(recording))
    return found, events[:, column(network, network.target)]


def _simulated_healthy(stream: Stream) -> np.ndarray:
    """Other events with no fault. Correlated noise is none, so they have the most that is set."""
    rhos: dict[str, float] = {}
    for move in (change for change in stream.timeline if isinstance(change, Move)):
        for name, value in move.shifts:
            if name.endswith(f".{Correlation.name}") and not isinstance(value, tuple):
                rhos[name] = max(value, rhos.get(name, 0))
    courses = {name: np.full((SIMULATED_HEALTHY, 1), rho) for name, rho in rhos.items()}
    return simulate(stream.network, courses, SIMULATED_HEALTHY, stream.seed + 1)
