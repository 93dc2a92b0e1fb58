"""A network's Gaussian nodes, compiled once for each joint state c of their discrete parents.

Given c, they are v ~ N(b_c + H_c x, R_c). The offsets x are in units of their prior sd, R_c
depends on the log noise factors u, and v is measured from each node's marginal mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from core.adapt.inference.discrete import Tables, strides
from core.adapt.inference.linalg import gram, whiten
from core.adapt.network import Gaussian, Network
from core.adapt.network.scales import marginals, offset_sd
from core.adapt.network.shifts import free_shifts
from core.errors import InputError

MAX_SWITCH_STATES = 64
MAX_STEPS = 2**20
"""For one event and one particle. A step is the work of one cell of elimination."""
_OPERATIONS_PER_STEP = 80


def require_work(steps: int) -> None:
    if steps > MAX_STEPS:
        raise InputError(
            f"This network is too large: one event takes {steps:,} steps for each particle, "
            f"and the limit is {MAX_STEPS:,}. Holding shifts at zero helps."
        )


class Linear:
    """The G Gaussian nodes, with X free offsets, U free noise factors and C switch states."""

    def __init__(self, network: Network, tables: Tables) -> None:
        self.nodes = [node for node in network.nodes if isinstance(node, Gaussian)]
        self.index = {node.name: i for i, node in enumerate(self.nodes)}
        self.columns = np.flatnonzero([node.name in self.index for node in network.nodes])
        self.centre = np.array([marginals(network)[node.name][0] for node in self.nodes])
        self._find_switches(network, tables)

        self.offsets = [shift for shift in free_shifts(network) if shift.kind == "offset"]
        self.noises = [shift for shift in free_shifts(network) if shift.kind == "noise"]
        shifted = [self.index[shift.node] for shift in self.offsets]
        self.noisy = [self.index[shift.node] for shift in self.noises]
        self.offset_sd = np.array([offset_sd(network, self.nodes[g]) for g in shifted])
        self.noise_sd = np.array([self.nodes[g].noise_sd for g in self.noisy])

        count, size, offsets = self.switch_states.shape[1], len(self.nodes), len(self.offsets)
        self.work = (count * size**2 * (size + offsets) + offsets**3) // _OPERATIONS_PER_STEP
        """The steps that one event takes for one particle."""
        require_work(self.work)
        self.rows = rows = np.zeros((count, size), int)
        """(C, G): the row of parameters that each node uses."""
        weights, intercept = np.zeros((count, size, size)), np.zeros((count, size))
        self.variance = np.zeros((count, size))
        for g, node in enumerate(self.nodes):
            parents = [tables.index[parent.name] for parent in network.discrete_parents(node)]
            given = self.switch_states[[self.switches.index(parent) for parent in parents]]
            rows[:, g] = strides(list(tables.sizes[parents])) @ given
            intercept[:, g] = np.take(node.intercept, rows[:, g])
            self.variance[:, g] = np.take(node.sd, rows[:, g]) ** 2
            if inputs := [self.index[parent.name] for parent in network.continuous_parents(node)]:
                weights[:, g, inputs] = np.array(node.weights)[rows[:, g]]

        self.mix = np.linalg.inv(np.eye(size) - weights)
        """(C, G, G): (I − W)⁻¹, which maps intercepts and noise terms to the nodes' values."""
        self.base = np.einsum("cij,cj->ci", self.mix, intercept) - self.centre
        applies = rows[:, shifted] == [shift.row for shift in self.offsets]
        self.effect = self.mix[:, :, shifted] * (applies * self.offset_sd)[:, None]

    def _find_switches(self, network: Network, tables: Tables) -> None:
        names = {parent.name for node in self.nodes for parent in network.discrete_parents(node)}
        self.switches = sorted(tables.index[name] for name in names)
        sizes = [int(tables.sizes[v]) for v in self.switches]
        if prod(sizes) > MAX_SWITCH_STATES:
            raise InputError(
                f"The discrete parents of continuous nodes ({', '.join(sorted(names))}) have "
                f"{prod(sizes):,} joint states. The limit is {MAX_SWITCH_STATES}."
            )
        self.switch_strides = strides(sizes)
        self.switch_states = np.indices(sizes).reshape(len(sizes), prod(sizes))

    def view(self, rows: Sequence[int], masks: np.ndarray | None = None) -> "Selection":
        """The model of the nodes `rows`, for each c and each pattern in `masks` (Q, rows)."""
        keep = np.ones((1, len(rows))) if masks is None else masks

        def masked(values: np.ndarray) -> np.ndarray:
            return np.concatenate([values[:, list(rows)] * mask[:, None] for mask in keep])

        mix = masked(self.mix)
        return Selection(
            masked(self.base[..., None]),
            masked(self.effect),
            mix,
            np.tile(self.variance, (len(keep), 1)),
            np.repeat(1.0 - keep, len(self.base), axis=0),
            self.noisy,
        )


@dataclass(frozen=True, eq=False)
class Selection:
    """d of the Gaussian nodes in each of Z contexts. A blank cell reads 0, with variance 1."""

    base: np.ndarray
    """(Z, d, 1)"""
    effect: np.ndarray
    """(Z, d, X)"""
    mix: np.ndarray
    """(Z, d, G)"""
    variance: np.ndarray
    """(Z, G)"""
    blank: np.ndarray
    """(Z, d)"""
    noisy: list[int]

    @cached_property
    def _noise_terms(self) -> tuple[np.ndarray, np.ndarray]:
        contexts, d = self.blank.shape
        scaled = self.mix * np.sqrt(self.variance)[:, None]
        steady, free = np.delete(scaled, self.noisy, axis=2), scaled[..., self.noisy]
        constant = steady @ steady.swapaxes(1, 2) + self.blank[..., None] * np.eye(d)
        outer = (free[:, :, None] * free[:, None]).reshape(contexts * d * d, len(self.noisy))
        return constant[..., None], outer

    def mean(self, offsets: np.ndarray) -> np.ndarray:
        """b + H x: (X, M) -> (Z, d, M)."""
        return self.base + self.effect @ offsets

    def noise(self, log_noise: np.ndarray) -> np.ndarray:
        """R: (U, M) -> (Z, d, d, M)."""
        constant, outer = self._noise_terms
        varying = outer @ np.exp(2 * log_noise)
        return constant + varying.reshape(*constant.shape[:3], log_noise.shape[1])

    def predict(self, mean: np.ndarray, cov: np.ndarray, log_noise: np.ndarray) -> "Prediction":
        """The nodes' distribution when the offsets are N(mean (X, M), cov (X, X, M))."""
        (contexts, d, size), count = self.effect.shape, mean.shape[1]
        cross = self.effect.reshape(contexts * d, size) @ cov.reshape(size, size * count)
        cross = cross.reshape(contexts, d, size, count)
        spread = self.effect[:, None] @ cross + self.noise(log_noise)
        return Prediction(self.mean(mean), spread, cross)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The joint Gaussian of d nodes, with the offsets integrated out."""

    mean: np.ndarray
    """(..., d, M)"""
    cov: np.ndarray
    """(..., d, d, M)"""
    cross: np.ndarray
    """(..., d, X, M): the covariance with the offsets."""

    def log_density(self, readings: np.ndarray) -> np.ndarray:
        """log N(readings; mean, cov) (..., M) for the first n nodes (n, M), up to a constant."""
        n = len(readings)
        residual = readings - self.mean[..., :n, :]
        white, log_det = whiten(self.cov[..., :n, :n, :], residual[..., None, :])
        return -0.5 * (log_det + np.einsum("...ikm,...ikm->...m", white, white))

    def conditional(self, readings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and covariance of the other nodes, given readings of the first n."""
        n = len(readings)
        shift, shrink = self._gain(readings, self.cov[..., :n, n:, :])
        return self.mean[..., n:, :] + shift, self.cov[..., n:, n:, :] - shrink

    def offset_update(self, readings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The Kalman update of the offsets, given readings y of the first n nodes.

        Returns crossᵀ cov⁻¹ (y − mean), to add to their mean, and crossᵀ cov⁻¹ cross, to
        subtract from their covariance.
        """
        return self._gain(readings, self.cross[..., : len(readings), :, :])

    def chosen(self, contexts: np.ndarray, members: np.ndarray) -> "Prediction":
        """The prediction of particle members[i] in context contexts[i], for each i."""

        def pick(values: np.ndarray) -> np.ndarray:
            inner, count = values.shape[1:-1], values.shape[-1]
            cells = count * np.arange(prod(inner)).reshape(*inner, 1)
            return values.take(cells + (contexts * prod(inner) * count + members))

        return Prediction(pick(self.mean), pick(self.cov), pick(self.cross))

    def _gain(self, readings: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        n = len(readings)
        residual = (readings - self.mean[..., :n, :])[..., None, :]
        white, _ = whiten(self.cov[..., :n, :n, :], np.concatenate([residual, cross], axis=-2))
        gains = gram(white[..., 1:, :], white)
        return gains[..., 0, :], gains[..., 1:, :]
