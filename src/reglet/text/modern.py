"""A page in today's letter forms, with its broken words whole. The spelling stays."""

import math
from unicodedata import normalize

from reglet.page import Line, Page
from reglet.text.graphemes import graphemes
from reglet.text.hyphens import broken_lines, join_halves

# Each form has one modern grapheme, so confidences keep their places. U+0364 is the superscript e.
_FORMS = str.maketrans({"ſ": "s", "ꝛ": "r", "\u0364": "\u0308", "⸗": "-"})


def modernise(page: Page) -> None:
    """Change the words of a page in place. A broken word goes to the line on which it begins."""
    lines = [line for line in page.lines if line.words]
    for line in lines:
        for word in line.words:
            word.text = normalize("NFC", word.text.translate(_FORMS))
        _respell(line)
    # From the end, so that a word over three lines gathers on the first.
    for line, next_line in reversed(list(broken_lines(page))):
        if line.words and next_line.words:
            first, second = line.words[-1], next_line.words.pop(0)
            first.text = join_halves(first.text, second.text)
            kept = len(graphemes(first.text)) - len(second.character_confidences)
            first.character_confidences = first.character_confidences[:kept] + second.character_confidences
            first.confidence = math.prod(first.character_confidences)
    for line in lines:
        _respell(line)


def _respell(line: Line) -> None:
    line.text = " ".join(word.text for word in line.words)
