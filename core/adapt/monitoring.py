"""D-PDDM on a network's events, watching a classifier that was trained on unshifted ones."""

from dataclasses import dataclass

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.network.shifts import marginals
from core.adapt.settings import Recording, Stream
from core.adapt.simulation.sampling import column, conceal, sample
from core.adapt.simulation.timeline import events_of, observability_of, recorded
from core.caching import cached_job
from core.classifiers.mlp.training import train
from core.detect.settings import Search, Training
from core.errors import InputError
from core.monitoring.dpddm import POOL_SIZE, Monitor, fit_monitor
from core.progress import Job, stage

TRAINING_EVENTS = 2000
WINDOW = 25
"""The events in each batch that is tested."""
ALPHA = 0.05
MOST_TESTS = 120


@dataclass(frozen=True, eq=False)
class Watch:
    ends: np.ndarray
    """The last event of each batch."""
    p_values: np.ndarray
    errors: np.ndarray
    """The classifier's, in each batch. NaN without labels, or for a continuous target."""


def watch(stream: Stream, stop: int) -> Job[Watch]:
    """Tests on sliding windows. A long stream is tested less often."""
    yield from stage(_monitor(stream.network, stream.recording, stream.seed), 0, 0.7)
    stride = 5
    while stop > stride * MOST_TESTS:
        stride *= 2
    ends, found = np.arange(WINDOW, stop + 1, stride), []
    for end in ends.tolist():
        done = 0.7 + 0.3 * end / stop
        found.append((yield from stage(_test(stream.until(end), end), done, done)))
    return Watch(ends, *np.array(found).reshape(-1, 2).T)


@cached_job(4 * MOST_TESTS)
def _test(stream: Stream, end: int) -> Job[tuple[float, float]]:
    network = stream.network
    monitor = yield from _monitor(network, stream.recording, stream.seed)
    _, complete = events_of(stream, end - WINDOW, end)
    x = _features(network, stream.recording, complete)
    verdict = yield from monitor.test(x, np.random.default_rng([stream.seed, 5, end]))
    truth = complete[:, column(network, network.target)]
    labelled = ~np.isnan(truth) & network.classifies
    wrong = (monitor.rivals.network.predict(x) != truth)[labelled]
    return verdict.p_value, float(wrong.mean()) if len(wrong) else np.nan


@cached_job(2)
def _monitor(network: Network, recording: Recording | None, seed: int) -> Job[Monitor]:
    complete = sample(network, TRAINING_EVENTS + POOL_SIZE, seed + 2**31)
    target, y = network[network.target], complete[:TRAINING_EVENTS, column(network, network.target)]
    # A continuous target is classified as above or below its median.
    classes, y = (len(target.states), y) if isinstance(target, Discrete) else (2, y > np.median(y))
    if len(np.unique(y)) < 2:
        raise InputError(
            f"{target.name} almost never varies, so no classifier can be trained on it."
        )
    if recording:
        # The user's blanks are not a shift, so the classifier trains on the same ones.
        rows = np.random.default_rng([seed, 6]).integers(recording.length, size=len(complete))
        complete = np.where(np.isnan(recorded(network, recording)[rows]), np.nan, complete)
    x, pool = np.split(_features(network, recording, complete), [TRAINING_EVENTS])
    classifier = yield from stage(train(x, y.astype(int), classes, Training(), seed), 0, 0.6)
    return (
        yield from stage(fit_monitor(classifier, x, y.astype(int), pool, Search(), seed), 0.6, 1)
    )


def _features(network: Network, recording: Recording | None, complete: np.ndarray) -> np.ndarray:
    """States one-hot and readings standardised. A blank is all zeros."""
    shown, found = observability_of(network, recording).ever - {network.target}, []
    for node, values in zip(network.nodes, conceal(network, complete).T, strict=True):
        if node.name not in shown:
            continue
        if isinstance(node, Discrete):
            found.append(values[:, None] == np.arange(len(node.states)))
        else:
            mean, sd = marginals(network)[node.name]
            found.append(np.nan_to_num((values[:, None] - mean) / sd))
    if not found:
        raise InputError("D-PDDM needs an observed node other than the target.")
    return np.hstack(found, dtype=float)
