"""Cutting text into words."""

import regex


def _classes(*names: str) -> str:
    return "".join(rf"\p{{Word_Break={name}}}" for name in names)


# The rules of Unicode UAX 29. Private-use characters count as letters, since they are mostly ligatures.
_MARKS = _classes("Extend", "Format", "ZWJ")
_LETTERS = _classes("ALetter", "Hebrew_Letter") + r"\p{Co}"
_HEBREW, _DIGITS, _KANA, _JOINERS = map(_classes, ("Hebrew_Letter", "Numeric", "Katakana", "ExtendNumLet"))
_IN_WORD = _classes("MidLetter", "MidNumLet", "Single_Quote")
_IN_NUMBER = _classes("MidNum", "MidNumLet", "Single_Quote")
_RUN = f"[{_LETTERS}{_DIGITS}{_JOINERS}][{_LETTERS}{_DIGITS}{_JOINERS}{_MARKS}]*+"
_LINK = "|".join(
    f"(?=[{link}])(?<=[{side}][{_MARKS}]*).[{_MARKS}]*+(?=[{side}])"
    for side, link in ((_LETTERS, _IN_WORD), (_DIGITS, _IN_NUMBER), (_HEBREW, '"'))
)
_GERESH = f"(?=')(?<=[{_HEBREW}][{_MARKS}]*)'[{_MARKS}]*+"
_TOKEN = regex.compile(
    rf"{_RUN}(?:(?:{_LINK}){_RUN})*+(?:{_GERESH})?|[{_KANA}][{_KANA}{_MARKS}]*+|\S[{_MARKS}]*+"
)
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{N}\p{Co}]")
_PRIMA_WORD = regex.compile(r"""[^ \t\r\n,;.?!"'()\[\]]+""")


def tokens(text: str) -> list[str]:
    """Words and punctuation marks, cut at Unicode word boundaries."""
    found: list[str] = []
    for piece in text.split():
        if piece.isascii() and piece.isalnum():
            found.append(piece)
        else:
            found += _TOKEN.findall(piece)
    return found


def is_word(token: str) -> bool:
    return token.isalnum() or _WORD_CHARACTER.search(token) is not None


def words(text: str) -> list[str]:
    """The tokens that hold a letter or a digit."""
    return list(filter(is_word, tokens(text)))


def prima_words(text: str) -> list[str]:
    """Words as PRImA's TextEval cuts them: hyphens and slashes stay, and may be words of their own."""
    return [word for piece in _PRIMA_WORD.findall(text) if (word := piece.strip(":"))]
