"""The rules that every plot obeys in print. Tests that walk over plots call `assert_printable`."""

import re
from itertools import combinations

from matplotlib.colors import to_rgb
from matplotlib.text import Text as Lettering

from core.figures.figure import house_style, lay_out
from core.figures.fonts import Fonts
from core.figures.options import SIZES
from core.figures.palette import LIGHT, Ink
from core.figures.plot import Band, Bars, Curve, Points, Rule, Stroke, Text
from core.figures.printing import for_print

CAPTION_WORDS = {
    r"dotted line": lambda m: isinstance(m, Stroke) and m.dash == "dotted",
    r"dashed": lambda m: isinstance(m, Stroke) and m.pattern,
    r"\bbands?\b": lambda m: isinstance(m, Band),
    r"\bbars?\b": lambda m: isinstance(m, Bars),
    r"\blines?\b": lambda m: isinstance(m, Curve | Rule),
    r"\btriangles?\b": lambda m: isinstance(m, Points) and m.shape == "triangle",
    r"\brings?\b": lambda m: isinstance(m, Points) and (m.shape == "ring" or m.hollow),
}
_measured = set()


def assert_printable(plot):
    (printed,) = for_print([plot])
    assert not faults(printed), (plot.name, faults(printed))
    if plot.name not in _measured:  # Laying out is slow, so each kind of plot has one turn.
        _measured.add(plot.name)
        assert smallest_text(plot) >= 7, plot.name


def smallest_text(figure):
    with house_style(Fonts()):
        texts = lay_out(figure, SIZES["column"], True).findobj(Lettering)
    return min(text.get_fontsize() for text in texts if text.get_text())


def faults(plot):
    if plot.diagram:
        return []
    found = [
        f"{one} and {other} are alike in grey"
        for (one, ours), (other, theirs) in combinations(plot.legend().items(), 2)
        if _covered(ours, theirs) and _covered(theirs, ours)
    ]
    named = {*plot.legend(), *(mark.text for mark in plot.marks if isinstance(mark, Text))}
    for mark in plot.marks:
        is_frame = isinstance(mark, Rule) and (
            mark.ink is Ink.FAINT or (mark.at == 0 and mark.ink is Ink.MUTED)
        )
        is_named = mark.label in named or getattr(mark, "note", "")
        if isinstance(mark, Curve | Rule) and not (is_frame or is_named):
            found.append(f"a {mark.ink} line has no name")
    for word, is_it in CAPTION_WORDS.items():
        if re.search(word, plot.caption.lower()) and not any(map(is_it, plot.marks)):
            found.append(f"the caption names {word}")
    errors = any("error" in label.lower() for label in plot.legend())
    if errors and "rate" in plot.y.label and "error" not in plot.y.label:
        found.append("an error is on an axis of rates")
    return found


def _covered(marks, others):
    """Whether each of the marks could be taken for one of the others."""
    looks = [_look(other) for other in others]
    return all(
        any(form == theirs and abs(grey - shade) < 0.19 for theirs, shade in looks)
        for form, grey in map(_look, marks)
    )


def _look(mark):
    red, green, blue = to_rgb(LIGHT[mark.ink])
    grey = 1 - mark.opacity * (1 - 0.299 * red - 0.587 * green - 0.114 * blue)
    return [getattr(mark, name, None) for name in ("pattern", "shape", "hollow", "hatch")], grey
