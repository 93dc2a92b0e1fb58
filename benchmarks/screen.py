"""Is every change painted on a real screen within a second? `python -m benchmarks.screen [SEED]`

It makes 200 random page, tab and theme changes, and then takes every step of every lesson.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from core.commands.common import table
from core.lessons.shipped import shipped_files
from tests.screen import actions
from tests.screen.desktop import App, desktop

CHANGES, MOST_SECONDS = 200, 1.0


def main(seed: int = 0) -> int:
    seconds: dict[str, list[float]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        desktop(1440, 900, Path(folder)) as environment,
        App(environment, folder) as app,
    ):
        app.ready()
        random = Random(seed)
        for _ in range(CHANGES):
            kind, taken = actions.change_anything(app, random)
            seconds.setdefault(kind, []).append(taken)
        if app.state()["page"] != "lessons":
            actions.change_page(app, "lessons", by_key=True)
        for name in shipped_files():
            walked = [taken for _, taken in actions.walk_lesson(app, name)]
            seconds.setdefault("lesson step", []).extend(walked)
        faults = app.log.read_text().count("Traceback")
    rows = [(kind, len(s), f"{np.median(s):.2f}", f"{max(s):.2f}") for kind, s in seconds.items()]
    print(table(("change", "count", "median s", "longest s"), rows))
    return int(faults > 0 or max(map(max, seconds.values())) > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
