"""The workbench's whole loop in a browser, as a scholar goes through it, with the error before and after.

Usage: python -m benchmarks.workbench_loop ../shared/bench/pages/one_book [--lines 120]

The scholar types the ground truth. Errors are counted only on pages of which no line was corrected.
"""

import argparse
import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.browser import Server, Tab, chromium
from reglet.formats import read_page
from reglet.page import Box
from reglet.project import Project
from reglet.text.normalisation import load_profile


@dataclass
class Outcome:
    #: Each page's text, by its name.
    before: dict[str, str]
    after: dict[str, str]
    #: What was typed, by the page's name.
    typed: dict[str, list[str]]
    training_seconds: float
    hits: str
    exported: str


def texts(folder):
    with Project(folder) as project:
        return {page.name: project.pages.load(page.name).text for page in project.pages.summaries()}


def run_loop(tab, folder, scans, truths, lines, query):
    """`truths` has the true lines of each page, by its name."""
    tab.locator("input[type=file]").first.set_input_files(scans)
    tab.wait_for_job("Import")
    tab.button(re.compile(r"Read \d+ new pages")).click()
    tab.wait_for_job("Reading")
    tab.locator(".card a").first.click()
    _fix_a_region(tab, folder, scans[0].stem)
    before = texts(folder)

    tab.go("Text")
    typed = _correct(tab, truths, lines)

    tab.go("Train")
    started = time.monotonic()
    tab.button("Train on my corrections").click()
    tab.locator(".curve circle").first.wait_for(timeout=300_000)
    tab.wait_for_job("Training")
    seconds = time.monotonic() - started
    expect(tab.get_by_text("The project reads with model-1.reglet.")).to_be_visible()

    tab.go("Search")
    tab.get_by_role("searchbox").fill(query)
    with tab.expect_response("**/highlights?*") as highlights:
        tab.keyboard.press("Enter")
    assert highlights.value.json()[0]["outlines"]
    hits = tab.locator("output").inner_text()

    tab.go("Export")
    tab.get_by_role("radio", name=re.compile("^Text")).check()
    tab.button("Export").click()
    tab.wait_for_job("Export")
    with tab.expect_download() as download:
        tab.get_by_role("link", name=re.compile(r"\.txt")).click()
    return Outcome(before, texts(folder), typed, seconds, hits, download.value.path().read_text("utf-8"))


def _fix_a_region(tab, folder, name):
    """Delete the largest region, as if it had been missed, and draw it again."""
    with Project(folder) as project:
        page = project.pages.load(name)
    region = max(page.regions, key=lambda region: len(region.lines))
    box, size = Box.around(region.outline), (page.width, page.height)
    tab.go("Layout")
    tab.locator(".order .item", has_text=region.lines[0].text).click()
    tab.wait_for_edit(lambda: tab.keyboard.press("Delete"))
    tab.keyboard.press("d")
    corners = tab.on_scan(size, (box.left - 5, box.top)), tab.on_scan(size, (box.right + 5, box.bottom))
    tab.wait_for_edit(lambda: tab.drag(*corners))
    expect(
        tab.get_by_text(f"of {sum(bool(line.text) for line in page.lines)} lines corrected")
    ).to_be_visible()


def _correct(tab, truths, count):
    """Page by page and by keyboard. A line that is no whole line of the truth is passed over."""
    typed = {}
    while sum(map(len, typed.values())) < count:
        expect(tab.line(1)).to_be_focused()
        name = tab.get_by_role("heading", level=1).inner_text()
        typed[name] = []
        while sum(map(len, typed.values())) < count and (field := tab.locator("textarea:focus")).count():
            read = field.input_value()
            found = process.extractOne(
                read, truths[name], scorer=Levenshtein.normalized_distance, score_cutoff=0.3
            )
            if found and found[0] != read:
                field.fill(found[0])
            typed[name] += found[:1] if found else ()
            tab.keyboard.press("Enter" if found else "Shift+Enter")
        if sum(map(len, typed.values())) < count:
            tab.keyboard.press("Enter")  # The caret has gone on to "Next page".
            expect(tab.get_by_role("heading", level=1)).not_to_have_text(name)
    tab.wait_until_saved()
    return typed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--lines", type=int, default=120)
    parser.add_argument("--query", default="Wasser")
    parser.add_argument("--typed", default="raw", help="the profile by which the scholar types the truth")
    options = parser.parse_args()
    scans = sorted(options.book.glob("*.jpg"))
    spell = load_profile(options.typed).normalise
    truths = {scan.stem: spell(read_page(scan.with_suffix(".xml")).text).split("\n") for scan in scans}
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        outcome = run_loop(Tab(browser, server.address), folder, scans, truths, options.lines, options.query)
    unseen = [name for name in truths if name not in outcome.typed]
    assert all(line in outcome.exported for lines in outcome.typed.values() for line in lines)
    print(f"Corrected {options.lines} lines on {len(outcome.typed)} pages; training and rereading took")
    print(f"{outcome.training_seconds:.0f} s. {options.query}: {outcome.hits}.")
    print(f"CER on the {len(unseen)} other pages:")
    for profile in map(load_profile, ("raw", "historical")):
        true = [profile.normalise("\n".join(truths[name])) for name in unseen]
        for label, read in (("before", outcome.before), ("after", outcome.after)):
            edits = map(Levenshtein.distance, true, (profile.normalise(read[name]) for name in unseen))
            print(f"  {profile.name:10} {label:6} {sum(edits) / sum(map(len, true)):.2%}")


if __name__ == "__main__":
    main()
