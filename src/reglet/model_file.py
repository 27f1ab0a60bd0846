"""Model files: a ZIP of a JSON card, an int8 ONNX graph and the weights for further training.

Nothing in one is executable, and nothing is unpickled.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from reglet.errors import ModelError
from reglet.files import write_atomically

FORMAT_VERSION = 1
Task = Literal["recognition", "layout"]
_MAX_MEMBER_BYTES = 1 << 30


def shipped_model(task: Task) -> Path:
    return Path(__file__).with_name("models") / f"{task}.reglet"


@dataclass(frozen=True)
class ModelFile:
    path: Path
    card: dict[str, Any]
    graph: bytes
    sha256: str

    def weights(self) -> dict[str, NDArray[Any]]:
        with zipfile.ZipFile(self.path) as archive:
            return dict(np.load(io.BytesIO(_member(archive, "weights.npz")), allow_pickle=False))


def read_model(path: Path, task: Task) -> ModelFile:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            card = json.loads(_member(archive, "card.json"))
            if card["format_version"] > FORMAT_VERSION:
                cause = f"has model format {card['format_version']}, newer than this release reads"
                raise ModelError(cause, path, "Upgrade Reglet.")
            if card["task"] != task:
                raise ModelError(f"is a {card['task']} model", path, f"Give a {task} model.")
            graph = _member(archive, "network.onnx")
            file.seek(0)
            return ModelFile(path, card, graph, hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise ModelError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"is not a Reglet model, or is damaged ({error})", path, "Give a .reglet file."
        ) from error


def write_model(path: Path, task: Task, card: dict[str, Any], graph: bytes, weights: dict[str, Any]) -> None:
    packed, content = io.BytesIO(), io.BytesIO()
    np.savez(packed, **weights)
    whole_card = {"format_version": FORMAT_VERSION, "task": task, **card}
    members = {
        "card.json": json.dumps(whole_card, ensure_ascii=False, indent=1).encode(),
        "network.onnx": graph,
        "weights.npz": packed.getvalue(),
    }
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            # A bare ZipInfo has a fixed date, so equal models have equal hashes.
            archive.writestr(zipfile.ZipInfo(name), member)
    write_atomically(path, content.getvalue())


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _MAX_MEMBER_BYTES:
        raise ValueError(f"{name} is larger than 1 GB")
    return archive.read(name)
