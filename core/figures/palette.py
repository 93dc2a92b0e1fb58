"""Colours by meaning: a mark names an `Ink`, and the light or dark palette gives its colour."""

from collections.abc import Mapping
from enum import StrEnum, auto

from core.files import ASSETS


class Ink(StrEnum):
    TRAINING = auto()
    """Training or observed data."""
    DEPLOYED = auto()
    INFERENCE = auto()
    """Rivals and posteriors."""
    TRUTH = auto()
    """What only the simulator knows. Its lines are always dashed."""
    SHIFT = auto()
    """Shift variables."""
    ALARM = auto()
    TEXT = auto()
    MUTED = auto()
    """Secondary text, priors and the first baseline."""
    FAINT = auto()
    """Borders and empty tracks."""
    PAPER = auto()
    """The background of plots and cards."""
    BACKGROUND = auto()
    """The background behind cards."""
    # For further series, such as baselines, that carry none of the meanings above.
    PINK = auto()
    SKY = auto()
    BROWN = auto()
    OLIVE = auto()


Palette = Mapping[Ink, str]

_LIGHT_AND_DARK = {
    Ink.TRAINING: ("#0072b2", "#4faef0"),
    Ink.DEPLOYED: ("#e07b00", "#ffa036"),
    Ink.INFERENCE: ("#6b4fbb", "#a992f5"),
    Ink.TRUTH: ("#008a66", "#35cfa2"),
    Ink.SHIFT: ("#b58100", "#e8bb45"),
    Ink.ALARM: ("#c4320a", "#ff7a59"),
    Ink.TEXT: ("#1c2333", "#e9ecf3"),
    Ink.MUTED: ("#636d82", "#9ba5b9"),
    Ink.FAINT: ("#dfe3ea", "#353c4c"),
    Ink.PAPER: ("#ffffff", "#1d222d"),
    Ink.BACKGROUND: ("#f3f5f9", "#13161e"),
    Ink.PINK: ("#c2569a", "#ee8fc8"),
    Ink.SKY: ("#2aa5c4", "#7fdcf0"),
    Ink.BROWN: ("#8a5a44", "#c99c84"),
    Ink.OLIVE: ("#74801f", "#b9c75a"),
}
LIGHT: Palette = {ink: light for ink, (light, _) in _LIGHT_AND_DARK.items()}
DARK: Palette = {ink: dark for ink, (_, dark) in _LIGHT_AND_DARK.items()}

FONT_FAMILY = "Inter"
FONT_FILES = sorted((ASSETS / "fonts").glob("*.ttf"))


def tinted(palette: Palette, ink: Ink, share: float) -> str:
    """An opaque colour: paper with `share` of the ink mixed in."""
    channels = zip(
        bytes.fromhex(palette[Ink.PAPER][1:]), bytes.fromhex(palette[ink][1:]), strict=True
    )
    return "#" + bytes(round(paper + share * (full - paper)) for paper, full in channels).hex()
