"""The jobs that rerun on every change of settings: D-PDDM first, then the baselines."""

import numpy as np

from core.detect.estimates import Estimators
from core.detect.inspection import Inspection, inspect, inspect_round, verdicts
from core.detect.settings import DetectSettings, Experiment
from core.detect.study import study
from core.detect.tabs import COLUMNS
from core.figures.detect import null, wording
from core.figures.detect.columns import columns_panel
from core.figures.detect.scene import scene
from core.figures.detect.view import Live, Panel, Tests, TrueError
from core.figures.palette import Ink
from core.figures.plot import Plot, Rule
from core.monitoring import DPDDM, MONITORS
from core.monitoring.verdict import Verdict
from core.progress import Job, stage


def live(settings: DetectSettings, reveal: bool, estimators: Estimators | None = None) -> Job[Live]:
    """`estimators` are used if they are this model's. The main plot never waits for them."""
    experiment, shift, layers = settings.experiment(), settings.shift, settings.layers
    fitted = yield from stage(study(experiment), 0, 0.8)
    batch = fitted.sampler.batch(shift, settings.test.batch_size, settings.shown_sample)
    seen = yield from stage(inspect(fitted, batch, settings.shown_sample), 0.8, 0.9)
    before, after = fitted.truth(), fitted.truth(shift)

    number, panel = min(settings.view.rounds, len(seen.verdict.null)), None
    if settings.view.tab == "rounds":
        job = inspect_round(fitted, settings.test.batch_size, max(1, number))
        drawn = yield from stage(job, 0.9, 0.9)
        panel = _rounds(seen.verdict, drawn, number, settings.test.alpha)
    elif settings.view.panel is COLUMNS:
        panel = columns_panel(fitted.sampler, shift, batch)
    if settings.view.tab == "rounds" and number:
        words = wording.round_headline(settings, drawn, number)
        picture = scene(fitted, fitted.world.no_shift, drawn, layers, reveal, words, deployed=False)
    else:
        words = wording.headline(settings, seen, before, after, reveal)
        picture = scene(fitted, shift, seen, layers, reveal, words)

    ready = estimators and estimators.model is fitted.model
    confidence = f"Confidence {before.confidence:.0%} → {after.confidence:.0%}"
    return Live(
        (yield from stage(picture, 0.9, 1)),
        _tests({DPDDM: seen.verdict}, settings.view.detector, settings.test.alpha),
        TrueError(before.error, after.error, confidence * layers.confidence) if reveal else None,
        wording.kind_of_shift(shift),
        panel,
        wording.estimate(estimators(batch.x)) if ready and estimators else None,
    )


def baselines(
    experiment: Experiment, sample: int, running: tuple[str, ...], chosen: str
) -> Job[Tests]:
    def tests(found: dict[str, Verdict]) -> Tests:
        return _tests(found, chosen, experiment.test.alpha)

    names = [name for name in MONITORS if name != DPDDM and name in (*running, chosen)]
    return tests((yield from stage(verdicts(experiment, sample, names), show=tests)))


def _tests(found: dict[str, Verdict], chosen: str, alpha: float) -> Tests:
    plot = null.null_plot(chosen, found[chosen], alpha) if chosen in found else None
    return Tests({name: verdict.p_value for name, verdict in found.items()}, alpha, plot)


def _rounds(deployed: Verdict, drawn: Inspection, number: int, alpha: float) -> Panel:
    """The Slow motion tab: each rival's rate in round `number`, and Φ up to that round."""
    m, phi = deployed.batch_rows, deployed.null[:number]
    latest = [Rule(at, ink=Ink.INFERENCE, note=f"{at:.0%}", label="This round") for at in phi[-1:]]
    rates = null.rate_bars(drawn.rates if number else np.empty(0), m, Ink.INFERENCE, "Rivals")
    so_far = null.rate_bars(phi, m, label="Φ")
    batch = Rule(deployed.statistic, ink=Ink.DEPLOYED, width=3, label="Deployed batch")
    plots = [
        Plot(
            "round",
            "Each rival's disagreement in this round" if number else "No round has been drawn yet",
            null.rate_axis("disagreement rate"),
            null.count_axis(rates),
            [rates, *latest],
            caption="Only the largest rate goes into Φ.",
        ),
        Plot(
            "phi-so-far",
            f"Φ after {number:,} of {len(deployed.null):,} rounds",
            null.rate_axis(MONITORS[DPDDM].statistic),
            null.count_axis(so_far, least=5),
            [so_far, *null.threshold_rule(phi, alpha), *latest, batch],
            caption="The threshold appears once there are enough rounds for a p-value below α.",
        ),
    ]
    return Panel(
        "Algorithm 1, a round at a time: Φ is what disagreement looks like with no shift.", plots
    )
