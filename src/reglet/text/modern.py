"""A page in today's letter forms, with its broken words whole. The spelling stays."""

import math
from unicodedata import normalize

from reglet.page import Line, Page, Word
from reglet.text.graphemes import graphemes
from reglet.text.hyphens import broken_lines, join_halves

# Each form has one modern grapheme, so confidences keep their places. U+0364 is the superscript e.
_FORMS = str.maketrans({"ſ": "s", "ꝛ": "r", "\u0364": "\u0308", "⸗": "-"})


def modernise(page: Page) -> None:
    """Change the words in place. A broken word goes to its first line, unless that empties the next."""
    lines = [line for line in page.lines if line.words]
    for line in lines:
        for word in line.words:
            word.text = normalize("NFC", word.text.translate(_FORMS))
        _respell(line)
    # From the end, so that a word over three lines gathers on one.
    for line, next_line in reversed(list(broken_lines(page))):
        if line.words and len(next_line.words) > 1:
            _join(line.words[-1], next_line.words.pop(0), line.words[-1])
        elif len(line.words) > 1 and next_line.words:
            _join(line.words.pop(), next_line.words[0], next_line.words[0])
    for line in lines:
        _respell(line)


def _join(first: Word, second: Word, whole: Word) -> None:
    """`whole` is the half that stays, with its box."""
    text = join_halves(first.text, second.text)
    if first.character_confidences and second.character_confidences:
        kept = len(graphemes(text)) - len(second.character_confidences)
        whole.character_confidences = first.character_confidences[:kept] + second.character_confidences
        whole.confidence = math.prod(whole.character_confidences)
    else:
        known = [half.confidence for half in (first, second) if half.confidence is not None]
        whole.confidence, whole.character_confidences = min(known, default=None), ()
    whole.text = text


def _respell(line: Line) -> None:
    line.text = " ".join(word.text for word in line.words)
