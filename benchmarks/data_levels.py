"""False alarms on random halves of a table, and alarms when a shift is planted in one half.

python -m benchmarks.data_levels [TABLE:LABEL ...] [--halvings N] [--rows N]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import stats

from core.commands.common import table
from core.data.examples import example
from core.data.findings import Findings, answer_for, with_baselines
from core.data.labels import find_classes
from core.data.monitored import monitor_for
from core.data.pairs import Pair, Rows
from core.data.reading.source import read_table
from core.data.reading.table import Table
from core.data.roles import left_out
from core.data.settings import DataSettings, LabelChoice, Source, Spelling, own_tables
from core.monitoring import MONITORS
from core.progress import finish

ALPHA = 0.05
NAMES = (*MONITORS, "any column", "data changed")


def planted(whole: Table, features: tuple[str, ...], rng: np.random.Generator) -> Table:
    """Moves a random third of the numeric features by two standard deviations."""
    numeric = [name for name in features if whole.column(name).kind == "numeric"]
    moved = rng.choice(numeric, -(-len(numeric) // 3), replace=False)
    columns = tuple(
        replace(c, values=c.values + rng.choice([-2, 2]) * np.nanstd(c.values))
        if c.name in moved
        else c
        for c in whole.columns
    )
    return replace(whole, columns=columns)


def table_and_label(given: str) -> tuple[Table, str]:
    name, label = given.rsplit(":", 1)
    built_in = name in ("hospital", "randhie")
    return finish(example(name, Spelling()) if built_in else read_table(Source(path=name))), label


def halves(whole: Table, label: str, rows: int, seed: int) -> Iterator[Findings]:
    """The findings on a random half against the other: with no shift, and with a planted one."""
    rng, settings = np.random.default_rng(seed), DataSettings(seed=seed)
    omitted = left_out(whole, None, label, own_tables(""))
    features = tuple(name for name in whole.names if name not in omitted)
    first, second = np.array_split(rng.permutation(len(whole))[:rows], 2)
    reference = Rows(whole, first, "")
    classes = find_classes(reference.column(label), LabelChoice())
    pair = Pair(reference, Rows(whole, second, ""), classes, features, omitted, (), ())
    monitored = finish(monitor_for(pair, settings.classifier, settings.rivals, seed))
    for current in (pair.current, Rows(planted(whole, features, rng), second, "")):
        yield finish(answer_for(monitored, current, settings))


def halving(whole: Table, label: str, rows: int, seed: int) -> list[list[float]]:
    """The p-values of `NAMES` on both `halves`."""
    result = []
    for answered in halves(whole, label, rows, seed):
        found = finish(with_baselines(answered, DataSettings(seed=seed)))
        columns = min(change.corrected for change in found.changes)
        result.append(
            [*(found.verdicts[n].p_value for n in MONITORS), columns, found.change_p_value]
        )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["hospital:died", "randhie:hlthp"])
    parser.add_argument("--halvings", type=int, default=50, help="for each table")
    parser.add_argument("--rows", type=int, default=1000, help="in both halves together, at most")
    arguments = parser.parse_args()
    runs = []
    for given in arguments.tables:
        whole, label = table_and_label(given)
        seeds = range(len(runs), len(runs) + arguments.halvings)
        runs += [halving(whole, label, arguments.rows, seed) for seed in seeds]
        false, caught = (np.array(runs[seeds.start :]) <= ALPHA).mean(0)
        print(
            f"{whole.name}: D-PDDM {false[0]:.0%} false alarms, {caught[0]:.0%} caught; "
            f"the weakest is {NAMES[caught.argmin()]}, at {caught.min():.0%}",
            flush=True,
        )
    null, shifted = np.array(runs).transpose(1, 2, 0)
    rows = [
        (
            name,
            f"{(p <= ALPHA).mean():.1%}",
            f"{stats.binomtest(int((p <= ALPHA).sum()), len(p), ALPHA, 'greater').pvalue:.3f}",
            f"{stats.kstest(p, 'uniform').statistic:.3f}",
            f"{(q <= ALPHA).mean():.1%}",
        )
        for name, p, q in zip(NAMES, null, shifted, strict=True)
    ]
    header = (f"{len(runs)} halvings", "false alarms", "p of excess", "KS from uniform", "caught")
    print(table(header, rows))


if __name__ == "__main__":
    main()
