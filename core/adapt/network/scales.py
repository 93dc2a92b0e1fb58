"""How large each Gaussian node's values are, which sets its priors, sliders and axes."""

from functools import lru_cache
from math import ceil, floor, log10, sqrt

from core.adapt.network import Discrete, Gaussian, Network

OFFSET_SCALE = 1.5
"""An offset's default prior sd, in marginal sds of its node."""
NOISE_REACH = 5.0
"""The factor up to which a slider scales a node's noise."""


def offset_sd(network: Network, node: Gaussian) -> float:
    return node.offset_sd or OFFSET_SCALE * marginals(network)[node.name][1]


def offset_reach(network: Network, node: Gaussian) -> float:
    """How far a slider moves an offset: about two prior sds, as a round number."""
    reach = 2 * offset_sd(network, node)
    half_digit = 10.0 ** floor(log10(reach)) / 2
    return ceil(reach / half_digit) * half_digit


@lru_cache(maxsize=8)
def marginals(network: Network) -> dict[str, tuple[float, float]]:
    """The mean and sd of each Gaussian node, which set the scale of its priors and its axes.

    A node's rows are weighted equally and taken as independent of its continuous parents. That is
    exact without discrete parents, and otherwise keeps a rare state's values within range.
    """
    mean: dict[str, float] = {}
    cov: dict[str, dict[str, float]] = {}
    for node in network.ordered:
        if isinstance(node, Discrete):
            continue
        parents = [parent.name for parent in network.continuous_parents(node)]
        rows = [dict(zip(parents, w, strict=True)) for w in node.weights or [()] * len(node.sd)]
        centres = [
            b + sum(w[p] * mean[p] for p in w) for b, w in zip(node.intercept, rows, strict=True)
        ]
        mean[node.name] = sum(centres) / len(rows)
        variances = [
            (centre - mean[node.name]) ** 2
            + sd**2
            + max(0, sum(w[p] * w[q] * cov[p][q] for p in w for q in w))
            for centre, sd, w in zip(centres, node.sd, rows, strict=True)
        ]
        pull = {p: sum(w[p] for w in rows) / len(rows) for p in parents}
        cov[node.name] = {other: sum(pull[p] * cov[p][other] for p in pull) for other in cov}
        for other, shared in list(cov[node.name].items()):
            cov[other][node.name] = shared
        cov[node.name][node.name] = sum(variances) / len(rows)
    return {name: (mean[name], sqrt(cov[name][name])) for name in mean}
