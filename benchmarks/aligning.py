"""Aligning transcriptions, made from the pages' ground truth as people would type them, to OCR lines.

A line is right if its text is exactly that of a ground-truth line, hyphen signs and letter forms aside.
"""

import argparse
import random
import time
from pathlib import Path

from reglet.formats import read_page
from reglet.text.hyphens import split_hyphen
from reglet.text.normalisation import load_profile
from reglet.text.placing import place

MODERN = load_profile("historical")


def running(lines: list[str]) -> str:
    halves = (split_hyphen(MODERN.normalise(line)) for line in lines)
    return "".join(stem if hyphen else f"{stem} " for stem, hyphen in halves)


def bare(line: str) -> str:
    return split_hyphen(MODERN.normalise(line))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="Ground truth, NAME.xml.")
    parser.add_argument("readings", type=Path, help="An engine's text of the scans, NAME.txt.")
    parser.add_argument("--show", action="store_true", help="Print the lines that are wrong.")
    options = parser.parse_args()
    print("transcription", "lines", "right", "wrong", "CPU seconds", sep="\t")
    for title, join, share in (
        ("line by line", "\n".join, 1),
        ("running, modern forms", running, 1),
        ("running, a tenth of the lines left out", running, 0.9),
    ):
        chance, total, right, wrong, seconds = random.Random(0), 0, 0, 0, 0.0
        for file in sorted(options.pages.glob("*.xml")):
            truth = [line for line in read_page(file).text.splitlines() if chance.random() < share]
            readings = read_page(options.readings / f"{file.stem}.txt").text.splitlines()
            started = time.process_time()
            texts = place(join(truth), readings).texts
            seconds += time.process_time() - started
            known = set(map(bare, truth))
            misses = [
                pair for pair in zip(readings, texts, strict=True) if pair[1] and bare(pair[1]) not in known
            ]
            total, wrong = total + len(truth), wrong + len(misses)
            right += sum(map(bool, texts)) - len(misses)
            for reading, text in misses if options.show else ():
                print(f"  read   {reading}\n  placed {text}")
        print(title, total, right, wrong, f"{seconds:.1f}", sep="\t")


if __name__ == "__main__":
    main()
