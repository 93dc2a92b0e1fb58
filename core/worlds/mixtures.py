"""Equal mixtures of round Gaussians in the plane, each of which belongs to a class."""

from dataclasses import dataclass

import numpy as np

from core.contours import contour, leads

_CHUNK_CELLS = 500_000
_NOWHERE = 1e-9
"""Where the mixture is thinner than this, relative to a centre, no boundary is drawn."""


@dataclass(frozen=True, eq=False)
class GaussianMixture:
    centres: np.ndarray
    """(k, 2)"""
    labels: np.ndarray
    sd: float

    def log_density(self, x: np.ndarray) -> np.ndarray:
        parts = []
        for rows in np.array_split(x, 1 + len(x) * len(self.centres) // _CHUNK_CELLS):
            # −|x − c|² / 2σ², of which −|x|² is the same for every centre.
            near = (rows @ self.centres.T - (self.centres**2).sum(1) / 2) / self.sd**2
            top = near.max(1, keepdims=True)
            total = np.exp(np.maximum(near - top, -50)).sum(1)
            parts.append(top[:, 0] + np.log(total) - (rows**2).sum(1) / (2 * self.sd**2))
        return np.concatenate(parts) - np.log(2 * np.pi * self.sd**2 * len(self.centres))

    def boundary(self) -> np.ndarray:
        """As `World.boundary`."""
        present = np.unique(self.labels)
        if len(present) < 2:
            return np.full((2, 1), np.nan)
        ends = self.centres.min(0) - 5 * self.sd, self.centres.max(0) + 5 * self.sd
        grid = np.linspace(*ends, 70).T
        across, up = np.exp(-(((grid[:, None] - self.centres.T[..., None]) / self.sd) ** 2) / 2)
        sums = np.stack([up[self.labels == k].T @ across[self.labels == k] for k in present], -1)
        fields = leads(np.log(sums + 1e-300))
        fields[sums.sum(-1) < _NOWHERE] = np.nan
        return np.hstack([contour(grid[0], grid[1], f, 0) for f in np.moveaxis(fields, -1, 0)])
