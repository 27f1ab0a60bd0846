"""Proposed against random lines. Usage: python benchmarks/active_learning.py ../shared/bench WORK

The odd pages of pages/one_book are the pool, and the even ones the test. A first model learns 30 random
lines of the pool. Then 30 more are added, by its doubt or at random, and training starts again.
"""

import random
import runpy
import shutil
import sys
from pathlib import Path
from statistics import fmean

import reglet
from reglet.groundtruth.exporting import export_lines
from reglet.training.selection import Candidate, choose

_LINES, _SEEDS = 30, (0, 1)


def main() -> None:
    bench, work = map(Path, sys.argv[1:])
    score, pages = (
        runpy.run_path(bench / "score.py")["score"],
        sorted((bench / "pages/one_book").glob("*.xml")),
    )
    pool, test = work / "pool", work / "test"
    export_lines(pages[::2], pool)
    export_lines(pages[1::2], test)
    names = sorted(path.stem for path in pool.glob("*.png"))

    def train(name: str, lines: list[str], seed: int) -> tuple[Path, float]:
        model = work / f"{name}-{seed}.reglet"
        if not model.exists():
            reglet.train([pool / f"{line}.gt.txt" for line in lines], model, seed=seed)
        shutil.rmtree(work / "read", ignore_errors=True)
        reglet.ocr(test, work / "read", formats=["txt"], lines=True, model=model, jobs=1)
        return model, score(test, work / "read")["cer"]

    rows = []
    for seed in _SEEDS:
        shuffled = random.Random(seed).sample(names, len(names))
        first, rest = shuffled[:_LINES], sorted(shuffled[_LINES:])
        model, start = train("first", first, seed)
        read = reglet.ocr([pool / f"{name}.png" for name in rest], lines=True, model=model, jobs=1)
        numbers = {page.stem: number for number, page in enumerate(pages)}
        for page in read:
            page.lines[0].id = page.name
        candidates = [
            Candidate(next(n for stem, n in numbers.items() if page.name.startswith(stem)), page.lines[0])
            for page in read
        ]
        proposed = [candidate.line.id for candidate in choose(candidates, _LINES)]
        rows.append(
            (
                start,
                train("random", shuffled[: 2 * _LINES], seed)[1],
                train("active", first + proposed, seed)[1],
            )
        )
        print(
            f"Seed {seed}: CER {start}; with 30 more lines {rows[-1][1]} at random, {rows[-1][2]} as chosen",
            flush=True,
        )
    print("Means:", *(f"{fmean(column):.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
