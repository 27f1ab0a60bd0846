"""Settings by title, from a table."""

import os
import re
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import Any

from reglet.batch.inputs import name_key
from reglet.batch.options import OPTION_TYPES, PATH, PATHS, with_options
from reglet.batch.sources import Source
from reglet.errors import InputError, UsageError
from reglet.formats import document_name
from reglet.intake import is_address
from reglet.settings import Settings
from reglet.text.tables import column_name, read_rows

_TITLE_COLUMNS = ("folder", "title", "name")
# Spreadsheets write truth values in their user's language.
_YES = ("yes", "y", "true", "1", "x", "on", "ja", "wahr", "oui", "vrai")
_NO = ("no", "n", "false", "0", "off", "nein", "falsch", "non", "faux")
# Not 1,000 or 1.000, which mean different numbers in different countries.
_NUMBER = r"(?:[0-9]+|0?[.,][0-9]+|[0-9]+[.,][0-9]{1,2})(?:[eE][-+]?[0-9]{1,2})?"
_COLUMNS = [name for name in OPTION_TYPES if name != "lines"]

Title = tuple[str, ...]


class Titles:
    """A title is an input, a folder above one, or something directly in an input folder."""

    def __init__(self, path: Path, base: Settings) -> None:
        self._path, self._base = path, base
        self._options: dict[Title, dict[str, Any]] = {}
        #: The rows that no page has met yet, with their titles as written.
        self.unused: dict[Title, str] = {}
        self.ignored_columns: list[str] = []
        rows = read_rows(path)
        start = next((n for n, (_, cells) in enumerate(rows) if _is_header(cells)), None)
        if start is None:
            advice = (
                f"Begin it with a line such as: title,model,language. Settings are {', '.join(_COLUMNS)}."
            )
            raise InputError("has no header with a column 'title' and a setting", path, advice)
        header = list(map(_column, rows[start][1]))
        key = next(name for name in _TITLE_COLUMNS if name in header)
        self._check(rows[start][0], header, key)
        for line, cells in rows[start + 1 :]:
            if cells != rows[start][1]:
                self._add(line, header, key, cells)
        self._settings = {title: self._combined(title) for title in self._options}

    def settings_for(self, source: Source) -> Settings:
        """Rows for a title's parts, such as "Gazette/1858", add to the title's."""
        above = [_loose(part) for part in PurePath(source.root).parts[1:]]
        own = source.document.stem
        if source.document.kind == "folder":
            own = "" if source.stem.isdecimal() else source.stem  # Page 0001 is not title 1.
        path = (*above, *map(_loose, source.subfolder.split("/")[:-1]), _loose(own))
        starts = [(source.document.location,), *(path[start:] for start in range(len(above) + 1))]
        for parts in starts:
            if titles := self._titles_in(parts):
                for title in titles:
                    self.unused.pop(title, None)
                return self._settings[titles[-1]]
        return self._base

    def _titles_in(self, parts: Title) -> list[Title]:
        return [parts[:end] for end in range(1, len(parts) + 1) if parts[:end] in self._options]

    def _combined(self, title: Title) -> Settings:
        options = {
            name: value for part in self._titles_in(title) for name, value in self._options[part].items()
        }
        try:
            return with_options(self._base, options)
        except UsageError as error:
            raise InputError(f"for {'/'.join(title)}, {error.cause}", self._path, error.advice) from error

    def _check(self, line: int, header: list[str], key: str) -> None:
        for name in filter(None, header):
            if header.count(name) > 1:
                raise InputError(f"line {line} has the column {name!r} twice", self._path, "Remove one.")
            if name != key and name not in _COLUMNS:
                if meant := get_close_matches(name, _COLUMNS, 1, 0.8):
                    advice = f"Write {meant[0]!r}, or a name unlike it to have the column ignored."
                    raise InputError(f"line {line} has the unknown setting {name!r}", self._path, advice)
                self.ignored_columns.append(name)

    def _add(self, line: int, header: list[str], key: str, cells: list[str]) -> None:
        if any(cells[len(header) :]):
            advice = "Put quotes around a value that holds the separator."
            raise InputError(f"line {line} has more cells than the header", self._path, advice)
        row = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
        options = {name: self._value(line, name, cell) for name, cell in row.items() if name in _COLUMNS}
        if not options:
            return
        if not (title := _title(row.get(key, ""))):
            raise InputError(f"line {line} has settings but no title", self._path, "Fill it in.")
        if self._options.setdefault(title, options) != options:
            raise InputError(
                f"line {line} gives other settings for {row[key]} again", self._path, "Keep one."
            )
        self.unused[title] = row[key]

    def _value(self, line: int, name: str, cell: str) -> object:
        kind = OPTION_TYPES[name]
        if kind in (PATH, PATHS) or (name == "upscale" and "." in cell):
            # A `Path` raises for an unknown user, and for a name that is too long.
            paths = [
                self._path.parent / os.path.expanduser(part.replace("\\", "/"))  # noqa: PTH111
                for part in _several(cell)
            ]
            missing = [path for path in paths if not os.path.exists(path)]  # noqa: PTH110
            if paths and not missing and (kind == PATHS or len(paths) == 1):
                return paths if kind == PATHS else str(paths[0])
            advice = f"There is no {missing[0]}." if missing else "Name one file."
        elif kind is bool:
            if cell.lower() in _YES + _NO:
                return cell.lower() in _YES
            advice = "Write yes or no."
        elif kind is float:
            if re.fullmatch(_NUMBER, cell):
                return float(cell.replace(",", "."))
            advice = "Write a plain number, such as 0.1 or 1000."
        else:
            return _several(cell) if kind == tuple[str, ...] else cell
        raise InputError(f"line {line}: {name} cannot be {cell!r}", self._path, advice)


def _column(cell: str) -> str:
    name = re.sub("[- ]", "_", column_name(cell).lstrip("-"))
    return name[:-1] if name[:-1] in _COLUMNS and name.endswith("s") else name


def _is_header(cells: list[str]) -> bool:
    names = set(map(_column, cells))
    return bool(names & set(_TITLE_COLUMNS)) and any(get_close_matches(n, _COLUMNS, 1, 0.8) for n in names)


def _several(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[|;]", cell) if part.strip()]


def _title(cell: str) -> Title:
    if is_address(cell):
        return (cell,)
    *folders, last = cell.replace("\\", "/").rstrip("/").split("/")
    return tuple(_loose(part) for part in (*folders, document_name(last)) if part not in ("", "."))


def _loose(name: str) -> str:
    """Spreadsheets drop leading zeros."""
    return (name.lstrip("0") or "0") if name.isdecimal() else " ".join(name_key(name).split())
