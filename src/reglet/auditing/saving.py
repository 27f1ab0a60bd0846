"""Findings as compressed JSON Lines: one line for the delivery, then one for each page."""

import gzip
import json
import os
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from reglet.auditing.findings import Findings, PageFindings, WordTable
from reglet.errors import InputError
from reglet.evaluation.output.target import open_output

SUFFIX = ".jsonl.gz"
_FORMAT = "Reglet audit 1"
_LONGEST_LINE = 200_000_000
_DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    ArithmeticError,
    AttributeError,
    KeyError,
    RecursionError,
    TypeError,
    ValueError,
)
Record = TypeVar("Record")


def save_findings(findings: Findings, path: str | os.PathLike[str]) -> None:
    head = vars(findings) | {"format": _FORMAT, "pages": len(findings.pages)}
    with open_output(path, (SUFFIX,)) as file, gzip.GzipFile("", "wb", 5, file, mtime=0) as packed:
        packed.write(_line(head))
        for page in findings.pages:
            packed.write(_line(vars(page) | {"words": vars(page.words)}))


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":"), allow_nan=False, default=_plain).encode() + b"\n"


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        if value.dtype.kind != "f":
            return value.tolist()
        return np.where(np.isnan(value), np.array(None), value.astype(float).round(4)).tolist()
    assert isinstance(value, Path)
    return str(value.absolute())


def load_findings(path: Path) -> Findings:
    try:
        with gzip.open(path) as file, np.errstate(over="raise"):
            records = map(json.loads, iter(lambda: file.readline(_LONGEST_LINE), b""))
            head: dict[str, Any] = next(records, {})
            if head.pop("format") != _FORMAT:
                raise InputError("is in another release's format", path, "Audit the delivery again.")
            pages = list(map(_page, records))
        if not 0 < len(pages) == head["pages"] <= head["page_count"]:
            raise ValueError("pages are missing")
        return _checked(Findings, head, pages=pages)
    except _DAMAGE as error:
        advice, reason = "Give a file made by reglet audit --save.", str(error).partition("\n")[0]
        raise InputError(f"holds no findings, or is damaged ({reason})", path, advice) from error


def _page(record: dict[str, Any]) -> PageFindings:
    words = record["words"]
    count = len(words["texts"])
    table = _checked(
        WordTable,
        words,
        chances=np.array(words["chances"], np.float32).reshape(count, 2),
        weights=np.array(words["weights"], np.float32).reshape(count),
        confidences=np.array(words["confidences"], np.float32).reshape(count),
        boxes=np.array(words["boxes"], np.int32).reshape(count, 4),
        lines=np.array(words["lines"], np.int32).reshape(count),
    )
    page = _checked(PageFindings, record, words=table)
    if not all(theirs or ours for theirs, ours in zip(table.texts, table.second_reading, strict=True)):
        raise ValueError("words are missing")
    for column, most in ((table.chances, 1), (table.weights, 1), (table.lines, len(page.lines) - 1)):
        if not ((column >= 0) & (column <= most)).all():
            raise ValueError("a figure is out of range")
    return page


def _checked(kind: type[Record], stated: dict[str, Any], **ready: object) -> Record:
    """A dataclass of the `ready` fields, and of the stated ones if they have their declared types."""
    declared: type = kind
    return kind(**ready, **{n: _check(declared, n)(value) for n, value in stated.items() if n not in ready})


@cache
def _check(kind: type, field: str) -> Callable[[object], object]:
    from pydantic import ConfigDict, TypeAdapter  # Slow to import, and only loading needs it.

    return TypeAdapter(get_type_hints(kind)[field], config=ConfigDict(allow_inf_nan=False)).validate_python
