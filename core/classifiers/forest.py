"""A random forest."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier, standardising, with_bias
from core.classifiers.model import Model
from core.classifiers.predictors import DEEPEST, Trees
from core.classifiers.voting import Voting
from core.progress import Job, Progress
from core.settings import Number

_TREES = 30


class Forest(Classifier):
    label: ClassVar = "Random forest"

    kind: Literal["forest"] = "forest"
    depth: Annotated[
        int, Number("Depth", 1, DEEPEST, help="Its capacity: how many questions a tree may ask.")
    ] = 8

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        yield Progress("Training the classifier", 0)
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        mean, scale = standardising(x)
        kind = RandomForestClassifier if classes else RandomForestRegressor
        forest = kind(_TREES, max_depth=self.depth, random_state=seed)
        trees = Trees.of_forest(forest.fit(with_bias(x, mean, scale)[:, :-1], y, weights))
        ballots = _TREES * trees.values @ (np.eye(classes)[np.unique(y)] if classes else np.eye(1))
        return Voting(
            lambda rows: trees.leaves(with_bias(rows, mean, scale)).T,
            ballots,
            np.ones(len(ballots)),
        )
