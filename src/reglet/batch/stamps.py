"""Telling whether a result would come out the same again."""

import hashlib
import os
import zlib
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reglet.errors import InputError, ModelError
from reglet.formats.mets_files import checksum_of
from reglet.settings import Settings
from reglet.version import __version__

_SHIPPED_MODELS = Path(__file__).parents[1] / "models"
_DIRECTORY_BYTES = 1 << 16


class Stamp(NamedTuple):
    """What a result was made from."""

    #: The scan or its document: a path or an address.
    origin: str
    #: Stands for the models, the settings and all else but the scan's content.
    recipe: str
    #: The scan's `state_of`, if it is a file. While that stays, its content need not be compared.
    state: str = ""


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def recipe_of(settings: Settings) -> str:
    """Models count by their content, wherever they lie."""
    try:
        contents = {path: checksum_of(path, "crc32") for path in settings.files}
        shipped = [_directory_of(path) for path in sorted(_SHIPPED_MODELS.glob("[!.]*.*"))]
    except OSError as error:
        raise ModelError(f"cannot be opened ({error.strerror})", error.filename, "Check the path.") from error

    def described(value: object) -> object:
        if isinstance(value, tuple):
            return list(map(described, value))
        return contents.get(value, str(value)) if isinstance(value, Path) else value

    # Raising the limit for one refused scan must not have all others read again.
    names = [field.name for field in fields(settings) if field.name != "max_megapixels"]
    stated = [described(getattr(settings, name)) or None for name in names]
    return digest(__version__, shipped, list(contents.values()), stated)


def _directory_of(model: Path) -> int:
    """A ZIP ends with the checksums of its members, which spares reading them."""
    with model.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _DIRECTORY_BYTES))
        return zlib.crc32(file.read())


def state_of(path: str | Path) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@lru_cache(maxsize=4)
def content_of(path: Path, state: str) -> str:
    """The pages of one file share the answer."""
    try:
        return f"{state.partition(' ')[0]} {checksum_of(path, 'crc32')}"
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
