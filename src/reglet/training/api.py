"""`reglet.train`."""

from collections.abc import Mapping
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, get_args

from reglet.errors import OutputError, RegletError, UsageError
from reglet.files import Inputs, as_paths
from reglet.model_file import Task
from reglet.training.options import Options, Progress

if TYPE_CHECKING:
    from reglet.training.report import TrainingReport


def train(
    ground_truth: Inputs,
    output: str | PathLike[str],
    *,
    task: Task = "recognition",
    base: str | PathLike[str] | None = None,
    from_scratch: bool = False,
    folds: int = 1,
    validation: Inputs = (),
    images: str | PathLike[str] | None = None,
    styles: Mapping[str, str] | None = None,
    epochs: float | None = None,
    augment: bool = True,
    seed: int = 0,
    overwrite: bool = False,
    progress: Progress = lambda done, error: None,
) -> "TrainingReport":
    """Train a model on line pairs, or on PAGE or ALTO files with their scans, and write it to `output`.

    A call that was interrupted goes on where it stopped when it is repeated.
    """
    if not all(map(find_spec, ("torch", "onnx", "cv2"))):
        raise RegletError("training needs PyTorch", advice='Install it with: pip install "reglet[train]"')
    if task not in get_args(Task):
        raise UsageError(f"there is no task {task!r}", advice=f"Choose from {', '.join(get_args(Task))}.")
    options = Options(Path(base) if base else None, from_scratch, folds, epochs, augment, seed)
    inputs, model, scans = as_paths(ground_truth), Path(output), Path(images) if images else None
    checks = as_paths(validation)
    if (styles and task != "typography") or (checks and task == "layout"):
        raise UsageError(f"{'styles' if styles else 'validation files'} have no use in training {task}")
    _check_output(model, overwrite)
    if task == "layout":
        from reglet.training.layout import train_layout

        return train_layout(inputs, scans, model, options, progress)
    if task == "typography":
        from reglet.training.typography import train_typography

        return train_typography(inputs, checks, scans, styles or {}, model, options, progress)
    from reglet.training.collecting import collect_lines

    truth, given = collect_lines(inputs, scans), collect_lines(checks, scans) if checks else None
    from reglet.training.recognition import train_recognition

    return train_recognition(truth, model, options, progress, given)


def _check_output(model: Path, overwrite: bool) -> None:
    """Fail now rather than after the training."""
    if model.is_dir():
        raise UsageError("is a folder", model, f"Name the model's file, such as {model / 'book.reglet'}.")
    if model.exists() and not overwrite:
        raise UsageError("exists", model, "Choose another name, or replace it with --overwrite.")
    try:
        model.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=model.parent).close()
    except OSError as error:
        raise OutputError(f"cannot be written ({error.strerror})", model, "Choose another folder.") from error
