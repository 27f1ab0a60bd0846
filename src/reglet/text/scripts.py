"""The three alphabets that share many letter shapes."""

from unicodedata import name

SCRIPTS = ("LATIN", "GREEK", "CYRILLIC")


def script_of(grapheme: str) -> str:
    """One of `SCRIPTS`, or "" for any other character."""
    script = name(grapheme[0], "").partition(" ")[0]
    return script if script in SCRIPTS else ""
