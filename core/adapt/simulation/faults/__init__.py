"""The faults that the simulator can apply. The filter need not be able to infer them."""

from functools import lru_cache

from core.adapt.network import Network
from core.adapt.simulation.faults.fault import Dial, Fault, Value
from core.adapt.simulation.faults.noise import NoiseFactor
from core.adapt.simulation.faults.offset import Offset
from core.adapt.simulation.faults.sensors import Correlation, Gain, Missing, SlowDrift, Spike, Stuck
from core.adapt.simulation.faults.table import TableRow
from core.errors import InputError

_OF_NODES = Correlation(), Offset(), NoiseFactor(), TableRow()
_OF_SENSORS = Gain(), SlowDrift(), Spike(), Stuck(), Missing()
FAULTS: dict[str, Fault] = {fault.name: fault for fault in (*_OF_NODES, *_OF_SENSORS)}
"""In the order in which they act on a node."""


@lru_cache(maxsize=8)
def dials(network: Network) -> dict[str, Dial]:
    """By name, every dial of every fault that the network's nodes can have."""
    own = (fault.dials(network, node) for node in network.nodes for fault in FAULTS.values())
    return {dial.name: dial for each in own for dial in each}


def check_value(network: Network, name: str, value: Value) -> None:
    """Raises unless the network has a dial of this name that can take the value."""
    known = dials(network)
    if name not in known:
        near = [other for other in known if other.startswith(name.partition(".")[0] + ".")]
        examples = ", ".join((near or list(known))[:6])
        raise InputError(f"This network has no shift {name}. It has, for example, {examples}.")
    FAULTS[known[name].fault].check(network, known[name], value)
