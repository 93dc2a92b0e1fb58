"""When a shift counts as harmful."""

HARMFUL_RISE = 0.02
HARMFUL_GROWTH = 0.2
"""For a mean squared error, as a share of it."""


def is_harmful(before: float, after: float) -> bool:
    """Whether the true error rose by two points or more."""
    return round(after - before, 9) >= HARMFUL_RISE
