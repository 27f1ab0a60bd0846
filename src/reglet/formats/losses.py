"""What a conversion drops: details that Reglet does not read, and those that the target cannot hold."""

from reglet.formats.builder import Element, local_name
from reglet.formats.markup import Ids, spaced_words
from reglet.formats.metadata import QUALITY_NAMES
from reglet.formats.page_layers import author_of
from reglet.formats.source import Source
from reglet.page import Line, OrderGroup, Page, Region, RegionKind, Word

_UNREAD_ELEMENTS = {
    "character outlines": "Glyph charParams",
    "fonts and styles": "ParagraphStyle formatting em strong b i",
    "alternative readings": "ALTERNATIVE Variant charRecVariants wordRecVariants",
    "page borders and margins": "Border TopMargin LeftMargin RightMargin BottomMargin",
    "references to derived images": "AlternativeImage",
    "layers and relations": "Layers Relations",
    "named entities": "NamedEntityTag",
    "user-defined metadata": "UserDefined TranskribusMetadata",
}
_UNREAD_ATTRIBUTES = {
    "secondary languages": "secondaryLanguage OTHERLANGS",
    "font sizes and colours": "fontSize xHeight textColour textColourRgb FONTSIZE FONTCOLOR",
}
_STEPS = ("MetadataItem", "Processing", "OCRProcessing")


def unread_details(source: Source) -> list[str]:
    if source.format == "txt":
        return []
    if source.format == "vision":
        return ["character outlines and secondary languages, where given"]
    names: set[str] = set()
    attributes: set[str] = set()
    steps, previous = 0, ""
    for element in source.content.iter("{*}*"):
        name = local_name(element)
        names.add(name)
        attributes.update(element.keys())
        steps += name in _STEPS and element.get("name") not in ("notice", *QUALITY_NAMES.values())
        # In document order, a second transcription directly follows the first one's text.
        if name == "TextEquiv" and previous == "Unicode" and _follows_own_kind(element):
            names.add("ALTERNATIVE")
        previous = name
    # Styles are kept on words alone.
    if "TextStyle" in names and names.isdisjoint(("Word", "String")):
        names.add("ParagraphStyle")
    details = [detail for detail, signs in _UNREAD_ELEMENTS.items() if names.intersection(signs.split())]
    details += [
        detail for detail, signs in _UNREAD_ATTRIBUTES.items() if attributes.intersection(signs.split())
    ]
    return details + (["earlier processing steps"] if steps > 1 else [])


def _follows_own_kind(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag == element.tag and not _are_layers(before, element)


def _are_layers(first: Element, second: Element) -> bool:
    """A person's text and the machine's beneath it are both read."""
    equivs = {first.get("index"): first, second.get("index"): second}
    if equivs.keys() != {"0", "1"} or next(first.iterancestors("{*}Word"), None) is not None:
        return False
    texts = {index: equiv.findtext("{*}Unicode") or "" for index, equiv in equivs.items()}
    return author_of(equivs, texts) is not None


def unwritable_details(page: Page, target: str) -> list[str]:
    """What the page has and the target format cannot hold."""
    regions, lines = page.regions, page.lines
    words = [word for line in lines for word in line.words]
    elements: list[Region | Line | Word] = [*regions, *lines, *words]
    ids = Ids()
    details = {
        "coordinates and IDs": ("txt", any(element.outline for element in elements)),
        "baselines and outlines of words": ("tei", any(line.baseline or line.words for line in lines)),
        "region types": ("txt", any(r.role or r.kind is not RegionKind.TEXT for r in regions)),
        "confidences": ("txt tei", any(w.confidence is not None or w.character_confidences for w in words)),
        "line confidences": (
            "txt alto tei",
            any(line.confidence is not None and (line.words or target != "alto") for line in lines),
        ),
        "character confidences finer than ten steps": (
            "alto",
            any(abs(9 * c - round(9 * c)) > 0.01 for word in words for c in word.character_confidences),
        ),
        "reading-order groups": ("txt alto hocr tei", _has_groups(page.order)),
        "table rows and columns": ("txt alto hocr", any(region.cell for region in regions)),
        "reading directions": (
            "alto",
            any(r.reading_direction not in (None, "left-to-right") or r.reading_orientation for r in regions),
        ),
        "nesting of regions": ("hocr", any(region.parent_id for region in regions)),
        "labels and finer region types": (
            "hocr",
            any(region.label or region.subkind for region in regions) or any(line.label for line in lines),
        ),
        "orientations": ("hocr", any(region.orientation or region.reading_orientation for region in regions)),
        "bends in baselines": ("hocr", any(len(line.baseline) > 2 for line in lines)),
        "languages": ("txt", bool(page.language) or any(element.language for element in elements)),
        "which lines a person has checked": ("txt alto hocr tei", any(line.author for line in lines)),
        "the machine's text beneath a person's": (
            "txt alto hocr tei",
            any(line.machine_text for line in lines),
        ),
        "words' styles": ("txt hocr", any(word.style for word in words)),
        "marks of illegibility": ("txt hocr", any(element.illegible for element in elements)),
        "whole forms of hyphenated words": ("txt page hocr", any(word.whole_word for word in words)),
        "words that are empty, unspaced or at odds with their line": (
            "alto hocr",
            any(len(spaced_words(line)) != len(line.words) for line in lines),
        ),
        "IDs that XML forbids (they are respelled)": (
            "page alto hocr",
            any(ids.claim(element.id) != element.id for element in elements),
        ),
    }
    return [detail for detail, (targets, present) in details.items() if present and target in targets.split()]


def _has_groups(group: OrderGroup) -> bool:
    return not group.ordered or any(isinstance(member, OrderGroup) for member in group.members)
