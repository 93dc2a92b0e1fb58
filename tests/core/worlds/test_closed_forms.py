"""The truth that each further world has to test against."""

import numpy as np
import pytest
from scipy import ndimage, stats
from sklearn.datasets import load_digits

from core.classifiers.linear import LinearModel
from core.classifiers.logistic import Logistic
from core.detect import painting
from core.detect.settings import DetectSettings
from core.detect.study import Sampler, truth
from core.errors import InputError
from core.progress import finish
from core.worlds.curve import Cubic, CurveShift
from core.worlds.digits import Digits, DigitShift, images
from core.worlds.moons import Moons, MoonShift
from core.worlds.painted import Painted, PaintedShift
from core.worlds.shortcut import Shortcut, ShortcutShift


def points(world, shift, count=4000):
    return Sampler(world, 0).sample(shift, count, "truth")


def test_moons_are_half_circles_and_turn_anticlockwise():
    still, turned = (points(Moons(), MoonShift(turn=turn, noise=0.4)) for turn in (0.0, 90.0))
    radii = np.hypot(*(still.x[still.y == 1] + (1.25, 0.625)).T)
    assert (radii.mean(), radii.std()) == pytest.approx((2.5, 0.112), abs=0.01)
    np.testing.assert_allclose(turned.x, still.x[:, ::-1] * (-1, 1), atol=1e-9)
    assert not Moons().log_ratio(still.x, MoonShift()).any()


@pytest.mark.parametrize("agrees", [0.95, 0.3])
def test_each_shortcut_group_errs_as_a_linear_rule_must(agrees):
    world, w = Shortcut(), np.array([1.0, 0.7])
    rule = LinearModel(lambda x: np.c_[x, np.ones(len(x))], np.r_[w, 0][:, None])
    found = truth(Sampler(world, 0), rule, ShortcutShift(agrees=agrees), 40_000)
    agreeing, differing = stats.norm.cdf(-2 * np.array([1.7, 0.3]) / np.hypot(*w * (1.6, 0.5)))
    assert found.by_group == pytest.approx([agreeing] * 2 + [differing] * 2, abs=0.015)
    assert found.error == pytest.approx(agrees * agreeing + (1 - agrees) * differing, abs=0.01)
    assert Shortcut(trained=0.7).no_shift.agrees == 0.7


def test_the_curve_has_its_density_ratio_and_weighted_least_squares():
    world, shift = Cubic(), CurveShift(move=-0.5, spread=0.6)
    sample = Sampler(world, 0).training()
    x = sample.x[:, 0]
    ratio = stats.norm.pdf(x, 0, 0.3) / stats.norm.pdf(x, 0.5, 0.5)
    np.testing.assert_allclose(np.exp(world.log_ratio(sample.x, shift)), ratio)
    for degree in (1, 3):
        model = finish(Logistic(degree=degree).fit(sample.x, sample.y, 0, 0, ratio))
        expected = np.polyval(np.polyfit(x, sample.y, degree, w=np.sqrt(ratio)), x)
        np.testing.assert_allclose(model.logits(sample.x)[:, 0], expected, atol=2e-3)


def test_digits_are_scikit_learns_and_deployed_ones_are_never_trained_on():
    real, (training, deployed) = load_digits(), images()
    own = [{(row.tobytes(), y) for row, y in zip(16 * s.x, s.y, strict=True)} for s in images()]
    assert own[0] | own[1] == {
        (r.tobytes(), y) for r, y in zip(real.data, real.target, strict=True)
    }
    assert not own[0] & own[1]
    for sample, source in (
        (Sampler(Digits(), 3).training(), training),
        (points(Digits(), DigitShift(), 300), deployed),
    ):
        nearest = np.square(sample.x[:300, None] - source.x).mean(-1).min(1)
        assert nearest.max() < 2 * 0.06**2


def test_digits_turn_and_blur_as_scipy_does():
    def ink(**shift):
        full, faded = (points(Digits(), DigitShift(contrast=c, **shift), 5).x for c in (1.0, 0.5))
        return 2 * (full - faded).reshape(-1, 8, 8)  # The noise cancels.

    turned = ndimage.rotate(ink(), 30, (2, 1), reshape=False, order=1, mode="grid-constant")
    np.testing.assert_allclose(ink(turn=30.0), turned, atol=1e-9)
    np.testing.assert_allclose(ink(turn=90.0), np.rot90(ink(), axes=(1, 2)), atol=1e-9)
    blurred = ndimage.gaussian_filter(ink(), (0, 0.8, 0.8), mode="constant", truncate=8)
    np.testing.assert_allclose(ink(blur=0.8), blurred, atol=1e-6)


def test_a_painting_has_the_density_and_boundary_of_its_dabs():
    world = Painted(dabs=((-1.0, 0.0, 0), (2.0, 0.0, 1), (2.0, 3.0, 2)), three=True, sd=0.8)
    shift = PaintedShift(move=1.0)
    x = points(world, shift, 50).x
    dabs = [stats.multivariate_normal((a + 1, b), 0.64).pdf(x) for a, b, _ in world.dabs]
    np.testing.assert_allclose(world.log_density(x, shift), np.log(np.mean(dabs, axis=0)))
    across, up = world.boundary(shift)
    assert across[up < 0] == pytest.approx(1.5, abs=0.01)
    assert up[across > 3] == pytest.approx(1.5, abs=0.01)


def test_the_tools_paint_erase_and_drag():
    def after(settings, tool, *arguments):
        return settings.changed(tool(settings, *arguments))

    blank = after(DetectSettings().in_world("painted"), painting.cleared, False)
    assert "two classes" in blank.data.unready(blank.shift)
    one = after(blank, painting.brushed, False, 0, 0.0, 0.0)
    assert painting.brushed(one, False, 0, 0.1, 0.0) == {}
    two = after(one, painting.brushed, False, 1, 3.0, 0.0).changed({"shift.move": 1.0})
    three = after(two, painting.brushed, True, 2, 1.0, 2.0)
    assert (three.data.classes, three.shift.dabs[-1], len(three.data.dabs)) == (3, (0, 2, 2), 2)
    assert after(three, painting.moved, 1, 0.5, -1.0).shift.dabs == (
        (0, 0, 0),
        (3.5, -1, 1),
        (0, 2, 2),
    )
    assert after(three, painting.erased, True, 1.1, 2.0).data == two.data
    assert after(three, painting.as_in_training).shift == PaintedShift()
    with pytest.raises(InputError, match="three"):
        two.changed({"data.dabs": ((0.0, 0.0, 2),)})
