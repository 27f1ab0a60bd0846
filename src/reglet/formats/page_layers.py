"""How PAGE keeps a person's text apart from the machine's, and a word's other readings.

As in OCR4all and LAREX, a line's `TextEquiv` of index 0 is the person's and that of index 1 the machine's.
Other tools number their texts in other ways, so an index alone proves nothing.
"""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from reglet.page import Author
from reglet.text.graphemes import graphemes

if TYPE_CHECKING:
    from reglet.formats.builder import Element

_COMMENTS = {
    Author.HUMAN: "transcription",
    Author.MIXED: "transcription to check",
    Author.MACHINE: "recognition",
}
_AUTHORS = {comment: author for author, comment in _COMMENTS.items()}
LAYER_ATTRIBUTES = {
    author: f' index="{int(author is Author.MACHINE)}" comments="{comment}"'
    for author, comment in _COMMENTS.items()
}


def is_transcription(equiv: "Element") -> bool:
    """Whether it says that it is a person's. It then counts even if it is empty."""
    return equiv.get("index") == "0" and equiv.get("comments", "").startswith(_COMMENTS[Author.HUMAN])


def author_of(equivs: "Mapping[str | None, Element]", texts: Mapping[str | None, str]) -> Author | None:
    """For a line's `TextEquiv`s and their texts, both by index."""
    if (first := equivs.get("0")) is None:
        return Author.MACHINE if equivs["1"].get("comments") == _COMMENTS[Author.MACHINE] else None
    if is_transcription(first):
        return _AUTHORS.get(first.get("comments", ""), Author.HUMAN)
    return Author.HUMAN if texts["0"] and len(equivs) > 1 and first.get("conf") is None else None


def spell_alternatives(alternatives: tuple[tuple[str, ...], ...]) -> str:
    """As an entry of `custom`, by the graphemes' places, such as: alternatives {2:c,;}"""
    entries = (
        f"{place}:{','.join(quote(other, safe='') for other in others)};"
        for place, others in enumerate(alternatives)
        if others
    )
    return f"alternatives {{{' '.join(entries)}}}"


def read_alternatives(custom: str, word: str) -> tuple[tuple[str, ...], ...]:
    if "alternatives {" not in custom:
        return ()
    entries = dict(re.findall(r"([0-9]+):([^;]*);", custom.partition("alternatives {")[2].partition("}")[0]))
    stated = (entries.get(str(place)) for place in range(len(graphemes(word))))
    return tuple(() if entry is None else tuple(map(unquote, entry.split(","))) for entry in stated)
