"""k nearest neighbours, on standardised columns."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier, standardising, with_bias
from core.classifiers.model import Model
from core.classifiers.voting import Voting
from core.progress import Job, Progress
from core.settings import Number

_MOST_TREE_COLUMNS = 8
"""Beyond this a k-d tree is slower than comparing with every row."""
_CHUNK_ROWS = 500


class Neighbours(Classifier):
    label: ClassVar = "Nearest neighbours"

    kind: Literal["knn"] = "knn"
    neighbours: Annotated[
        int,
        Number(
            "Neighbours",
            1,
            100,
            symbol="k",
            log=True,
            help="How many training points vote. Fewer give more capacity.",
        ),
    ] = 9

    @property
    def without_rivals(self) -> str:
        return "One neighbour cannot be outvoted, so it has no rivals." * (self.neighbours == 1)

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        yield Progress("Training the classifier", 0)
        from scipy.spatial import KDTree

        (mean, scale), k = standardising(x), min(self.neighbours, len(x))
        known = with_bias(x, mean, scale)[:, :-1]
        tree = KDTree(known) if x.shape[1] <= _MOST_TREE_COLUMNS else None
        # The nearest rows have the largest x·c − |c|²/2.
        closeness = np.vstack([known.T, -(known**2).sum(1) / 2])

        def nearest(rows: np.ndarray) -> np.ndarray:
            z = with_bias(rows, mean, scale)
            if tree:
                return tree.query(z[:, :-1], k)[1].reshape(-1, k)
            chunks = np.array_split(z, 1 + len(z) // _CHUNK_ROWS)
            return np.concatenate([np.argpartition(c @ closeness, -k)[:, -k:] for c in chunks])

        ballots = np.eye(classes)[y] if classes else y[:, None]
        return Voting(nearest, ballots, np.ones(len(y)) if weights is None else weights + 1e-300)
