"""Runs the filter along a stream. Checkpoints make playing and replaying one computation.

Each event has its own random stream, so the result never depends on where a run was resumed.
"""

from collections import OrderedDict
from dataclasses import dataclass, replace
from threading import Lock
from time import monotonic

import numpy as np

from core.adapt import sizes
from core.adapt.filter import MEMORY, MOVE_EVERY, ImpossibleEvidence, State, start, step
from core.adapt.inference import Forecast
from core.adapt.log import Log, Score, Track
from core.adapt.model import Model, extend
from core.adapt.network import Network
from core.adapt.remedies import repaired, switched_off
from core.adapt.settings import Assumptions, Remedy, Stream
from core.adapt.simulation import World, column, conceal, forecast_knowing, guesses, losses, unfixed
from core.adapt.timeline import events_of, sight_of
from core.progress import Job, Progress, stage

STRIDE = 32
"""Events between checkpoints."""
CHECKPOINTS = 96
CHECKPOINT_BYTES = 200_000_000
RELEARNED = 50
"""After a remedy, the model goes over at most this many events again."""
BREATH = 0.004
"""Seconds between reports of progress, which is how long a newer request may have to wait."""
_REPLAYING = "Replaying events"


@dataclass(frozen=True)
class Effort:
    """How a stream is filtered. Only a sketch departs from the defaults."""

    assumptions: Assumptions
    first: int = 0
    """The events before this one are skipped."""
    move_every: int = MOVE_EVERY


@dataclass(frozen=True, eq=False)
class Run:
    """The model after events `first` to `seen` − 1 of a stream."""

    stream: Stream
    effort: Effort
    seen: int
    network: Network
    """With the remedies so far."""
    model: Model
    state: State
    before: State
    """The state before the last event."""
    recent: np.ndarray
    """(n, nodes): the last events, as observed."""
    log: Log

    @property
    def first(self) -> int:
        return self.effort.first

    @property
    def nbytes(self) -> int:
        return self.state.particles.nbytes + self.before.particles.nbytes + self.recent.nbytes


class _Checkpoints:
    def __init__(self) -> None:
        self._runs: OrderedDict[Run, int] = OrderedDict()
        self._lock = Lock()

    def latest(self, stream: Stream, effort: Effort, stop: int) -> Run | None:
        with self._lock:
            for run in sorted(self._runs, key=lambda run: -run.seen):
                alike = run.seen <= stop and run.effort == effort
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


def events_to_go(stream: Stream, effort: Effort, stop: int) -> int:
    run = checkpoints.latest(stream, effort, stop)
    return stop - (run.seen if run else 0)


def replay(stream: Stream, effort: Effort, stop: int) -> Job[Run]:
    """The model after `stop` events."""
    run = checkpoints.latest(stream, effort, stop)
    if run is None:
        run = yield from _remedied(_begin(stream, effort), stream)
    resumed = run.seen
    while run.seen < stop:
        changes = (change.at for change in stream.timeline if change.at > run.seen)
        end = min(stop, (run.seen // STRIDE + 1) * STRIDE, next(changes, stop))
        was, done = ((n - resumed) / (stop - resumed) for n in (run.seen, end))
        run = yield from stage(_advance(run, stream, end), was, done)
        run = yield from _remedied(run, stream)
        checkpoints.keep(run)
    return run


def _begin(stream: Stream, effort: Effort) -> Run:
    network, first = stream.network, effort.first
    model = extend(network, effort.assumptions, sight_of(network, stream.recording))
    state = start(model, np.random.default_rng([stream.seed, 1]))
    nothing = np.zeros((0, len(network.nodes)))
    return Run(stream.until(first), effort, first, network, model, state, state, nothing, Log())


def _advance(run: Run, stream: Stream, end: int) -> Job[Run]:
    """Take in the events up to `end`, among which the model stays the same."""
    world, complete = events_of(stream, run.seen, end)
    run = replace(run, recent=np.vstack([run.recent[-MEMORY:], conceal(stream.network, complete)]))
    if run.model.parts.shifts:
        run, forecast, flags, draws = yield from _filtered(run, len(complete))
    else:
        yield Progress(_REPLAYING, 0)
        forecast = _fixed_forecast(run, run.network, run.recent[-len(complete) :])
        flags = draws = np.zeros((len(complete), 0, sizes.TRACED))
        if len(impossible := np.flatnonzero(np.isinf(forecast.log_evidence))):
            raise ImpossibleEvidence(run.seen + impossible[0] + 1)
    log = run.log.extended(
        _scores(run, world, complete, forecast), _tracks(run, world, flags, draws)
    )
    return replace(run, seen=end, log=log)


def _filtered(run: Run, count: int) -> Job[tuple[Run, Forecast, np.ndarray, np.ndarray]]:
    """Filter the last of `run.recent`. Also returns each event's forecast, flags and sizes."""
    state, forecasts, flags, draws, reported = run.state, [], [], [], monotonic()
    for i in range(count):
        rng = np.random.default_rng([run.stream.seed, 2, run.seen + i])
        before, events = state, run.recent[None, : len(run.recent) - count + i + 1]
        try:
            state, forecast = step(run.model, before, events, rng, run.effort.move_every)
        except ImpossibleEvidence:
            raise ImpossibleEvidence(run.seen + i + 1) from None
        forecasts.append(forecast)
        flags.append(state.particles.on)
        draws.append(sizes.trace(run.model, state.particles, rng))
        if monotonic() - reported > BREATH or i + 1 == count:
            yield Progress(_REPLAYING, (i + 1) / count)
            reported = monotonic()
    run = replace(run, state=state, before=before)
    return run, Forecast.joined(forecasts), np.array(flags), np.array(draws)


def _fixed_forecast(run: Run, network: Network, events: np.ndarray) -> Forecast:
    return forecast_knowing(network, World.at_rest(network, len(events)), events, run.model.sight)


def _scores(run: Run, world: World | None, complete: np.ndarray, adapting: Forecast) -> np.ndarray:
    given, sight, count = run.stream.network, run.model.sight, len(complete)
    events, truth = conceal(given, complete), complete[:, column(given, given.target)]
    fixed = remedied = _fixed_forecast(run, given, events)
    if run.network != given:
        remedied = _fixed_forecast(run, run.network, events)
    scores = np.full((count, len(Score)), np.nan)
    scores[:, Score.FIXED] = losses(given, fixed, truth)
    scores[:, Score.ADAPTING] = losses(given, adapting, truth)
    scores[:, Score.REMEDIED] = losses(given, remedied, truth)
    if world:
        scores[:, Score.KNOWING] = losses(
            given, forecast_knowing(given, world, events, sight), truth
        )
    scores[:, Score.DISAGREEMENT] = losses(given, fixed, guesses(given, adapting))
    scores[:, Score.SURPRISE] = np.minimum(adapting.log_evidence - remedied.log_evidence, 1e6)
    return scores


def _tracks(run: Run, world: World | None, flags: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """From flags (n, free shifts, K) and sizes (n, free shifts, draws)."""
    given, parts = run.stream.network, run.model.parts
    place = {shift: i for i, shift in enumerate(unfixed(given).shifts)}
    free = [place[shift] for shift in parts.shifts]
    tracks = np.zeros((len(draws), len(place), len(Track)))
    tracks[:, free, Track.SHIFTED] = sizes.shifted(run.model, flags, draws)
    tracks[:, free, Track.MEAN] = draws.mean(axis=-1)
    ordered, tail = np.sort(draws, axis=-1), round(0.05 * sizes.TRACED)
    tracks[:, free, Track.LOW] = ordered[..., tail]
    tracks[:, free, Track.HIGH] = ordered[..., -1 - tail]
    tracks[..., Track.TRUTH] = (
        sizes.true_sizes(given, world, unfixed(run.network)).T if world else np.nan
    )
    off = {c.node for c in run.stream.timeline if isinstance(c, Remedy) and c.kind == "switch-off"}
    tracks[:, [shift.node in off for shift in place], Track.TRUTH] = np.nan
    return tracks


def _remedied(run: Run, stream: Stream) -> Job[Run]:
    """Apply the remedies that are due. The new model then relearns what else has shifted."""
    for remedy in stream.timeline:
        if not (isinstance(remedy, Remedy) and remedy.at == run.seen):
            continue
        if remedy.kind == "repair":
            network = repaired(run.network, run.model, run.state.particles, [remedy.node])
        else:
            network = switched_off(run.network, remedy.node)
        model = extend(network, run.effort.assumptions, run.model.sight)
        rng = np.random.default_rng([stream.seed, 3, run.seen])
        before = state = start(model, rng)
        again = min(RELEARNED, int(np.median(run.state.particles.age)))
        for left in reversed(range(again)):
            yield Progress("Applying the remedy", 1 - left / again)
            events = run.recent[None, : len(run.recent) - left]
            before, (state, _) = state, step(model, state, events, rng)
        run = replace(run, network=network, model=model, state=state, before=before)
    return replace(run, stream=stream.until(run.seen))
