"""Algorithms 1 and 2 as written: fine-tune f to disagree on each batch while staying in H_p.

Unlike a `Monitor`, this needs the training data at every test, and serves one batch size.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from core.classifiers.mlp.adam import Adam, cooling
from core.classifiers.mlp.network import Perceptron, decide, log_loss
from core.classifiers.mlp.rivals import NetworkRivals, Rivals
from core.detect.settings import Search
from core.monitoring.dpddm import Calibration, Monitor, polya_urn
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.rivals.laplace import scaled_tolerance
from core.streams import stream

MOST_ROUNDS = 199
_STEPS, _CHECK_EVERY, _RATE, _MINIBATCH = 40, 4, 0.05, 128
_ROUNDS_AT_ONCE = 25


@dataclass(frozen=True, eq=False)
class Constraint:
    """H_p: the networks whose error on the training data is at most `limit`."""

    network: Perceptron
    z: Tensor
    y: Tensor
    limit: float
    seed: int

    def contradict(self, batches: np.ndarray) -> Job[tuple[Tensor, np.ndarray]]:
        """For (T, m, d) batches of two classes: each one's best rival (T, P) and its count (T,).

        Descends on the training loss plus a multiple of the loss on f's flipped predictions. The
        multiple grows inside H_p. Outside it shrinks, and the weights go halfway back to the best
        member so far. Only checked members of H_p are kept.
        """
        network, rng = self.network, stream(self.seed, "fine-tuning")
        z = network.inputs(batches)
        own = decide(network.forward(z, network.weights)).long()
        best = network.weights.repeat(len(batches), 1)
        most, pull = torch.zeros(len(batches)), torch.full((len(batches),), 5.0)
        adam = Adam(best)
        for step in range(1, _STEPS + 1):
            rows = torch.from_numpy(rng.integers(len(self.y), size=_MINIBATCH))
            fit = log_loss(network.forward(self.z[rows], adam.value), self.y[rows]).mean(1)
            # The logarithm keeps points that no rival could flip from taking all the effort.
            dissent = log_loss(network.forward(z, adam.value), 1 - own).log1p().mean(1)
            adam.step((fit + pull * dissent).sum(), _RATE * cooling(step - 1, _STEPS))
            if step % _CHECK_EVERY == 0:
                yield Progress("Fine-tuning rivals", step / _STEPS)
                weights = adam.result()
                wrong = decide(network.forward(self.z, weights)) != self.y
                inside = wrong.float().mean(1) <= self.limit
                counts = (decide(network.forward(z, weights)) != own).float().sum(1)
                better = inside & (counts > most)
                best[better], most[better] = weights[better], counts[better]
                pull = pull * torch.where(inside, 1.6, 0.7)
                adam.value.detach()[~inside] = ((weights + best) / 2)[~inside]
        return best, most.double().numpy()


@dataclass(frozen=True, eq=False)
class OptimisedMonitor:
    constraint: Constraint
    rivals: NetworkRivals
    """One from each calibration round."""
    calibration: Calibration
    pool: np.ndarray

    def test(self, batch: np.ndarray, rng: np.random.Generator) -> Job[Verdict]:
        return (yield from self.examine(batch, rng))[0]

    def examine(
        self, batch: np.ndarray, rng: np.random.Generator
    ) -> Job[tuple[Verdict, Rivals, np.ndarray]]:
        """As `Monitor.examine`, with the one rival that was tuned on this batch."""
        weights, counts = yield from self.constraint.contradict(batch[None])
        rival = NetworkRivals(self.constraint.network, weights)
        verdict = self.calibration.judge(counts[0], len(self.pool), rng)
        return verdict, rival, (yield from rival.disagreement(batch))

    def calibrate(self, m: int) -> Job[Calibration]:
        assert m == self.calibration.rows.shape[1]
        yield from ()
        return self.calibration

    def frozen(self, batch: np.ndarray) -> Job[Monitor]:
        """A monitor over fixed rivals: those of calibration, and one tuned on `batch`."""
        weights, _ = yield from self.constraint.contradict(batch[None])
        rivals = replace(self.rivals, weights=torch.cat([self.rivals.weights, weights]))
        pool = yield from rivals.disagreement(self.pool)
        return Monitor(rivals, pool, len(self.calibration.scores), self.constraint.seed)


def fit_optimised(
    network: Perceptron,
    x: np.ndarray,
    y: np.ndarray,
    pool: np.ndarray,
    search: Search,
    m: int,
    seed: int,
) -> Job[OptimisedMonitor]:
    limit = float(np.mean(network.predict(x) != y)) + scaled_tolerance(search.tolerance, y)
    constraint = Constraint(network, network.inputs(x), torch.tensor(y).long(), limit, seed)
    rounds = min(search.rounds, MOST_ROUNDS)
    rows = polya_urn(len(pool), m, rounds, stream(seed, "urn")).T
    found = []
    for start in range(0, rounds, _ROUNDS_AT_ONCE):
        end = min(start + _ROUNDS_AT_ONCE, rounds)
        job = constraint.contradict(pool[rows[start:end]])
        found.append((yield from stage(job, start / rounds, end / rounds)))
    weights, counts = zip(*found, strict=True)
    rivals = NetworkRivals(network, torch.cat(weights))
    return OptimisedMonitor(constraint, rivals, Calibration(rows, np.concatenate(counts)), pool)
