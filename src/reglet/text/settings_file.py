"""Reading the small text files in which users keep settings."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reglet.errors import InputError
from reglet.files import MAX_FILE_BYTES, decoded, read_within_limit

#: For each key of a table, its type or its permitted words.
KnownKeys = Mapping[str, type | tuple[str, ...]]
_MOST_TOML_BYTES = 1_000_000


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decoded(read_within_limit(path, limit), path).replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, _MOST_TOML_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}", path, "Correct that line.") from error


def check_keys(table: Mapping[str, object], known: KnownKeys, path: Path) -> None:
    """Refuse misspelt keys and wrong values."""
    wording = {bool: "true or false", str: "a text in quotes", dict: "a table", list: "a list"}
    for key, value in table.items():
        if key not in known:
            raise InputError(f"has the unknown setting {key!r}", path, f"Use one of: {', '.join(known)}.")
        wanted = known[key]
        if not (value in wanted if isinstance(wanted, tuple) else isinstance(value, wanted)):
            hint = " or ".join(map(repr, wanted)) if isinstance(wanted, tuple) else wording[wanted]
            raise InputError(f"{key!r} cannot be {value!r}", path, f"Give {hint}.")
