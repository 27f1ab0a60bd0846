"""The state of an unfinished training, so that the same command can go on from it."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from reglet.files import write_atomically


class Checkpoint:
    """Named states in one file. A file of a training with another `fingerprint` is ignored."""

    def __init__(self, model: Path, fingerprint: str) -> None:
        self._path = model.with_name(model.name + ".checkpoint")
        self._fingerprint = fingerprint
        self.states: dict[str, Any] = {}
        # A damaged file raises errors of many kinds, and only means starting again.
        with suppress(Exception):
            self.states = torch.load(self._path, map_location="cpu", weights_only=True)[fingerprint]
        self.resumes = bool(self.states)

    def save(self, name: str, state: dict[str, Any]) -> None:
        self.states[name] = state
        content = io.BytesIO()
        torch.save({self._fingerprint: self.states}, content)
        write_atomically(self._path, content.getvalue())

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
