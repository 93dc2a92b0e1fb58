"""Calibration against bayesian-dpddm, and the MMD test against Frouros, on one thread.

Run from the checkout, in an environment made from peers-detect.txt:
python -m benchmarks.detect_peers
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import Mock

import numpy as np
import torch
from frouros.callbacks import PermutationTestDistanceBased
from frouros.detectors.data_drift import MMD
from frouros.utils.kernels import rbf_kernel

from core.detect.settings import Experiment
from core.detect.study import Study, study
from core.monitoring.deployment import deploy
from core.monitoring.dpddm import Dpddm
from core.monitoring.monitor import POOL_SIZE, Batch
from core.monitoring.settings import Search
from core.monitoring.two_sample import PERMUTATIONS
from core.progress import finish
from core.worlds.sine import SineShift

K, T, M = 5000, 500, 200


def processor_time() -> float:
    """Includes child processes, where Frouros does its work."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = processor_time()
        work()
        times.append(processor_time() - started)
    return float(np.median(times))


def our_calibration(fitted: Study) -> float:
    """Includes asking all K rivals about the pool."""
    known = fitted.deployment.known
    rivals = finish(deploy(known, Search(count=K))).dpddm.rivals
    rivals = rivals.select(np.arange(K) % len(rivals))

    def calibrate() -> None:
        pool = finish(rivals.disagreement(known.pool))
        finish(Dpddm(rivals, pool, T, 0).calibrate(M))

    return seconds(calibrate, 5)


def their_calibration(fitted: Study) -> float:
    """With a network as small as ours. Its weights do not affect the time, so it is not trained."""
    # Only the package's image models use torchvision, whose wheels do not load beside a CPU torch.
    sys.modules["torchvision"] = sys.modules["torchvision.models"] = Mock()
    from bayesian_dpddm import DPDDMBayesianMonitor, MLPModel
    from bayesian_dpddm.configs import MLPModelConfig, TrainConfig

    rows = fitted.sampler.sample(SineShift(), POOL_SIZE, "pool")
    pool = torch.utils.data.TensorDataset(torch.tensor(rows.x).float(), torch.tensor(rows.y))
    network = MLPModel(MLPModelConfig("mlp", 2, 1.0, "diagonal", 1.0, 1.0, 2, 64, 0, 0.0), 2000)
    adam = "torch.optim.Adam"
    training = TrainConfig(1, adam, 0.0, 1e-3, 64, 0.8, 1, 64, 1e-3, 0.0, adam, 0, False)
    monitor = DPDDMBayesianMonitor(network, pool, pool, training, torch.device("cpu"))
    options = {"data_sample_size": M, "n_post_samples": K}
    return seconds(
        partial(monitor.pretrain_disagreement_distribution, pool, T, False, **options), 1
    )


def their_mmd(reference: np.ndarray, batch: np.ndarray) -> None:
    test = PermutationTestDistanceBased(PERMUTATIONS, num_jobs=1, random_state=0)
    mmd = MMD(kernel=partial(rbf_kernel, sigma=1.0), callbacks=[test])
    mmd.fit(reference)
    mmd.compare(batch)


def main() -> bool:
    fitted = finish(study(Experiment()))
    sampler, ours = fitted.sampler, fitted.deployment.monitor("mmd")
    batch = sampler.batch(SineShift(zeta=1.0), 50, 0).x
    rows = [
        (
            f"Calibration, K={K}, T={T}, m={M}",
            our_calibration(fitted),
            their_calibration(fitted),
            200,
        ),
        (
            f"MMD, 500 against 50 rows, {PERMUTATIONS} shuffles",
            seconds(lambda: finish(ours.test(Batch(batch), sampler.rng(0))), 5),
            seconds(lambda: their_mmd(fitted.deployment.known.pool[:500], batch), 5),
            30,
        ),
    ]
    for name, own, peer, target in rows:
        print(f"{name}: {own:.4f} s against {peer:.2f} s, {peer / own:.0f}× (target {target}×)")
    return all(peer / own >= target for _, own, peer, target in rows)


if __name__ == "__main__":
    sys.exit(not main())
