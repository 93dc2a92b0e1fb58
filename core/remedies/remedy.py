"""The remedy interface: from a deployment and deployed rows to a new model, and its working."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from core.classifiers.model import Model
from core.progress import Job

if TYPE_CHECKING:
    from core.monitoring.deployment import Deployment


@dataclass(frozen=True, eq=False)
class Situation:
    """What a remedy may use."""

    deployment: "Deployment"
    x: np.ndarray
    """(n, d): deployed rows in a random order, unlabelled."""
    buy: Callable[[np.ndarray], np.ndarray]
    """Maps indices into `x` to those rows' labels."""
    budget: int
    """How many labels it may buy."""
    held: tuple[np.ndarray, np.ndarray]
    """Rows and labels from the training distribution that the model was not trained on."""
    groups: np.ndarray
    """Each training row's group."""
    log_ratio: np.ndarray | None = None
    """The true log q(x)/p(x) at the training rows, if it is known."""
    exponent: float = 1.0
    """The power to which importance weights are raised."""
    earlier: Sequence[np.ndarray] = ()
    """Unlabelled rows from the stages through which the shift came to `x`."""

    def retrained(self, weights: np.ndarray) -> Job[Model]:
        old = self.deployment.known
        return old.classifier.fit(old.x, old.y, old.classes, old.seed, weights)


@dataclass(frozen=True, eq=False)
class Weights:
    weights: np.ndarray
    """For each training row."""

    @property
    def effective_size(self) -> float:
        """Kish's (Σ w)² / Σ w²."""
        return float(self.weights.sum() ** 2 / (self.weights**2).sum())


class GroupWeights(Weights):
    """They are equal within each group."""


@dataclass(frozen=True, eq=False)
class Shares:
    before: np.ndarray
    after: np.ndarray
    """Each class's share in training, and as estimated in deployment."""
    confusion: np.ndarray
    """(K, K): on held-out rows, the share of each true class that gets each prediction."""


@dataclass(frozen=True, eq=False)
class Alignment:
    move: Callable[[np.ndarray], np.ndarray]
    """Maps deployed rows to where the old model reads them."""


@dataclass(frozen=True, eq=False)
class Stages:
    models: list[Model]
    """The model after each stage."""


Working: TypeAlias = Weights | Shares | Alignment | Stages | None


@dataclass(frozen=True, eq=False)
class Remedied:
    model: Model
    working: Working = None
    labelled: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """The indices of the rows whose labels were bought."""


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Callable[[Situation], Job[Remedied]]
    reads: str = ""
    """The one of "labels", "exponent" and "steps" that it has a use for."""
    needs_classes: bool = False
    needs_rivals: bool = False
    needs_density: bool = False

    def cannot(self, classes: int, has_rivals: bool, has_density: bool) -> str:
        """Why it cannot be applied, or ""."""
        if self.needs_classes and not classes:
            return "It needs classes, and a regression has none."
        if self.needs_rivals and not has_rivals:
            return "It needs D-PDDM's rivals, and this model has none."
        return "Nobody knows this world's true density." * (self.needs_density and not has_density)
