"""What holds for every entry of WORLDS."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core.detect.study import Sampler
from core.figures.detect.plane import coordinates
from core.worlds import WORLDS


@pytest.fixture(params=WORLDS)
def world(request):
    return WORLDS[request.param]()


def points(world, changes=None, count=2000, seed=0):
    return Sampler(world, seed).sample(world.no_shift.changed(changes or {}), count, "contract")


def ends(settings):
    return [{path: end} for path, n in settings.sliders().items() for end in (n.low, n.high)]


def test_rows_are_finite_and_labelled_at_both_ends_of_every_slider(world):
    samples = [(world, points(world, change, 200)) for change in ends(world.no_shift)]
    samples += [(other, points(other, count=200)) for other in map(world.changed, ends(world))]
    for each, sample in samples:
        assert sample.x.shape == (200, each.columns)
        assert np.isfinite(sample.x).all()
        assert np.isfinite(sample.y).all()
        assert not each.classes or 1 < len(set(sample.y)) <= each.classes > sample.y.max()


def test_a_seed_fixes_the_points_and_a_larger_sample_adds_to_them(world):
    few, many, other = points(world, count=10), points(world), points(world, count=10, seed=1)
    assert np.array_equal(few.x, many.x[:10])
    assert np.array_equal(few.y, many.y[:10])
    assert not np.allclose(few.x, other.x)


def test_one_step_of_a_slider_moves_most_points_only_a_little(world):
    before = points(world).x
    for path, slider in world.no_shift.sliders().items():
        value = world.no_shift.get(path)
        after = points(world, {path: value + slider.step * (1 if value < slider.high else -1)}).x
        assert np.median(np.abs(after - before).max(1)) < 0.25 * before.std(0).max(), path


def test_a_shift_has_a_type_exactly_when_a_slider_has_moved(world):
    assert not world.shift_types(world.no_shift)
    for change in ends(world.no_shift):
        shift = world.no_shift.changed(change)
        assert bool(world.shift_types(shift)) == (shift != world.no_shift), change


def test_the_density_integrates_to_one_and_gives_the_points_mean(world):
    """By importance sampling from a broad Gaussian."""
    if not world.has_density:
        pytest.skip("it offers no density")
    rng = np.random.default_rng(0)
    for change in [{}, *ends(world.no_shift)]:
        x = points(world, change, 20_000).x
        centre, sd, z = x.mean(0), 1.5 * x.std(0), rng.standard_normal((60_000, world.columns))
        proposal = -(z**2).sum(1) / 2 - np.log(sd * np.sqrt(2 * np.pi)).sum()
        density = world.log_density(centre + sd * z, world.no_shift.changed(change))
        weights = np.exp(density - proposal)
        assert weights.mean() == pytest.approx(1, abs=0.04), change
        assert (weights @ z / len(z)) == pytest.approx(0, abs=0.04), change


def test_both_classes_are_equally_common_around_the_boundary(world):
    if world.classes != 2:
        pytest.skip("it has no one boundary")
    sample = points(world, count=20_000)
    places, (x, y) = np.c_[world.across(sample.x), sample.x[:, -1]], world.boundary(world.no_shift)
    between = np.linspace(0, len(x) - 1, 20_000)
    line = np.column_stack([np.interp(between, np.arange(len(x)), each) for each in (x, y)])
    distances, _ = KDTree(line[np.isfinite(line).all(1)]).query(places)
    assert sample.y[np.argsort(distances)[:400]].mean() == pytest.approx(0.5, abs=0.1)


def test_the_harmful_course_hurts_and_the_harmless_one_does_not(world):
    training = points(world, seed=1)
    model = (KNeighborsClassifier if world.classes else KNeighborsRegressor)(15).fit(
        training.x, training.y
    )

    def error(course=None):
        sample = points(world, course and {course.slider: course.ladder[-1]})
        said = model.predict(sample.x)
        return np.mean(said != sample.y if world.classes else (said - sample.y) ** 2)

    assert error(world.harmless) <= error() < error(world.harmful) - 0.05


def test_the_picture_holds_both_courses(world):
    for course in (world.harmful, world.harmless):
        for value in (*course.curve, *course.grid, *course.ladder):
            places = coordinates(world, points(world, {course.slider: value}, 500))
            for span, at in zip(world.spans(), places, strict=True):
                assert np.mean((span.low < at) & (at < span.high)) > 0.8, (course.name, value)


def test_a_drag_carries_the_cloud_along(world):
    moved = points(world, changes := world.dragged(world.no_shift, -1.0, 0.0))
    distance = world.across(moved.x).mean() - world.across(points(world).x).mean()
    assert distance == pytest.approx(-1 if changes else 0, abs=0.1)


def test_its_concept_slider_changes_labels_and_moves_no_point(world):
    before, after = (
        points(world),
        points(world, {world.concept: world.no_shift.control(world.concept).high}),
    )
    np.testing.assert_array_equal(before.x, after.x)
    assert (before.y != after.y).mean() > 0.1
    assert all(world.no_shift.changed(dict([case])) != world.no_shift for case in world.cases)
