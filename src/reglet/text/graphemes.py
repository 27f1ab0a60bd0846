"""Characters as a reader counts them: extended grapheme clusters (Unicode UAX 29)."""

import re
from functools import cache

# Each of these is a cluster by itself: Latin, Greek and Cyrillic letters, punctuation, private use.
_ALONE = (
    "\x20-\x7e\xa0-\xac\xae-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u202f-\u205f"
    "\u2e00-\u2e7f\ua720-\ua7ff\ue000-\uf8ff\ufb00-\ufb06"
)


def graphemes(text: str) -> list[str]:
    if text.isascii() and "\r" not in text:
        return list(text)
    may_combine, accented = _common_patterns()
    if not may_combine.search(text):
        return list(text)
    clusters = accented.findall(text)
    return clusters if "" not in clusters else _cluster_pattern().findall(text)


@cache
def _common_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """They take milliseconds to compile, so not on import. The second gives "" for what it does not know."""
    return re.compile(f"[^\n\t{_ALONE}]"), re.compile(f"([{_ALONE}][\u0300-\u036f]*|\n)|.")


@cache
def _cluster_pattern() -> re.Pattern[str]:
    import regex  # Slow to import, and most text never needs it.

    return regex.compile(r"\X")  # type: ignore[return-value]
