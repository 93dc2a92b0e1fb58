"""The sequential monitors on a user's periods."""

import numpy as np
import pandas as pd

from core.figures.data.page import plots
from core.progress import finish
from tests.print_rules import assert_printable


def test_the_alarm_comes_in_the_period_that_shifts_however_the_file_is_sorted(on, frame):
    months = [frame(150, month, 3.0 * (month >= 4)).assign(month=month) for month in range(1, 6)]
    reference, current = frame(1000), pd.concat(months).sort_values("height")
    settings = on(reference, current, view__tab="time", trials__order="month")
    for reveal in (True, False):
        plot = finish(plots(settings, reveal))[-1]
        assert_printable(plot)
        table = pd.DataFrame(plot.data.rows, columns=plot.data.header)
        assert plot.title.startswith("Test martingale first alarms in period 4;")
        assert ("ADWIN evidence" in table) == table["From labels"].notna().any() == reveal
        assert np.isfinite(table["Estimated"]).all()
