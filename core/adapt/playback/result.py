"""All that the page and the command show of a stream at one event."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.adapt.inference.extended import FEWEST_PARTICLES, extend
from core.adapt.inference.known import ShiftValues, unfixed
from core.adapt.inference.posterior import Posterior, summarise
from core.adapt.inference.queries import Marginal, fixed_and_corrected, marginals_in, with_evidence
from core.adapt.inference.sizes import true_sizes
from core.adapt.inference.update import Beliefs
from core.adapt.network import Discrete, Network
from core.adapt.network.shifts import ShiftVariable
from core.adapt.playback.interventions import repaired
from core.adapt.playback.log import Score, Track
from core.adapt.playback.observed import events_with_truth, observability_of
from core.adapt.playback.replay import events_to_go, replay
from core.adapt.playback.run import FilterOptions, Run
from core.adapt.settings import AdaptSettings, Intervention, Move
from core.progress import Job

GAUGED_EVENTS = 30
QUICK_EVENTS = 12
"""A replay of at most this many events is quick enough to need no `sketch`."""
SKETCH_EVENTS = 40
SKETCH_PARTICLES = 64
SKETCH_MOVE_EVERY = 10


@dataclass(frozen=True, eq=False)
class Result:
    settings: AdaptSettings
    run: Run

    @property
    def rough(self) -> bool:
        return self.run.options != FilterOptions(self.settings.assumptions)

    @property
    def posterior(self) -> Posterior:
        """The shifts' posterior. The first two phases of slow motion leave out the last event."""
        return _posterior(self.run, self.settings.view.phase == "posterior")

    @cached_property
    def event(self) -> np.ndarray:
        """(nodes,): what is observed of the last event, with the user's evidence in its place."""
        blank = np.full(len(self.run.network.nodes), np.nan)
        last = self.run.recent[-1] if len(self.run.recent) else blank
        if self.settings.view.phase == "prior":
            return blank
        return with_evidence(self.run.network, last, self.settings.evidence)

    @cached_property
    def marginals(self) -> dict[str, Marginal]:
        """The posterior of each node that is unobserved in the last event."""
        updated = self.settings.view.phase == "posterior"
        event = self.event if updated else np.full(len(self.event), np.nan)
        return marginals_in(self.run.model.parts, self.run.before.beliefs(self.run.model), event)[0]

    @cached_property
    def point_estimates(self) -> Beliefs:
        return fixed_and_corrected(self.run.model, self.run.state.particles)

    @cached_property
    def last(self) -> tuple[ShiftValues | None, np.ndarray]:
        """The true shifts, and the true values (nodes,), of the last event."""
        seen = self.run.seen
        true_shifts, complete = events_with_truth(
            self.settings.stream, max(seen - 1, 0), max(seen, 1)
        )
        return true_shifts, complete[0] if seen else np.full(complete.shape[1], np.nan)

    @cached_property
    def truth(self) -> dict[str, float]:
        """The true size of each free shift, if the events are simulated."""
        (true_shifts, _), parts = self.last, self.run.model.parts
        if true_shifts is None:
            return {}
        found = true_sizes(self.settings.network, true_shifts, parts)[:, 0].tolist()
        return {shift.name: size for shift, size in zip(parts.shifts, found, strict=True)}

    def observed_states(self) -> dict[str, str]:
        """Node -> observed state in the last event, ignoring the user's evidence."""
        last = (
            pair
            for event in self.run.recent[-1:]
            for pair in zip(self.run.network.nodes, event, strict=True)
        )
        return {n.name: n.states[int(v)] for n, v in last if isinstance(n, Discrete) and v >= 0}

    def true_values(self, reveal: bool) -> np.ndarray:
        """The last event's true values (nodes,). NaN unless revealed, with no what-if evidence."""
        shown = reveal and not self.settings.evidence and self.settings.view.phase == "posterior"
        return self.last[1] if shown else np.full(len(self.event), np.nan)

    def track(self, shift: ShiftVariable, track: Track) -> np.ndarray:
        return self.run.log.track(unfixed(self.settings.network).shifts.index(shift), track)

    def since(self, kind: type[Move | Intervention]) -> int:
        """How many of the logged events came before the latest change of this kind."""
        times = [change.at for change in self.run.stream.timeline if isinstance(change, kind)]
        return max(0, max(times, default=0) - self.run.first)

    def error(self, score: Score) -> float:
        """A model's mean loss since the latest `Move`. NaN without labels."""
        losses = self.run.log.score(score)[self.since(Move) :]
        return np.nan if np.isnan(losses).all() else float(np.nanmean(losses))

    def repaired(self) -> Network:
        """The remedied network, with every node repaired that has a shift above `CERTAIN`."""
        nodes = {estimate.shift.node for estimate in self.posterior.culprits()}
        return repaired(self.run.network, self.run.model, self.run.state.particles, nodes)

    def gauge(self) -> float | None:
        """The recent mean of `Score.SURPRISE`: an estimate of KL(data ‖ model) in nats an event."""
        surprise = self.run.log.score(Score.SURPRISE)[self.since(Intervention) :][-GAUGED_EVENTS:]
        return (
            max(0.0, float(surprise.mean())) if len(surprise) and self.posterior.estimates else None
        )


@lru_cache(maxsize=2)
def _posterior(run: Run, after: bool) -> Posterior:
    particles = (run.state if after else run.before).particles
    return summarise(run.model, particles, np.random.default_rng([run.stream.seed, 4]))


def infer(settings: AdaptSettings) -> Job[Result]:
    run = yield from replay(settings.stream, FilterOptions(settings.assumptions), settings.events)
    return Result(settings, run)


def sketch(settings: AdaptSettings) -> Job[Result | None]:
    """A rough result from few particles and the last events, if the real one will take a while."""
    stream, assumptions, stop = settings.stream, settings.assumptions, settings.events
    if events_to_go(stream, FilterOptions(assumptions), stop) <= max(
        QUICK_EVENTS, 0.7 * min(stop, SKETCH_EVENTS)
    ):
        return None
    remedies = [max(0, remedy.at - SKETCH_EVENTS) for remedy in settings.remedies()]
    first = min([max(0, stop - SKETCH_EVENTS), *remedies])
    model = extend(stream.network, assumptions, observability_of(stream.network, stream.recording))
    few = min(assumptions.particles, SKETCH_PARTICLES, max(FEWEST_PARTICLES, model.affordable // 8))
    fewer = assumptions.changed({"particles": few})
    options = FilterOptions(fewer, first, SKETCH_MOVE_EVERY)
    return Result(settings, (yield from replay(stream, options, stop)))
