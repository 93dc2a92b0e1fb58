"""A network's probability tables as one flat array of cells, each row with a Dirichlet prior."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from scipy.special import gammaln

from core.adapt.network import Discrete, Network
from core.adapt.network.shifts import ShiftVariable

FREED_SHARE = 0.1
"""The share of a row's prior that is spread over all its states when its zeros are freed."""
IMPOSSIBLE = -1e6
"""Stands for log 0, so that a count of zero times it is zero."""
TINY = 1e-300
FEW_GROUPS = 64


def strides(sizes: Sequence[int]) -> np.ndarray:
    """The row-major strides of an array of this shape, in elements."""
    return np.cumprod([1, *sizes[:0:-1]])[::-1][: len(sizes)]


class Tables:
    """The D discrete nodes. Arrays over cells are (cells, M), one column per particle."""

    def __init__(self, network: Network) -> None:
        self.nodes = [node for node in network.nodes if isinstance(node, Discrete)]
        self.index = {node.name: i for i, node in enumerate(self.nodes)}
        self.columns = np.flatnonzero([node.name in self.index for node in network.nodes])
        self.sizes = np.array([len(node.states) for node in self.nodes], int)
        self.families = [[self.index[name] for name in (*n.parents, n.name)] for n in self.nodes]
        self.strides = np.zeros((len(self.nodes), len(self.nodes)))
        for i, family in enumerate(self.families):
            self.strides[i, family] = strides(list(self.sizes[family]))

        rows = np.array([len(node.table) for node in self.nodes], int)
        self.first_cell = np.cumsum(rows * self.sizes) - rows * self.sizes
        self.node_of_row = np.repeat(np.arange(len(self.nodes)), rows)
        self.row_of_cell = np.repeat(np.arange(rows.sum()), self.sizes[self.node_of_row])
        self.node_of_cell = self.node_of_row[self.row_of_cell]
        self.row_sums, self.node_sums = _adder(self.row_of_cell), _adder(self.node_of_row)
        """(cells, M) -> (rows, M), and (rows, M) -> (D, M)."""

        self.nominal = np.array([p for node in self.nodes for row in node.table for p in row])
        self.alpha = np.array([a for node in self.nodes for a in _dirichlet(node).flat])
        tables = [ShiftVariable(node.name, "table") for node in self.nodes]
        self.free = np.flatnonzero([shift.name not in network.fixed for shift in tables])
        self.shifts = [tables[i] for i in self.free]

    def span(self, name: str) -> slice:
        """The slice of the flat array that holds a node's table."""
        i = self.index[name]
        return slice(
            self.first_cell[i], self.first_cell[i] + len(self.nodes[i].table) * self.sizes[i]
        )

    def cells(self, states: np.ndarray) -> np.ndarray:
        """The cell of each table that joint states use: (D, n) -> (D, n)."""
        return self.first_cell[:, None] + (self.strides @ states).astype(int)

    def mean(self, counts: np.ndarray, on: np.ndarray) -> np.ndarray:
        """The posterior-mean tables, where `on` (free tables, M) says which have shifted."""
        return self._blend(self.alpha[:, None] + counts, on)

    def draw(self, counts: np.ndarray, on: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Tables drawn from the posterior."""
        weights = self.alpha[:, None] + counts
        shifted = self._cells_on(on) & (weights > 0)
        weights[shifted] = rng.standard_gamma(weights[shifted]) + TINY
        return self._blend(weights, on)

    def log_likelihoods(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log likelihood (D, M) of each table's counts n, unshifted and shifted.

        Unshifted it is Σ n log p. Shifted it is Σ log B(α + n) − log B(α) over the rows.
        """
        alpha, total, log_nominal = self._constants
        kept = self.row_sums(counts * log_nominal)
        moved = self.row_sums(_log_rising(alpha, counts)) - _log_rising(
            total, self.row_sums(counts)
        )
        return self.node_sums(kept), self.node_sums(moved)

    def expand(self, on: np.ndarray) -> np.ndarray:
        """Flags of the free tables, as flags of all tables (D, M)."""
        flags = np.zeros((len(self.nodes), on.shape[1]), bool)
        flags[self.free] = on
        return flags

    def _cells_on(self, on: np.ndarray) -> np.ndarray:
        return self.expand(on)[self.node_of_cell]

    def _blend(self, weights: np.ndarray, on: np.ndarray) -> np.ndarray:
        shares = weights / self.row_sums(weights)[self.row_of_cell]
        return np.where(self._cells_on(on), shares, self.nominal[:, None])

    @cached_property
    def _constants(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        alpha = np.maximum(self.alpha, TINY)[:, None]
        possible = self.nominal > 0
        logs = np.log(self.nominal, out=np.full(len(alpha), IMPOSSIBLE), where=possible)
        return alpha, self.row_sums(alpha), logs[:, None]


def _adder(groups: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function that sums the rows of each group. With few groups a matrix product is faster."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    if len(starts) > FEW_GROUPS:
        return partial(np.add.reduceat, indices=starts)
    return partial(np.matmul, 1.0 * (groups == groups[starts, None]))


def _dirichlet(node: Discrete) -> np.ndarray:
    table = np.array(node.table)
    spread = FREED_SHARE * node.free_zeros * (table == 0).any(axis=1, keepdims=True)
    return node.concentration * ((1 - spread) * table + spread / len(node.states))


def _log_rising(alpha: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """log Γ(α + n) − log Γ(α), for α (cells, 1) and whole counts (cells, M)."""
    least = counts.min(axis=1, keepdims=True)
    above = (counts - least).astype(int)
    width = above.max(initial=0) + 1
    if width >= counts.shape[1]:
        return gammaln(alpha + counts) - gammaln(alpha)
    # Particles mostly share their counts, so tabulate the few that occur.
    table = gammaln(alpha + least + np.arange(width)) - gammaln(alpha)
    return table.take(above + width * np.arange(len(alpha))[:, None])
