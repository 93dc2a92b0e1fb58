"""The sizes and formats that figures are exported in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, TypeVar

from core.settings import Choice, Settings, Switch

if TYPE_CHECKING:
    from core.figures.plot import Plot
    from core.figures.sheets import Sheet

SMALLEST_TEXT = 7.0
"""Points."""
_LETTER_WIDTH = 0.56
"""The average letter's width, as a fraction of the font size."""
_Named = TypeVar("_Named", bound="Plot | Sheet")


@dataclass(frozen=True)
class Size:
    label: str
    width: float
    height: float
    """Inches."""
    points: float
    """The size of ordinary text."""
    pixel: float
    """Points per screen pixel, for line widths and marker sizes."""
    dpi: int
    grows: bool = True
    """Titles and legend add to the height."""

    def letters_across(self, points: float) -> int:
        """How many letters of that size fit in a line."""
        return int((72 * self.width - 1.2 * self.points) / (_LETTER_WIDTH * points))


SIZES = {
    "column": Size("Paper column, 3.4 in", 3.4, 2.4, 7.5, 0.5, 600),
    "page": Size("Paper page, 7 in", 7.0, 3.7, 9, 0.7, 300),
    "slide": Size("Slide, 16:9", 40 / 3, 7.5, 20, 1.5, 144, grows=False),
}
FORMATS = {"png": "PNG", "svg": "SVG", "pdf": "PDF", "csv": "CSV (the plot's data)"}


class ExportOptions(Settings):
    formats: Annotated[
        tuple[str, ...], Choice("Formats", FORMATS, help="One file is written per plot and format.")
    ] = tuple(FORMATS)
    size: Annotated[
        str,
        Choice(
            "Size",
            {name: size.label for name, size in SIZES.items()},
            help="Text and lines are sized to be legible at this size.",
        ),
    ] = "page"
    titles: Annotated[
        bool, Switch("Include the title", help="Leave it out where a caption will stand instead.")
    ] = True


@dataclass(frozen=True)
class Animation:
    """What an animation shows."""

    MOST_FRAMES: ClassVar = 200

    path: str
    """The slider's dotted path. A playback is a sweep of "adapt.events"."""
    start: float
    end: float
    frames: int = 30
    plot: str = ""
    """A name, or several with commas, to be drawn one above another. By default, `main_plot`."""
    label: str = ""


def file_for(folder: Path, name: str, kind: str) -> Path:
    """The path to export a plot to. `name` may be a user's text, so it is sanitised."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:100] or "plot"
    return folder / f"{stem}.{kind}"


def files_for(
    folder: Path, plots: Sequence[_Named], options: ExportOptions
) -> dict[Path, tuple[_Named, str]]:
    """Each file that an export writes, with its plot and format."""
    return {file_for(folder, p.name, kind): (p, kind) for p in plots for kind in options.formats}
