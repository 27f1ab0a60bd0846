"""Post-correction of Tesseract's text of the DIGI lines, and what the same corrector does to other sets.

DIGI is data/digi-data of github.com/sdrobac/nodalida2017. The engines' text is kept in WORK and reused.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import reglet
from reglet.correction import Corrector, train_corrector
from reglet.correction.examples import read_examples
from reglet.correction.files import correct


def read_with_tesseract(images: Path, target: Path, bench: Path) -> Path:
    if not target.exists():
        peer = Path(__file__).with_name("tesseract_peer.py")
        subprocess.run(
            [sys.executable, peer, images, target, "--lines", "--tessdata", bench / "tessdata"], check=True
        )
    for file in list(target.glob("*.bin.txt")):
        file.rename(file.with_name(file.name.replace(".bin.", ".")))
    return target


def read_with_reglet(images: Path, target: Path) -> Path:
    if not target.exists():
        reglet.ocr(images, target, formats=["txt"], lines=True, jobs=1)
    return target


def truth_as_result(truth: Path, target: Path) -> Path:
    if not target.exists():
        target.mkdir(parents=True)
        for file in truth.glob("*.gt.txt"):
            shutil.copy(file, target / file.name.replace(".gt.", "."))
    return target


def cer(truth: Path, result: Path, bench: Path) -> float:
    scored = subprocess.run(
        [sys.executable, bench / "score.py", truth, result], check=True, capture_output=True
    )
    return json.loads(scored.stdout)["cer"]


def report(title: str, corrector: Corrector, truth: Path, read: Path, bench: Path) -> None:
    with TemporaryDirectory() as folder:
        started = time.process_time()
        results = correct(read, folder, corrector)
        seconds = time.process_time() - started
        changed = sum(result.changed_lines for result in results)
        before = cer(truth, read, bench)
        after = cer(truth, Path(folder), bench) if changed else before
    removed = f"{1 - after / before:.1%}" if before else "-"
    print(title, before, after, removed, results[0].verdict, changed, f"{seconds:.1f}", sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("digi", type=Path)
    parser.add_argument("bench", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--method", choices=("lines", "words"), default="lines")
    parser.add_argument("--training-lines", type=int, help="Use only so many, and no development set.")
    parser.add_argument("--other-sets", action="store_true", help="Also try every other set and engine.")
    options = parser.parse_args()
    digi, bench, work = options.digi, options.bench, options.work
    training, development = (
        read_examples(digi / part, read_with_tesseract(digi / part, work / "tesseract" / name, bench)).pairs
        for part, name in (("train", "train"), ("test-dev", "dev"))
    )
    if options.training_lines:
        training, development = training[: options.training_lines], None
    started = time.process_time()
    corrector = train_corrector(training, development, method=options.method)
    print(f"Trained in {time.process_time() - started:.1f} CPU seconds")
    print(corrector.settings, corrector.trial, corrector.material, sep="\n")
    print("set", "CER before", "after", "removed", "verdict", "lines changed", "CPU seconds", sep="\t")
    for truth in sorted((bench / "lines").glob("*" if options.other_sets else "finnish_news")):
        texts = {"Tesseract": read_with_tesseract(truth, work / "tesseract" / truth.name, bench)}
        if options.other_sets:
            texts["Reglet"] = read_with_reglet(truth, work / "reglet" / truth.name)
            texts["ground truth"] = truth_as_result(truth, work / "truth" / truth.name)
        for engine, read in texts.items():
            report(f"{truth.name}, {engine}", corrector, truth, read, bench)


if __name__ == "__main__":
    main()
