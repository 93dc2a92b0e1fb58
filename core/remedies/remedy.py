"""The remedy interface: from a deployment and deployed rows to a new model."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from core.classifiers.model import Model
from core.monitoring.deployment import Deployment
from core.progress import Job


@dataclass(frozen=True, eq=False)
class Situation:
    """What a remedy may use."""

    deployment: Deployment
    x: np.ndarray
    """(n, d): deployed rows in a random order, unlabelled."""
    buy: Callable[[np.ndarray], np.ndarray]
    """Maps indices into `x` to those rows' labels."""
    budget: int
    """How many labels it may buy."""


@dataclass(frozen=True, eq=False)
class Remedied:
    model: Model
    labelled: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """The indices of the rows whose labels were bought."""


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Callable[[Situation], Job[Remedied]]
    buys_labels: bool = False
