"""The plane under the playhead: that batch, and the model that met it."""

from dataclasses import replace

from core.detect.inspection import inspect
from core.detect.study import spelled
from core.detect.views import Layers
from core.figures.detect.over_time.timeline import Played
from core.figures.detect.scene import Shown, scene
from core.figures.plot import Plot, Points
from core.phrases import counted
from core.progress import Job, stage


def plane_at(played: Played, t: int, layers: Layers, reveal: bool) -> Job[tuple[int, Plot]]:
    """t, and the picture of that batch."""
    run = played.run
    now = min(t, run.future.batches - 1)
    since = run.since(now)
    fitted, batch = run.services[since].study, run.arrivals.rows(now, now + 1)
    seen = (yield from stage(inspect(fitted, batch, now))) if fitted.deployment.dpddm else None
    alarmed = sum(bool((each[since : now + 1] >= 1).any()) for each in run.evidence.values())
    who = counted(alarmed, "monitor") if alarmed else "no monitor"
    title = f"Batch {now}: {who} {'have' if alarmed > 1 else 'has'} alarmed" + " anew" * bool(since)
    age = f"The model of batch {since}" if since else "The first model"
    error = spelled(played.errors[now], fitted.world.classes)
    caption = f"{age}, with a true error of {error} now." if reveal else f"{age} is in service."
    if any(since <= order <= now for order in run.orders):
        due = max(order for order in run.orders if order <= now) + 1 + run.future.delay
        caption = f"{age} serves until a new one arrives, at batch {due}."
    shown = Shown(run.future.shift_at(now), batch, seen)
    plot = yield from stage(scene(fitted, shown, layers, reveal, (title, caption)))
    still = [replace(m, key="") if isinstance(m, Points) and m.key else m for m in plot.marks]
    return t, replace(plot, marks=still)  # The curve moves this cloud, not the mouse.
