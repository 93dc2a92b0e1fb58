"""A `Judge` as named plain arrays, fit for `np.savez`. They hold no rows of data."""

from collections.abc import Mapping
from dataclasses import fields

import numpy as np

from core.classifiers.predictors import Dense, Predictor, Trees
from core.data.encoding import width
from core.data.judge import Judge
from core.data.model import About
from core.data.monitor_arrays import require_sound
from core.data.traits import Traits
from core.estimation.classification import ClassEstimator
from core.estimation.estimator import Estimator
from core.estimation.referees import WEIGHTS, Referees
from core.estimation.regression import NumberEstimator

Arrays = Mapping[str, np.ndarray]
_MOST_TREES = 2000


def judge_to_arrays(judge: Judge) -> dict[str, np.ndarray]:
    estimator = judge.estimator
    if not isinstance(estimator, ClassEstimator | NumberEstimator) or not estimator.referees:
        return {}
    parts = {"estimator": estimator, "regressor": judge.regressor, **estimator.referees._asdict()}
    parts["scatter"] = getattr(estimator, "scatter", None)
    return {
        f"{name}-{each.name}": array
        for name, part in parts.items()
        for each in (fields(part) if part else ())
        if isinstance(array := getattr(part, each.name), np.ndarray)
    }


def judge_from_arrays(arrays: Arrays, about: About, traits: Traits) -> Judge:
    """The judge that `judge_to_arrays` stored. Malformed arrays raise `InputError`."""
    if not any(name.startswith("estimator-") for name in arrays):
        return Judge(traits, _without_referees(about))
    columns, classes, count = width(about.features), len(about.classes.names), WEIGHTS.shape[1]
    shares = 1 if about.as_number else classes
    logits = 1 if shares <= 2 else shares
    referees = Referees(
        _trees(arrays, "forest", columns, shares),
        _trees(arrays, "boosted", columns, logits),
        *(_layers(arrays, name, columns, logits) for name in ("linear", "network")),
    )

    def part(name: str, *shape: int) -> np.ndarray:
        return _array(arrays, f"estimator-{name}", "f", *shape)

    if about.as_number:
        reference, calibration = part("reference", 5), part("calibration", count, 3)
        require_sound(reference[4] > 0 and (reference[:3] >= 0).all(), "estimator-reference")
        require_sound((calibration[:, 1] > 0).all(), "estimator-calibration")
        scatter = _trees(arrays, "scatter", columns, 1)
        means, expected = part("means", count), part("expected", 2, count)
        numbers = NumberEstimator(reference, referees, scatter, calibration, means, expected)
        return Judge(
            traits, numbers, None if about.own else _trees(arrays, "regressor", columns, 1)
        )
    confusion, base = part("confusion", classes + 1, classes), part("shares", count, classes)
    require_sound(confusion.min() >= 0 and 1 <= confusion.sum() < 1e12, "estimator-confusion")
    require_sound(base.min() > 0, "estimator-shares")
    calibration = part("calibration", count, 3 + classes)
    require_sound(np.abs(calibration).max() <= 10, "estimator-calibration")
    expected = part("expected", 2, count, classes + 1, classes)
    return Judge(traits, ClassEstimator(confusion, referees, calibration, base, expected))


def _without_referees(about: About) -> Estimator | None:
    """From the held-out error alone, which is all that a monitor of version 1 has."""
    if not about.errors or not about.errors.rows:
        return None
    classes, wrong = len(about.classes.names), about.errors.rate * about.errors.rows
    confusion = np.zeros((classes + 1, classes))
    confusion[:2, 0] = about.errors.rows - wrong, wrong
    return ClassEstimator(confusion)


def _array(arrays: Arrays, name: str, kind: str, *shape: int | None) -> np.ndarray:
    """The finite array of that kind and shape, in which None is any length."""
    array = arrays.get(name)
    require_sound(array is not None and array.dtype.kind == kind and array.ndim == len(shape), name)
    assert array is not None
    fits = all(wanted in (None, own) for wanted, own in zip(shape, array.shape, strict=True))
    require_sound(fits and np.isfinite(array).all(), name)
    return array


def _trees(arrays: Arrays, name: str, columns: int, outputs: int) -> Trees:
    cuts = _array(arrays, f"{name}-cuts", "f", None)
    nodes = len(cuts)
    roots = _array(arrays, f"{name}-roots", "i", None)
    used = _array(arrays, f"{name}-columns", "i", nodes)
    children = _array(arrays, f"{name}-children", "i", nodes, 2)
    require_sound(nodes and 0 < len(roots) <= _MOST_TREES, name)
    for indices, end in ((roots, nodes), (children, nodes), (used, columns)):
        require_sound(indices.min() >= 0 and indices.max() < end, name)
    values = _array(arrays, f"{name}-values", "f", nodes, outputs)
    return Trees(roots.astype(int), used, cuts, children.astype(int), values)


def _layers(arrays: Arrays, name: str, columns: int, outputs: int) -> Predictor:
    first = _array(arrays, f"{name}-first", "f", columns + 1, None)
    second = _array(arrays, f"{name}-second", "f", None, None)
    hidden = first.shape[1]
    require_sound(second.shape == (hidden + 1, outputs) if len(second) else hidden == outputs, name)
    return Dense(first, second)
