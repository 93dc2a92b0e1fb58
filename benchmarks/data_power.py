"""D-PDDM's alarm rate on small batches of the current table. It takes the arguments of `check`."""

import argparse

import numpy as np

from core.commands import check_flags
from core.commands.common import table
from core.data.findings import answer
from core.progress import finish

SIZES, SEEDS, BATCHES = (20, 50), 20, 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    check_flags.add_arguments(parser)
    settings = check_flags.settings_of(parser.parse_args())
    rates = np.zeros((len(SIZES), SEEDS))
    for seed in range(SEEDS):
        found, rng = finish(answer(settings.changed({"seed": seed}))), np.random.default_rng(seed)
        for place, m in enumerate(SIZES):
            batches = (rng.choice(found.scored.disagreement, m, False) for _ in range(BATCHES))
            verdicts = (finish(found.deployment.fixed.judge(batch, rng)) for batch in batches)
            rates[place, seed] = np.mean([verdict.alarms(found.alpha) for verdict in verdicts])
    rows = [(m, f"{r.mean():.1%}", f"{r.min():.0%}") for m, r in zip(SIZES, rates, strict=True)]
    print(table(("batch size", f"alarm rate, {SEEDS} seeds", "worst seed"), rows))


if __name__ == "__main__":
    main()
