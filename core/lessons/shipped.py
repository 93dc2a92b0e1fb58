"""The lessons that come with the app. Listing them loads nothing heavy."""

import tomllib
from functools import cache
from pathlib import Path

from core.files import ASSETS

SUFFIX = ".toml"
WEEKS = {
    "accuracy": "Week 1 · Seeing a shift",
    "three-shifts": "Week 2 · What it costs, and what helps",
    "daily": "Week 3 · Shift over time, and faulty sensors",
}
"""Each week of the course, by the id of its first lesson."""


@cache
def shipped_files() -> dict[str, Path]:
    """The lessons' paths by id, in teaching order. Files are named <number>-<id>.toml."""
    files = sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: file for file in files}


def shipped_titles() -> dict[str, str]:
    files = shipped_files().items()
    return {name: tomllib.loads(path.read_text("utf-8"))["title"] for name, path in files}
