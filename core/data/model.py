"""Trains a classifier on the reference rows, and holds others out for calibration."""

import numpy as np
from pydantic import NonNegativeInt

from core.caching import cached_job
from core.classifiers import Classifier
from core.data.encoding import Feature, encode, learn_features
from core.data.labels import UNLABELLED, Classes
from core.data.pairs import Pair, Rows
from core.data.reading.categories import Coding
from core.errors import InputError
from core.monitoring.deployment import train
from core.monitoring.monitor import POOL_SIZE, Reference
from core.progress import Job, Progress
from core.settings import Settings
from core.streams import stream

HELD_OUT = 0.4
_AMPLE_ROWS = 2000
MOST_TRAINING_ROWS = 20_000
_MOST_TRAINING_CELLS = 8_000_000
_FEWEST_TRAINING_ROWS = 8
_CHUNK_CELLS = 2_000_000


class Errors(Settings):
    """How a classifier did on labelled rows."""

    rows: NonNegativeInt
    rate: float
    balanced: float
    """The mean of each class's own rate, which a rare class cannot hide in."""

    @classmethod
    def of(cls, predicted: np.ndarray, truth: np.ndarray) -> "Errors | None":
        """None if no label is one of the classes."""
        if not (truth >= 0).any():
            return None
        wrong, truth = (predicted != truth)[truth != UNLABELLED], truth[truth != UNLABELLED]
        balanced = np.mean([wrong[truth == label].mean() for label in np.unique(truth)])
        return cls(rows=len(truth), rate=float(wrong.mean()), balanced=float(balanced))


class About(Settings):
    """All that a monitor keeps of its reference table."""

    origin: str
    reference_rows: NonNegativeInt
    training_rows: NonNegativeInt
    features: tuple[Feature, ...]
    classes: Classes
    errors: Errors | None
    """On the held-out rows."""
    missing: tuple[str, ...]
    """The user's codes for missing values."""

    @property
    def kinds(self) -> dict[str, str]:
        kinds = {f.name: "" if f.kind == "empty" else f.kind for f in self.features}
        return kinds | {self.classes.column: self.classes.kind}

    @property
    def codings(self) -> dict[str, Coding]:
        codings = {feature.name: feature.coding for feature in self.features}
        return codings | {self.classes.column: self.classes.coding}


@cached_job(2)
def train_on(pair: Pair, classifier: Classifier, seed: int) -> Job[tuple[About, Reference]]:
    """The held-out rows, like the current ones, shape neither the encoding nor the model."""
    rows, classes = pair.reference, pair.classes
    truth = classes.of(rows.table)[rows.places]
    most = min(MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS // len(pair.features))
    fitted, held = _hold_out(truth, most, stream(seed, "held out"))
    yield Progress("Encoding the columns", 0.0)
    features = learn_features(rows.take(fitted), pair.features)
    x = yield from encoded(features, rows, fitted)
    pool = yield from encoded(features, rows, held)
    # A model of few rows can be so sure far from them that no usual rival would contradict it.
    widening = float(np.clip((_AMPLE_ROWS / len(x)) ** 0.5, 1, 2))
    y, count = truth[fitted], len(classes.names)
    reference = yield from train(classifier, x, y, count, pool, seed, widening)
    about = About(
        origin=rows.description,
        reference_rows=len(rows),
        training_rows=len(x),
        features=features,
        classes=classes,
        errors=Errors.of(reference.model.predict(pool), truth[held]),
        missing=pair.missing,
    )
    return about, reference


def _hold_out(
    truth: np.ndarray, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Training and held-out rows. They are not stratified: Φ must see chance in the class mix."""
    held, rest = np.split(rng.permutation(len(truth)), [min(POOL_SIZE, int(HELD_OUT * len(truth)))])
    fitted = rest[truth[rest] >= 0][:most]
    absent = np.setdiff1d(truth[truth >= 0], truth[fitted])
    borrowed = np.array([np.argmax(truth == label) for label in absent], int)
    fitted, held = np.r_[fitted, borrowed], held[~np.isin(held, borrowed)]
    if len(fitted) < _FEWEST_TRAINING_ROWS or len(held) < 4:
        raise InputError(
            f"The reference has {(truth >= 0).sum()} labelled rows in {truth.max() + 1} classes: "
            "too few to train on some and hold out the others."
        )
    return fitted, held


def encoded(features: tuple[Feature, ...], rows: Rows, places: np.ndarray) -> Job[np.ndarray]:
    parts = []
    for chunk in chunks(places, len(features)):
        yield Progress("Encoding the columns", 0.0)
        parts.append(encode(features, rows.take(chunk)))
    return np.concatenate(parts)


def chunks(places: np.ndarray, columns: int) -> list[np.ndarray]:
    size = min(20_000, _CHUNK_CELLS // columns)
    return [places[start : start + size] for start in range(0, len(places), size)]
