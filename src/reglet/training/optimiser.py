"""The optimisation step that all networks share."""

from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_WEIGHT_DECAY = 0.02
_WARM_UP = 0.01
_DECAY_SPAN = 0.7


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes in it: three times as fast there, far slower elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The nearest orthogonal matrix, roughly, by Muon's Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x: Tensor = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    x = x.to(fast_dtype(matrix.device)).contiguous()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimiser:
    """Muon for the hidden convolutions and AdamW for the rest, on one schedule.

    PyTorch's own Muon takes only two-dimensional weights. With a `rate` of 0, AdamW takes all.
    """

    def __init__(
        self, network: nn.Module, rate: float, adam_rate: float | None = None, head_boost: float = 1.0
    ) -> None:
        self._rate, self._adam_rate = rate, adam_rate or rate / 8
        self._parameters = list(network.parameters())
        hidden = [
            parameter
            for name, parameter in network.named_parameters()
            if parameter.ndim == 4 and parameter.shape[1] > 1 and not name.startswith("head") and rate
        ]
        self._momenta = {parameter: torch.zeros_like(parameter) for parameter in hidden}
        rest = [parameter for parameter in self._parameters if parameter not in self._momenta]
        head = {parameter for name, parameter in network.named_parameters() if name.startswith("head")}
        groups = [
            {"params": [parameter for parameter in rest if parameter not in head], "boost": 1.0},
            {"params": [parameter for parameter in rest if parameter in head], "boost": head_boost},
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def step(self, loss: Tensor, progress: float) -> None:
        """Descend on `loss`; `progress` runs from 0 to 1 over the training."""
        share = max(0.01, min(1.0, progress / _WARM_UP, (1 - progress) / _DECAY_SPAN))
        rate = self._rate * share
        torch.autograd.backward(loss)
        if nn.utils.clip_grad_norm_(self._parameters, 2.0).isfinite():
            for group in self._adam.param_groups:
                group["lr"] = self._adam_rate * share * group["boost"]
            self._adam.step()
            with torch.no_grad():
                for parameter, momentum in self._momenta.items():
                    assert parameter.grad is not None
                    momentum.lerp_(parameter.grad, 1 - _MOMENTUM)
                    direction = parameter.grad.lerp(momentum, _MOMENTUM).flatten(1)
                    gain = max(1.0, direction.shape[0] / direction.shape[1]) ** 0.5
                    parameter.mul_(1 - rate * _WEIGHT_DECAY)
                    parameter.sub_(_orthogonalised(direction).reshape(parameter.shape), alpha=rate * gain)
        for parameter in self._parameters:
            parameter.grad = None

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "momenta": list(self._momenta.values())}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        for momentum, saved in zip(self._momenta.values(), state["momenta"], strict=True):
            momentum.copy_(saved)


def set_learning(network: nn.Module, *, keep_statistics: bool) -> None:
    """A user's few samples would give batch normalisation worse statistics than it already has."""
    network.train()
    for module in network.modules() if keep_statistics else ():
        if isinstance(module, nn.BatchNorm2d):
            module.eval()


def to_best_device(network: nn.Module) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
