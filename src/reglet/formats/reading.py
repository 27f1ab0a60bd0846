"""Reading a file of any supported format into pages."""

from os import PathLike
from pathlib import Path

from reglet.errors import InputError
from reglet.page import Page


class UnknownFormatError(InputError):
    """The file is sound, but holds something other than recognised text."""


def read_pages(path: str | PathLike[str], *, words: bool = True) -> list[Page]:
    """Every page of a PAGE, ALTO, ABBYY, hOCR, Google Vision or text file, told apart by content.

    The pages of a multi-page file are named NAME-0001, NAME-0002 and so on. With `words=False` lines
    have their text but no `Word`s, which is several times faster.
    """
    from reglet.formats.source import open_source  # Keeps lxml away from those who only write.

    return open_source(Path(path), word_outlines=words).pages(words=words)


def read_page(path: str | PathLike[str], *, words: bool = True) -> Page:
    """The page of a one-page file. See `read_pages`."""
    from reglet.formats.source import open_source

    return open_source(Path(path), word_outlines=words).page(words=words)
