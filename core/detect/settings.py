"""Everything that decides what the Detect page shows."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator

from core.classifiers import CLASSIFIERS, Classifier
from core.classifiers.mlp import Mlp
from core.classifiers.rivals import RIVALS, rivals_for
from core.detect.views import DetectView, Layers
from core.errors import InputError
from core.monitoring import DPDDM, LABELS
from core.monitoring.settings import Detectors, Search, Testing
from core.remedies import REMEDIES
from core.settings import Choice, Group, Kinds, Number, Seed, Settings, labels
from core.worlds import WORLDS, World
from core.worlds.sine import Sine
from core.worlds.world import Shift


class Experiment(Settings):
    """The settings that an alarm rate depends on."""

    data: Annotated[
        World, Kinds("Data", WORLDS, question="World", help="Where the points come from.")
    ] = Sine()
    shift: Annotated[
        SerializeAsAny[Shift],
        Group("How the world shifts", folded=False, moves_world=True, varies=True),
        Field(validate_default=True),
    ] = Sine().opening_shift
    test: Annotated[Testing, Group("The test", folded=False)] = Testing()
    classifier: Annotated[
        Classifier,
        Kinds("Classifier", CLASSIFIERS, question="Kind", help="The model that is deployed."),
    ] = Mlp()
    rivals: Annotated[Search, Group("Rival models")] = Search()
    seed: Seed = 0
    """Seeds the training set, the classifier and its rivals."""

    @field_validator("shift", mode="before")
    @classmethod
    def _of_its_world(cls, shift: object, info: ValidationInfo) -> Shift:
        """The shift, validated for the chosen world. Another world's becomes `opening_shift`."""
        if (world := info.data.get("data")) is None:  # `data` failed its own validation.
            return Sine.no_shift
        own = type(world.no_shift)
        if isinstance(shift, Shift) and not isinstance(shift, own):
            return world.opening_shift
        return own.model_validate(shift)

    @field_validator("rivals", mode="before")
    @classmethod
    def _for_its_classifier(cls, rivals: object, info: ValidationInfo) -> Search:
        """A method that was chosen for another classifier gives way to one that suits this one."""
        search, classifier = Search.model_validate(rivals), info.data.get("classifier")
        if classifier is None or search.method in (offered := rivals_for(classifier.kind)):
            return search
        if isinstance(rivals, Search):
            return search.changed({"method": next(iter(offered))})
        needed = CLASSIFIERS[RIVALS[search.method].only_for].label.lower()
        raise InputError(f"{search.method} needs the {needed}. Choose {' or '.join(offered)}")

    def unshifted(self) -> "Experiment":
        return self.changed({"shift": self.data.no_shift})


def _sliders_of(world: World, classifier: Classifier) -> dict[str, str]:
    """Each slider's label by its path, with the shift's sliders first."""
    groups = {"shift": world.no_shift, "test": Testing(), "data": world}
    groups |= {"classifier": classifier, "rivals": Search()}
    return {
        f"{name}.{path}": slider.label
        for name, group in groups.items()
        for path, slider in group.sliders().items()
    }


_SWEEPABLE = {
    path: label
    for world in WORLDS.values()
    for classifier in CLASSIFIERS.values()
    for path, label in _sliders_of(world.parse({}), classifier.parse({})).items()
}


class Sweep(Settings):
    path: Annotated[
        str,
        Choice(
            "Sweep",
            _SWEEPABLE,
            help="The slider to sweep. The others stay where they are.",
            varies=True,
        ),
    ] = Sine.harmful.path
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


class RemedyChoice(Settings):
    kind: Annotated[
        str, Choice("Remedy", labels(REMEDIES), help="The last two need no new labels.")
    ] = "random"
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
    sweep: Annotated[Sweep, Field(validate_default=True)] = Sweep()
    remedy: RemedyChoice = RemedyChoice()
    view: DetectView = DetectView()
    sample: Seed = 0
    """The index of the deployed batch."""

    @field_validator("sweep")
    @classmethod
    def _over_a_slider_on_show(cls, sweep: Sweep, info: ValidationInfo) -> Sweep:
        group, _, slider = sweep.path.partition(".")
        if {"data", group} <= info.data.keys() and slider not in info.data[group].sliders():
            return sweep.changed({"path": info.data["data"].harmful.path})
        return sweep

    def control(self, path: str) -> Any:
        if path == "sweep.path":
            return replace(super().control(path), options=_sliders_of(self.data, self.classifier))
        if path == "rivals.method":
            return replace(super().control(path), options=labels(rivals_for(self.classifier.kind)))
        return super().control(path)

    @property
    def shown_sample(self) -> int:
        """The index of the batch that is shown: on the Tally tab, the last one drawn."""
        return max(0, self.view.draws - 1) if self.view.tab == "tally" else self.sample

    def experiment(self) -> Experiment:
        return Experiment(**{name: getattr(self, name) for name in Experiment.model_fields})
