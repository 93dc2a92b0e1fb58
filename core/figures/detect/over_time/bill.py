"""What each policy of retraining has cost so far."""

from collections.abc import Mapping

import numpy as np

from core.detect.over_time.future import Future
from core.detect.over_time.run import Lifetime, run
from core.detect.over_time.settings import POLICIES, OverTime, Policy
from core.detect.settings import Experiment
from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Mark, Plot, PlotData, Text
from core.figures.stock import notice, row_axis
from core.progress import Job, Progress, stage

_PARTS = {"Mistakes": Ink.ALARM, "Labels": Ink.DEPLOYED, "Retraining": Ink.TRAINING}


def policy_runs(
    experiment: Experiment, future: Future, plans: tuple[tuple[str, Policy], ...], number: int
) -> Job[dict[str, Lifetime]]:
    """The same batches under each named policy."""
    found: dict[str, Lifetime] = {}
    for done, (kind, policy) in enumerate(plans):
        job = run(experiment, future, policy, (), number)
        found[kind] = yield from stage(job, done / len(plans), (done + 1) / len(plans))
        yield Progress("Trying each policy", (done + 1) / len(plans), dict(found))
    return found


def bill_plot(runs: Mapping[str, Lifetime], time: OverTime) -> Plot:
    if not runs:
        return notice("bill", "The bill", "Trying each policy…")
    last = next(iter(runs.values())).future.batches - 1
    bills = {kind: each.bill(time.prices, min(time.now, last)) for kind, each in runs.items()}
    most = max(1.0, *(each.bill(time.prices, last).sum() for each in runs.values()))
    least = min(costs.sum() for costs in bills.values())
    kinds, marks = [kind for kind, _ in time.plans()], list[Mark]()
    for row, kind in enumerate(kinds):
        if (costs := bills.get(kind)) is None:
            marks.append(Text(most / 40, -row, "…", ink=Ink.MUTED, align="left"))
            continue
        for (label, ink), cost, end in zip(_PARTS.items(), costs, costs.cumsum(), strict=True):
            at, length = np.array([-row]), np.array([cost])
            marks.append(
                Bars(at, length, 0.6, base=end - cost, horizontal=True, ink=ink, label=label)
            )
        total = costs.sum()
        marks.append(
            Text(total + most / 40, -row, f"{total:,.0f}", bold=bool(total == least), align="left")
        )
    cheapest = [POLICIES[kind] for kind, costs in bills.items() if costs.sum() == least]
    verdict = (
        f"“{cheapest[0]}” is cheapest" if len(cheapest) == 1 else "The bill: the bold ones tie"
    )
    return Plot(
        "bill",
        verdict if bills.keys() >= set(kinds) else "The bill",
        Axis("cost so far", (0, 1.3 * most)),
        row_axis(POLICIES[kind] for kind in kinds),
        marks,
        caption="Each policy meets the same batches, at your prices.",
        data=PlotData(("policy", *_PARTS), [[POLICIES[k], *v.tolist()] for k, v in bills.items()]),
    )
