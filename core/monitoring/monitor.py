"""The monitor interface: calibrated on the reference, a monitor gives a verdict on a batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

import numpy as np

from core.caching import Bulky
from core.classifiers.classifier import Classifier
from core.classifiers.model import Model
from core.monitoring.verdict import Verdict
from core.progress import Job

POOL_SIZE = 4000
"""The most held-out rows that calibration uses."""


@dataclass(frozen=True, eq=False)
class Batch:
    x: np.ndarray
    """(m, d), unlabelled."""
    disagreement: np.ndarray | None = None
    """(m, K): the rivals' disagreement on these rows, if already computed."""

    def __getitem__(self, rows: slice | np.ndarray) -> "Batch":
        return Batch(self.x[rows], None if self.disagreement is None else self.disagreement[rows])

    def __add__(self, other: "Batch") -> "Batch":
        x = np.concatenate([self.x, other.x])
        if self.disagreement is None or other.disagreement is None:
            return Batch(x)
        return Batch(x, np.concatenate([self.disagreement, other.disagreement]))


class Monitor(Bulky, ABC):
    @abstractmethod
    def test(self, batch: Batch, rng: np.random.Generator) -> Job[Verdict]: ...


@dataclass(frozen=True, eq=False)
class Reference(Bulky):
    """What a monitor may know about the training distribution P. Rows are finite numbers."""

    x: np.ndarray
    y: np.ndarray
    """The rows and class numbers that trained the model."""
    classes: int
    pool: np.ndarray
    """Held-out rows from P, for calibration."""
    classifier: Classifier
    model: Model
    seed: int
    widening: float = 1.0
    """A factor on the Laplace prior's width, for data on which the usual rivals never disagree."""
    monitors: dict[str, Monitor] = field(default_factory=dict, init=False)
    """A cache, by name, of the calibrated monitors that do not use rivals."""


@dataclass(frozen=True, eq=False)
class Pool:
    """All that a monitor needs of a `Reference` if it uses only rows."""

    pool: np.ndarray


class Uses(Flag):
    """What a monitor looks at."""

    ROWS = auto()
    MODEL = auto()
    RIVALS = auto()
    CLASSES = auto()


@dataclass(frozen=True)
class MonitorKind:
    label: str
    statistic: str
    question: str
    uses: Uses
    calibrate: Callable[[Any], Monitor]
    """Builds the monitor from the `Reference` or, if it uses rivals, from the calibrated D-PDDM."""

    def cannot(self, classifier: Classifier, classes: int) -> str:
        """Why it cannot watch such a model, or ""."""
        if not classes and self.uses & (Uses.RIVALS | Uses.CLASSES):
            return f"{self.label} needs classes, and a regression has none."
        return classifier.without_rivals if Uses.RIVALS in self.uses else ""
