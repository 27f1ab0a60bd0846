"""Adapting a recogniser's last layer to another alphabet."""

from collections.abc import Iterable

import torch
from torch import nn

from reglet.training.recogniser_net import RecogniserNet


def grow_alphabet(network: RecogniserNet, alphabet: str, texts: Iterable[str]) -> str:
    """Give the network a class for each new character of the texts, and return those characters."""
    added = "".join(sorted(set().union(*texts) - set(alphabet)))
    old = network.head
    assert old.bias is not None
    weights = torch.empty(len(added), *old.weight.shape[1:]).uniform_(-0.1, 0.1)
    biases = (old.bias.mean() - old.bias.std()).expand(len(added))
    _set_head(network, torch.cat((old.weight, weights)), torch.cat((old.bias, biases)))
    return added


def relabel(network: RecogniserNet, alphabet: str, labels: str) -> None:
    """Keep the blank and the space, and let every label start as "some letter"."""
    old = network.head
    assert old.bias is not None
    kept = [0, 1 + alphabet.index(" ")]
    weights = torch.randn(len(labels), *old.weight.shape[1:]) * 0.01
    _set_head(
        network, torch.cat((old.weight[kept], weights)), torch.cat((old.bias[kept], torch.zeros(len(labels))))
    )


def _set_head(network: RecogniserNet, weights: torch.Tensor, biases: torch.Tensor) -> None:
    network.head = nn.Conv2d(weights.shape[1], weights.shape[0], 1)
    network.head.load_state_dict({"weight": weights, "bias": biases})
