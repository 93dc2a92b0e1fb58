"""Referees: four models of different kinds, which say what a row's label is likely to be."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from core.classifiers.classifier import standardising
from core.classifiers.predictors import DEEPEST, Dense, Predictor, Trees
from core.progress import Job, Progress

FEWEST_IN_LEAF = 5
"""Smaller leaves could reveal a row to whoever holds a saved monitor."""
_MOST_ROWS, _MOST_CELLS = 5000, 1_000_000
_MOST_BOOSTED_TREES = 160
_EPOCHS, _FEWEST_STEPS, _MINIBATCH = 40, 120, 200


class Referees(NamedTuple):
    forest: Predictor
    """It gives probabilities, where the others give logits."""
    boosted: Predictor
    linear: Predictor
    network: Predictor


WEIGHTS = np.array([[1, 1, 4, 4], [3, 3, 1, 1]]) / 18
"""(2, referees): the weight of each one's vote as it is, and as corrected for label shift.

Trees are flat beyond their training rows, so they count mostly with the correction. The smooth
referees extrapolate by themselves, and the correction would count the same move twice.
"""
PLAIN_WEIGHTS = WEIGHTS[0] / WEIGHTS[0].sum()


def class_referees(x: np.ndarray, y: np.ndarray, seed: int) -> Job[Referees]:
    """Referees fitted to rows in random order. Every class from 0 to max(y) must occur."""
    yield Progress("Training the referees", 0.0)
    from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier

    rows = np.union1d(np.arange(_rows_used(x)), np.unique(y, return_index=True)[1])
    rounds = int(np.clip(_MOST_BOOSTED_TREES // (y.max() + 1), 10, 40))
    kinds = ExtraTreesClassifier, HistGradientBoostingClassifier, MLPClassifier
    linear = LogisticRegression(max_iter=300)
    return (yield from _fitted(x[rows], y[rows], *kinds, linear, rounds, seed))


def number_referees(x: np.ndarray, y: np.ndarray, seed: int) -> Job[Referees]:
    """Referees of a standardised number y, fitted to rows in random order."""
    yield Progress("Training the referees", 0.0)
    from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
    from sklearn.linear_model import Ridge
    from sklearn.neural_network import MLPRegressor

    kinds, rows = (ExtraTreesRegressor, HistGradientBoostingRegressor, MLPRegressor), _rows_used(x)
    return (yield from _fitted(x[:rows], y[:rows], *kinds, Ridge(), 40, seed))


def boosted_regression(x: np.ndarray, y: np.ndarray, rounds: int, seed: int) -> Trees:
    """Boosted trees that predict the median of y, which has the least absolute error."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    model = HistGradientBoostingRegressor("absolute_error", **_boosting(len(x), rounds, seed))
    return Trees.of_boosting(model.fit(x, y))


def _rows_used(x: np.ndarray) -> int:
    return min(len(x), _MOST_ROWS, _MOST_CELLS // x.shape[1])


def _boosting(rows: int, rounds: int, seed: int) -> dict[str, Any]:
    return {
        "max_iter": rounds,
        "learning_rate": 0.15,
        "max_leaf_nodes": 12,
        "min_samples_leaf": int(np.clip(rows // 10, FEWEST_IN_LEAF, 20)),
        "early_stopping": False,
        "random_state": seed,
    }


def _fitted(
    x: np.ndarray,
    y: np.ndarray,
    extra_trees: Any,
    boosting: Any,
    perceptron: Any,
    linear: Any,
    rounds: int,
    seed: int,
) -> Job[Referees]:
    from sklearn.exceptions import ConvergenceWarning

    # The budgets are fixed on purpose, and calibration makes up for them.
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    forest = extra_trees(
        min_samples_leaf=FEWEST_IN_LEAF,
        max_features=0.7,
        max_depth=DEEPEST,
        random_state=seed,
        warm_start=True,
    )
    for count in (10, 20, 30):
        forest.set_params(n_estimators=count).fit(x, y)
        yield Progress("Training the referees", count / 100)
    boosted = boosting(**_boosting(len(x), rounds, seed)).fit(x, y)
    yield Progress("Training the referees", 0.6)
    mean, scale = standardising(x)
    # An indicator is not scaled, or a rare category would count as a huge move.
    scale[((x == x.min(0)) | (x == x.max(0))).all(0)] = 1
    z = (x - mean) / scale
    linear.fit(z, y)
    yield Progress("Training the referees", 0.7)
    epochs = max(_EPOCHS, _FEWEST_STEPS // -(-len(x) // _MINIBATCH))
    network = perceptron(
        hidden_layer_sizes=(32,),
        max_iter=epochs,
        alpha=0.3,
        learning_rate_init=0.01,
        random_state=seed,
    ).fit(z.astype(np.float32), y)
    smooth = (Dense.of(each, mean, scale) for each in (linear, network))
    return Referees(Trees.of_forest(forest), Trees.of_boosting(boosted), *smooth)
