"""Every shift as one number, so that all kinds are summarised and drawn alike.

An offset's size is in its node's units and a noise factor's is its logarithm. A table's is the
share of probability that has moved, averaged over its rows by how often each is used.
"""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from core.adapt.inference.extended import Compiled, ExtendedNetwork
from core.adapt.inference.known import ShiftValues, unfixed
from core.adapt.inference.linalg import diagonal, draw_normal
from core.adapt.inference.particles import Particles
from core.adapt.network import Network
from core.adapt.simulation.sampling import sample

RELEVANT_NOISE = 1.5
RELEVANT_SHARE = 0.15
"""A shift matters beyond one sd of its node, this factor on the sd, or this share of a table."""
TRACED = 64
"""The particles behind each point of a plot over time."""


@lru_cache(maxsize=8)
def relevant(parts: Compiled) -> np.ndarray:
    """(shifts,): the size above which each shift counts as relevant."""
    linear = parts.linear
    offsets = [linear.nodes[linear.index[shift.node]].sd[shift.row] for shift in linear.offsets]
    noises = [np.log(RELEVANT_NOISE)] * len(linear.noises)
    return np.array([*offsets, *noises, *[RELEVANT_SHARE] * len(parts.tables.free)])


@lru_cache(maxsize=8)
def _row_use(network: Network) -> np.ndarray:
    """(D, cells): P(parent states) for each cell of node i's table in row i, and 0 elsewhere."""
    parts = unfixed(network)
    tables, states = parts.tables, parts.states(sample(network, 4096, 0)[None])[:, 0]
    use = np.bincount(
        tables.row_of_cell[tables.cells(states)].ravel(), minlength=len(tables.node_of_row)
    )
    owners = tables.node_of_cell == np.arange(len(tables.nodes))[:, None]
    return owners * use[tables.row_of_cell] / 4096


def moved_share(parts: Compiled, cells: np.ndarray) -> np.ndarray:
    """Each free table's total variation from the network's: (cells, n) -> (free tables, n).

    It is Σ P(parent states) × ½ Σ |shifted − nominal|, over rows and then states.
    """
    moved = _row_use(parts.network) @ np.abs(cells - parts.tables.nominal[:, None])
    return moved[parts.tables.free] / 2


def trace(model: ExtendedNetwork, particles: Particles, rng: np.random.Generator) -> np.ndarray:
    """(shifts, TRACED): cheap draws from each shift's marginal posterior. They are not joint."""
    parts, few = model.parts, np.arange(TRACED) * len(particles.age) // TRACED
    spread = np.sqrt(np.maximum(diagonal(particles.cov)[:, few], 0))
    offsets = (particles.mean[:, few] + spread * _NORMAL_QUANTILES) * parts.linear.offset_sd[
        :, None
    ]
    cells = parts.tables.draw(particles.counts[:, few], particles.on[parts.table_flags, few], rng)
    return np.concatenate([offsets, particles.log_noise[:, few], moved_share(parts, cells)])


def joint_draws(
    model: ExtendedNetwork, particles: Particles, repeats: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Sizes (shifts, 2 × repeats × M) from the joint posterior, and tables (cells, M)."""
    parts = model.parts
    noise = rng.standard_normal((repeats, *particles.mean.shape))
    offsets = draw_normal(particles.mean, particles.cov, np.concatenate([noise, -noise]))
    cells = parts.tables.draw(particles.counts, particles.on[parts.table_flags], rng)
    others = np.tile(np.vstack([particles.log_noise, moved_share(parts, cells)]), 2 * repeats)
    return np.vstack([np.hstack(list(offsets)) * parts.linear.offset_sd[:, None], others]), cells


def shifted(model: ExtendedNetwork, on: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(..., shifts): P(flag is on) under the sparse prior, or else P(|size| > `relevant`)."""
    return (on if model.sparse else np.abs(sizes) > relevant(model.parts)[:, None]).mean(axis=-1)


def true_sizes(network: Network, true_shifts: ShiftValues, parts: Compiled) -> np.ndarray:
    """(free shifts, n): the true shifts of `network`, less what repairs folded into `parts`."""
    given, linear = unfixed(network).linear, parts.linear
    rows = []
    for shift in (*linear.offsets, *linear.noises):
        g = linear.index[shift.node]
        was, now = given.nodes[g], linear.nodes[g]
        if shift.kind == "offset":
            folded = now.intercept[shift.row] - was.intercept[shift.row]
            rows.append(true_shifts.offsets[given.offsets.index(shift)] - folded)
        else:
            rows.append(true_shifts.log_noise[g] - np.log(now.sd[0] / was.sd[0]))
    return np.vstack([*rows, moved_share(parts, true_shifts.cells)])


_NORMAL_QUANTILES = np.random.default_rng(0).permutation(ndtri((np.arange(TRACED) + 0.5) / TRACED))
