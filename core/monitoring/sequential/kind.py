"""The interface of a sequential monitor: it reads batch after batch, and keeps a fixed amount.

Shapes: T batches of m rows, and N reference rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

import numpy as np


class Reading(Enum):
    """What a monitor reads of each row."""

    SCORES = auto()
    """(K,): `shift_scores`. After the reference, monitors get their conformal p-values."""
    COLUMNS = auto()
    """(d + 1,): the inputs, and the model's confidence."""
    DISAGREEMENT = auto()
    """(rivals,): 1 where a rival contradicts the model."""
    DOUBT = auto()
    """The loss that the referees expect."""
    LOSS = auto()
    """1 for a mistake, or the squared error of a label of about unit size. NaN without a label."""


@dataclass(frozen=True)
class Brief:
    """What a monitor is asked to do."""

    alpha: float
    batch_size: int
    regression: bool = False
    graded: bool = False
    """Whether it must also say when it would alarm at other thresholds, which may take longer."""


Update: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""The next batches' readings, (T, m, ...) -> (T,) evidence. A monitor alarms at 1 or more."""


@dataclass(frozen=True)
class SequentialKind:
    label: str
    reads: Reading
    start: Callable[[np.ndarray, Brief], Update]
    """Begins to watch, given its reading of the reference rows, (N, ...)."""
    promise: str
    """What it guarantees about false alarms. It is formatted with `alpha` and `patience`."""
    anytime_valid: bool = False
    """Whether its chance of any false alarm, however long it runs, is at most α."""

    @property
    def needs_labels(self) -> bool:
        return self.reads is Reading.LOSS
