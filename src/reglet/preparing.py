"""`reglet.prepare`: clean pictures of scans, as files."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reglet.batch.executor import ThisProcess
from reglet.batch.listing import list_pages
from reglet.batch.workers import Workers, usable_cores
from reglet.errors import InputError, ModelError, RegletError, UsageError
from reglet.files import DiskFullError, Inputs, as_paths, write_error
from reglet.formats.copies import FileResult, OutputFolder
from reglet.imaging.limits import MAX_MEGAPIXELS

if TYPE_CHECKING:
    from reglet.imaging.leaf import Leaf
    from reglet.imaging.scan import Scan
    from reglet.preparation.preparer import Preparer

#: So many points along each side of a picture have their places on the scan recorded.
_GRID = 17


@dataclass(frozen=True)
class Preparation:
    split: bool = True
    straighten: bool = True
    crop: bool = True
    normalise: bool = True
    binarise: bool = False
    #: "none", "auto" (where it helps Tesseract), "bilinear", "potrace", "net", or an ONNX upscaler's path.
    upscale: str = "none"
    max_megapixels: float = MAX_MEGAPIXELS


class _Task(NamedTuple):
    path: Path
    frame: int
    name: str
    preparation: Preparation


def prepare(
    inputs: Inputs,
    output: str | PathLike[str],
    preparation: Preparation | None = None,
    *,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[FileResult]:
    """Write each page as NAME.png, or as NAME-left.png and NAME-right.png, with its way back to the scan.

    A page that fails costs only itself: its result holds the error.
    """
    paths, target = as_paths(inputs), Path(output)
    if any(path.is_dir() and target.resolve().is_relative_to(path.resolve()) for path in paths):
        cause = "lies among the scans, where the pictures would count as further scans"
        raise UsageError(cause, target, "Choose another folder.")
    entries = list(list_pages(paths))
    results = [FileResult(Path(entry.source.location), error=entry.source.error) for entry in entries]
    folder = OutputFolder(target, (result.file for result in results), overwrite=overwrite)
    chosen = [entry for entry in entries if not entry.source.error]
    tasks = (
        _Task(Path(e.source.location), e.source.frame, e.name, preparation or Preparation()) for e in chosen
    )
    with Workers(jobs or usable_cores()) if len(chosen) > 1 else ThisProcess() as executor:
        for done, (number, files) in enumerate(executor.run(_prepared, tasks), 1):
            result = results[chosen[number].number]
            if isinstance(files, ModelError | UsageError):
                raise files
            with result.guarded():
                if isinstance(files, RegletError):
                    raise files if files.file else InputError(files.cause, result.file, files.advice)
                _make_folder((target / chosen[number].name).parent)
                folder.write(files, result)
                if overwrite:
                    _remove_other_split(target, chosen[number].name, result)
            if isinstance(result.error, DiskFullError):
                raise result.error
            progress(done, len(chosen))
    return results


def _remove_other_split(folder: Path, name: str, result: FileResult) -> None:
    """Remove the halves that an earlier run made of a scan that is now whole, or the reverse."""
    for side in ("", "-left", "-right"):
        origin = folder / f"{name}{side}.origin.json"
        with suppress(OSError, ValueError, LookupError):
            if origin not in result.written and json.loads(origin.read_bytes())["scan"] == result.file.name:
                (folder / f"{name}{side}.png").unlink()
                origin.unlink()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(error, folder) from error


def _prepared(task: _Task) -> dict[str, bytes]:
    from reglet.imaging.decode import read_scan
    from reglet.threads import Spread

    scan = read_scan(task.path, task.frame, task.preparation.max_megapixels)
    leaves, files = _preparer(task.preparation)(scan.grey, Spread()), {}
    for leaf, side in zip(leaves, ("-left", "-right") if len(leaves) > 1 else ("",), strict=True):
        files[f"{task.name}{side}.png"] = _picture(leaf, scan, task.preparation.binarise)
        files[f"{task.name}{side}.origin.json"] = _origin(leaf, task)
    return files


@lru_cache(maxsize=1)
def _preparer(preparation: Preparation) -> "Preparer":
    from reglet.model_file import read_model, shipped_model
    from reglet.preparation.enlarging import Enlarger
    from reglet.preparation.preparer import Preparer
    from reglet.preparation.sheets import SheetFinder
    from reglet.recognition.recogniser import Recogniser

    recogniser = Recogniser([read_model(shipped_model("recognition"))])
    return Preparer(
        SheetFinder(read_model(shipped_model("layout")), recogniser, split=preparation.split),
        Enlarger(preparation.upscale, "tesseract", preparation.max_megapixels),
        preparation.straighten,
        preparation.crop,
        preparation.normalise,
        preparation.binarise,
    )


def _picture(leaf: "Leaf", scan: "Scan", is_bitonal: bool) -> bytes:
    from reglet.imaging.encode import as_png

    return as_png(leaf.grey > 0 if is_bitonal else leaf.grey, scan.dpi and scan.dpi * leaf.enlargement)


def _origin(leaf: "Leaf", task: _Task) -> bytes:
    import numpy as np

    points = np.stack(np.meshgrid(*(np.linspace(0, side - 1, _GRID) for side in leaf.size)), axis=-1)
    origin = {
        "scan": task.path.name,
        "frame": task.frame,
        "scan_size": leaf.source_size,
        "turned": round(leaf.orientation, 2),
        "grid": leaf.to_source(points.reshape(-1, 2)).round(1).reshape(points.shape).tolist(),
    }
    return json.dumps(origin).encode()
