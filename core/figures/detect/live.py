"""The jobs that rerun on every change of settings: D-PDDM first, then the baselines."""

from dataclasses import replace

import numpy as np

from core.detect.estimates import Estimators
from core.detect.inspection import Inspection, inspect, inspect_round, verdicts
from core.detect.settings import DetectSettings, Experiment
from core.detect.study import TRUTH_SIZE, Study, study
from core.detect.tabs import COLUMNS, TABS
from core.figures.detect import null, wording
from core.figures.detect.columns import columns_panel
from core.figures.detect.images import projection
from core.figures.detect.scene import Shown, scene
from core.figures.detect.sketches import painting
from core.figures.detect.uncertainty import with_intervals
from core.figures.detect.view import Live, Panel, Tests
from core.figures.palette import Ink
from core.figures.plot import Plot, Rule
from core.monitoring import DPDDM, MMD, MONITORS
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, is_ready, stage
from core.worlds.painted import Painted, PaintedShift

_ROUGH_TRUTH = 800


def live(settings: DetectSettings, reveal: bool, estimators: Estimators | None = None) -> Job[Live]:
    """`estimators` are used if they are this model's. The main plot never waits for them."""
    world, shift, experiments = settings.data, settings.shift, [settings.experiment()]
    if settings.compare:
        experiments.append(experiments[0].changed({"classifier": settings.second}))
    if isinstance(world, Painted) and isinstance(shift, PaintedShift):
        if why := world.unready(shift):
            return Live(painting(world, shift, why), None, kind=wording.kind_of_shift(world, shift))
        if not is_ready(study(experiments[0])):
            sketch = Live(painting(world, shift, "Training the classifier…"), None)
            yield Progress("Training the classifier", 0, sketch)
    views = []
    for done, experiment in enumerate(experiments):
        job = _view(experiment, settings)
        views.append(
            (yield from stage(job, done / len(experiments), (done + 1) / len(experiments)))
        )
    if any(fitted.model.costly for fitted, _ in views):
        rough = yield from stage(_drawn(settings, views, reveal, estimators, _ROUGH_TRUTH), 1, 1)
        yield Progress("Measuring the true error", 1, rough)
    return (yield from stage(_drawn(settings, views, reveal, estimators, TRUTH_SIZE), 1, 1))


def _view(experiment: Experiment, settings: DetectSettings) -> Job[tuple[Study, Shown]]:
    fitted, number = (yield from stage(study(experiment), 0, 0.9)), settings.shown_sample
    batch = fitted.sampler.batch(settings.shift, settings.test.batch_size, number)
    able = not experiment.cannot(DPDDM)
    seen = (yield from stage(inspect(fitted, batch, number), 0.9, 1)) if able else None
    return fitted, Shown(settings.shift, batch, seen)


def _drawn(
    settings: DetectSettings,
    views: list[tuple[Study, Shown]],
    reveal: bool,
    estimators: Estimators | None,
    truth_size: int,
) -> Job[Live]:
    (fitted, shown), shift, layers = views[0], settings.shift, settings.layers
    truths = [(each.truth(), each.truth(shift, truth_size)) for each, _ in views]
    pictured, panel = shown, None
    if settings.compare:
        words, other = (
            wording.one_of_two(settings, each, view.seen, *pair, reveal)
            for (each, view), pair in zip(views, truths, strict=True)
        )
        beside: Plot | None = replace(
            (yield from scene(*views[1], layers, reveal, other)), name="scene-second"
        )
    else:
        words = wording.headline(settings, shown.seen, *truths[0], reveal)
        beside = (
            projection(fitted.sampler, shown.batch, reveal) if fitted.world.image_side else None
        )
    if settings.panel is TABS["rounds"] and shown.seen:
        number = min(settings.view.rounds, len(shown.seen.verdict.null))
        drawn = yield from inspect_round(fitted, settings.test.batch_size, max(1, number))
        panel = _rounds(shown.seen.verdict, drawn, number, settings.test.alpha)
        if number:
            words = wording.round_headline(settings, drawn, number)
            pictured = Shown(fitted.world.no_shift, drawn.batch, drawn, deployed=False)
    elif settings.panel is COLUMNS:
        panel = columns_panel(fitted.sampler, shift, shown.batch)
    verdicts = {DPDDM: shown.seen.verdict} if shown.seen else {}
    own = estimators and estimators.of == (fitted.sampler, settings.classifier)
    ready = estimators if own else None
    main = yield from scene(fitted, pictured, layers, reveal, words)
    if settings.view.tab == "uncertainty" and not fitted.world.classes:
        main = yield from with_intervals(main, fitted, settings.coverage)
    return Live(
        main,
        _tests(verdicts, settings.detector, settings.test.alpha),
        wording.true_error(fitted.world, *truths[0], layers.confidence) if reveal else None,
        wording.kind_of_shift(fitted.world, shift),
        panel,
        wording.estimate(ready(shown.batch.x), fitted.world.classes) if ready else None,
        beside,
    )


def baselines(
    experiment: Experiment, sample: int, running: tuple[str, ...], chosen: str
) -> Job[Tests]:
    def tests(found: dict[str, Verdict]) -> Tests:
        return _tests(found, chosen, experiment.test.alpha)

    names = [n for n in experiment.able([MMD, *running, chosen]) if n != DPDDM]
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
