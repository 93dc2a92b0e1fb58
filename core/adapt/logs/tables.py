"""Evidence that one probability table has shifted, however many nodes are hidden.

An event's probability is linear in each table. So with R = P(cell | event) / θ(cell), another table
θ′ for one node multiplies it by exactly Σ R θ′ over that node's cells.
"""

from typing import NamedTuple

import numpy as np

from core.adapt.inference.discrete import TINY
from core.adapt.inference.extended import Compiled, Observability
from core.errors import InputError

_PULLS = np.array([0.2, 0.6], np.float32)[:, None]
"""A hypothesis moves this share of one row's probability onto one of its states."""
_FREED = 1e-6
_EM_STEPS = 25
_CELLS_AT_ONCE = 2_000_000


class Refit(NamedTuple):
    log_bayes_factor: float
    table: np.ndarray


class Discretes:
    """Exact inference over a network's discrete nodes, in many events at once."""

    def __init__(self, parts: Compiled, observability: Observability) -> None:
        self.parts, self.tables, self._plan = parts, parts.tables, parts.plan(observability)
        freed = np.isin(self.tables.node_of_cell, self.tables.free) & (self.tables.alpha > 0)
        self.nominal = np.where(freed & (self.tables.nominal == 0), _FREED, self.tables.nominal)
        """The tables, with a little probability wherever a shift may make a zero possible."""
        self.at_once = max(8, _CELLS_AT_ONCE // max(self._plan.size, len(self.tables.nominal), 1))

    def switch_prior(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(C, n): log P(switches | the discrete nodes), and (n,): whether these are possible.

        Raises if no event is.
        """
        count = self.parts.linear.switch_states.shape[1]
        priors, possible = np.zeros((count, len(events))), np.ones(len(events), bool)
        for first in range(0, len(events), self.at_once):
            some = slice(first, first + self.at_once)
            link = np.ones_like(priors[:, some])
            products, log_evidence = self._eliminate(self.nominal, events[some], link)
            possible[some] = np.isfinite(log_evidence)
            priors[:, some] = self._plan.marginals(products)[1] if count > 1 else 1
        if not possible.any():
            raise InputError("Every event is impossible: the network gives each probability 0.")
        return np.log(np.where(possible, priors, 1) + 1e-200), possible

    def ratios(self, cells: np.ndarray, events: np.ndarray, log_density: np.ndarray) -> np.ndarray:
        """(cells, n): R under these tables. `log_density` (C, n) is that of the readings."""
        link, found = np.exp(np.maximum(log_density - log_density.max(0), -200)), []
        for first in range(0, len(events), self.at_once):
            some = slice(first, first + self.at_once)
            products, _ = self._eliminate(cells, events[some], link[:, some])
            states = self.parts.states(events[None, some])[:, 0]
            found.append(self._plan.cell_posteriors(products, states))
        return np.hstack(found) / np.maximum(cells, TINY)[:, None]

    def gains(self, cells: np.ndarray, ratios: np.ndarray, watched: np.ndarray) -> np.ndarray:
        """(watched cells, pulls, n): the evidence for each hypothesis."""
        rows = self.tables.row_sums(ratios * cells[:, None])[self.tables.row_of_cell[watched]]
        return np.log1p(_PULLS * (ratios[watched] - rows).clip(-1, 1e6).astype(np.float32)[:, None])

    def refit(self, node: int, ratios: np.ndarray, weights: np.ndarray) -> Refit:
        """The node's likeliest table by EM, and Occam's verdict on it against its nominal one."""
        own = self.tables.nodes[node]
        span, width = self.tables.span(own.name), len(own.states)
        ratios, nominal = ratios[span] + TINY, self.nominal[span]
        table = (nominal + (nominal > 0) / width) / 2
        for _ in range(_EM_STEPS):
            counts = (table * (ratios @ (weights / (table @ ratios + TINY)))).reshape(-1, width)
            smoothed = counts + nominal.reshape(-1, width)
            table = (smoothed / smoothed.sum(1, keepdims=True)).ravel()
        gain = weights @ np.log((table @ ratios + TINY) / (nominal @ ratios + TINY))
        # Only the rows that are used cost anything: half a log of their count for each free cell.
        cost = (width - 1) / 2 * np.log1p(counts.sum(1) / own.concentration).sum()
        return Refit(float(gain - cost), table)

    def _eliminate(
        self, cells: np.ndarray, events: np.ndarray, link: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        return self._plan.eliminate(cells[:, None, None], self.parts.states(events[None]), link)
