"""A slider's sweep, or a playback, as an animated GIF."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from core.errors import InputError
from core.figure_choices import choices_for
from core.figures.adjusting import adjusted
from core.figures.export import carried
from core.figures.figure import render
from core.figures.fonts import font_warnings
from core.figures.options import Animation, Size
from core.figures.pages import main_plot, plots_of
from core.files import write_atomically
from core.phrases import short, with_minus
from core.progress import Job, Progress, stage
from core.scenario import Scenario

_SIZE = Size("Animation", 8, 5, 11, 0.8, 110, grows=False)
_STACKED_HEIGHT = 4.0
_FRAME_MS, _HOLD_MS = 120, 1200


def _scenarios(scenario: Scenario, sweep: Animation) -> list[Scenario]:
    now = scenario.reading(sweep.path) if scenario.has_control(sweep.path) else None
    if type(now) not in (int, float):
        known = ", ".join(scenario.get(scenario.page).sliders())
        raise InputError(f"{sweep.path} is not a slider, so it cannot be animated. Try: {known}.")
    if not 2 <= sweep.frames <= Animation.MOST_FRAMES:
        raise InputError(
            f"An animation has 2 to {Animation.MOST_FRAMES} frames, not {sweep.frames}."
        )
    if not np.isfinite(sweep.end - sweep.start) or sweep.start == sweep.end:
        raise InputError("An animation needs two different numbers to go between.")
    if sweep.path == "detect.time.batch":
        time = scenario.detect.time
        if not scenario.detect.over_time or max(sweep.start, sweep.end) >= time.batches:
            raise InputError(
                f"This needs a scenario on Over time, and batches up to {time.batches - 1}."
            )
    values = np.linspace(sweep.start, sweep.end, sweep.frames).tolist()
    stops = dict.fromkeys(round(v) if isinstance(now, int) else round(v, 6) for v in values)
    return [scenario.turned({sweep.path: value}) for value in stops]


def write_animation(scenario: Scenario, sweep: Animation, path: Path) -> Job[Path]:
    scenarios, frames = _scenarios(scenario, sweep), []
    names = (sweep.plot or main_plot(scenario)).split(",")
    label = sweep.label or scenario.label(sweep.path)
    size = replace(_SIZE, height=_STACKED_HEIGHT) if len(names) > 1 else _SIZE
    for done, shown in enumerate(scenarios):
        share = done / len(scenarios)
        plots = yield from stage(plots_of(shown, names), share, share)
        for name in set(names) - {plot.name for plot in plots}:
            raise InputError(f'This view has no plot named "{name}".')
        plots = [adjusted(plot, choices_for(scenario.figures, plot.name)) for plot in plots]
        yield from stage(font_warnings(plots), share, share)
        yield Progress(f"Drawing frame {done + 1} of {len(scenarios)}", share)
        # A one-line title and caption keep the axes in place from frame to frame.
        reading = f"{label}: {with_minus(format(shown.reading(sweep.path), '.4g'))}"
        first = replace(plots[0], title=reading, caption=short(plots[0].title, 95))
        stacked = [replace(plot, title=short(plot.title, 70), caption="") for plot in plots]
        drawn = stacked if len(plots) > 1 else [first]
        pictures = (Image.open(io.BytesIO(render(each, "png", size))) for each in drawn)
        frame = Image.fromarray(np.vstack([np.asarray(each.convert("RGB")) for each in pictures]))
        # The default method merges a rare colour, such as one red ring, with a common one.
        frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))
    content = io.BytesIO()
    frames[0].save(
        content,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=[_HOLD_MS if n in (0, len(frames) - 1) else _FRAME_MS for n in range(len(frames))],
        loop=0,
        comment=carried(scenario, names).encode(),
    )
    write_atomically(path, content.getvalue())
    return path
