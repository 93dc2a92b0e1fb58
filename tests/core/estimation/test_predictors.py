import numpy as np
import pytest
from sklearn import ensemble, linear_model, neural_network

from core.classifiers.model import class_logits, softmax
from core.classifiers.predictors import DEEPEST, Dense, Trees
from core.estimation.referees import FEWEST_IN_LEAF, class_referees
from core.progress import finish

RNG = np.random.default_rng(0)
X, LATER = (RNG.normal(3, 2, (400, 5)).astype(np.float32) for _ in range(2))
NUMBER = np.sin(X[:, 0]) + X[:, 1] + RNG.normal(size=400)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("cuts", [[3], [2, 3, 5]])
def test_the_arrays_give_scikit_learns_probabilities(cuts):
    y, mean, scale = np.digitize(NUMBER, cuts), X.mean(0), X.std(0)
    forest = ensemble.ExtraTreesClassifier(5, max_depth=DEEPEST).fit(X, y)
    np.testing.assert_allclose(
        Trees.of_forest(forest)(LATER), forest.predict_proba(LATER), atol=1e-6
    )
    boosted = ensemble.HistGradientBoostingClassifier(max_iter=5).fit(X, y)
    found = softmax(class_logits(Trees.of_boosting(boosted)(LATER)))
    np.testing.assert_allclose(found, boosted.predict_proba(LATER), atol=1e-6)
    for model in linear_model.LogisticRegression(), neural_network.MLPClassifier((8,), max_iter=9):
        layers = Dense.of(model.fit((X - mean) / scale, y), mean, scale)
        expected = model.predict_proba((LATER - mean) / scale)
        np.testing.assert_allclose(softmax(class_logits(layers(LATER))), expected, atol=1e-4)


def test_the_arrays_give_scikit_learns_numbers():
    boosted = ensemble.HistGradientBoostingRegressor("absolute_error", max_iter=5)
    found = Trees.of_boosting(boosted.fit(X, NUMBER + 1e9))(LATER)[:, 0]
    np.testing.assert_allclose(found, boosted.predict(LATER), atol=1e-4, rtol=0)
    ridge = linear_model.Ridge().fit(X, NUMBER)
    found = Dense.of(ridge, np.zeros(5), np.ones(5))(LATER)[:, 0]
    np.testing.assert_allclose(found, ridge.predict(LATER), atol=1e-4)


def test_no_leaf_of_a_referee_singles_out_a_row():
    referees = finish(class_referees(X[:60], (NUMBER[:60] > 3).astype(int), 0))
    for trees in referees[:2]:
        nodes = np.repeat(trees.roots[:, None], 60, axis=1)
        for _ in range(DEEPEST):
            above = X[np.arange(60), trees.columns[nodes]] > trees.cuts[nodes]
            nodes = trees.children[nodes, above.astype(int)]
        assert np.unique(nodes, return_counts=True)[1].min() >= FEWEST_IN_LEAF
