"""Typesets a formula."""

import io

from matplotlib.figure import Figure

from core.figures.figure import house_style
from core.figures.fonts import Fonts


def typeset(tex: str, pixels: float, colour: str) -> bytes:
    """A transparent PNG, with type of the given size."""
    content = io.BytesIO()
    with house_style(Fonts()):
        figure = Figure((0.01, 0.01), dpi=72)
        style = {"size": pixels, "color": colour, "parse_math": True, "math_fontfamily": "stix"}
        figure.text(0, 0, f"${tex}$", fontdict=style)
        figure.savefig(
            content, format="png", transparent=True, bbox_inches="tight", pad_inches=0.05
        )
    return content.getvalue()
