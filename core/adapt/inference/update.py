"""Exact inference on one event, under each component of a mixture over the shifts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.adapt.inference.discrete import TINY
from core.adapt.inference.elimination import Plan
from core.adapt.inference.extended import Compiled
from core.adapt.inference.gaussian import Prediction
from core.adapt.inference.linalg import diagonal

LEAST_LIKELIHOOD = -300.0
"""The floor on a switch state's log likelihood, relative to the best state's.

Without it the others could underflow to 0, and discrete evidence may yet rule out the best.
"""


@dataclass(frozen=True, eq=False)
class Beliefs:
    """A weighted mixture over the shifts, with M = T × K components along the last axis."""

    mean: np.ndarray
    """(X, M): the offsets, in prior sds."""
    cov: np.ndarray
    """(X, X, M)"""
    log_noise: np.ndarray
    """(U, M)"""
    cells: np.ndarray
    """(cells, M): the expected tables."""
    log_weight: np.ndarray
    """(M,)"""

    @classmethod
    def certain(cls, offsets: np.ndarray, log_noise: np.ndarray, cells: np.ndarray) -> "Beliefs":
        size, count = offsets.shape
        return cls(offsets, np.zeros((size, size, count)), log_noise, cells, np.zeros(count))


@dataclass(frozen=True, eq=False)
class Mixture:
    """A Gaussian node's posterior in each of T trials. All are (components, T)."""

    log_weight: np.ndarray
    mean: np.ndarray
    variance: np.ndarray

    def expected(self) -> np.ndarray:
        return (np.exp(self.log_weight) * self.mean).sum(axis=0)


@dataclass(frozen=True, eq=False)
class Forecast:
    target: np.ndarray
    """Its probabilities (T, states), or a Gaussian one's mean (T, 1). NaN if impossible."""
    log_evidence: np.ndarray
    """(T,): the event's log predictive probability, up to a constant."""

    @classmethod
    def joined(cls, parts: list["Forecast"], order: np.ndarray | slice = slice(None)) -> "Forecast":
        target = np.concatenate([part.target for part in parts])
        return cls(target[order], np.concatenate([part.log_evidence for part in parts])[order])


def switch_likelihood(
    parts: Compiled, log_density: np.ndarray, states: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Log densities (C, T, B, K) as scaled likelihoods (C, batch) and their log scale (batch,)."""
    given = states[parts.linear.switches]
    if (given >= 0).any():
        clash = (given[:, None] >= 0) & (
            given[:, None] != parts.linear.switch_states[..., None, None]
        )
        log_density = np.where(clash.any(axis=0)[..., None], -np.inf, log_density)
    flat = log_density.reshape(len(log_density), -1)
    top = flat.max(axis=0)
    relative = flat - top
    return np.exp(np.maximum(relative, LEAST_LIKELIHOOD, out=relative), out=relative), top


class Update:
    """The posterior given one event per trial (T, nodes), with `beliefs` as the shifts' prior.

    The events must lack the same readings. `wanted` are the nodes that `gaussian` may be asked for.
    """

    def __init__(
        self, parts: Compiled, plan: Plan, beliefs: Beliefs, events: np.ndarray, wanted: list[int]
    ) -> None:
        self.parts, self.plan, self.trials = parts, plan, len(events)
        self.each = each = len(beliefs.log_weight) // self.trials
        readings = parts.readings(events)
        self.seen = np.flatnonzero(~np.isnan(readings[0])).tolist()
        self.unseen = [g for g in dict.fromkeys(wanted) if g not in self.seen]
        self.readings = np.repeat(readings[:, self.seen].T, each, axis=1)
        self.states = parts.states(events[:, None])

        view = parts.view((*self.seen, *self.unseen))
        self.prediction: Prediction = view.predict(beliefs.mean, beliefs.cov, beliefs.log_noise)
        log_density = self.prediction.log_density(self.readings).reshape(-1, self.trials, 1, each)
        link, scale = switch_likelihood(parts, log_density, self.states)
        self._relative_log_density = log_density.reshape(len(link), -1) - scale
        cells = beliefs.cells.reshape(len(beliefs.cells), self.trials, each)
        self.products, log_evidence = plan.eliminate(cells, self.states, link)

        log_weight = (beliefs.log_weight + scale + log_evidence).reshape(self.trials, each)
        top = log_weight.max(axis=1, keepdims=True)
        self.possible = np.isfinite(top[:, 0])
        """(T,): False where the evidence has probability zero."""
        weight = np.exp(log_weight - np.where(self.possible[:, None], top, 0))
        total = weight.sum(axis=1, keepdims=True) + TINY
        self._log_evidence = (top + np.log(total))[:, 0]
        self.weight = (weight / total).ravel()
        """(M,): each belief's posterior probability within its trial."""

    @cached_property
    def joint(self) -> np.ndarray:
        """(states, M): the posterior of each belief and state of the node summed out last."""
        if not self.products:
            return self.weight[None]
        return self.products[-1] * (self.weight / (self.products[-1].sum(axis=0) + TINY))

    def discrete(self, node: int) -> np.ndarray:
        """(T, states): a hidden node's posterior."""
        joint = (
            self.joint if node == self.plan.order[-1] else self._marginals[0][node] * self.weight
        )
        return joint.reshape(-1, self.trials, self.each).sum(axis=2).T

    def gaussian(self, node: int) -> Mixture:
        """The posterior of a wanted node."""
        mean, variance = (values[:, self.unseen.index(node)] for values in self._conditional)
        with np.errstate(divide="ignore"):
            log_weight = np.log(self._marginals[1] * self.weight)
        # Undo the floor on likelihoods, which would dominate the tails of the density.
        log_weight = log_weight + np.minimum(self._relative_log_density - LEAST_LIKELIHOOD, 0)
        parts = log_weight, mean + self.parts.linear.centre[node], variance
        by_trial = (p.reshape(-1, self.trials, self.each).swapaxes(1, 2) for p in parts)
        log_weight, mean, variance = (p.reshape(-1, self.trials) for p in by_trial)
        log_total = np.where(self.possible, np.logaddexp.reduce(log_weight), 0)
        return Mixture(log_weight - log_total, mean, variance)

    def forecast(self) -> Forecast:
        return Forecast(
            np.where(self.possible[:, None], self._target(), np.nan), self._log_evidence
        )

    def _target(self) -> np.ndarray:
        target, linear = self.parts.network.target, self.parts.linear
        if target not in linear.index:
            return self.discrete(self.parts.tables.index[target])
        if (g := linear.index[target]) in self.seen:
            return self.readings[self.seen.index(g), :: self.each, None] + linear.centre[g]
        return self.gaussian(g).expected()[:, None]

    @cached_property
    def _marginals(self) -> tuple[dict[int, np.ndarray], np.ndarray]:
        return self.plan.marginals(self.products)

    @cached_property
    def _conditional(self) -> tuple[np.ndarray, np.ndarray]:
        mean, cov = self.prediction.conditional(self.readings)
        return mean, np.maximum(
            diagonal(cov), 1e-12 * diagonal(self.prediction.cov)[:, len(self.seen) :]
        )


def target_rows(parts: Compiled) -> list[int]:
    """The `wanted` that `Update.forecast` needs: the target's index if it is Gaussian."""
    index = parts.linear.index
    return [index[parts.network.target]] if parts.network.target in index else []
