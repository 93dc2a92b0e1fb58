"""Inference with the shifts at known values, and the loss of a forecast."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.adapt.inference.extended import Compiled, Observability, compiled
from core.adapt.inference.update import Beliefs, Forecast, Update, target_rows
from core.adapt.network import Network
from core.adapt.network.shifts import all_shifts
from core.adapt.simulation.faults import dials
from core.adapt.simulation.sampling import Courses, simulate


@dataclass(frozen=True, eq=False)
class ShiftValues:
    """The value of every shift variable, in each of n events."""

    offsets: np.ndarray
    """(all offsets, n), in their nodes' units."""
    log_noise: np.ndarray
    """(G, n)"""
    cells: np.ndarray
    """(cells, n)"""

    @classmethod
    def at_rest(cls, network: Network, count: int) -> "ShiftValues":
        parts = unfixed(network)
        return cls(
            np.zeros((len(parts.linear.offsets), count)),
            np.zeros((len(parts.linear.nodes), count)),
            np.repeat(parts.tables.nominal[:, None], count, axis=1),
        )

    @classmethod
    def describing(cls, network: Network, courses: Courses, count: int) -> "ShiftValues":
        """The shift values equal to these faults. A fault without a shift variable is ignored."""
        found = cls.at_rest(network, count)
        for name, course in courses.items():
            kind, stored = found._stored(network, name)
            if kind == "table":
                course = course / course.sum(axis=1, keepdims=True)
            if kind:
                stored[:] = np.log(course) if kind == "noise" else course
        return found

    def simulate(self, network: Network, seed: int) -> np.ndarray:
        """Complete events (n, nodes), under the faults that these values describe."""
        places = {name: self._stored(network, name) for name in dials(network)}
        courses = {
            n: np.exp(v) if kind == "noise" else v for n, (kind, v) in places.items() if kind
        }
        return simulate(network, courses, self.cells.shape[1], seed)

    def beliefs(self, network: Network, events: np.ndarray | slice = slice(None)) -> Beliefs:
        offsets = self.offsets[:, events] / unfixed(network).linear.offset_sd[:, None]
        return Beliefs.certain(offsets, self.log_noise[:, events], self.cells[:, events])

    def _stored(self, network: Network, name: str) -> tuple[str, np.ndarray]:
        """The kind of a dial's shift variable ("" if none), and a writable view of its values."""
        dial, parts, variables = dials(network)[name], unfixed(network), all_shifts(network)
        if (variable := variables.get(name) or variables.get(dial.group)) is None:
            return "", np.empty(0)
        if variable.kind == "offset":
            return "offset", self.offsets[parts.linear.offsets.index(variable), :, None]
        if variable.kind == "noise":
            return "noise", self.log_noise[parts.linear.index[dial.node], :, None]
        width = len(network.discrete(dial.node).states)
        first = parts.tables.span(dial.node).start + (dial.row or 0) * width
        return "table", self.cells[first : first + width].T


@lru_cache(maxsize=8)
def unfixed(network: Network) -> Compiled:
    """The network compiled with all its shift variables, even those that it holds at zero."""
    return compiled(network.changed({"fixed": ()}))


def forecast_knowing(
    network: Network, values: ShiftValues, events: np.ndarray, observability: Observability
) -> Forecast:
    """P(target | event, shifts = values) for each of the events (n, nodes)."""
    parts = unfixed(network)
    groups: dict[bytes, list[int]] = {}
    for i, blanks in enumerate(np.isnan(events[:, parts.linear.columns])):
        groups.setdefault(blanks.tobytes(), []).append(i)
    found = [
        Update(
            parts,
            parts.plan(observability),
            values.beliefs(network, group),
            events[group],
            target_rows(parts),
        ).forecast()
        for group in map(np.array, groups.values())
    ]
    return Forecast.joined(found, np.argsort(np.concatenate(list(groups.values()))))


def losses(network: Network, forecast: Forecast, truth: np.ndarray) -> np.ndarray:
    """(n,): 1 for a wrong state, or the distance from a continuous target. NaN without a truth."""
    guess = guesses(network, forecast)
    if network.classifies:
        return np.where(np.isnan(truth), np.nan, guess != truth)
    return np.abs(guess - truth)


def guesses(network: Network, forecast: Forecast) -> np.ndarray:
    """(n,): the target's likeliest state or its mean."""
    first = forecast.target[:, 0]
    if network.classifies:
        return np.where(np.isnan(first), -1, forecast.target.argmax(axis=1))
    return first
