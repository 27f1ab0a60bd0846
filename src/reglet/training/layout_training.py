"""Training the layout network."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from reglet.imaging.ink import as_network_input
from reglet.layout.maps import Channel
from reglet.training.layout_net import LayoutNet
from reglet.training.layout_samples import PageSample
from reglet.training.layout_targets import View, random_view
from reglet.training.optimiser import Optimiser, mixed_precision

_BATCH = 6
# By channel, from the ridge's four quarters to drop capitals.
_IMPORTANCE = (1.0, 1.0, 1.0, 1.0, 0.4, 0.5, 1.5, 1.0, 1.0)
_BODY_IMPORTANCE = 0.5


def layout_loss(network: LayoutNet, views: Sequence[View]) -> Tensor:
    device = next(network.parameters()).device
    inks, targets, weights = (np.stack(part) for part in zip(*views, strict=True))
    inputs = torch.from_numpy(as_network_input(inks))[:, None].to(device, memory_format=torch.channels_last)
    with mixed_precision(device):
        maps = network(inputs)
    maps = maps.float().contiguous()
    target, weight = torch.from_numpy(targets).to(device), torch.from_numpy(weights).to(device)
    marks, body = np.s_[:, : Channel.BODY], np.s_[:, Channel.BODY]
    importance = torch.tensor(_IMPORTANCE, device=device)[:, None, None]
    mark_loss = binary_cross_entropy_with_logits(maps[marks], target[marks], weight[marks] * importance)
    body_loss = (smooth_l1_loss(maps[body], target[body], reduction="none", beta=0.5) * weight[body]).mean()
    return len(_IMPORTANCE) * mark_loss + _BODY_IMPORTANCE * body_loss


def train_layout(
    network: LayoutNet,
    pages: Sequence[PageSample],
    weights: Sequence[float],
    progress: Callable[[], float],
    rate: float,
    seed: int = 0,
) -> Iterator[tuple[int, float]]:
    """Train until `progress` reaches 1, yielding each step's number of views and loss."""
    rng, optimiser, cumulative = random.Random(seed), Optimiser(network, rate), list(accumulate(weights))
    while (done := progress()) < 1:
        network.train()
        drawn = rng.choices(pages, cum_weights=cumulative, k=_BATCH)
        loss = layout_loss(network, [random_view(page, rng) for page in drawn])
        optimiser.step(loss, done)
        yield _BATCH, loss.item()
