"""Take the manual's screenshots, on a book set for them. Usage: python -m recipes.screenshots FONTS"""

import io
import random
import re
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.browser import Server, Tab, chromium
from recipes.example_page import set_words
from recipes.synthetic_lines import wear
from recipes.typefaces import Typeface, load_families
from reglet.project import Project, add, correct_line, read_pages

_PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
_TEXT = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_WIDTH, _HEIGHT, _LEFT, _MEASURE, _PITCH, _INDENT = 1600, 2300, 150, 1060, 64, 60
_PAGES = 14


def _rows(text: str, face: Typeface) -> Iterator[list[str]]:
    row, indent = [], _INDENT
    for word in text.split():
        if row and set_words([*row, word], face, None).shape[1] > _MEASURE - indent + 70:
            yield row
            row, indent = [], 0
        row.append(word)
    yield row


def _page(number: int, face: Typeface, path: Path) -> list[str]:
    """Set, wear and save it, and return its lines."""
    rng, ink, lines = random.Random(number), np.zeros((_HEIGHT, _WIDTH), np.uint8), []

    def put(words: list[str], left: int, top: int, width: int | None = None, size: float = 1) -> None:
        line = cv2.resize(set_words(words, face, width), None, fx=size, fy=size, interpolation=cv2.INTER_AREA)
        place = ink[top : top + line.shape[0], left : left + line.shape[1]]
        np.maximum(place, line[:, : place.shape[1]], out=place)
        lines.append(" ".join(words))

    put(_TEXT["head"].split(), _LEFT + 270, 130, size=1.15)
    put([str(number + 10)], _LEFT + _MEASURE - 50, 140)
    top = 270
    for note, text in rng.sample(_TEXT["paragraphs"], len(_TEXT["paragraphs"])):
        if top + _PITCH * len(rows := list(_rows(text, face))) > _HEIGHT - 260:
            break
        put(note.split(), _LEFT + _MEASURE + 45, top + 14, size=0.8)
        for place, row in enumerate(rows):
            indent = _INDENT * (place == 0)
            put(row, _LEFT + indent, top, None if row is rows[-1] else _MEASURE - indent)
            top += _PITCH
    noise = np.random.default_rng(number)
    stains = cv2.resize(noise.standard_normal((70, 50)), ink.shape[::-1], interpolation=cv2.INTER_CUBIC)
    grey = wear((ink * (0.8 + 0.21 * stains).clip(0.3, 1)).astype(np.uint8), random.Random(3), noise)
    picture = Image.fromarray(grey.astype(np.uint8)).rotate(
        rng.uniform(-0.8, 0.8), Image.BICUBIC, fillcolor=250
    )
    ImageOps.colorize(picture, "#241a12", "#eadcbd").save(path, quality=80)
    return lines


def _shoot(tab: Tab, name: str) -> None:
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(1500)
    Image.open(io.BytesIO(tab.screenshot())).save(_PICTURES / f"{name}.webp", quality=82, method=6)


def _keep_ligatures(folder: str) -> None:
    """The shipped model reads this type well already, so this gives the training a rule to learn."""
    with Project(folder) as project:
        for page in project.pages.summaries():
            for line in (line for line in project.pages.load(page.name).lines if line.is_human):
                correct_line(project, page.name, line.id, line.text.replace("ch", "\uf502"))


def _tour(tab: Tab, folder: str) -> None:
    _shoot(tab, "pages")
    tab.button("Read 2 new pages").click()
    tab.wait_for_job("Reading")
    tab.locator(".card a").nth(3).click()
    tab.line(1).wait_for()
    for done in range(30):
        if done > 2 and tab.locator(".alternatives button").count() > 2:
            break
        tab.keyboard.press("Enter")
        tab.wait_until_saved()
    tab.keyboard.press("Tab")
    _shoot(tab, "text")
    tab.go("Layout")
    tab.locator(".order .item", has_text="Paragraph").nth(1).click()
    _shoot(tab, "layout")
    tab.go("Evaluate")
    _shoot(tab, "evaluate")
    _keep_ligatures(folder)
    tab.go("Train")
    tab.button("Train on my corrections").click()
    tab.wait_for_job("Training")
    _shoot(tab, "train")
    tab.go("Search")
    tab.get_by_role("searchbox").fill("buchstabe*")
    tab.keyboard.press("Enter")
    _shoot(tab, "search")
    tab.go("Audit")
    tab.button(re.compile("Run the audit")).click()
    tab.wait_for_job("Audit")
    _shoot(tab, "audit")


def main() -> None:
    face = load_families(Path(sys.argv[1]))["blackletter"][0].upright
    _PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number:04}" for number in range(1, _PAGES + 1)]
        truths = {name: _page(int(name), face, Path(folder, f"{name}.jpg")) for name in names}
        with Project(folder, create=True) as project:
            project.change_settings(title="Buchdruckerkunst")
            add(project)
            read_pages(project, names[:-2])
            for name, count in zip(names, (99, 99, 12), strict=False):
                for line in project.pages.load(name).lines[:count]:
                    true = process.extractOne(line.text, truths[name], scorer=Levenshtein.distance)[0]
                    correct_line(project, name, line.id, true)
        with Server(folder) as server, chromium() as browser:
            _tour(Tab(browser, server.address), folder)


if __name__ == "__main__":
    main()
