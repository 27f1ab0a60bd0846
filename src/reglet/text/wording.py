"""Small phrases that messages and reports share."""

import re
from collections.abc import Sequence

_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_of(names: Sequence[str], shown: int = 3) -> str:
    """The first names, and how many more there are."""
    return ", ".join(names[:shown]) + f" and {len(names) - shown:,} more" * (len(names) > shown)


def printable(text: object) -> str:
    """Users' text without the control characters that would steer a terminal or break a document."""
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], str(text))
