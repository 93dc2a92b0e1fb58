"""Times every slider, control, command and export, at the default size and at ten times that.

`python -m benchmarks.everything [sliders] [controls] [commands] [exports] [--only TEXT]`.
The first two need a display.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.commands import commands, exports
from benchmarks.controls import controls
from benchmarks.driving import launch
from benchmarks.sliders import sliders


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["commands", "exports", "sliders", "controls"])
    parser.add_argument(
        "--only", default="", help="the sliders and controls with this in their name"
    )
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in (commands, exports):
            if part.__name__ in asked.parts:
                part(Path(folder))
        if driven := [part for part in (sliders, controls) if part.__name__ in asked.parts]:
            user = launch()
            user.start()
        for drive in driven:
            drive(user, Path(folder), asked.only)
    os._exit(0)


if __name__ == "__main__":
    main()
