"""Between PyTorch networks and model files."""

import logging
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from onnxruntime import quantization
from torch import Tensor, nn

from reglet.errors import ModelError
from reglet.imaging.arrays import Pixels
from reglet.imaging.ink import as_network_input
from reglet.model_file import ModelFile, StoredNetwork
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.streamlining import streamlined


class _ChannelsLast(nn.Module):
    """ONNX Runtime computes int8 with channels last, so this order of the output costs nothing."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: Tensor) -> Tensor:
        output: Tensor = self.network(picture)
        return output.permute(0, 2, 3, 1)


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Iterable[Pixels]) -> None:
        self._pictures = iter(pictures)

    def get_next(self) -> dict[str, Pixels] | None:
        picture = next(self._pictures, None)
        return None if picture is None else {"picture": as_network_input(picture)[None, None]}


def store(network: nn.Module, examples: Sequence[Pixels]) -> StoredNetwork:
    """The network in int8, with the ranges of its activations measured on `examples`."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        torch.onnx.export(
            _ChannelsLast(streamlined(network)).eval(),
            (torch.from_numpy(as_network_input(examples[0]))[None, None],),
            exact,
            input_names=["picture"],
            dynamic_axes={"picture": {2: "height", 3: "width"}},
            opset_version=17,
            dynamo=False,
        )
        # The quantiser advises on the root logger, whatever it is given.
        logging.disable(logging.WARNING)
        try:
            quantization.quantize_static(
                exact,
                quantised,
                _Examples(examples),
                per_channel=True,
                # Seven-bit weights cannot overflow the 16-bit sums of CPUs without VNNI.
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"CalibMovingAverage": True, "CalibMaxIntermediateOutputs": None},
            )
        finally:
            logging.disable(logging.NOTSET)
        graph = quantised.read_bytes()
    weights = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().numpy().copy()
        for name, tensor in network.state_dict().items()
    }
    return StoredNetwork(graph, weights)


def load_weights(network: nn.Module, model: ModelFile) -> None:
    try:
        network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights().items()})
    except RuntimeError as error:
        raise ModelError("holds weights of another kind of network", model.path, "Upgrade Reglet.") from error


def load_recogniser(model: ModelFile) -> RecogniserNet:
    """The model's first network, in the size that its card states."""
    network = RecogniserNet(len(model.card["alphabet"]) + 1, **model.card["size"])
    load_weights(network, model)
    return network
