"""Render examples/page.jpg from its transcription. Usage: python -m recipes.example_page FONTS"""

import random
import sys
from pathlib import Path
from unicodedata import normalize

import cv2
import numpy as np
import regex

from recipes.synthetic_lines import wear
from recipes.typefaces import ROWS, Typeface, load_families

_EXAMPLES = Path(__file__).parents[1] / "examples"
_WIDTH, _HEIGHT, _MARGIN, _PITCH, _INDENT, _SPACE = 1500, 1360, 130, 64, 60, 16


def set_words(words: list[str], face: Typeface, width: float | None) -> np.ndarray:
    """A line, with its spaces widened to `width` if that is given."""
    sorts = [[face.sort(letter) for letter in regex.findall(r"\X", normalize("NFD", word))] for word in words]
    natural = sum(sort.advance for word in sorts for sort in word)
    space = (width - natural) / (len(words) - 1) if width else _SPACE
    ink, x = np.zeros((ROWS, round(natural + space * len(words)) + 40), np.uint8), 10.0
    for word in sorts:
        for sort in word:
            place = ink[:, round(x + sort.left) :][:, : sort.ink.shape[1]]
            np.maximum(place, sort.ink, out=place)
            x += sort.advance
        x += space
    return ink


def main() -> None:
    families = load_families(Path(sys.argv[1]))
    faces = iter([families["blackletter"][2].upright, families["roman"][0].upright])
    lines = (_EXAMPLES / "page.gt.txt").read_text("utf-8").splitlines()
    ink, top, begins = np.zeros((_HEIGHT, _WIDTH + 100), np.uint8), 40, True
    for text in lines:
        is_heading, ends = text[0].isupper() and len(text) < 30, text.endswith(".")
        if is_heading:
            face, top = next(faces), top + _PITCH // 2
        left = _MARGIN + _INDENT * begins
        line = set_words(text.split(), face, None if ends else _WIDTH - _MARGIN - left)
        if is_heading:
            line = cv2.resize(line, None, fx=1.4, fy=1.4, interpolation=cv2.INTER_CUBIC)
            left = (_WIDTH - line.shape[1]) // 2
        place = ink[top : top + line.shape[0], left : left + line.shape[1]]
        np.maximum(place, line[:, : place.shape[1]], out=place)
        top, begins = top + (_PITCH * 7 // 4 if is_heading else _PITCH), ends
    noise = np.random.default_rng(0)
    grey = wear(ink[:, :_WIDTH], random.Random(3), noise)
    height, width = grey.shape
    grey = cv2.warpAffine(
        grey, cv2.getRotationMatrix2D((width / 2, height / 2), 0.7, 1), (width, height), borderValue=255
    )
    paper = (
        215
        + 14 * cv2.resize(noise.standard_normal((6, 7)), (width, height), interpolation=cv2.INTER_CUBIC) / 2
    )
    page = cv2.resize(40 + (paper - 40) * grey / 255, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    cv2.imwrite(
        str(_EXAMPLES / "page.jpg"), page.clip(0, 255).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, 70)
    )


if __name__ == "__main__":
    main()
