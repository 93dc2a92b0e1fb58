"""Trains a classifier on the reference rows, and holds others out for calibration."""

from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeInt

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.data.encoding import Feature, encode, learn_features
from core.data.labels import NEW_CLASS, UNLABELLED, Classes
from core.data.pairs import Pair, Rows
from core.data.predictions import OwnColumns
from core.data.reading.categories import Coding
from core.data.reading.table import Column, Table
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
    """A classifier's error rates on labelled rows."""

    rows: NonNegativeInt
    rate: float
    balanced: float
    """The balanced error rate: the mean of the per-class error rates."""

    @classmethod
    def of(cls, predicted: np.ndarray, truth: np.ndarray) -> "Errors | None":
        """The errors on the labelled rows, or None if no row has a class that the model knows."""
        if not (truth >= 0).any():
            return None
        wrong, truth = (predicted != truth)[truth != UNLABELLED], truth[truth != UNLABELLED]
        balanced = np.mean([wrong[truth == label].mean() for label in np.unique(truth)])
        return cls(rows=len(truth), rate=float(wrong.mean()), balanced=float(balanced))


class Profile(Settings):
    """What it takes to read a later table as the reference was read. A saved monitor keeps it."""

    origin: str
    """The reference's file name, or the condition that selects it, such as "age ≤ 60"."""
    reference_rows: NonNegativeInt
    features: tuple[Feature, ...]
    missing: tuple[str, ...]
    """The user's codes for missing values."""

    @property
    def kinds(self) -> dict[str, str]:
        """The kind of each column in use; "" for one that was empty."""
        return {f.name: "" if f.kind == "empty" else f.kind for f in self.features}

    @property
    def codings(self) -> dict[str, Coding]:
        return {feature.name: feature.coding for feature in self.features}


class About(Profile):
    """A model's metadata: its encoding, classes and held-out error."""

    training_rows: NonNegativeInt
    classes: Classes
    errors: Errors | None
    """On the held-out rows, or on all reference rows for the user's model. None if `as_number`."""
    own: OwnColumns | None = None
    as_number: bool = False

    @property
    def kinds(self) -> dict[str, str]:
        own = self.own.kinds if self.own else {}
        return super().kinds | {self.classes.column: self.classes.kind} | own

    @property
    def codings(self) -> dict[str, Coding]:
        own = self.own
        outputs = dict.fromkeys(own.kinds, Coding()) | {own.prediction: own.coding} if own else {}
        return super().codings | {self.classes.column: self.classes.coding} | outputs

    def truth(self, table: Table) -> np.ndarray:
        """Each row's label as an `Estimator` takes it."""
        if self.as_number:
            column = table.find(self.classes.column)
            return column.checked().values if column else np.full(len(table), np.nan)
        index = self.classes.of(table)
        known = np.where(index == NEW_CLASS, len(self.classes.names), index)
        return np.where(index == UNLABELLED, np.nan, known)

    def as_column(self, truth: np.ndarray) -> Column:
        """The labels that `truth` has, as a column."""
        name, values = self.classes.column, truth[~np.isnan(truth)]
        if self.as_number:
            return Column(name, "numeric", values)
        return Column(name, "categorical", values, (*self.classes.names, "(another class)"))


@dataclass(frozen=True, eq=False)
class Prepared(Bulky):
    """The reference rows, encoded, and dealt into those that train and those that are held out."""

    features: tuple[Feature, ...]
    training: np.ndarray
    held: np.ndarray
    """Indices into the reference's rows, in random order."""
    x: np.ndarray
    pool: np.ndarray
    """Their feature matrices."""


@cached_job(2)
def prepare(pair: Pair, seed: int) -> Job[Prepared]:
    """The encoding is fitted without the held-out rows.

    So those are exchangeable with the current rows when nothing has shifted.
    """
    rows = pair.reference
    truth = pair.classes.of(rows.table)[rows.places] if pair.labelling else np.zeros(len(rows), int)
    most = min(MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS // len(pair.features))
    training, held = _hold_out(truth, most, stream(seed, "held out"))
    yield Progress("Encoding the columns", 0.0)
    features = learn_features(rows.take(training), pair.features)
    x = yield from encoded(features, rows, training)
    return Prepared(features, training, held, x, (yield from encoded(features, rows, held)))


def profile_of(pair: Pair, prepared: Prepared) -> Profile:
    rows, features = pair.reference, prepared.features
    return Profile(
        origin=rows.description, reference_rows=len(rows), features=features, missing=pair.missing
    )


@cached_job(2)
def train_on(pair: Pair, classifier: Classifier, seed: int) -> Job[tuple[About, Reference]]:
    """The metadata and the `Reference` of a classifier trained on the pair's reference rows.

    If the user has a model, this one is a stand-in for D-PDDM, and learns to imitate it.
    """
    rows, classes, prepared = pair.reference, pair.classes, (yield from prepare(pair, seed))
    x, pool, count = prepared.x, prepared.pool, len(classes.names)
    taught = truth = classes.of(rows.table)[rows.places]
    if pair.own:
        said = pair.own.outputs(rows.table, rows.places, classes).predicted
        taught = (said > classes.cut).astype(int) if pair.as_number else said
    # With few rows the model is overconfident far from them, so the rivals need a wider prior.
    widening = float(np.clip((_AMPLE_ROWS / len(x)) ** 0.5, 1, 2))
    y = taught[prepared.training]
    reference = yield from train(classifier, x, y, count, pool, seed, widening)
    if pair.own:
        errors = Errors.of(taught, truth)
    else:
        errors = Errors.of(reference.model.predict(pool), truth[prepared.held])
    about = About(
        **dict(profile_of(pair, prepared)),
        training_rows=len(x),
        classes=classes,
        errors=None if pair.as_number else errors,
        own=pair.own,
        as_number=pair.as_number,
    )
    return about, reference


def _hold_out(
    truth: np.ndarray, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The indices of at most `most` training rows, with every class, and of the held-out rows.

    The split is not stratified: the null distribution Φ must include chance variation in the class
    proportions.
    """
    held, rest = np.split(rng.permutation(len(truth)), [min(POOL_SIZE, int(HELD_OUT * len(truth)))])
    training = rest[truth[rest] >= 0][:most]
    absent = np.setdiff1d(truth[truth >= 0], truth[training])
    borrowed = np.array([np.argmax(truth == label) for label in absent], int)
    training, held = np.r_[training, borrowed], held[~np.isin(held, borrowed)]
    if len(training) < _FEWEST_TRAINING_ROWS or len(held) < 4:
        raise InputError(
            f"The reference has {(truth >= 0).sum()} labelled rows in {truth.max() + 1} classes: "
            "too few to train on some and hold out the others."
        )
    return training, held


def encoded(features: tuple[Feature, ...], rows: Rows, places: np.ndarray) -> Job[np.ndarray]:
    """The feature matrix of the rows at `places`, built in chunks so that it can be cancelled."""
    parts = []
    for chunk in chunks(places, len(features)):
        yield Progress("Encoding the columns", 0.0)
        parts.append(encode(features, rows.take(chunk)))
    return np.concatenate(parts)


def chunks(places: np.ndarray, columns: int) -> list[np.ndarray]:
    size = min(20_000, _CHUNK_CELLS // columns)
    return [places[start : start + size] for start in range(0, len(places), size)]
