"""Opening a file within the limits, telling its format and handing it to that format's reader."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

from lxml import etree

from reglet.errors import InputError
from reglet.files import decoded, read_within_limit
from reglet.formats.abbyy_reader import read_abbyy
from reglet.formats.alto_reader import read_alto
from reglet.formats.builder import Element, local_name
from reglet.formats.hocr_reader import read_hocr
from reglet.formats.labels import marks_illegible
from reglet.formats.names import document_name
from reglet.formats.page_reader import fold_point_elements, read_page_xml
from reglet.formats.plain_text import read_text
from reglet.formats.reading import UnknownFormatError
from reglet.formats.vision_reader import read_vision
from reglet.page import Page

_FORMAT_BY_ROOT = {"PcGts": "page", "pcGts": "page", "alto": "alto", "document": "abbyy", "html": "hocr"}
_XML_READERS = {"alto": read_alto, "abbyy": read_abbyy, "hocr": read_hocr}
_REMARKS: dict[str, Any] = {
    "page": etree.XPath("//@comments | //@custom", smart_strings=False),
    "alto": etree.XPath("//@LABEL | //@TYPE", smart_strings=False),
}
_SUPPORTED = "Give PAGE, ALTO, ABBYY FineReader XML, hOCR, Google Vision JSON or plain text."

# Recognised text may well start with "<" or "{", so these ask for more than a bracket.
_XML_START = re.compile(rb"<\?xml|<!--|<!DOCTYPE\s|<(?:\w+:)?(?:[Pp]cGts|alto|document|mets)[\s>]")
_HTML_START = re.compile(rb"(?:<!--.*?-->\s*)?<(?:!DOCTYPE\s+html|html|div\s+class=.ocr_)", re.I | re.S)
_XHTML_START = re.compile(rb"<\?xml.*<html", re.S)
_PAGE_OR_ALTO = re.compile(rb"[<:](?:PcGts|alto)\s")
_VISION_START = re.compile(rb'\[?\s*\{\s*"(?:responses|inputConfig|\w*[tT]ext_?[aA]nnotations?)"')
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe \t\r\n"


@dataclass(frozen=True, slots=True)
class Source:
    """A parsed file. `content` is the root element, the JSON value or the text."""

    path: Path
    format: str
    content: Any

    def pages(self, *, words: bool = True, line_outlines: bool = True) -> list[Page]:
        """To save time, words can be left out, and lines allowed to lack their outlines."""
        if self.format == "txt":
            pages = [read_text(self.content)]
        elif self.format == "page":
            pages = read_page_xml(self.content, words, line_outlines)
        elif self.format == "vision":
            pages = read_vision(self.content, self.path, words)
        else:
            pages = _XML_READERS[self.format](self.content, words)
        if not pages:
            # Other HTML, and other XML under a <document>, ends up here too.
            error = UnknownFormatError if self.format in ("hocr", "abbyy") else InputError
            raise error("holds no recognised page", self.path, _SUPPORTED)
        name = document_name(self.path)
        for number, page in enumerate(pages, 1):
            page.name = name if len(pages) == 1 else f"{name}-{number:04}"
        return pages

    def page(self, *, words: bool = True, line_outlines: bool = True) -> Page:
        pages = self.pages(words=words, line_outlines=line_outlines)
        if len(pages) > 1:
            advice = "Split it into one file a page with `reglet convert`."
            raise InputError(f"holds {len(pages)} pages where one is expected", self.path, advice)
        return pages[0]

    @property
    def may_mark_illegible(self) -> bool:
        """A quick look, for those who would otherwise not read single words."""
        if self.format not in ("page", "alto"):
            return False
        return marks_illegible(" ".join(_REMARKS[self.format](self.content)))


def open_source(path: Path, *, for_schema: bool = False, word_outlines: bool = True) -> Source:
    """With `for_schema`, the tree is exactly the file's. Otherwise it may be respelled to save time."""
    data = read_within_limit(path)
    suffix = path.suffix.lower()
    start = data[:2048].replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS_AND_SPACE)
    if _HTML_START.match(start):
        return Source(path, "hocr", _parse_html(data, path))
    if _XHTML_START.match(start):
        data = _with_numeric_entities(data)
    if _XML_START.match(start) or suffix in (".xml", ".alto", ".hocr", ".html", ".htm", ".xhtml"):
        if b"PcGts" in start and not for_schema:
            # An error is left to the parsing below, which sees the file's own line numbers.
            with suppress(InputError):
                root = parse_xml(fold_point_elements(data, word_outlines), path, keep_blanks=False)
                if local_name(root) == "PcGts":
                    return Source(path, "page", root)
        # In PAGE and ALTO, the space between elements is only indentation, and costs time.
        root = parse_xml(data, path, keep_blanks=not _PAGE_OR_ALTO.search(start))
        if local_name(root) not in _FORMAT_BY_ROOT:
            raise UnknownFormatError(f"is XML of another kind (<{local_name(root)}>)", path, _SUPPORTED)
        return Source(path, _FORMAT_BY_ROOT[local_name(root)], root)
    if _VISION_START.match(start) or suffix == ".json":
        return Source(path, "vision", _parse_json(data, path))
    return Source(path, "txt", decoded(data, path))


def xml_parser(*, keep_blanks: bool = True) -> etree.XMLParser:
    """A parser that loads no DTD and no external entity, and keeps libxml2's limits on depth and growth."""
    return etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=not keep_blanks,
    )


def parse_xml(data: bytes, path: Path, keep_blanks: bool) -> Element:
    try:
        return etree.fromstring(data, xml_parser(keep_blanks=keep_blanks))
    except etree.XMLSyntaxError as error:
        reason = re.sub(r"\s*, line \d+, column \d+$", "", error.msg)
        advice = "Repair the file or export it again."
        if re.match("Entity '.*' not defined", reason):
            advice = "External entities are never loaded: put the text itself in the file."
        raise InputError(f"malformed XML at line {error.lineno or 1}: {reason}", path, advice) from error


def _with_numeric_entities(xhtml: bytes) -> bytes:
    # XHTML defines &nbsp; and the like in a DTD, which is never loaded.
    def numeric(entity: re.Match[bytes]) -> bytes:
        code = name2codepoint.get(entity[1].decode())
        return b"&#%d;" % code if code else entity[0]

    return re.sub(rb"&(\w{2,8});", numeric, xhtml)


def _parse_html(data: bytes, path: Path) -> Element:
    text = decoded(data, path)
    # An HTML parser accepts anything, so a file that was cut short would pass for a short page.
    if not re.search(r"</(?:html|body)\s*>", text[-4096:], re.I) and not _is_whole_fragment(text):
        cause = f"malformed hOCR at line {len(text.splitlines())}: the file ends before </html>"
        raise InputError(cause, path, "Export it again.")
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True)
    root = etree.fromstring(text, parser)
    # The parser gives up without raising, as on too many open tags.
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"malformed hOCR at line {error.line}: {error.message}", path, "Export it again.")
    return root


def _is_whole_fragment(html: str) -> bool:
    """Tesseract's library calls return a page's <div> alone."""
    return html.lstrip().startswith("<div") and html.count("<div") == html.count("</div>")


def _parse_json(data: bytes, path: Path) -> Any:
    try:
        return json.loads(decoded(data, path))
    except json.JSONDecodeError as error:
        cause = f"malformed JSON at line {error.lineno}: {error.msg}"
        raise InputError(cause, path, "Repair the file or export it again.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("holds JSON that is too deep or too long to read", path, _SUPPORTED) from error
