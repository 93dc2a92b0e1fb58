"""What paper needs and the screen does not, since paper has no hover and may have no colour."""

from collections.abc import Sequence
from dataclasses import replace

from core.figures.greyscale import told_apart
from core.figures.plot import PINNED, Curve, Mark, Plot, Rule, Text


def for_print(plots: Sequence[Plot]) -> list[Plot]:
    """The plots of one figure, with every named line in the legend and all distinct in grey."""
    return told_apart([with_full_legend(plot) for plot in plots])


def with_full_legend(plot: Plot) -> Plot:
    """The plot with a legend entry for each line that only a hover names on screen."""
    named = {*plot.legend(), *(mark.text for mark in plot.marks if isinstance(mark, Text))}

    def is_unexplained(mark: Mark) -> bool:
        is_line = isinstance(mark, Curve) or (isinstance(mark, Rule) and not mark.note)
        return is_line and mark.label not in named and not mark.label.endswith(PINNED)

    marks = [replace(m, legend=True) if is_unexplained(m) else m for m in plot.marks]
    return replace(plot, marks=marks)
