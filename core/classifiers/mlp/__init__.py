"""A neural network with one hidden layer. Only this folder's other files import torch."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from core.classifiers.classifier import Classifier
from core.classifiers.model import Model
from core.progress import Job
from core.settings import Number, Switch


class Mlp(Classifier):
    label: ClassVar = "Neural network"

    kind: Literal["mlp"] = "mlp"
    hidden: Annotated[
        int,
        Number("Hidden units", 2, 128, log=True, help="Its capacity: the hidden layer's width."),
    ] = 64
    steps: Annotated[
        int, Number("Training steps", 10, 2000, step=10, log=True, help="The number of Adam steps.")
    ] = 800
    decay: Annotated[
        float,
        Number(
            "Weight decay",
            0.1,
            200,
            symbol="λ",
            step=0.1,
            log=True,
            help="Larger values give a smoother, simpler boundary.",
        ),
    ] = 2.0
    tune: Annotated[
        bool,
        Switch(
            "Tune λ for small or wide data",
            help="Below 2,000 rows or above 32 columns, tries other values on held-out rows.",
        ),
    ] = True

    def fit(
        self,
        x: np.ndarray,
        y: np.ndarray,
        classes: int,
        seed: int,
        weights: np.ndarray | None = None,
    ) -> Job[Model]:
        from core.classifiers.mlp.training import Schedule, train

        schedule = Schedule(self.hidden, self.steps, self.decay)
        return train(x, y, classes, schedule, self.tune, seed, weights)
