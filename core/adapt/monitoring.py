"""D-PDDM on a network's events, watching a classifier that was trained on unshifted ones."""

from dataclasses import dataclass

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.network.scales import marginals
from core.adapt.playback.observed import observability_of
from core.adapt.settings import Recording, Stream
from core.adapt.simulation.sampling import column, conceal, sample
from core.adapt.simulation.timeline import events_of, recorded
from core.caching import cached_job
from core.classifiers.mlp import Mlp
from core.errors import InputError
from core.monitoring.deployment import Deployment, deploy, train
from core.monitoring.monitor import POOL_SIZE, Batch
from core.monitoring.settings import Search
from core.progress import Job, stage

TRAINING_EVENTS = 2000
WINDOW = 25
"""The events in each batch that is tested."""
ALPHA = 0.05
MOST_TESTS = 120


@dataclass(frozen=True, eq=False)
class Watch:
    """D-PDDM's results on successive windows of a stream."""

    ends: np.ndarray
    """The last event of each batch."""
    p_values: np.ndarray
    errors: np.ndarray
    """The classifier's error rate in each batch. NaN without labels, or for a continuous target."""


def watch(stream: Stream, stop: int) -> Job[Watch]:
    """D-PDDM's tests of sliding windows up to event `stop`, at most `MOST_TESTS` of them."""
    yield from stage(_deployment(stream.network, stream.recording, stream.seed), 0, 0.7)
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
    deployment = yield from _deployment(network, stream.recording, stream.seed)
    _, complete = events_of(stream, end - WINDOW, end)
    x = _features(network, stream.recording, complete)
    verdict = yield from deployment.with_rivals.test(
        Batch(x), np.random.default_rng([stream.seed, 5, end])
    )
    truth = complete[:, column(network, network.target)]
    labelled = ~np.isnan(truth) & network.classifies
    wrong = (deployment.model.predict(x) != truth)[labelled]
    return verdict.p_value, float(wrong.mean()) if len(wrong) else np.nan


@cached_job(2)
def _deployment(network: Network, recording: Recording | None, seed: int) -> Job[Deployment]:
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
    reference = yield from stage(train(Mlp(), x, y.astype(int), classes, pool, seed), 0, 0.6)
    return (yield from stage(deploy(reference, Search()), 0.6, 1))


def _features(network: Network, recording: Recording | None, complete: np.ndarray) -> np.ndarray:
    """The classifier's inputs: states one-hot, readings standardised, and missing values 0."""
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
