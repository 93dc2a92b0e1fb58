"""The model's predictions on the current rows, and its rivals' disagreement with them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers.model import Rivals
from core.data.encoding import encode
from core.data.labels import UNLABELLED
from core.data.model import About, Errors, chunks, encoded
from core.data.pairs import Rows
from core.data.settings import MAX_TESTED
from core.monitoring.deployment import Deployment
from core.monitoring.monitor import Batch
from core.progress import Job, Progress, stage
from core.streams import stream


@dataclass(frozen=True, eq=False)
class Scored(Bulky):
    rows: Rows
    truth: np.ndarray
    """(rows,): class indices, as `Classes.of` returns them. A regression has none."""
    predicted: np.ndarray
    """(rows,): the predicted class."""
    sample: np.ndarray
    """Indices into `rows` in random order, so that the first m are a random batch."""
    x: np.ndarray
    """(sample, width): the feature matrix."""
    disagreement: np.ndarray
    """(sample, rivals): 1 where a rival's prediction differs from the model's."""

    @property
    def batch(self) -> Batch:
        return Batch(self.x, self.disagreement)

    @cached_property
    def errors(self) -> Errors | None:
        return Errors.of(self.predicted, self.truth)

    @cached_property
    def disputed(self) -> np.ndarray:
        """(sample,): the share of rivals that contradict the classifier."""
        return self.disagreement.mean(1)


def score_rows(about: About, deployment: Deployment, rows: Rows, seed: int) -> Job[Scored]:
    return _scored(about, deployment.fixed.rivals, rows, seed)


@cached_job(3)
def _scored(about: About, rivals: Rivals, rows: Rows, seed: int) -> Job[Scored]:
    features, truth = about.features, about.classes.of(rows.table)[rows.places]
    sample = stream(seed, "current rows").permutation(len(rows))[:MAX_TESTED]
    x = yield from encoded(features, rows, sample)
    disagreement = yield from stage(rivals.disagreement(x), 0, 0.8)
    if about.own and not about.as_number and rows.table.find(about.own.prediction):
        predicted = about.own.outputs(rows.table, rows.places, about.classes).predicted
    else:
        predicted = yield from stage(predictions(rivals.model.predict, about, rows), 0.8, 1)
        if about.own or about.as_number:  # A stand-in's mistakes are not the model's.
            truth = np.full(len(rows), UNLABELLED)
    return Scored(rows, truth, predicted, sample, x, disagreement)


def predictions(
    predict: Callable[[np.ndarray], np.ndarray], about: About, rows: Rows
) -> Job[np.ndarray]:
    """(rows,): the predictions for all rows, which are encoded a chunk at a time."""
    parts, found = chunks(np.arange(len(rows)), len(about.features)), []
    for done, chunk in enumerate(parts):
        yield Progress("Asking the model", done / len(parts))
        found.append(predict(encode(about.features, rows.take(chunk))))
    return np.concatenate(found)
