"""Summaries of the posterior over the shifts: the paper's equation 9."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.adapt.inference import sizes
from core.adapt.inference.extended import ExtendedNetwork, extend
from core.adapt.inference.particles import Particles, from_prior
from core.adapt.network.shifts import ShiftVariable
from core.adapt.settings import Assumptions

DRAWS = 2048
CERTAIN = 0.9
"""A shift is reported as found, a "culprit", only above this posterior probability."""


@dataclass(frozen=True, eq=False)
class Estimate:
    shift: ShiftVariable
    p_shifted: float
    draws: np.ndarray
    """Posterior draws of its size. The same index in every estimate is one joint draw."""
    tentative: bool
    """It is a table that involves hidden states, so the estimate may rest on the prior."""
    mean: float
    low: float
    high: float
    """The 90% interval."""
    relevant: float
    """The size above which it counts as relevant: see `sizes.relevant`."""

    def reported(self) -> list[float]:
        """The mean and the interval as users give them: a noise factor, not its logarithm."""
        sizes = [self.mean, self.low, self.high]
        return np.exp(sizes).tolist() if self.shift.kind == "noise" else sizes


@dataclass(frozen=True)
class Ridge:
    """Adding any amount to the offsets `up` and taking it from `down`, in fixed proportions,
    changes nothing that can be observed."""

    up: tuple[ShiftVariable, ...]
    down: tuple[ShiftVariable, ...]
    simplest: tuple[tuple[ShiftVariable, float], ...]
    """The nonzero offsets, and their sizes, at the sparsest point of the ridge."""


@dataclass(frozen=True, eq=False)
class Posterior:
    estimates: dict[str, Estimate]
    """By name, in the network's order."""
    cells: np.ndarray
    """(cells, K): draws of the tables."""
    p_any: float
    """The probability that at least one shift exceeds its relevant size."""
    ridge: Ridge | None
    """A ridge along which only the prior decides which offsets shifted, if there is one."""

    def ranked(self) -> list[Estimate]:
        return sorted(
            self.estimates.values(), key=lambda e: (-e.p_shifted, e.shift.kind, -abs(e.mean))
        )

    def culprits(self) -> list[Estimate]:
        return [estimate for estimate in self.ranked() if estimate.p_shifted > CERTAIN]


def summarise(model: ExtendedNetwork, particles: Particles, rng: np.random.Generator) -> Posterior:
    parts = model.parts
    draws, cells = sizes.joint_draws(model, particles, max(1, DRAWS // 2 // model.particles), rng)
    p_shifted = sizes.shifted(model, particles.on, draws)
    ordered, tail = np.sort(draws, axis=1), int(0.05 * draws.shape[1])
    numbers = np.column_stack(
        [draws.mean(axis=1), ordered[:, tail], ordered[:, -1 - tail], sizes.relevant(parts)]
    ).tolist()
    estimates = {}
    for shift, p, row, summary in zip(parts.shifts, p_shifted, draws, numbers, strict=True):
        family = {shift.node, *parts.network[shift.node].parents}
        tentative = shift.kind == "table" and not family <= model.observability.ever
        estimates[shift.name] = Estimate(shift, float(p), row, tentative, *summary)
    offsets = parts.offset_flags
    p_any = float((np.abs(draws) > sizes.relevant(parts)[:, None]).any(axis=0).mean())
    return Posterior(
        estimates, cells, p_any, _deciding_ridge(model, draws[offsets], p_shifted[offsets])
    )


@lru_cache(maxsize=4)
def prior_if_shifted(model: ExtendedNetwork) -> Posterior:
    """The prior of each shift, given that it is on."""
    assumptions = Assumptions(prior="paper", particles=max(8, model.particles))
    always_on, rng = (
        extend(model.parts.network, assumptions, model.observability),
        np.random.default_rng(0),
    )
    return summarise(always_on, from_prior(always_on, 1, rng), rng)


def ridges_of(model: ExtendedNetwork) -> list[dict[ShiftVariable, float]]:
    """Each ridge's direction, as offset -> nonzero component in its node's units."""
    linear = model.parts.linear
    directions = (model.ridges * linear.offset_sd).tolist()
    return [
        {s: step for s, step in zip(linear.offsets, d, strict=True) if step} for d in directions
    ]


def _deciding_ridge(
    model: ExtendedNetwork, offsets: np.ndarray, p_shifted: np.ndarray
) -> Ridge | None:
    """A ridge on which, in most draws, another point has at most one more relevant offset."""
    shifts = model.parts.linear.offsets
    least = sizes.relevant(model.parts)[model.parts.offset_flags, None]
    found: list[tuple[float, Ridge]] = []
    for direction in model.ridges * model.parts.linear.offset_sd:
        along = np.flatnonzero(direction)
        if len(along) < 2 or p_shifted[along].sum() < 0.5:
            continue
        own, step = offsets[along, :: max(1, offsets.shape[1] // 128)], direction[along, None]
        rivals = own - step * (own / step)[:, None]  # (offset set to zero, offsets, draws)

        matters, rival_matters = np.abs(own) > least[along], np.abs(rivals) > least[along]
        as_simple = matters & (rival_matters.sum(axis=1) <= matters.sum(axis=0) + 1)
        if as_simple.any(axis=0).mean() > 0.5:
            best = rival_matters.sum(axis=(1, 2)).argmin()
            sure = rival_matters[best].mean(axis=1) > CERTAIN
            simplest = zip(along[sure], rivals[best].mean(axis=1)[sure].tolist(), strict=True)
            up, down = (tuple(shifts[j] for j in along if direction[j] * s > 0) for s in (1, -1))
            ridge = Ridge(up, down, tuple((shifts[j], size) for j, size in simplest))
            found.append((p_shifted[along].max() + sure.sum(), ridge))
    return max(found, key=lambda entry: entry[0])[1] if found else None
