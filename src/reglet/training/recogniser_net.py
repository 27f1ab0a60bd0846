"""The line recogniser's network: convolutions only, so that it is fast in int8 on any CPU."""

import torch
from torch import Tensor, nn

from reglet.recognition.strips import STRIP
from reglet.training.layers import normalised


class _ContextBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.along = nn.Conv2d(channels, channels, (1, 9), padding=(0, 4), groups=channels, bias=False)
        self.norm = nn.BatchNorm2d(channels)
        self.widen = nn.Conv2d(channels, 2 * channels, 1)
        self.narrow = nn.Conv2d(2 * channels, channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.narrow(torch.relu_(self.widen(self.norm(self._along(features)))))
        return features + change

    def _along(self, features: Tensor) -> Tensor:
        if not self.training:
            mixed: Tensor = self.along(features)
            return mixed
        # The same sums with frames down and lines across: only so has the CPU a fast gradient kernel.
        turned = features.permute(2, 1, 3, 0).contiguous(memory_format=torch.channels_last)
        kernel = self.along.weight.transpose(2, 3)
        mixed = nn.functional.conv2d(turned, kernel, padding=(4, 0), groups=self.along.groups)
        return mixed.permute(3, 1, 0, 2).contiguous(memory_format=torch.channels_last)


class RecogniserNet(nn.Module):
    """Strips (batch, 1, height, width) to scores (batch, classes, 1, frames). Class 0 is CTC's blank."""

    def __init__(self, classes: int, channels: int = 192, blocks: int = 6) -> None:
        super().__init__()
        self.size = {"channels": channels, "blocks": blocks}
        self.glyphs = nn.Sequential(
            normalised(nn.Conv2d(1, 32, 4, stride=2, padding=1, bias=False)),
            normalised(nn.Conv2d(32, 64, 3, stride=2, padding=1, bias=False)),
            normalised(nn.Conv2d(64, 96, 3, stride=(2, 1), padding=1, bias=False)),
            normalised(nn.Conv2d(96, channels, (STRIP.height // 8, 1), bias=False)),
        )
        self.context = nn.Sequential(*(_ContextBlock(channels) for _ in range(blocks)))
        self.norm = nn.BatchNorm2d(channels)
        self.head = nn.Conv2d(channels, classes, 1)

    def forward(self, strips: Tensor) -> Tensor:
        scores: Tensor = self.head(self.norm(self.context(self.glyphs(strips))))
        return scores
