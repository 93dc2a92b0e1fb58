"""Runs the filter along a stream. It resumes from the latest checkpoint that applies.

Each event has its own random stream, so the result never depends on where a run was resumed.
"""

from dataclasses import replace
from time import monotonic

import numpy as np

from core.adapt.inference import sizes
from core.adapt.inference.extended import extend
from core.adapt.inference.filter import MEMORY, ImpossibleEvidence, is_settled, start, step
from core.adapt.inference.update import Forecast
from core.adapt.playback.interventions import repaired, switched_off
from core.adapt.playback.log import Log
from core.adapt.playback.observed import events_with_truth, observability_of
from core.adapt.playback.run import FilterOptions, Run, checkpoints
from core.adapt.playback.scoring import fixed_forecast, scores_of, tracks_of
from core.adapt.settings import Intervention, Stream
from core.adapt.simulation.sampling import conceal
from core.progress import Job, Progress, stage

STRIDE = 32
"""Events between checkpoints."""
REFILTERED_EVENTS = 50
"""After a remedy, at most this many recent events are filtered again."""
PROGRESS_INTERVAL = 0.004
"""Seconds between reports of progress, which is how long a newer request may have to wait."""
_TRACE_EVERY = 16
"""A settled posterior is logged anew only this often."""
_REPLAYING = "Replaying events"


def events_to_go(stream: Stream, options: FilterOptions, stop: int) -> int:
    run = checkpoints.latest(stream, options, stop)
    return stop - (run.seen if run else 0)


def replay(stream: Stream, options: FilterOptions, stop: int) -> Job[Run]:
    """The model after `stop` events."""
    run = checkpoints.latest(stream, options, stop)
    if run is None:
        run = yield from _remedied(_begin(stream, options), stream)
    resumed = run.seen
    while run.seen < stop:
        changes = (change.at for change in stream.timeline if change.at > run.seen)
        end = min(stop, (run.seen // STRIDE + 1) * STRIDE, next(changes, stop))
        was, done = ((n - resumed) / (stop - resumed) for n in (run.seen, end))
        run = yield from stage(_advance(run, stream, end), was, done)
        run = yield from _remedied(run, stream)
        checkpoints.keep(run)
    return run


def _begin(stream: Stream, options: FilterOptions) -> Run:
    network, first = stream.network, options.first
    model = extend(network, options.assumptions, observability_of(network, stream.recording))
    state = start(model, np.random.default_rng([stream.seed, 1]))
    nothing = np.zeros((0, len(network.nodes)))
    return Run(stream.until(first), options, first, network, model, state, state, nothing, Log())


def _advance(run: Run, stream: Stream, end: int) -> Job[Run]:
    """The run after filtering and logging up to event `end`. No remedy may fall before `end`."""
    true_shifts, complete = events_with_truth(stream, run.seen, end)
    run = replace(run, recent=np.vstack([run.recent[-MEMORY:], conceal(stream.network, complete)]))
    if run.model.parts.shifts:
        run, forecast, flags, draws = yield from _filtered(run, len(complete))
    else:
        yield Progress(_REPLAYING, 0)
        forecast = fixed_forecast(run, run.network, run.recent[-len(complete) :])
        flags = draws = np.zeros((len(complete), 0, sizes.TRACED))
        if len(impossible := np.flatnonzero(np.isinf(forecast.log_evidence))):
            raise ImpossibleEvidence(run.seen + impossible[0] + 1)
    log = run.log.extended(
        scores_of(run, true_shifts, complete, forecast), tracks_of(run, true_shifts, flags, draws)
    )
    return replace(run, seen=end, log=log)


def _filtered(run: Run, count: int) -> Job[tuple[Run, Forecast, np.ndarray, np.ndarray]]:
    """The run after the last `count` of `run.recent`, and their forecasts, flags and size draws."""
    state, forecasts, flags, draws, reported = run.state, [], [], [], monotonic()
    traced = run.traced
    for i in range(count):
        rng = np.random.default_rng([run.stream.seed, 2, run.seen + i])
        before, events = state, run.recent[None, : len(run.recent) - count + i + 1]
        try:
            state, forecast = step(run.model, before, events, rng, run.options.move_every)
        except ImpossibleEvidence:
            raise ImpossibleEvidence(run.seen + i + 1) from None
        forecasts.append(forecast)
        flags.append(state.particles.on)
        if traced is None or (run.seen + i) % _TRACE_EVERY == 0 or not is_settled(state.particles):
            traced = sizes.trace(run.model, state.particles, rng)
        draws.append(traced)
        if monotonic() - reported > PROGRESS_INTERVAL or i + 1 == count:
            yield Progress(_REPLAYING, (i + 1) / count)
            reported = monotonic()
    run = replace(run, state=state, before=before, traced=traced)
    return run, Forecast.joined(forecasts), np.array(flags), np.array(draws)


def _remedied(run: Run, stream: Stream) -> Job[Run]:
    """The run with the remedies at this event applied, and recent events filtered again."""
    for remedy in stream.timeline:
        if not (isinstance(remedy, Intervention) and remedy.at == run.seen):
            continue
        if remedy.kind == "repair":
            network = repaired(run.network, run.model, run.state.particles, [remedy.node])
        else:
            network = switched_off(run.network, remedy.node)
        model = extend(network, run.options.assumptions, run.model.observability)
        rng = np.random.default_rng([stream.seed, 3, run.seen])
        before = state = start(model, rng)
        again = min(REFILTERED_EVENTS, int(np.median(run.state.particles.age)))
        for left in reversed(range(again)):
            yield Progress("Applying the remedy", 1 - left / again)
            events = run.recent[None, : len(run.recent) - left]
            before, (state, _) = state, step(model, state, events, rng)
        run = replace(run, network=network, model=model, state=state, before=before, traced=None)
    return replace(run, stream=stream.until(run.seen))
