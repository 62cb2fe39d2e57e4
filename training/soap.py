"""The optimizer SOAP (Vyas and others, 2024): Adam, along the principal axes of each layer's recent gradients.

A position's columns are strongly correlated, so Adam, which scales each weight by itself, spends most of its steps on a
few directions. All the state here is flat tensors, which a checkpoint can hold with no pickle.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.99, 1e-7
_STEPS_A_TURN, _FIRST_TURNS = 32, (1, 4, 12)
"""When the axes are found anew."""
_WIDEST = 1024
"""A side of a matrix that is longer keeps its own axes, since finding others takes the cube of its length."""
_SIDES = (0, 1)


class Soap(torch.optim.Optimizer):
    def __init__(self, params: Iterable[Tensor], lr: float) -> None:
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    state = self.state[parameter]
                    state.update({} if state else first_state(parameter))
                    parameter.sub_(_direction(state, parameter.grad), alpha=group["lr"])


def first_state(parameter: Tensor) -> dict[str, Tensor]:
    state = {"step": torch.zeros(()), "mean": torch.zeros_like(parameter), "square": torch.zeros_like(parameter)}
    for side in _SIDES if parameter.dim() == 2 else ():
        if 1 < (size := parameter.shape[side]) <= _WIDEST:
            state[f"scatter{side}"] = parameter.new_zeros(size, size)
            state[f"axes{side}"] = torch.eye(size).to(parameter)
    return state


def _turned(matrix: Tensor, side: int, turn: Tensor) -> Tensor:
    return matrix @ turn if side else turn.T @ matrix


def _direction(state: dict[str, Tensor], gradient: Tensor) -> Tensor:
    step, turned = int(state["step"].add_(1)), gradient
    sides = [side for side in _SIDES if f"axes{side}" in state]
    for side in sides:
        rows = gradient.T if side else gradient
        state[f"scatter{side}"].addmm_(rows, rows.T, beta=_MEMORY)
        turned = _turned(turned, side, state[f"axes{side}"])
    state["mean"].lerp_(turned, 1 - _MOMENTUM)
    state["square"].mul_(_MEMORY).addcmul_(turned, turned, value=1 - _MEMORY)
    direction = state["mean"] / state["square"].sqrt().add_(_EPSILON)
    for side in sides:
        direction = _turned(direction, side, state[f"axes{side}"].T)
        if step % _STEPS_A_TURN == 0 or step in _FIRST_TURNS:
            _find_axes(state, side)
    return direction.mul_((1 - _MEMORY**step) ** 0.5 / (1 - _MOMENTUM**step))


def _find_axes(state: dict[str, Tensor], side: int) -> None:
    """The moments are carried over to the new ones."""
    scatter = state[f"scatter{side}"]
    if not (size := scatter.trace()):
        return
    # Columns that are never lit leave it singular, on which the solver may not converge.
    axes = torch.linalg.eigh(scatter / size + 1e-9 * torch.eye(len(scatter)).to(scatter))[1].contiguous()
    change = state[f"axes{side}"].T @ axes
    state["mean"], state["square"] = _turned(state["mean"], side, change), _turned(state["square"], side, change**2)
    state[f"axes{side}"] = axes
