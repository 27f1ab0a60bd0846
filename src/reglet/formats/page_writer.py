"""Writing PAGE 2019."""

import re
import time
from collections import defaultdict
from functools import lru_cache
from itertools import compress

from reglet.formats.labels import PAGE_REGIONS, PAGE_STYLE_FLAGS, TEXT_ROLES
from reglet.formats.markup import XML_DECLARATION, Canvas, Ids, escape, fraction, provenance_of, spelled
from reglet.formats.metadata import quality_as_items
from reglet.formats.page_layers import LAYER_ATTRIBUTES, spell_alternatives
from reglet.page import Author, Line, OrderGroup, Page, Points, Region, RegionKind, Word
from reglet.text.languages import language_name, language_tag

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_ROOT = (
    f'<PcGts xmlns="{_NAMESPACE}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    f' xsi:schemaLocation="{_NAMESPACE} {_NAMESPACE}/pagecontent.xsd">'
)
_ELEMENT_BY_SUBKIND = {kinds: name for name, kinds in PAGE_REGIONS.items()}
_ELEMENT_BY_KIND = {kind: name for name, (kind, _) in reversed(PAGE_REGIONS.items())}
_TYPES = {
    "TextRegion": TEXT_ROLES,
    "ChartRegion": ("bar", "line", "pie", "scatter", "surface", "other"),
    "GraphicRegion": (
        *("logo", "letterhead", "decoration", "frame", "handwritten-annotation", "stamp", "signature"),
        *("barcode", "paper-grow", "punch-hole", "other"),
    ),
}
_DIRECTIONS = ("left-to-right", "right-to-left", "top-to-bottom", "bottom-to-top")
_ILLEGIBLE = ' comments="illegible"'
_THOUSANDTHS = [f"{step / 1000:g}" for step in range(1001)]


#: By a line's ID: the line, its place in its region, and its markup.
WrittenLines = dict[str, tuple[Line, int, str]]


def write_page_xml(page: Page, written: WrittenLines | None = None) -> bytes:
    """`written` spares the work on lines that an earlier call wrote, if lines are replaced, never changed."""
    return _PageWriter(page, {} if written is None else written).write()


class _PageWriter:
    def __init__(self, page: Page, written: WrittenLines) -> None:
        self.page, self.written = page, written
        self.canvas = Canvas(page)
        self.ids = Ids()
        self.out: list[str] = []
        self.written_ids: dict[str, str] = {}
        self.children: defaultdict[str | None, list[Region]] = defaultdict(list)

    def write(self) -> bytes:
        page = self.page
        known = {region.id for region in page.regions}
        for region in page.ordered_regions():
            self.children[region.parent_id if region.parent_id in known else None].append(region)
        for region in self.children.pop(None, ()):
            self._region(region)
        order = self._group(page.order, None)
        resolution = ""
        if page.dpi:
            dpi = f"{page.dpi:g}"
            resolution = f' imageXResolution="{dpi}" imageYResolution="{dpi}" imageResolutionUnit="PPI"'
        parts = [
            XML_DECLARATION,
            _ROOT,
            *_metadata(page),
            f'<Page imageFilename="{escape(page.image_name)}" imageWidth="{self.canvas.width}"'
            f' imageHeight="{self.canvas.height}"{resolution}{_remarks("primaryLanguage", page.language)}>',
            *(["<ReadingOrder>", *order, "</ReadingOrder>"] if order else ()),
            *self.out,
            "</Page>\n</PcGts>\n",
        ]
        return "\n".join(parts).encode()

    def _group(self, group: OrderGroup, index: int | None) -> list[str]:
        """A group's elements, or none if it is empty. `index` is its place in an ordered parent."""
        members: list[list[str]] = []
        for member in group.members:
            place = len(members) if group.ordered else None
            if isinstance(member, OrderGroup):
                if inner := self._group(member, place):
                    members.append(inner)
            elif member in self.written_ids:
                tag = "RegionRef" if place is None else f'RegionRefIndexed index="{place}"'
                members.append([f'<{tag} regionRef="{self.written_ids[member]}"/>'])
        if not members:
            return []
        name = ("OrderedGroup" if group.ordered else "UnorderedGroup") + ("" if index is None else "Indexed")
        position = "" if index is None else f' index="{index}"'
        start = f'<{name} id="{self.ids.claim(group.id or "order")}"{position}>'
        return [start, *(row for member in members for row in member), f"</{name}>"]

    def _region(self, region: Region) -> None:
        out = self.out
        name = _ELEMENT_BY_SUBKIND.get((region.kind, region.subkind)) or _ELEMENT_BY_KIND[region.kind]
        region_id = self.ids.claim(region.id)
        self.written_ids.setdefault(region.id, region_id)
        coords = self._coords(region.outline)
        out.append(f'<{name} id="{region_id}"{_region_attributes(region, name)}>{coords}')
        if region.cell:
            row, column, rows, columns = region.cell
            place = f'rowIndex="{row}" columnIndex="{column}" rowSpan="{rows}" colSpan="{columns}"'
            out.append(f"<Roles><TableCellRole {place}/></Roles>")
        for child in self.children.pop(region.id, ()):
            self._region(child)
        if region.lines:
            # Only a TextRegion may hold lines.
            needs_holder = region.kind is not RegionKind.TEXT
            if needs_holder:
                language = _remarks("primaryLanguage", region.language)
                out.append(f'<TextRegion id="{self.ids.claim(f"{region_id}_text")}"{language}>{coords}')
            for index, line in enumerate(region.lines):
                self._line(line, index)
            text = "\n".join([escape(line.text) for line in region.lines if line.text])
            out.append(f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>")
            if needs_holder:
                out.append("</TextRegion>")
        out.append(f"</{name}>")

    def _line(self, line: Line, index: int) -> None:
        known = self.written.get(line.id)
        if known and known[0] is line and known[1] == index and self.ids.take([line, *line.words]):
            self.out.append(known[2])
            return
        remarks = _remarks("primaryLanguage", line.language, _structure(line.label))
        remarks += _ILLEGIBLE if line.illegible else ""
        start = (
            f'<TextLine id="{self.ids.claim(line.id)}" index="{index}"{remarks}>{self._coords(line.outline)}'
        )
        if len(line.baseline) > 1:
            start += f'<Baseline points="{self.canvas.points(line.baseline)}"/>'
        self.out.append("\n".join([start, *map(self._word, line.words), f"{_layers(line)}</TextLine>"]))
        if self.ids.are_as_asked:
            self.written[line.id] = line, index, self.out[-1]

    def _word(self, word: Word) -> str:
        custom = ""
        if word.character_confidences:
            # A Glyph needs an outline, which recognition does not give.
            figures = spelled(word.character_confidences, _THOUSANDTHS)
            custom = f"confidences {{characters:{' '.join(figures)};}}"
        if word.alternatives:
            custom = f"{custom} {spell_alternatives(word.alternatives)}".lstrip()
        remarks = (_ILLEGIBLE if word.illegible else "") + _remarks("language", word.language, custom)
        content = self._coords(word.outline) + _text(word.text, word.confidence)
        if style := word.style:
            flags = "".join(f' {flag}="true"' for flag in compress(PAGE_STYLE_FLAGS, style[1:]))
            family = style.family and f' fontFamily="{escape(style.family)}"'
            content += f"<TextStyle{family}{flags}/>"
        return f'<Word id="{self.ids.claim(word.id)}"{remarks}>{content}</Word>'

    def _coords(self, outline: Points) -> str:
        return f'<Coords points="{self.canvas.points(outline) if len(outline) > 1 else "0,0 0,0"}"/>'


def _layers(line: Line) -> str:
    if line.author is None:
        return _text(line.text, line.confidence)
    if line.author is Author.MACHINE:
        return _text(line.text, line.confidence, LAYER_ATTRIBUTES[Author.MACHINE])
    human = _text(line.text, None, LAYER_ATTRIBUTES[line.author])
    if line.machine_text is None:
        return human
    return human + _text(line.machine_text, line.confidence, LAYER_ATTRIBUTES[Author.MACHINE])


def _text(text: str, confidence: float | None, layer: str = "") -> str:
    conf = "" if confidence is None else f' conf="{fraction(confidence):.4f}"'
    return f"<TextEquiv{layer}{conf}><Unicode>{escape(text)}</Unicode></TextEquiv>"


def _remarks(attribute: str, language: str | None, custom: str = "") -> str:
    """The language under this attribute's name, and the entries of `custom`."""
    stated = ""
    if language:
        stated, exact = _language(attribute, language)
        if exact:
            custom = f"{custom} {exact}".lstrip()
    return f'{stated} custom="{custom}"' if custom else stated


@lru_cache(maxsize=256)
def _language(attribute: str, tag: str) -> tuple[str, str]:
    """PAGE's list has no Ancient Greek and no Swiss German, so their tags go into `custom` as well."""
    name = language_name(tag)
    return f' {attribute}="{name}"', "" if language_tag(name) == tag else f"language {{tag:{escape(tag)};}}"


def _structure(label: str | None) -> str:
    if not label:
        return ""
    safe = re.sub(r"[;{}\\]", lambda sign: f"\\u{ord(sign[0]):04x}", label)
    return f"structure {{type:{escape(safe)};}}"


def _region_attributes(region: Region, element: str) -> str:
    is_type = region.role in _TYPES.get(element, ()) or element == "CustomRegion"
    attributes = f' type="{escape(region.role)}"' if region.role and is_type else ""
    label = _structure(region.label or (None if is_type else region.role))
    attributes += _remarks("primaryLanguage", region.language if element == "TextRegion" else None, label)
    if region.illegible:
        attributes += _ILLEGIBLE
    if region.orientation and element not in ("NoiseRegion", "UnknownRegion", "CustomRegion"):
        attributes += f' orientation="{region.orientation:g}"'
    if element == "TextRegion":
        if region.reading_orientation:
            attributes += f' readingOrientation="{region.reading_orientation:g}"'
        if region.reading_direction in _DIRECTIONS:
            attributes += f' readingDirection="{region.reading_direction}"'
    return attributes


def _metadata(page: Page) -> list[str]:
    source = provenance_of(page)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    rows = [
        f"<Metadata>\n<Creator>{escape(f'{source.software} {source.version}'.strip())}</Creator>",
        f"<Created>{now}</Created>\n<LastChange>{now}</LastChange>",
        f'<MetadataItem type="processingStep" name="recognition" value="{escape(source.software)}">',
    ]
    groups = {"software": {"version": source.version}, "models": source.models, "settings": source.settings}
    rows += [
        f'<Labels comments="{name}">{_labels(group)}</Labels>' for name, group in groups.items() if group
    ]
    rows.append("</MetadataItem>")
    for name, value in quality_as_items(page.quality):
        rows.append(f'<MetadataItem type="other" name="{name}" value="{value}"/>')
    for notice in page.notices:
        about = {"code": notice.code} | ({"element": notice.element_id} if notice.element_id else {})
        start = f'<MetadataItem type="other" name="notice" value="{escape(notice.message)}">'
        rows.append(f"{start}<Labels>{_labels(about)}</Labels></MetadataItem>")
    return [*rows, "</Metadata>"]


def _labels(values: dict[str, str]) -> str:
    return "".join(
        [f'<Label type="{escape(key)}" value="{escape(value)}"/>' for key, value in values.items()]
    )
