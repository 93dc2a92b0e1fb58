"""D-PDDM in sequence: bets that some rival disagrees more often than any does on the reference.

The reference's own error is allowed for as in Podkopaev and Ramdas, "Tracking the Risk of a
Deployed Model and Detecting Harmful Distribution Shifts".
"""

import numpy as np

from core.monitoring.sequential.betting import Wealth
from core.monitoring.sequential.conformal import FOR_EVER
from core.monitoring.sequential.kind import Brief, Reading, SequentialKind, Update

RIVALS_USED = 64
_ODDS = np.array([1.15, 1.4, 2.0, 4.0])
"""The rises that are bet on, as factors on the odds of a disagreement."""


def usual_at_most(reference: np.ndarray, risk: float) -> float:
    """Clopper and Pearson's upper bound on the largest rate. Only that rival's must hold."""
    from scipy.special import betaincinv

    count, rows = int(reference.sum(0, dtype=np.int32).max()), len(reference)
    return float(betaincinv(count + 1, rows - count, 1 - risk)) if count < rows else 1.0


def _start(reference: np.ndarray, brief: Brief) -> Update:
    """Half of α is for the bound q, and half for the bets, which are fair at q and lose below."""
    wealth, q = Wealth(), usual_at_most(reference, brief.alpha / 2)

    def update(disagreement: np.ndarray) -> np.ndarray:
        counts = disagreement.sum(1, dtype=np.int32)[..., None]
        payoffs = counts * np.log(_ODDS) - brief.batch_size * np.log1p(q * (_ODDS - 1))
        return wealth(payoffs.reshape(len(counts), 1, -1))[:, 0] / np.log(2 / brief.alpha)

    return update


SEQUENTIAL_DPDDM = SequentialKind(
    "D-PDDM", Reading.DISAGREEMENT, _start, FOR_EVER, anytime_valid=True
)
