"""Small networks, and a way to run the filter on given events."""

import numpy as np

from core.adapt.inference.extended import Observability, extend
from core.adapt.inference.filter import start, step
from core.adapt.network import Network
from core.adapt.network.shifts import all_shifts
from core.adapt.settings import Assumptions


def discrete(name, table, parents=(), **more):
    states = [f"s{i}" for i in range(len(table[0]))]
    return {
        "kind": "discrete",
        "name": name,
        "states": states,
        "table": table,
        "parents": parents,
    } | more


def gaussian(name, intercept, sd, parents=(), weights=(), **more):
    shape = {"intercept": intercept, "sd": sd, "weights": weights, "offset_sd": 2.0}
    return {"kind": "gaussian", "name": name, "parents": parents} | shape | more


# Two undirected loops: mode → load → heat ← mode, and mode → gear → hum ← load.
LOOPED = Network.parse(
    {
        "name": "looped",
        "target": "mode",
        "nodes": [
            gaussian("heat", [0, 1], [0.7, 1.1], ["mode", "load"], [[0.5], [1.2]], observed=True),
            discrete("mode", [[0.6, 0.4]]),
            discrete("gear", [[0.8, 0.2], [0.3, 0.7]], ["mode"]),
            discrete(
                "lamp",
                [[0.9, 0.1], [0.6, 0.4], [0.5, 0.5], [0.2, 0.8]],
                ["gear", "mode"],
                observed=True,
            ),
            gaussian("load", [0, 3], [1, 0.8], ["mode"]),
            gaussian("hum", [0, -2], [0.6, 0.9], ["load", "gear"], [[1], [0.4]], observed=True),
        ],
    }
)


def holding(network, *kinds_or_names):
    """The network with more of its shifts held at zero."""
    held = [n for n, s in all_shifts(network).items() if {n, s.kind} & set(kinds_or_names)]
    return network.changed({"fixed": tuple({*network.fixed, *held})})


def filtered(network, events, prior="paper", hazard=0.0, particles=256, seed=0):
    """The model, its state and its last forecast, after events (trials, n, nodes)."""
    assumptions = Assumptions(prior=prior, hazard=hazard, particles=particles)
    model = extend(network, assumptions, Observability.of(network, events[0]))
    rng = np.random.default_rng(seed)
    state = start(model, rng, len(events))
    for n in range(events.shape[1]):
        state, forecast = step(model, state, events[:, : n + 1], rng)
    return model, state, forecast
