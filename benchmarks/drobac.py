"""Drobac's five training set-ups, from scratch. Usage: python benchmarks/drobac.py DATA WORK

DATA is the data/ folder of github.com/sdrobac/nodalida2017. Models and readings are kept in WORK,
so a second run goes on where the first stopped.

NATLIB's transcriptions omit hyphens. In the pooled set-up the network may write one or not on those lines.
On NATLIB's test set hyphens are deleted from both sides, except in the last column.
"""

import argparse
import json
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from unicodedata import normalize

import reglet
from reglet.correction.training import train_corrector
from reglet.evaluation.counts import CharacterCounts
from reglet.model_file import read_model
from reglet.recognition.recogniser import Recogniser
from reglet.text.alignment import align
from reglet.text.graphemes import graphemes
from reglet.training.checking import read_lines
from reglet.training.collecting import GroundTruth, collect_lines
from reglet.training.options import Options
from reglet.training.recognition import train_recognition

# The sets trained on, the model started from, and the passes over the lines.
SET_UPS = {
    "DIGI": (["digi"], None, 5),
    "NATLIB": (["natlib"], None, 0.7),
    "pooled": (["digi", "natlib"], None, 1.25),
    "DIGI then NATLIB": (["natlib"], "DIGI", 0.4),
    "NATLIB then DIGI": (["digi"], "NATLIB", 2),
}
_CORRECTOR_LINES = 9345
# In the pooled set a DIGI line is drawn so much more often, as that set has far more typefaces.
_DIGI_WEIGHT = 3.0


@cache
def training_lines(data: Path, name: str, part: str) -> list:
    return collect_lines([data / f"{name}-data" / part]).lines


def mixed(data: Path, sets: list[str], part: str, most: int | None) -> GroundTruth:
    changes = {"digi": {"weight": _DIGI_WEIGHT}, "natlib": {"folds": (("-", ""),)} if len(sets) > 1 else {}}
    return GroundTruth(
        [
            line._replace(sample=replace(line.sample, **changes[name]))
            for name in sets
            for line in training_lines(data, name, part)[:most]
        ]
    )


def train(name: str, data: Path, work: Path) -> Path:
    sets, base, epochs = SET_UPS[name]
    model = work / f"{name}.reglet"
    if not model.exists():
        options = Options(base and train(base, data, work), from_scratch=not base, epochs=epochs)
        truth, development = mixed(data, sets, "train", None), mixed(data, sets, "test-dev", 150)
        started = time.process_time()
        report = train_recognition(truth, model, options, lambda done, error: None, development)
        seconds = time.process_time() - started
        print(
            f"{name}: {report.lines_seen} lines in {seconds:.0f} CPU s, development CER {report.after:.2%}",
            flush=True,
        )
    return model


def test_readings(model: Path, folder: Path) -> list[tuple[str, str]]:
    """Every line counts here, also those that training would leave out."""

    pages = reglet.ocr(sorted(folder.glob("*.png")), lines=True, model=model, jobs=1)
    return [(page.text, (folder / f"{page.name}.gt.txt").read_text("utf-8").strip()) for page in pages]


def own_readings(model: Path, lines: list) -> list[tuple[str, str]]:
    samples = [line.sample for line in lines]
    readings = read_lines(Recogniser([read_model(model)]), samples)
    return [(reading.text, sample.text) for reading, sample in zip(readings, samples, strict=True)]


def accuracy_rate(pairs: list[tuple[str, str]], ignored: str = "") -> str:
    total = None
    for pair in pairs:
        read, true = (graphemes(normalize("NFC", text).replace(ignored, "").strip()) for text in pair)
        counts = CharacterCounts.of(align(true, read), len(true))
        total = counts if total is None else total + counts
    return f"{100 * total.rates()['accuracy_rate']:.2f}"


def readings_of(name: str, data: Path, work: Path) -> dict[str, list]:
    kept = work / f"{name}.json"
    if not kept.exists():
        model, sets = train(name, data, work), SET_UPS[name][0]
        found = {own: test_readings(model, data / f"{own}-data" / "test-test") for own in ("digi", "natlib")}
        for part in ("train", "test-dev"):
            lines = [line for own in sets for line in training_lines(data, own, part)]
            found[part] = own_readings(model, lines[:: len(lines) // _CORRECTOR_LINES or 1])
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--no-correction", action="store_true")
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    print("| Set-up | DIGI | corrected | NATLIB | corrected | NATLIB with hyphens |")
    for name in SET_UPS:
        found = readings_of(name, options.data, options.work)
        corrector = (
            None if options.no_correction else train_corrector(found["train"], development=found["test-dev"])
        )
        row = [name]
        for test, ignored in (("digi", ""), ("natlib", "-")):
            read, true = zip(*found[test], strict=True)
            corrected = zip(corrector.correct(read) if corrector else read, true, strict=True)
            row += [accuracy_rate(found[test], ignored), accuracy_rate(list(corrected), ignored)]
        print("|", " | ".join([*row, accuracy_rate(found["natlib"])]), "|", flush=True)


if __name__ == "__main__":
    main()
