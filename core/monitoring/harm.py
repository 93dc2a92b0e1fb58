"""When a shift counts as harmful."""

HARMFUL_RISE = 0.02
HARMFUL_GROWTH = 0.2
"""For a mean squared error, as a share of it."""


def is_harmful(before: float, after: float) -> bool:
    """Whether the true error rose by two points or more."""
    return round(after - before, 9) >= HARMFUL_RISE


def spelled(error: float, classes: int) -> str:
    """The error as a percentage or, for a regression, as a squared error."""
    return f"{error:.1%}" if classes else f"{error:.3g}"
