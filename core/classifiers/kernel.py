"""A kernel machine: the most probable Gaussian process, through random Fourier features.

From Rahimi and Recht, "Random Features for Large-Scale Kernel Machines". Unlike a set of inducing
points, the features keep the prior's uncertainty far from the data, where rivals need it.
"""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier, standardising, with_bias
from core.classifiers.linear import fit_linear
from core.classifiers.model import Model
from core.progress import Job, Progress
from core.settings import Number
from core.streams import stream

_FEATURES = 256
_AMPLITUDE = 6.0
"""The prior's standard deviation of a logit."""


class Kernel(Classifier):
    label: ClassVar = "Kernel machine"

    kind: Literal["kernel"] = "kernel"
    sharpness: Annotated[
        float,
        Number(
            "Sharpness",
            0.1,
            10,
            step=0.1,
            log=True,
            help="Its capacity: one over the Gaussian kernel's width, in the data's own spread.",
        ),
    ] = 1.0

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        yield Progress("Training the classifier", 0)
        (mean, scale), rng = standardising(x), stream(seed, "features")
        waves = rng.normal(0, self.sharpness / x.shape[1] ** 0.5, (x.shape[1] + 1, _FEATURES))
        waves[-1] = rng.uniform(0, 2 * np.pi, _FEATURES)
        single, height = waves.astype(np.float32), np.float32(_AMPLITUDE * (2 / _FEATURES) ** 0.5)

        def features(rows: np.ndarray) -> np.ndarray:
            z = np.ones((len(rows), _FEATURES + 1), np.float32)
            z[:, :-1] = height * np.cos(with_bias(rows, mean, scale) @ single)
            return z

        return fit_linear(features, x, y, classes, 1.0, weights)
