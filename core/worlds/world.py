"""What every world is: settings that turn fixed random draws, under a shift, into labelled rows.

The draws are made once and a shift transforms them, so a slider moves the same points.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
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
LabelNoise = Annotated[
    float,
    Number(
        "Labels flipped",
        0,
        0.5,
        step=0.01,
        percent=True,
        help="The share of deployed points whose label is flipped. No point moves.",
    ),
]


def turning(what: str) -> Number:
    return Number(f"Turn {what}, in degrees", -180, 180, help=f"Turns {what} anticlockwise.")


@dataclass(frozen=True, eq=False)
class Sample:
    x: np.ndarray
    """(n, d)"""
    y: np.ndarray
    """(n,): class indices, with 1 for class + and 0 for class −; or a regression's numbers."""
    groups: np.ndarray | None = None
    """(n,): indices into the world's `group_names`, if it has any."""

    @staticmethod
    def joined(parts: Sequence["Sample"]) -> "Sample":
        """Their rows and labels, one after another."""
        return Sample(np.concatenate([p.x for p in parts]), np.concatenate([p.y for p in parts]))

    def __getitem__(self, rows: slice | np.ndarray) -> "Sample":
        return Sample(
            self.x[rows], self.y[rows], None if self.groups is None else self.groups[rows]
        )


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
    LABEL = auto()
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
    """Its settings describe the training data."""

    teaches: ClassVar[str]
    """A few words for the gallery."""
    suits: ClassVar[Mapping[str, object]] = {}
    """By path, the experiment's other settings that come with this world when it is chosen."""
    group_names: ClassVar[tuple[str, ...]] = ()
    has_density: ClassVar = True
    image_side: ClassVar = 0
    """If its rows are square images, their width in pixels."""
    equal_scales: ClassVar = False
    """Whether its picture must keep angles and circles."""
    shift_kind: ClassVar[type[Shift]]
    harmful: ClassVar[Course]
    harmless: ClassVar[Course]
    concept: ClassVar[str]
    """The path of a slider that changes labels and moves no point."""
    cases: ClassVar[tuple[tuple[str, float], ...]]
    """A few settings of single sliders, by path, that show where D-PDDM is right and wrong.

    The gallery opens the world on the first.
    """

    size: TrainingSize = 2000

    @property
    def no_shift(self) -> Any:
        return self.shift_kind()

    def shift_types(self, shift: Any) -> list[ShiftType]:
        return [name for name, there in shift.types().items() if there]

    @property
    def class_names(self) -> tuple[str, ...]:
        """Empty for a regression."""
        return "−", "+"

    @property
    def classes(self) -> int:
        return len(self.class_names)

    def balanced(self, shift: Any) -> Any:
        """A shift in which each group looks as it does in this one, and none is rare."""
        return shift

    def unready(self, shift: Any) -> str:
        """Why it has no points to give, or ""."""
        return ""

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

    def training(self, draws: Draws) -> Sample:
        return self.place(draws, self.no_shift)

    def retraining(self, draws: Draws, shift: Any) -> Sample:
        """Rows of the shifted world for a new model to learn from."""
        return self.place(draws, shift)

    def log_density(self, x: np.ndarray, shift: Any) -> np.ndarray:
        """(n,): the exact log density of the rows that `place` gives, if it `has_density`."""
        raise NotImplementedError

    def log_ratio(self, x: np.ndarray, shift: Any) -> np.ndarray:
        """(n,): log q(x)/p(x)."""
        return self.log_density(x, shift) - self.log_density(x, self.no_shift)

    @abstractmethod
    def spans(self) -> tuple[Span, Span]:
        """The horizontal and vertical axes of its picture."""

    def shown_columns(self) -> dict[int, Span]:
        """By index, up to two columns to draw on their own."""
        return dict(zip((0, -1), self.spans(), strict=True))

    def across(self, x: np.ndarray) -> np.ndarray:
        """(n,): where the rows lie along the horizontal axis."""
        return x[:, 0]

    def up(self, x: np.ndarray) -> np.ndarray:
        """(n,): where they lie along the vertical axis."""
        return x[:, -1]

    @abstractmethod
    def boundary(self, shift: Any) -> np.ndarray:
        """(2, points): where the likeliest class changes, or the mean curve. NaN ends a line."""

    def dragged(self, shift: Any, right: float, up: float) -> dict[str, float]:
        """By path, the sliders' values that move the deployed cloud this far, if any do."""
        return {}


def rotation(degrees: float) -> np.ndarray:
    """The matrix that turns column vectors anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def flipped(y: np.ndarray, uniform: np.ndarray, share: float, classes: int = 2) -> np.ndarray:
    """The labels, with that share of them moved on to the next class."""
    return (y + (uniform < share)) % classes


def column_name(number: int) -> str:
    return f"x{number}".translate(_SUBSCRIPTS)
