"""What a mystery may hide in each of Detect's worlds, and what the student is told of the world."""

from typing import NamedTuple


class Culprit(NamedTuple):
    place: str
    """The answer to "Where is it?". Empty if no point moves."""
    slider: str
    sizes: tuple[float, ...]
    harmful: bool
    truth: str
    """Formatted with the size."""


class Casebook(NamedTuple):
    story: str
    """What one must know of the world to judge harm from the picture."""
    relabelled: Culprit
    culprits: tuple[Culprit, ...]


def _either_way(*sizes: float) -> tuple[float, ...]:
    return *sizes, *(-size for size in sizes)


def _rule(slider: str, *sizes: float) -> Culprit:
    return Culprit("", slider, _either_way(*sizes), True, "The labelling rule moved by {:g}")


def _turned(what: str, *degrees: float) -> Culprit:
    return Culprit(
        f"The {what} have turned", "turn", _either_way(*degrees), True, "A turn of {:g}°"
    )


_FLIPPED = Culprit("", "more.label_noise", (0.2, 0.3), True, "{:.0%} of the labels were flipped")
_SHARES = Culprit(
    "In the classes' shares (label shift)",
    "positives",
    (0.05, 0.08, 0.1, 0.9, 0.92, 0.95),
    False,
    "Label shift: the share of class + went to {:.0%}",
)
_GAP = Culprit(
    "Away from the boundary", "gap", (2.5, 3, 3.5, 4), False, "The gap Δ widened to {:g}"
)

CASEBOOKS = {
    "sine": Casebook(
        "In training, the classes lay above and below a sine wave, which goes on to both sides.",
        _rule("rule", 1, 1.5),
        (
            Culprit(
                "Along the boundary",
                "zeta",
                _either_way(3.5, 4, 4.5, 5, 5.5),
                True,
                "The points slid along the wave to ζ = {:g}",
            ),
            _GAP,
            _SHARES,
            Culprit(
                "The points have bunched up",
                "more.spread",
                (0.25, 0.3),
                False,
                "The spread along the wave fell to {:g}",
            ),
        ),
    ),
    "gaussians": Casebook(
        "Each class is one cloud. A point that moves keeps its class.",
        _rule("more.rule", 60, 90),
        (
            Culprit(
                "Across the boundary",
                "move",
                _either_way(2, 2.5, 3),
                True,
                "Both clouds moved sideways by {:g}",
            ),
            Culprit(
                "Along the boundary",
                "more.slide",
                _either_way(2, 2.5, 3),
                False,
                "Both clouds slid along the boundary by {:g}",
            ),
            _GAP,
            _turned("clouds", 65, 75, 85),
            Culprit(
                "Each cloud is wider",
                "more.overlap",
                (1.8, 2),
                True,
                "Noise of {:g} widened both clouds",
            ),
            _SHARES,
        ),
    ),
    "moons": Casebook(
        "Each class is one moon. A point that moves keeps its class.",
        _FLIPPED,
        (
            _turned("moons", 60, 70, 80),
            Culprit(
                "To the left or right",
                "move",
                _either_way(1.5, 2),
                True,
                "Both moons moved sideways by {:g}",
            ),
            Culprit(
                "Up or down", "more.lift", _either_way(1.5, 2), True, "Both moons moved up by {:g}"
            ),
            Culprit("Each moon is thicker", "noise", (3,), True, "The noise grew {:g} times"),
        ),
    ),
    "shortcut": Casebook(
        "The class causes the true feature. In training, a shortcut nearly always agreed with it.",
        _FLIPPED,
        (
            Culprit(
                "The shortcut agrees less often",
                "agrees",
                (0.1, 0.2, 0.3, 0.4),
                True,
                "The shortcut agreed with only {:.0%} of the labels",
            ),
            Culprit(
                "The true feature is less noisy",
                "noise",
                (0.25, 0.3),
                False,
                "The true feature's noise fell to {:g} of what it was",
            ),
            Culprit(
                "The true feature is noisier",
                "noise",
                (2,),
                True,
                "The true feature's noise grew {:g} times",
            ),
        ),
    ),
    "curve": Casebook(
        "A straight line was fitted to points on a curve, which bends more the further out it "
        "goes. Of the new points, only x is known.",
        _rule("more.rule", 0.9, 1),
        (
            Culprit(
                "The inputs have moved",
                "move",
                (-1.2, -1.1, 0.6, 0.7, 0.8),
                True,
                "The inputs moved by {:g}",
            ),
            Culprit(
                "The inputs have bunched up",
                "spread",
                (0.3, 0.4),
                False,
                "The inputs' spread fell to {:g} of what it was",
            ),
            Culprit(
                "The inputs have spread out",
                "spread",
                (1.6,),
                True,
                "The inputs' spread grew {:g} times",
            ),
        ),
    ),
    "digits": Casebook(
        "A classifier reads handwritten digits. In training, all ten were equally common.",
        _FLIPPED,
        (
            _turned("digits", 35, 40, 45),
            Culprit("They are blurred", "blur", (1, 1.2), True, "A blur of {:g} pixels"),
            Culprit("They are speckled", "noise", (0.4, 0.5), True, "Speckle of {:g}"),
            Culprit("They have faded", "contrast", (0.3, 0.4), True, "The ink faded to {:.0%}"),
            _SHARES._replace(
                slider="more.zeros",
                sizes=(0.6, 0.7, 0.8),
                truth="Label shift: the share of zeros went to {:.0%}",
            ),
        ),
    ),
}
