"""What training on a few lines of one book gains. Usage: python benchmarks/adaptation.py ../shared/bench WORK

Each set-up is trained on the first lines of each books/*/train, and scored on books/*/test by score.py
and, without any folding, by reglet eval. Models and their times are kept in WORK.
"""

import argparse
import runpy
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean

import reglet

SET_UPS = {
    "untrained": None,
    "60 lines": (60, []),
    "30 lines": (30, []),
    "15 lines": (15, []),
    "no augmentation": (60, ["--no-augment"]),
    "no pretraining": (60, ["--from-scratch"]),
    "five folds": (60, ["--folds", "5"]),
}


def trained(book: Path, name: str, work: Path) -> tuple[list[Path], float]:
    if not SET_UPS[name]:
        return [], 0.0
    count, flags = SET_UPS[name]
    model = work / f"{book.name} {name}.reglet"
    if not model.exists():
        lines, started = sorted((book / "train").glob("*.gt.txt"))[:count], time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "reglet", "train", *lines, "-o", model, *flags],
            check=True,
            capture_output=True,
        )
        model.with_suffix(".seconds").write_text(str(time.monotonic() - started))
    return [model], float(model.with_suffix(".seconds").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("bench", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=SET_UPS, default=list(SET_UPS))
    options = parser.parse_args()
    score, books = (
        runpy.run_path(options.bench / "score.py")["score"],
        sorted((options.bench / "books").iterdir()),
    )
    print("| Set-up |", " | ".join(book.name for book in books), "| Mean | Mean, unfolded | Seconds a book |")
    for name in options.only:
        folded, raw, seconds = [], [], []
        for book in books:
            model, taken = trained(book, name, options.work)
            results = options.work / f"{book.name} {name}"
            reglet.ocr(book / "test", results, formats=["txt"], lines=True, model=model, jobs=1)
            folded.append(score(book / "test", results)["cer"])
            raw.append(100 * reglet.evaluate(book / "test", results).cer)
            seconds.append(taken)
        cells = [
            name,
            *(f"{rate:.2f}" for rate in (*folded, fmean(folded), fmean(raw))),
            f"{fmean(seconds):.0f}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
