"""How badly each event's readings fit the network, and how much a correction would mend that.

The sensors are a mixture over the states of their discrete parents. Each component has Student's
tails here, so that no single event counts for much, and so that one sensor's misfit counts for less
while the others misfit too.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.adapt.inference.extended import Compiled
from core.adapt.network.shifts import ShiftVariable

DEGREES = 7.0


@dataclass(frozen=True, eq=False)
class Residuals:
    """With e = readings − mean, precision Λ and direction v, in each event and component."""

    log_height: np.ndarray
    """(C, n): ½ log det Λ."""
    log_prior: np.ndarray
    """(C, n): the component's probability, given the event's discrete nodes."""
    distance: np.ndarray
    """(C, n): eᵀΛe."""
    pull: np.ndarray
    """(H, C, n): vᵀΛe."""
    stiffness: np.ndarray
    """(H, C, n): vᵀΛv."""
    seen: np.ndarray
    """(n,): the number of readings."""

    def log_density(self, distance: np.ndarray | None = None) -> np.ndarray:
        """(..., C, n), up to a constant."""
        distance = self.distance if distance is None else distance
        return self.log_height - (DEGREES + self.seen) / 2 * np.log1p(distance / DEGREES)

    def gain(self, h: int, moves: np.ndarray) -> np.ndarray:
        """(..., n): the log likelihood ratio of a mean that has moved by `moves` along h."""
        moves = moves[..., None, :]
        moved = self.distance + moves * (moves * self.stiffness[h] - 2 * self.pull[h])
        return self._mixed(np.maximum(moved, 0)) - self._mixed(self.distance)

    def weights(self) -> np.ndarray:
        """(C, n): each component's posterior."""
        return np.exp(self.log_density() + self.log_prior - self._mixed(self.distance))

    def misfit(self) -> np.ndarray:
        """(n,): the mean squared standard score of an event's readings, about 1 if they fit."""
        return (self.weights() * self.distance).sum(0) / np.maximum(self.seen, 1)

    def scores(self) -> np.ndarray:
        """(n, H): the standard score along each direction, given the rest. NaN if nothing shows."""
        weights, spread = self.weights(), np.sqrt(self.stiffness)
        scores = (weights * self.pull / np.where(spread > 0, spread, 1)).sum(1)
        return np.where(spread.any(1), scores, np.nan).T

    def _mixed(self, distance: np.ndarray) -> np.ndarray:
        terms = self.log_density(distance) + self.log_prior
        if terms.shape[-2] == 1:
            return terms[..., 0, :]
        top = terms.max(-2)
        return top + np.log(np.exp(terms - top[..., None, :]).sum(-2))


class Sensors:
    """The joint distribution of a network's observed Gaussian nodes."""

    def __init__(self, parts: Compiled, names: list[str]) -> None:
        linear, rows = parts.linear, [parts.linear.index[name] for name in names]
        self.names, self.columns = names, linear.columns[rows]
        self.mean = (linear.base + linear.centre)[:, rows]
        scaled = linear.mix[:, rows] * np.sqrt(linear.variance)[:, None]
        self.cov = scaled @ scaled.swapaxes(1, 2)
        alone = np.broadcast_to(np.eye(len(rows)), self.cov.shape)
        effects = (linear.effect / linear.offset_sd)[:, rows]
        apart = [
            x
            for x in range(effects.shape[2])
            if effects[..., x].any() and not (effects[..., x, None] == alone).all((0, 1)).any()
        ]
        self.directions = np.concatenate([alone, effects[..., apart]], axis=2)
        """(C, d, H)"""
        self.causes: list[ShiftVariable] = [linear.offsets[x] for x in apart]
        """The offsets behind the directions that follow the sensors' own."""
        self._restricted = lru_cache(256)(self._restrict)
        stiffness = self._restricted(np.ones(len(rows), bool).tobytes())[3]
        self.sd = stiffness.max(1) ** -0.5 if rows else np.empty(0)
        """(H,): the least standard deviation along each direction, given the rest."""
        self.spread = np.sqrt(np.einsum("cdd->d", self.cov) / len(self.cov) + self.mean.var(0))
        """(d,): each sensor's standard deviation over all components."""

    def node(self, h: int) -> str:
        return self.names[h] if h < len(self.names) else self.causes[h - len(self.names)].node

    def residuals(
        self, readings: np.ndarray, log_prior: np.ndarray, moves: np.ndarray | None = None
    ) -> Residuals:
        """`readings` (n, d) may hold NaN. `moves` (n, H) are subtracted along each direction."""
        (count, _, ways), n = self.directions.shape, len(readings)
        apart = readings - self.mean[:, None]
        if moves is not None:
            apart = apart - moves @ self.directions.swapaxes(1, 2)
        height, distance = np.zeros((2, count, n))
        pull, stiffness = np.zeros((2, ways, count, n))
        seen = ~np.isnan(readings)
        for pattern in seen[:1] if seen.all() else np.unique(seen, axis=0):
            rows = np.flatnonzero((seen == pattern).all(1))
            whiten, directions, log_height, stiff = self._restricted(pattern.tobytes())
            white = whiten @ apart[:, rows][..., pattern].swapaxes(1, 2)
            height[:, rows], distance[:, rows] = log_height[:, None], np.square(white).sum(1)
            pull[..., rows] = (directions @ white).swapaxes(0, 1)
            stiffness[..., rows] = stiff[..., None]
        return Residuals(height, log_prior, distance, pull, stiffness, seen.sum(1))

    def _restrict(self, pattern: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For the sensors that are seen: L⁻¹, the whitened directions, ½ log det Λ and vᵀΛv."""
        seen = np.frombuffer(pattern, bool)
        cov = self.cov[:, seen][..., seen]
        # A column that is computed from others has next to no noise of its own.
        whiten = np.linalg.inv(np.linalg.cholesky(cov * (1 + 1e-10 * np.eye(seen.sum()))))
        directions = (whiten @ self.directions[:, seen]).swapaxes(1, 2)
        log_height = np.log(np.einsum("cdd->cd", whiten)).sum(1)
        return whiten, directions, log_height, np.square(directions).sum(2).T
