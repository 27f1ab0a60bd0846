"""Speed of `reglet eval`, and its agreement with other tools' published scores.

    python benchmarks/evaluation.py agreement PAIRS
    python benchmarks/evaluation.py folder PAIRS [--dinglehopper COMMAND]
    python benchmarks/evaluation.py newspaper PAIRS

PAIRS holds `hip21_impact` and `hip21_enp`, pages of the public repository hip21_ocrevaluation.
Times are CPU seconds. Needs Linux or macOS.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import nan
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from rapidfuzz.distance import Levenshtein

import reglet
from reglet.evaluation.bnf import Zone, count_use, load_uses
from reglet.evaluation.counts import BagCounts
from reglet.evaluation.flexible import Search, count_flexible
from reglet.evaluation.stop_words import likeliest_stop_words
from reglet.formats import read_page
from reglet.text.alignment import align, encode
from reglet.text.graphemes import graphemes
from reglet.text.normalisation import load_profile
from reglet.text.words import tokens, words

REGLET = [sys.executable, "-c", "from reglet.cli import main; main()"]
PRIMA_COLUMNS = {
    "wordIndexSuccessRate": "bag_index_success",
    "wordCountSuccessRate": "bag_count_success",
    "wordCountFMeasure": "bag_f_measure",
    "characterAccuracy": "flexible_accuracy",
}


def file_pairs(folder: Path) -> Iterator[tuple[Path, Path]]:
    for truth in sorted(folder.glob("*/*.gt.xml")):
        results = truth.parent.glob(truth.name.replace(".gt.", ".*."))
        yield from ((truth, result) for result in sorted(results) if result != truth)


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def prima_scores(result: Path) -> dict[str, str]:
    if (own := result.with_suffix(".primaBoW.csv")).exists():
        return read_rows(own)[0]
    page, model, _ = result.name.split(".")
    key = f"{'gt4hist' if model == 'gt4hist' else 'mixed'}\\{page}.txt"
    tables = (read_rows(result.parents[1] / f"impact.{name}.csv") for name in ("primaBoW", "primaFCER"))
    return {k: v for rows in tables for row in rows if row["Method and file"] == key for k, v in row.items()}


def agreement(pairs: Path) -> None:
    impact = list(file_pairs(pairs / "hip21_impact"))
    equal = defaultdict(int)
    for truth, result in impact:
        published = json.loads(result.with_suffix(".dinglehopper.json").read_text())
        ours = reglet.evaluate(truth, result, profile="dinglehopper")
        for rate in ("cer", "wer"):
            equal[rate] += abs(getattr(ours, rate) - published[rate]) < 1e-12
    print(f"Equal to dinglehopper on {len(impact)} pairs: CER {equal['cer']}, WER {equal['wer']}\n")
    print(
        "| Ours minus PRImA's, in points | Pairs | Equal | Mean | Median size | Largest |\n"
        + "|---" * 6
        + "|"
    )
    for name, flexible in (("hip21_impact", "full"), ("hip21_enp", None)):
        gaps = defaultdict(list)
        for truth, result in file_pairs(pairs / name):
            measures = (
                reglet.evaluate(truth, result, profile="prima", flexible=flexible).workflows[0].measures
            )
            for column, published in prima_scores(result).items():
                if rate := PRIMA_COLUMNS.get(column):
                    gaps[rate].append(100 * (measures[f"normalised.{rate}"].value - float(published)))
        for rate, found in gaps.items():
            sizes = list(map(abs, found))
            figures = f"{fmean(found):+.2f} | {median(sizes):.2f} | {max(found, key=abs):+.2f}"
            print(f"| {name}, {rate} | {len(found)} | {sum(size < 1e-6 for size in sizes)} | {figures} |")
    shortfalls = [match_shortfall(*pair) for pair in [*impact, *file_pairs(pairs / "hip21_enp")]]
    print(f"\nAlignments with the most matches possible: {shortfalls.count(0)} of {len(shortfalls)}")
    print(f"Largest shortfall: {max(shortfalls):.3%} of the characters")


def match_shortfall(truth: Path, result: Path) -> float:
    """How many matches the windowed alignment loses against a search of the whole table."""
    first, second = encode(*(graphemes(read_page(path).text) for path in (truth, result)))
    unit = len(first) + len(second) + 1
    fewest = Levenshtein.distance(first, second, weights=(unit, unit, unit + 1)) % unit
    return (sum(edit.kind == "replace" for edit in align(first, second)) - fewest) / 2 / len(first)


def run(command: list[str | Path]) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a whole process."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def folder(pairs: Path, dinglehopper: str | None, scratch: Path) -> None:
    """The pairs are copied until there are over 100, since neither tool keeps anything between pages."""
    books, newspapers = (list(file_pairs(pairs / name)) for name in ("hip21_impact", "hip21_enp"))
    print("| Folder | Pairs | dinglehopper | `reglet eval --quick` | `reglet eval` |\n" + "|---" * 5 + "|")
    for name, copies, suffix in (
        ("Book pages as text", 4 * books, "txt"),
        ("Book pages in XML", 4 * books, "xml"),
        ("Book and newspaper pages in XML", 3 * books + newspapers, "xml"),
    ):
        sides = scratch / name / "gt", scratch / name / "ocr"
        for side, files in zip(sides, zip(*copies, strict=True), strict=True):
            side.mkdir(parents=True)
            for number, file in enumerate(files):
                content = file.read_bytes() if suffix == "xml" else read_page(file).text.encode()
                (side / f"{number:03}.{suffix}").write_bytes(content)
        command = [*REGLET, "eval", *sides, "--json", "--jobs", "1"]
        ours = [median(run([*command, *more])[0] for _ in range(3)) for more in (["--quick"], [])]
        arguments = ["--plain-encoding", "utf-8", *sides, "report", scratch / name / "reports"]
        theirs = run([dinglehopper, *arguments])[0] if dinglehopper else nan
        figures = " | ".join(f"{seconds:.2f} ({theirs / seconds:.1f}x)" for seconds in ours)
        print(f"| {name} | {len(copies)} | {theirs:.1f} | {figures} |", flush=True)


def made_up_page(pairs: Path, regions: int, moved: float) -> tuple[str, str]:
    """Regions of 10 lines of 8 real words. The result has 5% of its letters wrong, and some regions moved."""
    chance = random.Random(0)
    stock = [word for truth, _ in file_pairs(pairs / "hip21_enp") for word in read_page(truth).text.split()]
    blocks = ["\n".join(" ".join(chance.choices(stock, k=8)) for _ in range(10)) for _ in range(regions)]

    def misread(letter: str) -> str:
        return (
            chance.choice(["", "e", "n", "l", "ri"]) if letter != "\n" and chance.random() < 0.05 else letter
        )

    places = [chance.uniform(0, regions) if chance.random() < moved else place for place in range(regions)]
    read = ["".join(map(misread, block)) for _, block in sorted(zip(places, blocks, strict=True))]
    return "\n".join(blocks), "\n".join(read)


def newspaper(pairs: Path, scratch: Path, full: bool) -> None:
    files = scratch / "page.gt.txt", scratch / "page.txt"
    for moved in (0, 1, 0.05):
        truth, result = made_up_page(pairs, 500, moved)
        for file, text in zip(files, (truth, result), strict=True):
            file.write_text(text, "utf-8")
        seconds, megabytes = run([*REGLET, "eval", *files])
        size = f"{len(truth.split()):,} words, {len(truth):,} characters"
        print(f"{size}, {moved:.0%} of regions moved: whole command {seconds:.1f} s, {megabytes:.0f} MB")
    profile, uses = load_profile("historical"), load_uses()

    def bnf_rates() -> object:
        wanted, found = tokens(truth), tokens(result)
        stop_words = likeliest_stop_words(wanted)
        return [count_use([Zone(None, wanted)], found, use, stop_words) for use in uses.values()]

    steps: dict[str, Callable[[], object]] = {
        "Normalising": lambda: (profile.normalise(truth), profile.normalise(result)),
        "Character measures": lambda: align(graphemes(truth), graphemes(result)),
        "Word measures": lambda: align(words(truth), words(result)),
        "Bag of Words": lambda: BagCounts.of(words(truth), words(result)),
        "BnF rates, six uses": bnf_rates,
        "Flexible accuracy, fast": lambda: count_flexible(truth, result, Search.FAST),
    }
    if full:
        steps["Flexible accuracy, full"] = lambda: count_flexible(truth, result, Search.FULL)
    for name, step in steps.items():
        started = time.process_time()
        step()
        print(f"| {name} | {time.process_time() - started:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["agreement", "folder", "newspaper"])
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--dinglehopper", default=shutil.which("dinglehopper"), help="its command")
    parser.add_argument("--full", action="store_true", help="also time all 768 settings of flexible accuracy")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.part == "agreement":
            agreement(arguments.pairs)
        elif arguments.part == "folder":
            folder(arguments.pairs, arguments.dinglehopper, Path(scratch))
        else:
            newspaper(arguments.pairs, Path(scratch), arguments.full)


if __name__ == "__main__":
    main()
