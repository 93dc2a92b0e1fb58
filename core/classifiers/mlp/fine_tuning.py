"""The paper's constrained optimisation: fine-tune f to disagree on a batch while staying in H_p."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core.classifiers.mlp.adam import Adam, rate_factor
from core.classifiers.mlp.network import NetworkRivals, Perceptron, decide, log_loss
from core.classifiers.model import Adversary, Rivals
from core.classifiers.rivals.method import Problem
from core.errors import InputError
from core.progress import Job, Progress
from core.streams import stream

_STEPS, _CHECK_EVERY, _RATE, _MINIBATCH = 40, 4, 0.05, 128


def fine_tuner(problem: Problem) -> Job[Adversary]:
    yield from ()
    network = problem.model_as(Perceptron, "Constrained optimisation", "the neural network")
    if network.classes > 2:
        raise InputError("Constrained optimisation needs two classes. Choose other rivals.")
    z, y = network.inputs(problem.x), torch.tensor(problem.y).long()
    return FineTuner(network, z, y, problem.error_limit(), problem.seed)


@dataclass(frozen=True, eq=False)
class FineTuner(Adversary):
    """Fine-tunes f within H_p, the networks whose training error is at most `limit`."""

    network: Perceptron
    z: Tensor
    y: Tensor
    limit: float
    seed: int

    def contradict(self, batches: np.ndarray) -> Job[tuple[Rivals, np.ndarray]]:
        """For each batch, the best rival found and the number of rows where it disagrees with f.

        Minimises the training loss plus `pull` times the loss on f's flipped predictions. `pull`
        grows while the weights are in H_p. Otherwise it shrinks, and the weights move halfway
        back to the best rival so far. Only weights checked to be in H_p are returned.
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
            # log1p stops rows that no rival can flip from dominating the gradient.
            dissent = log_loss(network.forward(z, adam.value), 1 - own).log1p().mean(1)
            adam.step((fit + pull * dissent).sum(), _RATE * rate_factor(step - 1, _STEPS))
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
        return NetworkRivals(network, best), most.double().numpy()

    def joined(self, found: Sequence[Rivals]) -> Rivals:
        weights = [rivals.weights for rivals in found if isinstance(rivals, NetworkRivals)]
        return NetworkRivals(self.network, torch.cat(weights))
