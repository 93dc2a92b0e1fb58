"""Collapsed MCMC moves, with offsets and tables integrated out, and their marginal likelihoods."""

from dataclasses import dataclass, replace

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.linalg import diagonal, gram, sweep, times, whiten
from core.adapt.inference.particles import Particles


@dataclass(frozen=True, eq=False)
class NoiseCovariance:
    """The readings' covariance R when the offsets are known, in each of Z contexts."""

    precision: np.ndarray
    """(Z, d, d, M)"""
    log_det: np.ndarray
    """(Z, M)"""

    @classmethod
    def of(cls, model: ExtendedNetwork, log_noise: np.ndarray) -> "NoiseCovariance":
        cov = model.contexts.noise(log_noise)
        root, log_det = whiten(cov, np.broadcast_to(np.eye(cov.shape[1])[..., None], cov.shape))
        return cls(gram(root, root), log_det)

    def quadratic_form(self, centre: np.ndarray) -> np.ndarray:
        """A (Z, d + 1, d + 1, M) such that log N(y; centre, R) = (y, 1)ᵀ A (y, 1) + constant."""
        contexts, d, count = centre.shape
        pull = times(self.precision, centre)
        form = np.empty((contexts, d + 1, d + 1, count))
        form[:, :d, :d] = -0.5 * self.precision
        form[:, :d, d] = form[:, d, :d] = 0.5 * pull
        form[:, d, d] = -0.5 * ((pull * centre).sum(axis=1) + self.log_det)
        return form


def residual_scatter(scatter: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Σ (y − centre)(y − centre)ᵀ: (Z, d, d, M)."""
    half = (scatter[:, :-1, -1] - 0.5 * scatter[:, -1:, -1] * centre)[:, :, None] * centre[:, None]
    return scatter[:, :-1, :-1] - half - half.swapaxes(1, 2)


def information(model: ExtendedNetwork, scatter: np.ndarray, noise: NoiseCovariance) -> np.ndarray:
    """[[I + J, h], [hᵀ, q]] (X + 1, X + 1, M), where −2 log likelihood = xᵀ J x − 2 hᵀ x + q."""
    view, count = model.contexts, scatter.shape[-1]
    contexts, d, size = view.effect.shape
    events, total = scatter[:, -1, -1], scatter[:, :-1, -1]
    stacked = view.effect.reshape(contexts * d, size).T
    pulled = view.effect.swapaxes(1, 2)[:, None] @ (noise.precision * events[:, None, None])
    residual = total - events[:, None] * view.base
    pull = times(noise.precision, residual)
    base_pull = (view.base.swapaxes(1, 2)[:, None] @ noise.precision)[:, :, 0]

    system = np.empty((size + 1, size + 1, count))
    system[:-1, :-1] = (stacked @ pulled.reshape(contexts * d, size * count)).reshape(
        size, size, count
    )
    diagonal(system)[:-1] += 1
    system[-1, :-1] = system[:-1, -1] = stacked @ pull.reshape(contexts * d, count)
    system[-1, -1] = (
        np.einsum("zijm,zijm->m", noise.precision, scatter[:, :-1, :-1])
        - np.einsum("zim,zim->m", base_pull, total + residual)
        + np.einsum("zm,zm->m", events, noise.log_det)
    )
    return system


def log_evidence(system: np.ndarray, on: np.ndarray) -> np.ndarray:
    """The readings' log marginal likelihood (..., M), up to a constant.

    It is ½ (hᵀ (I + J)⁻¹ h − log det (I + J) − q), over the offsets that are `on` (..., X, M).
    `system` is from `information`.
    """
    rows = system[..., :-1, :, :] * on[..., None, :]
    precision = rows[..., :-1, :] * on[..., None, :, :]
    diagonal(precision)[:] += ~on
    white, log_det = whiten(precision, rows[..., -1:, :])
    return 0.5 * (np.einsum("...ikm,...ikm->...m", white, white) - log_det - system[..., -1, -1, :])


def gibbs_offset_flags(
    system: np.ndarray, on: np.ndarray, log_odds: np.ndarray | None, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The offsets' flags after a Gibbs sweep, and the offsets' posterior mean and covariance.

    Without `log_odds`, the prior log odds of a shift, the flags are left as they are.
    """
    system, on = system.copy(), on.copy()
    for j, flags in enumerate(on):
        sweep(system, j, flags)
    if log_odds is not None:
        for j, threshold in enumerate(2 * (rng.logistic(size=on.shape) - log_odds)):
            pivot = np.abs(system[j, j])
            wanted = system[j, -1] ** 2 / pivot + np.where(on[j], 1, -1) * np.log(pivot) > threshold
            sweep(system, j, wanted != on[j])
            on[j] = wanted
    return on, system[:-1, -1] * on, system[:-1, :-1] * (on[:, None] * -1.0 * on)


def jump_between_modes(
    model: ExtendedNetwork, particles: Particles, noise: NoiseCovariance, rng: np.random.Generator
) -> tuple[Particles, np.ndarray, np.ndarray]:
    """A Metropolis move between posterior modes that single-site updates rarely connect.

    A particle either relabels a hidden node's states, or flips all the flags along a ridge:
    "the sensors moved" becomes "the world moved". Returns the particles, their `information`, and
    the log Bayes factor for a shift of each free table.
    """
    parts, count = model.parts, len(particles.age)
    system = information(model, particles.scatter, noise)
    kept, moved = parts.tables.log_likelihoods(particles.counts)
    can_flip = model.sparse and len(model.ridges) > 0
    if not (can_flip or model.latent):
        return particles, system, (moved - kept)[parts.tables.free]

    flips = rng.random(count) < (0.5 if model.latent else 1) * can_flip
    on = particles.on.copy()
    if can_flip:
        on[parts.offset_flags] ^= (rng.choice(model.ridges) != 0)[:, None] & flips
    other, other_system, other_kept, other_moved = particles, system, kept, moved
    if model.latent:
        node = model.latent[rng.integers(len(model.latent))]
        labels = _shuffled_labels(parts.tables.sizes[node], ~flips, rng)
        other = _relabelled(model, particles, node, labels)
        other_system = information(model, other.scatter, noise)
        other_kept, other_moved = parts.tables.log_likelihoods(other.counts)

    flags = np.stack([particles.on, on])[:, parts.offset_flags]
    before, after = log_evidence(np.stack([system, other_system]), flags)
    tables_on = parts.tables.expand(on[parts.table_flags])
    gain = after - before + np.where(tables_on, other_moved - moved, other_kept - kept).sum(axis=0)
    if can_flip:
        gain += model.log_prior(on) - model.log_prior(particles.on)
    taken = gain > -rng.standard_exponential(count)

    if model.latent and (renamed := np.flatnonzero(taken & ~flips)).size:
        history, place = particles.history, model.plan.rank[node]
        new_label = labels[:, renamed].argsort(axis=0).T
        history[renamed, :, place] = np.take_along_axis(new_label, history[renamed, :, place], 1)
    particles = replace(
        particles,
        on=np.where(taken, on, particles.on),
        counts=np.where(taken, other.counts, particles.counts),
        scatter=np.where(taken, other.scatter, particles.scatter),
    )
    log_bayes_factor = np.where(taken, other_moved - other_kept, moved - kept)[parts.tables.free]
    return particles, np.where(taken, other_system, system), log_bayes_factor


def _shuffled_labels(states: int, chosen: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(states, M): for the chosen particles, two labels swapped or three rotated."""
    labels = np.repeat(np.arange(states)[:, None], len(chosen), axis=1)
    who = np.flatnonzero(chosen)
    picks = rng.random((states, len(who))).argsort(axis=0)[:3]
    labels[picks[0], who], labels[picks[1], who] = picks[1], picks[0]
    if states > 2:
        rotated = rng.random(len(who)) < 0.4
        picks, who = picks[:, rotated], who[rotated]
        labels[picks[1], who], labels[picks[2], who] = picks[2], picks[0]
    return labels


def _relabelled(
    model: ExtendedNetwork, particles: Particles, node: int, labels: np.ndarray
) -> Particles:
    """The particles with state i of `node` given the sufficient statistics of state labels[i]."""
    tables, linear, count = model.parts.tables, model.parts.linear, len(particles.age)
    jump = labels - np.arange(len(labels))[:, None]

    def permuted(values: np.ndarray, position: np.ndarray, stride: np.ndarray) -> np.ndarray:
        """`values` (n, ..., M) lie at `position` (n,) in tables where the node has `stride`."""
        state = position // np.maximum(stride, 1) % len(labels)
        moves = stride[:, None] * jump[state] * (values.size // len(values))
        index = np.arange(values.size).reshape(len(values), -1, count) + moves[:, None]
        return values.take(index).reshape(values.shape)

    owner = tables.node_of_cell
    within = np.arange(len(owner)) - tables.first_cell[owner]
    counts = permuted(particles.counts, within, tables.strides[owner, node].astype(int))
    scatter = particles.scatter
    if node in linear.switches:
        stride = linear.switch_strides[linear.switches.index(node)]
        scatter = permuted(scatter, np.arange(len(scatter)), np.full(len(scatter), stride))
    return replace(particles, counts=counts, scatter=scatter)
