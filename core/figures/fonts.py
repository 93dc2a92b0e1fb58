"""The fonts that a figure needs: ours, and the system's for letters that ours lack."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

from core.figures.palette import FONT_FAMILY, FONT_FILES
from core.figures.plot import Plot
from core.figures.printing import with_full_legend
from core.phrases import first_few
from core.progress import Job, Progress

_OURS = (FONT_FAMILY, "DejaVu Sans")
_PLACEHOLDERS = "Last Resort High-Efficiency"
"""matplotlib's boxes for letters that no font has."""
_FIRST_CJK_LETTER = "\u2e80"

# matplotlib would warn each time that a fallback font has no semibold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
# A system copy of our font would take precedence, and an OpenType one makes a malformed PDF.
fontManager.ttflist = [font for font in fontManager.ttflist if font.name != FONT_FAMILY]
for _file in FONT_FILES:
    fontManager.addfont(_file)


@dataclass(frozen=True)
class Fonts:
    families: tuple[str, ...] = (*_OURS, "sans-serif")
    """In the order in which they are tried for each letter."""
    true_type: bool = True
    """Whether all of them have TrueType outlines."""
    missing: str = ""
    """The letters that none of them has."""


def fonts_for(*plots: Plot) -> Fonts:
    texts = (text for plot in plots for text in with_full_legend(plot).texts())
    letters = {letter for text in texts for letter in text if letter.isprintable()}
    for family in _OURS:
        letters -= _covered(fontManager.findfont(family), letters)
    return _with_system_fonts(frozenset(letters)) if letters else Fonts()


def font_warnings(plots: Iterable[Plot]) -> Job[None]:
    """Warns if letters of these plots would be drawn as boxes."""
    if missing := sorted({letter for plot in plots for letter in fonts_for(plot).missing}):
        font = (
            "Noto Sans CJK (on Debian or Ubuntu, fonts-noto-cjk)"
            if any(_FIRST_CJK_LETTER <= letter <= "\uffef" for letter in missing)
            else "the Noto font for their script"
        )
        warning = (
            f"No installed font has {first_few(missing, 5)}, so they are drawn as boxes. "
            f"Install {font} and export again."
        )
        yield Progress("Looking for fonts", 0.0, warning=warning)


def _with_system_fonts(letters: frozenset[str]) -> Fonts:
    # matplotlib caches its font list on its first run, so it misses fonts installed since.
    return _covering(letters, frozenset(font_manager.findSystemFonts()))


@lru_cache(32)
def _covering(letters: frozenset[str], files: frozenset[str]) -> Fonts:
    """Our fonts plus system fonts for `letters`, chosen greedily by how many each one covers."""
    held = {file: _covered(file, letters) for file in sorted(files)}
    useful = {entry: own for file, own in held.items() if own for entry in _entries(file)}
    chosen, left = [], set(letters)
    while useful:
        best = max(useful, key=lambda entry: (len(useful[entry] & left), *_preference(entry)))
        if not useful[best] & left:
            break
        chosen.append(best)
        left -= useful[best]
    families = (*_OURS, *(entry.name for entry in chosen), "sans-serif", _PLACEHOLDERS)
    return Fonts(families, all(map(_is_true_type, chosen)), "".join(sorted(left)))


def _covered(file: str, letters: Iterable[str]) -> set[str]:
    """Those of the letters that the font can draw at any size."""
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):
        return set()
    return {c for c in letters if font.scalable and font.get_char_index(ord(c))}


def _entries(file: str) -> list[FontEntry]:
    if not any(entry.fname == file for entry in fontManager.ttflist):
        fontManager.addfont(file)
    return [entry for entry in fontManager.ttflist if entry.fname == file][:1]


def _preference(entry: FontEntry) -> tuple[bool, ...]:
    return entry.style == "normal", _is_true_type(entry), "Serif" not in entry.name


def _is_true_type(entry: FontEntry) -> bool:
    maximum_profile = FT2Font(entry.fname).get_sfnt_table("maxp")
    return bool(maximum_profile and maximum_profile["maxPoints"])
