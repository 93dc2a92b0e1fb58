"""What every world is: settings that turn fixed random draws, under a shift, into labelled rows.

The draws are made once and a shift transforms them, so a slider moves the same points.
"""

from abc import abstractmethod
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from core.settings import Kind, Number, Settings

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

TrainingSize = Annotated[
    int,
    Number(
        "Training points",
        20,
        10_000,
        symbol="n",
        step=10,
        log=True,
        help="How many labelled points the classifier learns from.",
    ),
]


@dataclass(frozen=True, eq=False)
class Sample:
    x: np.ndarray
    """(n, d)"""
    y: np.ndarray
    """(n,): 1 for class +, and 0 for class −."""

    def __getitem__(self, rows: slice | np.ndarray) -> "Sample":
        return Sample(self.x[rows], self.y[rows])


@dataclass(frozen=True, eq=False)
class Draws:
    normal: np.ndarray
    """(n, normals)"""
    uniform: np.ndarray
    """(uniforms, n)"""

    @classmethod
    def make(cls, count: int, normals: int, uniforms: int, rng: np.random.Generator) -> "Draws":
        """A larger count adds points and keeps the earlier ones."""
        first, second = rng.spawn(2)
        normal = first.standard_normal((count, normals))
        return cls(normal, second.random((count, uniforms)).T.copy())

    def __getitem__(self, rows: slice) -> "Draws":
        return Draws(self.normal[rows], self.uniform[:, rows])


class ShiftType(StrEnum):
    COVARIATE = auto()
    PRIOR = auto()
    CONCEPT = auto()


class Shift(Settings):
    """A world's sliders: how deployment differs from training. Their defaults are no shift."""

    @abstractmethod
    def types(self) -> dict[ShiftType, object]:
        """By type, a value that is true if these sliders make such a shift: `{COVARIATE: move}`."""


class Span(NamedTuple):
    """An axis, wide enough to stand still during a drag."""

    label: str
    low: float
    high: float


@dataclass(frozen=True)
class Course:
    """A slider that the Alarms, Map and Theory tabs move along, and the values that they try."""

    slider: str
    """Its path in the world's shift."""
    label: str
    title: str
    """Of its plot on the Alarms tab."""
    curve: tuple[float, ...]
    """The values for that plot."""
    grid: tuple[float, ...]
    """For the Map, in rising order."""
    ladder: tuple[float, ...]
    """For the Theory tab: shifts of growing size. The last has the course's full effect."""

    @property
    def path(self) -> str:
        return f"shift.{self.slider}"

    @property
    def name(self) -> str:
        return self.slider.rpartition(".")[2]


class World(Kind):
    """Its settings describe the training data. Pictures have the last column as their height."""

    classes: ClassVar = 2
    equal_scales: ClassVar = False
    """Whether its picture must keep angles and circles."""
    no_shift: ClassVar[Shift]
    harmful: ClassVar[Course]
    harmless: ClassVar[Course]
    concept: ClassVar[str]
    """The path of a slider that changes labels and moves no point."""
    cases: ClassVar[tuple[tuple[str, float], ...]]
    """A few settings of single sliders, by path, that show where D-PDDM is right and wrong."""

    size: TrainingSize = 2000

    @property
    def columns(self) -> int:
        return 2

    @property
    def opening_shift(self) -> Shift:
        """What the window shows first."""
        return self.no_shift

    @property
    def widening(self) -> float:
        """The factor on the width of the rivals' prior that its data call for."""
        return 1.0

    @property
    @abstractmethod
    def draws_per_point(self) -> tuple[int, int]:
        """How many normal and how many uniform numbers make one point."""

    @abstractmethod
    def place(self, draws: Draws, shift: Any) -> Sample:
        """One row and label for each draw, with no further randomness."""

    @abstractmethod
    def log_density(self, x: np.ndarray, shift: Any) -> np.ndarray:
        """(n,): the exact log density of the rows that `place` gives."""

    @abstractmethod
    def spans(self) -> tuple[Span, Span]:
        """The horizontal and vertical axes of its picture."""

    def first_column_span(self) -> Span:
        return self.spans()[0]

    def across(self, x: np.ndarray) -> np.ndarray:
        """(n,): where the rows lie along the horizontal axis."""
        return x[:, 0]

    @abstractmethod
    def boundary(self, shift: Any) -> np.ndarray:
        """(2, points): where in the picture both classes are equally likely. NaN ends a line."""

    def dragged(self, shift: Any, right: float, up: float) -> dict[str, float]:
        """By path, the sliders' values that move the deployed cloud this far, if any do."""
        return {}


def column_name(number: int) -> str:
    return f"x{number}".translate(_SUBSCRIPTS)
