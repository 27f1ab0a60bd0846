"""The container of every model: a ZIP with a JSON card that states its task and format version."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reglet.errors import ModelError
from reglet.files import write_atomically

FORMAT_VERSION = 1
_MAX_UNPACKED_BYTES = 500_000_000
# What unpacking and interpreting damaged members raises.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write_archive(
    path: Path, card: Mapping[str, Any], members: Mapping[str, bytes], *, compress: bool
) -> None:
    stated = json.dumps({**card, "format_version": FORMAT_VERSION}, ensure_ascii=False, indent=1).encode()
    content, method = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in {"card.json": stated, **members}.items():
            # A bare ZipInfo has a fixed date, so equal models have equal hashes.
            archive.writestr(zipfile.ZipInfo(name), member, method, compresslevel=3)
    write_atomically(path, content.getvalue())


@contextmanager
def opened_archive(path: Path, task: str | None) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """The card and the members. Damage that the caller meets in them becomes a `ModelError` too."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 500 MB")
            card = json.loads(archive.read("card.json"))
            if card["format_version"] > FORMAT_VERSION:
                cause = f"has model format {card['format_version']}, newer than this release reads"
                raise ModelError(cause, path, "Upgrade Reglet.")
            if card["task"] != (task or card["task"]):
                raise ModelError(f"is a {card['task']} model", path, f"Give a {task} model.")
            yield card, archive
    except OSError as error:
        raise ModelError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
    except _DAMAGE as error:
        advice = "Give a file made by reglet train or train-corrector."
        raise ModelError(f"is not a Reglet model, or is damaged ({error})", path, advice) from error


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
