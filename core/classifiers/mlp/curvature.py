"""The Gauss-Newton matrix of the network's training loss, by its eigenvalues and eigenvectors."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from core.classifiers.model import Curvature
from core.progress import Job, Progress

_MOST_EXACT_WEIGHTS = 2200
_MOST_DOUBLE_WEIGHTS = 1500
"""A larger G is decomposed in single precision, since that one step cannot be cancelled."""
_CHUNK = 500
_LABEL = "Finding rivals"

Factors = tuple[Tensor, Tensor, Tensor, Tensor]
"""For n rows: the inputs z (n, d+1), the logits (n, O), and the slopes and features of J."""


def jacobian(z: Tensor, slopes: Tensor, features: Tensor) -> Tensor:
    """The Jacobian J = ∂logits/∂weights, (n, O, P), from `Perceptron.factors`."""
    own_logit = torch.eye(slopes.shape[1])[:, None, :]
    first = z[:, None, :, None] * slopes[:, :, None, :]
    second = features[:, None, :, None] * own_logit
    return torch.cat([first.flatten(2), second.flatten(2)], dim=2)


def curvature(
    factors_of: Callable[[np.ndarray], Factors], weights: int, x: np.ndarray
) -> Job[Curvature]:
    """The eigendecomposition of G = Σ Jᵀ Λ J, where Λ = diag(p) − ppᵀ.

    A large G is approximated by one Kronecker product per layer (Martens and Grosse's K-FAC).
    """
    exact = weights <= _MOST_EXACT_WEIGHTS
    sums: list[Tensor] = []
    for start in range(0, len(x), _CHUNK):
        yield Progress(_LABEL, start / len(x))
        z, logits, slopes, features = factors_of(x[start : start + _CHUNK])
        root = _covariance_root(logits)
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
        return Curvature(values[0].numpy(), partial(_rotated, [(vectors[0], torch.ones(1, 1))]))
    products = torch.cat([torch.kron(*values[:2]), torch.kron(*values[2:])]) / len(x)
    return Curvature(products.numpy(), partial(_rotated, [vectors[:2], vectors[2:]]))


def _rotated(blocks: list, scaled: np.ndarray) -> np.ndarray:
    """V @ scaled, where each block of weights has the eigenvectors left ⊗ right."""
    parts = torch.from_numpy(scaled).split([len(left) * len(right) for left, right in blocks])
    turned = [
        right @ (left @ part.reshape(len(left), -1)).unflatten(1, (len(right), -1))
        for part, (left, right) in zip(parts, blocks, strict=True)
    ]
    return torch.cat([part.flatten(0, 1) for part in turned]).numpy()


def _eigen(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Eigenvalues and eigenvectors. For speed, rows with a near-zero diagonal get eigenvalue 0."""
    (used,) = torch.where(matrix.diagonal() > 1e-9)
    values, vectors = torch.zeros(len(matrix)), torch.eye(len(matrix))
    precision = torch.float64 if len(used) <= _MOST_DOUBLE_WEIGHTS else torch.float32
    found = torch.linalg.eigh(matrix[used[:, None], used].to(precision))
    values[used] = found.eigenvalues.clamp_min(0).float()
    vectors[used[:, None], used] = found.eigenvectors.float()
    return values, vectors


def _covariance_root(logits: Tensor) -> Tensor:
    """(n, O, O): R with RᵀR = Λ = diag(p) − ppᵀ."""
    scores = pad(logits, (1, 0)) if logits.shape[1] == 1 else logits
    p = scores.softmax(1).clamp_min(1e-10)  # Keeps clear of subnormal numbers.
    if logits.shape[1] == 1:
        return p.prod(1).sqrt()[:, None, None]
    return p.sqrt()[..., None] * (torch.eye(p.shape[1]) - p[:, None])


def _gram(factor: Tensor) -> Tensor:
    rows = factor.flatten(0, -2)
    return rows.T @ rows
