"""Maths in a lesson's text: TeX between dollar signs."""

import re

from core.deferred import later
from core.errors import InputError

MATHS = r"(?<!\\)\$(?P<tex>[^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)"
"""As in Pandoc, no space just inside the signs and no digit after them, so "$5 or $6" is text."""
LONGEST = 200
_SHORT_FORMS = re.compile(r"\\(le|ge)(?![A-Za-z])")
"""Common in TeX, but matplotlib knows only the long forms."""


def formulas_in(text: str) -> list[str]:
    return [found["tex"] for found in re.finditer(MATHS, text)]


def picture_of(tex: str, pixels: float, colour: str) -> bytes:
    """The formula as a PNG. An error names the formula."""
    if len(tex) > LONGEST:
        raise InputError(f"A formula has at most {LONGEST} characters.")
    try:
        return later.figures.formula.typeset(_SHORT_FORMS.sub(r"\\\1q", tex), pixels, colour)
    except (ValueError, RecursionError) as error:
        cause = re.sub(r"^\w+: |\s+\(at char.*", "", str(error).strip().splitlines()[-1])
        raise InputError(f"${tex}$ cannot be typeset: {cause}.") from None


def check_maths(text: str) -> None:
    for tex in formulas_in(text):
        picture_of(tex, 12, "black")
