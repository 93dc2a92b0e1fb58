"""Which rows to label, and whether the labels at hand can stand for the other rows."""

import numpy as np
from scipy.special import kolmogorov

from core.estimation.estimator import Opinion
from core.estimation.metrics import Metric

ROUND = 25
"""How many labels are asked for at a time."""
_SKEWED, _UNLIKELY = 0.15, 0.001
"""Labelled rows are unfair if their ranks' KS distance from uniform is this large and unlikely."""


def asking_order(opinion: Opinion, metric: Metric, rng: np.random.Generator) -> np.ndarray:
    """The rows in the order in which to label them, without those that could tell nothing.

    The rows are ranked by group and doubt, and cut into `ROUND` slices. Each round takes a row from
    every slice, in a part that earlier rounds left out. So the labels need no weights.
    """
    attention = opinion.attention(metric)
    ranked = np.lexsort((opinion.doubt, opinion.groups()))
    ranked = ranked[attention[ranked] > 0]
    ends = attention[ranked].cumsum() / attention.sum()
    rounds = np.arange(-(-len(ranked) // ROUND))[:, None]
    # Steps of the golden ratio spread the rounds evenly within a slice, however many there are.
    within = (rng.random(ROUND) + rounds * (5**0.5 - 1) / 2) % 1
    slices = rng.permuted(np.arange(ROUND) + within, axis=1) / ROUND
    picked = np.searchsorted(ends, slices.ravel()).clip(max=len(ranked) - 1)
    order = np.r_[ranked[picked], rng.permutation(ranked)]
    return order[np.sort(np.unique(order, return_index=True)[1])]


def doubt_ranks(opinion: Opinion) -> np.ndarray:
    """(n,): each row's rank by doubt within its group, between 0 and 1."""
    groups = opinion.groups()
    sizes, ranks = np.bincount(groups), np.empty(len(groups))
    ranks[np.lexsort((opinion.doubt, groups))] = np.arange(len(groups)) + 0.5
    return (ranks - (sizes.cumsum() - sizes)[groups]) / sizes[groups]


def is_fair(opinion: Opinion, labelled: np.ndarray) -> bool:
    """Whether the rows in the mask are as doubtful as the others, as a random sample would be."""
    ranks = doubt_ranks(opinion)
    chosen = np.sort(ranks[labelled])
    # Against the same groups' rows, since a small group's ranks are few and far from uniform.
    pool = np.sort(ranks[np.isin(opinion.groups(), opinion.groups()[labelled])])
    own, everyone = (np.searchsorted(s, pool, side="right") / len(s) for s in (chosen, pool))
    distance = np.abs(own - everyone).max()
    return bool(distance < _SKEWED or kolmogorov(distance * len(chosen) ** 0.5) > _UNLIKELY)
