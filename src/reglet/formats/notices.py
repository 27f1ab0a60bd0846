"""The repairs and doubts that reading and checking a file can raise."""

from collections.abc import Sequence

from reglet.page import Notice
from reglet.text.wording import some_of

_MESSAGES = {
    "bad-number": "Malformed numbers were ignored",
    "bad-confidence": "Confidences outside their range were ignored",
    "confidence-count": "Character confidences that do not match the number of characters were ignored",
    "duplicate-id": "Repeated IDs were numbered",
    "off-page": "Coordinates beyond the page were clipped",
    "one-point-outline": "Outlines of a single point were ignored",
    "two-point-outline": "Outlines of two points were read as rectangles",
    "zero-length-baseline": "Baselines without length were ignored",
    "self-intersection": "Outlines cross themselves, and are repaired when used",
    "self-touching": "Outlines touch themselves, and are repaired when used",
    "flat-outline": "Outlines enclose no area",
    "dead-order-reference": "The reading order names regions that do not exist",
    "repeated-order-reference": "The reading order names regions more than once; the first place counts",
    "not-in-order": "Text regions that the reading order omits are read last",
    "lines-reordered": "Lines that were listed out of order were sorted",
    "text-conflict": "Text differs between region, line and word level; that of the lines is used",
    "text-from-alternative": "The preferred transcription is empty, so the next alternative is used",
    "unknown-unit": "An unknown unit of measurement was read as pixels",
    "missing-text": "Lines or text regions have no text",
    "missing-outline": "Regions or lines have no outline",
    "line-outside-region": "Lines lie mostly outside their region",
    "unusual-space": "Text holds tabs, no-break or zero-width spaces, which count as other characters",
    "bad-character": "Text holds control or replacement characters",
}
_IDS_SHOWN = 8


def summarise(code: str, element_ids: Sequence[str]) -> Notice:
    """One notice for all the elements that share a flaw."""
    ids = list(dict.fromkeys(element_ids))
    return Notice(code, f"{_MESSAGES[code]}: {some_of(ids, _IDS_SHOWN)}.", ids[0].partition(" (")[0])
