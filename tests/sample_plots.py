"""Small plots that use every mark, with text that other tools take for markup."""

import numpy as np

from core.figures.palette import Ink
from core.figures.plot import Arrow, Axis, Band, Bars, Box, Curve, Image, Plot, Points, Rule, Text

AWKWARD = ["=1+1", "<b>x</b>", "$a_$", "_under"]


def chart(*more):
    x = np.array([1.0, 2.0, np.nan, 3.0, 4.0])
    marks = [
        Image(
            np.array([[0.0, 1.0], [0.0, 0.0]]), (6, 10), (6, 10), ink=Ink.INFERENCE, smooth=False
        ),
        Band(
            np.array([0.0, 2.0]),
            np.array([7.0, 7.0]),
            np.array([9.0, 9.0]),
            ink=Ink.SHIFT,
            label=AWKWARD[0],
        ),
        Bars(np.array([8.0]), np.array([3.0]), 1, ink=Ink.TRAINING, label=AWKWARD[1]),
        Curve(x, np.full(5, 5.0), ink=Ink.TEXT, width=5, label=AWKWARD[2]),
        Points(
            np.array([3.0]),
            np.array([2.0]),
            ink=Ink.DEPLOYED,
            size=14,
            label=AWKWARD[3],
            key="cloud",
        ),
        Rule(5.0, ink=Ink.ALARM, width=5, note="here"),
        *more,
    ]
    return Plot("chart", "A <i>title</i>", Axis("ζ", (0, 10)), Axis("<u>y</u>", (0, 10)), marks)


CHART_INKS = [
    (9, 7, Ink.INFERENCE),
    (9, 9, Ink.PAPER),
    (1, 8, Ink.SHIFT),
    (8, 2, Ink.TRAINING),
    (8, 4, Ink.PAPER),
    (1.5, 5, Ink.TEXT),
    (2.5, 5, Ink.PAPER),
    (3, 2, Ink.DEPLOYED),
    (5, 3, Ink.ALARM),
]
"""What colour `chart` must have where."""


def diagram():
    marks = [
        Box((10, 90), (20, 80), ink=Ink.SHIFT, key="left", label="The left box"),
        Box((210, 290), (20, 80), key="right"),
        Arrow((90, 50), (210, 50), via=((150, 70),)),
        Text(50, 50, "ΔA"),
    ]
    return Plot("a/b: c", "Graph", Axis("", (0, 300)), Axis("", (0, 100)), marks, diagram=True)
