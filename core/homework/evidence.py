"""What a student is shown of a mystery: plots that need no labels, and name no culprit."""

from dataclasses import replace

import numpy as np

from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.detect.settings import DetectSettings
from core.detect.study import study
from core.figures.adapt.graph import network_plot
from core.figures.detect.images import image_grid
from core.figures.detect.null import null_plot
from core.figures.detect.scene import Shown, scene
from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Plot
from core.homework.papers import Asked, Exhibit
from core.lessons.adapt_mystery import offsets_of
from core.lessons.detect_mystery import monitored
from core.lessons.mystery import Mystery
from core.monitoring import LABELS
from core.progress import Job, stage

_Rows = tuple[tuple[Plot, ...], tuple[Plot, ...]]


def exhibit(mystery: Mystery) -> Job[Exhibit]:
    scenario = mystery.scenario
    rows = (
        _of_a_network(scenario.adapt) if scenario.page == "adapt" else _of_a_world(scenario.detect)
    )
    pictures, details = yield from stage(rows)
    asked = tuple(Asked(text=each.text, options=each.options) for each in mystery.questions)
    return Exhibit(brief=mystery.brief, questions=asked, pictures=pictures, details=details)


def _of_a_world(settings: DetectSettings) -> Job[_Rows]:
    fitted, size = (yield from study(settings.experiment())), settings.test.batch_size
    world, batch = fitted.world, fitted.sampler.batch(settings.shift, size, settings.sample)
    title, caption = world.label, f"The training data, the model, and a batch of {size} new points."
    if world.image_side:
        title, caption = "The new batch", "Its first images, over what the classifier reads."
    shown = Shown(world.no_shift, batch, None)
    pictures = [(yield from scene(fitted, shown, settings.layers, False, (title, caption)))]
    if world.image_side:
        old = fitted.sampler.held_out()[:size]
        said, caption = fitted.model.predict(old.x), "Images like those that it learned from."
        grid = image_grid("scene", "Before", caption, world, old, said, False, deployed=False)
        marks = [replace(mark, label=mark.label and "Like training") for mark in grid.marks]
        pictures.insert(0, replace(grid, marks=marks))
    details, alpha = [], settings.test.alpha
    for name, verdict in (yield from monitored(settings)).items():
        said_of_it = f"{'alarm' if verdict.alarms(alpha) else 'quiet'}, p = {verdict.p_value:.3f}"
        details.append(
            replace(
                null_plot(name, verdict, alpha), title=f"{LABELS[name].split()[0]}: {said_of_it}"
            )
        )
    return tuple(pictures), tuple(details)


def _of_a_network(settings: AdaptSettings) -> Job[_Rows]:
    result = yield from infer(settings)
    graph = replace(
        network_plot(result, False),
        title=settings.network.name,
        caption=f"What the model believes after {settings.events} events without labels.",
    )
    offsets = offsets_of(settings.network)
    chances = np.array([result.posterior.estimates[shift.name].p_shifted for shift in offsets])
    ticks = tuple((float(at), shift.symbol) for at, shift in enumerate(offsets))
    suspects = Plot(
        "suspects",
        "The probability that each offset has shifted",
        Axis("", (-0.5, len(offsets) - 0.5), ticks=ticks),
        Axis("", (0, 1.05), percent=True),
        [Bars(np.arange(len(offsets)), chances, 0.5, ink=Ink.SHIFT)],
    )
    return (graph,), (suspects,)
