"""The sliders that shift the sine world."""

from typing import Annotated

from core.settings import Group, Number, Settings


class MoreShift(Settings):
    spread: Annotated[
        float,
        Number(
            "Spread",
            0.25,
            3,
            symbol="σ",
            step=0.05,
            help="The standard deviation of deployed points along the curve; 1 in training.",
        ),
    ] = 1.0
    overlap: Annotated[
        float,
        Number(
            "Extra class overlap",
            0,
            2,
            step=0.05,
            help="Noise that blurs deployed points across the boundary after they are labelled.",
        ),
    ] = 0.0
    label_noise: Annotated[
        float,
        Number(
            "Labels flipped",
            0,
            0.5,
            step=0.01,
            percent=True,
            help="The share of deployed points whose label is flipped. No point moves.",
        ),
    ] = 0.0
    mirrored: Annotated[
        float,
        Number(
            "Points mirrored",
            0,
            1,
            step=0.01,
            percent=True,
            help="The share of points whose x₁ is mirrored about its mean, then relabelled. "
            "Each column keeps its distribution; only their correlation changes.",
        ),
    ] = 0.0


class Shift(Settings):
    """How deployment differs from training. The defaults are no shift at all."""

    zeta: Annotated[
        float,
        Number(
            "Slide along the curve",
            -6,
            6,
            symbol="ζ",
            step=0.1,
            help="Moves deployed points along the boundary, away from the training data.",
        ),
    ] = 0.0
    gap: Annotated[
        float,
        Number(
            "Widen the gap",
            0,
            4,
            symbol="Δ",
            step=0.1,
            help="Pushes half of the deployed points away from the boundary: they get easier.",
        ),
    ] = 0.0
    rule: Annotated[
        float,
        Number(
            "Move the labelling rule",
            -2,
            2,
            step=0.1,
            help="Raises or lowers the true boundary. No point moves; some change class.",
        ),
    ] = 0.0
    positives: Annotated[
        float,
        Number(
            "Share of class +",
            0.05,
            0.95,
            step=0.01,
            percent=True,
            help="The share of deployed points drawn from class +. It is half in training.",
        ),
    ] = 0.5
    more: Annotated[MoreShift, Group("More ways to shift", moves_world=True)] = MoreShift()
