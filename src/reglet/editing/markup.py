"""What editing PAGE and editing ALTO share."""

import re
import zlib
from abc import abstractmethod
from pathlib import Path
from typing import ClassVar, Self

from lxml import etree

from reglet.editing.document import Change, Document
from reglet.errors import InputError
from reglet.formats.builder import Element, namespace_prefix
from reglet.formats.source import Source, xml_parser
from reglet.page import Line

#: What XML cannot hold, white space aside.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\ufffe\uffff]")


class MarkupDocument(Document):
    FORMAT: ClassVar[str]
    ID: ClassVar[str]
    #: The elements that are looked up by the IDs of the page model.
    HOLDERS: ClassVar[tuple[str, ...]]

    def __init__(self, source: Source, content: bytes) -> None:
        self.root = etree.fromstring(content, _parser())
        self.ns = namespace_prefix(self.root)
        self.elements: dict[str, Element] = {}
        tags = [f"{{*}}{name}" for name in self.HOLDERS]
        # Missing and repeated IDs are made good only in the twin tree, from which the page model is read.
        twins = zip(self.root.iter(*tags), source.content.iter(*tags), strict=True)
        for number, (element, twin) in enumerate(twins, 1):
            if not twin.get(self.ID) or twin.get(self.ID) in self.elements:
                twin.set(self.ID, f"#{number}")
            self.elements[twin.get(self.ID)] = element
        super().__init__(source, content)
        self._originals: dict[str, tuple[Line, str, str]] = {}
        self._unedited = etree.tostring(self.root)

    @classmethod
    def of(cls, path: Path, content: bytes) -> Self:
        """From markup that is known to be sound."""
        return cls(Source(path, cls.FORMAT, etree.fromstring(content, xml_parser())), content)

    def reopened(self) -> Self:
        return self.of(self.path, self.content())

    def rewrite(self, line: Line, text: str, *, human: bool = False, keep_former: bool = True) -> None:
        if found := UNPRINTABLE.search(text):
            raise InputError(f"cannot hold U+{ord(found[0]):04X}, which line {line.id} was to get", self.path)
        self.remember(line)
        self.write(line, text, human=human, keep_former=keep_former)
        line.text = text

    def changes(self) -> list[Change]:
        self.settle()
        return [
            Change(line.id, before, line.text, original, self._checksum(line))
            for line, before, original in self._originals.values()
        ]

    def restore(self, line: Line, change: Change) -> None:
        if change.original and self._checksum(line) == change.checksum:
            try:
                original = etree.fromstring(change.original, _parser())
            except (etree.XMLSyntaxError, ValueError) as error:
                raise InputError(f"has a damaged record of line {line.id}", self.path) from error
            self.put_back(line, original, change.before)
        elif line.text != change.before:
            self.write(line, change.before, human=False, keep_former=False)
        line.text = change.before

    def content(self) -> bytes:
        self.settle()
        if etree.tostring(self.root) == self._unedited:
            return self._content
        return etree.tostring(self.root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"

    def remember(self, line: Line) -> None:
        """To be called before a line's markup is touched."""
        if line.id not in self._originals:
            self._originals[line.id] = line, line.text, self._markup(line)

    def put_back(self, line: Line, original: Element, text: str) -> None:
        element = self.elements[line.id]
        original.tail = element.tail
        element.addnext(original)
        remove(element)
        self.elements[line.id] = original

    @abstractmethod
    def write(self, line: Line, text: str, *, human: bool, keep_former: bool) -> None:
        """Change the markup of a line, whose `text` is still the old one."""

    @abstractmethod
    def settle(self) -> None:
        """Bring up to date what repeats the lines' texts elsewhere in the file."""

    def _markup(self, line: Line) -> str:
        element = self.elements.get(line.id)
        return "" if element is None else etree.tostring(element, encoding="unicode", with_tail=False)

    def _checksum(self, line: Line) -> int:
        return zlib.crc32(self._markup(line).encode())


def _parser() -> etree.XMLParser:
    """As safe as the readers', but it keeps comments and processing instructions."""
    return etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]


def children(element: Element, *names: str) -> list[Element]:
    return list(element.iterchildren(*(f"{{*}}{name}" for name in names)))


def remove(*elements: Element) -> None:
    for element in elements:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
