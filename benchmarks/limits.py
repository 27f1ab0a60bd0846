"""Each stated limit, tried through the command line well below, just below and just past it.

    python benchmarks/limits.py [CASE...] [--shares 0.1,0.99,1.01] [--gigabytes 8]

Prints Markdown: CPU seconds and peak memory under a cap on the address space, and how the run ended.
Needs a Unix.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from itertools import accumulate
from multiprocessing import Pool
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image

from reglet.formats import OUTPUT_FORMATS
from reglet.model_file import shipped_model
from reglet.page import Box, Line, OrderGroup, Page, Region, Word

EXAMPLE = Path(__file__).parents[1] / "examples/page.jpg"
#: By name: the limit, and what writes input of a size to the working folder and returns the command.
CASES: dict[str, tuple[float, Callable[[int], str]]] = {}


def case(limit: float) -> Callable[[Callable[[int], str]], Callable[[int], str]]:
    return lambda make: CASES.setdefault(make.__name__, (limit, make))[1]


def prose(characters: int, width: int = 60) -> list[str]:
    """Lines of made-up words, whose frequencies follow Zipf's law."""
    rng = Random(0)
    words = ["".join(rng.choices("eeennirrstadhulgcmobwfkz", k=rng.randint(2, 9))) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    text = "-".join(rng.choices(words, cum_weights=weights, k=characters // 4))[
        : characters * width // (width + 1)
    ]
    return [
        text[start : start + width].strip("-").replace("-", " ").ljust(width, "e")
        for start in range(0, len(text), width)
    ]


def text_pair(lines: list[str]) -> str:
    Path("gt.txt").write_text("\n".join(lines))
    Path("ocr.txt").write_text("\n".join(line.replace("c", "e") for line in lines))
    return "gt.txt ocr.txt"


def write_page(
    name: str, size: tuple[int, int], boxes: list[Box], texts: list[str], ordered: bool = True
) -> None:
    regions = [
        Region(f"r{n}", box.corners, lines=[Line(f"l{n}", box.corners, text)] if text else [])
        for n, (box, text) in enumerate(zip(boxes, texts or [""] * len(boxes), strict=True))
    ]
    order = OrderGroup([region.id for region in regions if ordered])
    Path(name).write_bytes(OUTPUT_FORMATS["page"].write(Page(name, *size, "", regions, order)))


def layout_pair(size: tuple[int, int], truth: list[Box], result: list[Box], ordered: bool = True) -> str:
    write_page("gt.xml", size, truth, [], ordered)
    write_page("ocr.xml", size, result, [], ordered)
    return "eval gt.xml ocr.xml --layout"


def crossing(overlaps: int, ordered: bool) -> str:
    side = round(overlaps**0.5)
    rows = [Box(0, 2 * n, 2 * side, 2 * n + 2) for n in range(side)]
    return layout_pair((2 * side, 2 * side), rows, [Box(b.top, 0, b.bottom, 2 * side) for b in rows], ordered)


@case(400e6)
def scan_pixels(size: int) -> str:
    picture = Image.open(EXAMPLE).resize((round(size**0.5),) * 2)
    picture.save("scan.jpg", quality=50)
    return "ocr scan.jpg -o out --jobs 1"


@case(200e6)
def file_bytes(size: int) -> str:
    box = Box(100, 100, 200, 130).corners
    lines = [
        Line("", box, text, words=[Word("", box, w, 0.9) for w in text.split()]) for text in prose(20_000)
    ]
    alto = OUTPUT_FORMATS["alto"].write(Page("p", 900, 900, regions=[Region("r", box, lines=lines)]))
    head, page, tail = re.split(rb"(?s)(<Page .*</Page>)", alto)
    Path("book.xml").write_bytes(head + page * (size // len(page)) + tail)
    return "convert book.xml -o out --format txt"


@case(64e6)
def manifest_bytes(size: int) -> str:
    canvas = {"type": "Canvas", "label": "A canvas without a picture, so that nothing is fetched"}
    manifest = {"type": "Manifest", "items": [canvas] * (size // len(f"{json.dumps(canvas)}, "))}
    Path("manifest.json").write_text(json.dumps(manifest))
    return "ocr manifest.json -o out"


@case(500e6)
def model_bytes(size: int) -> str:
    with (
        zipfile.ZipFile(shipped_model("recognition")) as old,
        zipfile.ZipFile("m.reglet", "w", 8, compresslevel=1) as new,
    ):
        spare = size - sum(member.file_size for member in old.infolist())
        for name in old.namelist():
            new.writestr(name, old.read(name) + b" " * spare * (name == "card.json"))
    shutil.copy(EXAMPLE, "page.jpg")
    return "ocr page.jpg -o out --model m.reglet"


@case(1e6)
def evaluated_characters(size: int) -> str:
    return f"eval {text_pair(prose(size))}"


@case(5000)
def flexible_lines(size: int) -> str:
    return f"eval {text_pair(prose(size * 31, 30))} --flexible fast"


@case(1000)
def flexible_line_length(size: int) -> str:
    lines = [line[: size * number // 100] for number, line in enumerate(prose(100 * size, size), 1)]
    return f"eval {text_pair(lines)} --flexible fast"


@case(1e6)
def layout_side(size: int) -> str:
    return layout_pair((size, size), [Box(0, 0, size, size)], [Box(9, 9, size, size)])


@case(5e6)
def layout_rows(size: int) -> str:
    columns = [Box(10 * n, 0, 10 * n + 9, size // 500) for n in range(500)]
    return layout_pair((5000, size // 500), columns, columns)


@case(500_000)
def layout_overlaps(size: int) -> str:
    return crossing(size, ordered=False)


@case(10_000)
def ordered_regions(size: int) -> str:
    boxes = [Box(n % 100 * 10, n // 100 * 10, n % 100 * 10 + 9, n // 100 * 10 + 9) for n in range(size)]
    return layout_pair((1000, 1100), boxes, boxes)


@case(30_000)
def ordered_overlaps(size: int) -> str:
    return crossing(size, ordered=True)


@case(2e6)
def transcription_characters(size: int) -> str:
    text_pair(lines := prose(size))
    write_page("page.xml", (900, 900), [Box(0, 9 * n, 900, 9 * n + 8) for n in range(50)], lines[-50:])
    return "align gt.txt page.xml -o out"


@case(10e6)
def corrector_characters(size: int) -> str:
    # The count leaves out line ends.
    lines = prose(size * 61 // 60)
    for start in range(0, len(lines), 40):
        text_pair(lines[start : start + 40])
        for side in ("gt", "ocr"):
            Path(side).mkdir(exist_ok=True)
            Path(f"{side}.txt").rename(f"{side}/{start}.txt")
    return "train-corrector gt ocr -o corrector"


def prepare(name: str, share: float, folder: str) -> str:
    os.chdir(folder)
    limit, make = CASES[name]
    return make(round(limit * share))


def trial(name: str, share: float, cap: int) -> str:
    with TemporaryDirectory() as folder:
        # In another process, as the command would inherit this one's peak of memory.
        with Pool(1) as pool:
            command = pool.apply(prepare, (name, share, folder))
        process = subprocess.Popen(
            [sys.executable, "-m", "reglet", *command.split()],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        )
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    ending = "refused" if re.search("limit of|at most|more than 500 MB", output) else f"exit {status >> 8}"
    if "Traceback" in output or status & 255:
        ending = f"CRASHED: {output[-200:]!r}"
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {megabytes:,.0f} MB, {ending}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--shares", default="0.1,0.99,1.01")
    parser.add_argument("--gigabytes", type=int, default=8)
    options = parser.parse_args()
    shares = list(map(float, options.shares.split(",")))
    print("| Case | Limit |", " | ".join(f"{s:.0%}" for s in shares), "|\n|" + "---|" * (len(shares) + 2))
    for name in options.cases:
        trials = (trial(name, share, options.gigabytes << 30) for share in shares)
        print(f"| {name} | {CASES[name][0]:,.0f} |", " | ".join(trials), "|", flush=True)


if __name__ == "__main__":
    main()
