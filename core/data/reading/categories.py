"""Decides which cells are the same category. Later tables follow the reference's rules."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.spelling import category_key, is_missing, name_words
from core.settings import Settings

_MINUSES = ("-", "–")
_CAPITAL_CODE = re.compile(r"[A-Z]{2}")
_ALLELES = re.compile(r"(?:([a-z])[/|]?\1 ?)+", re.IGNORECASE)
_POSTCODE = re.compile(r"(.* )?(zip|zip ?code|post(al)? ?code|plz|postleitzahl|code postal)( id)?")
_PER = {"per", "by", "in", "to", "from", "of"}
_FEW_CODES = 10
_STRAY_SHARE = 0.05


class Coding(Settings):
    """A column's exceptions to the default rules for comparing categories."""

    cased: bool = False
    """Letter case tells categories apart, as in AA, Aa and aa."""
    unpadded: bool = False
    """Leading zeros are ignored, because spreadsheets strip them from postcodes."""
    kept: tuple[str, ...] = ()
    """Cells that usually mean "missing" but are categories here, such as NA beside EU."""

    def key(self, cell: str) -> str:
        """The cell in canonical form: equal for all spellings of one category."""
        key = category_key(cell, self.cased)
        return key.lstrip("0") if self.unpadded and key.isdecimal() else key

    def present(self, found: Collection[str]) -> list[str]:
        """Those of a column's distinct cells that do not mean "missing"."""
        kept = {*self.kept, *(_MINUSES if "+" in found else ())}
        if "NA" in kept and not all(map(str.isupper, Coding().present(found))):
            kept |= {"na", "Na"}  # The other codes have lost their capitals too.
        return [text for text in found if text in kept or not is_missing(text)]


def coding_of(name: str, found: Collection[str]) -> Coding:
    """The coding inferred from a column's name and its distinct cells."""
    texts = [text for text in found if not is_missing(text)]
    cased = _case_matters(texts)
    kept = _MINUSES if "+" in found else ("NA",) if _are_capital_codes(texts, cased) else ()
    return Coding(
        cased=cased, unpadded=names_postcodes(name) and not _has_mixed_padding(texts), kept=kept
    )


def _case_matters(texts: list[str]) -> bool:
    """Whether the cells are genotypes (AA, Aa, aa) or symbols (mW, MW) that differ by case."""
    if all(len(text) <= 2 for text in texts):
        unusual = (text for text in texts if text[:1].islower() and text[1:].isupper())
        if any({text.upper(), text.lower(), text.title()} & {*texts} - {text} for text in unusual):
            return True
    pairs = list(filter(_ALLELES.fullmatch, texts))
    if 2 * len(pairs) <= len(texts):
        return False
    if not all(text.isupper() or text.islower() for text in pairs):
        return True
    # Without a heterozygote: AA and aa, or either alone, but not the groups AA, BB and CC.
    genes = len(set(map(str.lower, pairs)))
    return len(pairs) == len(texts) and (genes == 1 or genes < len(pairs))


def _are_capital_codes(texts: list[str], cased: bool) -> bool:
    codes = {category_key(text, cased) for text in texts if _CAPITAL_CODE.fullmatch(text)}
    return bool(codes) and all(category_key(text, cased) in codes for text in texts)


def names_postcodes(name: str) -> bool:
    words = name_words(name)
    return bool(_POSTCODE.fullmatch(" ".join(words))) and _PER.isdisjoint(words)


def are_codes(name: str, cells: pa.Array, values: np.ndarray) -> bool:
    """Whether numeric-looking cells are categories: postcodes, or codes such as 01, 001 and 1."""
    present = ~np.isnan(values)
    if not present.any() or (values[:100] % 1 > 0).any():
        return False
    if names_postcodes(name):
        return not (values % 1 > 0).any() and np.nanmin(values) >= 0 and np.nanmax(values) >= 100
    padded = cells.filter(pc.and_(pc.starts_with(cells, "0"), pa.array(present)))
    padded = padded.filter(pc.greater(pc.binary_length(padded), 1))
    if not len(padded) or not pc.all(pc.ascii_is_decimal(cells.filter(present))).as_py():
        return False
    # Real numbers are zero-padded to one width at most, so several widths mean codes.
    if _has_mixed_padding(padded.unique().to_pylist()):
        return True
    distinct = len(np.unique(values[present]))
    twins = distinct <= _FEW_CODES and len(cells.filter(present).unique()) > distinct
    return twins and len(padded) >= _STRAY_SHARE * present.sum()


def _has_mixed_padding(texts: list[str]) -> bool:
    """Whether leading zeros fill numbers up to more than one width."""
    return len({len(t) for t in texts if t[0] == "0" and len(t) > 1 and t.isdecimal()}) > 1
