"""Alarm rates over the tolerance, and the advice that follows from them."""

import numpy as np

from core.data.model import Errors
from core.data.tuning import TOLERANCES, WANTED_POWER, Tuning
from core.figures.detect.curves import RATE, rate_marks
from core.figures.palette import Ink
from core.figures.plot import Axis, Plot, PlotData, Rule
from core.intervals import alarm_rates
from core.monitoring.harm import is_harmful
from core.phrases import short


def tuning_plot(tuning: Tuning, alpha: float, now: float) -> Plot:
    x = np.log10(TOLERANCES)
    ticks = tuple((at, f"{value:.0%}") for at, value in zip(x.tolist(), TOLERANCES, strict=True))
    marks = [
        Rule(float(np.log10(now)), ink=Ink.MUTED, dash="dotted", width=1.4, label="ε now"),
        *rate_marks(
            x,
            alarm_rates(tuning.p_values[0], alpha),
            "Unseen reference rows",
            Ink.TRAINING,
            "dashdot",
        ),
        *rate_marks(
            x, alarm_rates(tuning.p_values[1], alpha), "Control table", Ink.DEPLOYED, "solid"
        ),
    ]
    rates = alarm_rates(tuning.p_values, alpha).rate.tolist()
    return Plot(
        "data-tuning",
        "Alarms on the control table, by tolerance",
        Axis("tolerance ε", (x[0] - 0.05, x[-1] + 0.05), ticks=ticks),
        RATE,
        marks,
        caption=f"Batches of {tuning.batch_size} rows from {tuning.control}.",
        data=PlotData(
            ("tolerance", "reference", "control"), list(zip(TOLERANCES, *rates, strict=True))
        ),
    )


def tuning_advice(tuning: Tuning, alpha: float, now: float, before: Errors | None) -> str:
    best = tuning.best(alpha, now)
    false, caught = alarm_rates(tuning.p_values[:, TOLERANCES.index(best)], alpha).rate
    advice = (
        f"At ε = {best:.0%}, D-PDDM alarms on {caught:.0%} of batches of {tuning.batch_size} from "
        f"{short(tuning.control, 50)}, and on {false:.0%} of reference batches."
    )
    if (alarm_rates(tuning.p_values[1], alpha).rate >= WANTED_POWER).all():
        advice += " Every ε catches this control: smaller batches would tell them apart."
    if before and tuning.errors and not is_harmful(before.rate, tuning.errors.rate):
        advice += (
            f" But this control does not look harmful: the error goes from {before.rate:.1%} "
            f"to {tuning.errors.rate:.1%}."
        )
    return advice
