from dataclasses import replace

import numpy as np
import pytest

from core.data.findings import answer
from core.figures.data import wording
from core.figures.data.page import plots
from core.figures.data_table import data_table
from core.progress import finish


def distribution(settings):
    return next(p for p in finish(plots(settings, reveal=True)) if p.name == "data-distribution")


def test_the_data_of_a_categorical_plot_names_every_category_in_full(on, frame):
    names = [f"the ward at the far end of corridor {letter}" for letter in "ABCDEFGHIJ"]
    old, new = frame(100).assign(site=names * 10), frame(40).assign(site=[*names[:3], ""] * 10)
    plot = distribution(on(old, new, view__column="site"))
    table = data_table(plot)
    assert table.header == ("site", "reference share", "current share")
    assert [row[0] for row in table.rows] == [*names, "(blank)"]
    shares = [(0.1, 0.25)] * 3 + [(0.1, 0)] * 7 + [(0, 0.25)]
    np.testing.assert_allclose([row[1:] for row in table.rows], shares)
    assert [label for _, label in plot.y.ticks][5:] == ["others", "(blank)"]
    assert all(bars.horizontal for bars in plot.marks)


@pytest.mark.parametrize(("step", "ticks"), [(1, 10), (1000.25, 4)])
def test_a_number_with_few_values_gets_only_the_ticks_that_fit(on, frame, step, ticks):
    table = frame(100).assign(x=np.arange(100) % 10 * step)
    plot = distribution(on(table, table, view__column="x"))
    assert (len(plot.x.ticks), len(data_table(plot).rows)) == (ticks, 10)


@pytest.mark.parametrize(("p", "alarm"), [(0.04, False), (0.01, True)])
def test_a_changed_column_under_a_quiet_answer_is_explained(on, frame, p, alarm):
    found = finish(answer(on(frame(), frame())))
    first, *others = found.changes
    changed = wording.answers(
        replace(found, changes=(replace(first, corrected=p, size=0.1), *others))
    )[1]
    assert changed.alarm == alarm and "1 of 3 columns changed" in changed.evidence
    assert ("borderline" in changed.evidence) == (not alarm)
