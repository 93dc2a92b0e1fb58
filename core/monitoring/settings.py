"""The settings of a deployment's monitors, which Detect and Your data share."""

from typing import Annotated

from core.classifiers.rivals import RIVALS
from core.monitoring import BASELINES
from core.settings import Choice, Number, Settings, labels

MAX_BATCH = 500
MAX_ROUNDS = 1999

LabelDelay = Annotated[
    int, Number("Label delay", 0, 100, help="How many batches pass before a row's label arrives.")
]


class Testing(Settings):
    batch_size: Annotated[
        int,
        Number(
            "Batch size",
            5,
            MAX_BATCH,
            symbol="m",
            log=True,
            help="How many unlabelled deployed points each test sees.",
        ),
    ] = 50
    alpha: Annotated[
        float,
        Number(
            "False-alarm level",
            0.01,
            0.25,
            symbol="α",
            step=0.01,
            help="How often a test may alarm when nothing has changed.",
        ),
    ] = 0.05


class Search(Settings):
    method: Annotated[
        str,
        Choice(
            "Found by",
            labels(RIVALS),
            help="Tempered Laplace and reweighted votes are ours. The rest are the paper's.",
            varies=True,
        ),
    ] = "laplace"
    tolerance: Annotated[
        float,
        Number(
            "Tolerance",
            0.01,
            0.3,
            symbol="ε",
            step=0.01,
            percent=True,
            help="How much more training error than the classifier's a rival may have.",
        ),
    ] = 0.1
    prior_sd: Annotated[
        float,
        Number(
            "Prior width",
            0.02,
            2,
            symbol="s",
            step=0.01,
            log=True,
            help="How far a rival's weights may stray where the training data say nothing. "
            "Tempered Laplace widens it for sine data above four dimensions, and for small tables.",
        ),
    ] = 0.5
    count: Annotated[
        int,
        Number("Rivals", 10, 5000, symbol="K", step=10, log=True, help="The most rivals to keep."),
    ] = 1000
    rounds: Annotated[
        int,
        Number(
            "Rounds for Φ",
            99,
            MAX_ROUNDS,
            symbol="T",
            step=100,
            help="How many unshifted batches make up Φ.",
        ),
    ] = 999


class Detectors(Settings):
    running: Annotated[
        tuple[str, ...],
        Choice("Beside D-PDDM", BASELINES, help="Other tests to run on each batch."),
    ] = tuple(BASELINES)
