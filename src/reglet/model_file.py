"""Model files: a ZIP of a JSON card and, for each network, an int8 ONNX graph and its exact weights.

Nothing in one is executable, and nothing is unpickled.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.archive import opened_archive, sha256_of, write_archive
from reglet.errors import ModelError
from reglet.files import Inputs, as_paths

Task = Literal["recognition", "layout", "roles", "typography", "upscaling", "language", "ngrams"]
SHIPPED_TASKS: tuple[Task, ...] = ("recognition", "layout", "roles", "language", "upscaling", "ngrams")
_NEEDED: dict[str, dict[str, type]] = {
    "recognition": {"alphabet": str},
    "typography": {"alphabet": str, "styles": dict},
}


def shipped_model(task: Task) -> Path:
    return Path(__file__).with_name("models") / f"{task}.reglet"


class StoredNetwork(NamedTuple):
    graph: bytes
    weights: dict[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelFile:
    path: Path
    card: dict[str, Any]
    #: One, or several that vote.
    graphs: list[bytes]
    sha256: str

    def weights(self, network: int = 0) -> dict[str, NDArray[Any]]:
        with opened_archive(self.path, None) as (_, archive):
            return dict(np.load(io.BytesIO(archive.read(f"weights-{network}.npz")), allow_pickle=False))


def read_model(path: Path, task: Task | None = None) -> ModelFile:
    with opened_archive(path, task) as (card, archive):
        for key, kind in _NEEDED.get(card["task"], {}).items():
            if not isinstance(card.get(key), kind):
                raise ValueError(f"its card has no {key}")
        graphs = [archive.read(f"network-{number}.onnx") for number in range(max(1, card["networks"]))]
        return ModelFile(path, card, graphs, sha256_of(path))


def write_model(path: Path, task: Task, card: dict[str, Any], networks: Sequence[StoredNetwork]) -> None:
    members: dict[str, bytes] = {}
    for number, network in enumerate(networks):
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, **network.weights)
        members |= {f"network-{number}.onnx": network.graph, f"weights-{number}.npz": packed.getvalue()}
    write_archive(path, card | {"task": task, "networks": len(networks)}, members, compress=False)


def describe_models(paths: Inputs = ()) -> list[dict[str, Any]]:
    """The card, path and hash of each model among these files and folders, or of the shipped ones."""
    cards = []
    for path in as_paths(paths) or map(shipped_model, SHIPPED_TASKS):
        files = sorted([*path.glob("*.reglet"), *path.glob("*.corrector")]) if path.is_dir() else [path]
        if not files:
            raise ModelError("holds no .reglet or .corrector file", path, "Name the model files themselves.")
        for file in files:
            with opened_archive(file, None) as (card, _):
                cards.append({"task": card["task"], **card, "path": str(file), "sha256": sha256_of(file)})
    return cards
