"""Converts Arrow arrays to text, so that equal values match whatever their storage type."""

import json
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError

_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_INTERVAL = "pandas.interval"


def is_nested(field: pa.Field) -> bool:
    """Whether the field holds lists or records, which cannot be read as single values."""
    storage = getattr(field.type, "storage_type", field.type)
    return pa.types.is_nested(storage) and _extension(field)[0] != _INTERVAL


def as_text(cells: pa.Array, field: pa.Field) -> pa.Array:
    """Strings, with null for a missing value."""
    extension, details = _extension(field)
    cells = getattr(cells, "storage", cells)
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if extension in ("pandas.period", _INTERVAL):
        try:
            options = json.loads(details)
            if extension == _INTERVAL:
                return _intervals(cells, options["closed"])
            cells = _starts(cells, options["freq"])
        except (ValueError, KeyError, TypeError, OverflowError):
            raise InputError(
                f"Column “{field.name}” of the Parquet file is damaged: its type cannot be read."
            ) from None
    if extension == "arrow.uuid" and cells.type == pa.binary(16):
        return pa.array([raw and str(UUID(bytes=raw)) for raw in cells.to_pylist()], pa.string())
    if pa.types.is_duration(cells.type):
        return _seconds(cells)
    try:
        text = cells.cast(pa.string())
        text.validate(full=True)
    except pa.ArrowInvalid:
        raws = cells.cast(pa.binary()).to_pylist()
        return pa.array([raw and _text_or_hex(raw) for raw in raws], pa.string())
    return text


def _extension(field: pa.Field) -> tuple[str, bytes]:
    """The field's extension type name and metadata, whether or not Arrow has it registered."""
    if isinstance(field.type, pa.ExtensionType):
        return field.type.extension_name, field.type.__arrow_ext_serialize__()
    metadata = field.metadata or {}
    name = metadata.get(b"ARROW:extension:name", b"").decode(errors="replace")
    details = metadata.get(b"ARROW:extension:metadata", b"")
    return getattr(field.type, "extension_name", name), details


def _starts(ordinals: pa.Array, frequency: str) -> pa.Array:
    """The start time of each pandas period."""
    import pandas as pd

    counts = ordinals.fill_null(pd.NaT.value).to_numpy()
    return pa.array(pd.PeriodIndex.from_ordinals(counts, freq=frequency).start_time)


def _intervals(cells: pa.Array, closed: str) -> pa.Array:
    low, high = (bound.cast(pa.string()) for bound in cells.flatten())
    first = "[" if closed in ("left", "both") else "("
    last = "]" if closed in ("right", "both") else ")"
    return pc.binary_join_element_wise(first, low, ", ", high, last, "")


def _seconds(cells: pa.Array) -> pa.Array:
    """Durations as text such as "1.5 s". The unit keeps a long one from being read as a date."""
    digits = _DIGITS[cells.type.unit]
    counts = cells.cast(pa.int64())
    padded = pc.utf8_lpad(pc.utf8_ltrim(counts.cast(pa.string()), "-"), digits + 1, "0")
    pointed = pc.replace_substring_regex(padded, rf"^(\d+)(\d{{{digits}}})$", r"\1.\2")
    number = pc.utf8_rtrim(pc.utf8_rtrim(pointed, "0"), ".")
    return pc.binary_join_element_wise(pc.if_else(pc.less(counts, 0), "-", ""), number, " s", "")


def _text_or_hex(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return f"\\x{raw.hex()}"
