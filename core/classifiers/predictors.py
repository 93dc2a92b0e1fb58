"""Fitted trees and networks as plain arrays, which can be stored without pickle."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

DEEPEST = 16
_CHUNK_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Trees:
    """The sum of several trees. Their nodes are numbered together."""

    roots: np.ndarray
    columns: np.ndarray
    cuts: np.ndarray
    children: np.ndarray
    """(nodes, 2): where a row goes if its column is ≤ the cut, and if not. A leaf names itself."""
    values: np.ndarray
    """(nodes, outputs)"""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """(n, d) -> (n, outputs)"""
        size = max(1, _CHUNK_CELLS // len(self.roots))
        return np.concatenate([self._sum(x[at : at + size]) for at in range(0, len(x), size)])

    def _sum(self, x: np.ndarray) -> np.ndarray:
        return self.values.take(self.leaves(x), axis=0).sum(0, dtype=float)

    def leaves(self, x: np.ndarray) -> np.ndarray:
        """(trees, n): the node in which each row ends."""
        cells, starts = x.ravel(), x.shape[1] * np.arange(len(x))
        nodes = np.repeat(self.roots[:, None], len(x), axis=1)
        for _ in range(self._depth):
            above = cells.take(starts + self.columns.take(nodes)) > self.cuts.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        return nodes

    @cached_property
    def _depth(self) -> int:
        nodes = np.unique(self.roots)
        for depth in range(DEEPEST):
            if np.array_equal(nodes, nodes := np.unique(self.children[nodes])):
                return depth
        return DEEPEST

    @classmethod
    def of_forest(cls, forest: Any) -> Self:
        """The mean of a scikit-learn forest: class probabilities, or a number."""
        trees = [each.tree_ for each in forest.estimators_]
        return cls._joined(
            [
                (
                    tree.children_left < 0,
                    tree.feature,
                    tree.threshold,
                    np.column_stack([tree.children_left, tree.children_right]),
                    (tree.value[:, 0] / len(trees)).astype(np.float32),
                )
                for tree in trees
            ]
        )

    @classmethod
    def of_boosting(cls, boosted: Any) -> Self:
        """The raw scores of scikit-learn's histogram boosting, whose trees have no public name."""
        start, rounds = boosted._baseline_prediction[0], boosted._predictors
        return cls._joined(
            [
                (
                    tree.nodes["is_leaf"].astype(bool),
                    tree.nodes["feature_idx"],
                    tree.nodes["num_threshold"],
                    np.column_stack([tree.nodes["left"], tree.nodes["right"]]),
                    np.outer(tree.nodes["value"] + start[output] / len(rounds), unit),
                )
                for trees in rounds
                for output, (tree, unit) in enumerate(zip(trees, np.eye(len(start)), strict=True))
            ]
        )

    @classmethod
    def _joined(cls, trees: list[tuple[np.ndarray, ...]]) -> Self:
        """From each tree's (is leaf, columns, cuts, children, values)."""
        sizes = [len(tree[0]) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        leaf, columns, cuts, children, values = map(np.concatenate, zip(*trees, strict=True))
        own = np.arange(len(leaf))
        children = np.where(leaf[:, None], own[:, None], children + roots.repeat(sizes)[:, None])
        return cls(roots, np.where(leaf, 0, columns).astype(int), cuts, children, values)


@dataclass(frozen=True, eq=False)
class Dense:
    """A linear model or, with `second`, a network with one hidden layer of ReLUs.

    The last row of each matrix holds its biases.
    """

    first: np.ndarray
    second: np.ndarray
    """With no rows for a linear model."""

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """(n, d) -> (n, outputs)"""
        drive = x @ self.first[:-1] + self.first[-1]
        if not len(self.second):
            return drive
        return np.maximum(drive, 0) @ self.second[:-1] + self.second[-1]

    @classmethod
    def of(cls, fitted: Any, mean: np.ndarray, scale: np.ndarray) -> Self:
        """A scikit-learn linear model or network that was fitted to (x − mean) / scale."""
        if hasattr(fitted, "coefs_"):
            (weights, last), (biases, bias) = fitted.coefs_, fitted.intercepts_
            second = np.vstack([last, bias]).astype(float)
        else:
            weights, biases = np.atleast_2d(fitted.coef_).T, fitted.intercept_
            second = np.empty((0, 0))
        weights = weights / scale[:, None]
        return cls(np.vstack([weights, biases - mean @ weights]), second)


Predictor: TypeAlias = Trees | Dense
