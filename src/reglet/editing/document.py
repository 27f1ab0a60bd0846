"""What every editable file offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

from reglet.formats.source import Source
from reglet.page import Line


class Change(NamedTuple):
    """One changed line, with all that is needed to change it back."""

    line: str
    before: str
    after: str
    #: The line as the file had it: its row or its markup.
    original: str = ""
    #: Of the markup after the change, to tell whether someone has worked on it since.
    checksum: int = 0


class Document(ABC):
    def __init__(self, source: Source, content: bytes) -> None:
        self.path = source.path
        self.pages = source.pages(words=False)
        #: In reading order, with unique IDs. Their texts follow the edits.
        self.lines = [line for page in self.pages for line in page.lines]
        self._content = content

    def is_human(self, line: Line) -> bool:
        """Whether the file marks the line's text as a person's."""
        return line.is_human

    @abstractmethod
    def rewrite(self, line: Line, text: str, *, human: bool = False, keep_former: bool = True) -> None:
        """Give a line new text. Where the format has room, the old text stays as an alternative."""

    @abstractmethod
    def respell(self, convert: Callable[[str], str]) -> None:
        """Convert every piece of text, alternatives included. `lines` is left as it was."""

    @abstractmethod
    def changes(self) -> list[Change]:
        """What `rewrite` has done."""

    @abstractmethod
    def restore(self, line: Line, change: Change) -> None:
        """Undo the change of a line that still has the text `change.after`."""

    @abstractmethod
    def reopened(self) -> Self:
        """The file as it is now, read afresh."""

    @abstractmethod
    def content(self) -> bytes:
        """The file as it is now."""
