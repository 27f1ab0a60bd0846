"""Characters as a reader counts them: extended grapheme clusters (Unicode UAX 29)."""

import re
from collections.abc import Callable
from functools import cache

# Each of these is a cluster by itself: Latin, Greek and Cyrillic letters, punctuation, private use.
_MAY_COMBINE = (
    "[^\x00-\x0c\x0e-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u205f"
    "\u2e00-\u2e7f\ua720-\ua7ff\ue000-\uf8ff\ufb00-\ufb06]"
)


def graphemes(text: str) -> list[str]:
    if (text.isascii() and "\r" not in text) or not _search_combining()(text):
        return list(text)
    return _cluster_pattern().findall(text)


@cache
def _search_combining() -> Callable[[str], object]:
    return re.compile(_MAY_COMBINE).search  # Takes milliseconds, so not on import.


@cache
def _cluster_pattern() -> re.Pattern[str]:
    import regex  # Slow to import, and most text never needs it.

    return regex.compile(r"\X")  # type: ignore[return-value]
