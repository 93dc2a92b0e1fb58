"""Trains a classifier on the reference rows, and calibrates its monitor on rows held out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import NonNegativeInt

from core.caching import Bulky, cached_job
from core.classifiers.mlp.network import Perceptron
from core.classifiers.mlp.training import train
from core.data.encoding import Feature, encode, learn_features
from core.data.labels import UNLABELLED, Classes
from core.data.pairs import Pair, Rows
from core.data.reading.categories import Coding
from core.detect.settings import Search, Training
from core.errors import InputError
from core.monitoring.dpddm import POOL_SIZE, Monitor, fit_monitor
from core.monitoring.two_sample import Reference
from core.progress import Job, Progress
from core.settings import Settings
from core.streams import stream

HELD_OUT = 0.4
_ROUGH_ROUNDS = 99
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


@dataclass(frozen=True, eq=False)
class TableMonitor(Bulky):
    about: About
    monitor: Monitor

    def with_rounds(self, rounds: int) -> "TableMonitor":
        return TableMonitor(self.about, replace(self.monitor, rounds=rounds))

    @cached_property
    def rough(self) -> "TableMonitor":
        """Quick to calibrate, and still able to reach the smallest α."""
        return self.with_rounds(_ROUGH_ROUNDS)


@dataclass(frozen=True, eq=False)
class Trained(Bulky):
    about: About
    network: Perceptron
    x: np.ndarray
    y: np.ndarray
    pool: np.ndarray
    """Held-out rows. Like the current ones, they shaped neither the encoding nor the network."""

    @property
    def reference(self) -> Reference:
        return Reference(self.x, self.y, self.pool, self.network)


@cached_job(2)
def train_on(pair: Pair, training: Training, seed: int) -> Job[Trained]:
    rows, classes = pair.reference, pair.classes
    truth = classes.of(rows.table)[rows.places]
    most = min(MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS // len(pair.features))
    fitted, held = _hold_out(truth, most, stream(seed, "held out"))
    yield Progress("Encoding the columns", 0.0)
    features = learn_features(rows.take(fitted), pair.features)
    x = yield from encoded(features, rows, fitted)
    pool = yield from encoded(features, rows, held)
    network = yield from train(x, truth[fitted], len(classes.names), training, seed)
    about = About(
        origin=rows.description,
        reference_rows=len(rows),
        training_rows=len(x),
        features=features,
        classes=classes,
        errors=Errors.of(network.predict(pool), truth[held]),
        missing=pair.missing,
    )
    return Trained(about, network, x, truth[fitted], pool)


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


@cached_job(8)
def monitored(trained: Trained, search: Search, seed: int) -> Job[TableMonitor]:
    if search != search.for_rivals():
        return (yield from monitored(trained, search.for_rivals(), seed)).with_rounds(search.rounds)
    # A model of few rows can be so sure far from them that at s no rival would contradict it.
    search = search.widened(float(np.clip((_AMPLE_ROWS / len(trained.y)) ** 0.5, 1, 2)))
    monitor = yield from fit_monitor(
        trained.network, trained.x, trained.y, trained.pool, search, seed
    )
    return TableMonitor(trained.about, monitor)


def encoded(features: tuple[Feature, ...], rows: Rows, places: np.ndarray) -> Job[np.ndarray]:
    parts = []
    for chunk in chunks(places, len(features)):
        yield Progress("Encoding the columns", 0.0)
        parts.append(encode(features, rows.take(chunk)))
    return np.concatenate(parts)


def chunks(places: np.ndarray, columns: int) -> list[np.ndarray]:
    size = min(20_000, _CHUNK_CELLS // columns)
    return [places[start : start + size] for start in range(0, len(places), size)]
