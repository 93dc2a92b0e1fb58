from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch
from scipy import stats
from scipy.spatial.distance import cdist, mahalanobis, pdist
from sklearn.metrics.pairwise import rbf_kernel
from torch.distributions import MultivariateNormal, kl_divergence

from core.classifiers.mlp import Mlp
from core.classifiers.mlp.network import Perceptron
from core.classifiers.model import class_logits
from core.detect.inspection import verdicts
from core.detect.settings import Experiment
from core.detect.sweeps import survey
from core.errors import InputError
from core.monitoring import BASELINES, MONITORS
from core.monitoring.baselines import deep_kernel, kernels, ranks
from core.monitoring.baselines import divergences as gaussians
from core.monitoring.monitor import Batch, Reference
from core.monitoring.verdict import permuted
from core.progress import finish
from core.worlds.sine import MoreSineShift, SineShift

N, M = 40, 15
SPLIT = (np.arange(N + M) >= N).astype(np.float32)[None]


@pytest.fixture
def rows(rng):
    return np.vstack([rng.normal(size=(N, 3)), rng.normal(0.5, 1.5, size=(M, 3))]) * [1, 10, 100]


def unbiased_mmd(kernel):
    def within(block):
        return block[~np.eye(len(block), dtype=bool)].mean()

    return within(kernel[:N, :N]) + within(kernel[N:, N:]) - 2 * kernel[:N, N:].mean()


def reference_of(pool, rng):
    y = np.arange(len(pool)) % 2
    return Reference(pool, y, 2, pool, Mlp(), Perceptron.untrained(pool, 8, 2, rng), 0)


def prepare(name, reference):
    monitor = MONITORS[name].calibrate(reference)
    return lambda x, rng: monitor.test(Batch(x), rng)


def test_mmd(rows):
    z = stats.zscore(rows)
    kernel = rbf_kernel(z, gamma=1 / np.median(pdist(z, "sqeuclidean")))
    assert kernels.mmd(rows)(SPLIT) == pytest.approx(unbiased_mmd(kernel), abs=1e-5)


def test_h_divergence(rows):
    z = stats.zscore(rows)
    bump = stats.multivariate_normal(np.zeros(3), (2 * len(z) ** (-1 / 7)) ** 2)

    def density(members):
        return np.array([bump.pdf(z[members[members != i]] - z[i]).mean() for i in range(N + M)])

    p, q = density(np.arange(N)), density(np.arange(N, N + M))
    surprise = -np.log((p + q) / 2)
    mixed = (surprise[:N].mean() + surprise[N:].mean()) / 2
    expected = mixed - min(-np.log(p[:N]).mean(), -np.log(q[N:]).mean())
    assert kernels.h_divergence(rows)(SPLIT) == pytest.approx(expected, abs=1e-4)


def test_kl_and_js(rows):
    def fit(part):
        spread = (len(part) * np.cov(part.T, bias=True) + np.cov(rows.T, bias=True)) / (
            len(part) + 1
        )
        spread += gaussians.RIDGE * np.diag(rows.var(0))
        return MultivariateNormal(torch.tensor(part.mean(0)), torch.tensor(spread))

    p, q = fit(rows[:N]), fit(rows[N:])
    mean = (p.mean + q.mean) / 2
    second = sum(g.covariance_matrix + g.mean.outer(g.mean) for g in (p, q)) / 2
    mixture = MultivariateNormal(mean, second - mean.outer(mean))
    js = (kl_divergence(p, mixture) + kl_divergence(q, mixture)) / 2
    assert gaussians.kl(rows)(SPLIT) == pytest.approx(kl_divergence(q, p).item(), rel=1e-4)
    assert gaussians.js(rows)(SPLIT) == pytest.approx(js.item(), rel=1e-4)


@pytest.mark.parametrize("decimals", [8, -1], ids=["distinct", "tied"])
def test_ks(rows, decimals):
    rows = rows.round(decimals)
    expected = max(stats.ks_2samp(column[:N], column[N:]).statistic for column in rows.T)
    assert ranks.largest_ks(rows)(SPLIT) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_bbsd_is_ks_on_the_probabilities(rows, classes, rng):
    network = Perceptron.untrained(rows, 8, classes, rng)
    test = prepare("bbsd", replace(reference_of(rows[:N], rng), model=network))
    probabilities = torch.tensor(class_logits(network.logits(rows))).softmax(1).numpy()
    expected = stats.ks_2samp(*np.split(probabilities, [N])).statistic.max()
    assert finish(test(rows[N:], rng)).statistic == pytest.approx(expected)


def test_relative_mahalanobis(rng):
    y = np.arange(300) % 3
    x, new = rng.normal(size=(300, 4)) + y[:, None], rng.normal(size=(5, 4))
    means = np.array([x[y == label].mean(0) for label in range(3)])
    within, overall = (np.linalg.inv(np.cov(a.T, bias=True)) for a in (x - means[y], x))
    nearest = cdist(new, means, "mahalanobis", VI=within).min(1)
    background = np.array([mahalanobis(row, x.mean(0), overall) for row in new])
    score = ranks.relative_mahalanobis(x, y)(new)
    assert score == pytest.approx(nearest**2 - background**2, abs=0.01)


def test_the_deep_kernels_criterion_is_mmd_over_its_spread(rows):
    kernel = rbf_kernel(stats.zscore(rows)) - np.eye(N + M)
    on_reference = kernel[:N, N:].mean(1) - kernel[:N, :N].sum(1) / (N - 1)
    on_batch = kernel[N:, N:].sum(1) / (M - 1) - kernel[N:, :N].mean(1)
    spread = np.sqrt(4 * on_reference.var(ddof=1) / N + 4 * on_batch.var(ddof=1) / M + 1e-4)
    found = deep_kernel.power_criterion(torch.tensor(kernel).float(), M)
    assert found.item() == pytest.approx(unbiased_mmd(kernel) / spread, rel=1e-4)


def test_the_learned_kernel_is_a_kernel_and_beats_the_plain_one_on_its_criterion(rows, rng):
    z = kernels.standardised(rows)
    learned = finish(deep_kernel.learn_kernel(z, M, rng))(z)
    plain = kernels.gaussian_kernel(z, kernels.median_distance(z))
    assert np.linalg.eigvalsh(learned + np.eye(N + M)).min() > -1e-4
    better, worse = (deep_kernel.power_criterion(torch.tensor(k), M) for k in (learned, plain))
    assert better > worse


def test_shuffles_reach_every_split_equally(rng):
    codes = finish(permuted(lambda splits: splits @ 2.0 ** np.arange(5), 3, 2, 5000, 10**7, rng))
    values, counts = np.unique(codes[1:], return_counts=True)
    assert codes[0] == 2**3 + 2**4
    assert set(values) == {2**a + 2**b for a, b in combinations(range(5), 2)}
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("name", BASELINES)
def test_level_on_ties_constants_and_one_hot_columns(name, rng):
    p = []
    for _ in range(150):
        x = np.hstack(
            [np.eye(3)[rng.integers(3, size=40)], np.ones((40, 1)), rng.poisson(1, (40, 8))]
        )
        p.append(finish(prepare(name, reference_of(x[:30], rng))(x[30:], rng)).p_value)
    assert stats.kstest(p, "uniform").pvalue > 0.001


@pytest.mark.parametrize("name", BASELINES)
def test_degenerate_and_large_inputs(name, rng):
    test = prepare(name, reference_of(np.ones((20, 3)), rng))
    for m in (2, 3, 5):
        assert np.isfinite(finish(test(np.ones((m, 3)), rng)).statistic)
    with pytest.raises(InputError, match="at least 2"):
        finish(test(np.ones((1, 3)), rng))
    x = rng.normal(size=(10_000, 3))
    verdict = finish(prepare(name, reference_of(x[:5000], rng))(3 * x[5000:] + 1, rng))
    assert verdict.p_value == 0.005
    assert 1000 <= verdict.batch_rows == verdict.reference_rows <= 2000


@pytest.mark.parametrize("name", ["mmd", "h-divergence", "kl", "js"])
def test_rare_flags_do_not_hide_a_shift(name, rng):
    x = np.hstack([rng.normal(size=(400, 3)), rng.random((400, 12)) < 0.005])
    x[200:, 0] += 1.5
    assert finish(prepare(name, reference_of(x[:200], rng))(x[200:], rng)).p_value <= 0.01


def test_a_change_of_correlation_escapes_the_columns_but_not_a_joint_test():
    mirrored = Experiment(shift=SineShift(more=MoreSineShift(mirrored=1.0)))
    found = finish(survey([mirrored], ["ks", "kl"], 60))
    assert found.rates("ks").low[0] < 0.05
    assert found.rates("kl").rate[0] > 0.95


def test_the_slowest_verdict_comes_last():
    assert list(finish(verdicts(Experiment(), 0, list(MONITORS))))[-1] == "deep-mmd"
