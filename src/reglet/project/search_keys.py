"""Text as it is searched: without case, accents, punctuation and letter forms, and without u/v and i/j.

Each word's key is followed by a sign that says how it meets the next.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import regex

from reglet.page import Line, Page
from reglet.text.hyphens import HYPHENS, continues
from reglet.text.keys import keys_of

#: Two words, ...
SPACE = " "
#: ... one or two, as at a hyphen within a line or at a line's end (early printers often set no hyphen), ...
MAYBE = "/"
#: ... halves of one word, ...
BROKEN = "-"
#: ... and the end of a text, which no phrase crosses.
END = "|"
SIGNS = SPACE + MAYBE + BROKEN + END

WORD = regex.compile(r"[\p{L}\p{N}\p{Co}][\p{L}\p{M}\p{N}\p{Co}]*")
_NO_SIGNS = str.maketrans("", "", SIGNS)


class Token(NamedTuple):
    start: int
    end: int
    #: With its sign.
    key: str


def tokens(text: str) -> Iterator[Token]:
    for word in WORD.finditer(text):
        is_linked = text[word.end() : word.end() + 1] in HYPHENS
        yield Token(*word.span(), _key(word[0]) + (MAYBE if is_linked else SPACE))


def letters(keys: str) -> str:
    return keys.translate(_NO_SIGNS)


def keyed_lines(page: Page) -> tuple[list[tuple[Line, str]], int]:
    """The lines with their keys, and how many are running text. That comes first, and passes any notes."""
    running: list[Line] = []
    texts = [running]
    for region in page.ordered_regions():
        if region.role in (None, "paragraph", "drop-capital") and region.cell is None:
            running += region.lines
        else:
            texts.append(region.lines)
    keyed = []
    for lines in texts:
        worded = [line for line in lines if _line_keys(line.text)]
        signs = {
            line.id: _sign(line.text, following.text) if following else END
            for line, following in zip_longest(worded, worded[1:])
        }
        keyed += [(line, _line_keys(line.text)[:-1] + signs.get(line.id, "")) for line in lines]
    return keyed, len(running)


def _sign(text: str, following: str) -> str:
    if continues(text, following) and following[0].islower():
        return BROKEN
    return MAYBE if text[-1].isalnum() or text[-1] in HYPHENS or not text[-1].isascii() else SPACE


@lru_cache(maxsize=1 << 14)
def _line_keys(text: str) -> str:
    return "".join([token.key for token in tokens(text)])


@lru_cache(maxsize=1 << 15)
def _key(word: str) -> str:
    return "".join(filter(str.isalnum, keys_of(word))) or "?"
