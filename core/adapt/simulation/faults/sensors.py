"""What goes wrong with real sensors. None of it is among the paper's shift variables."""

from dataclasses import replace
from math import floor, log10
from typing import ClassVar

import numpy as np

from core.adapt.network import Gaussian, Network, Node
from core.adapt.network.scales import offset_reach
from core.adapt.simulation.faults.fault import Dial, Fault, Readings
from core.settings import Number

CYCLE, SPIKE_EVERY, CODE = 100, 50, -999.0
_REMEMBERED = 600
"""At the largest correlation, what is older than this many events has faded to 0.2%."""


class SensorFault(Fault):
    rest: ClassVar = 0.0

    def dials(self, network: Network, node: Node) -> list[Dial]:
        is_sensor = node.observed or not any(node.name in other.parents for other in network.nodes)
        return [Dial(node.name, self.name, self.rest)] * (is_sensor and isinstance(node, Gaussian))

    def heading(self, node: Node) -> str:
        return "Sensor faults"

    def _label(self, network: Network, dial: Dial) -> str:
        return f"{network[dial.node].called} {self.name}"

    def _either_way(self, network: Network, dial: Dial, times: float, help: str) -> Number:
        reach = times * offset_reach(network, network.gaussian(dial.node))
        step = max(1e-8, 10.0 ** (floor(log10(reach)) - 2))
        return Number(self._label(network, dial), -reach, reach, step=step, help=help)

    def _share(self, network: Network, dial: Dial, what: str) -> Number:
        help = f"The share of every {CYCLE} events for which it {what}."
        return Number(self._label(network, dial), 0, 1, step=0.01, percent=True, help=help)


class Correlation(SensorFault):
    name = "correlation"

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        """First-order autoregressive noise of the same variance, as a sum over past draws."""
        past = np.lib.stride_tricks.sliding_window_view(healthy.draws(_REMEMBERED), _REMEMBERED + 1)
        rhos, which = np.unique(values[:, 0], return_inverse=True)
        weights = np.sqrt(1 - rhos**2)[:, None] * rhos[:, None] ** np.arange(_REMEMBERED, -1, -1)
        summed = (past * weights[which]).sum(1)
        return replace(healthy, noise=healthy.sd * summed)

    def slider(self, network: Network, dial: Dial) -> Number:
        help = "How much each event's noise follows the last one's. The paper assumes 0."
        return Number(self._label(network, dial), 0, 0.99, step=0.01, symbol="ρ", help=help)

    def heading(self, node: Node) -> str:
        return "Noise"


class Gain(SensorFault):
    name, rest = "gain", 1.0

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return replace(healthy, misread=healthy.reported * values[:, 0])

    def slider(self, network: Network, dial: Dial) -> Number:
        help = "The factor on every reading."
        return Number(
            self._label(network, dial), 0.2, 5, step=0.01, log=True, symbol="×", help=help
        )


class SlowDrift(SensorFault):
    name, is_a_rate = "drift", True

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return replace(healthy, misread=healthy.reported + values[:, 0] / CYCLE)

    def slider(self, network: Network, dial: Dial) -> Number:
        return self._either_way(network, dial, 0.5, f"What it adds over every {CYCLE} events.")


class Spike(SensorFault):
    name = "spike"

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        struck = healthy.events % SPIKE_EVERY == SPIKE_EVERY // 2
        return replace(healthy, misread=healthy.reported + values[:, 0] * struck)

    def slider(self, network: Network, dial: Dial) -> Number:
        return self._either_way(network, dial, 4, f"What it adds to one event in {SPIKE_EVERY}.")


class Stuck(SensorFault):
    name = "stuck"

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return _replaced(healthy, values, healthy.scale[0] + healthy.scale[1])

    def slider(self, network: Network, dial: Dial) -> Number:
        return self._share(network, dial, "gives the same rather high reading")


class Missing(SensorFault):
    name = "missing"

    def apply(self, healthy: Readings, dial: Dial, values: np.ndarray) -> Readings:
        return _replaced(healthy, values, CODE)

    def slider(self, network: Network, dial: Dial) -> Number:
        return self._share(network, dial, f"gives the code {CODE:g}")


def _replaced(healthy: Readings, shares: np.ndarray, value: float) -> Readings:
    """The readings with the last part of each cycle at one value."""
    out = CYCLE - healthy.events % CYCLE <= np.round(shares[:, 0] * CYCLE)
    return replace(healthy, misread=np.where(out, value, healthy.reported))
