"""One row of a discrete node's table is replaced."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.adapt.network import Discrete, Network, Node, normalised
from core.adapt.simulation.faults.fault import Chances, Dial, Fault, Value
from core.errors import InputError
from core.settings import Number

_LONGEST_TITLE = 16


class TableRow(Fault):
    name = "table"

    def dials(self, network: Network, node: Node) -> list[Dial]:
        if not isinstance(node, Discrete):
            return []
        rows = enumerate(network.rows(node))
        return [Dial(node.name, self.name, node.table[row], row, given) for row, given in rows]

    def apply(self, healthy: Chances, dial: Dial, values: np.ndarray) -> Chances:
        here = (healthy.rows == dial.row)[:, None]
        return replace(healthy, probabilities=np.where(here, values, healthy.probabilities))

    def slider(self, network: Network, dial: Dial) -> Number:
        help = f"How often {dial.node} is truly in this state. The other states make room."
        return Number("", 0, 1, step=0.01, percent=True, help=help)

    def heading(self, node: Node) -> str:
        name = node.called if len(node.called) <= _LONGEST_TITLE else node.name
        return f"{name} {'table' if node.parents else 'prior'}"

    def check(self, network: Network, dial: Dial, value: Value) -> None:
        states = network.discrete(dial.node).states
        if not isinstance(value, tuple) or len(value) != len(states):
            raise InputError(f"{dial.name} needs a probability for each of {', '.join(states)}.")
        if not all(0 <= p <= 1 for p in value):
            raise InputError(f"{dial.name} needs probabilities from 0 to 1.")
        normalised(value, dial.name)


def with_share(
    row: tuple[float, ...], state: int, share: float, allowed: Sequence[bool]
) -> tuple[float, ...]:
    """The row with P(state) = share, and the other states rescaled so that it sums to 1.

    If the others are all zero, those that are `allowed` get equal parts.
    """
    others = [p * (i != state) for i, p in enumerate(row)]
    if sum(others) < 1e-12:
        others = [float(free and i != state) for i, free in enumerate(allowed)]
    return tuple(
        share if i == state else p * (1 - share) / sum(others) for i, p in enumerate(others)
    )
