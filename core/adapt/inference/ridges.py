"""Ridges of the likelihood: the null space of the offsets' effect on the observed nodes."""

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
    """The basis made sparser, by subtracting its vectors from each other while that adds zeros."""
    improved = True
    while improved:
        improved = False
        for ridge, other in permutations(basis, 2):
            if (shorter := _less(ridge, other)) is not None:
                ridge[:], improved = shorter, True
    return basis


def _less(ridge: np.ndarray, other: np.ndarray) -> np.ndarray | None:
    """`ridge` less the multiple of `other` that cancels most of it, or None if no sparser."""
    shared = np.flatnonzero(ridge * other)
    if not len(shared):
        return None
    ratios = ridge[shared] / other[shared]
    ordered, slack = np.sort(ratios), NEGLIGIBLE * np.abs(ratios)
    agreeing = ordered.searchsorted(ratios + slack) - ordered.searchsorted(ratios - slack)
    rest = ridge - ratios[agreeing.argmax()] * other
    # Only what cancels is dropped. Dropping all that is small could make two ridges one.
    rest[np.abs(rest) < NEGLIGIBLE * np.abs(ridge)] = 0
    return rest / np.abs(rest).max() if np.count_nonzero(rest) < np.count_nonzero(ridge) else None
