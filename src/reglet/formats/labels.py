"""What the zone labels of SegmOnto, eScriptorium, Transkribus and ALTO producers mean in PAGE's words."""

import re
from functools import lru_cache
from typing import NamedTuple

from reglet.page import Region, RegionKind

#: Each format's names for the flags of a `TextStyle`. ALTO has none for letter-spacing.
PAGE_STYLE_FLAGS = ("bold", "italic", "smallCaps", "letterSpaced")
ALTO_STYLE_FLAGS = ("bold", "italics", "smallcaps")

#: The types that the PAGE schema allows on a TextRegion.
TEXT_ROLES = (
    *("paragraph", "heading", "caption", "header", "footer", "page-number", "drop-capital", "credit"),
    *("floating", "signature-mark", "catch-word", "marginalia", "footnote", "footnote-continued"),
    *("endnote", "TOC-entry", "list-label", "other"),
)
#: PAGE's region elements, as kind and subkind. The first of each kind is written when there is no subkind.
PAGE_REGIONS: dict[str, tuple[RegionKind, str | None]] = {
    "TextRegion": (RegionKind.TEXT, None),
    "TableRegion": (RegionKind.TABLE, None),
    "SeparatorRegion": (RegionKind.SEPARATOR, None),
    "ImageRegion": (RegionKind.PICTURE, "image"),
    "GraphicRegion": (RegionKind.PICTURE, "graphic"),
    "LineDrawingRegion": (RegionKind.PICTURE, "line-drawing"),
    "ChartRegion": (RegionKind.PICTURE, "chart"),
    "MapRegion": (RegionKind.PICTURE, "map"),
    "UnknownRegion": (RegionKind.OTHER, "unknown"),
    "MathsRegion": (RegionKind.OTHER, "maths"),
    "ChemRegion": (RegionKind.OTHER, "chem"),
    "MusicRegion": (RegionKind.OTHER, "music"),
    "AdvertRegion": (RegionKind.OTHER, "advert"),
    "NoiseRegion": (RegionKind.OTHER, "noise"),
    "CustomRegion": (RegionKind.OTHER, "custom"),
}


class Meaning(NamedTuple):
    kind: RegionKind
    subkind: str | None = None
    role: str | None = None


def _key(label: str) -> str:
    return re.sub(r"zone|[\W\d_]", "", label.lower())


_TEXT_LABELS = {
    "paragraph": "main body",
    "heading": "title titlepage headline subheading mainhead",
    "header": "runningtitle runninghead",
    "page-number": "numbering pagination",
    "drop-capital": "dropcap initial initiale initiales lettrine",
    "signature-mark": "quiremarks signature signatures",
    "catch-word": "quiremarkscatchword quiremarkscatchwords",
    "marginalia": "margintext margin marginnote notesmarginales",
    "caption": "graphichead figurehead tablehead",
    "footnote": "footnotes margintextfootnote",
}
_OTHER_LABELS = {
    Meaning(RegionKind.PICTURE): "picture graphic figure illustration photo",
    Meaning(RegionKind.PICTURE, "graphic", "decoration"): "decoration ornament graphicdecoration",
    Meaning(RegionKind.TABLE): "table",
    Meaning(RegionKind.SEPARATOR): "separator",
    Meaning(RegionKind.OTHER, "custom", "stamp"): "stamp seal",
    Meaning(RegionKind.OTHER, "custom", "barcode"): "barcode",
    Meaning(RegionKind.OTHER, "noise"): "damage digitizationartefact digitisationartefact",
    Meaning(RegionKind.OTHER, "advert"): "advertisement",
    Meaning(RegionKind.OTHER, "maths"): "formula math",
}
_MEANINGS = {
    # SegmOnto's CustomZone says nothing about its content, and usually holds text.
    **{_key(sub): Meaning(kind, sub) for kind, sub in PAGE_REGIONS.values() if sub and sub != "custom"},
    **{_key(role): Meaning(RegionKind.TEXT, None, role) for role in TEXT_ROLES},
    **{
        label: Meaning(RegionKind.TEXT, None, role)
        for role, labels in _TEXT_LABELS.items()
        for label in labels.split()
    },
    **{label: meaning for meaning, labels in _OTHER_LABELS.items() for label in labels.split()},
}


@lru_cache(maxsize=1024)
def meaning_of(label: str) -> Meaning | None:
    """Look a label up with its subtype ("MainZone-Head#1"), then without."""
    parts = re.split("[:-]", label, maxsplit=2)
    keys = (_key(label), _key("".join(parts[:2])), _key(parts[0]))
    return next((_MEANINGS[key] for key in keys if key in _MEANINGS), None)


def apply_label(region: Region, label: str) -> None:
    """Give a region what its label says. A label never turns a picture or table back into text."""
    if marks_illegible(label):
        region.illegible = True
    meaning = meaning_of(label)
    if meaning and region.kind in (RegionKind.TEXT, meaning.kind):
        region.kind = meaning.kind
        region.subkind = region.subkind or meaning.subkind
        region.role = region.role or meaning.role


def marks_illegible(remark: str | None) -> bool:
    folded = remark.lower() if remark else ""
    return "illegible" in folded or "illisible" in folded or "unleserlich" in folded
