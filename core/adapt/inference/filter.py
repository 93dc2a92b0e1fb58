"""The Rao-Blackwellised particle filter: the paper's equations 7 to 9, one event at a time."""

from dataclasses import dataclass, fields, replace

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.linalg import draw_normal
from core.adapt.inference.moves import rejuvenate
from core.adapt.inference.particles import Particles, from_prior, importance_sample_prior
from core.adapt.inference.update import Beliefs, Forecast, Update, target_rows
from core.errors import InputError

MOVE_EVERY = 3
SETTLED_AGE, SETTLED_SLOWER = 300, 16
"""After this many events with no change the posterior is steady, and moves are this much rarer."""
MIN_EFFECTIVE_PARTICLES = 3
MEMORY = 1024
"""The hidden states of at most this many recent events can be redrawn."""
HISTORY_BYTES = 2**21
"""The memory for past hidden states in one trial. More hidden nodes mean fewer events."""


class ImpossibleEvidence(InputError):
    def __init__(self, event: int = 0) -> None:
        where = f"Event {event:,}: " if event else ""
        super().__init__(f"{where}This evidence is impossible: the network gives it probability 0.")


@dataclass(frozen=True, eq=False)
class State:
    particles: Particles
    fresh: Particles
    """Draws from the prior. At every event they represent a change point just before it."""
    fresh_beliefs: Beliefs
    seen: int = 0

    def beliefs(self, model: ExtendedNetwork) -> Beliefs:
        """The shifts' prior for the next event: (1 − hazard) × posterior + hazard × prior.

        In each trial the current particles come first, then the fresh ones.
        """
        if not self.seen:
            return self.fresh_beliefs
        count = len(self.particles.age)
        weight = np.full(count, np.log((1 - model.hazard) / model.particles))
        old = self.particles.beliefs(model, weight)
        if not model.hazard:
            return old
        fresh = self.fresh_beliefs
        fresh = replace(fresh, log_weight=fresh.log_weight + np.log(model.hazard))

        def joined(name: str) -> np.ndarray:
            halves = getattr(old, name), getattr(fresh, name)
            shape = halves[0].shape[:-1]
            by_trial = [
                h.reshape(*shape, count // model.particles, model.particles) for h in halves
            ]
            return np.concatenate(by_trial, axis=-1).reshape(*shape, 2 * count)

        return Beliefs(*(joined(field.name) for field in fields(Beliefs)))


def start(model: ExtendedNetwork, rng: np.random.Generator, trials: int = 1) -> State:
    fresh, log_weight = importance_sample_prior(model, trials, rng)
    return State(from_prior(model, trials, rng), fresh, fresh.beliefs(model, log_weight))


def step(
    model: ExtendedNetwork,
    state: State,
    events: np.ndarray,
    rng: np.random.Generator,
    move_every: int = MOVE_EVERY,
) -> tuple[State, Forecast]:
    """Filter the last of `events` (T, n, nodes). The MCMC moves need the earlier ones.

    Returns the new state and the target's forecast, P(Class_N | ε_1:N) of equation 7.
    """
    parts, event = model.parts, events[:, -1]
    kept = np.flatnonzero(model.pattern_of(parts.readings(event[0])))
    beliefs = state.beliefs(model)
    wanted = target_rows(parts) if len(kept) else [*model.visible, *target_rows(parts)]
    update = Update(parts, model.plan, beliefs, event, wanted)
    if not update.possible.all():
        raise ImpossibleEvidence
    forecast = update.forecast()

    members, last = _resample(update, model.particles, rng)
    hidden = model.plan.sample(update.products, members, rng, last)
    particles = _offspring(model, state, beliefs, members, hidden)
    _observe(model, particles, update, members, hidden, kept, rng)
    every = move_every * (SETTLED_SLOWER if is_settled(particles) else 1)
    if (state.seen + 1) % every == 0 or _has_collapsed(update, model.particles):
        particles = rejuvenate(model, particles, events, rng)
    return replace(state, particles=particles, seen=state.seen + 1), forecast


def is_settled(particles: Particles) -> bool:
    return bool(np.mean(particles.age > SETTLED_AGE) > 0.75)


def _has_collapsed(update: Update, count: int) -> bool:
    """Whether the effective sample size, 1 / Σ w², is so low that a move is needed at once."""
    return update.trials / (update.weight @ update.weight) < min(
        MIN_EFFECTIVE_PARTICLES, count / 16
    )


def _resample(
    update: Update, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Systematic resampling: the chosen beliefs' indices, and states of the node summed out last.

    Pairs are ordered by state first. Otherwise similar particles would all get the same state.
    """
    trials = np.arange(update.trials)[:, None]
    by_trial = update.joint.reshape(-1, update.trials, update.each).swapaxes(0, 1)
    running = by_trial.reshape(update.trials, -1).cumsum(axis=1)
    marks = (np.arange(count) + rng.uniform(1e-6, 1 - 1e-6, trials.shape)) / count
    picks = np.searchsorted((running / running[:, -1:] + trials).ravel(), (marks + trials).ravel())
    trial, state, within = np.unravel_index(picks, by_trial.shape)
    return trial * update.each + within, state


def _offspring(
    model: ExtendedNetwork, state: State, beliefs: Beliefs, members: np.ndarray, hidden: np.ndarray
) -> Particles:
    """Copies of the chosen particles, with the new hidden states added to their history."""
    old, count = state.particles, model.particles
    trial, within = np.divmod(members, len(beliefs.log_weight) * count // len(old.age))
    parents = trial * count + within % count
    restarted = np.flatnonzero((within >= count) | (state.seen == 0))

    on = old.on.take(parents, axis=-1)
    on[:, restarted] = state.fresh.on[:, parents[restarted]]
    counts, scatter, age = (a.take(parents, axis=-1) for a in (old.counts, old.scatter, old.age))
    counts[:, restarted] = scatter[..., restarted] = age[restarted] = 0

    room = min(MEMORY, max(16, HISTORY_BYTES // (count * max(1, len(hidden)))))
    history = np.empty((len(members), min(old.history.shape[1] + 1, room), len(hidden)), np.int8)
    history[:, :-1] = old.history.take(parents, axis=0)[:, -(room - 1) :]
    history[:, -1] = hidden.T
    mean, cov, noise = (a.take(members, -1) for a in (beliefs.mean, beliefs.cov, beliefs.log_noise))
    return Particles(on, mean, cov, noise, counts, scatter, age + 1, history)


def _observe(
    model: ExtendedNetwork,
    offspring: Particles,
    update: Update,
    members: np.ndarray,
    hidden: np.ndarray,
    pattern: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Add the event to the new particles' sufficient statistics, in place."""
    parts, count = model.parts, len(members)
    states = np.repeat(update.states[..., 0], model.particles, axis=1)
    states[model.plan.order] = hidden
    offspring.counts[parts.tables.cells(states), np.arange(count)] += model.learns[:, None]
    if not model.visible:
        return

    switch = parts.linear.switch_strides @ states[parts.linear.switches]
    prediction = update.prediction.chosen(switch, members)
    readings, rows = update.readings.take(members, axis=1), update.seen
    if not len(pattern):
        mean, cov = prediction.conditional(readings)
        guessed = draw_normal(mean, cov, rng.standard_normal(mean.shape))
        readings = np.vstack([readings, guessed])[: len(model.visible)]
        rows = [*rows, *update.unseen][: len(model.visible)]
    shift, shrink = prediction.offset_update(readings)
    offspring.mean[:] += shift
    offspring.cov[:] -= shrink

    features = np.zeros((len(model.visible) + 1, count))
    features[[model.visible.index(g) for g in rows]], features[-1] = readings, 1
    size = len(parts.linear.base)
    first = size * pattern.sum()
    chosen = switch == np.arange(size)[:, None, None, None]
    offspring.scatter[first : first + size] += chosen * (features[:, None] * features)
