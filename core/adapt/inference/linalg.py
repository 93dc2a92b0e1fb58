"""Linear algebra on many small matrices at once.

The particles run along the last axis, so each step is one pass over contiguous memory. For the
sizes here that is several times faster than one LAPACK call per matrix.
"""

import numpy as np

ROUNDOFF = 1e-14


def diagonal(matrix: np.ndarray) -> np.ndarray:
    """A writable view: (..., d, d, M) -> (..., d, M)."""
    return np.einsum("...iim->...im", matrix)


def factor(matrix: np.ndarray, beside: np.ndarray) -> np.ndarray:
    """[Lᵀ | L⁻¹ beside], where L Lᵀ = matrix. Only the upper triangle of Lᵀ is filled in.

    (..., d, d, M), (..., d, k, M) -> (..., d, d + k, M)
    """
    rows = np.concatenate([matrix, beside], axis=-2)
    floor = ROUNDOFF * diagonal(matrix)
    for j in range(matrix.shape[-2]):
        row = rows[..., j, j:, :]
        if j:
            row -= np.einsum("...im,...ikm->...km", rows[..., :j, j, :], rows[..., :j, j:, :])
        pivot = np.maximum(row[..., 0, :], floor[..., j, :], out=row[..., 0, :])
        row *= 1 / np.sqrt(pivot)[..., None, :]
    return rows


def whiten(matrix: np.ndarray, beside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """L⁻¹ beside (..., d, k, M) and log det matrix (..., M), where L Lᵀ = matrix."""
    d = matrix.shape[-2]
    rows = factor(matrix, beside)
    return rows[..., d:, :], 2 * np.log(diagonal(rows[..., :d, :])).sum(axis=-2)


def gram(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """leftᵀ right: (..., d, i, M), (..., d, j, M) -> (..., i, j, M)."""
    return np.einsum("...dim,...djm->...ijm", left, right)


def times(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """(..., i, j, M), (..., j, M) -> (..., i, M)"""
    return np.einsum("...ijm,...jm->...im", matrix, vector)


def draw_normal(mean: np.ndarray, cov: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """mean (d, M) + L noise (..., d, M), for a covariance (d, d, M) that may have rows of zeros."""
    d = len(mean)
    variance = diagonal(cov)
    padded = cov.copy()
    diagonal(padded)[:] = np.where(variance > 0, variance * (1 + 1e-9), 1)
    upper = factor(padded, cov[:, :0]) * np.tri(d).T[..., None]
    return mean + (variance > 0) * np.einsum("ijm,...im->...jm", upper, noise)


def sweep(system: np.ndarray, j: int, chosen: np.ndarray) -> None:
    """Sweep pivot j of symmetric matrices (d, d, M) in or back out, in place, where `chosen` (M,).

    With a set of pivots swept in, their block of [[A, h], [hᵀ, ·]] holds −A⁻¹ and A⁻¹h.
    """
    count = np.count_nonzero(chosen)
    if not count:
        return
    if 4 * count < len(chosen):
        few = system[..., chosen]
        sweep(few, j, chosen[chosen])
        system[..., chosen] = few
        return
    row = system[j].copy()
    inverse = chosen / row[j]
    system -= row[:, None] * (row * inverse)
    swept = row * np.where(chosen, np.abs(inverse), 1)
    swept[j] = np.where(chosen, -inverse, row[j])
    system[j] = system[:, j] = swept
