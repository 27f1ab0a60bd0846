"""Changing the text of a text, PAGE or ALTO file, and keeping everything else that it holds.

The page model drops what it has no use for, such as styles, so these edits are made in the file's own tree.
"""

from pathlib import Path

from reglet.editing.alto import AltoDocument
from reglet.editing.document import Change, Document
from reglet.editing.page_xml import PageDocument
from reglet.editing.plain import TextDocument
from reglet.files import read_within_limit
from reglet.formats import UnknownFormatError
from reglet.formats.builder import local_name
from reglet.formats.source import open_source

__all__ = ["Change", "Document", "open_document"]


def open_document(path: Path) -> Document:
    source, content = open_source(path, for_schema=True), read_within_limit(path)
    if source.format == "txt":
        return TextDocument(source, content)
    if source.format == "alto":
        return AltoDocument(source, content)
    if source.format == "page" and local_name(source.content) == "PcGts":
        return PageDocument(source, content)
    kind = {"page": "PAGE of 2009", "abbyy": "ABBYY XML", "hocr": "hOCR", "vision": "Google Vision JSON"}
    cause = f"is {kind[source.format]}, whose text cannot be edited"
    raise UnknownFormatError(cause, source.path, "Make PAGE or ALTO of it with `reglet convert` first.")
