"""ALTO 1 to 4, in any namespace and unit."""

from statistics import fmean

from reglet.formats.alto_order import chained, stated_order
from reglet.formats.alto_shapes import outline_of, set_baseline
from reglet.formats.builder import (
    Element,
    PageBuilder,
    clean,
    enclosing,
    local_name,
    namespace_prefix,
    per_grapheme,
)
from reglet.formats.labels import ALTO_STYLE_FLAGS, apply_label, marks_illegible, meaning_of
from reglet.formats.metadata import notices_from_text, settings_from_json
from reglet.formats.region_order import settle_order
from reglet.page import (
    Box,
    Line,
    OrderGroup,
    Page,
    Provenance,
    Quality,
    Region,
    RegionKind,
    TextStyle,
    Word,
)
from reglet.text.hyphens import HYPHENS
from reglet.text.languages import language_tag, main_language

_BLOCKS = {
    "TextBlock": RegionKind.TEXT,
    "Illustration": RegionKind.PICTURE,
    "GraphicalElement": RegionKind.SEPARATOR,
}
# CC runs from 0 (sure) to 9 (unsure).
_CHARACTER_CONFIDENCE = {str(digit): 1 - digit / 9 for digit in range(10)}
_DIRECTIONS = {"ltr": "left-to-right", "rtl": "right-to-left", "ttb": "top-to-bottom", "btt": "bottom-to-top"}


def read_alto(root: Element, words: bool) -> list[Page]:
    tags = {tag.get("ID", ""): tag for tag in root.iterfind("{*}Tags/*")}
    pages = root.findall("{*}Layout/{*}Page")
    return [_AltoReader(root, page, tags, words).read(is_alone=len(pages) == 1) for page in pages]


class _AltoReader:
    def __init__(self, root: Element, page: Element, tags: dict[str, Element], words: bool) -> None:
        self.root, self.element, self.tags, self.with_words = root, page, tags, words
        self.builder = PageBuilder(page.get("WIDTH"), page.get("HEIGHT"))
        ns = namespace_prefix(page)
        self.line_tag, self.string_tag, self.hyphen_tag = ns + "TextLine", ns + "String", ns + "HYP"
        self.styles = {style.get("ID"): style for style in root.iterfind("{*}Styles/{*}TextStyle")}
        self.next_block: dict[str, str] = {}

    def read(self, is_alone: bool) -> Page:
        self._description()
        in_file_order = OrderGroup(self._blocks_in(self.element, None))
        stated = self.root.find("{*}ReadingOrder")
        if stated is not None:
            settle_order(self.builder, stated_order(stated, self.element, is_alone))
        else:
            self.builder.page.order = chained(in_file_order, self.next_block)
        page = self.builder.finish()
        # A page has had a language of its own only since version 4.4.
        page.language = language_tag(self.element.get("LANG")) or main_language(page)
        # Other producers mean characters by it, or confidences.
        if page.provenance and page.provenance.software == "Reglet":
            accuracy = self.builder.confidence(self.element.get("ACCURACY"), "page", 100)
            page.quality = None if accuracy is None else Quality(round(accuracy, 4), True)
        return page

    def _description(self) -> None:
        page = self.builder.page
        description = self.root.find("{*}Description")
        if description is None:
            return
        page.image_name = (description.findtext("{*}sourceImageInformation/{*}fileName") or "").strip()
        unit = (description.findtext("{*}MeasurementUnit") or "").strip().lower() or "pixel"
        if unit in ("pixel", "mm10", "inch1200"):
            page.unit = unit
        else:
            self.builder.flag("unknown-unit", unit)
        remarks = [step.text or "" for step in description.iter("{*}processingStepDescription")]
        page.notices += notices_from_text(remarks)
        for step in description.iter("{*}ocrProcessingStep", "{*}Processing"):
            if software := clean(step.findtext("{*}processingSoftware/{*}softwareName") or ""):
                version = clean(step.findtext("{*}processingSoftware/{*}softwareVersion") or "")
                models, settings = settings_from_json(step.findtext("{*}processingStepSettings") or "")
                page.provenance = Provenance(software, version, models, settings)

    def _blocks_in(self, element: Element, parent_id: str | None) -> list[str | OrderGroup]:
        """Read the blocks under an element, and return those that belong in the reading order."""
        members: list[str | OrderGroup] = []
        for child in element:
            name = local_name(child)
            if name in _BLOCKS:
                region = self._region(child, _BLOCKS[name], parent_id)
                if region.lines or region.kind is RegionKind.TEXT:
                    members.append(region.id)
            elif name != "ComposedBlock":
                members += self._blocks_in(child, parent_id)
            elif self._is_region(child):
                region = self._region(child, RegionKind.TEXT, parent_id)
                if inner := self._blocks_in(child, region.id):
                    members.append(OrderGroup([region.id, *inner]))
            elif inner := self._blocks_in(child, parent_id):
                members.append(OrderGroup(inner, id=child.get("ID")))
        return members

    def _is_region(self, composed_block: Element) -> bool:
        """Tables, pictures and adverts are regions. Other composed blocks only group their members."""
        meanings = map(meaning_of, self._labels(composed_block))
        return any(meaning and meaning.kind is not RegionKind.TEXT for meaning in meanings)

    def _tags(self, element: Element) -> list[Element]:
        return [self.tags[tag] for tag in element.get("TAGREFS", "").split() if tag in self.tags]

    def _labels(self, element: Element) -> list[str]:
        labels = [element.get("TYPE"), *(tag.get("LABEL") for tag in self._tags(element))]
        return [label for label in labels if label]

    def _own_label(self, element: Element) -> str | None:
        """The producer's label. The tags that Reglet derives from kind, role and legibility are none."""
        tags = (tag for tag in self._tags(element) if tag.get("TYPE") != "derived")
        return next((tag.get("LABEL") for tag in tags), None) or None

    def _region(self, element: Element, kind: RegionKind, parent_id: str | None) -> Region:
        region_id = self.builder.claim_id(element.get("ID"), "rg")
        lines = [self._line(line) for line in element.iterchildren(self.line_tag)]
        outline = outline_of(self.builder, element, region_id) or enclosing(line.outline for line in lines)
        region = Region(region_id, outline, kind, lines=lines, parent_id=parent_id)
        for label in self._labels(element):
            apply_label(region, label)
        region.label = self._own_label(element)
        region.language = language_tag(element.get("LANG") or element.get("language"))
        # ALTO gives the content's anticlockwise rotation, which the same clockwise turn undoes.
        region.orientation = self.builder.number(element.get("ROTATION"), region_id) or 0.0
        if direction := element.get("BASEDIRECTION"):
            region.reading_direction = _DIRECTIONS.get(direction)
        if successor := element.get("IDNEXT"):
            self.next_block[region_id] = successor
        self.builder.page.regions.append(region)
        return region

    def _line(self, element: Element) -> Line:
        line_id = self.builder.claim_id(element.get("ID"), "ln")
        line = Line(
            line_id, outline_of(self.builder, element, line_id), language=language_tag(element.get("LANG"))
        )
        if element.get("TAGREFS"):
            line.label = self._own_label(element)
            line.illegible = any(map(marks_illegible, self._labels(element)))
        if baseline := element.get("BASELINE"):
            set_baseline(self.builder, line, baseline)
        strings = list(element.iterchildren(self.string_tag))
        contents = [string.get("CONTENT") or _glyph_text(string) for string in strings]
        line.text = clean(" ".join([content for content in map(str.strip, contents) if content]))
        hyphen = next(element.iterchildren(self.hyphen_tag), None)
        sign = "" if hyphen is None else _hyphen_sign(hyphen, line.text)
        if len(strings) == 1 and " " in line.text:
            # eScriptorium and Transkribus put a whole line into one String.
            line.confidence = self.builder.confidence(strings[0].get("WC"), line_id)
            line.language = line.language or language_tag(strings[0].get("LANG"))
        elif self.with_words:
            pairs = zip(strings, contents, strict=True)
            line.words = [self._word(string, content) for string, content in pairs if content.strip()]
            if sign and line.words and hyphen is not None:
                self._append_hyphen(line.words[-1], sign, hyphen, strings[-1].get("CC", ""))
        line.text += sign
        return line

    def _style(self, string: Element) -> TextStyle | None:
        """The nearest text style that a word or its ancestors refer to, with the word's own additions."""
        ids = (
            name
            for element in (string, *string.iterancestors())
            for name in element.get("STYLEREFS", "").split()
        )
        stated = next((self.styles[name] for name in ids if name in self.styles), string)
        flags = f"{stated.get('FONTSTYLE', '')} {string.get('STYLE', '')}".split()
        family = stated.get("FONTFAMILY", "").strip()
        bare = family.removesuffix("letter-spaced").strip()
        style = TextStyle(bare, *(flag in flags for flag in ALTO_STYLE_FLAGS))._replace(
            letter_spaced=bare != family
        )
        return style if any(style) else None

    def _word(self, string: Element, content: str) -> Word:
        get = string.get
        word_id = self.builder.claim_id(get("ID"), "wd")
        confidence = self.builder.confidence(get("WC"), word_id)
        word = Word(word_id, outline_of(self.builder, string, word_id), clean(content), confidence)
        word.style = self._style(string) if self.styles or get("STYLE") else None
        word.language = language_tag(get("LANG"))
        if len(string) and (glyphs := string.findall("{*}Glyph[@GC]")):
            values = self.builder.confidences([glyph.get("GC", "") for glyph in glyphs], word_id)
            word.character_confidences = per_grapheme(content, values)
        if not word.character_confidences and (digits := get("CC")):
            values = _character_confidences(digits)
            # The figure for a line's final hyphen may be listed with the word before it.
            if len(values) == len(content) + 1 and get("SUBS_TYPE") == "HypPart1":
                values.pop()
            word.character_confidences = per_grapheme(content, values)
            if not word.character_confidences:
                self.builder.flag("confidence-count", word_id)
        if get("SUBS_TYPE") in ("HypPart1", "HypPart2"):
            word.whole_word = clean(get("SUBS_CONTENT", "")) or None
        if get("TAGREFS"):
            word.illegible = any(map(marks_illegible, self._labels(string)))
        return word

    def _append_hyphen(self, word: Word, sign: str, hyphen: Element, digits: str) -> None:
        if known := word.character_confidences:
            listed = _character_confidences(digits)
            word.character_confidences += (listed[-1] if len(listed) > len(word.text) else fmean(known),)
        word.text += sign
        span = self.builder.whole_numbers((hyphen.get("HPOS"), hyphen.get("WIDTH")), word.id)
        if span and word.outline and (box := Box.around(word.outline)).corners == word.outline:
            word.outline = self.builder.box(box.left, box.top, max(box.right, sum(span)), box.bottom, word.id)


def _glyph_text(string: Element) -> str:
    return "".join(glyph.get("CONTENT", "") for glyph in string.iterchildren("{*}Glyph"))


def _hyphen_sign(hyphen: Element, text: str) -> str:
    """The printed sign that a HYP stands for, unless the String before it already ends in one."""
    if text[-1:] in HYPHENS:
        return ""
    sign = clean(hyphen.get("CONTENT", ""))
    # Producers also write an invisible soft hyphen, a character's number, or nothing.
    return sign if len(sign) == 1 and sign != "\u00ad" else "-"


def _character_confidences(digits: str) -> list[float]:
    try:
        return [_CHARACTER_CONFIDENCE[digit] for digit in digits if digit not in " ,"]
    except KeyError:
        return []
