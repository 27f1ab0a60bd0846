"""Words broken over two lines: the signs that mark them, and when two lines hold one word."""

from collections.abc import Iterator
from itertools import pairwise
from unicodedata import category

from reglet.page import Line, Page

#: Hyphen-minus, hyphen, non-breaking and soft hyphen, the double hyphens of blackletter, and the
#: not sign and equals sign that transcribers type for them. Dashes are no hyphens.
HYPHENS = frozenset("-\u2010\u2011\u00ad⸗⹀¬=")

# "Ein- / und Ausfuhr" holds no broken word. Conjunctions that are also common endings are left out.
_CONJUNCTIONS = frozenset({"und", "vnd", "unnd", "vnnd", "oder", "odder", "sowie", "ſowie", "och", "eller"})
_RUNNING_TEXT = (None, "paragraph")


def split_hyphen(text: str) -> tuple[str, str]:
    """The text without its final hyphen, and that sign. A hyphen counts only directly after a letter."""
    if len(text) > 1 and text[-1] in HYPHENS and _is_letter(text[-2]):
        return text[:-1], text[-1]
    return text, ""


def continues(line: str, next_line: str) -> bool:
    """Whether the last word of `line` and the first word of `next_line` are halves of one word."""
    if not split_hyphen(line)[1] or not next_line or not _is_letter(next_line[0]):
        return False
    return next_line.split(maxsplit=1)[0] not in _CONJUNCTIONS


def join_halves(first: str, second: str) -> str:
    """The whole word. A compound such as "Nord-Amerika" keeps its hyphen."""
    stem, _ = split_hyphen(first)
    is_compound = second[:1].isupper() and not (stem[-1:].isupper() and second.isupper())
    return (first if is_compound else stem) + second


def broken_lines(page: Page) -> Iterator[tuple[Line, Line]]:
    """Each pair of lines that holds the halves of one word, in reading order.

    Running text continues in its next region, past any notes, captions and page furniture between.
    """
    end_of_running_text: Line | None = None
    for region in page.ordered_regions():
        lines = [line for line in region.lines if line.text]
        if not lines:
            continue
        if region.role in _RUNNING_TEXT and region.cell is None:
            # A capital at the top of a region more likely starts something new than ends a compound.
            if end_of_running_text and not lines[0].text[0].isupper():
                lines.insert(0, end_of_running_text)
            end_of_running_text = lines[-1]
        for line, next_line in pairwise(lines):
            if continues(line.text, next_line.text):
                yield line, next_line


def _is_letter(character: str) -> bool:
    # Combining marks and private-use ligatures are parts of words too.
    return character.isalpha() or category(character) in ("Mn", "Mc", "Co")
