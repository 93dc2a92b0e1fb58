"""The shift variables that extend a network, and their names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10, sqrt
from typing import Literal, TypeAlias

from core.adapt.network import Discrete, Gaussian, Network, Node, normalised
from core.errors import InputError

Value: TypeAlias = float | tuple[float, ...]
"""An offset, a factor on an sd, or one row of a table."""

OFFSET_SCALE = 1.5
"""An offset's default prior sd, in marginal sds of its node."""
NOISE_REACH = 5.0
"""The factor up to which a slider scales a node's noise."""
NOISE_LIMITS = (0.01, 100.0)
OFFSET_LIMIT = 1000
"""In prior sds."""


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
        return f"{self.node}.{self.kind}{_index(self.given)}"

    @property
    def symbol(self) -> str:
        if self.kind == "noise":
            return f"Δ{self.node} noise"
        short = len(self.node) == 1 and all(len(state) == 1 for state in self.given)
        return f"Δ{self.node}{''.join(self.given) if short else _index(self.given)}"

    @property
    def label(self) -> str:
        if self.given:
            return f"{self.node} given {', '.join(self.given)}"
        return f"{self.node} {self.kind}"


@dataclass(frozen=True)
class Dial:
    """What one slider, or one `--shift`, sets: an offset, a noise factor or a row of a table."""

    name: str
    shift: ShiftVariable
    row: int
    rest: Value
    """Its value when nothing has shifted."""


def _index(states: tuple[str, ...]) -> str:
    return f"[{','.join(states)}]" if states else ""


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
    """The one to offer first: a sensor's offset, or else an observed table with room to move."""

    def drawbacks(shift: ShiftVariable) -> tuple[bool, ...]:
        node = network[shift.node]
        rigid = isinstance(node, Discrete) and max(node.table[0]) == 1
        held = shift.name in network.fixed
        return held, shift.kind != "offset", rigid, not node.observed, bool(shift.given)

    return min(all_shifts(network).values(), key=drawbacks)


@lru_cache(maxsize=8)
def dials(network: Network) -> dict[str, Dial]:
    found = []
    for shift in all_shifts(network).values():
        node = network[shift.node]
        if isinstance(node, Discrete):
            for row, given in enumerate(network.rows(node)):
                found.append(Dial(shift.name + _index(given), shift, row, node.table[row]))
        else:
            found.append(Dial(shift.name, shift, shift.row, float(shift.kind == "noise")))
    return {dial.name: dial for dial in found}


def check_value(network: Network, name: str, value: Value) -> None:
    """Refuse a value that the dial of this name cannot take."""
    known = dials(network)
    if name not in known:
        near = [other for other in known if other.startswith(name.partition(".")[0] + ".")]
        examples = ", ".join((near or list(known))[:6])
        raise InputError(f"This network has no shift {name}. It has, for example, {examples}.")
    dial, node = known[name], network[known[name].shift.node]
    if isinstance(node, Discrete):
        if not isinstance(value, tuple) or len(value) != len(node.states):
            raise InputError(f"{name} needs a probability for each of {', '.join(node.states)}.")
        if not all(0 <= p <= 1 for p in value):
            raise InputError(f"{name} needs probabilities from 0 to 1.")
        normalised(value, name)
        return
    reach = OFFSET_LIMIT * offset_sd(network, node)
    low, high = NOISE_LIMITS if dial.shift.kind == "noise" else (-reach, reach)
    if isinstance(value, tuple) or not low <= value <= high:
        raise InputError(f"{name} needs one number from {low:g} to {high:g}.")


def with_share(
    row: tuple[float, ...], state: int, share: float, allowed: Sequence[bool]
) -> tuple[float, ...]:
    """A row of probabilities with one of them set. The other allowed states share the rest."""
    others = [p * (i != state) for i, p in enumerate(row)]
    if sum(others) < 1e-12:
        others = [float(free and i != state) for i, free in enumerate(allowed)]
    return tuple(
        share if i == state else p * (1 - share) / sum(others) for i, p in enumerate(others)
    )


def offset_sd(network: Network, node: Gaussian) -> float:
    return node.offset_sd or OFFSET_SCALE * marginals(network)[node.name][1]


def offset_reach(network: Network, node: Gaussian) -> float:
    """How far a slider moves an offset: about two prior sds, as a round number."""
    reach = 2 * offset_sd(network, node)
    half_digit = 10.0 ** floor(log10(reach)) / 2
    return ceil(reach / half_digit) * half_digit


@lru_cache(maxsize=8)
def marginals(network: Network) -> dict[str, tuple[float, float]]:
    """The mean and sd of each Gaussian node, which set the scale of its priors and its axes.

    A node's rows are weighted equally and taken as independent of its continuous parents. That is
    exact without discrete parents, and otherwise gives a rare state's values their due room.
    """
    mean: dict[str, float] = {}
    cov: dict[str, dict[str, float]] = {}
    for node in network.ordered:
        if isinstance(node, Discrete):
            continue
        parents = [parent.name for parent in network.continuous_parents(node)]
        rows = [dict(zip(parents, w, strict=True)) for w in node.weights or [()] * len(node.sd)]
        centres = [
            b + sum(w[p] * mean[p] for p in w) for b, w in zip(node.intercept, rows, strict=True)
        ]
        mean[node.name] = sum(centres) / len(rows)
        variances = [
            (centre - mean[node.name]) ** 2
            + sd**2
            + max(0, sum(w[p] * w[q] * cov[p][q] for p in w for q in w))
            for centre, sd, w in zip(centres, node.sd, rows, strict=True)
        ]
        pull = {p: sum(w[p] for w in rows) / len(rows) for p in parents}
        cov[node.name] = {other: sum(pull[p] * cov[p][other] for p in pull) for other in cov}
        for other, shared in list(cov[node.name].items()):
            cov[other][node.name] = shared
        cov[node.name][node.name] = sum(variances) / len(rows)
    return {name: (mean[name], sqrt(cov[name][name])) for name in mean}
