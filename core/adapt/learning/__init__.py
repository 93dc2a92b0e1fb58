"""Learns a network's parameters by expectation maximisation, with hidden nodes and blank cells."""

from dataclasses import dataclass, replace

import numpy as np

from core.adapt.learning.alignment import aligned
from core.adapt.learning.expectation import TrainingEvents, expect
from core.adapt.learning.parameters import maximised, random_start, smoothed, without_zeros
from core.adapt.network import Network
from core.errors import InputError
from core.progress import Job, stage

LEAST_EVENTS = 10
STARTS = 6
TRIAL_STEPS = 20
TRIAL_EVENTS = 2000
MOST_STEPS = 300
TOLERANCE = 1e-6
"""EM stops when a step gains less log likelihood than this per event."""
HEAD_START = 5.0
"""The log likelihood by which a random start must beat the network's own parameters."""


@dataclass(frozen=True)
class Learned:
    network: Network
    log_likelihoods: tuple[float, ...]
    """Per event, before and after each step from the chosen start."""
    converged: bool


def learn(network: Network, events: np.ndarray, seed: int, *, afresh: bool = False) -> Job[Learned]:
    """Fit to events (n, nodes) with NaN where unobserved. `afresh` tries random starts only.

    Hidden nodes keep the labels and the scale that they have in `network`.
    """
    events = events[~np.isnan(events).all(axis=1)]
    if len(events) < LEAST_EVENTS:
        raise InputError(f"Learning needs at least {LEAST_EVENTS} events, not {len(events)}.")
    data = TrainingEvents(network, events)
    given = network
    if (yield from stage(expect(given, data), 0, 0)).log_likelihood == -np.inf:
        given = without_zeros(network, data)
    start = given
    if afresh or data.hidden:
        rng = np.random.default_rng(seed)
        starts = [given] * (not afresh) + [random_start(given, data, rng) for _ in range(STARTS)]
        few = TrainingEvents(network, rng.permutation(events)[:TRIAL_EVENTS])
        start = yield from stage(_most_promising(starts, given, few), 0, 0.3)
    end = yield from stage(run_em(start, data, MOST_STEPS), 0.3, 1)
    fitted = yield from stage(aligned(end.network, given, data), 1, 1)
    expected = yield from stage(expect(fitted, data), 1, 1)
    return replace(end, network=smoothed(given, expected, data))


def _most_promising(starts: list[Network], given: Network, data: TrainingEvents) -> Job[Network]:
    """The likeliest network after a few EM steps from each start. EM finds only local maxima."""
    trials = []
    for i, start in enumerate(starts):
        share = i / len(starts), (i + 1) / len(starts)
        trial = yield from stage(run_em(start, data, TRIAL_STEPS), *share)
        score = trial.log_likelihoods[-1] * data.weights.sum() + HEAD_START * (start is given)
        trials.append((score, trial.network))
    return max(trials, key=lambda trial: trial[0])[1]


def run_em(network: Network, data: TrainingEvents, steps: int) -> Job[Learned]:
    """Plain EM from this network's parameters."""
    trace: list[float] = []
    while True:
        done = len(trace) / (steps + 1)
        expected = yield from stage(expect(network, data), done, done)
        trace.append(expected.log_likelihood / data.weights.sum())
        converged = len(trace) > 1 and trace[-1] - trace[-2] < TOLERANCE
        if converged or len(trace) > steps:
            return Learned(network, tuple(trace), converged)
        network = maximised(network, expected, data)
