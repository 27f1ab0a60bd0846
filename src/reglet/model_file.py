"""Model files: a ZIP of a JSON card and, for each network, an int8 ONNX graph and its exact weights.

Nothing in one is executable, and nothing is unpickled.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.errors import ModelError
from reglet.files import Inputs, as_paths, write_atomically

FORMAT_VERSION = 1
Task = Literal["recognition", "layout", "typography"]
SHIPPED_TASKS: tuple[Task, ...] = ("recognition", "layout")
_MAX_UNPACKED_BYTES = 1 << 30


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
        try:
            with zipfile.ZipFile(self.path) as archive:
                return dict(np.load(io.BytesIO(archive.read(f"weights-{network}.npz")), allow_pickle=False))
        except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            raise ModelError(f"holds no usable weights ({error})", self.path, "Get a new copy.") from error


def read_model(path: Path, task: Task | None = None) -> ModelFile:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 1 GB")
            card = json.loads(archive.read("card.json"))
            if card["format_version"] > FORMAT_VERSION:
                cause = f"has model format {card['format_version']}, newer than this release reads"
                raise ModelError(cause, path, "Upgrade Reglet.")
            if card["task"] != (task or card["task"]):
                raise ModelError(f"is a {card['task']} model", path, f"Give a {task} model.")
            graphs = [archive.read(f"network-{number}.onnx") for number in range(max(1, card["networks"]))]
            file.seek(0)
            return ModelFile(path, card, graphs, hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise ModelError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        cause = f"is not a Reglet model, or is damaged ({error})"
        raise ModelError(cause, path, "Give a file made by reglet train.") from error


def describe_models(paths: Inputs = ()) -> list[dict[str, Any]]:
    """The card, path and hash of each model among these files and folders, or of the shipped ones."""
    files = []
    for path in as_paths(paths) or map(shipped_model, SHIPPED_TASKS):
        found = sorted(path.glob("*.reglet")) if path.is_dir() else [path]
        if not found:
            raise ModelError("holds no .reglet file", path, "Name the model files themselves.")
        files += found
    return [
        {"path": str(model.path), "task": model.card["task"], "sha256": model.sha256} | model.card
        for model in map(read_model, files)
    ]


def write_model(path: Path, task: Task, card: dict[str, Any], networks: Sequence[StoredNetwork]) -> None:
    whole_card = card | {"format_version": FORMAT_VERSION, "task": task, "networks": len(networks)}
    members = {"card.json": json.dumps(whole_card, ensure_ascii=False, indent=1).encode()}
    for number, network in enumerate(networks):
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, **network.weights)
        members |= {f"network-{number}.onnx": network.graph, f"weights-{number}.npz": packed.getvalue()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            # A bare ZipInfo has a fixed date, so equal models have equal hashes.
            archive.writestr(zipfile.ZipInfo(name), member)
    write_atomically(path, content.getvalue())
