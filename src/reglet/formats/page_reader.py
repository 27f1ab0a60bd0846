"""PAGE XML, 2009 to 2019, with the dialects of Transkribus, eScriptorium and OCR4all."""

import re
from math import inf
from unicodedata import normalize

from reglet.formats.builder import (
    Element,
    PageBuilder,
    clean,
    enclosing,
    local_name,
    namespace_prefix,
    per_grapheme,
)
from reglet.formats.labels import PAGE_REGIONS, PAGE_STYLE_FLAGS, apply_label, marks_illegible, meaning_of
from reglet.formats.line_order import by_position, by_stated_text, plainly_descend
from reglet.formats.metadata import quality_from_items
from reglet.formats.page_layers import author_of, is_transcription, read_alternatives
from reglet.formats.region_order import settle_order
from reglet.page import (
    Author,
    Line,
    Notice,
    OrderGroup,
    Page,
    Points,
    Provenance,
    Region,
    RegionKind,
    TextStyle,
    Word,
)
from reglet.text.languages import language_name, language_tag

_REGIONS = {**PAGE_REGIONS, "TableCell": (RegionKind.TEXT, None), "FrameRegion": (RegionKind.OTHER, "custom")}
_CUSTOM_LABEL = re.compile(r"structure\s*\{[^}]*?\btype:([^;}]*)")
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{\s*index:(\d{1,9})")
_CUSTOM_CONFIDENCES = re.compile(r"confidences \{characters:([^;}]*)")
_CUSTOM_LANGUAGE = re.compile(r"language \{tag:([^;}]*)")
_POINT_ELEMENTS = re.compile(
    rb'<Coords>((?:[ \t\r\n]*+<Point x="[0-9]++" y="[0-9]++" ?+/>)++)[ \t\r\n]*+</Coords>'
)
_AS_POINTS = bytes.maketrans(b"xy", b" ,"), b'<Point ="/>\t\r\n'


def fold_point_elements(xml: bytes, word_outlines: bool) -> bytes:
    """Spell outlines as PAGE has since 2013. An element for each point takes four times as long to parse.

    Only well-formed elements are touched, so a malformed file stays malformed.
    """

    def folded(run: re.Match[bytes]) -> bytes:
        if not word_outlines and xml.startswith((b"<Word", b"<Glyph"), xml.rfind(b"<", 0, run.start())):
            return b"<Coords/>"
        return b'<Coords points="%b"/>' % run[1].translate(*_AS_POINTS)

    return xml if b"<![CDATA[" in xml else _POINT_ELEMENTS.sub(folded, xml)


def read_page_xml(root: Element, words: bool, line_outlines: bool = True) -> list[Page]:
    if local_name(root) == "pcGts":
        _rename_2009(root)
    return [_PageReader(root, page, words, line_outlines).read() for page in root.iterchildren("{*}Page")]


class _PageReader:
    def __init__(self, root: Element, page: Element, words: bool, line_outlines: bool) -> None:
        self.root, self.element, self.with_words = root, page, words
        self.with_line_outlines = line_outlines
        self.builder = PageBuilder(page.get("imageWidth"), page.get("imageHeight"))
        self.ns = namespace_prefix(page)
        #: Lines with one numbered text. The number tells their author if other lines have both layers.
        self.lone_layers: list[tuple[Line, Author]] = []
        self.has_styles = words and next(page.iter(self.ns + "TextStyle"), None) is not None

    def read(self) -> Page:
        page = self.builder.page
        page.image_name = self.element.get("imageFilename", "").strip()
        resolution = self.builder.number(self.element.get("imageXResolution"), "page")
        if resolution and resolution > 0:
            page.dpi = resolution * (2.54 if self.element.get("imageResolutionUnit") == "PPCM" else 1)
        page.language = _language(self.element, "primaryLanguage")
        self._metadata()
        self._regions_in(self.element, None)
        if self._child(self.element, "TextLine") is not None:
            self._region(self.element, (RegionKind.TEXT, None), None)
        order = self._child(self.element, "ReadingOrder")
        if order is not None:
            group = self._group(order)
            only = group.members[0] if len(group.members) == 1 else None
            settle_order(self.builder, only if isinstance(only, OrderGroup) else group)
        if self.lone_layers and any(line.is_human for line in page.lines):
            for line, author in self.lone_layers:
                line.author = author
        return self.builder.finish()

    def _child(self, element: Element, name: str) -> Element | None:
        # For the first or second child, which most are, a loop is faster than lxml's own search.
        tag = self.ns + name
        for child in element:
            if child.tag == tag:
                return child
        return None

    def _metadata(self) -> None:
        page = self.builder.page
        if creator := clean(self.root.findtext("{*}Metadata/{*}Creator") or ""):
            page.provenance = Provenance(creator, "")
        items = self.root.findall("{*}Metadata/{*}MetadataItem")
        page.quality = quality_from_items({item.get("name"): item.get("value", "") for item in items})
        for item in items:
            groups = {
                labels.get("comments"): {label.get("type", ""): label.get("value", "") for label in labels}
                for labels in item
            }
            value = item.get("value", "")
            if item.get("name") == "notice" and "code" in (about := groups.get(None, {})):
                page.notices.append(Notice(about["code"], value, about.get("element"), stored=True))
            elif "software" in groups:
                version = groups["software"].get("version", "")
                models, settings = groups.get("models", {}), groups.get("settings", {})
                page.provenance = Provenance(value, version, models, settings)

    def _group(self, element: Element) -> OrderGroup:
        ordered = not local_name(element).startswith("Unordered")
        children = [child for child in element if "Group" in child.tag or "RegionRef" in child.tag]
        if ordered:
            children.sort(key=lambda child: self._index(child, child.get("regionRef", "reading order")))
        members: list[str | OrderGroup] = []
        for child in children:
            if reference := child.get("regionRef"):
                members.append(reference)
            if "Group" in local_name(child):
                members.append(self._group(child))
        return OrderGroup(members, ordered, element.get("id"))

    def _index(self, element: Element, element_id: str) -> float:
        index = self.builder.number(element.get("index"), element_id)
        return inf if index is None else index

    def _regions_in(self, element: Element, parent_id: str | None) -> None:
        for child in element:
            name = local_name(child)
            if name in _REGIONS:
                self._region(child, _REGIONS[name], parent_id)
            elif name not in ("TextLine", "Coords", "TextEquiv", "ReadingOrder") and len(child):
                if self._child(child, "TextLine") is None:
                    self._regions_in(child, parent_id)
                else:
                    self._region(child, (RegionKind.TEXT, None), parent_id)

    def _region(self, element: Element, kinds: tuple[RegionKind, str | None], parent_id: str | None) -> None:
        builder, regions = self.builder, self.builder.page.regions
        region_id = builder.claim_id(element.get("id"), "rg")
        region = Region(region_id, self._outline(element, region_id), kinds[0], subkind=kinds[1])
        region.parent_id = parent_id
        self._describe(region, element)
        region.stated_text = normalize("NFC", self._text(element, region_id)[0])
        self._lines(region, element)
        region.outline = region.outline or enclosing(line.outline for line in region.lines)
        regions.append(region)
        first_child = len(regions)
        if element is not self.element:
            self._regions_in(element, region_id)
        if not any(line.text for child in regions[first_child:] for line in child.lines):
            self._reconcile_text(region)

    def _describe(self, region: Region, element: Element) -> None:
        number = self.builder.number
        region.role = element.get("type") or None
        region.label = _label(element)
        if region.label and not region.role:
            apply_label(region, region.label)
        region.illegible = _is_illegible(element)
        region.language = _language(element, "primaryLanguage")
        region.reading_direction = element.get("readingDirection") or self.element.get("readingDirection")
        region.orientation = number(element.get("orientation"), region.id) or 0.0
        region.reading_orientation = number(element.get("readingOrientation"), region.id) or 0.0
        roles = self._child(element, "Roles")
        cell = element if roles is None or not len(roles) else roles[0]
        if row := cell.get("row") or cell.get("rowIndex"):
            column = cell.get("col") or cell.get("columnIndex")
            place = (row, column, cell.get("rowSpan", "1"), cell.get("colSpan", "1"))
            if numbers := self.builder.whole_numbers(place, region.id):
                region.cell = (numbers[0], numbers[1], numbers[2], numbers[3])

    def _lines(self, region: Region, element: Element) -> None:
        elements = list(element.iterchildren(self.ns + "TextLine"))
        placed = self.with_line_outlines or not region.outline
        listed = region.lines = [self._line(line, placed) for line in elements]
        indexes = [self._line_index(line, region.id) for line in elements]
        if inf not in indexes and len(set(indexes)) == len(indexes):
            region.lines = [listed[place] for place in sorted(range(len(listed)), key=indexes.__getitem__)]
        elif len(listed) > 1 and element.get("textLineOrder", "top-to-bottom") == "top-to-bottom":
            stated = by_stated_text(listed, region.stated_text)
            if not (stated or placed or plainly_descend(map(self._spelled_outline, elements))):
                for line, source in zip(listed, elements, strict=True):
                    line.outline = self._outline(source, line.id)
            region.lines = stated or by_position(region)
            if any(one is not other for one, other in zip(listed, region.lines, strict=True)):
                self.builder.flag("lines-reordered", region.id)

    def _line_index(self, line: Element, region_id: str) -> float:
        if line.get("index") is None and (custom := _CUSTOM_INDEX.search(line.get("custom", ""))):
            return int(custom[1])
        return self._index(line, region_id)

    def _reconcile_text(self, region: Region) -> None:
        rows = [row for row in map(clean, region.stated_text.splitlines()) if row]
        if not rows:
            return
        if any(line.text for line in region.lines):
            if _letters("".join(rows)) != _letters("".join(line.text for line in region.lines)):
                self.builder.flag("text-conflict", region.id)
        elif len(rows) == len(region.lines):
            for line, row in zip(region.lines, rows, strict=True):
                line.text = row
        else:
            region.lines += [Line(self.builder.claim_id(None, f"{region.id}_l"), (), row) for row in rows]

    def _line(self, element: Element, placed: bool) -> Line:
        builder = self.builder
        line_id = builder.claim_id(element.get("id"), "ln")
        text, confidence = self._text(element, line_id)
        outline = self._outline(element, line_id) if placed else ()
        line = Line(line_id, outline, clean(text), confidence=confidence)
        line.label, line.illegible = _label(element), _is_illegible(element)
        line.language = _language(element, "primaryLanguage")
        if placed and (baseline := self._child(element, "Baseline")) is not None:
            line.baseline = builder.baseline(_points(baseline), line_id)
        self._layers(line, element)
        if (self.with_words or not line.text) and (line.text or not line.is_human):
            words = [self._word(word) for word in element.iterchildren(self.ns + "Word")]
            spelled = " ".join(word.text for word in words if word.text)
            if not line.text:
                line.text = spelled
            elif spelled and spelled != line.text and _letters(spelled) != _letters(line.text):
                builder.flag("text-conflict", line_id)
            if self.with_words:
                line.words = words
        return line

    def _layers(self, line: Line, element: Element) -> None:
        equivs = {equiv.get("index"): equiv for equiv in element.iterchildren(self.ns + "TextEquiv")}
        if "0" not in equivs and "1" not in equivs:
            return
        texts = {index: clean(_string(equiv)) for index, equiv in equivs.items()}
        line.author = author_of(equivs, texts)
        if len(equivs) == 1 and line.author is None and line.text:
            self.lone_layers.append((line, Author.HUMAN if "0" in equivs else Author.MACHINE))
        if line.is_human:
            line.text, line.machine_text = texts["0"], texts.get("1")
            stated = equivs["1"].get("conf") if "1" in equivs else None
            line.confidence = self.builder.confidence(stated, line.id)

    def _word(self, element: Element) -> Word:
        word_id = self.builder.claim_id(element.get("id"), "wd")
        text, confidence = self._text(element, word_id)
        word = Word(word_id, self._outline(element, word_id), clean(text), confidence)
        word.illegible, word.language = _is_illegible(element), _language(element, "language")
        word.style = self._style(element) if self.has_styles else None
        if stored := _CUSTOM_CONFIDENCES.search(custom := element.get("custom", "")):
            word.alternatives = read_alternatives(custom, word.text)
            word.character_confidences = per_grapheme(
                text, self.builder.confidences(stored[1].split(), word_id)
            )
        elif len(element) > 2 or not text:
            glyphs = [self._text(glyph, word_id) for glyph in element.iterchildren(self.ns + "Glyph")]
            word.text = word.text or clean("".join(glyph for glyph, _ in glyphs))
            if known := [confidence for _, confidence in glyphs if confidence is not None]:
                word.character_confidences = per_grapheme(word.text, known)
        return word

    def _style(self, word: Element) -> TextStyle | None:
        """A word's own style, or else its line's or its region's."""
        for element in (word, *word.iterancestors(self.ns + "TextLine", self.ns + "TextRegion")):
            if (stated := self._child(element, "TextStyle")) is not None:
                flags = (stated.get(flag) in ("true", "1") for flag in PAGE_STYLE_FLAGS)
                style = TextStyle(stated.get("fontFamily", "").strip(), *flags)
                return style if any(style) else None
        return None

    def _outline(self, element: Element, element_id: str) -> Points:
        return self.builder.outline(self._spelled_outline(element), element_id)

    def _spelled_outline(self, element: Element) -> str:
        coords = self._child(element, "Coords")
        return "" if coords is None else _points(coords)

    def _text(self, element: Element, element_id: str) -> tuple[str, float | None]:
        """The first transcription by index that is not empty, and its confidence."""
        alternatives = list(element.iterchildren(self.ns + "TextEquiv"))
        if len(alternatives) > 1:
            alternatives.sort(key=lambda alternative: self._index(alternative, element_id))
        for alternative in alternatives:
            if (text := _string(alternative)) or is_transcription(alternative):
                if alternative is not alternatives[0]:
                    self.builder.flag("text-from-alternative", element_id)
                return text, self.builder.confidence(alternative.get("conf"), element_id)
        return "", None


def _string(equiv: Element) -> str:
    # Unicode follows PlainText, and is preferred to it.
    for form in reversed(equiv):
        if (text := form.text) and not text.isspace():
            return text
    return ""


def _points(element: Element) -> str:
    # Before 2013 each point was an element.
    return element.get("points") or " ".join([f"{point.get('x')} {point.get('y')}" for point in element])


def _label(element: Element) -> str | None:
    match = _CUSTOM_LABEL.search(element.get("custom", ""))
    if not match:
        return None
    # Transkribus writes the characters of its own syntax, and spaces, as \u0020.
    return re.sub(r"\\u(00[2-7][0-9a-fA-F])", lambda code: chr(int(code[1], 16)), match[1].strip()) or None


def _language(element: Element, attribute: str) -> str | None:
    if not (name := element.get(attribute)):
        return None
    exact = _CUSTOM_LANGUAGE.search(element.get("custom", ""))
    tag = exact and language_tag(exact[1])
    # An editor that changed the language has left the old tag standing.
    return tag if tag and language_name(tag) == name else language_tag(name)


def _is_illegible(element: Element) -> bool:
    return marks_illegible(element.get("comments")) or marks_illegible(element.get("custom"))


def _letters(text: str) -> str:
    return "".join(text.split())


def _rename_2009(root: Element) -> None:
    """Give the first PAGE version's names (text_region, txt_type="Page_Number") their later form."""

    def camel_case(name: str) -> str:
        return re.sub("_(.)", lambda letter: letter[1].upper(), name)

    for element in root.iter("{*}*"):
        element.tag = namespace_prefix(element) + camel_case("_" + local_name(element).removeprefix("pc"))
        for name, value in element.items():
            key = camel_case(re.sub("^(txt|sep|img|tbl|gfx|drwg|chart|math)_", "", str(name)))
            if key == "type":
                meaning = meaning_of(str(value))
                element.set(key, (meaning and meaning.role) or "")
            elif key == "readingDirection":
                element.set(key, str(value).lower().replace("_", "-"))
            else:
                element.set(key, value)
