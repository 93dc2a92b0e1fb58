from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from core.data.changes import compare, count_test, holm, ks_test
from core.data.reading.table import Column

RNG = np.random.default_rng


def numbers(values):
    return Column("v", "numeric", np.asarray(values, float))


def categories(**counts):
    codes = np.repeat(np.arange(len(counts)), list(counts.values()))
    return Column("v", "categorical", codes.astype(float), tuple(counts))


def test_ks_agrees_with_scipy_even_with_ties():
    old, new = RNG(0).normal(size=900).round(1), RNG(1).normal(0.15, size=700).round(1)
    expected = stats.ks_2samp(old, new)
    distance, p = ks_test(old, new)
    assert distance == pytest.approx(expected.statistic)
    assert expected.pvalue <= p < 1.2 * expected.pvalue


@pytest.mark.parametrize("counts", [[[30, 10], [20, 20]], [[5, 1], [0, 6]]])
def test_two_values_agree_with_fishers_test_at_equal_sizes(counts):
    assert count_test(np.array(counts), RNG(0))[1] == pytest.approx(stats.fisher_exact(counts)[1])


def test_large_counts_agree_with_pearsons_test():
    counts = np.array([[300, 200, 100], [130, 110, 70]])
    distance, p = count_test(counts, RNG(0))
    assert p == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert distance == pytest.approx(1 / 2 - 130 / 310)


def test_small_counts_agree_with_enumeration():
    totals, now = np.array([9, 7, 2]), np.array([1, 3, 2])
    law = stats.multivariate_hypergeom(totals, 6)
    tables = [np.array([a, 6 - a - c, c]) for c in range(3) for a in range(7 - c)]

    def chi_square(table):
        return stats.chi2_contingency([totals - table, table]).statistic

    exact = sum(law.pmf(t) for t in tables if chi_square(t) >= chi_square(now) - 1e-9)
    assert count_test(np.array([totals - now, now]), RNG(0))[1] == pytest.approx(exact, abs=0.02)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=9))
def test_holm_agrees_with_statsmodels(p_values):
    with mock.patch("gc.collect"):  # statsmodels collects on every call, which is slow.
        expected = multipletests(p_values, method="holm")[1]
    np.testing.assert_allclose(holm(np.array(p_values)), expected)


def test_a_constant_column_is_unchanged_unless_the_constant_moves():
    same = compare(numbers([3] * 50), numbers([3] * 20), RNG(0))
    assert (same.constant, same.p_value, same.size) == (True, 1, 0)
    moved = compare(numbers([3] * 50), numbers([4] * 20), RNG(0))
    assert (moved.constant, moved.size) == (False, 1)
    assert moved.p_value < 1e-9


@pytest.mark.parametrize("blank", [40, 100])
def test_a_column_that_goes_blank(blank):
    now = RNG(1).normal(size=100)
    now[:blank] = np.nan
    change = compare(numbers(RNG(0).normal(size=100)), numbers(now), RNG(0))
    assert change.missing == (0, blank / 100)
    assert change.size == pytest.approx(blank / 100)
    assert change.p_value < 1e-9


def test_no_p_value_is_zero():
    rows = np.arange(5000.0)
    old, new = (Column("v", "numeric", values) for values in (rows, rows + 5000))
    assert 0 < compare(old, new, np.random.default_rng(0)).p_value < 1e-100


def test_a_new_category_is_named():
    change = compare(categories(a=50, b=50), categories(A=40, b=40, c=20), RNG(0))
    assert (change.new, change.size) == (("c",), pytest.approx(0.2))
    assert change.p_value < 0.001


def test_equal_shares_at_other_sizes_are_no_change():
    change = compare(categories(a=100, b=500), categories(a=50, b=250), RNG(0))
    assert (change.size, change.p_value) == (0, pytest.approx(1))


@pytest.mark.parametrize("sizes", [(1000, 10), (150, 150)])
@pytest.mark.parametrize("kind", ["gaps", "rare categories"])
def test_false_alarms_stay_at_the_level(kind, sizes):
    rng = RNG(0)

    def column(size):
        if kind == "gaps":
            return numbers(np.where(rng.random(size) < 0.2, np.nan, rng.normal(size=size)))
        codes = rng.geometric(0.4, size).clip(max=8) - 1.0
        return Column("v", "categorical", codes, tuple("abcdefgh"))

    p = np.array([compare(*map(column, sizes), rng).p_value for _ in range(300)])
    assert stats.binomtest(int((p <= 0.05).sum()), 300, 0.05, "greater").pvalue > 0.001
    assert 0.3 < (p <= 0.5).mean() < 0.6
