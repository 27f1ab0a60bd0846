"""OCR for historical print."""

from importlib import import_module
from typing import TYPE_CHECKING

from reglet.errors import RegletError as RegletError
from reglet.version import __version__ as __version__

if TYPE_CHECKING:
    from reglet.api import PagesFailedError as PagesFailedError
    from reglet.api import ocr as ocr
    from reglet.auditing.delivery import audit as audit
    from reglet.correction.files import correct as correct
    from reglet.correction.training import train_corrector as train_corrector
    from reglet.evaluation.collection import evaluate as evaluate
    from reglet.export.exporting import export_books as export_books
    from reglet.export.options import ExportOptions as ExportOptions
    from reglet.groundtruth.aligning import align as align
    from reglet.groundtruth.exporting import export_lines as export_lines
    from reglet.groundtruth.regularising import regularise as regularise
    from reglet.page import Page as Page
    from reglet.pipeline import Reader as Reader
    from reglet.preparing import Preparation as Preparation
    from reglet.preparing import prepare as prepare
    from reglet.settings import Settings as Settings
    from reglet.training.api import train as train
    from reglet.training.suggesting import suggest as suggest
    from reglet.web.serving import Network as Network
    from reglet.web.serving import serve as serve

#: Where each public name lives. They load on first use, which keeps `reglet --help` instant.
_EXPORTS = {
    "ocr": "reglet.api",
    "PagesFailedError": "reglet.api",
    "prepare": "reglet.preparing",
    "Preparation": "reglet.preparing",
    "Page": "reglet.page",
    "Reader": "reglet.pipeline",
    "Settings": "reglet.settings",
    "train": "reglet.training.api",
    "suggest": "reglet.training.suggesting",
    "evaluate": "reglet.evaluation.collection",
    "audit": "reglet.auditing.delivery",
    "correct": "reglet.correction.files",
    "train_corrector": "reglet.correction.training",
    "export_books": "reglet.export.exporting",
    "ExportOptions": "reglet.export.options",
    "align": "reglet.groundtruth.aligning",
    "export_lines": "reglet.groundtruth.exporting",
    "regularise": "reglet.groundtruth.regularising",
    "serve": "reglet.web.serving",
    "Network": "reglet.web.serving",
}


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
