"""Self-contained HTML pages, such as reports and handouts."""

import base64
from dataclasses import replace
from functools import lru_cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.figures.figure import render
from core.figures.options import SIZES
from core.figures.palette import LIGHT
from core.figures.plot import Plot
from core.files import ASSETS

_FIELD_DPI = 72
"""Low, because only smooth shaded fields are rasterised."""


def render_page(template: str, **values: object) -> bytes:
    """Fill a template from assets/templates. All values are escaped.

    A template extends "page.html", and shows a plot with `{{ figure(plot) }}` from "figure.html".
    """
    environment = Environment(
        loader=FileSystemLoader(ASSETS / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"ink": LIGHT, "picture": picture}
    return environment.get_template(template).render(values).encode()


@lru_cache(maxsize=48)
def picture(plot: Plot, size: str) -> str:
    """The plot without titles, as an SVG data URI. Cached, so a job can render it in advance."""
    drawing = render(plot, "svg", replace(SIZES[size], dpi=_FIELD_DPI), titles=False)
    return "data:image/svg+xml;base64," + base64.b64encode(drawing).decode()
