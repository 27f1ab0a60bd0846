"""The correction layer: a file beside each corrected one, with a line of JSON for each changed line."""

import json
from collections.abc import Iterable
from pathlib import Path

from reglet.editing import Change
from reglet.errors import InputError
from reglet.text.settings_file import read_text

SUFFIX = ".corrections.jsonl"


def layer_content(changes: Iterable[Change]) -> bytes:
    return "".join(f"{json.dumps(change._asdict(), ensure_ascii=False)}\n" for change in changes).encode()


def read_layer(file: Path) -> list[Change]:
    """The changes that were made to `file`."""
    path = file.with_name(file.name + SUFFIX)
    changes = []
    for number, row in enumerate(read_text(path).split("\n") if path.exists() else (), 1):
        try:
            if row.strip():
                changes.append(change := Change(**json.loads(row)))
                if not all(isinstance(value, str) for value in change[:4]):
                    raise TypeError("its texts are not all strings")
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"is damaged at line {number}", path, "Repair or delete that line.") from error
    return changes
