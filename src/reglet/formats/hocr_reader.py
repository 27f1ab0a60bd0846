"""hOCR from Tesseract, kraken, OCRopus, ABBYY converters and Reglet."""

import re

from reglet.formats.builder import Element, PageBuilder, clean, enclosing, per_grapheme
from reglet.formats.metadata import notices_from_text, quality_from_items, settings_from_json
from reglet.page import Box, Line, OrderGroup, Page, Points, Provenance, Region, RegionKind, Word
from reglet.text.languages import language_tag, main_language

_LINES = {"ocr_line", "ocrx_line"}
_WORDS = {"ocrx_word", "ocr_word"}
# Tesseract puts these on lines. Other producers put them on blocks of lines.
_ROLES = {
    "ocr_header": "header",
    "ocr_footer": "footer",
    "ocr_caption": "caption",
    "ocr_textfloat": "floating",
    "ocr_pageno": "page-number",
    "ocr_title": "heading",
}
_TEXT_BLOCKS = {"ocr_carea", "ocr_par", "ocrx_block", "ocr_column", *_ROLES}
_OTHER_BLOCKS: dict[str, tuple[RegionKind, str | None]] = {
    "ocr_photo": (RegionKind.PICTURE, None),
    "ocr_image": (RegionKind.PICTURE, None),
    "ocr_linedrawing": (RegionKind.PICTURE, "line-drawing"),
    "ocr_table": (RegionKind.TABLE, None),
    "ocr_separator": (RegionKind.SEPARATOR, None),
    "ocr_noise": (RegionKind.OTHER, "noise"),
    "ocr_float": (RegionKind.OTHER, None),
}
# Early kraken separates properties with commas.
_PROPERTY = re.compile(r'\b([A-Za-z_]\w*+)\s+("(?:[^"\\]|\\.)*"|(?:[^;,]|,(?!\s+[a-z_]))*)')
_HTML_SPACE = re.compile(r"[ \t\r\n]*[\t\r\n][ \t\r\n]*")


def read_hocr(root: Element, words: bool) -> list[Page]:
    pages = [
        element for element in root.iter("{*}div", "{*}body", "{*}section") if _class(element) == "ocr_page"
    ]
    metadata = [(meta.get("name"), meta.get("content", "")) for meta in root.iter("{*}meta")]
    return [_HocrReader(page, words).read(metadata) for page in pages]


def _class(element: Element) -> str:
    return next((name for name in element.get("class", "").split() if name.startswith("ocr")), "")


def _properties(element: Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title", "")))


def _holds(element: Element, classes: set[str]) -> bool:
    return any(_class(inner) in classes for inner in element.iterdescendants("{*}*"))


def _language(element: Element) -> str | None:
    get = element.get
    return language_tag(get("lang") or get("xml:lang") or get("{http://www.w3.org/XML/1998/namespace}lang"))


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


class _HocrReader:
    def __init__(self, page: Element, words: bool) -> None:
        self.element, self.with_words = page, words
        self.properties = _properties(page)
        size = self.properties.get("bbox", "").split()[2:]
        self.builder = PageBuilder(*(size if len(size) == 2 else (None, None)))

    def read(self, metadata: list[tuple[str | None, str]]) -> Page:
        page, named = self.builder.page, dict(metadata)
        image = (self.properties.get("image") or self.properties.get("file", "")).strip()
        page.image_name = re.sub(r'\\([\\"])', r"\1", image[1:-1]) if image.startswith('"') else image
        page.dpi = self.builder.number(self.properties.get("scan_res", "").partition(" ")[0], "page") or None
        if system := named.get("ocr-system"):
            versioned = re.fullmatch(r"(.+) (v?\d\S*)", system)
            software, version = versioned.groups() if versioned else (system, "")
            page.provenance = Provenance(
                software, version, *settings_from_json(named.get("reglet-settings", ""))
            )
        page.notices += notices_from_text([content for name, content in metadata if name == "reglet-notice"])
        page.quality = quality_from_items(named)
        self._walk(self.element, None, None)
        for region in page.regions:
            region.outline = region.outline or enclosing(line.outline for line in region.lines)
        page.order = OrderGroup([r.id for r in page.regions if r.lines or r.kind is RegionKind.TEXT])
        # Tesseract calls every document English, so the language of <html> is left aside.
        page.language = _language(self.element) or main_language(page)
        return self.builder.finish()

    def _walk(self, element: Element, region: Region | None, parent_id: str | None) -> Region | None:
        """Read an element's children into `region`, which is made if a line needs one, and return it."""
        for child in element.iterchildren("{*}*"):
            name = _class(child)
            if _is_line(child):
                region = region or self._region(None, parent_id)
                region.lines.append(self._line(child))
                if name in _ROLES and len(region.lines) == 1:
                    # To Tesseract, a header is a heading.
                    region.role = "heading" if name == "ocr_header" else _ROLES[name]
            elif name in _TEXT_BLOCKS or name in _OTHER_BLOCKS:
                self._block(child, name, parent_id)
                region = None
            else:
                region = self._walk(child, region, parent_id)
        return region

    def _block(self, element: Element, name: str, parent_id: str | None) -> None:
        inner = [child for child in element if _class(child) in _TEXT_BLOCKS and not _is_line(child)]
        # A block's only paragraph is the block itself, unless it has an ID of its own to keep.
        is_one = len(inner) == len(element) == 1 and not inner[0].get("id")
        if inner and not is_one and name not in _OTHER_BLOCKS:
            self._walk(element, None, parent_id)
            return
        region = self._region(element, parent_id)
        region.kind, region.subkind = _OTHER_BLOCKS.get(name, (RegionKind.TEXT, None))
        region.role = _properties(element).get("x_role") or _ROLES.get(name)
        content = inner[0] if is_one else element
        region.language = _language(content) or _language(element)
        if content.get("dir") == "rtl":
            region.reading_direction = "right-to-left"
        if _holds(content, _LINES | set(_ROLES)):
            self._walk(content, region, region.id)
        elif _text(content).strip():
            region.lines.append(self._line(content, is_block=True))

    def _region(self, element: Element | None, parent_id: str | None) -> Region:
        region_id = self.builder.claim_id(None if element is None else element.get("id"), "rg")
        outline = () if element is None else self._outline(_properties(element), region_id)
        region = Region(region_id, outline, parent_id=parent_id)
        self.builder.page.regions.append(region)
        return region

    def _line(self, element: Element, is_block: bool = False) -> Line:
        builder, properties = self.builder, _properties(element)
        line_id = builder.claim_id(None if is_block else element.get("id"), "ln")
        line = Line(line_id, self._outline(properties, line_id), language=_language(element))
        line.confidence = builder.confidence(properties.get("x_wconf"), line_id, 100)
        terms = [builder.number(term, line_id) for term in properties.get("baseline", "").split()]
        if line.outline and len(terms) == 2 and terms[0] is not None and terms[1] is not None:
            left, _, right, bottom = Box.around(line.outline)
            start = bottom + terms[1]
            line.baseline = builder.baseline(
                f"{left} {start} {right} {start + terms[0] * (right - left)}", line_id
            )
        spans = [span for span in element.iterdescendants("{*}*") if _class(span) in _WORDS]
        if not spans:
            line.text = clean(_HTML_SPACE.sub(" ", _text(element)))
            return line
        contents = [_text(span) for span in spans]
        texts = [clean(_HTML_SPACE.sub("", content)) for content in contents]
        line.text = _spell(spans, contents, texts)
        if self.with_words:
            line.words = [self._word(span, text) for span, text in zip(spans, texts, strict=True) if text]
        return line

    def _word(self, span: Element, text: str) -> Word:
        builder, properties = self.builder, _properties(span)
        word_id = builder.claim_id(span.get("id"), "wd")
        word = Word(word_id, self._outline(properties, word_id), text, language=_language(span))
        word.confidence = builder.confidence(properties.get("x_wconf"), word_id, 100)
        figures = properties.get("x_confs", "").split()
        # Tesseract's character boxes are spans of their own.
        figures = figures or [figure for inner in span if (figure := _properties(inner).get("x_conf"))]
        if figures:
            # The specification asks for per cent, but kraken writes fractions.
            are_fractions = all(re.fullmatch(r"0\.\d+|1\.0+|[\d.]+e-\d+", figure) for figure in figures)
            values = builder.confidences(figures, word_id, 1 if are_fractions else 100)
            word.character_confidences = per_grapheme(text, values)
            if word.confidence is None and values:
                word.confidence = sum(values) / len(values)
        return word

    def _outline(self, properties: dict[str, str], element_id: str) -> Points:
        if outline := self.builder.outline(properties.get("poly"), element_id):
            return outline
        values = properties.get("bbox", "").split()
        if values and len(values) != 4:
            self.builder.flag("bad-number", f"{element_id} (bbox needs four numbers)")
        elif numbers := self.builder.whole_numbers(values, element_id):
            return self.builder.box(numbers[0], numbers[1], numbers[2], numbers[3], element_id)
        return ()


def _is_line(element: Element) -> bool:
    name = _class(element)
    if name in _ROLES:
        return not _holds(element, _LINES)
    # Words that stand in no line are read as a line each, rather than lost.
    return name in _LINES or name in _WORDS


def _spell(spans: list[Element], contents: list[str], texts: list[str]) -> str:
    """The text of a line's word spans, and of anything that stands between them."""
    # kraken gives spaces spans of their own, so that its other spans may be parts of one word.
    if any(content == " " for content in contents) and all(
        span.get("id", "")[:7] == "segment" for span in spans
    ):
        return clean("".join(text or " " for text in texts))
    parts = (
        part for span, text in zip(spans, texts, strict=True) for part in (text, (span.tail or "").strip())
    )
    return clean(" ".join(part for part in parts if part))
