"""Everything that decides what the Detect page shows."""

from typing import Annotated

from core.detect.catalog import BASELINES, DPDDM, LABELS
from core.settings import Choice, Group, Number, Seed, Settings, Switch

MAX_BATCH = 500
MAX_ROUNDS = 1999
MAX_DRAWS = 2000


class MoreShift(Settings):
    spread: Annotated[
        float,
        Number(
            "Spread",
            0.25,
            3,
            symbol="σ",
            step=0.05,
            help="The standard deviation of deployed points along the curve; 1 in training.",
        ),
    ] = 1.0
    overlap: Annotated[
        float,
        Number(
            "Extra class overlap",
            0,
            2,
            step=0.05,
            help="Noise that blurs deployed points across the boundary after they are labelled.",
        ),
    ] = 0.0
    label_noise: Annotated[
        float,
        Number(
            "Labels flipped",
            0,
            0.5,
            step=0.01,
            percent=True,
            help="The share of deployed points whose label is flipped. No point moves.",
        ),
    ] = 0.0
    mirrored: Annotated[
        float,
        Number(
            "Points mirrored",
            0,
            1,
            step=0.01,
            percent=True,
            help="The share of points whose x₁ is mirrored about its mean, then relabelled. "
            "Each column keeps its distribution; only their correlation changes.",
        ),
    ] = 0.0


class Shift(Settings):
    """How deployment differs from training. The defaults are no shift at all."""

    zeta: Annotated[
        float,
        Number(
            "Slide along the curve",
            -6,
            6,
            symbol="ζ",
            step=0.1,
            help="Moves deployed points along the boundary, away from the training data.",
        ),
    ] = 0.0
    gap: Annotated[
        float,
        Number(
            "Widen the gap",
            0,
            4,
            symbol="Δ",
            step=0.1,
            help="Pushes half of the deployed points away from the boundary: they get easier.",
        ),
    ] = 0.0
    rule: Annotated[
        float,
        Number(
            "Move the labelling rule",
            -2,
            2,
            step=0.1,
            help="Raises or lowers the true boundary. No point moves; some change class.",
        ),
    ] = 0.0
    positives: Annotated[
        float,
        Number(
            "Share of class +",
            0.05,
            0.95,
            step=0.01,
            percent=True,
            help="The share of deployed points drawn from class +. It is half in training.",
        ),
    ] = 0.5
    more: Annotated[MoreShift, Group("More ways to shift", moves_world=True)] = MoreShift()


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
        int,
        Number("Dimensions", 2, 100, symbol="d", log=True, help="The number of columns."),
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
        int,
        Number("Hidden units", 2, 128, log=True, help="The width of the one hidden layer."),
    ] = 64
    steps: Annotated[
        int,
        Number("Training steps", 10, 2000, step=10, log=True, help="The number of Adam steps."),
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
            help="How far a rival's weights may stray where the training data say nothing.",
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


class Layers(Settings):
    training: Annotated[bool, Switch("Training points", help="A sample of them.")] = True
    deployed: Annotated[bool, Switch("Deployed batch", help="The points under test.")] = True
    classifier: Annotated[bool, Switch("Classifier", help="The learned boundary.")] = True
    confidence: Annotated[
        bool, Switch("Classifier's confidence", help="Shades where the classifier is sure.")
    ] = False
    fan: Annotated[bool, Switch("Fan of rivals", help="The boundaries of a few rivals.")] = True
    field: Annotated[
        bool, Switch("Disagreement field", help="The share of rivals that contradict it.")
    ] = True
    rival: Annotated[bool, Switch("Marked rival", help="One rival, by its rank on this batch.")] = (
        True
    )
    rank: Annotated[
        int,
        Number(
            "Rank of the marked rival",
            1,
            1000,
            log=True,
            help="Steps through the rivals. Rank 1 disagrees most on this batch.",
        ),
    ] = 1
    disputed: Annotated[
        bool, Switch("Disputed points", help="Where the marked rival contradicts the classifier.")
    ] = False
    boundary: Annotated[bool, Switch("True boundary", help="Needs Reveal truth.")] = True
    mistakes: Annotated[bool, Switch("Mistakes", help="Needs Reveal truth.")] = True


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


class Remedy(Settings):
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


TABS = {
    "alarms": "Alarms",
    "rounds": "Slow motion",
    "tally": "Tally",
    "theory": "Theory",
    "sweep": "Sweep",
    "map": "Map",
    "quality": "Figure 8",
    "remedy": "Remedies",
}


class View(Settings):
    tab: Annotated[str, Choice("Tab", TABS, help="What the lower row shows.")] = "alarms"
    detector: Annotated[
        str, Choice("Detector", LABELS, help="Whose null distribution is shown.")
    ] = DPDDM
    rounds: Annotated[
        int,
        Number("Rounds drawn", 0, MAX_ROUNDS, help="Builds Φ from its first rounds only."),
    ] = 1
    draws: Annotated[
        int,
        Number("Batches drawn", 0, MAX_DRAWS, help="How many fresh batches the tally counts."),
    ] = 20


class DetectSettings(Experiment):
    detectors: Annotated[Detectors, Group("Detectors")] = Detectors()
    layers: Annotated[Layers, Group("Layers")] = Layers()
    sweep: Sweep = Sweep()
    remedy: Remedy = Remedy()
    view: View = View()
    sample: Seed = 0
    """Draws the deployed batch."""

    def experiment(self) -> Experiment:
        return Experiment(**{name: getattr(self, name) for name in Experiment.model_fields})
