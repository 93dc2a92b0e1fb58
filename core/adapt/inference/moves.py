"""MCMC moves that keep the particles diverse. Each leaves the posterior unchanged."""

from dataclasses import replace

import numpy as np

from core.adapt.inference.collapsed import (
    NoiseCovariance,
    gibbs_offset_flags,
    jump_between_modes,
    residual_scatter,
)
from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.linalg import draw_normal, times
from core.adapt.inference.particles import Particles, draw_rate
from core.adapt.inference.update import switch_likelihood


def rejuvenate(
    model: ExtendedNetwork, particles: Particles, events: np.ndarray, rng: np.random.Generator
) -> Particles:
    """The particles after every move once. `events` (T, n, nodes) end with their history's events.

    The history is large, so it is changed in place.
    """
    parts = model.parts
    offsets = draw_normal(particles.mean, particles.cov, rng.standard_normal(particles.mean.shape))
    centre = model.contexts.mean(offsets)
    noise = NoiseCovariance.of(model, particles.log_noise)
    if model.plan.order:
        particles = _redraw_hidden(model, particles, events, centre, noise, rng)
    particles, noise = _move_noise(model, particles, centre, noise, rng)
    particles, system, log_bayes_factor = jump_between_modes(model, particles, noise, rng)

    on = particles.on.copy()
    log_odds = _log_odds(model, on, rng)
    if log_odds is not None:
        on[parts.table_flags] = log_bayes_factor + log_odds > rng.logistic(
            size=log_bayes_factor.shape
        )
    on[parts.offset_flags], mean, cov = gibbs_offset_flags(
        system, on[parts.offset_flags], log_odds, rng
    )
    return replace(particles, on=on, mean=mean, cov=cov)


def _log_odds(
    model: ExtendedNetwork, on: np.ndarray, rng: np.random.Generator
) -> np.ndarray | None:
    """log(r / (1 − r)) (M,) for a draw r of the shared shift rate. None unless sparse."""
    if not model.sparse:
        return None
    rate = draw_rate(on, rng)
    return np.log(rate) - np.log1p(-rate)


def _redraw_hidden(
    model: ExtendedNetwork,
    particles: Particles,
    events: np.ndarray,
    centre: np.ndarray,
    noise: NoiseCovariance,
    rng: np.random.Generator,
) -> Particles:
    """Gibbs: the hidden states of some past events, given drawn offsets and tables."""
    parts, plan, trials, each = model.parts, model.plan, len(events), model.particles
    remembered = particles.history.shape[1]
    reach = min(remembered, particles.age.max())
    size = min(reach, model.redrawn)
    back = 1 + (np.arange(reach) if size == reach else rng.choice(reach, size, replace=False))
    block = events[:, -back]
    states, readings = parts.states(block), parts.readings(block)
    pattern = model.pattern_of(readings)
    features = _features(readings[..., model.visible], pattern)

    coefficients = _by_switch(model, noise.quadratic_form(centre), trials)
    link, _ = switch_likelihood(parts, features @ coefficients, states)
    cells = parts.tables.draw(particles.counts, particles.on[parts.table_flags], rng)
    products, log_evidence = plan.eliminate(cells.reshape(-1, trials, each), states, link)
    new = plan.sample(products, np.arange(len(log_evidence)), rng).reshape(-1, trials, size, each)
    old = particles.history[:, -back].reshape(trials, each, size, -1).transpose(3, 0, 2, 1)

    counted = (back[:, None] <= particles.age.reshape(trials, 1, each)) & np.any(
        pattern, axis=-1, keepdims=True
    )
    changed = counted & (new != old).any(axis=0) & np.isfinite(log_evidence).reshape(counted.shape)
    t, b, k = np.nonzero(changed)
    member, count = t * each + k, trials * each
    counts = particles.counts.copy()
    moved = np.zeros((len(parts.linear.base), trials, each, size))
    for sign, hidden in ((-1, old[:, t, b, k]), (1, new[:, t, b, k])):
        joint = states[:, t, b]
        joint[plan.order] = hidden
        used = parts.tables.cells(joint)[model.learns > 0] * count + member
        counts += sign * np.bincount(used.ravel(), minlength=counts.size).reshape(counts.shape)
        moved[parts.linear.switch_strides @ joint[parts.linear.switches], t, k, b] += sign
    particles.history[member, -back[b]] = hidden.T

    added = (moved @ features).reshape(len(moved), count, len(model.patterns), -1)
    scatter = particles.scatter + added.transpose(2, 0, 3, 1).reshape(particles.scatter.shape)
    return replace(particles, counts=counts, scatter=scatter)


def _features(readings: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """(T, B, Q (d + 1)²): each event's (y, 1)(y, 1)ᵀ, in the place of its pattern."""
    y = np.ones((*readings.shape[:2], readings.shape[2] + 1))
    y[..., :-1] = np.where(np.isnan(readings), 0, readings)
    return np.einsum("tbq,tbi,tbj->tbqij", pattern, y, y).reshape(*y.shape[:2], -1)


def _by_switch(model: ExtendedNetwork, form: np.ndarray, trials: int) -> np.ndarray:
    """(Z, d + 1, d + 1, M) -> (C, T, Q (d + 1)², K)"""
    patterns, states = len(model.patterns), len(model.parts.linear.base)
    split = form.reshape(patterns, states, -1, trials, model.particles)
    return split.transpose(1, 3, 0, 2, 4).reshape(states, trials, -1, model.particles)


def _move_noise(
    model: ExtendedNetwork,
    particles: Particles,
    centre: np.ndarray,
    noise: NoiseCovariance,
    rng: np.random.Generator,
) -> tuple[Particles, NoiseCovariance]:
    """Metropolis on each log noise factor: a random step, then a jump between on and off."""
    linear, contexts = model.parts.linear, model.contexts
    if not linear.noisy:
        return particles, noise
    scatter, events = residual_scatter(particles.scatter, centre), particles.scatter[:, -1, -1]
    on, log_noise = particles.on.copy(), particles.log_noise.copy()
    log_odds = _log_odds(model, on, rng)
    precision, log_det = noise.precision.copy(), noise.log_det.copy()
    normal = rng.standard_normal((len(log_noise), 2, len(particles.age)))
    threshold = -rng.standard_exponential(normal.shape)
    steps = np.minimum(linear.noise_sd[:, None], 2 / np.sqrt(particles.age))

    for j, (g, prior_sd) in enumerate(zip(linear.noisy, linear.noise_sd, strict=True)):
        # One node's variance is a rank-one term of R, so two numbers give the whole likelihood.
        reach = contexts.mix[:, :, g] * np.sqrt(contexts.variance[:, g, None])
        pull = (reach[:, None, None] @ precision)[:, :, 0]
        share = (reach[:, None] @ pull)[:, 0]
        misfit = (pull * times(scatter, pull)).sum(axis=1)
        u, flag = log_noise[j], on[model.parts.noise_flags][j]
        before = np.exp(2 * u)

        walk = u + flag * steps[j] * normal[j, 0]
        proposals = np.stack([walk, ~flag * prior_sd * normal[j, 1]])
        change = (np.exp(2 * proposals) - before)[:, None]
        growth = np.maximum(1 + change * share, 1e-12)
        gain = 0.5 * (change * misfit / growth - events * np.log(growth)).sum(axis=1)
        walked = gain[0] + 0.5 * (u**2 - walk**2) / prior_sd**2 > threshold[j, 0]
        np.copyto(u, walk, where=walked)
        if log_odds is not None:
            jumped = (
                gain[1] - walked * gain[0] + np.where(flag, -log_odds, log_odds) > threshold[j, 1]
            )
            np.copyto(u, proposals[1], where=jumped)
            flag ^= jumped

        change = np.exp(2 * u) - before
        growth = np.maximum(1 + change * share, 1e-12)
        precision -= pull[:, :, None] * (pull * (change / growth)[:, None])[:, None]
        log_det += np.log(growth)
    return replace(particles, on=on, log_noise=log_noise), NoiseCovariance(precision, log_det)
