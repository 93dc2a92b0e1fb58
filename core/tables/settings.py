"""Everything that decides what the Your data page shows."""

from typing import Annotated, Literal

from pydantic import Field

from core.settings import Choice, Group, Number, Seed, Settings

Kind = Literal["numeric", "categorical", "time", "ignored"]


class Source(Settings):
    """Where a table is in a file."""

    path: str = ""
    sheet: str = ""
    """Of a workbook. Empty means the largest."""
    header_row: Annotated[int, Field(ge=0, le=50, strict=True)] | None = None
    """The file's row that names the columns: 0 if none does, None to find it."""


class Spelling(Settings):
    """How cells are turned into values."""

    missing: tuple[str, ...] = ()
    """Codes for "missing", such as -200, beyond the usual ones."""
    decimal: Annotated[
        str,
        Choice(
            "Decimal mark",
            {"auto": "Detect", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
            help="What separates the whole part of a number from its fraction.",
        ),
    ] = "auto"
    dates: Annotated[
        str,
        Choice(
            "Date order",
            {"auto": "Detect", "day": "Day first: 31/01", "month": "Month first: 01/31"},
            help="How to read a date such as 01/02/2024.",
        ),
    ] = "auto"
    kinds: tuple[tuple[str, Kind], ...] = ()
    """Columns whose kind the user has set."""


class Test(Settings):
    alpha: Annotated[
        float,
        Number("False-alarm level", 0.001, 0.2, symbol="α", step=0.001, help="The level."),
    ] = 0.05


class DataSettings(Settings):
    reference: Source = Source()
    spelling: Spelling = Spelling()
    test: Annotated[Test, Group("The test", folded=False)] = Test()
    seed: Seed = 0
