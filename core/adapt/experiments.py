"""The paper's Tables I to IV: error against the number of events, over random shifts."""

from dataclasses import dataclass, replace

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork, Observability, extend
from core.adapt.inference.filter import start, step
from core.adapt.inference.known import ShiftValues, forecast_knowing, losses, unfixed
from core.adapt.inference.update import Update
from core.adapt.network import Network, shipped
from core.adapt.settings import Assumptions
from core.adapt.simulation.sampling import column, conceal
from core.caching import cached_job
from core.intervals import wilson
from core.progress import Job, Progress, stage

EVENTS = (1, 2, 3, 4, 30)
BATCH = 1024
"""Particles in all the trials that run together."""
_RUNNING = "Running the paper's experiments"


@dataclass(frozen=True)
class PaperExperiment:
    table: str
    title: str
    shifted: tuple[str, ...]
    paper: tuple[float, ...]
    """The published errors: the fixed model, then each of `EVENTS`."""


EXPERIMENTS = (
    PaperExperiment(
        "I", "A, B and C shift", ("A", "B", "C"), (0.275, 0.146, 0.108, 0.08, 0.062, 0.046)
    ),
    PaperExperiment("II", "E shifts", ("E",), (0.348, 0.1633, 0.14, 0.126, 0.119, 0.096)),
    PaperExperiment(
        "III", "Both shift", ("A", "B", "C", "E"), (0.402, 0.175, 0.152, 0.142, 0.137, 0.111)
    ),
    PaperExperiment("IV", "Nothing shifts", (), (0.007, 0.0847, 0.0733, 0.061, 0.047, 0.01)),
)


@dataclass(frozen=True, eq=False)
class MistakeCounts:
    experiment: PaperExperiment
    prior: str
    trials: int
    mistakes: np.ndarray
    """Counts for the fixed model, the adapting one after each of `EVENTS`, and the oracle."""

    @property
    def errors(self) -> np.ndarray:
        return self.mistakes / self.trials

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return wilson(self.mistakes, self.trials)[1:]


@cached_job(4)
def paper_tables(
    total: int, particles: int, priors: tuple[str, ...], seed: int
) -> Job[tuple[MistakeCounts, ...]]:
    """Mistake counts for each prior and table, from `total` trials. Progress holds them so far.

    Within a table, every column and prior is scored on the same test events.
    """
    network, batch = shipped(), max(1, BATCH // particles)
    outcomes = [
        MistakeCounts(e, prior, 0, np.zeros(len(EVENTS) + 2))
        for prior in priors
        for e in EXPERIMENTS
    ]
    for done in range(0, total, batch):
        trials = min(batch, total - done)
        for i, so_far in enumerate(outcomes):
            assumptions = Assumptions(prior=so_far.prior, hazard=0.0, particles=particles)
            model = extend(network, assumptions, Observability.of(network))
            rng = np.random.default_rng([seed, i % len(EXPERIMENTS), done])
            job = _mistakes(network, model, so_far.experiment, trials, rng)
            more = yield from stage(job, done / total, done / total)
            outcomes[i] = replace(so_far, trials=done + trials, mistakes=so_far.mistakes + more)
        yield Progress(_RUNNING, (done + trials) / total, tuple(outcomes))
    return tuple(outcomes)


def random_shifts(
    network: Network, on: np.ndarray, length: int, rng: np.random.Generator
) -> ShiftValues:
    """Shifts drawn from their priors where `on` (all shifts, T), each held for `length` events."""
    parts, trials = unfixed(network), on.shape[1]
    linear, tables = parts.linear, parts.tables
    scale = np.concatenate([linear.offset_sd, linear.noise_sd])[:, None]
    values = scale * rng.standard_normal((len(scale), trials)) * on[: len(scale)]
    cells = tables.draw(np.zeros((len(tables.nominal), trials)), on[parts.table_flags], rng)
    drawn = values[parts.offset_flags], values[parts.noise_flags], cells
    return ShiftValues(*(np.repeat(part, length, axis=1) for part in drawn))


def trial_events(
    network: Network,
    experiment: PaperExperiment,
    trials: int,
    length: int,
    rng: np.random.Generator,
) -> tuple[ShiftValues, np.ndarray]:
    """Each trial's true shifts, and its complete events (trials, length, nodes)."""
    shifts = unfixed(network).shifts
    on = np.array([s.node in experiment.shifted and s.name not in network.fixed for s in shifts])
    true_shifts = random_shifts(network, np.repeat(on[:, None], trials, axis=1), length, rng)
    events = true_shifts.simulate(network, int(rng.integers(2**31))).reshape(trials, length, -1)
    last = (
        part[:, ::length]
        for part in (true_shifts.offsets, true_shifts.log_noise, true_shifts.cells)
    )
    return ShiftValues(*last), events


def _mistakes(
    network: Network,
    model: ExtendedNetwork,
    experiment: PaperExperiment,
    trials: int,
    rng: np.random.Generator,
) -> Job[np.ndarray]:
    true_shifts, complete = trial_events(network, experiment, trials, max(EVENTS), rng)
    events = conceal(network, complete)
    forecasts = [
        forecast_knowing(
            network, ShiftValues.at_rest(network, trials), events[:, -1], model.observability
        )
    ]
    for length in EVENTS:
        state, recent = start(model, rng, trials), events[:, -length:]
        for n in range(1, length):
            state, _ = step(model, state, recent[:, :n], rng)
            yield Progress(_RUNNING, 0)
        # Only the forecast is needed from the last event, so resampling and moves are skipped.
        last = Update(model.parts, model.plan, state.beliefs(model), recent[:, -1], [])
        forecasts.append(last.forecast())
    forecasts.append(forecast_knowing(network, true_shifts, events[:, -1], model.observability))
    truth = complete[:, -1, column(network, network.target)]
    return np.array([losses(network, forecast, truth).sum() for forecast in forecasts])
