"""Exact variable elimination over the hidden discrete nodes, for a whole batch at once.

The batch is (T trials, B events, K particles), flattened along the last axis. Each particle has
its own tables, and each event its own evidence. The Gaussian nodes enter as one more factor, over
the joint state of their discrete parents: the "switches".
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod

import numpy as np

from core.adapt.inference.discrete import TINY, Tables, strides
from core.errors import InputError

MAX_CELLS = 200_000


@dataclass
class Bucket:
    """The factors multiplied to sum out `scope[0]`. Scopes are in elimination order."""

    scope: tuple[int, ...]
    shape: tuple[int, ...]
    tables: list[tuple[slice, tuple[int, ...]]] = field(default_factory=list)
    """Which of the gathered cells make each factor, and its shape for broadcasting."""

    def shape_of(self, scope: Sequence[int]) -> tuple[int, ...]:
        return (*(n if v in scope else 1 for v, n in zip(self.scope, self.shape, strict=True)), -1)

    def axes_outside(self, scope: Sequence[int]) -> tuple[int, ...]:
        return tuple(axis for axis, v in enumerate(self.scope) if v not in scope)


class Plan:
    """An elimination order for `hidden`, ending with `last`, and its buckets.

    `findings` are the nodes of `hidden` that some events observe.
    """

    def __init__(
        self,
        tables: Tables,
        hidden: set[int],
        findings: set[int],
        switches: Sequence[int],
        last: int | None,
    ) -> None:
        self.tables, self.findings, self.switches = tables, findings, switches
        scopes = [hidden.intersection(family) for family in tables.families]
        cliques = _cliques([*scopes, set(switches)], tables.sizes, last)
        self.order = list(cliques)
        self.rank = {v: i for i, v in enumerate(self.order)}
        ordered = [self._sorted(clique) for clique in cliques.values()]
        self.buckets = [Bucket(s, tuple(int(tables.sizes[v]) for v in s)) for s in ordered]
        self.size = sum(prod(bucket.shape) for bucket in self.buckets)
        if self.size > MAX_CELLS:
            raise InputError(
                f"This network is too densely connected for exact elimination: it needs "
                f"{self.size:,} cells, and the limit is {MAX_CELLS:,}. Observing more nodes helps."
            )
        self._place_tables(scopes)
        self._observed_strides = tables.strides.copy()
        self._observed_strides[:, self.order] = 0
        self._messages = [
            (self.rank[b.scope[1]], self.buckets[self.rank[b.scope[1]]].shape_of(b.scope[1:]))
            if b.scope[1:]
            else None
            for b in self.buckets
        ]
        self._link = self._sorted(set(switches))
        self._link_cells = self._flat(self._link, switches)

    def eliminate(
        self, cells: np.ndarray, states: np.ndarray, link: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Each bucket's product (*shape, batch), and the log probability of the evidence (batch,).

        `cells` are the tables (cells, T, K), `states` the evidence (D, T, B) with −1 if unobserved,
        and `link` the likelihood of the switches' joint states (C, batch).
        """
        trials, batch = cells.shape[1], link.shape[-1]
        moved = np.einsum("ij,jtb->itb", self._observed_strides, states).astype(int)
        index = self._cells[:, None, None] + moved[self._owners]
        gathered = cells[index, np.arange(trials)[:, None]].reshape(len(index), batch)
        factors = [[gathered[at].reshape(shape) for at, shape in b.tables] for b in self.buckets]
        for v in self.findings:
            allowed = (states[v] < 0) | (
                states[v] == np.arange(self.tables.sizes[v])[:, None, None]
            )
            finding = np.repeat(1.0 * allowed, cells.shape[2], axis=-1)
            factors[self.rank[v]].append(finding.reshape(self.buckets[self.rank[v]].shape_of([v])))
        if self._link:
            home = self.rank[self._link[0]]
            factors[home].append(
                link[self._link_cells].reshape(self.buckets[home].shape_of(self._link))
            )

        products, scales = [], [gathered[self._constants]]
        for bucket, inputs, onward in zip(self.buckets, factors, self._messages, strict=True):
            product = inputs[0]
            for other in inputs[1:]:
                whole = product.shape[:-1] == bucket.shape
                product = np.multiply(product, other, out=product if whole else None)
            message = product.sum(axis=0).reshape(-1, batch)
            scale = message.sum(axis=0, keepdims=True)
            if onward:
                factors[onward[0]].append((message / (scale + TINY)).reshape(onward[1]))
            products.append(product)
            scales.append(scale)
        with np.errstate(divide="ignore"):
            return products, np.log(np.concatenate(scales)).sum(axis=0)

    def sample(
        self,
        products: list[np.ndarray],
        members: np.ndarray,
        rng: np.random.Generator,
        last: np.ndarray | None = None,
    ) -> np.ndarray:
        """Hidden states (in `order`, n) for some members (n,) of the batch, sampled backwards."""
        states = np.zeros((len(self.order), len(members)), int)
        for i in reversed(range(len(self.order))):
            if last is not None and i == len(self.order) - 1:
                states[i] = last
                continue
            bucket, batch = self.buckets[i], products[i].shape[-1]
            at = members
            for v, stride in zip(bucket.scope[1:], strides(bucket.shape[1:]), strict=True):
                at = at + stride * batch * states[self.rank[v]]
            states[i] = categorical(products[i].reshape(bucket.shape[0], -1).take(at, axis=1), rng)
        return states

    def marginals(self, products: list[np.ndarray]) -> tuple[dict[int, np.ndarray], np.ndarray]:
        """Each hidden node's posterior (states, batch), and the switches' joint one (C, batch)."""
        beliefs = self._beliefs(products)
        singles = {v: self._margin(beliefs, (v,)) for v in self.order}
        if not self._link:
            return singles, np.ones((1, 1))
        joint = self._margin(beliefs, self._link).reshape(len(self._link_cells), -1)
        return singles, joint[np.argsort(self._link_cells)]

    def expected_counts(
        self, products: list[np.ndarray], states: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Each cell's expected count (cells,), over events `states` (D, batch) with `weights`."""
        index, shares = self._cell_shares(products, states)
        return np.bincount(index.ravel(), (shares * weights).ravel(), len(self.tables.nominal))

    def cell_posteriors(self, products: list[np.ndarray], states: np.ndarray) -> np.ndarray:
        """(cells, batch): the probability that each event uses each cell."""
        index, shares = self._cell_shares(products, states)
        found = np.zeros((len(self.tables.nominal), shares.shape[1]))
        np.put_along_axis(found, index, shares, axis=0)
        return found

    def _cell_shares(
        self, products: list[np.ndarray], states: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The cells that each event may use, and their probabilities: both (gathered, batch)."""
        beliefs, shares = self._beliefs(products), np.ones((len(self._cells), states.shape[1]))
        for i, bucket in enumerate(self.buckets):
            for at, shape in bucket.tables:
                others = tuple(axis for axis, size in enumerate(shape) if size == 1)
                shares[at] = beliefs[i].sum(axis=others).reshape(-1, states.shape[1])
        index = self._cells[:, None] + (self._observed_strides @ states).astype(int)[self._owners]
        return index, shares

    def _beliefs(self, products: list[np.ndarray]) -> dict[int, np.ndarray]:
        """The posterior over each bucket's scope."""
        beliefs: dict[int, np.ndarray] = {}
        for i in reversed(range(len(self.order))):
            beliefs[i] = products[i] / (products[i].sum(axis=0) + TINY)
            if rest := self.buckets[i].scope[1:]:
                beliefs[i] = beliefs[i] * self._margin(beliefs, rest)
        return beliefs

    def _margin(self, beliefs: dict[int, np.ndarray], scope: Sequence[int]) -> np.ndarray:
        home = self.rank[scope[0]]
        return beliefs[home].sum(axis=self.buckets[home].axes_outside(scope))

    def _sorted(self, scope: set[int]) -> tuple[int, ...]:
        return tuple(sorted(scope, key=self.rank.__getitem__))

    def _flat(self, scope: Sequence[int], family: Sequence[int]) -> np.ndarray:
        """The flat index of each joint state of `scope` in a table over `family`."""
        steps = dict(zip(family, strides([self.tables.sizes[v] for v in family]), strict=True))
        index = np.zeros(1, int)
        for v in scope:
            index = (index[:, None] + steps[v] * np.arange(self.tables.sizes[v])).ravel()
        return index

    def _place_tables(self, scopes: list[set[int]]) -> None:
        cells: list[int] = []
        constants = []
        for node, scope in enumerate(map(self._sorted, scopes)):
            start = len(cells)
            cells.extend(
                self.tables.first_cell[node] + self._flat(scope, self.tables.families[node])
            )
            if scope:
                bucket = self.buckets[self.rank[scope[0]]]
                bucket.tables.append((slice(start, len(cells)), bucket.shape_of(scope)))
            else:
                constants.append(start)
        self._cells, self._constants = np.array(cells, int), np.array(constants, int)
        self._owners = self.tables.node_of_cell[self._cells]


def categorical(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One draw from each column of unnormalised weights (states, n)."""
    running = np.tri(len(weights)) @ weights
    return (running[:-1] < (1 - rng.random(weights.shape[1])) * running[-1]).sum(axis=0)


def _cliques(scopes: list[set[int]], sizes: np.ndarray, last: int | None) -> dict[int, set[int]]:
    """Variable -> its elimination clique, in greedy min-fill order with `last` at the end."""
    near: dict[int, set[int]] = {}
    for scope in scopes:
        for v in scope:
            near.setdefault(v, set()).update(scope)

    def cost(v: int) -> tuple[bool, int, int, int]:
        cells = prod(int(sizes[w]) for w in near[v])
        if cells > MAX_CELLS:
            return v == last, MAX_CELLS, cells, v
        return v == last, sum(b not in near[a] for a, b in combinations(near[v], 2)), cells, v

    cliques = {}
    while near:
        v = min(near, key=cost)
        cliques[v] = near.pop(v)
        for w in cliques[v] - {v}:
            near[w] = (near[w] | cliques[v]) - {v}
    return cliques
