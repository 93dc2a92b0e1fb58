"""A Bayesian network of discrete and linear-Gaussian nodes, and its versioned file.

A node has one row of parameters for each joint state of its discrete parents. Rows run in the
order of `itertools.product`: the last parent changes fastest.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import fsum, prod
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, ValidationInfo, field_validator, model_validator

from core.documents import Format
from core.errors import InputError
from core.files import ASSETS
from core.settings import Settings

FORMAT = Format("network")
MAX_NODES = 200
MAX_STATES = 127
ROUNDING = 0.011
"""How far from 1 a row may sum: three entries of 0.33 are taken as thirds."""

Name = Annotated[str, Field(min_length=1)]
Real = Annotated[float, Field(ge=-1e12, le=1e12)]


def normalised(row: tuple[float, ...], owner: str) -> tuple[float, ...]:
    """The row scaled to sum to 1. Raises for a negative entry or a sum off by over `ROUNDING`."""
    total = fsum(row)
    if min(row, default=0) < 0 or abs(total - 1) > ROUNDING:
        listed = ", ".join(f"{p:g}" for p in row)
        raise InputError(f"The probabilities of {owner} must be 0 or more and sum to 1: {listed}.")
    return row if abs(total - 1) < 1e-12 else tuple(p / total for p in row)


def row_suffix(states: tuple[str, ...]) -> str:
    """The suffix that names the row of these parent states: "[a,b]", or "" without parents."""
    return f"[{','.join(states)}]" if states else ""


class BaseNode(Settings):
    name: Name
    title: str = ""
    """Its display name, such as "Sensor A"."""
    parents: tuple[str, ...] = ()
    observed: bool = False
    slice: Annotated[int, Field(ge=0, le=MAX_NODES)] = 0
    """Its time slice. Slices are drawn side by side."""

    @property
    def called(self) -> str:
        return self.title or self.name


class Discrete(BaseNode):
    kind: Literal["discrete"] = "discrete"
    states: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_STATES)]
    table: tuple[tuple[Real, ...], ...]
    """(rows, states)"""
    concentration: Annotated[float, Field(ge=0.1, le=1e6)] = 10.0
    """A shifted row is Dirichlet(concentration × row)."""
    free_zeros: bool = False
    """Whether a shift can make an impossible state possible."""

    @field_validator("table")
    @classmethod
    def _rows_sum_to_one(cls, table: tuple, info: ValidationInfo) -> tuple:
        return tuple(normalised(row, str(info.data.get("name"))) for row in table)


class Gaussian(BaseNode):
    """In each row, N(intercept + weights · continuous parents, sd²)."""

    kind: Literal["gaussian"] = "gaussian"
    intercept: tuple[Real, ...]
    """(rows,)"""
    weights: tuple[tuple[Real, ...], ...] = ()
    """(rows, continuous parents). Empty without continuous parents."""
    sd: tuple[Annotated[float, Field(ge=1e-9, le=1e12)], ...]
    """(rows,)"""
    offset_sd: Annotated[float, Field(ge=1e-9, le=1e12)] | None = None
    """An offset's prior sd. By default it scales with the node's marginal sd."""
    noise_sd: Annotated[float, Field(ge=0.01, le=2)] = 0.4
    """The prior sd of the logarithm of the factor on `sd`."""


Node: TypeAlias = Discrete | Gaussian


class Network(Settings):
    """Build one with `Network.parse`, which raises `InputError`. Nodes may come in any order."""

    name: str
    story: str = ""
    nodes: tuple[Annotated[Node, Field(discriminator="kind")], ...]
    target: str
    """The node whose prediction is scored."""
    fixed: tuple[str, ...] = ()
    """Shifts held at zero, such as "E.noise"."""

    @property
    def by_name(self) -> dict[str, Node]:
        return self._by_name

    @property
    def ordered(self) -> tuple[Node, ...]:
        """The nodes, parents first."""
        return self._ordered

    @property
    def classifies(self) -> bool:
        """Whether the target is discrete, so that errors are rates and not distances."""
        return isinstance(self[self.target], Discrete)

    # Private, or pydantic would list these caches among the fields.
    @cached_property
    def _hash(self) -> int:
        return hash((self.nodes, self.target, self.fixed))

    @cached_property
    def _by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def _ordered(self) -> tuple[Node, ...]:
        graph = TopologicalSorter({node.name: node.parents for node in self.nodes})
        return tuple(self.by_name[name] for name in graph.static_order())

    def __hash__(self) -> int:
        return self._hash

    def __getitem__(self, name: str) -> Node:
        return self.by_name[name]

    def discrete(self, name: str) -> Discrete:
        node = self[name]
        assert isinstance(node, Discrete)
        return node

    def gaussian(self, name: str) -> Gaussian:
        node = self[name]
        assert isinstance(node, Gaussian)
        return node

    def discrete_parents(self, node: Node) -> list[Discrete]:
        return [p for name in node.parents if isinstance(p := self[name], Discrete)]

    def continuous_parents(self, node: Node) -> list[Gaussian]:
        return [p for name in node.parents if isinstance(p := self[name], Gaussian)]

    def rows(self, node: Node) -> list[tuple[str, ...]]:
        """The states of the node's discrete parents in each of its rows."""
        return list(product(*(parent.states for parent in self.discrete_parents(node))))

    def ancestry(self, names: Iterable[str]) -> set[str]:
        """These nodes and all their ancestors."""
        found = set(names)
        for node in reversed(self.ordered):
            found.update(node.parents if node.name in found else ())
        return found

    def with_node(self, name: str, **changes: object) -> Self:
        """A validated copy in which one node has new values."""
        nodes = [{**dict(n), **changes} if n.name == name else n for n in self.nodes]
        return self.changed({"nodes": nodes})

    def observing(self, names: Iterable[str]) -> Self:
        """A copy in which exactly these nodes are observed."""
        seen = set(names)
        return self.changed(
            {"nodes": [{**dict(n), "observed": n.name in seen} for n in self.nodes]}
        )

    def to_json(self) -> bytes:
        return FORMAT.dump(self.model_dump(mode="json"), indent=1)

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        return cls.parse(FORMAT.load(content))

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if not 1 <= len(self.nodes) <= MAX_NODES:
            raise InputError(f"A network has 1 to {MAX_NODES} nodes, not {len(self.nodes)}.")
        _refuse_repeats([node.name for node in self.nodes], "The network has two nodes")
        for node in self.nodes:
            self._check_parents(node)
            self._check_shape(node)
        try:
            _ = self.ordered
        except CycleError as error:
            raise InputError(f"The arrows form a cycle: {' → '.join(error.args[1])}.") from None
        if self.target not in self.by_name:
            raise InputError(f"The target {self.target} is not a node.")
        return self

    def _check_parents(self, node: Node) -> None:
        _refuse_repeats(node.parents, f"{node.name} has two parents")
        for parent in node.parents:
            if parent not in self.by_name:
                raise InputError(f"{node.name} has the parent {parent}, which is not a node.")
        if isinstance(node, Discrete) and (found := self.continuous_parents(node)):
            raise InputError(
                f"{node.name} is discrete, so it cannot have the continuous parent {found[0].name}."
            )

    def _check_shape(self, node: Node) -> None:
        rows = prod(len(parent.states) for parent in self.discrete_parents(node))
        if isinstance(node, Discrete):
            _refuse_repeats(node.states, f"{node.name} has two states")
            _check_rows(node.name, "table", node.table, rows, len(node.states))
            return
        _check_rows(node.name, "intercept", [(value,) for value in node.intercept], rows, 1)
        _check_rows(node.name, "sd", [(value,) for value in node.sd], rows, 1)
        if (width := len(self.continuous_parents(node))) or node.weights:
            _check_rows(node.name, "weights", node.weights, rows, width)


def _refuse_repeats(names: Iterable[str], complaint: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{complaint} named {name}.")


def _check_rows(node: str, field: str, values: Iterable[tuple], rows: int, width: int) -> None:
    widths = [len(row) for row in values]
    if len(widths) != rows:
        raise InputError(f"The {field} of {node} needs {rows} rows, not {len(widths)}.")
    if set(widths) != {width}:
        raise InputError(f"Each row of the {field} of {node} needs {width} entries.")


def shipped_names() -> list[str]:
    """The networks that come with the app, the paper's first."""
    names = (path.stem for path in (ASSETS / "networks").glob("*.json"))
    return sorted(names, key=lambda name: (name != "paper", name))


@cache
def shipped(name: str = "paper") -> Network:
    if name not in shipped_names():
        raise InputError(f"There is no network {name!r}; try {', '.join(shipped_names())}.")
    return Network.from_json((ASSETS / "networks" / f"{name}.json").read_bytes())
