"""All settings and seeds, to and from a versioned file."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from core.adapt.settings import AdaptSettings
from core.adapt.shifts import dials
from core.detect.settings import DetectSettings
from core.documents import Format, opening, read_bytes
from core.errors import InputError
from core.files import write_atomically
from core.settings import Choice, Settings, Switch
from core.tables.settings import DataSettings

FORMAT = Format("scenario")
PAGES = {"detect": "Detect", "adapt": "Adapt", "data": "Your data"}
PNG_KEY = "Description"
"""The metadata field in which an exported figure carries its scenario."""
_SHIFT = re.compile(r"adapt\..+\.(offset|noise|table)(\[.*\])?$")


class Scenario(Settings):
    page: Annotated[str, Choice("Page", PAGES, help="The page on show.")] = "detect"
    reveal_truth: Annotated[
        bool,
        Switch(
            "Reveal truth",
            help="Show what no monitor can see: true labels, boundary, error and shifts.",
        ),
    ] = True
    detect: DetectSettings = DetectSettings()
    adapt: AdaptSettings = AdaptSettings.parse({})
    data: DataSettings = DataSettings()

    def has_control(self, path: str) -> bool:
        try:
            self.reading(path)
        except AttributeError:
            return False
        return True

    def reading(self, path: str) -> Any:
        """The value of a setting or, on Adapt, of a shift such as "adapt.A.offset"."""
        return self.adapt.dial(shift) if (shift := self._shift_at(path)) else self.get(path)

    def turned(self, changes: Mapping[str, Any]) -> "Scenario":
        """As `changed`, but shifts can be set too, as their sliders do while paused."""
        shifts = {path: value for path, value in changes.items() if _SHIFT.match(path)}
        scenario = self.changed({path: changes[path] for path in changes if path not in shifts})
        if not shifts:
            return scenario
        moves = {path.removeprefix("adapt."): value for path, value in shifts.items()}
        return scenario.changed({"adapt": scenario.adapt.moved(moves)})

    def _shift_at(self, path: str) -> str:
        name = path.removeprefix("adapt.")
        return name if _SHIFT.match(path) and name in dials(self.adapt.network) else ""

    def of_page(self) -> "Scenario":
        """Without the other pages' settings, which may name files that a figure's reader lacks."""
        kept = ("page", "reveal_truth", self.page)
        return Scenario.parse({name: self.get(name) for name in kept})

    def to_bytes(self, *, indent: int | None = 2) -> bytes:
        return FORMAT.dump(self.model_dump(mode="json"), indent=indent)


def save_scenario(scenario: Scenario, path: Path) -> None:
    write_atomically(path, scenario.to_bytes())


def open_scenario(path: Path) -> Scenario:
    """Read a scenario file, or the scenario in an exported PNG."""
    with opening(path):
        content = read_bytes(path)
        text = _carried_by_png(content) if path.suffix.lower() == ".png" else content
        return Scenario.parse(FORMAT.load(text))


def _carried_by_png(content: bytes) -> str:
    from PIL import PngImagePlugin

    try:
        text = PngImagePlugin.PngImageFile(io.BytesIO(content)).info.get(PNG_KEY)
    except (OSError, SyntaxError, ValueError):
        raise InputError("It is not a PNG picture, or it is damaged.") from None
    if not text:
        raise InputError("It carries no scenario. Only figures exported by Shift Lab do.")
    return str(text)
