"""Accuracy and speed beside Tesseract. Usage: python benchmarks/compare.py ../shared/bench

The folder holds sets under lines/ and pages/, the scorer score.py, Tesseract's models in tessdata/,
and the best peer's scores in peers.tsv. Each engine is started anew for each set, on one core, and
is charged the CPU time of all its processes. Needs tesserocr and scipy.
"""

import argparse
import compileall
import csv
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple
from unicodedata import normalize

import reglet
from reglet.text.alignment import align
from reglet.text.normalisation import load_profile

REGLET = [sys.executable, "-m", "reglet"]
_REGLET = [*REGLET, "ocr"]
_TESSERACT = [sys.executable, str(Path(__file__).with_name("tesseract_peer.py"))]
# Private-use ligatures that hold a long s. The profile spells out the rest.
_LONG_S_LIGATURES = dict(
    zip("\ueada\ueba2\ueba3\ueba5\ueba6\ueba7ﬅ", ["ſt", "ſi", "ſl", "ſp", "ſſ", "ſſi", "ſt"], strict=True)
)


class Cost(NamedTuple):
    cpu: float
    wall: float
    #: Of the largest process.
    megabytes: float


def compile_reglet() -> None:
    """As installing it does. Where Python may not cache bytecode, each start would compile it anew."""
    compileall.compile_dir(Path(reglet.__file__).parent, quiet=1)


def measure(command: list[object], may_fail: bool = False) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        sys.exit(f"Failed: {command}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak)


def compare(kind: str, options: argparse.Namespace, work: Path) -> None:
    bench = options.bench
    score = runpy.run_path(bench / "score.py")["score"]
    peers = {row["set"]: row for row in csv.DictReader((bench / "peers.tsv").open(), delimiter="\t")}
    flags = ["--lines"] * (kind != "pages")
    print("\n| Set | cer | Best peer | line_cer | Best peer | CPU s | Tesseract line_cer | Tesseract CPU s |")
    print("|---" * 8 + "|")
    ratios, seconds = [], Counter()
    for folder in sorted((bench / kind).iterdir()):
        ours, theirs = work / "reglet" / kind / folder.name, work / "tesseract" / kind / folder.name
        cost = measure([*_REGLET, folder, "-o", ours, "--jobs", 1, *flags, *options.extra])
        result, peer = score(folder, ours), peers[f"{kind}/{folder.name}"]
        row = [
            f"{kind}/{folder.name}",
            result["cer"],
            peer["cer"],
            result["line_cer"],
            peer["line_cer"],
            f"{cost.cpu:.2f}",
        ]
        seconds["ours"] += cost.cpu
        if options.tesseract:
            cost = measure([*_TESSERACT, folder, theirs, "--tessdata", bench / "tessdata", *flags])
            row += [score(folder, theirs)["line_cer"], f"{cost.cpu:.2f}"]
            seconds["theirs"] += cost.cpu
        print("|", " | ".join(map(str, row)), "|", flush=True)
        ratios.append([max(result[key], 0.005) / float(peer[key]) for key in ("cer", "line_cer")])
    cer, line_cer = map(geometric_mean, zip(*ratios, strict=True))
    print(f"\n{kind}: our error over the best peer's, geometric mean: cer {cer:.2f}, line_cer {line_cer:.2f}")
    speed = f", {seconds['theirs'] / seconds['ours']:.1f} times Tesseract's speed" * options.tesseract
    print(f"{kind}: {seconds['ours']:.1f} CPU seconds{speed}")


def print_recall_of_s(truth: Path, results: Path) -> None:
    spell_out = str.maketrans(
        {k: v for k, v in load_profile("historical").replacements.items() if len(v) > 1}
    )
    total, missed = Counter(), Counter()
    for path in truth.glob("*.gt.txt"):
        files = path, results / path.name.replace(".gt.txt", ".txt")
        true, read = (
            normalize(
                "NFD",
                file.read_text("utf-8")
                .strip()
                .translate(str.maketrans(_LONG_S_LIGATURES))
                .translate(spell_out),
            )
            for file in files
        )
        total.update(true)
        missed.update(true[edit.truth] for edit in align(true, read) if edit.kind != "insert")
    recalls = (f"{letter} {1 - missed[letter] / total[letter]:.1%} of {total[letter]}" for letter in "ſs")
    print(f"Recall on lines/{truth.name}: {', '.join(recalls)}")


def print_scaling(bench: Path, work: Path) -> None:
    one, two = (
        measure([*_REGLET, bench / "pages", "-o", work / f"jobs{jobs}", "--jobs", jobs]) for jobs in (1, 2)
    )
    print(
        f"\nAll pages: {one.wall:.1f} s with one job, {two.wall:.1f} s with two ({one.wall / two.wall:.2f}x)"
    )
    large = sorted((bench / "layout" / "newspapers").glob("*.png"))
    for page in (large[0], min((bench / "layout" / "broadsheets").glob("*.jpg"))):
        one, two = (measure([*_REGLET, page, "-o", work / f"large{jobs}", "--jobs", jobs]) for jobs in (1, 2))
        print(f"{page.name} alone: {one.wall:.2f} s with one job, {two.wall:.2f} s with two")
    peak = measure([*_REGLET, *large, "-o", work / "large", "--jobs", 1]).megabytes
    print(f"A worker's peak memory on layout/newspapers: {peak:.0f} MB")


def print_cold_start(bench: Path, work: Path) -> None:
    """Each of five pages in a process of its own. Tesseract gets the better of one thread and all."""
    walls = []
    for page in sorted((bench / "pages" / "one_book").glob("*.jpg"))[::5]:
        command = [
            "tesseract",
            page,
            work / "cold",
            "--tessdata-dir",
            bench / "tessdata",
            "-l",
            "german_print",
        ]
        theirs = min(measure([*limit, *command]).wall for limit in ((), ("env", "OMP_THREAD_LIMIT=1")))
        walls.append((measure([*_REGLET, page, "-o", work / "cold"]).wall, theirs))
    ours, theirs = map(median, zip(*walls, strict=True))
    print(f"\nOne book page from a cold start, median wall time: {ours:.2f} s, tesseract {theirs:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("bench", type=Path)
    parser.add_argument("--parts", default="lines,pages,cold,scaling", help="also: scripts")
    parser.add_argument("--no-tesseract", dest="tesseract", action="store_false")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to keep the results")
    options, extra = parser.parse_known_args()
    options.extra = extra
    compile_reglet()
    with tempfile.TemporaryDirectory() as temporary:
        work = options.keep or Path(temporary)
        for part in options.parts.split(","):
            special = {"cold": print_cold_start, "scaling": print_scaling}.get(part)
            special(options.bench, work) if special else compare(part, options, work)
            for name in ("fraktur19", "early") if part == "lines" else ():
                print_recall_of_s(options.bench / "lines" / name, work / "reglet" / "lines" / name)


if __name__ == "__main__":
    main()
