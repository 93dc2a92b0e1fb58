"""Steps of pgmpy's EM, for the discrete networks that it can take."""

from math import prod

import numpy as np

from core.adapt.learning.expectation import TrainingEvents
from core.adapt.learning.parameters import revised
from core.adapt.network import Discrete, Network

MOST_LOOKUPS = 5000
"""Distinct events × joint hidden states × nodes. pgmpy visits each in Python, in one call."""


def suits_pgmpy(network: Network, data: TrainingEvents) -> bool:
    """It would drop events with blank cells, and it enumerates the hidden states."""
    nodes = [node for node in network.nodes if isinstance(node, Discrete)]
    if len(nodes) < len(network.nodes) or len(data.informed) < len(nodes):
        return False
    hidden = prod(len(node.states) for node in nodes if node.name in data.hidden)
    seen = [node.name not in data.hidden for node in nodes]
    complete = not any(np.isnan(batch.events[:, seen]).any() for batch in data.batches)
    return complete and len(data.weights) * hidden * len(nodes) <= MOST_LOOKUPS


def pgmpy_step(network: Network, data: TrainingEvents) -> Network:
    import pandas as pd
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteEM

    # Nodes go by number, because pgmpy passes their names as keywords.
    alias = {name: f"n{place}" for place, name in enumerate(network.by_name)}
    nodes = {alias[node.name]: node for node in network.nodes if isinstance(node, Discrete)}
    sizes = {name: len(node.states) for name, node in nodes.items()}
    model, start = DiscreteBayesianNetwork(), {}
    for name, node in nodes.items():
        parents = [alias[parent] for parent in node.parents]
        model.add_node(name)
        model.add_edges_from((parent, name) for parent in parents)
        start[name] = TabularCPD(
            name, sizes[name], np.transpose(node.table), parents, [sizes[p] for p in parents]
        )
    model.latents = {alias[name] for name in data.hidden}
    distinct = np.vstack([batch.events for batch in data.batches])
    events = pd.DataFrame(distinct.repeat(data.weights.astype(int), axis=0), columns=list(nodes))
    fitted = DiscreteEM(
        state_names={name: list(range(size)) for name, size in sizes.items()},
        latent_card={name: sizes[name] for name in model.latents},
        max_iter=1,
        init_cpds=start,
        show_progress=False,
    ).fit(model, events.drop(columns=list(model.latents)).astype(int))

    changes = {}
    for cpd in fitted.parameters_:
        node = nodes[cpd.variable]
        order = [cpd.variables.index(alias[name]) for name in (*node.parents, node.name)]
        table = cpd.values.transpose(order).reshape(np.shape(node.table))
        # pgmpy floors probabilities at 10⁻¹⁰, and a zero must stay a zero.
        table = table * (np.array(node.table) > 0)
        changes[node.name] = {"table": table / table.sum(axis=1, keepdims=True)}
    return revised(network, changes)
