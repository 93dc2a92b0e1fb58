"""Adam on one tensor. The first use of `torch.optim` would spend a second on imports."""

import torch
from torch import Tensor

_BETA1, _BETA2 = 0.9, 0.999


class Adam:
    def __init__(self, start: Tensor) -> None:
        self.value = start.clone().requires_grad_()
        self._mean, self._square = torch.zeros_like(start), torch.zeros_like(start)
        self._steps = 0

    def step(self, loss: Tensor, rate: float, decay: float = 0.0) -> None:
        """Take one step that lowers `loss` + `decay`·|value|²/2."""
        self.follow(torch.autograd.grad(loss, self.value)[0], rate, decay)

    def follow(self, gradient: Tensor, rate: float, decay: float) -> None:
        """As `step`, given the loss's gradient."""
        value = self.value.detach()
        gradient = gradient.add(value, alpha=decay)
        self._steps += 1
        self._mean.lerp_(gradient, 1 - _BETA1)
        self._square.lerp_(gradient.square(), 1 - _BETA2)
        size = (self._square / (1 - _BETA2**self._steps)).sqrt_().add_(1e-8)
        value.addcdiv_(self._mean, size, value=-rate / (1 - _BETA1**self._steps))
        # Unused weights decay into subnormal numbers, which are many times slower: zero them.
        for state in (value, self._mean):
            torch.hardshrink(state, 1e-12, out=state)

    def result(self) -> Tensor:
        return self.value.detach().clone()


def rate_factor(step: int, steps: int) -> float:
    """The learning rate's factor: 1, then falling linearly to 0 over the last third."""
    return min(1.0, 3 * (1 - step / steps))
