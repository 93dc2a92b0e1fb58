"""The shift variables that extend a network, and their names."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from core.adapt.network import Discrete, Network, Node, row_suffix


@dataclass(frozen=True)
class ShiftVariable:
    """One Δ variable."""

    node: str
    kind: Literal["offset", "noise", "table"]
    row: int = 0
    given: tuple[str, ...] = ()
    """The states of the discrete parents in an offset's row."""

    @property
    def name(self) -> str:
        return f"{self.node}.{self.kind}{row_suffix(self.given)}"

    @property
    def symbol(self) -> str:
        if self.kind == "noise":
            return f"Δ{self.node} noise"
        short = len(self.node) == 1 and all(len(state) == 1 for state in self.given)
        return f"Δ{self.node}{''.join(self.given) if short else row_suffix(self.given)}"

    @property
    def label(self) -> str:
        if self.given:
            return f"{self.node} given {', '.join(self.given)}"
        return f"{self.node} {self.kind}"


def shifts_of(network: Network, node: Node) -> list[ShiftVariable]:
    if isinstance(node, Discrete):
        return [ShiftVariable(node.name, "table")]
    rows = enumerate(network.rows(node))
    return [
        *(ShiftVariable(node.name, "offset", *row) for row in rows),
        ShiftVariable(node.name, "noise"),
    ]


@lru_cache(maxsize=8)
def all_shifts(network: Network) -> dict[str, ShiftVariable]:
    """Every shift variable by name, including those that the model holds at zero."""
    return {shift.name: shift for node in network.nodes for shift in shifts_of(network, node)}


def free_shifts(network: Network) -> list[ShiftVariable]:
    return [shift for name, shift in all_shifts(network).items() if name not in network.fixed]


def first_shift(network: Network) -> ShiftVariable:
    """The shift to show by default: a sensor's offset, or else an observed, uncertain table."""

    def drawbacks(shift: ShiftVariable) -> tuple[bool, ...]:
        node = network[shift.node]
        rigid = isinstance(node, Discrete) and max(node.table[0]) == 1
        held = shift.name in network.fixed
        return held, shift.kind != "offset", rigid, not node.observed, bool(shift.given)

    return min(all_shifts(network).values(), key=drawbacks)
