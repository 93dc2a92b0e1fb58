"""Settings that choose what the Detect page shows of an experiment."""

from typing import Annotated

from core.detect.tabs import TABS
from core.monitoring import DPDDM, LABELS
from core.monitoring.settings import MAX_ROUNDS
from core.settings import Choice, Number, Settings, Switch, labels

MAX_DRAWS = 2000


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


class DetectView(Settings):
    tab: Annotated[str, Choice("Tab", labels(TABS), help="What the lower row shows.")] = "alarms"
    detector: Annotated[
        str, Choice("Detector", LABELS, help="Whose null distribution is shown.")
    ] = DPDDM
    rounds: Annotated[
        int, Number("Rounds drawn", 0, MAX_ROUNDS, help="Builds Φ from its first rounds only.")
    ] = 1
    draws: Annotated[
        int, Number("Batches drawn", 0, MAX_DRAWS, help="How many fresh batches the tally counts.")
    ] = 20

    @property
    def main_plot(self) -> str:
        return "scene,timeline" if self.tab == "run" else "scene"
