"""A sheet is one exported figure: a plot, a plot beside its pinned state, or lettered panels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.errors import InputError
from core.figure_choices import Chosen, choices_for
from core.figures.adjusting import adjusted
from core.figures.comparing import Pin, overlaid
from core.figures.plot import PINNED, Plot

MOST_PANELS = 12
MOST_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    panels: Sequence[Plot]
    sources: Sequence[tuple[str, Plot]]
    """The plots before any choices, whose numbers the CSV holds, and what it calls each."""
    columns: int = 0
    """0 for as many as suit the size."""
    shared: bool = True
    """Whether panels that measure the same thing have one range, and one set of labels."""


def sheet_of(plot: Plot, chosen: Chosen = (), pin: Pin | None = None) -> Sheet:
    """The plot's own figure, as chosen, with its pinned state if it has one."""
    choices = choices_for(chosen, plot.name)
    now = adjusted(plot, choices)
    if pin is None or plot.name not in pin.plots:
        return Sheet(plot.name, [now], [(plot.name, plot)])
    pinned = pin.plots[plot.name]
    then = adjusted(pinned, choices)
    sources = [(plot.name + PINNED, pinned), (plot.name, plot)]
    if not pin.beside and (both := overlaid(now, then, pin.then)):
        return Sheet(plot.name, [both], sources)
    pair = [replace(then, state=pin.then), replace(now, state=pin.now)]
    return Sheet(plot.name, pair, sources)


def composed(sheets: Sequence[Sheet], columns: int = 0, *, shared: bool = True) -> Sheet:
    """One figure with the panels of all the sheets."""
    panels = [panel for sheet in sheets for panel in sheet.panels]
    if not 2 <= len(panels) <= MOST_PANELS:
        raise InputError(f"A figure of panels takes 2 to {MOST_PANELS} plots, not {len(panels)}.")
    sources = [source for sheet in sheets for source in sheet.sources]
    return Sheet("panels", panels, sources, columns, shared)
