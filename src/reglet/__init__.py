"""OCR for historical print."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reglet.evaluation.collection import evaluate as evaluate

#: Where each public call lives. They load on first use, which keeps `reglet --help` instant.
_EXPORTS = {"evaluate": "reglet.evaluation.collection"}


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
