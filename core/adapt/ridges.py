"""The directions of the offsets that no event can reveal."""

from itertools import permutations

import numpy as np

NEGLIGIBLE = 1e-7


def null_directions(effect: np.ndarray) -> np.ndarray:
    """A sparse basis (ridges, X) of the directions that change no row of `effect` (rows, X)."""
    lengths = np.linalg.norm(effect, axis=1, keepdims=True)
    padded = np.vstack([effect / np.maximum(lengths, 1e-300), np.zeros((effect.shape[1],) * 2)])
    _, singular, directions = np.linalg.svd(padded, full_matrices=False)
    basis = directions[singular < 1e-9]
    for i, row in enumerate(basis):
        pivot = np.abs(row).argmax()
        row /= row[pivot]
        basis -= np.outer(basis[:, pivot] * (np.arange(len(basis)) != i), row)
    return _shortened(_cleaned(basis))


def _cleaned(directions: np.ndarray) -> np.ndarray:
    largest = np.abs(directions).max(axis=1, keepdims=True, initial=0)
    return np.where(np.abs(directions) > NEGLIGIBLE * largest, directions / largest, 0)


def _shortened(basis: np.ndarray) -> np.ndarray:
    """Subtract ridges from each other while that leaves fewer offsets on one."""
    improved = True
    while improved:
        improved = False
        for ridge, other in permutations(basis, 2):
            if len(shared := np.flatnonzero(ridge * other)):
                options = _cleaned(ridge - np.outer(ridge[shared] / other[shared], other))
                best = min(options, key=np.count_nonzero)
                if np.count_nonzero(best) < np.count_nonzero(ridge):
                    ridge[:], improved = best, True
    return basis
