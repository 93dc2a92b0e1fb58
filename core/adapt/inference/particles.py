"""The particles: each is one sample of the hidden states, noise factors and on/off flags.

Offsets and tables are integrated out, so a particle holds their exact posterior instead.
"""

from dataclasses import dataclass, fields

import numpy as np

from core.adapt.inference.extended import SHIFT_RATE, ExtendedNetwork
from core.adapt.inference.update import Beliefs


@dataclass(frozen=True, eq=False)
class Particles:
    """M = T trials × K equally weighted particles."""

    on: np.ndarray
    """(shifts, M)"""
    mean: np.ndarray
    """(X, M): the offsets, in prior sds."""
    cov: np.ndarray
    """(X, X, M)"""
    log_noise: np.ndarray
    """(U, M)"""
    counts: np.ndarray
    """(cells, M)"""
    scatter: np.ndarray
    """(Z, d + 1, d + 1, M): Σ (y, 1)(y, 1)ᵀ for each pattern and switch state."""
    age: np.ndarray
    """(M,): the run length, which is the number of events since the last change point."""
    history: np.ndarray
    """(M, recent events, hidden discrete nodes)"""

    @property
    def nbytes(self) -> int:
        return sum(getattr(self, field.name).nbytes for field in fields(self))

    def beliefs(self, model: ExtendedNetwork, log_weight: np.ndarray) -> Beliefs:
        cells = model.parts.tables.mean(self.counts, self.on[model.parts.table_flags])
        return Beliefs(self.mean, self.cov, self.log_noise, cells, log_weight)


def draw_rate(on: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A draw (M,) of the shared shift rate from Beta(a + flags on, b + flags off)."""
    count = on.sum(axis=0)
    return rng.beta(SHIFT_RATE[0] + count, SHIFT_RATE[1] + len(on) - count).clip(1e-300, 1 - 1e-16)


def from_prior(model: ExtendedNetwork, trials: int, rng: np.random.Generator) -> Particles:
    """Equally weighted draws from the prior."""
    return _completed(model, np.zeros((0, trials * model.particles), bool), rng)


def importance_sample_prior(
    model: ExtendedNetwork, trials: int, rng: np.random.Generator
) -> tuple[Particles, np.ndarray]:
    """An importance sample of the prior, and its log weights (M,).

    It covers every combination of offset flags if there are enough particles, and otherwise
    oversamples those with many flags on.
    """
    size, count = len(model.parts.linear.offsets), model.particles
    if not model.sparse:
        return from_prior(model, trials, rng), np.full(trials * count, -np.log(count))
    if 2**size <= count:
        codes = np.tile(np.arange(count) % 2**size, trials)
        on = (codes >> np.arange(size)[:, None]) & 1 > 0
        log_weight = model.log_prior(on) - np.log(np.bincount(codes)[codes])
    else:
        # The proposal is half the prior, and half uniform over the number of flags that are on.
        rates = np.stack([rng.beta(*SHIFT_RATE, trials * count), rng.random(trials * count)])
        on = rng.random((size, trials * count)) < np.where(np.arange(trials * count) % 2, *rates)
        log_prior = model.log_prior(on)
        log_weight = log_prior - np.logaddexp(log_prior, model.log_prior(on, (1, 1)))
    by_trial = log_weight.reshape(trials, count)
    total = np.logaddexp.reduce(by_trial, axis=1, keepdims=True)
    return _completed(model, on, rng), (by_trial - total).ravel()


def _completed(model: ExtendedNetwork, first: np.ndarray, rng: np.random.Generator) -> Particles:
    """Particles drawn from the prior, given the values `first` of their leading flags."""
    parts, count = model.parts, first.shape[1]
    rate = draw_rate(first, rng) if model.sparse else 1.0
    on = np.vstack([first, rng.random((len(parts.shifts) - len(first), count)) < rate])
    offsets, noises = on[parts.offset_flags], on[parts.noise_flags]
    width = len(model.visible) + 1
    return Particles(
        on=on,
        mean=np.zeros(offsets.shape),
        cov=np.eye(len(offsets))[..., None] * offsets,
        log_noise=noises * parts.linear.noise_sd[:, None] * rng.standard_normal(noises.shape),
        counts=np.zeros((len(parts.tables.nominal), count)),
        scatter=np.zeros((len(model.contexts.base), width, width, count)),
        age=np.zeros(count, int),
        history=np.zeros((count, 0, len(model.plan.order)), np.int8),
    )
