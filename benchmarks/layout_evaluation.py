"""CPU time of each layout measure on a made-up broadsheet of 75 megapixels.

    python benchmarks/layout_evaluation.py [--regions 500]

Every region has 8 lines of 10 words. The result moves every edge by a few pixels, and drops, merges,
splits and reorders some of the regions.
"""

import argparse
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from reglet.evaluation.layout import Level, evaluate_layout, layout_json, load_profiles
from reglet.evaluation.layout.elements import Elements
from reglet.evaluation.layout.evaluate import judge_order
from reglet.evaluation.layout.frame import binarise
from reglet.evaluation.layout.overlaps import Overlaps
from reglet.evaluation.layout.runs import Canvas
from reglet.page import Box, Line, OrderGroup, Page, Points, Region, Word

WIDTH, HEIGHT = 7100, 10590
LINES, WORDS = 8, 10


def broadsheet(regions: int, jitter: int) -> Page:
    chance = random.Random(jitter)
    columns = max(1, round((regions / 5) ** 0.5))
    rows = -(-regions // columns)
    step, leading = WIDTH / columns / (WORDS + 0.5), HEIGHT / rows / (LINES + 0.5)

    def outline(left: float, top: float, words: int, lines: int) -> Points:
        edges = left, top, left + (words - 0.2) * step, top + (lines - 0.1) * leading
        return Box(*(round(edge) + chance.randint(-jitter, jitter) for edge in edges)).corners

    page = Page("broadsheet", WIDTH, HEIGHT)
    for number in range(regions):
        left, top = number // rows * WIDTH / columns, number % rows * HEIGHT / rows
        region = Region(f"r{number}", outline(left, top, WORDS, LINES), role="paragraph")
        for row in range(LINES):
            name, y = f"r{number}l{row}", top + row * leading
            words = [Word(f"{name}w{n}", outline(left + n * step, y, 1, 1), "word") for n in range(WORDS)]
            region.lines.append(Line(name, outline(left, y, WORDS, 1), "words", words=words))
        page.regions.append(region)
    ids = [region.id for region in page.regions]
    page.order = OrderGroup([OrderGroup([*ids[n : n + 10]]) for n in range(0, regions, 10)], ordered=False)
    return page


def spoil(page: Page) -> Page:
    def block(name: str, lines: list[Line]) -> Region:
        corners = Box.around(point for line in lines for point in line.outline).corners
        return Region(name, corners, role="paragraph", lines=lines)

    chance, regions = random.Random(0), list[Region]()
    for region in page.regions:
        luck = chance.random()
        if luck < 0.1:
            regions += block(region.id, region.lines[:3]), block(f"{region.id}b", region.lines[3:])
        elif luck < 0.2 and regions and regions[-1].outline[0][1] < region.outline[0][1]:
            regions[-1] = block(region.id, regions[-1].lines + region.lines)
        elif luck < 0.3:
            regions.insert(len(regions) // 2, replace(region, role="heading"))
        elif luck < 0.97:
            regions.append(region)
    return replace(page, regions=regions, order=OrderGroup([region.id for region in regions]))


def scan(page: Page) -> NDArray[np.uint8]:
    grey = np.full((HEIGHT, WIDTH), 220, np.uint8)
    for word in (word for line in page.lines for word in line.words):
        left, top, right, bottom = Box.around(word.outline)
        grey[top:bottom, left:right:3] = 40
    return grey


def milliseconds(work: Callable[[], object]) -> str:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return f"{1000 * min(times):.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--regions", type=int, default=500)
    regions = parser.parse_args().regions
    truth, result = broadsheet(regions, jitter=0), spoil(broadsheet(regions, jitter=3))
    grey = scan(truth)
    print(f"{regions} regions, {regions * LINES} lines, {regions * LINES * WORDS} words. CPU ms, best of 3.")
    print(f"{'':44}{'area':>8}{'ink':>8}")
    for name, levels, shape_levels in (
        ("Regions and reading order", [Level.REGION], []),
        ("The same, with shapes for drawing", [Level.REGION], [Level.REGION]),
        ("Lines", [Level.LINE], []),
        ("Words", [Level.WORD], []),
        ("Everything, as by default", list(Level), [Level.REGION]),
    ):
        run = partial(evaluate_layout, truth, result, levels=levels, shape_levels=shape_levels)
        print(f"{name:44}{milliseconds(run):>8}{milliseconds(partial(run, grey)):>8}")

    canvas = Canvas(WIDTH, HEIGHT)
    true, found = (Elements(page, Level.REGION, canvas, (1, 1)) for page in (truth, result))
    overlaps, counts = Overlaps(true, found, canvas), evaluate_layout(truth, result, grey).counts
    parts: dict[str, Callable[[], object]] = {
        "Reading order alone": lambda: judge_order(true.order(), true, found, overlaps, []),
        "Finding the ink alone (once a page)": partial(binarise, canvas, grey, true.runs),
        "Scores of five scenarios at three levels": partial(layout_json, counts, load_profiles()),
    }
    for name, work in parts.items():
        print(f"{name:44}{milliseconds(work):>8}")


if __name__ == "__main__":
    main()
