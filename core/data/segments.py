"""Where a rise in the loss comes from: a few segments of rows, and a few columns.

Both are chosen on half of the rows, and kept only if the other half bears them out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.labels import as_categories
from core.data.reading.table import Column
from core.data.sketches import Sketch, round_quantiles
from core.estimation.metrics import Terms
from core.progress import Job, Progress

MOST = 3
_BINS, _BEAM, _LONGEST, _SEARCHED_COLUMNS = 100, 4, 3, 20
_FEWEST_ROWS, _LARGEST_SHARE = 10, 0.6
_GAIN = 1.1
"""The factor by which a further condition must raise a segment's score."""
_SURE = 2.6
"""The z-score that the checking rows must show."""
_LEAST_PART = 0.15
"""The least share of the change that is worth naming."""


@dataclass(frozen=True)
class Condition:
    column: str
    relation: str
    """One of ≤, >, =, ≠, "is missing" and "is present"."""
    value: str = ""

    def __str__(self) -> str:
        return f"{self.column} {self.relation} {self.value}".rstrip()


@dataclass(frozen=True)
class Segment:
    """Its figures are from the rows that did not choose it."""

    conditions: tuple[Condition, ...]
    share: float
    """Of the current rows."""
    before: float | None
    """The loss in it on the reference, if that has enough such rows."""
    after: float
    part: float
    """How much of the change in loss it accounts for."""

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))


@dataclass(frozen=True, eq=False)
class Ledger:
    """The rows of both tables, reference first, each with its part in the change."""

    terms: Terms
    current: np.ndarray
    """A mask."""
    excess: np.ndarray
    """Its mean over the current rows, less that over the reference rows, is the change."""
    choosing: np.ndarray
    """The mask of the half that chooses."""

    @classmethod
    def of(
        cls, old: Terms | None, new: Terms, usual: np.ndarray, rng: np.random.Generator
    ) -> "Ledger":
        """`usual` is the loss in each of the metric's groups on the reference."""
        sides = [new] if old is None else [old, new]
        excess = []
        for side in sides:
            present = side.weight.any(0)
            each = (side.loss - usual * side.weight)[:, present] / side.weight.mean(0)[present]
            excess.append(each.sum(1) / max(1, present.sum()))
        count = sum(map(len, excess))
        terms = Terms(*map(np.concatenate, zip(*sides, strict=True)))
        current = np.arange(count) >= count - len(new.loss)
        return cls(terms, current, np.concatenate(excess), rng.permutation(count) % 2 == 0)

    def weights(self, half: np.ndarray) -> np.ndarray:
        """(3, rows): summed over a segment, its part and its shares of the two tables."""
        now, then = half & self.current, half & ~self.current
        new, old = now / max(1, now.sum()), then / max(1, then.sum())
        return np.array([self.excess * (new - old), new, old])


@dataclass(frozen=True, eq=False)
class _Binned:
    """A column in bins, with each condition as the mask of the bins that meet it."""

    bins: np.ndarray
    conditions: list[Condition]
    masks: np.ndarray

    @classmethod
    def of(cls, column: Column, choosing: np.ndarray) -> "_Binned":
        name, seen = column.name, column.values[choosing & ~np.isnan(column.values)]
        if column.kind == "numeric" and len(np.unique(seen)) > 2:
            cuts = round_quantiles(seen, _BINS)
            if (column.values[~np.isnan(column.values)] % 1 == 0).all():
                cuts = sorted(set(np.floor(cuts).tolist()))
            bins, texts = np.searchsorted(cuts, column.values), list(map(column.spell, cuts))
            meets, relations = np.tri(len(cuts), len(cuts) + 1, dtype=bool), "≤>"
        else:
            named = as_categories(column)
            counts = np.bincount(np.nan_to_num(named.values, nan=-1).astype(int)[choosing] + 1)[1:]
            common = np.argsort(-counts, kind="stable")[:_BINS]
            places = named.places([named.keys[level] for level in common])
            bins = np.where(places >= 0, places, len(common)).astype(int)
            texts = [named.levels[level] for level in common]
            meets, relations = np.eye(len(common), len(common) + 1, dtype=bool), "=≠"
        gap = np.arange(len(texts) + 2) == len(texts) + 1
        masks = np.vstack([np.pad(np.vstack([meets, ~meets]), ((0, 0), (0, 1))), gap, ~gap])
        conditions = [Condition(name, relation, text) for relation in relations for text in texts]
        conditions += [Condition(name, "is missing"), Condition(name, "is present")]
        return cls(np.where(np.isnan(column.values), len(texts) + 1, bins), conditions, masks)

    def best(self, weights: np.ndarray, inside: np.ndarray, least: float) -> tuple[float, int]:
        """The score and index of the best further condition on the rows `inside`.

        The score is a segment's part beyond what its size would give it, over its noise.
        """
        size, bins = self.masks.shape[1], self.bins[inside]
        sums = np.array([np.bincount(bins, each[inside], size) for each in weights])
        part, new, old = sums @ self.masks.T
        noise = np.sqrt(np.maximum(new, old) * np.abs(1 - new) + 1e-9)
        scores = np.where(new >= least, (part - weights[0].sum() * new) / noise, -np.inf)
        return float(scores.max()), int(scores.argmax())


_Found = tuple[float, tuple[Condition, ...], np.ndarray]
"""A score, its conditions, and the mask of the rows that meet them."""


def joined(before: Column | None, after: Column) -> Column:
    """One column with the rows of both tables."""
    if before is None:
        return after
    if after.kind != "categorical":
        return Column(after.name, after.kind, np.r_[before.values, after.values])
    named = dict(zip(after.keys + before.keys, after.levels + before.levels, strict=True))
    values = np.r_[before.places(list(named)), after.places(list(named))]
    return Column(after.name, after.kind, values, tuple(named.values()), coding=after.coding)


def former_share(quantiles: Sequence[float], doubt: np.ndarray) -> np.ndarray:
    """(rows,): how common rows of such doubt were on the reference, relative to now.

    `quantiles` cut the reference's doubts into equal parts. With them a saved monitor, which has
    no reference rows, can leave out of a segment the loss that such rows always had.
    """
    bins = np.searchsorted(quantiles, doubt)
    return np.minimum(len(doubt) / (len(quantiles) + 1) / np.bincount(bins)[bins], 3)


def find_segments(ledger: Ledger, columns: Sequence[Column]) -> Job[tuple[Segment, ...]]:
    """Up to `MOST` segments. Each is searched for among the rows that the earlier ones leave."""
    binned: list[_Binned] = []
    for column in columns:
        yield Progress("Looking for segments", 0.5 * len(binned) / len(columns))
        binned.append(_Binned.of(column, ledger.choosing & ledger.current))
    found, left = [], np.ones(len(ledger.current), bool)
    for _ in range(MOST):
        score, conditions, inside = yield from _search(ledger, binned, left)
        if score <= 0 or not (segment := _checked(ledger, conditions, inside, left)):
            break
        found.append(segment)
        left &= ~inside
    return tuple(found)


def _search(ledger: Ledger, columns: list[_Binned], left: np.ndarray) -> Job[_Found]:
    """A beam search for the best few conditions, on the half that chooses."""
    weights = ledger.weights(ledger.choosing & left)
    least = max(0.02, _FEWEST_ROWS / max(1, (ledger.choosing & left & ledger.current).sum()))
    best: _Found = (0.0, (), np.ones(len(left), bool))
    beam = [best]
    for length in range(_LONGEST):
        tried = []
        for _, conditions, inside in beam:
            yield Progress("Looking for segments", 0.75)
            rows = np.flatnonzero(inside & ledger.choosing & left)
            tried += [(*c.best(weights, rows, least), c, conditions, inside) for c in columns]
        tried.sort(key=lambda each: -each[0])
        if length == 0:
            columns = [each[2] for each in tried[:_SEARCHED_COLUMNS]]
        beam = [
            (score, (*conditions, column.conditions[at]), inside & column.masks[at][column.bins])
            for score, at, column, conditions, inside in tried[:_BEAM]
        ]
        if beam[0][0] <= _GAIN * best[0]:
            break
        best = beam[0]
    return best


def _checked(
    ledger: Ledger, conditions: tuple[Condition, ...], inside: np.ndarray, left: np.ndarray
) -> Segment | None:
    """The segment, if on the other half it adds to the loss, and more so than the other rows."""
    checking, current = ~ledger.choosing, ledger.current
    parts, new, _ = ledger.weights(checking)
    own, others = (ledger.excess[checking & current & left & side] for side in (inside, ~inside))
    if min(len(own), len(others)) < _FEWEST_ROWS // 2 or new[inside].sum() > _LARGEST_SHARE:
        return None
    part, noise = parts[inside & left].sum(), np.sqrt((parts[inside & left] ** 2).sum())
    apart = np.sqrt(own.var() / len(own) + others.var() / len(others))
    stands_out = own.mean() - others.mean() > _SURE * apart
    if not (stands_out and part > max(_SURE * noise, _LEAST_PART * parts.sum())):
        return None
    rows = (checking & inside & side for side in (~current, current))
    before, after = (ledger.terms.total(each) for each in rows)
    if not after.weight.any():
        return None
    known = float(before.mean()) if before.weight.sum() >= _FEWEST_ROWS else None
    share = float(new[inside].sum())
    return Segment(conditions, share, known, float(after.mean()), float(part))


def column_parts(ledger: Ledger, columns: Sequence[tuple[Sketch, Column]]) -> dict[str, float]:
    """Up to `MOST` columns, each with the change that its move alone would explain.

    That is Σ (q − p) × mean excess over its bins, where p and q are the bins' shares then and now
    (Kitagawa's decomposition). Columns that move together each get the whole of their part.
    """
    excess, choosing = ledger.excess[ledger.current], ledger.choosing[ledger.current]

    def part(old: Sketch, column: Column, half: np.ndarray) -> tuple[float, float]:
        bins, then = old.bins(column)[half], np.array(old.counts) / sum(old.counts)
        now = np.bincount(bins, minlength=len(then)) / len(bins)
        # A bin that has all but emptied has too few rows to speak for what it held.
        each = excess[half] * np.maximum(1 - then[bins] / now[bins], -3)
        return float(each.mean()), float(each.std() / len(each) ** 0.5)

    if min(choosing.sum(), (~choosing).sum()) < _FEWEST_ROWS:
        return {}
    chosen = sorted(columns, key=lambda each: -part(each[0], each[1], choosing)[0])[:MOST]
    checked = {old.name: part(old, column, ~choosing) for old, column in chosen}
    least = _LEAST_PART * excess.mean()
    return {
        name: size for name, (size, noise) in checked.items() if size > max(_SURE * noise, least)
    }
