"""Two tables that need no download."""

from dataclasses import replace
from importlib.metadata import distribution

import pyarrow as pa

from core.data.hospital import hospital
from core.data.reading.layout import RawTable
from core.data.reading.source import read_table, typed_table
from core.data.reading.table import Table
from core.data.settings import Source, Spelling
from core.progress import Job, Progress

_RAND = "RAND Health Insurance Experiment (public domain), as shipped with statsmodels."


def example(name: str, spelling: Spelling) -> Job[Table]:
    if name == "hospital":
        return hospital() if spelling == Spelling() else (yield from _reread(hospital(), spelling))
    # Found by path, since importing statsmodels takes seconds.
    path = distribution("statsmodels").locate_file("statsmodels/datasets/randhie/randhie.csv")
    table = yield from read_table(Source(path=str(path)), spelling)
    return replace(
        table,
        notes=(_RAND,),
        introduction="Real visits to a doctor; care is free where lncoins = 0.",
    )


def _reread(table: Table, spelling: Spelling) -> Job[Table]:
    """The table parsed from its own text, so that the user's kinds and missing codes apply."""
    cells = []
    for column in table.columns:
        yield Progress(f"Reading {table.name}", 0.0)
        cells.append(pa.chunked_array([table.texts(column)]))
    read = yield from typed_table(
        RawTable(tuple(table.names), cells, table.rows, 0), table.name, spelling
    )
    return replace(table, columns=read.columns)
