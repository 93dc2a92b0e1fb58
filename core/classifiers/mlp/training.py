"""Fits the neural network."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from core.classifiers.mlp.adam import Adam, rate_factor
from core.classifiers.mlp.network import Perceptron, log_loss
from core.progress import Job, Progress, stage
from core.streams import stream

_RATE = 0.03
_FULL_BATCH = 2500
"""Larger training sets are seen `_MINIBATCH` rows at a time."""
_MINIBATCH = 1024
_SMALL, _WIDE = 2000, 32


@dataclass(frozen=True)
class Schedule:
    hidden: int
    steps: int
    decay: float


def train(
    x: np.ndarray,
    y: np.ndarray,
    classes: int,
    settings: Schedule,
    tune: bool,
    seed: int,
    importance: np.ndarray | None = None,
) -> Job[Perceptron]:
    """The network fitted to rows x (n, d) and classes y, with sample weights `importance`."""
    weight = np.ones(len(y)) if importance is None else importance / importance.mean()
    if not classes:  # Squared errors are far smaller than log losses.
        settings, tune = replace(settings, decay=settings.decay / 100), False
    decays = _decays(len(x), x.shape[1], settings) if tune else [settings.decay]
    tuning = 0.6 if len(decays) > 1 else 0.0
    if tuning:
        settings = yield from stage(_tune(x, y, weight, classes, settings, decays, seed), 0, tuning)
    return (yield from stage(_descend(x, y, weight, classes, settings, seed), tuning, 1))


def _decays(rows: int, columns: int, settings: Schedule) -> list[float]:
    """The weight decays to try: the given one, n/1000 for few rows, and larger for wide data."""
    less = [rows / 1000] if rows < _SMALL else []
    more = [10 * settings.decay, 50 * settings.decay] if columns > _WIDE else []
    return [settings.decay, *less, *more] if rows >= 8 else [settings.decay]


def _tune(
    x: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    classes: int,
    settings: Schedule,
    decays: list[float],
    seed: int,
) -> Job[Schedule]:
    """The settings with the decay that has the lowest log loss on a held-out quarter."""
    held, rest = np.split(stream(seed, "hold-out").permutation(len(y)), [len(y) // 4])
    fitted = x[rest], y[rest], weight[rest]
    steps = settings.steps // 3 if x.shape[1] > _WIDE else settings.steps
    losses = []
    for index, decay in enumerate(decays):
        trial = replace(settings, decay=decay, steps=steps)
        job = _descend(*fitted, classes, trial, seed)
        network = yield from stage(job, index / len(decays), (index + 1) / len(decays))
        loss = log_loss(torch.from_numpy(network.logits(x[held])), torch.tensor(y[held]).long())
        losses.append(loss.numpy() @ weight[held])
    return replace(settings, decay=decays[np.argmin(losses)])


def _descend(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, classes: int, settings: Schedule, seed: int
) -> Job[Perceptron]:
    rng = stream(seed, "classifier")
    network = Perceptron.untrained(x, settings.hidden, classes, rng)
    yield Progress("Training the classifier", 0)
    truth = torch.tensor(np.eye(classes)[y, -network.outputs :] if classes else y[:, None]).float()
    shares = torch.tensor(weight / (len(y) if len(y) <= _FULL_BATCH else _MINIBATCH)).float()
    data = network.inputs(x), truth, shares[:, None]
    # Adam's step is the same for each weight, so more columns need a lower learning rate.
    rate = _RATE * min(1.0, (_WIDE / network.columns) ** 0.5)
    adam = Adam(network.weights)
    for step in range(settings.steps):
        if step % 10 == 0:
            yield Progress("Training the classifier", step / settings.steps)
        z, labels, weights = data
        if len(y) > _FULL_BATCH:
            rows = torch.from_numpy(rng.integers(len(y), size=_MINIBATCH))
            z, labels, weights = (part.index_select(0, rows) for part in data)
        gradient = network.gradient(z, labels, weights, adam.value.detach())
        adam.follow(gradient, rate * rate_factor(step, settings.steps), settings.decay / len(y))
    return replace(network, weights=adam.result())
