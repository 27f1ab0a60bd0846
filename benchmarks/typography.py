"""coWER of typography models. Usage: python -m benchmarks.typography DATA WORK

DATA is the work folder of the recipes, with its fonts and sources. The synthetic lines are entries of a
dictionary in four styles. The real lines are those of OCR-D-GT-VD-SBB in Fraktur and Antiqua alone,
trained on the books that the recogniser learnt from and tested on the books reserved for testing.
"""

import random
import sys
from pathlib import Path

import cv2
import numpy as np

import reglet
from recipes.real_data import scan_of
from recipes.sources import sources
from recipes.synthetic_lines import wear
from recipes.texts import Babbler, with_old_forms
from recipes.typefaces import ROWS, load_families
from reglet.evaluation.typography import evaluate_typography
from reglet.formats import read_page
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.crop import line_picture
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid
from reglet.text.graphemes import graphemes

_TRAINING_LINES, _TEST_LINES = 765, 500


def write_dictionary(folder: Path, fonts: Path, count: int, seed: int) -> None:
    families, rng, noise = load_families(fonts), random.Random(seed), np.random.default_rng(seed)
    roman = families["roman"][0]
    faces = {"f": families["blackletter"][0].upright, "b": families["blackletter"][1].upright}
    faces |= {"a": roman.upright, "i": roman.italic}
    babblers = {
        label: Babbler(language) for label, language in zip("fbai", ["de", "de", "it", "en"], strict=True)
    }
    folder.mkdir(parents=True)
    for number in range(count):
        ink, x, labels = np.zeros((ROWS, 3000), np.uint8), 20, []
        while x < 800:
            label = rng.choices("fbai", [6, 1, 2, 1.5])[0]
            for word in babblers[label].line(rng).split()[: rng.randint(1, 3)]:
                letters = graphemes(with_old_forms(word, rng, False) if label in "fb" else word)
                sorts = [faces[label].sort(letter) for letter in letters]
                if all(sorts) and x < 800:
                    for sort in sorts:
                        place = ink[:, x + sort.left :][:, : sort.ink.shape[1]]
                        np.maximum(place, sort.ink, out=place)
                        x += round(sort.advance)
                    x += rng.randint(13, 22)
                    labels.append(label * len(sorts))
        cv2.imwrite(str(folder / f"{number}.png"), wear(ink[18:86, : x + 5], rng, noise))
        (folder / f"{number}.gt.txt").write_text(" ".join(labels))


def write_real(folder: Path, files: list[Path], count: int) -> None:
    found = []
    for path in files:
        for line in read_page(path).lines if scan_of(path) else ():
            families = [word.style.family if word.style else "" for word in line.words]
            if families and set(families) <= {"Fraktur", "Antiqua"}:
                letters = iter(
                    "".join(
                        f[0].lower() * len(graphemes(w.text))
                        for f, w in zip(families, line.words, strict=True)
                    )
                )
                labels = "".join(unit if unit == " " else next(letters, "") for unit in graphemes(line.text))
                found.append((path, line, labels))
    folder.mkdir(parents=True)
    chosen = random.Random(0).sample(found, min(count, len(found)))
    for page_number, path in enumerate(sorted({entry[0] for entry in chosen})):
        own, pyramid = [entry for entry in chosen if entry[0] == path], Pyramid(load_grey(scan_of(path)))
        for (_, line, labels), track in zip(
            own, measure_tracks(pyramid, [entry[1] for entry in own]), strict=True
        ):
            if track:
                (folder / f"{page_number}_{line.id}.png").write_bytes(line_picture(track, pyramid))
                (folder / f"{page_number}_{line.id}.gt.txt").write_text(labels)


def main() -> None:
    data, work = map(Path, sys.argv[1:])
    source = next(source for source in sources() if "VD-SBB" in source.repository)
    for part, count in (("train", _TRAINING_LINES), ("test", _TEST_LINES)):
        if not (work / "dictionary" / part).exists():
            write_dictionary(work / "dictionary" / part, data / "fonts", count, seed=count)
        if not (work / "real" / part).exists():
            write_real(work / "real" / part, source.files(data, "*.xml", reserved=part == "test"), count)
    for name in ("dictionary", "real"):
        folder, model = work / name, work / name / "model.reglet"
        if not model.exists():
            reglet.train(folder / "train", model, task="typography")
        reglet.ocr(folder / "test", folder / "read", formats=["page"], lines=True, typography=model, jobs=1)
        score = evaluate_typography(folder / "test", folder / "read")
        print(f"{name}: coWER {score.cower:.2%} of {score.words} words", flush=True)


if __name__ == "__main__":
    main()
