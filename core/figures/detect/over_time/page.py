"""The plots of the Over time mode together, for the window and for export."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from core.detect.over_time.run import Lifetime
from core.detect.settings import DetectSettings
from core.figures.detect.over_time.bill import bill_plot, policy_runs
from core.figures.detect.over_time.drawing import future_plot, playhead
from core.figures.detect.over_time.plane import plane_at
from core.figures.detect.over_time.timeline import Played, played, story
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Band, Plot
from core.progress import Job, stage


def run_panel(
    shown: Played, runs: Mapping[str, Lifetime], settings: DetectSettings, reveal: bool
) -> Panel:
    return Panel(
        story(shown, settings.time.now, reveal),
        [_up_to(shown.timeline, settings.time.now), bill_plot(runs, settings.time)],
    )


def _up_to(timeline: Plot, now: int) -> Plot:
    """The timeline with its playhead, and what lies ahead of it faded."""
    x, low, high = np.array([now + 0.5, timeline.x.range[1]]), *np.tile(timeline.y.range, (2, 1)).T
    veil = Band(x, low, high, ink=Ink.PAPER, opacity=0.72)
    return replace(timeline, marks=[*timeline.marks, veil, playhead(now)])


def plots(settings: DetectSettings, reveal: bool, only: Collection[str]) -> Job[list[Plot]]:
    time, experiment = settings.time, settings.experiment().unshifted()
    future, tab = time.future(settings.data), settings.panel
    job = played(experiment, future, settings.policy, settings.sample, reveal, False)
    shown = yield from stage(job, 0, 0.3)
    _, plane = yield from stage(plane_at(shown, time.now, settings.layers, reveal), 0.3, 0.3)
    found = [plane, future_plot(settings)]
    if only and set(only).isdisjoint(tab.plots(settings)):
        return found
    if tab.request:
        return [*found, *(yield from stage(tab.request(settings, reveal)(), 0.3, 1)).plots]
    plans = time.plans() if not only or "bill" in only else ()
    runs = yield from stage(policy_runs(experiment, future, plans, settings.sample), 0.3, 1)
    return [*found, *run_panel(shown, runs, settings, reveal).plots]
