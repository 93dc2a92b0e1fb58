"""Everything that decides what the Detect page shows."""

from typing import Annotated

from core.detect.shifts import MoreShift, Shift
from core.detect.views import MAX_ROUNDS, DetectView, Layers
from core.monitoring import BASELINES, DPDDM, LABELS
from core.settings import Choice, Group, Number, Seed, Settings, Switch

MAX_BATCH = 500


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


class Data(Settings):
    dims: Annotated[
        int, Number("Dimensions", 2, 100, symbol="d", log=True, help="The number of columns.")
    ] = 2
    size: Annotated[
        int,
        Number(
            "Training points",
            20,
            10_000,
            symbol="n",
            step=10,
            log=True,
            help="How many labelled points the classifier learns from.",
        ),
    ] = 2000
    overlap: Annotated[
        float,
        Number(
            "Class overlap",
            0,
            2,
            step=0.05,
            help="Noise that blurs the classes into each other, in training and deployment alike.",
        ),
    ] = 0.0


class Training(Settings):
    hidden: Annotated[
        int, Number("Hidden units", 2, 128, log=True, help="The width of the one hidden layer.")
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


METHODS = {
    "laplace": "Tempered Laplace",
    "last-layer": "Variational, last layer",
    "all-weights": "Variational, all weights",
    "optimised": "Constrained optimisation",
}


class Search(Settings):
    method: Annotated[
        str,
        Choice(
            "Found by",
            METHODS,
            help="The first is Shift Lab's own. The others are those of the paper.",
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
            "Calibration rounds",
            99,
            MAX_ROUNDS,
            symbol="T",
            step=100,
            help="How many unshifted batches make up Φ.",
        ),
    ] = 999

    def widened(self, factor: float) -> "Search":
        return self.model_copy(update={"prior_sd": factor * self.prior_sd})

    def for_rivals(self) -> "Search":
        """With the rounds at their default. Only constrained optimisation finds rivals in them."""
        usual = {} if self.method == "optimised" else {"rounds": Search().rounds}
        return self.model_copy(update=usual)


class Detectors(Settings):
    running: Annotated[
        tuple[str, ...],
        Choice("Beside D-PDDM", BASELINES, help="Other tests to run on each batch."),
    ] = tuple(BASELINES)


SWEEPABLE = (
    *(f"shift.{name}" for name in Shift.model_fields if name != "more"),
    *(f"shift.more.{name}" for name in MoreShift.model_fields),
    *(f"test.{name}" for name in Testing.model_fields),
    *(f"data.{name}" for name in Data.model_fields),
    *(f"classifier.{name}" for name in ("hidden", "steps", "decay")),
    *(f"rivals.{name}" for name in Search.model_fields if name != "method"),
)


class Experiment(Settings):
    """All that an alarm rate depends on."""

    shift: Annotated[Shift, Group("How the world shifts", folded=False, moves_world=True)] = Shift(
        zeta=3.0
    )
    test: Annotated[Testing, Group("The test", folded=False)] = Testing()
    classifier: Annotated[Training, Group("Classifier")] = Training()
    rivals: Annotated[Search, Group("Rival models")] = Search()
    data: Annotated[Data, Group("Data")] = Data()
    seed: Seed = 0
    """Draws the training set, the classifier and its rivals."""


class Sweep(Settings):
    path: Annotated[
        str,
        Choice(
            "Sweep",
            {path: Experiment.control(path).label for path in SWEEPABLE},
            help="The slider to sweep. The others stay where they are.",
        ),
    ] = "shift.zeta"
    trials: Annotated[
        int,
        Number(
            "Batches per point",
            20,
            1000,
            step=10,
            log=True,
            help="More batches narrow the intervals and take longer.",
        ),
    ] = 100
    detectors: Annotated[
        tuple[str, ...], Choice("Compare", LABELS, help="The detectors in the sweep and the map.")
    ] = (DPDDM, "mmd")

    @property
    def compared(self) -> tuple[str, ...]:
        return self.detectors or (DPDDM,)


REMEDIES = {
    "random": "Label at random",
    "disputed": "Label the most disputed",
    "importance": "Importance weighting",
    "prior": "Prior correction",
}


class RemedyChoice(Settings):
    kind: Annotated[str, Choice("Remedy", REMEDIES, help="The last two need no new labels.")] = (
        "random"
    )
    labels: Annotated[
        int,
        Number(
            "Labels bought",
            5,
            500,
            symbol="k",
            log=True,
            help="How many deployed points are labelled before retraining.",
        ),
    ] = 50


class DetectSettings(Experiment):
    detectors: Annotated[Detectors, Group("Detectors")] = Detectors()
    layers: Annotated[Layers, Group("Layers")] = Layers()
    sweep: Sweep = Sweep()
    remedy: RemedyChoice = RemedyChoice()
    view: DetectView = DetectView()
    sample: Seed = 0
    """Draws the deployed batch."""

    @property
    def shown_sample(self) -> int:
        """The batch on show: on the Tally tab, the one drawn last."""
        return max(0, self.view.draws - 1) if self.view.tab == "tally" else self.sample

    def experiment(self) -> Experiment:
        return Experiment(**{name: getattr(self, name) for name in Experiment.model_fields})
