"""`Settings` by the names of the command's options, as Python calls and tables of titles give them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypedDict, get_type_hints

from reglet.files import Inputs, as_paths
from reglet.settings import Settings


class ReadingOptions(TypedDict, total=False):
    lines: bool
    modern: bool
    quality: str
    model: Inputs
    layout_model: str | PathLike[str] | None
    typography: str | PathLike[str] | None
    corrector: str | PathLike[str] | None
    alternatives: bool
    max_megapixels: float
    single_region: bool
    split: bool
    upscale: str | PathLike[str]
    language: str | Sequence[str]
    engine: str | Sequence[str]
    multi_column_engine: str | Sequence[str]
    column_test: str
    two_pass: str | None
    language_threshold: float
    tessdata: str | PathLike[str] | None
    vision_endpoint: str | None


_TYPES = get_type_hints(Settings)
#: Each option's field. That of an option that may be repeated is in the plural.
_FIELDS = {name: name if name in _TYPES else f"{name}s" for name in ReadingOptions.__annotations__}
OPTION_TYPES = {name: _TYPES[field] for name, field in _FIELDS.items()}
PATH, PATHS = Path | None, tuple[Path, ...]


def with_options(settings: Settings, options: Mapping[str, Any]) -> Settings:
    changes = {}
    for name, value in options.items():
        if name not in _FIELDS:
            raise TypeError(f"there is no option {name!r}")
        if OPTION_TYPES[name] == PATHS:
            value = tuple(as_paths(value or ()))
        elif OPTION_TYPES[name] == PATH:
            value = Path(value) if value else None
        elif isinstance(value, PathLike):
            value = fspath(value)
        changes[_FIELDS[name]] = value
    return replace(settings, **changes)
