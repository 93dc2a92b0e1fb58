"""A network extended with its shift variables, compiled for one kind of event stream.

Events are arrays (..., nodes) in the network's order: a reading, a state's position, or NaN.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import betaln

from core.adapt.inference.discrete import Tables
from core.adapt.inference.elimination import Plan
from core.adapt.inference.gaussian import Linear, Selection, require_work
from core.adapt.inference.ridges import null_directions
from core.adapt.network import Network
from core.adapt.network.shifts import all_shifts
from core.adapt.settings import Assumptions

SHIFT_RATE = (0.3, 1.2)
"""Under the sparse prior, shifts are on at a shared rate with this Beta distribution."""
MAX_PATTERNS = 16
PATTERN_CELLS = 2048
"""Fewer patterns of blank readings are kept if their statistics would exceed this."""
MAX_WORK = 2**23
"""For one event and all particles. A large network gets fewer, so that no step takes long."""
TABLE_SURCHARGE = 8
"""The extra cost of a table's cell, which every MCMC move samples and scores."""
FEWEST_PARTICLES = 8
LIGHT_WORK = 4000
"""For one particle. A network that needs more gets that share of the particles, to stay live."""
REDRAWN_EVENTS = 128
REDRAWN_CELLS = 6000
"""Networks that are costly to eliminate redraw fewer events in a move."""


@dataclass(frozen=True)
class Observability:
    """Which nodes are observed in a stream's events."""

    patterns: tuple[frozenset[str], ...]
    """The sets of nodes observed together, commonest first."""

    @classmethod
    def of(cls, network: Network, events: np.ndarray | None = None) -> "Observability":
        """The patterns in `events` (n, nodes), or without any, the network's observed nodes."""
        if events is None or not len(events):
            return cls((frozenset(node.name for node in network.nodes if node.observed),))
        names = np.array([node.name for node in network.nodes], object)
        seen, counts = np.unique(np.packbits(~np.isnan(events), axis=1), axis=0, return_counts=True)
        masks = np.unpackbits(seen[np.argsort(-counts, kind="stable")], axis=1, count=len(names))
        common, rare = masks[: 16 * MAX_PATTERNS] > 0, masks[16 * MAX_PATTERNS :] > 0
        extremes = [rare.any(axis=0), rare.all(axis=0)] if len(rare) else []
        return cls(tuple(frozenset(names[mask]) for mask in [*common, *extremes]))

    @property
    def ever(self) -> frozenset[str]:
        return frozenset.union(*self.patterns)

    @property
    def always(self) -> frozenset[str]:
        return frozenset.intersection(*self.patterns)


class Compiled:
    """A network as arrays: its discrete `tables`, its Gaussian part `linear`, and its shifts."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.tables = Tables(network)
        self.linear = Linear(network, self.tables)
        self.shifts = [*self.linear.offsets, *self.linear.noises, *self.tables.shifts]
        """The free shifts, in the order of a particle's flags."""
        offsets, gaussian = len(self.linear.offsets), len(self.shifts) - len(self.tables.shifts)
        self.offset_flags, self.noise_flags = slice(offsets), slice(offsets, gaussian)
        self.table_flags = slice(gaussian, None)
        self.view = lru_cache(maxsize=32)(self.linear.view)
        self.plan = lru_cache(maxsize=8)(self._plan)

    def _plan(self, observability: Observability) -> Plan:
        index, ever, always = self.tables.index, observability.ever, observability.always
        target = index.get(self.network.target)
        hidden = {v for name, v in index.items() if name not in always or v == target}
        hidden.update(self.linear.switches)
        findings = {v for name, v in index.items() if name in ever and v in hidden}
        return Plan(self.tables, hidden, findings, self.linear.switches, target)

    def states(self, events: np.ndarray) -> np.ndarray:
        """(T, B, nodes) -> (D, T, B), with −1 where unobserved."""
        return np.fmax(events[..., self.tables.columns], -1).astype(int).transpose(2, 0, 1)

    def readings(self, events: np.ndarray) -> np.ndarray:
        """(..., nodes) -> (..., G), measured from the marginal means."""
        return events[..., self.linear.columns] - self.linear.centre


compiled = lru_cache(maxsize=8)(Compiled)


class ExtendedNetwork:
    """The filter's model: a compiled network, the prior over shifts, and an elimination plan."""

    def __init__(
        self, network: Network, assumptions: Assumptions, observability: Observability
    ) -> None:
        if assumptions.prior == "none":
            network = network.changed({"fixed": tuple(all_shifts(network))})
        self.parts = parts = compiled(network)
        self.observability = observability
        self.sparse = assumptions.prior == "sparse"
        self.hazard = assumptions.hazard if parts.shifts else 0.0
        self.plan = parts.plan(observability)
        self.redrawn = min(REDRAWN_EVENTS, max(4, REDRAWN_CELLS // max(self.plan.size, 1)))
        work = self._work() if parts.shifts else 0
        self.affordable = max(FEWEST_PARTICLES, MAX_WORK // work) if work else 1
        share = max(FEWEST_PARTICLES, assumptions.particles * LIGHT_WORK // max(work, LIGHT_WORK))
        self.particles = min(share, self.affordable)

        self.visible = [g for name, g in parts.linear.index.items() if name in observability.ever]
        self.patterns = self._kept_patterns()
        """(Q, visible): which readings each set of statistics covers."""

        informed = network.ancestry(observability.ever)
        self.learns = np.array([node.name in informed for node in parts.tables.nodes], float)
        """(D,): 0 for a table that no observation depends on. It keeps its prior exactly."""
        self.latent = [
            v
            for name, v in parts.tables.index.items()
            if name in informed - observability.ever and parts.tables.sizes[v] > 1
        ]
        """The discrete nodes whose states could be relabelled."""

    @cached_property
    def contexts(self) -> Selection:
        """The visible nodes for each pattern and switch state."""
        return self.parts.linear.view(self.visible, self.patterns)

    @cached_property
    def ridges(self) -> np.ndarray:
        """(ridges, X): the unidentifiable directions, in which offsets change no observed node."""
        effect = self.parts.linear.effect[:, self.visible]
        return null_directions(np.concatenate(list(effect)))

    def log_prior(self, on: np.ndarray, rate: tuple[float, float] = SHIFT_RATE) -> np.ndarray:
        """log B(a + k, b + n − k) − log B(a, b) for each column of n flags, of which k are on.

        That is the sparse prior, with its rate ~ Beta(a, b) and any other flags summed out.
        """
        a, b = rate
        count = np.arange(len(on) + 1)
        return (betaln(a + count, b + len(on) - count) - betaln(a, b))[on.sum(axis=0)]

    def pattern_of(self, readings: np.ndarray) -> np.ndarray:
        """(..., G) -> (..., Q), one-hot, or all False for a pattern too rare to be kept."""
        return (np.isnan(readings[..., None, self.visible]) != self.patterns).all(axis=-1)

    def _kept_patterns(self) -> np.ndarray:
        linear = self.parts.linear
        names = [linear.nodes[g].name for g in self.visible]
        found = dict.fromkeys(
            tuple(name in seen for name in names) for seen in self.observability.patterns
        )
        cells = len(linear.base) * (len(names) + 1) ** 2
        room = max(1, min(MAX_PATTERNS, PATTERN_CELLS // cells))
        # Rarer patterns are completed by sampling, so the complete one is always kept.
        kept = list(dict.fromkeys([(True,) * len(names), *found]))[:room]
        return np.array(kept, bool).reshape(len(kept), len(names))

    def _work(self) -> int:
        """The steps of one event for one particle, with its part of a move."""
        each = self.plan.size + len(self.parts.tables.nominal) + self.parts.linear.work
        require_work(each)
        moving = self.redrawn * self.plan.size // 3
        return each + moving + TABLE_SURCHARGE * len(self.parts.tables.nominal)


extend = lru_cache(maxsize=8)(ExtendedNetwork)
