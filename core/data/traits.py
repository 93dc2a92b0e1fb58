"""What a model relies on, and two reasons to distrust it: it guesses, or a column leaks."""

import numpy as np

from core.classifiers.model import Model
from core.data.encoding import Feature
from core.data.reading.table import Column
from core.data.settings import Criterion
from core.estimation.metrics import Loss
from core.progress import Job, Progress
from core.settings import Settings

RELIED_ON = 0.15
"""The least reliance at which the model is said to rely on a column."""
_SHUFFLED_CELLS = 200_000_000
_LEAKING = 0.04
"""A column leaks if it alone leaves no more than this share of a guess's mistakes."""
_FEWEST_MISTAKES = 10


class Traits(Settings):
    reliance: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    """By column: how far shuffling it moves the model's probabilities, where the most is 1."""
    leak: str = ""
    """A column that gives the label away."""
    guesses: bool = False
    """Whether the model is no better than guessing."""
    doubts: tuple[float, ...] = ()
    """The inner deciles of the referees' doubt on the held-out rows."""
    criterion: Criterion = Criterion()
    """What counted as harm when the monitor was saved."""

    def relies_on(self, name: str) -> bool | None:
        return self.reliance[name] >= RELIED_ON if name in self.reliance else None


def reliance(model: Model, features: tuple[Feature, ...], x: np.ndarray) -> Job[dict[str, float]]:
    """`Traits.reliance`, on held-out rows in random order."""
    x = x[: int(np.clip(_SHUFFLED_CELLS // (len(features) * x.shape[1]), 50, 1000))].copy()
    usual, moves, start = model.probabilities(x), {}, 0
    for done, feature in enumerate(features):
        yield Progress("Weighing the columns", done / len(features))
        block = slice(start, start := start + feature.width)
        own, x[:, block] = x[:, block].copy(), np.roll(x[:, block], 1, axis=0)
        moves[feature.name] = float(np.abs(model.probabilities(x) - usual).mean())
        x[:, block] = own
    most = max(*moves.values(), 1e-9)
    return {name: round(move / most, 3) for name, move in moves.items()}


def leaks(taught: Column, y: np.ndarray, tested: Column, truth: np.ndarray) -> bool:
    """Whether the usual class of the nearest value in one column almost always gives the label."""
    guessed = len(truth) - np.bincount(truth).max()
    if guessed < _FEWEST_MISTAKES:
        return False
    known, asked = (np.nan_to_num(c.values, nan=np.finfo(float).min) for c in (taught, tested))
    values, places = np.unique(known, return_inverse=True)
    votes = np.zeros((len(values), y.max() + 1))
    np.add.at(votes, (places, y), 1)
    nearest = np.searchsorted(values[:-1] / 2 + values[1:] / 2, asked)
    return bool((votes.argmax(1)[nearest] != truth).sum() <= _LEAKING * guessed)


def no_better(model: Loss, guess: float) -> bool:
    """Whether the model's loss is within 5% of a guess's, or not below it at the 5% level."""
    return model.value >= guess - max(0.05 * guess, 1.645 * model.noise)
