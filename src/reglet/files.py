"""Paths, reading files within a limit, and writing them so that a reader never sees half of one."""

# Making a `Path` takes as long as writing a small file.
# ruff: noqa: PTH105, PTH108, PTH118, PTH120, PTH123

import errno
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from reglet.errors import InputError, OutputError

PathName = str | os.PathLike[str]
#: One path or several.
Inputs = PathName | Iterable[PathName]
MAX_FILE_BYTES = 200_000_000
# What Windows answers when a file is open in another program or thread: "access denied", "sharing violation".
_IN_USE = (5, 32)
_SECONDS_BEFORE_RETRIES = (0.01, 0.03, 0.1, 0.3, 0.6)


class DiskFullError(OutputError):
    """The disk or the user's quota is full, so that further writes would fail too."""


def as_paths(inputs: Inputs) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else [Path(path) for path in inputs]


def read_error(error: OSError, path: str | Path) -> InputError:
    return InputError(f"cannot be read ({error.strerror})", path, "Check the path and its permissions.")


def read_within_limit(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if (size := path.stat().st_size) > limit:
            cause = f"is {size / 1e6:,.1f} MB, over the limit of {limit / 1e6:.0f} MB"
            raise InputError(cause, path, "Check that it is the right file, or split it.")
        return path.read_bytes()
    except OSError as error:
        raise read_error(error, path) from error


def decoded(data: bytes, path: Path) -> str:
    advice = "If it is text, save it as UTF-8."
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"is not UTF-8 text (line {line})", path, advice) from error
    if "\0" in text:
        raise InputError("is not UTF-8 text (it holds zero bytes)", path, advice)
    return text


def write_error(error: OSError, path: str | Path) -> OutputError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = f"cannot be written, as the disk is full ({error.strerror})"
        return DiskFullError(cause, path, "Free some space, and run the command again.")
    advice = "Close it in other programs, or check" if _is_in_use(error) else "Check"
    cause = f"cannot be written ({error.strerror})"
    return OutputError(cause, path, f"{advice} the folder and its permissions.")


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _IN_USE


def replace_file(source: str | Path, target: str | Path) -> None:
    """On Windows, virus scanners, indexers and readers hold files for a moment, which is waited out."""
    for seconds in _SECONDS_BEFORE_RETRIES:
        try:
            return os.replace(source, target)
        except OSError as error:
            if not _is_in_use(error):
                raise
        time.sleep(seconds)
    return os.replace(source, target)


def partial_file(path: str | Path, tag: str) -> str:
    # The name is independent of the target's, which may already be as long as the system allows.
    return os.path.join(os.path.dirname(path), f".reglet-{tag}.part")


@contextmanager
def open_atomically(path: str | Path, tag: str = "", *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that gets its name once it is whole. With a `tag`, what a killed process left can be found.

    A `durable` one is on the disk by then, so that a power cut leaves the old file or the new one.
    """
    partial = partial_file(path, tag or os.urandom(6).hex())
    try:
        with open(partial, "wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace_file(partial, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError):
            raise write_error(error, path) from error
        raise


def write_atomically(path: str | Path, content: bytes, tag: str = "", *, durable: bool = False) -> None:
    with open_atomically(path, tag, durable=durable) as file:
        file.write(content)
