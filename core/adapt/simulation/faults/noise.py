"""A Gaussian node's standard deviation is multiplied by a factor."""

from dataclasses import replace

import numpy as np

from core.adapt.network import Gaussian, Network, Node
from core.adapt.network.scales import NOISE_REACH
from core.adapt.simulation.faults.fault import Dial, Fault, Readings
from core.settings import Number


class NoiseFactor(Fault):
    name = "noise"

    def dials(self, network: Network, node: Node) -> list[Dial]:
        return [Dial(node.name, self.name, 1.0)] if isinstance(node, Gaussian) else []

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return replace(healthy, noise=healthy.noise * values[:, 0])

    def slider(self, network: Network, dial: Dial) -> Number:
        called = network[dial.node].called
        help = f"The true factor on the standard deviation of {called}."
        reach = 1 / NOISE_REACH, NOISE_REACH
        return Number(f"{called} noise", *reach, step=0.01, log=True, symbol="×", help=help)

    def limits(self, network: Network, dial: Dial) -> tuple[float, float]:
        return 0.01, 100.0
