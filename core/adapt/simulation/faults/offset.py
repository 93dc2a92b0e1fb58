"""A constant is added to a Gaussian node, in one row of its parameters."""

from dataclasses import replace
from math import floor, log10

import numpy as np

from core.adapt.network import Gaussian, Network, Node
from core.adapt.network.scales import offset_reach, offset_sd
from core.adapt.simulation.faults.fault import Dial, Fault, Readings
from core.settings import Number

LIMIT = 1000
"""The largest offset accepted, in prior sds."""


class Offset(Fault):
    name = "offset"

    def dials(self, network: Network, node: Node) -> list[Dial]:
        rows = enumerate(network.rows(node)) if isinstance(node, Gaussian) else ()
        return [Dial(node.name, self.name, 0.0, row, given) for row, given in rows]

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return replace(healthy, mean=healthy.mean + values[:, 0] * (healthy.rows == dial.row))

    def slider(self, network: Network, dial: Dial) -> Number:
        node = network.gaussian(dial.node)
        reach, row = offset_reach(network, node), f"{node.name} given {', '.join(dial.given)}"
        return Number(
            row if dial.given else f"{node.called} offset",
            -reach,
            reach,
            step=max(1e-8, 10.0 ** (floor(log10(reach)) - 2)),
            help=f"What is truly added to {row if dial.given else node.called}.",
        )

    def heading(self, node: Node) -> str:
        return ""

    def limits(self, network: Network, dial: Dial) -> tuple[float, float]:
        reach = LIMIT * offset_sd(network, network.gaussian(dial.node))
        return -reach, reach
