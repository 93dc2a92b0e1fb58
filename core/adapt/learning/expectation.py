"""The E step: expected sufficient statistics, from exact posteriors of the unobserved nodes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.adapt.inference.extended import Compiled, Observability
from core.adapt.inference.gaussian import Linear
from core.adapt.inference.update import switch_likelihood
from core.adapt.network import Network
from core.adapt.network.scales import marginals
from core.progress import Job, Progress

BATCH_CELLS = 2**19
"""About how many numbers a batch of events may take, so that each is a short step."""


class TrainingEvents:
    """Distinct events in batches, with those that lack the same readings together."""

    def __init__(self, network: Network, events: np.ndarray) -> None:
        parts, seen = Compiled(network), ~np.isnan(events)
        names = np.array(list(network.by_name), object)
        observability = Observability(
            (frozenset(names[seen.any(axis=0)]), frozenset(names[seen.all(axis=0)]))
        )
        self.plan = parts.plan(observability)
        self.informed = network.ancestry(observability.ever)
        """The observed nodes and their ancestors. The likelihood depends on no others."""
        self.hidden = self.informed - observability.ever
        self.scales = dict(marginals(network))
        """Each Gaussian node's mean and sd: those of its readings, if they vary."""
        for name, column in zip(names, events.T, strict=True):
            if name in observability.ever and name in self.scales and np.nanstd(column) > 1e-8:
                self.scales[name] = float(np.nanmean(column)), float(np.nanstd(column))

        events = np.ascontiguousarray(events, float)
        blanks = np.isnan(events[:, parts.linear.columns])
        _, first, counts = _distinct(np.hstack([blanks.view(np.uint8), events.view(np.uint8)]))
        self.weights = counts.astype(float)
        each = self.plan.size + len(parts.tables.nominal) + parts.linear.mix.size
        cuts = range(size := max(1, BATCH_CELLS // each), len(first), size)
        self.batches = [
            EventBatch(part, weights, *_patterns(~np.isnan(part[:, parts.linear.columns])))
            for part, weights in zip(
                np.split(events[first], cuts), np.split(self.weights, cuts), strict=True
            )
        ]


@dataclass(frozen=True, eq=False)
class EventBatch:
    events: np.ndarray
    """(B, nodes)"""
    weights: np.ndarray
    """(B,): how often each occurred."""
    patterns: np.ndarray
    """(P, G): which readings are there."""
    pattern_of: np.ndarray
    """(B,)"""


@dataclass(frozen=True, eq=False)
class BatchPosterior:
    """One batch's posterior, with C switch states and G Gaussian nodes less their means."""

    batch: EventBatch
    log_evidence: np.ndarray
    """(B,)"""
    counts: np.ndarray
    """(cells,)"""
    states: dict[int, np.ndarray]
    """(states, B) for each hidden discrete node."""
    switches: np.ndarray
    """(C, B)"""
    mean: np.ndarray
    """(C, B, G)"""
    cov: np.ndarray
    """(C, P, G, G)"""

    def moments(self) -> np.ndarray:
        """(C, G + 1, G + 1): the expected sum of z zᵀ in each switch state, for z = (values, 1)."""
        weight = self.switches * self.batch.weights
        z = np.concatenate([self.mean, np.ones((*weight.shape, 1))], axis=2)
        moments = (z * weight[..., None]).swapaxes(1, 2) @ z
        by_pattern = [np.bincount(self.batch.pattern_of, row) for row in weight]
        moments[:, :-1, :-1] += np.einsum("cp,cpij->cij", by_pattern, self.cov)
        return moments


@dataclass(frozen=True, eq=False)
class Expected:
    parts: Compiled
    log_likelihood: float
    counts: np.ndarray
    moments: np.ndarray


def expect(network: Network, data: TrainingEvents) -> Job[Expected]:
    parts = Compiled(network)
    log_likelihood, counts, moments = 0.0, np.zeros(1), np.zeros(1)
    for posterior in posteriors(parts, data):
        log_likelihood += float(posterior.log_evidence @ posterior.batch.weights)
        counts, moments = counts + posterior.counts, moments + posterior.moments()
        yield Progress("Learning the parameters", 0)
    return Expected(parts, log_likelihood, counts, moments)


def posteriors(parts: Compiled, data: TrainingEvents) -> Iterator[BatchPosterior]:
    plan, cells = data.plan, parts.tables.nominal[:, None, None]
    for batch in data.batches:
        log_density, mean, cov = _conditioned(parts.linear, parts.readings(batch.events), batch)
        states = parts.states(batch.events[None])
        link, scale = switch_likelihood(parts, log_density[:, None, :, None], states)
        products, log_evidence = plan.eliminate(cells, states, link)
        counts = plan.expected_counts(products, states[:, 0], batch.weights)
        yield BatchPosterior(
            batch, log_evidence + scale, counts, *plan.marginals(products), mean, cov
        )


def _conditioned(
    linear: Linear, readings: np.ndarray, batch: EventBatch
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In each switch state: the readings' log density, and all nodes' mean and covariance.

    A missing reading is replaced by 0 from an independent N(0, 1), so that shapes stay the same.
    """
    prior = ((linear.mix * linear.variance[:, None]) @ linear.mix.swapaxes(1, 2))[:, None]
    seen, of = batch.patterns, batch.pattern_of
    cross = prior * seen[..., None]
    lower = np.linalg.cholesky(cross * seen[:, None] + np.eye(seen.shape[1]) * ~seen[:, None])
    whitener = np.linalg.inv(lower)
    gain = whitener @ cross
    white = np.nan_to_num(readings - linear.base[:, None])[..., None, :] @ whitener.mT[:, of]
    log_scale = np.log(np.linalg.diagonal(lower)).sum(axis=2) + seen.sum(1) * np.log(2 * np.pi) / 2
    log_density = -0.5 * np.square(white).sum(axis=(2, 3)) - log_scale[:, of]
    return (
        log_density,
        linear.base[:, None] + (white @ gain[:, of])[:, :, 0],
        prior - gain.mT @ gain,
    )


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows, their first indices and counts. Far quicker than `np.unique(axis=0)`."""
    records = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel()
    return np.unique(records, return_index=True, return_counts=True)


def _patterns(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of sorted masks (B, G), and which of them each row is."""
    new = np.append(True, (seen[1:] != seen[:-1]).any(axis=1))
    return seen[new], new.cumsum() - 1
