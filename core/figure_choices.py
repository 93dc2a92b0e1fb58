"""What the user changed about a plot for export. A scenario stores these by plot name."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from core.settings import Choice, Settings

LONGEST_TEXT = 300
LEGENDS = {"below": "Below", "right": "To the right", "inside": "Inside", "none": "None"}

Words = Annotated[str, Field(max_length=LONGEST_TEXT, strict=True)]
Limit = Annotated[float, Field(ge=-1e15, le=1e15, strict=True)]


class AxisChoices(Settings):
    """None keeps the plot's own. The ends are as the axis shows them: 50 for 50%."""

    label: Words | None = None
    low: Limit | None = None
    high: Limit | None = None

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError(f"it should go from low to high, not {self.low:g} to {self.high:g}")
        return self


class SeriesChoices(Settings):
    name: str
    """The series' own entry in the legend."""
    label: Words = ""
    shown: bool = True


class PlotChoices(Settings):
    plot: str
    title: Words | None = None
    caption: Words | None = None
    x: AxisChoices = AxisChoices()
    y: AxisChoices = AxisChoices()
    legend: Annotated[str, Choice("Legend", LEGENDS, help="Where the legend stands.")] = "below"
    series: tuple[SeriesChoices, ...] = ()


Chosen = tuple[PlotChoices, ...]


def choices_for(chosen: Chosen, plot: str) -> PlotChoices:
    """The choices for the named plot, which change nothing if none were made."""
    return next((each for each in chosen if each.plot == plot), PlotChoices(plot=plot))


def with_choices(chosen: Chosen, new: PlotChoices) -> Chosen:
    """The choices with those of one plot replaced. Ones that change nothing are left out."""
    others = [each for each in chosen if each.plot != new.plot]
    own = [new] * (new != PlotChoices(plot=new.plot))
    return tuple(sorted([*others, *own], key=lambda each: each.plot))
