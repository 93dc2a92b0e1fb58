"""What holds for every entry of CLASSIFIERS, and for every entry of RIVALS."""

from functools import cache

import numpy as np
import pytest

from core.classifiers import CLASSIFIERS
from core.classifiers.model import Adversary
from core.classifiers.rivals import RIVALS, rivals_for
from core.classifiers.rivals.method import Problem
from core.errors import InputError
from core.progress import Progress, finish

every_classifier = pytest.mark.parametrize("kind", CLASSIFIERS)


def blobs(classes, count=300, seed=0):
    y = np.arange(count) % classes
    return np.random.default_rng(seed).normal(size=(count, 3)) + 4 * np.eye(3)[y], y


def quick(kind):
    classifier = CLASSIFIERS[kind]()
    return classifier.changed({"steps": 150, "tune": False}) if kind == "mlp" else classifier


@cache
def model_of(kind, classes):
    return finish(quick(kind).fit(*blobs(classes), classes, 0))


@every_classifier
@pytest.mark.parametrize("classes", [2, 3])
def test_it_learns_and_its_outputs_agree(kind, classes):
    model, (x, y) = model_of(kind, classes), blobs(classes, seed=1)
    chances = model.probabilities(x)
    assert np.mean(model.predict(x) == y) > 0.95
    assert chances.shape == (len(x), classes)
    assert chances.sum(1) == pytest.approx(1)
    assert np.array_equal(chances.argmax(1), model.predict(x))
    assert len(model.features(x)) == len(x)


@every_classifier
def test_a_seed_fixes_the_model_and_training_reports_progress(kind):
    x, y = blobs(2)
    assert isinstance(next(quick(kind).fit(x, y, 2, 0)), Progress)
    assert np.array_equal(
        finish(quick(kind).fit(x, y, 2, 0)).logits(x), model_of(kind, 2).logits(x)
    )


@every_classifier
def test_units_and_constant_columns_do_not_matter(kind):
    x, y = blobs(2)
    odd = np.c_[1e6 + x * [1e-3, 1e4, 1], np.full(len(x), 7)]
    model = finish(quick(kind).fit(odd, y, 2, 0))
    assert np.mean(model.predict(odd) == y) > 0.95
    assert np.isfinite(model.probabilities(1e20 * odd)).all()


@every_classifier
@pytest.mark.parametrize("present", [[1], [0, 2]])
def test_a_class_without_rows_is_not_predicted(kind, present):
    x, y = blobs(3)
    kept = np.isin(y, present)
    model = finish(quick(kind).fit(x[kept], y[kept], 3, 0))
    assert np.mean(model.predict(x[kept]) == y[kept]) > 0.95


@every_classifier
def test_heavier_rows_win_a_contradiction(kind):
    x, y = blobs(2)
    both = np.r_[x, x], np.r_[y, 1 - y]
    model = finish(quick(kind).fit(*both, 2, 0, np.repeat([1.0, 9.0], len(x))))
    assert np.mean(model.predict(x) == 1 - y) > 0.95


@every_classifier
@pytest.mark.parametrize("method", RIVALS)
@pytest.mark.parametrize("classes", [2, 3])
def test_rivals_fit_the_training_rows_and_differ_elsewhere(kind, method, classes):
    model, (x, y) = model_of(kind, classes), blobs(classes)
    far = 8 * np.random.default_rng(0).normal(size=(2, 60, 3))
    try:
        found = finish(RIVALS[method].find(Problem(model, x, y, 0.1, 0.5, 1.0, 40, 0)))
    except InputError as refusal:
        assert method not in rivals_for(kind) or (RIVALS[method].per_batch and classes > 2)
        assert "needs" in str(refusal)
        return
    assert isinstance(found, Adversary) == RIVALS[method].per_batch
    rivals = finish(found.contradict(far))[0] if RIVALS[method].per_batch else found
    assert 0 < len(rivals) <= 40
    assert np.median(finish(rivals.errors(x, y))) <= np.mean(model.predict(x) != y) + 0.1
    disagreement = finish(rivals.disagreement(far[0]))
    assert (disagreement.shape, disagreement.dtype) == ((60, len(rivals)), np.uint8)
    assert disagreement.mean() > finish(rivals.disagreement(x)).mean()
    last = np.array([len(rivals) - 1])
    assert np.allclose(rivals.select(last).logits(x), rivals.logits(x)[:, last], atol=1e-3)


@every_classifier
def test_it_fits_a_regression(kind):
    x = np.random.default_rng(0).normal(size=(600, 1))
    model = finish(quick(kind).fit(x[:300], np.tanh(x[:300, 0]), 0, 0))
    assert np.mean((model.logits(x[300:]) - np.tanh(x[300:])) ** 2) < 0.04
