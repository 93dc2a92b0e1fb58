"""The settings of Detect's Over time mode."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from core.detect.over_time.future import DRAWN_POINTS, Future, ShiftCurve
from core.errors import InputError
from core.monitoring.sequential import MARTINGALE, SEQUENTIAL
from core.monitoring.settings import LabelDelay
from core.settings import Choice, Group, Number, Settings, labels
from core.worlds.world import World

LONGEST_RUN, MOST_CURVES = 1000, 50
NEVER, SCHEDULE, ALARM, HAND = "never", "schedule", "alarm", "hand"
POLICIES = {NEVER: "Never", SCHEDULE: "On a schedule", ALARM: "On an alarm", HAND: "By hand"}


class Prices(Settings):
    mistake: Annotated[
        float,
        Number("A mistake", 0, 20, step=0.1, help="In a regression, one unit of squared error."),
    ] = 1.0
    label: Annotated[
        float,
        Number("A label", 0, 5, step=0.05, help="For retraining, or for a monitor that needs it."),
    ] = 0.2
    retraining: Annotated[
        float, Number("A retraining", 0, 2000, step=10, help="Apart from its labels.")
    ] = 50.0


@dataclass(frozen=True)
class Policy:
    """When a new model is ordered: after these batches, or on this monitor's alarm."""

    orders: tuple[int, ...] = ()
    monitor: str = ""
    labels: int = 0


class OverTime(Settings):
    batches: Annotated[
        int,
        Number("Length of the run", 20, LONGEST_RUN, step=10, log=True, help="In batches."),
    ] = 200
    curves: Annotated[tuple[ShiftCurve, ...], Field(max_length=MOST_CURVES)] | None = None
    """None is a gradual shift to the world's first case."""
    slider: str = ""
    """The slider whose curve is being edited. By default, the first that has one."""
    delay: LabelDelay = 10
    policy: Annotated[
        str, Choice("Retrain", POLICIES, help="The bill compares the policies on the same batches.")
    ] = NEVER
    every: Annotated[
        int, Number("Batches between", 10, 500, step=5, log=True, help="For the schedule.")
    ] = 50
    monitor: Annotated[
        str, Choice("On the alarm of", labels(SEQUENTIAL), help="The monitor that orders a model.")
    ] = MARTINGALE
    by_hand: Annotated[
        tuple[Annotated[int, Field(ge=0, lt=LONGEST_RUN, strict=True)], ...],
        Field(max_length=LONGEST_RUN),
    ] = ()
    """The batches after which the user ordered a new model."""
    labels: Annotated[
        int,
        Number(
            "Labels for a retraining",
            50,
            2000,
            step=10,
            log=True,
            help="Fresh rows of the world as it then is. A fifth of them are held out.",
        ),
    ] = 400
    prices: Annotated[Prices, Group("Prices")] = Prices()
    runs: Annotated[
        int,
        Number("Futures", 2, 1000, log=True, help="More runs give steadier curves."),
    ] = 200
    batch: Annotated[
        int, Number("Batch", 0, LONGEST_RUN - 1, symbol="t", help="The playhead, counted from 0.")
    ] = LONGEST_RUN - 1
    speed: Annotated[
        int, Number("Batches a second", 1, 60, log=True, help="How fast the run plays.")
    ] = 15

    @model_validator(mode="after")
    def _drawn_in_full(self) -> Self:
        if any(curve.shape == "drawn" and not curve.drawn for curve in self.curves or ()):
            raise InputError('A drawn curve needs its values, under "drawn".')
        return self

    @property
    def now(self) -> int:
        """The batch under the playhead."""
        return min(self.batch, self.batches - 1)

    def future(self, world: World) -> Future:
        return Future(world.no_shift, self.curves_in(world), self.batches, self.delay)

    def curves_in(self, world: World) -> tuple[ShiftCurve, ...]:
        if self.curves is None:
            return (self._usual(world, world.cases[0][0], "gradual"),)
        return self.curves

    def edited(self, world: World) -> tuple[str, ShiftCurve | None]:
        """The slider that is being edited, and its last curve if it has any."""
        curves = self.curves_in(world)
        slider = self.slider or (curves[0].slider if curves else world.cases[0][0])
        return slider, next((each for each in reversed(curves) if each.slider == slider), None)

    def reshaped(self, world: World, shape: str) -> dict[str, object]:
        """The changes that give the edited slider this shape, or with "none" leave it at rest."""
        slider, old = self.edited(world)
        others = [curve for curve in self.curves_in(world) if curve.slider != slider]
        new = old or self._usual(world, slider, "sudden")
        t = np.arange(DRAWN_POINTS) * self.batches // DRAWN_POINTS
        drawn = self.future(world).values(slider, t).round(6).tolist() if shape == "drawn" else []
        own = [] if shape == "none" else [new.changed({"shape": shape, "drawn": drawn})]
        return {"curves": (*others, *own), "slider": slider}

    def adjusted(self, world: World, changes: dict[str, object]) -> dict[str, object]:
        """The changes that give the edited curve these new fields."""
        slider, old = self.edited(world)
        curves = (each.changed(changes) if each == old else each for each in self.curves_in(world))
        return {"curves": tuple(curves), "slider": slider}

    def plan(self, kind: str) -> Policy:
        if kind == ALARM:
            return Policy((), self.monitor, self.labels)
        scheduled = range(self.every - 1, self.batches - 1, self.every)
        orders = {NEVER: (), SCHEDULE: scheduled, HAND: sorted(set(self.by_hand))}[kind]
        return Policy(tuple(orders), "", self.labels) if orders else Policy()

    def plans(self) -> tuple[tuple[str, Policy], ...]:
        """The policies to compare. By hand is one of them once it is chosen or used."""
        by_hand = self.by_hand or self.policy == HAND
        return tuple((kind, self.plan(kind)) for kind in POLICIES if kind != HAND or by_hand)

    def retrained_now(self) -> dict[str, object]:
        """The changes that order a model by hand at the playhead, and forget later orders."""
        earlier = (at for at in self.by_hand if at < self.now)
        return {"policy": HAND, "by_hand": (*earlier, self.now)}

    def misfit(self, world: World) -> str:
        """Why these curves are not this world's, or ""."""
        sliders = world.no_shift.sliders()
        for name in filter(None, [self.slider, *(curve.slider for curve in self.curves or ())]):
            if name not in sliders:
                return f"{name!r:.60} is no slider of {world.kind}: {', '.join(sliders)}"
        for curve in self.curves or ():
            own, values = sliders[curve.slider], (curve.size, *curve.drawn)[bool(curve.drawn) :]
            if not own.low <= min(values) <= max(values) <= own.high:
                return f"{curve.slider} must stay from {own.low:g} to {own.high:g}"
        return ""

    def _usual(self, world: World, slider: str, shape: str) -> ShiftCurve:
        control, rest = world.no_shift.control(slider), world.no_shift.get(slider)
        halfway = control.nearest(
            (rest + (control.high if rest < control.high else control.low)) / 2
        )
        size = dict(reversed(world.cases)).get(slider, halfway)
        timing = {"start": 2 * self.batches // 5, "length": self.batches // 5}
        return ShiftCurve.parse({"slider": slider, "shape": shape, "size": size, **timing})
