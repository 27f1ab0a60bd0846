"""Editing plain text. Blank lines, indents, line endings and a byte-order mark stay."""

from collections.abc import Callable
from typing import Self

from reglet.editing.document import Change, Document
from reglet.formats.source import Source
from reglet.page import Line


class TextDocument(Document):
    def __init__(self, source: Source, content: bytes) -> None:
        super().__init__(source, content)
        self._rows = content.decode().splitlines(keepends=True)
        filled = [number for number, row in enumerate(self._rows) if _parts(row)[1]]
        self._row_of = {line.id: number for line, number in zip(self.lines, filled, strict=True)}
        self._changes: list[Change] = []

    def rewrite(self, line: Line, text: str, *, human: bool = False, keep_former: bool = True) -> None:
        self._changes.append(Change(line.id, line.text, text, self._put(line, text)))
        line.text = text

    def respell(self, convert: Callable[[str], str]) -> None:
        for number, row in enumerate(self._rows):
            start, text, end = _parts(row)
            self._rows[number] = start + convert(text) + end

    def changes(self) -> list[Change]:
        return self._changes

    def restore(self, line: Line, change: Change) -> None:
        self._put(line, change.original)
        line.text = change.before

    def reopened(self) -> Self:
        return type(self)(Source(self.path, "txt", "".join(self._rows)), self.content())

    def content(self) -> bytes:
        return "".join(self._rows).encode()

    def _put(self, line: Line, text: str) -> str:
        number = self._row_of[line.id]
        start, former, end = _parts(self._rows[number])
        self._rows[number] = start + text + end
        return former


def _parts(row: str) -> tuple[str, str, str]:
    """A row's text, between the space and the marks before and after it."""
    blanked = row.replace("\ufeff", " ")
    end = len(blanked.rstrip())
    start = min(len(blanked) - len(blanked.lstrip()), end)
    return row[:start], row[start:end], row[end:]
