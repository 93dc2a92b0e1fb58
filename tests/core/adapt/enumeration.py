"""Exact posteriors by brute force, written from the model's definition and not from the engine.

Every sequence of hidden discrete states is listed. Given one, all readings of all events are one
big Gaussian, and each table's counts are Dirichlet-multinomial.
"""

from collections import Counter
from itertools import product

import numpy as np
from scipy.special import betaln, gammaln, logsumexp

from core.adapt.network import Discrete, Gaussian
from core.adapt.network.shifts import free_shifts


def completions(network, event):
    """Each way to fill in an event's hidden discrete nodes, as {node: state's position}."""
    values = dict(zip(network.by_name, event, strict=True))
    nodes = [node for node in network.nodes if isinstance(node, Discrete)]
    options = [
        range(len(n.states)) if np.isnan(values[n.name]) else [int(values[n.name])] for n in nodes
    ]
    return [dict(zip((n.name for n in nodes), states, strict=True)) for states in product(*options)]


def row_of(network, node, states):
    given = tuple(p.states[states[p.name]] for p in network.discrete_parents(node))
    return network.rows(node).index(given)


def linear_system(network, event, states, offsets, noise):
    """The readings' residuals, and their loadings on the offsets and on the event's own noise."""
    nodes = [node for node in network.ordered if isinstance(node, Gaussian)]
    terms = {}
    for i, node in enumerate(nodes):
        row = row_of(network, node, states)
        term = np.zeros(1 + len(offsets) + len(nodes))
        term[0] = node.intercept[row]
        term[1 : 1 + len(offsets)] = [(s.node, s.row) == (node.name, row) for s in offsets]
        term[1 + len(offsets) + i] = node.sd[row] * noise.get(node.name, 1.0)
        for j, parent in enumerate(network.continuous_parents(node)):
            term += node.weights[row][j] * terms[parent.name]
        terms[node.name] = term
    seen = [(n, v) for n, v in zip(network.by_name, event, strict=True) if n in terms and v == v]
    rows = np.array([terms[name] for name, _ in seen]).reshape(
        len(seen), 1 + len(offsets) + len(nodes)
    )
    return (
        [v for _, v in seen] - rows[:, 0],
        rows[:, 1 : 1 + len(offsets)],
        rows[:, 1 + len(offsets) :],
    )


def table_evidence(network, node, sequence):
    """The log probability of the node's states if its table is as given, and if it has shifted."""
    counts = np.zeros(np.shape(node.table))
    for cell, n in Counter((row_of(network, node, s), s[node.name]) for s in sequence).items():
        counts[cell] = n
    alpha, total = node.concentration * np.array(node.table), node.concentration
    shifted = (gammaln(alpha + counts) - gammaln(alpha)).sum()
    shifted -= (gammaln(total + counts.sum(axis=1)) - gammaln(total)).sum()
    return (counts * np.log(node.table)).sum(), shifted


def exact(network, events, *, sparse=False, noise=None):
    """The log evidence, the target's posterior at the last event, and each shift's chance and mean.

    Noise factors are not inferred: they are 1, or as given in `noise`.
    """
    shifts = [shift for shift in free_shifts(network) if shift.kind != "noise"]
    offsets = [shift for shift in shifts if shift.kind == "offset"]
    variance = np.array([network[shift.node].offset_sd ** 2 for shift in offsets])
    options = [
        [
            (s, *linear_system(network, event, s, offsets, noise or {}))
            for s in completions(network, event)
        ]
        for event in events
    ]
    sequences = list(product(*options))
    y = np.array([np.concatenate([part[1] for part in parts]) for parts in sequences])
    loading = np.array([np.vstack([part[2] for part in parts]) for parts in sequences])
    own = np.zeros((len(y), y.shape[1], y.shape[1]))
    for block, parts in zip(own, sequences, strict=True):
        at = 0
        for *_, root in parts:
            block[at : at + len(root), at : at + len(root)] = root @ root.T
            at += len(root)
    tables = {
        node.name: np.array(
            [table_evidence(network, node, [p[0] for p in parts]) for parts in sequences]
        )
        for node in network.nodes
        if isinstance(node, Discrete)
    }

    patterns = np.array(list(product([0, 1] if sparse else [1], repeat=len(shifts))))
    logs, means = [], []
    for pattern in patterns:
        on = dict(zip(shifts, pattern, strict=True))
        spread = variance * [on[shift] for shift in offsets]
        cov = own + (loading * spread) @ loading.swapaxes(1, 2)
        solved = np.linalg.solve(cov, y[..., None])[..., 0]
        log = -0.5 * ((solved * y).sum(axis=1) + np.linalg.slogdet(cov)[1])
        moved = {shift.node for shift in shifts if shift.kind == "table" and on[shift]}
        log += sum(evidence[:, int(name in moved)] for name, evidence in tables.items())
        k = pattern.sum()
        logs.append(log + sparse * (betaln(0.3 + k, 1.2 + len(shifts) - k) - betaln(0.3, 1.2)))
        means.append(spread * np.einsum("sij,si->sj", loading, solved))
    total = logsumexp(logs)
    weight = np.exp(np.array(logs) - total)
    last = [parts[-1][0][network.target] for parts in sequences]
    chances = dict(zip((s.name for s in shifts), weight.sum(axis=1) @ patterns, strict=True))
    sizes = dict(zip((s.name for s in offsets), np.einsum("ps,psj->j", weight, means), strict=True))
    return total, np.bincount(last, weight.sum(axis=0)), chances, sizes
