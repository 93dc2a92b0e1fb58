"""What the monitored model says about some rows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Outputs:
    predicted: np.ndarray
    """(n,): class indices, or numbers."""
    probabilities: np.ndarray | None = None
    """(n, classes)"""

    def __getitem__(self, rows: np.ndarray) -> "Outputs":
        given = self.probabilities
        return Outputs(self.predicted[rows], None if given is None else given[rows])
