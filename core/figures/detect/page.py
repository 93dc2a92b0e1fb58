"""Every plot of the Detect page's current view."""

from collections.abc import Collection

from core.detect.settings import DetectSettings
from core.figures.detect.live import baselines, live
from core.figures.detect.over_time import page as over_time
from core.figures.detect.view import marked, position
from core.figures.plot import Plot
from core.progress import Job, stage


def plots(settings: DetectSettings, reveal: bool, only: Collection[str] = ()) -> Job[list[Plot]]:
    """The current view's plots, without the slow lower row if `only` names none of its plots."""
    if settings.over_time:
        return (yield from over_time.plots(settings, reveal, only))
    now = yield from stage(live(settings, reveal), 0, 0.2)
    if now.tests is None:
        return [now.scene]
    found, panel, tab = [now.scene, *filter(None, [now.beside])], now.panel, settings.panel
    if settings.view.tab == "alarms":
        job = baselines(settings.experiment(), settings.sample, (), settings.detector)
        null = now.tests.null or (yield from stage(job, 0.2, 0.2)).null
        found += [null] if null else []
    if only and set(only).isdisjoint(tab.plots(settings)):
        return found
    if tab.request:
        panel = yield from stage(tab.request(settings, reveal)(), 0.2, 1)
    assert panel is not None
    return found + [marked(plot, position(plot, settings)) for plot in panel.plots]
