"""The default rivals: a tempered Laplace approximation around f, cut to H_p.

A rival's weights differ from f's by δ ~ N(0, (βG + I/s²)⁻¹), where G is the Gauss-Newton matrix
of the training loss. β is set so that the median draw lies on the edge of H_p.
"""

from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from core.caching import cached_job
from core.classifiers.mlp.network import Perceptron, class_logits, jacobian, normal
from core.classifiers.mlp.rivals import LinearRivals
from core.detect.settings import Search
from core.progress import Job, Progress, stage
from core.streams import stream, subsample

_MOST_EXACT_WEIGHTS = 2200
_MOST_DOUBLE_WEIGHTS = 1500
"""A larger G is decomposed in single precision, since that one step cannot be cancelled."""
_MOST_ROWS = 2500
"""Training rows on which a draw's error is measured."""
_BASIS = 128
_LOG_BETAS, _BISECTIONS = (-4.0, 7.0), 9
_CHUNK = 500
_LABEL = "Finding rivals"


@dataclass(frozen=True, eq=False)
class Curvature:
    """G, by its eigenvalues (P,) and, for each block of weights, its eigenvectors left ⊗ right."""

    values: Tensor
    blocks: tuple[tuple[Tensor, Tensor], ...]

    def shape(self, noise: Tensor, beta: float, prior_sd: float) -> Tensor:
        """(P, B) standard normal noise -> B draws of δ."""
        scaled = noise * (beta * self.values + prior_sd**-2).rsqrt()[:, None]
        parts = scaled.split([len(left) * len(right) for left, right in self.blocks])
        turned = [
            right @ (left @ part.reshape(len(left), -1)).unflatten(1, (len(right), -1))
            for part, (left, right) in zip(parts, self.blocks, strict=True)
        ]
        return torch.cat([part.flatten(0, 1) for part in turned])


def scaled_tolerance(tolerance: float, y: np.ndarray) -> float:
    """ε shrinks when one class dominates, or always guessing that class would be a rival."""
    minority = 1 - np.bincount(y).max() / len(y)
    return float(tolerance * min(1.0, 2.5 * minority))


def laplace_rivals(
    network: Perceptron, x: np.ndarray, y: np.ndarray, search: Search, seed: int
) -> Job[LinearRivals]:
    rng = stream(seed, "rivals")
    spectrum = yield from stage(_kept_curvature(_Fit(network, x)), 0, 0.2)
    rows = subsample(np.arange(len(y)), _MOST_ROWS, rng)
    limit = np.mean(network.predict(x[rows]) != y[rows]) + scaled_tolerance(search.tolerance, y)
    x, y = x[rows], y[rows]
    noise = normal(rng, len(network.weights), _BASIS)

    low, high = _LOG_BETAS
    for step in range(_BISECTIONS):
        yield Progress(_LABEL, done := 0.2 + 0.6 * step / _BISECTIONS)
        middle = (low + high) / 2
        draws = spectrum.shape(noise[:, : _BASIS // 2], 10**middle, search.prior_sd)
        trial = LinearRivals(network, draws, torch.eye(_BASIS // 2))
        errors = yield from stage(trial.errors(x, y), done, done)
        low, high = (middle, high) if np.median(errors) > limit else (low, middle)

    # A unit-length mix of independent draws is itself a draw, and far cheaper to store and apply.
    mix = torch.nn.functional.normalize(normal(rng, _BASIS, 2 * search.count), dim=0)
    candidates = LinearRivals(network, spectrum.shape(noise, 10**high, search.prior_sd), mix)
    errors = yield from stage(candidates.errors(x, y), 0.8, 1)
    return candidates.select(np.flatnonzero(errors <= max(limit, errors.min()))[: search.count])


@dataclass(frozen=True)
class _Fit:
    """A network has one training set, so it alone is the key of a cache."""

    network: Perceptron
    x: np.ndarray = field(compare=False)


@cached_job(2)
def _kept_curvature(fit: _Fit) -> Job[Curvature]:
    return curvature(fit.network, fit.x)


def curvature(network: Perceptron, x: np.ndarray) -> Job[Curvature]:
    """G = Σ Jᵀ Λ J, where Λ is the covariance of f's predicted label.

    A large G is approximated by one Kronecker product per layer (Martens and Grosse's K-FAC).
    """
    exact = len(network.weights) <= _MOST_EXACT_WEIGHTS
    sums: list[Tensor] = []
    for start in range(0, len(x), _CHUNK):
        yield Progress(_LABEL, start / len(x))
        z = network.inputs(x[start : start + _CHUNK])
        logits, slopes, features = network.linearise(z)
        root = _label_noise(logits)
        factors = (
            [root @ jacobian(z, slopes, features)] if exact else [z, root @ slopes, features, root]
        )
        terms = [_gram(factor) for factor in factors]
        sums = [a + b for a, b in zip(sums, terms, strict=True)] if sums else terms

    values, vectors = [], []
    for matrix in sums:
        yield Progress(_LABEL, 1)
        value, vector = _eigen(matrix)
        values.append(value)
        vectors.append(vector)
    if exact:
        return Curvature(values[0], ((vectors[0], torch.ones(1, 1)),))
    products = torch.cat([torch.kron(*values[:2]), torch.kron(*values[2:])]) / len(x)
    return Curvature(products, ((vectors[0], vectors[1]), (vectors[2], vectors[3])))


def _eigen(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Most of the work is saved by leaving out the weights of units that decay has silenced."""
    (used,) = torch.where(matrix.diagonal() > 1e-9)
    values, vectors = torch.zeros(len(matrix)), torch.eye(len(matrix))
    precision = torch.float64 if len(used) <= _MOST_DOUBLE_WEIGHTS else torch.float32
    found = torch.linalg.eigh(matrix[used[:, None], used].to(precision))
    values[used] = found.eigenvalues.clamp_min(0).float()
    vectors[used[:, None], used] = found.eigenvectors.float()
    return values, vectors


def _label_noise(logits: Tensor) -> Tensor:
    """(n, O, O): R with RᵀR = Λ = diag(p) − ppᵀ."""
    p = class_logits(logits).softmax(1).clamp_min(1e-10)  # Keeps clear of subnormal numbers.
    if logits.shape[1] == 1:
        return p.prod(1).sqrt()[:, None, None]
    return p.sqrt()[..., None] * (torch.eye(p.shape[1]) - p[:, None])


def _gram(factor: Tensor) -> Tensor:
    rows = factor.flatten(0, -2)
    return rows.T @ rows
