"""Posteriors of a network's own nodes in one event: the paper's equations 3 and 5."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from core.adapt.inference.extended import Compiled, ExtendedNetwork, Observability
from core.adapt.inference.filter import ImpossibleEvidence
from core.adapt.inference.particles import Particles
from core.adapt.inference.update import Beliefs, Mixture, Update
from core.adapt.network import Discrete, Network
from core.adapt.simulation.sampling import column

COMPONENTS = 64


@dataclass(frozen=True, eq=False)
class Density:
    """A mixture of Gaussians. Each array is (components,)."""

    log_weight: np.ndarray
    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, mixture: Mixture, trial: int) -> "Density":
        return cls(mixture.log_weight[:, trial], mixture.mean[:, trial], mixture.variance[:, trial])

    @property
    def weight(self) -> np.ndarray:
        return np.exp(self.log_weight)

    @property
    def centre(self) -> float:
        return float(self.weight @ self.mean)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.weight @ (self.variance + (self.mean - self.centre) ** 2)))

    def log_at(self, x: np.ndarray) -> np.ndarray:
        """The log density at x, up to a constant. A long mixture is resampled to `COMPONENTS`."""
        log_weight, kept = self.log_weight, np.flatnonzero(self.log_weight > -np.inf)
        if len(kept) > COMPONENTS:
            running = self.weight.cumsum()
            marks = (np.arange(COMPONENTS) + 0.5) / COMPONENTS * running[-1]
            kept, log_weight = np.searchsorted(running, marks), np.zeros(len(running))
        mean, variance = self.mean[kept, None], self.variance[kept, None]
        terms = log_weight[kept, None] - 0.5 * (np.log(variance) + (x - mean) ** 2 / variance)
        top = terms.max(axis=0)
        return top + np.log(np.exp(terms - top).sum(axis=0))


Marginal: TypeAlias = np.ndarray | Density
"""A discrete node's probabilities, or a Gaussian node's density."""


def marginals_in(
    parts: Compiled,
    beliefs: Beliefs,
    event: np.ndarray,
    *,
    apart: bool = False,
    only: Collection[str] | None = None,
) -> list[dict[str, Marginal]]:
    """The unobserved nodes' posteriors, averaged over the beliefs or, if `apart`, under each.

    If `apart`, a belief that gives the event probability 0 gets an empty dictionary.
    """
    network, trials = parts.network, len(beliefs.log_weight) if apart else 1
    seen = {name for name, value in zip(network.by_name, event, strict=True) if not np.isnan(value)}
    hidden = [name for name in only or network.by_name if name not in seen]
    wanted = [parts.linear.index[name] for name in hidden if name in parts.linear.index]
    plan = parts.plan(Observability((frozenset(seen),)))
    update = Update(parts, plan, beliefs, np.tile(event, (trials, 1)), wanted)
    if not (apart or update.possible.all()):
        raise ImpossibleEvidence
    found: list[dict[str, Marginal]] = [{} for _ in range(trials)]
    for name in hidden:
        each: list[Marginal]
        if name in parts.tables.index:
            each = list(update.discrete(parts.tables.index[name]))
        else:
            mixture = update.gaussian(parts.linear.index[name])
            each = [Density.of(mixture, trial) for trial in range(trials)]
        for trial in np.flatnonzero(update.possible):
            found[trial][name] = each[trial]
    return found


def with_evidence(
    network: Network, event: np.ndarray, evidence: tuple[tuple[str, str | None], ...]
) -> np.ndarray:
    event = event.copy()
    for name, state in evidence:
        node = network[name]
        known = isinstance(node, Discrete) and state is not None
        event[column(network, name)] = getattr(node, "states", ()).index(state) if known else np.nan
    return event


def fixed_and_corrected(model: ExtendedNetwork, particles: Particles) -> Beliefs:
    """Two point estimates of the shifts: no shift, and the posterior mean."""
    parts = model.parts
    cells = parts.tables.mean(particles.counts, particles.on[parts.table_flags])
    offsets, log_noise = (
        np.column_stack([np.zeros(len(values)), values.mean(axis=1)])
        for values in (particles.mean, particles.log_noise)
    )
    return Beliefs.certain(
        offsets, log_noise, np.column_stack([parts.tables.nominal, cells.mean(axis=1)])
    )


@dataclass(frozen=True, eq=False)
class Sides:
    """The paper's Fig. 2, for one node under one model."""

    causes: Marginal
    """P(v | ε_pa): given the evidence that is not downstream of the node."""
    both: Marginal
    """Given all the evidence. Divided by `causes`, it is the likelihood P(ε_ch | v)."""


def two_sides(
    parts: Compiled, beliefs: Beliefs, event: np.ndarray, name: str
) -> list[Sides | None]:
    """The node's `Sides` under each belief, or None if that gives the event probability 0.

    The node's own value in the event is ignored.
    """
    network = parts.network
    below = {name}
    for node in network.ordered:
        below.update([node.name] if below.intersection(node.parents) else [])
    upstream = np.where([other in below for other in network.by_name], np.nan, event)
    everything = np.where([other == name for other in network.by_name], np.nan, event)
    causes, both = (
        marginals_in(parts, beliefs, e, apart=True, only=[name]) for e in (upstream, everything)
    )
    return [Sides(c[name], b[name]) if b else None for c, b in zip(causes, both, strict=True)]
