"""Forms of a trained network that compute the same, and faster in ONNX Runtime's int8."""

import copy

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from reglet.training.layout_net import LayoutNet
from reglet.training.recogniser_net import RecogniserNet

# The int8 kernels fill so many output channels at a time.
_KERNEL_CHANNELS = 64


def streamlined(network: nn.Module) -> nn.Module:
    """A copy on the CPU, for inference only."""
    network = copy.deepcopy(network).cpu().eval().requires_grad_(False)
    if isinstance(network, LayoutNet):
        network.register_module("stem", _GroupedStem(network.stem))
    if isinstance(network, RecogniserNet):
        network.glyphs[0] = _GroupedStem(network.glyphs[0])
        _absorb(network.norm, network.head)
        network.register_module("norm", nn.Identity())
    return network.eval()


def _absorb(norm: nn.BatchNorm2d, head: nn.Conv2d) -> None:
    """A batch norm before a convolution has no int8 kernel, so its work goes into the weights."""
    assert head.bias is not None
    offsets, ones = (norm(torch.full((1, norm.num_features, 1, 1), level)) for level in (0.0, 1.0))
    head.bias.copy_(head(offsets).flatten())
    head.weight.mul_(ones - offsets)


class _GroupedStem(nn.Module):
    """A 4x4 convolution of stride 2, with its batch norm and ReLU, on a picture of one channel.

    One channel is too few for the fast kernels. Here neighbouring columns stand as channels, both going in
    and coming out, which takes a third of the time.
    """

    def __init__(self, stem: nn.Module) -> None:
        super().__init__()
        convolution, norm, _ = stem.children()
        assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        fused = fuse_conv_bn_eval(convolution, norm)
        assert fused.bias is not None
        self._channels = fused.out_channels
        places = _KERNEL_CHANNELS // self._channels
        self._group = 2 * places
        # Each place's kernel lies two columns further along a window of two groups.
        spare = 2 * self._group - 4
        kernels = torch.cat(
            [nn.functional.pad(fused.weight, (2 * at, spare - 2 * at)) for at in range(places)]
        )
        self.grouped = nn.Conv2d(self._group, len(kernels), (4, 2), (2, 1), (1, 0)).requires_grad_(False)
        self.grouped.weight.copy_(kernels.reshape(-1, 4, 2, self._group).permute(0, 3, 1, 2))
        self.grouped.bias = nn.Parameter(fused.bias.repeat(places), requires_grad=False)

    def forward(self, picture: Tensor) -> Tensor:
        height, width = picture.shape[2:]
        before = picture.new_zeros(1, 1, height, 1)
        after = picture.new_zeros(1, 1, height, 2 * self._group - 1 - width % self._group)
        groups = torch.cat((before, picture, after), 3).reshape(1, height, -1, self._group)
        features = torch.relu(self.grouped(groups.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)
        return features.reshape(1, height // 2, -1, self._channels)[:, :, : width // 2].permute(0, 3, 1, 2)
