"""Every command and its call, on two pages and on many. Usage: python -m benchmarks.interfaces TRUTH...

TRUTH are folders of scans with PAGE or ALTO files of the same names. Times are CPU seconds of all processes,
with one job. A command starts cold. Its call is made in a process that has made the small call before.
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import reglet
from benchmarks.compare import REGLET, compile_reglet, measure
from reglet.correction.examples import train_corrector_file
from reglet.evaluation.typography import evaluate_typography
from reglet.formats import read_page
from reglet.formats.conversion import convert
from reglet.formats.validation import validate
from reglet.imaging.suffixes import IMAGE_SUFFIXES
from reglet.model_file import describe_models

_SMALL = 2
#: Each command's arguments and call. Later ones use what earlier commands wrote.
TASKS: dict[str, tuple[str, Callable[[str], object]]] = {
    "ocr": ("gt -o read -j 1", lambda out: reglet.ocr("gt", out, jobs=1)),
    "prepare": ("gt -o out -j 1", lambda out: reglet.prepare("gt", out, jobs=1)),
    "suggest": ("gt -o out -j 1", lambda out: reglet.suggest("gt", out, jobs=1)),
    "eval": ("gt read", lambda out: reglet.evaluate("gt", "read")),
    "eval --layout": ("gt read", lambda out: reglet.evaluate("gt", "read", layout=True)),
    "eval-typography": ("styles styles", lambda out: evaluate_typography("styles", "styles")),
    "audit": ("gt -j 1", lambda out: reglet.audit("gt", jobs=1)),
    "validate": ("gt", lambda out: validate(["gt"])),
    "convert": ("read -o out -f alto", lambda out: convert(["read"], out, ["alto"])),
    "export": (
        "read -o out -f pdf,epub --images gt",
        lambda out: reglet.export_books(
            "read", out, ["pdf", "epub"], reglet.ExportOptions(images=Path("gt"))
        ),
    ),
    "align": ("book.txt read -o out", lambda out: reglet.align("book.txt", "read", out)),
    "regularise": ("gt -o out --profile historical", lambda out: reglet.regularise("gt", out, "historical")),
    "export-lines": ("gt -o out", lambda out: reglet.export_lines("gt", out)),
    "train-corrector": (
        "gt read -o book.corrector --overwrite",
        lambda out: train_corrector_file(Path("gt"), Path("read"), Path(out)),
    ),
    "correct": (
        "read -o out --corrector book.corrector --force",
        lambda out: reglet.correct("read", out, "book.corrector", force=True),
    ),
    "train": ("lines -o out/model --epochs 2", lambda out: reglet.train("lines", out, epochs=2)),
    "models": ("", lambda out: describe_models()),
}
#: Their exit codes also tell what they found, such as a page without a transcription.
_VERDICTS = {"align", "audit", "validate"}


def lay_out(folders: list[Path], pages: int, work: Path) -> None:
    scans = {
        path.stem: path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in IMAGE_SUFFIXES and path.with_suffix(".xml").exists()
    }
    if len(scans) < pages:
        sys.exit(f"There are only {len(scans)} pages.")
    for name in ("gt", "styles", "lines"):
        (work / name).mkdir(parents=True)
    texts = []
    for stem in sorted(scans)[:pages]:
        shutil.copy(scans[stem], work / "gt")
        texts.append(read_page(shutil.copy(scans[stem].with_suffix(".xml"), work / "gt")).text)
        for suffix, letters in ((".gt.txt", r"\S"), (".txt", r"[^\sf]")):
            (work / "styles" / (stem + suffix)).write_text(re.sub(letters, "a", texts[-1]), "utf-8")
    (work / "book.txt").write_text("\n".join(texts), "utf-8")
    # Thirty lines make a small training, as ten pages make a small job for the rest.
    count = max(15, 3 * pages)
    reglet.export_lines(sorted((work / "gt").glob("*.xml"))[: count // 5], work / "cut")
    for path in sorted((work / "cut").glob("*_*.*"))[: 2 * count]:
        shutil.copy(path, work / "lines")


def time_call(name: str, folder: Path) -> float:
    with chdir(folder), tempfile.TemporaryDirectory(dir=".") as output:
        before = sum(os.times()[:4])
        TASKS[name][1](f"{output}/out")
        return sum(os.times()[:4]) - before


def time_command(name: str, folder: Path) -> float:
    with chdir(folder):
        shutil.rmtree("read" if name == "ocr" else "out", ignore_errors=True)
        return measure([*REGLET, *shlex.split(f"{name} {TASKS[name][0]}")], name in _VERDICTS).cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("truth", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--only", default=",".join(TASKS))
    parser.add_argument("--no-calls", dest="calls", action="store_false")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for further runs")
    options = parser.parse_args()
    compile_reglet()
    with tempfile.TemporaryDirectory() as temporary:
        folders = [(options.keep or Path(temporary)).resolve() / str(n) for n in (_SMALL, options.pages)]
        for folder in folders:
            if not folder.exists():
                lay_out(options.truth, int(folder.name), folder)
        titles = ["Command", "Small", "Large", *["Call, small", "Call, large"] * options.calls]
        print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
        for name in options.only.split(","):
            commands = [time_command(name, folder) for folder in folders]
            calls = [time_call(name, folder) for folder in (folders[0], *folders) if options.calls][1:]
            print(f"| `{name}` |", *(f"{seconds:.2f} |" for seconds in commands + calls), flush=True)


if __name__ == "__main__":
    main()
