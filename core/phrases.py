"""Counts, lists and numbers as they stand in a sentence."""

from collections.abc import Iterable, Sequence
from itertools import islice


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def short(text: str, most: int = 24) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def listed(words: Sequence[str], joint: str = "and", most: int = 4) -> str:
    """As in "A, B and C", or "A, B, C and 5 more"."""
    shown = [*words[: most - 1], f"{len(words) - most + 1:,} more"] if len(words) > most else words
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def first_few(items: Iterable[object], most: int) -> str:
    """As in "A, B, C", or "A, B, C, …"."""
    words = [str(item) for item in islice(items, most + 1)]
    return ", ".join(words if len(words) <= most else [*words[:most], "…"])


def with_minus(number: str) -> str:
    return number.replace("-", "−")
