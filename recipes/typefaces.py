"""Free typefaces as cases of sorts: each letter is drawn once and then set like metal type."""

import io
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

X_HEIGHT = 24
ROWS = 96
BASELINE = 64
_OVERHANG = 24
_BELOW = "\u0327\u0328\u0345"

# Patterns of font files under WORK/fonts, with the weight of each pattern.
_UPRIGHT_AND_ITALIC = {
    "OldStandard-{Regular|Italic}.ttf": 5,
    "EBGaramond12-{Regular|Italic}.otf": 2,
    "EBGaramond08-{Regular|Italic}.otf": 1,
    "JunicodeTwoBeta-{Regular|Italic}.otf": 2,
    "JunicodeTwoBeta-Condensed{|Italic}.otf": 1,
    "cmun{rm|ti}.ttf": 3,
    "cmun{rm|ci}.ttf": 1,
    "lmroman7-{regular|italic}.otf": 2,
    "lmroman12-{regular|italic}.otf": 1,
    "texgyreschola-{regular|italic}.otf": 4,
    "texgyretermes-{regular|italic}.otf": 2,
    "texgyrebonum-{regular|italic}.otf": 2,
    "texgyrepagella-{regular|italic}.otf": 1,
    "LinLibertine_{R|RI}.otf": 1,
    "im-fell-english-latin*-400-{normal|italic}.woff": 2,
    "im-fell-dw-pica-latin*-400-{normal|italic}.woff": 1,
    "im-fell-double-pica-latin*-400-{normal|italic}.woff": 1,
    "im-fell-french-canon-latin*-400-{normal|italic}.woff": 1,
    "im-fell-great-primer-latin*-400-{normal|italic}.woff": 1,
    "libre-caslon-text-latin*-400-{normal|italic}.woff": 3,
    "libre-baskerville-latin*-400-{normal|italic}.woff": 2,
    "libre-bodoni-latin*-400-{normal|italic}.woff": 2,
    "sorts-mill-goudy-latin*-400-{normal|italic}.woff": 2,
    "playfair-display-latin*-400-{normal|italic}.woff": 1,
    "cardo-latin*-400-{normal|italic}.woff": 1,
}
_DISPLAY = [
    "OldStandard-Bold.ttf",
    "cmunbx.ttf",
    "cmunssdc.ttf",
    "texgyreschola-bold.otf",
    "texgyretermes-bold.otf",
    "texgyreheros-regular.otf",
    "texgyreheros-bold.otf",
    "texgyreheroscn-bold.otf",
    "libre-bodoni-latin*-700-normal.woff",
    "abril-fatface-latin*-400-normal.woff",
    "oswald-latin*-500-normal.woff",
    "bevan-latin*-400-normal.woff",
]
_BLACKLETTER = {
    "UnifrakturMaguntia_400Regular.ttf": 10,
    "UnifrakturCook_700Bold.ttf": 4,
    "Blankenburg_UNZ1A.ttf": 2,
    "manufacturing-consent-latin*-400-normal.woff": 1.5,
    "grenze-gotisch-latin*-500-normal.woff": 0.5,
    "pirata-one-latin*-400-normal.woff": 0.5,
}
_INCUNABLE = [
    "Zainer-Gotico*",
    "Fust*",
    "Rusch-Gotico*",
    "Spira*",
    "Rot-Proto*",
    "Parix*",
    "Souffl*",
    "Ptolemy*",
]


@dataclass(frozen=True)
class Sort:
    ink: np.ndarray
    left: int
    advance: float


class Typeface:
    """One style, which may be spread over several font files."""

    def __init__(self, files: list[Path]) -> None:
        self._fonts: dict[str, ImageFont.FreeTypeFont] = {}
        size = 0.0
        for file in sorted(files, key=lambda file: "-ext-" in file.name):
            tables = TTFont(file)
            tables.flavor = None
            plain = io.BytesIO()
            tables.save(plain, reorderTables=False)
            if not size:
                top = ImageFont.truetype(io.BytesIO(plain.getvalue()), 200).getbbox("uvx", anchor="ls")[1]
                size = 200 * X_HEIGHT / -top
            font = ImageFont.truetype(io.BytesIO(plain.getvalue()), size)
            self._fonts = dict.fromkeys(map(chr, tables.getBestCmap()), font) | self._fonts
        self.sort = cache(self._sort)

    def has(self, character: str) -> bool:
        return character in self._fonts

    def _sort(self, letters: str, old_figures: bool = False) -> Sort | None:
        """A letter with its marks, or a ligature; None if the face cannot show it."""
        composed = unicodedata.normalize("NFC", letters).replace("'", "’")
        if all(map(self.has, composed)) and not unicodedata.combining(composed[-1]):
            return self._draw(composed, old_figures)
        if len(letters) < 2 or not unicodedata.combining(letters[-1]) or letters[-1] in _BELOW:
            return None
        base = self.sort(letters[:-1])
        mark = self._mark(letters[-1])
        return _with_mark(base, mark) if base and mark is not None else None

    def _draw(self, text: str, old_figures: bool = False) -> Sort | None:
        font = self._fonts[text[0]]
        if any(self._fonts[letter] is not font for letter in text):
            return None
        # Contextual rules would swap s and ſ behind the transcription's back.
        features = ["-calt", "-ccmp", "-locl", "onum" if old_figures else "lnum"]
        advance = font.getlength(text, features=features)
        canvas = Image.new("L", (int(advance) + 2 * _OVERHANG, ROWS))
        ImageDraw.Draw(canvas).text((_OVERHANG, BASELINE), text, 255, font, "ls", features=features)
        box = canvas.getbbox()
        return Sort(np.asarray(canvas)[:, box[0] : box[2]], box[0] - _OVERHANG, advance) if box else None

    def _mark(self, mark: str) -> np.ndarray | None:
        shown = {"\u0364": "e", "\u0363": "a", "\u0365": "i", "\u0366": "o", "\u030a": "o", "\u0307": "."}
        shown |= {"\u0301": "´", "\u0300": "`", "\u0302": "ˆ", "\u030c": "ˆ", "\u0303": "˜", "\u0308": "¨"}
        sort = self._draw(shown[mark]) if self.has(shown.get(mark, "")) else None
        if not sort:
            return None
        picture = Image.fromarray(sort.ink)
        picture = picture.crop(picture.getbbox())
        if shown[mark] in "eaio":
            picture = picture.resize((max(1, picture.width // 2), picture.height // 2))
        return np.asarray(picture)[:: -1 if mark == "\u030c" else 1]


def _with_mark(base: Sort, mark: np.ndarray) -> Sort | None:
    bottom = int(base.ink.any(axis=1).argmax()) - 2
    ink = np.pad(base.ink, ((0, 0), (0, max(0, mark.shape[1] - base.ink.shape[1]))))
    left = (ink.shape[1] - mark.shape[1]) // 2
    if bottom < len(mark):
        return None
    ink[bottom - len(mark) : bottom, left : left + mark.shape[1]] = mark
    return Sort(ink, base.left, base.advance)


@dataclass(frozen=True)
class Family:
    upright: Typeface
    italic: Typeface
    weight: float


def load_families(folder: Path) -> dict[str, list[Family]]:
    """Families by style: roman, display, blackletter and incunable."""
    files = [file for file in folder.rglob("*.*") if file.suffix in (".ttf", ".otf", ".woff")]

    def face(pattern: str) -> Typeface:
        matches = [file for file in files if file.match(pattern)]
        if not matches:
            raise SystemExit(f"No font {pattern} under {folder}; docs/models.md lists the font packages.")
        return Typeface(matches)

    def single(pattern: str, weight: float = 1) -> Family:
        only = face(pattern)
        return Family(only, only, weight)

    return {
        "roman": [
            Family(*(face(re.sub(r"{(.*)\|(.*)}", group, pattern)) for group in (r"\1", r"\2")), weight)
            for pattern, weight in _UPRIGHT_AND_ITALIC.items()
        ],
        "display": [single(pattern) for pattern in _DISPLAY],
        "blackletter": [single(pattern, weight) for pattern, weight in _BLACKLETTER.items()],
        "incunable": [single(pattern) for pattern in _INCUNABLE],
    }
