"""The interface of an estimator of a model's loss, for classes and for numbers alike.

A truth is a float for each row: a class index or a number, and NaN where there is no label.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from core.caching import Bulky
from core.estimation.belief import Belief, from_sample, from_votes, measured
from core.estimation.metrics import Loss, Metric, Terms
from core.estimation.outputs import Outputs
from core.estimation.referees import WEIGHTS

DRAWS = 4000


class Estimator(Bulky, ABC):
    """Referees that are calibrated to one model on its reference. It holds no rows."""

    most: ClassVar[float]
    """The largest possible loss."""

    @abstractmethod
    def before(self, metric: Metric) -> Loss:
        """The model's loss on the reference."""

    @abstractmethod
    def usual(self, metric: Metric, expected: bool) -> np.ndarray:
        """The loss in each of the metric's groups on the reference: true, or as expected."""

    @abstractmethod
    def measure(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Loss:
        """The loss on rows that all have labels."""

    @abstractmethod
    def terms(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Terms:
        """Each labelled row's part in the loss."""

    @abstractmethod
    def opinion(self, x: np.ndarray, outputs: Outputs) -> "Opinion":
        """What the referees make of these rows."""

    @abstractmethod
    def doubt(self, x: np.ndarray, outputs: Outputs) -> np.ndarray:
        """(n,): each row's expected loss from that row alone, so with no vote for label shift."""

    def measured(self, metric: Metric, predicted: np.ndarray, truth: np.ndarray) -> Belief | None:
        """The change on the labelled rows, or None if the metric is undefined on them."""
        known = ~np.isnan(truth)
        before, after = self.before(metric), self.measure(metric, predicted[known], truth[known])
        return measured(before, after, self.most) if np.isfinite(after.value) else None


@dataclass(frozen=True, eq=False)
class Opinion(Bulky, ABC):
    estimator: Estimator
    predicted: np.ndarray
    moved: float = field(default=0.0, kw_only=True)
    """From 0 to 1: the largest distance by which a column that matters has moved, if known."""

    @property
    @abstractmethod
    def doubt(self) -> np.ndarray:
        """(n,): each row's expected error."""

    @abstractmethod
    def groups(self) -> np.ndarray:
        """(n,): within each group, labelled rows must be a fair sample of all."""

    @abstractmethod
    def attention(self, metric: Metric) -> np.ndarray:
        """(n,): how much each row's label would tell, relatively. It is constant in a group."""

    @abstractmethod
    def votes(self, metric: Metric) -> np.ndarray:
        """(2, referees): the changes in loss that they expect. NaN if they have no opinion."""

    @abstractmethod
    def terms(self, metric: Metric) -> Terms:
        """Each row's expected part in the loss."""

    @abstractmethod
    def losses(self, metric: Metric, truth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(DRAWS,): the loss on all rows, drawn from its posterior given a fair sample's labels."""

    def blind(self, metric: Metric) -> Belief | None:
        """The belief without labels, if there is one."""
        votes, estimator = self.votes(metric), self.estimator
        if np.isnan(votes).any():
            return None
        before = estimator.before(metric)
        return from_votes(votes, WEIGHTS, before, len(self.predicted), estimator.most, self.moved)

    def informed(
        self, metric: Metric, truth: np.ndarray, rng: np.random.Generator
    ) -> Belief | None:
        """The belief given a fair sample's labels, or None if the metric is undefined."""
        losses, estimator = self.losses(metric, truth, rng), self.estimator
        if np.isnan(losses).all():
            return None
        before = estimator.before(metric)
        return from_sample(losses, self.blind(metric), before, len(truth), estimator.most)
