"""One step of pgmpy's EM, for a discrete network and events with no blank cell."""

import numpy as np
import pandas as pd
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteEM


def pgmpy_step(network, events):
    """By node, its new table (rows, states)."""
    sizes, model, start = (
        {n.name: len(n.states) for n in network.nodes},
        DiscreteBayesianNetwork(),
        {},
    )
    for node in network.nodes:
        name, parents = node.name, list(node.parents)
        model.add_node(name)
        model.add_edges_from((parent, name) for parent in parents)
        start[name] = TabularCPD(
            name, sizes[name], np.transpose(node.table), parents, [sizes[p] for p in parents]
        )
    frame = pd.DataFrame(events, columns=list(sizes)).dropna(axis=1, how="all").astype(int)
    model.latents = set(sizes) - set(frame)
    fitted = DiscreteEM(
        state_names={name: list(range(size)) for name, size in sizes.items()},
        latent_card={name: sizes[name] for name in model.latents},
        max_iter=1,
        init_cpds=start,
        show_progress=False,
    ).fit(model, frame)
    tables = {}
    for cpd in fitted.parameters_:
        node = network[cpd.variable]
        order = [cpd.variables.index(name) for name in (*node.parents, node.name)]
        tables[node.name] = cpd.values.transpose(order).reshape(np.shape(node.table))
    return tables
