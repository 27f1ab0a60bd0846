"""Make the workbench's font of Junicode. Usage: python -m recipes.workbench_font JunicodeTwoBeta-Regular.otf

It gains the private-use ligatures of IMPACT and eMOP, which much public ground truth has and MUFI lacks.
"""

import sys
from pathlib import Path

from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from reglet.text.normalisation import load_profile

_TARGET = Path(__file__).parents[1] / "src/reglet/web/fonts/Junicode.woff2"
# The letters of a ligature overlap by this share of an em, which tells it from the letters themselves.
_OVERLAP = 0.06


def _add_ligature(font: TTFont, code: int, letters: str) -> None:
    glyphs, names, top = font.getGlyphSet(), font.getBestCmap(), font["CFF "].cff.topDictIndex[0]
    parts = [glyphs[names[ord(letter)]] for letter in letters]
    overlap = round(_OVERLAP * font["head"].unitsPerEm)
    width = sum(part.width - overlap for part in parts) + overlap
    pen, left, name = T2CharStringPen(width - top.Private.nominalWidthX, glyphs), 0, f"uni{code:04X}"
    for part in parts:
        part.draw(TransformPen(pen, (1, 0, 0, 1, left, 0)))
        left += part.width - overlap
    top.CharStrings.charStringsIndex.append(pen.getCharString(top.Private, top.GlobalSubrs))
    top.CharStrings.charStrings[name] = len(top.CharStrings.charStringsIndex) - 1
    font.setGlyphOrder([*font.getGlyphOrder(), name])
    top.charset = font.getGlyphOrder()
    font["hmtx"][name] = width, parts[0].lsb
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap[code] = name


def main() -> None:
    font = TTFont(sys.argv[1], recalcTimestamp=False)
    for sign, letters in load_profile("historical").replacements.items():
        if "\ue000" <= sign <= "\uf8ff" and ord(sign) not in font.getBestCmap():
            _add_ligature(font, ord(sign), letters)
            print(f"U+{ord(sign):04X} {letters}")
    font.flavor = "woff2"
    font.save(_TARGET)


if __name__ == "__main__":
    main()
