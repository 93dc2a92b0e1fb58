import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.worlds.sine import MoreSineShift, Sine, SineShift, wave
from core.worlds.world import Draws

NO_SHIFT = SineShift()

shifts = st.builds(
    SineShift,
    zeta=st.floats(-6, 6),
    gap=st.floats(0, 4),
    rule=st.floats(-2, 2),
    positives=st.floats(0.05, 0.95),
    more=st.builds(MoreSineShift, spread=st.floats(0.25, 3), mirrored=st.floats(0, 1)),
)


def points(shift, count=20_000, dims=2, seed=0, overlap=0.0):
    world = Sine(dims=dims, overlap=overlap)
    return world.place(
        Draws.make(count, *world.draws_per_point, np.random.default_rng(seed)), shift
    )


def test_unshifted_data_follow_the_papers_recipe():
    sample = points(NO_SHIFT, dims=4)
    theta = sample.x[:, -1] - np.sin(sample.x[:, :-1]).sum(1)
    assert stats.kstest(theta, "norm").pvalue > 0.001
    assert stats.kstest(sample.x[:, :-1].ravel(), "norm", (np.pi, 1)).pvalue > 0.001
    assert np.array_equal(sample.y, theta > 0)


@given(shifts, st.integers(2, 6))
def test_labels_follow_the_true_boundary(shift, dims):
    sample = points(shift, 200, dims)
    assert np.array_equal(sample.y, sample.x[:, -1] > wave(sample.x[:, :-1]) + shift.rule)


def test_a_larger_sample_keeps_the_same_points():
    few, many = (points(SineShift(gap=1.0), count, overlap=0.5) for count in (10, 50))
    assert np.array_equal(few.x, many.x[:10])


def test_the_gap_pushes_half_of_the_points():
    before, after = (points(shift).x[:, 1] for shift in (NO_SHIFT, SineShift(gap=2.0)))
    moved = np.abs(after - before)
    assert set(moved.round(9)) == {0, 2}
    assert moved.mean() == pytest.approx(1, abs=0.03)


def test_mirroring_keeps_each_column_and_cancels_the_correlation():
    before = points(NO_SHIFT).x
    after = points(SineShift(more=MoreSineShift(mirrored=0.5)), seed=1).x
    assert stats.ks_2samp(before, after).pvalue.min() > 0.001
    assert np.corrcoef(before.T)[0, 1] < -0.4
    assert abs(np.corrcoef(after.T)[0, 1]) < 0.03


def test_prior_shift_keeps_each_class_as_it_was():
    before, after = points(NO_SHIFT, overlap=1), points(SineShift(positives=0.9), overlap=1, seed=1)
    assert after.y.mean() == pytest.approx(0.9, abs=0.01)
    for label in (0, 1):
        same = stats.ks_2samp(before.x[before.y == label], after.x[after.y == label])
        assert same.pvalue.min() > 0.001


@pytest.mark.parametrize(
    ("shift", "changed"),
    [
        (SineShift(rule=1.0), stats.norm.cdf(1) - 0.5),
        (SineShift(more=MoreSineShift(label_noise=0.2)), 0.2),
    ],
)
def test_concept_shift_moves_no_point(shift, changed):
    before, after = points(NO_SHIFT), points(shift)
    assert np.array_equal(before.x, after.x)
    assert np.mean(before.y != after.y) == pytest.approx(changed, abs=0.01)


@pytest.mark.parametrize("overlap", [0, 0.5])
def test_the_density_is_that_of_the_points(overlap):
    shift = SineShift(
        zeta=1.0, gap=1.0, positives=0.7, more=MoreSineShift(spread=1.3, mirrored=0.3)
    )
    edges = np.linspace(-3, 11, 15), np.linspace(-8, 8, 17)
    counted = np.histogram2d(*points(shift, 100_000, overlap=overlap).x.T, edges)[0] / 100_000
    fine = [np.arange(edge[0] + 0.0125, edge[-1], 0.025) for edge in edges]
    grid = np.stack(np.meshgrid(*fine, indexing="ij"), -1).reshape(-1, 2)
    mass = (
        np.exp(Sine(overlap=overlap).log_density(grid, shift)).reshape(14, 40, 16, 40).mean((1, 3))
    )
    assert np.abs(mass - counted).max() < 0.003


@pytest.mark.parametrize(
    ("shift", "named"),
    [
        (NO_SHIFT, ()),
        (SineShift(gap=1.0), ("covariate",)),
        (SineShift(positives=0.7), ("label",)),
        (SineShift(zeta=1.0, rule=1.0), ("covariate", "concept")),
    ],
)
def test_kinds_of_shift(shift, named):
    assert tuple(name for name, present in shift.types().items() if present) == named
