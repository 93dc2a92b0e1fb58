"""The model's predictions on the current rows, and its rivals' disagreement with them."""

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
    """(rows,): class indices, as `Classes.of` returns them."""
    predicted: np.ndarray
    """(rows,): the predicted class. UNLABELLED for unlabelled rows outside the sample."""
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
    predicted = np.full(len(rows), UNLABELLED)
    predicted[sample] = rivals.model.predict(x)
    parts = chunks(np.setdiff1d(np.flatnonzero(truth != UNLABELLED), sample), len(features))
    for done, chunk in enumerate(parts):
        yield Progress("Measuring the true error", 0.8 + 0.2 * done / len(parts))
        predicted[chunk] = rivals.model.predict(encode(features, rows.take(chunk)))
    return Scored(rows, truth, predicted, sample, x, disagreement)
