"""One transcription convention for sources that each follow their own."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from reglet.training.samples import Fold

_MARKS = (
    "\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
    "\u0363\u0364\u0365\u0366\u036c\u033e\u1dd1"
)
_GREEK = "αβγδεζηθικλμνξοπρσςτυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ\u0313\u0314\u0342\u0345"
_CYRILLIC = "абвгдежзиклмнопрстуфхцчшщъыьэюяіѣѳѵ"
_LATIN = "abcdefghijklmnopqrstuvwxyzæœøł"
#: Every character that the shipped recogniser can write, decomposed.
ALPHABET = (
    " 0123456789.,;:!?-—'\"„“”«»()[]/&*†§¶%+=<>|·°£$½¼¾¿¡"
    + (_LATIN + _LATIN.upper() + "ſßꝛ⁊ꝰꝯꝑꝓꝗꝙꝫꝵđ")
    + (_MARKS + _GREEK + _CYRILLIC + _CYRILLIC.upper())
)

_REPLACEMENTS = str.maketrans(
    {
        **dict.fromkeys("⸗¬‐‑\u00ad−", "-"),
        **dict.fromkeys("―‒–", "—"),
        **dict.fromkeys("’‘ʼ′`´᾽᾿‚", "'"),
        **dict(zip("ﬀﬁﬂﬃﬄﬅﬆĳ", ["ff", "fi", "fl", "ffi", "ffl", "ſt", "st", "ij"], strict=True)),
        **dict(zip("ϑϐϕϰϱϲ⁋‟º⁹˒ʒȝ", "θβφκρς¶“°ꝰꝰꝫꝫ", strict=True)),
        **dict(zip("⁰¹²³⁴⁵⁶⁷⁸ʳˢᵉⁱ", "012345678rsei", strict=True)),
        "…": "...",
        "\u0304": "\u0303",
        "\u0305": "\u0303",
        "\ufeff": "",
        # Private-use letters and ligatures of MUFI and IMPACT
        "\uf502": "ch",
        "\ueec4": "ck",
        "\ueec5": "ct",
        "\ueedc": "tz",
        "\uf4f9": "ll",
        "\ueada": "ſt",
        "\ueba1": "ſh",
        "\ueba2": "ſi",
        "\ueba3": "ſl",
        "\ueba5": "ſp",
        "\ueba6": "ſſ",
        "\ueba7": "ſſi",
        "\ue42c": "a\u0364",
        "\ue644": "o\u0364",
        "\ue72b": "u\u0364",
        "\ue8bf": "qꝫ",
        "\uf50d": "q\u0301ꝫ",
        "\uf1ac": "ꝫ",
        "\uf532": "as",
        "\uf533": "is",
        "\uf534": "us",
        "\uf535": "Qu",
        "\uf537": "ta",
        "\uf519": "m\u0303",
        "\ue68b": "q\u0303",
    }
)
_KNOWN = frozenset(ALPHABET)
# A letter of another script that looks the same is a slip of the keyboard or of an uncorrected reading.
_MIXED_SCRIPTS = regex.compile(
    r"\p{Latin}\p{M}*[\p{Greek}\p{Cyrillic}]|[\p{Greek}\p{Cyrillic}]\p{M}*\p{Latin}"
)
# By habit: what a source writes, and what stands for it here.
_REWRITES = {
    "dash-for-hyphen": (r"(?<=\w)—(?=$|\w)", "-"),
    "quote-for-hyphen": (r"“$", "-"),
    "capital-for-round-d": (r"(?<=[a-z] )D|(?<=[a-z])D", "d"),
    "tight-stops": (r"(?<=[^\W\d][:/]|[^\W\d]{2}\.)(?=\w)", " "),
    # Editors part "quil" into "qu il", where the print has neither gap nor apostrophe.
    "parted-elisions": (r"(?<=(?:^|\s)(?:[cdijlmnstCDIJLMNST]|[qQ]u)) (?=[aeiouyh])", ""),
}


def conventional(text: str, habits: Sequence[str] = ()) -> str | None:
    """The text in the shipped convention, decomposed; None if it is empty or leaves the alphabet."""
    text = unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_REPLACEMENTS))
    text = re.sub(r" (?=[,.;:!?/)])|(?<=\() ", "", " ".join(text.split()))
    text = re.sub(r"(?<=[,;!?])(?=[^\W\d])", " ", text)
    text = re.sub(r"(?<=[^\W\d])=(?=$|[^\W\d])|(?<=[^\W\d]) ?-$", "-", text)
    for habit in filter(_REWRITES.__contains__, habits):
        text = regex.sub(*_REWRITES[habit], text)
    if ("no-hyphens" in habits and "-" in text[:-1]) or _MIXED_SCRIPTS.search(text):
        return None
    return text if text and "???" not in text and _KNOWN.issuperset(text) else None


def book_folds(texts: Sequence[str], habits: Sequence[str]) -> list[Fold]:
    """The distinctions that one book's transcription does not make, or shows no sign of making."""
    whole = "".join(texts)
    folds = [
        (printed, written)
        for printed, written, least_share in [
            ("ſ", "s", 0.1),
            ("ꝛ", "r", 0.01),
            ("\u0364", "\u0308", 0.1),
            ("—", "-", 0.002),
        ]
        if whole.count(printed) <= least_share * whole.count(written)
        or (printed == "ſ" and "long-s-at-times" in habits)
    ]
    folds += [(quote, '"') for quote in "„“”«»"]
    if "comma-for-virgule" in habits:
        folds.append(("/", ","))
    if "I-for-J" in habits:
        folds.append(("J", "I"))
    if "u-v" in habits:
        folds += [("v", "u"), ("V", "U"), ("j", "i"), ("J", "I")]
    if "no-hyphens" in habits:
        folds.append(("-", ""))
    return folds


def line_folds(text: str, folds: Sequence[Fold]) -> tuple[Fold, ...]:
    """Those of a book's folds that bear on one line."""
    return tuple(
        (printed, written)
        for printed, written in folds
        # Editors who regularise u and v, or i and j, do so in both directions.
        if written in text and (printed not in text or printed in "vVjJ")
    )
