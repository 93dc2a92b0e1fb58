"""Matches the labels and scales of learned hidden nodes to those of the original network.

Relabelling a hidden node's states, or rescaling a hidden Gaussian, changes no likelihood.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.adapt.inference.extended import Compiled
from core.adapt.learning.expectation import BatchPosterior, TrainingEvents, posteriors
from core.adapt.learning.parameters import Changes, fields, regression, revised
from core.adapt.network import Discrete, Gaussian, Network
from core.adapt.network.scales import marginals
from core.progress import Job, Progress


def aligned(learned: Network, given: Network, data: TrainingEvents) -> Job[Network]:
    """`learned`, relabelled and rescaled so that its posteriors agree best with `given`'s."""
    old, new = Compiled(given), Compiled(learned)
    hidden = [node for node in given.nodes if node.name in data.hidden]
    agreement = {node.name: np.zeros(1) for node in hidden}
    for before, after in zip(posteriors(old, data), posteriors(new, data), strict=True):
        for name in agreement:
            together = _belief(old, before, name) * before.batch.weights
            agreement[name] = agreement[name] + together @ _belief(new, after, name).T
        yield Progress("Learning the parameters", 0)
    for node in hidden:
        if isinstance(node, Discrete):
            _, order = linear_sum_assignment(agreement[node.name], maximize=True)
            learned = revised(learned, _relabelled(learned, node.name, order))
        else:
            (mean, sd), (own_mean, own_sd) = (marginals(n)[node.name] for n in (given, learned))
            # That determinant has the sign of the covariance of the two posterior means.
            factor = np.copysign(sd / own_sd, np.linalg.det(agreement[node.name]))
            learned = revised(
                learned, _rescaled(learned, node.name, factor, mean - factor * own_mean)
            )
    return learned


def _belief(parts: Compiled, posterior: BatchPosterior, name: str) -> np.ndarray:
    """A discrete node's posterior (states, B), or 1 and a Gaussian's posterior mean (2, B)."""
    if name in parts.tables.index:
        return posterior.states[parts.tables.index[name]]
    mean = (posterior.switches * posterior.mean[..., parts.linear.index[name]]).sum(axis=0)
    return np.stack([np.ones_like(mean), mean])


def _relabelled(network: Network, name: str, order: np.ndarray) -> Changes:
    """The parameter changes that make the node's state i what state order[i] was."""
    changes: Changes = {}
    for node in network.nodes:
        if isinstance(node, Discrete) and node.name == name:
            changes[name] = {"table": np.array(node.table)[:, order]}
        elif name in node.parents:
            sizes = {parent.name: len(parent.states) for parent in network.discrete_parents(node)}
            grid = np.arange(len(network.rows(node))).reshape(*sizes.values())
            rows = grid.take(order, axis=list(sizes).index(name)).ravel()
            changes[node.name] = (
                {"table": np.array(node.table)[rows]}
                if isinstance(node, Discrete)
                else fields(*(values[rows] for values in regression(node)))
            )
    return changes


def _rescaled(network: Network, name: str, factor: float, offset: float) -> Changes:
    """The parameter changes that replace the node's value x by factor × x + offset."""
    changes: Changes = {}
    for node in (node for node in network.nodes if isinstance(node, Gaussian)):
        intercept, weights, sd = regression(node)
        if node.name == name:
            changes[name] = fields(factor * intercept + offset, factor * weights, abs(factor) * sd)
        elif name in node.parents:
            column = [parent.name for parent in network.continuous_parents(node)].index(name)
            weights[:, column] /= factor
            changes[node.name] = fields(intercept - offset * weights[:, column], weights, sd)
    return changes
