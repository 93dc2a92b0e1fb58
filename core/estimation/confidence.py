"""Two estimates of a classifier's error from its own confidence, for comparison.

ATC is from Garg et al., "Leveraging Unlabeled Data to Predict Out-of-Distribution Performance".
The confidence-based estimate follows the idea of NannyML's CBPE.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class ConfidenceEstimates:
    threshold: float
    """As many held-out rows are less confident than this as are wrong."""
    levels: np.ndarray
    errors: np.ndarray
    """The isotonic regression of held-out mistakes on confidence, at `levels`."""

    @classmethod
    def calibrated(cls, probabilities: np.ndarray, y: np.ndarray) -> "ConfidenceEstimates":
        from sklearn.isotonic import IsotonicRegression

        sure, wrong = probabilities.max(1), probabilities.argmax(1) != y
        # The least confident level rests on few rows, but cannot be worse than a guess.
        curve = IsotonicRegression(y_max=1 - 1 / probabilities.shape[1], increasing=False).fit(
            sure, wrong
        )
        threshold = float(np.quantile(sure, wrong.mean()))
        return cls(threshold, curve.X_thresholds_, curve.y_thresholds_)

    def atc(self, probabilities: np.ndarray) -> float:
        """The share of rows on which the model is less confident than the threshold."""
        return float((probabilities.max(1) < self.threshold).mean())

    def cbpe(self, probabilities: np.ndarray) -> float:
        """The mean calibrated probability that the model is wrong."""
        return float(np.interp(probabilities.max(1), self.levels, self.errors).mean())
