"""The paper's Tables I to IV, as plots of error against the events seen."""

from dataclasses import dataclass, replace

import numpy as np

from core.adapt.experiments import EVENTS, MistakeCounts, paper_tables
from core.adapt.settings import Experiments
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Mark, Plot, PlotData, Points, Rule
from core.progress import Job, stage

NAMES = tuple(f"table-{n}" for n in range(1, 5))
COLUMNS = (0, *EVENTS)
PRIORS = {"paper": ("paper's prior", Ink.INFERENCE), "sparse": ("sparse prior", Ink.SHIFT)}


@dataclass(frozen=True, eq=False)
class PaperTables:
    headline: str
    caption: str
    plots: list[Plot]

    def marked(self, events: int) -> list[Plot]:
        """The plots with a vertical line at N = `events`, if their axis reaches it."""
        if events > COLUMNS[-1]:
            return self.plots
        at = float(np.interp(events, COLUMNS, range(len(COLUMNS))))
        rule = Rule(at, ink=Ink.DEPLOYED, width=1.2, note=f"N = {events}")
        return [replace(plot, marks=[*plot.marks, rule]) for plot in self.plots]


def tables(size: Experiments, seed: int) -> Job[PaperTables]:
    priors = tuple(PRIORS)[: 1 + size.sparse]
    job = paper_tables(size.trials, size.particles, priors, seed)
    return _described((yield from stage(job, show=_described)))


def _described(outcomes: tuple[MistakeCounts, ...]) -> PaperTables:
    ours = [outcome for outcome in outcomes if outcome.prior == "paper"]
    plots = [
        _plot(name, [o for o in outcomes if o.experiment == first.experiment])
        for name, first in zip(NAMES, ours, strict=True)
    ]
    fixed, *_, last, knowing = ours[0].errors
    return PaperTables(
        f"When the sensors shift, error goes from {fixed:.0%} to {last:.1%} in {EVENTS[-1]} events",
        f"A model that knows the shifts has {knowing:.1%}. {ours[0].trials:,} random trials each, "
        "with 95% intervals. The paper gives no parameters: ours fit its fixed model's errors.",
        plots,
    )


def _plot(name: str, outcomes: list[MistakeCounts]) -> Plot:
    experiment, x = outcomes[0].experiment, np.arange(len(COLUMNS), dtype=float)
    marks: list[Mark] = [
        Rule(outcomes[0].errors[-1], vertical=False, ink=Ink.TRUTH, label="knows shifts")
    ]
    rows: list[tuple[object, ...]] = []
    for outcome in outcomes:
        (label, ink), (low, high) = PRIORS[outcome.prior], outcome.interval()
        marks.append(Band(x, low[:-1], high[:-1], ink=ink, opacity=0.18, label=label))
        marks.append(
            Curve(
                x,
                outcome.errors[:-1],
                ink=ink,
                dash="solid" if outcome.prior == "paper" else "dashdot",
                label=label,
            )
        )
        columns = (
            [*COLUMNS, "knows the shifts"],
            outcome.errors.tolist(),
            low.tolist(),
            high.tolist(),
            [*experiment.paper, None],
        )
        rows += [(outcome.prior, *row) for row in zip(*columns, strict=True)]
    marks.append(
        Points(x, np.array(experiment.paper), ink=Ink.TEXT, shape="ring", size=9, label="published")
    )
    ticks = tuple((float(i), str(n or "fixed")) for i, n in enumerate(COLUMNS))
    top = max(0.5 if experiment.shifted else 0.2, *(float(o.errors.max()) for o in outcomes))
    return Plot(
        name,
        f"Table {experiment.table}: {experiment.title}",
        Axis("events seen", (-0.2, len(COLUMNS) - 0.8), ticks=ticks),
        Axis("error", (0, top), percent=True),
        marks,
        caption=f"{outcomes[0].trials:,} trials, with 95% intervals.",
        data=PlotData(("prior", "events", "error", "low", "high", "paper"), rows),
    )
