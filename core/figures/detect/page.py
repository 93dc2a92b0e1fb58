"""Every plot of the Detect page's current view."""

from collections.abc import Collection

from core.detect.settings import DetectSettings
from core.figures.detect.live import baselines, live
from core.figures.detect.requests import panel_request
from core.figures.detect.view import PANEL_PLOTS, marked, position
from core.figures.plot import Plot
from core.progress import Job, stage


def main_plot(_: DetectSettings) -> str:
    return "scene"


def plots(settings: DetectSettings, reveal: bool, only: Collection[str] = ()) -> Job[list[Plot]]:
    """The slow lower row is skipped if `only` names none of its plots."""
    now = yield from stage(live(settings, reveal), 0, 0.2)
    found, panel = [now.scene], now.panel
    if settings.view.tab == "alarms":
        job = baselines(settings.experiment(), settings.sample, (), settings.view.detector)
        null = now.tests.null or (yield from stage(job, 0.2, 0.2)).null
        found += [null] if null else []
    if only and set(only).isdisjoint(PANEL_PLOTS[settings.view.panel]):
        return found
    if request := panel_request(settings, reveal):
        panel = yield from stage(request[0](*request[1:]), 0.2, 1)
    assert panel is not None
    return found + [marked(plot, position(plot, settings)) for plot in panel.plots]
