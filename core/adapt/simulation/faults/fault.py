"""The interface of a fault: a change to how the simulator samples one node."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from core.adapt.network import Network, Node, row_suffix
from core.errors import InputError
from core.settings import Number

Value: TypeAlias = float | tuple[float, ...]
"""A dial's value: one number, or a probability for each state."""


@dataclass(frozen=True, eq=False)
class Readings:
    """A Gaussian node in n events. Its values are mean + noise."""

    rows: np.ndarray
    """(n,): the row of parameters that its discrete parents select."""
    mean: np.ndarray
    noise: np.ndarray
    events: np.ndarray
    """(n,): their numbers."""
    scale: tuple[float, float]
    """The node's marginal mean and standard deviation."""
    sd: np.ndarray
    draws: Callable[[int], np.ndarray]
    """The standard normal numbers behind `noise`, after those of this many earlier events."""
    misread: np.ndarray | None = None
    """What a faulty sensor reports instead of the values. The node's children never see it."""

    @property
    def reported(self) -> np.ndarray:
        return self.mean + self.noise if self.misread is None else self.misread


@dataclass(frozen=True, eq=False)
class Chances:
    """A discrete node in n events, before its states are drawn."""

    rows: np.ndarray
    probabilities: np.ndarray
    """(n, states)"""


@dataclass(frozen=True)
class Dial:
    """What one slider, or one `--shift`, sets: the size of one fault at one node."""

    node: str
    fault: str
    rest: Value
    """Its value when the node is healthy."""
    row: int | None = None
    """The one row of the node's parameters that it acts on, if not all."""
    given: tuple[str, ...] = ()
    """The states of the discrete parents in that row."""

    @property
    def group(self) -> str:
        """Its name without the row."""
        return f"{self.node}.{self.fault}"

    @property
    def name(self) -> str:
        return self.group + row_suffix(self.given)


class Fault(ABC):
    name: ClassVar[str]
    is_a_rate: ClassVar = False
    """If so, `apply` gets the dial's value times the events for which it has been set."""

    @abstractmethod
    def dials(self, network: Network, node: Node) -> list[Dial]:
        """Empty for a node that cannot have this fault."""

    @abstractmethod
    def apply(self, healthy: Any, dial: Dial, values: np.ndarray) -> Readings | Chances:
        """The faulty `Readings` or `Chances`, for dial values (n, 1) or (n, states)."""

    @abstractmethod
    def slider(self, network: Network, dial: Dial) -> Number:
        """The slider's label and range. A dial of probabilities uses it once for each state."""

    def heading(self, node: Node) -> str:
        """The title of the collapsed section for the sliders, or "" for the main section."""
        return self.name.capitalize()

    def limits(self, network: Network, dial: Dial) -> tuple[float, float]:
        """The least and the most that a file or a command may set."""
        slider = self.slider(network, dial)
        return slider.low, slider.high

    def check(self, network: Network, dial: Dial, value: Value) -> None:
        """Raises if the dial cannot take the value."""
        low, high = self.limits(network, dial)
        if isinstance(value, tuple) or not low <= value <= high:
            raise InputError(f"{dial.name} needs one number from {low:g} to {high:g}.")
