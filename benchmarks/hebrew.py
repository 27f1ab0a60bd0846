"""Training on a right-to-left script. Usage: python -m benchmarks.hebrew FONT WORK

Lines of common Hebrew words with figures are laid out by Pillow's own bidirectional algorithm, in a font
such as Linux Libertine, and worn. The model is tested on other lines, against their logical order.
"""

import random
import re
import sys
from pathlib import Path

import cv2
import numpy as np
import wordfreq
from PIL import Image, ImageDraw, ImageFont

import reglet
from recipes.synthetic_lines import wear


def write_lines(folder: Path, font: ImageFont.FreeTypeFont, count: int) -> None:
    rng, noise = random.Random(count), np.random.default_rng(count)
    words = [word for word in wordfreq.top_n_list("he", 10_000) if re.fullmatch("[א-ת]+", word)]
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        parts = [
            word + rng.choices(["", ",", "."], [8, 1, 1])[0] for word in rng.sample(words, rng.randint(4, 7))
        ]
        figure = rng.choice(
            [
                f"{rng.randrange(2000)}",
                f"({rng.randrange(1500, 1940)})",
                f"{rng.randrange(99)}.{rng.randrange(9)}",
            ]
        )
        parts.insert(rng.randrange(len(parts) + 1), figure)
        text = " ".join(parts)
        picture = Image.new("L", (round(font.getlength(text)) + 30, 64))
        ImageDraw.Draw(picture).text((15, 44), text, 255, font, "ls", direction="rtl")
        cv2.imwrite(str(folder / f"{number}.png"), wear(np.asarray(picture), rng, noise))
        (folder / f"{number}.gt.txt").write_text(text, "utf-8")


def main() -> None:
    font, work = ImageFont.truetype(sys.argv[1], 46), Path(sys.argv[2])
    write_lines(work / "train", font, 200)
    write_lines(work / "test", font, 100)
    reglet.train(work / "train", work / "hebrew.reglet", overwrite=True)
    pages = reglet.ocr(work / "test", work / "read", lines=True, model=work / "hebrew.reglet", jobs=1)
    truths = [(work / "test" / f"{page.name}.gt.txt").read_text("utf-8") for page in pages]
    figures = [
        [re.findall(r"\(?\d[\d.]*\)?", text) for text in pair]
        for pair in zip(truths, (page.text for page in pages), strict=True)
    ]
    print(f"CER {reglet.evaluate(work / 'test', work / 'read').cer:.2%}")
    print(f"Figures right in {sum(true == read for true, read in figures)} of {len(pages)} lines")


if __name__ == "__main__":
    main()
