"""Writing a report without harming the files that it is about."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from reglet.errors import OutputError, UsageError
from reglet.evaluation.results import Evaluation
from reglet.files import write_atomically

CSV_SUFFIXES = (".csv",)
HTML_SUFFIXES = (".html", ".htm")


def check_target(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path] = ()) -> None:
    """The suffix rule saves the file that a shell pattern or a forgotten argument puts after the option."""
    if path.is_dir() or path.suffix.lower() not in suffixes:
        raise UsageError(
            f"is no name for a {suffixes[0]} file", path, f"Give one that ends in {suffixes[0]}."
        )
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise UsageError("is one of the inputs", path, "Give the output another name.")


def write_output(
    evaluation: Evaluation, target: str | PathLike[str], suffixes: tuple[str, ...], content: bytes
) -> None:
    path = Path(target)
    check_target(path, suffixes, evaluation.inputs)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot be made ({error.strerror})", path.parent, "Check the path.") from error
    write_atomically(path, content)
