"""Everything that decides what the Detect page shows."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator

from core.classifiers import CLASSIFIERS, Classifier
from core.classifiers.forest import Forest
from core.classifiers.mlp import Mlp
from core.classifiers.rivals import RIVALS, rivals_for
from core.detect.over_time.settings import NEVER, OverTime, Policy
from core.detect.tabs import COLUMNS, OVER_TIME, TABS, DetectTab, unavailable
from core.detect.views import DetectView, Layers
from core.errors import InputError
from core.monitoring import DPDDM, LABELS, MMD, MONITORS
from core.monitoring.settings import Detectors, Search, Testing
from core.remedies import REMEDIES
from core.settings import Choice, Group, Kinds, Number, Seed, Settings, Switch, labels
from core.worlds import WORLDS, World
from core.worlds.sine import Sine
from core.worlds.world import Shift


class Experiment(Settings):
    """The settings that an alarm rate depends on."""

    data: Annotated[
        World,
        Kinds("Data", WORLDS, question="World", help="Where the points come from.", inline=False),
    ] = Sine()
    shift: Annotated[
        SerializeAsAny[Shift],
        Group("How the world shifts", folded=False, moves_world=True, varies=True),
        Field(validate_default=True),
    ] = Sine().opening_shift
    test: Annotated[Testing, Group("The test")] = Testing()
    classifier: Annotated[
        Classifier,
        Kinds("Classifier", CLASSIFIERS, question="Kind", help="The model that is deployed."),
    ] = Mlp()
    rivals: Annotated[Search, Group("Rival models"), Field(validate_default=True)] = Search()
    seed: Seed = 0
    """Seeds the training set, the classifier and its rivals."""

    @field_validator("shift", mode="before")
    @classmethod
    def _of_its_world(cls, shift: object, info: ValidationInfo) -> Shift:
        """The shift, validated for the chosen world. Another world's becomes `opening_shift`."""
        if (world := info.data.get("data")) is None:  # `data` failed its own validation.
            return Sine().no_shift
        own = world.shift_kind
        if isinstance(shift, Shift) and not isinstance(shift, own):
            return world.opening_shift
        return own.model_validate(shift)

    @field_validator("classifier", mode="before")
    @classmethod
    def _as_suits_its_world(cls, classifier: object, info: ValidationInfo) -> object:
        """A classifier that is given by its kind alone starts as its world's `suits` say."""
        world = info.data.get("data")
        if world is None or not isinstance(classifier, dict) or len(classifier) != 1:
            return classifier
        entry = CLASSIFIERS.get(str(classifier.get("kind")))
        own = {name: f"classifier.{name}" for name in (entry.model_fields if entry else ())}
        return {n: world.suits[path] for n, path in own.items() if path in world.suits} | classifier

    @field_validator("rivals", mode="before")
    @classmethod
    def _for_its_classifier(cls, rivals: object, info: ValidationInfo) -> Search:
        """A method that was chosen for another classifier gives way to one that suits this one."""
        search, classifier = Search.model_validate(rivals), info.data.get("classifier")
        if classifier is None or search.method in (offered := rivals_for(classifier.kind)):
            return search
        if isinstance(rivals, Search) or search.method == Search().method:
            return search.changed({"method": next(iter(offered))})
        needed = " or ".join(CLASSIFIERS[k].label.lower() for k in RIVALS[search.method].only_for)
        raise InputError(f"{search.method} needs the {needed}. Choose {' or '.join(offered)}")

    def unshifted(self) -> "Experiment":
        return self.changed({"shift": self.data.no_shift})

    def cannot(self, detector: str) -> str:
        """Why the detector cannot watch this model, or ""."""
        return MONITORS[detector].cannot(self.classifier, self.data.classes)

    def require(self, detectors: Iterable[str]) -> None:
        for why in filter(None, map(self.cannot, detectors)):
            raise InputError(why)

    def able(self, detectors: Iterable[str]) -> tuple[str, ...]:
        """Those of the detectors that can watch this model, or else MMD."""
        return tuple(name for name in dict.fromkeys(detectors) if not self.cannot(name)) or (MMD,)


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


@cache
def _classifier_choice(classes: int) -> Choice:
    names = {kind: each.parse({}).name(classes) for kind, each in CLASSIFIERS.items()}
    return replace(Experiment.declared("classifier").choice, options=names, varies=True)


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
        str, Choice("Remedy", labels(REMEDIES), help="Only the first two buy labels.")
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
    exponent: Annotated[
        float,
        Number(
            "Exponent of the weights",
            0,
            1,
            step=0.05,
            help="0 ignores the weights, and 1 uses them in full. Less costs less variance.",
        ),
    ] = 1.0
    steps: Annotated[
        int,
        Number("Steps", 1, 20, help="How many stages of the shift it sees. 1 is all at once."),
    ] = 8


class DetectSettings(Experiment):
    compare: Annotated[
        bool, Switch("Compare with another", help="Draws a second classifier on the same shift.")
    ] = False
    second: Annotated[
        Classifier,
        Kinds(
            "Second classifier",
            CLASSIFIERS,
            question="Kind",
            help="Drawn beside the first.",
            folded=False,
        ),
    ] = Forest()
    coverage: Annotated[
        float,
        Number(
            "Promised coverage",
            0.5,
            0.99,
            step=0.01,
            percent=True,
            help="How often a conformal set should hold the true label.",
        ),
    ] = 0.9
    detectors: Annotated[Detectors, Group("Detectors")] = Detectors()
    layers: Annotated[Layers, Group("Layers")] = Layers()
    sweep: Annotated[Sweep, Field(validate_default=True)] = Sweep()
    remedy: RemedyChoice = RemedyChoice()
    time: Annotated[OverTime, Field(validate_default=True)] = OverTime()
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

    @field_validator("time", mode="before")
    @classmethod
    def _in_its_world(cls, given: object, info: ValidationInfo) -> OverTime:
        """Curves that were drawn for another world give way to this one's first."""
        time, world = OverTime.model_validate(given), info.data.get("data")
        if why := world and time.misfit(world):
            if not isinstance(given, OverTime):
                raise InputError(why)
            return time.changed({"curves": None, "slider": ""})
        return time

    def control(self, path: str) -> Any:
        if path == "sweep.path":
            return replace(super().control(path), options=_sliders_of(self.data, self.classifier))
        if path == "rivals.method":
            return replace(super().control(path), options=labels(rivals_for(self.classifier.kind)))
        if path in ("classifier.kind", "second.kind"):
            return _classifier_choice(self.data.classes)
        return super().control(path)

    def in_world(self, kind: str) -> "DetectSettings":
        """These settings in another world, with no shift, and with what suits that world.

        What came with the old world goes back to its default, unless the user has changed it.
        """
        usual, world = DetectSettings(), WORLDS[kind].parse({})
        undone = {p: usual.get(p) for p, to in self._suited().items() if self.get(p) == to}
        anew = {"time.curves": None, "time.slider": "", "time.by_hand": ()}
        there = self.changed({"data": world, "shift": world.no_shift, **undone, **anew})
        return there.changed(there._suited())

    def _suited(self) -> dict[str, object]:
        """The world's `suits`, without those of a classifier that is not the chosen one."""
        own = (f"classifier.{name}" for name in type(self.classifier).model_fields)
        known = {*own, *(path for path in self.data.suits if not path.startswith("classifier."))}
        return {path: value for path, value in self.data.suits.items() if path in known}

    @property
    def detector(self) -> str:
        """The chosen detector, if it can watch this model."""
        return self.able([self.view.detector])[0]

    @property
    def panel(self) -> DetectTab:
        """The lower row to show: the open tab, or `COLUMNS` for Alarms with the KS test."""
        tab = TABS[self.view.tab]
        if why := tab.cannot and tab.cannot(self):
            return unavailable(tab, why)
        return COLUMNS if (self.view.tab, self.detector) == ("alarms", "ks") else tab

    @property
    def over_time(self) -> bool:
        return TABS[self.view.tab].topic == OVER_TIME

    @property
    def policy(self) -> Policy:
        """That of the run on show. Many futures are never retrained."""
        return self.time.plan(NEVER if self.view.tab == "futures" else self.time.policy)

    @property
    def shown_sample(self) -> int:
        """The index of the batch that is shown: on the Tally tab, the last one drawn."""
        return max(0, self.view.draws - 1) if self.view.tab == "tally" else self.sample

    def experiment(self) -> Experiment:
        return Experiment.model_construct(**{n: getattr(self, n) for n in Experiment.model_fields})
