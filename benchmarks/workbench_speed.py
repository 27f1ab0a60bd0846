"""How quickly the workbench answers, in Chromium and over HTTP.

Usage: python -m benchmarks.workbench_speed ../shared/bench/pages/one_book [--parts browser,panning,routes]

The book's pages are read once, and repeated to make projects of 100 and 1,000 pages and one huge page.
"""

import argparse
import math
import random
import shutil
import statistics
import tempfile
import time
from copy import deepcopy
from dataclasses import replace
from itertools import cycle, islice, pairwise
from pathlib import Path

import httpx2
from PIL import Image

from benchmarks.browser import Server, Tab, chromium
from reglet.formats.page_writer import write_page_xml
from reglet.imaging.leaf import move_regions
from reglet.numbering import numbered_page
from reglet.project import Project, add, correct_line, read_pages

API = "api/projects/book"
QUERIES = ["Wasser", '"guten Wein"', "der", "Brant*", "Korn Bier", "nirgends"]
# Runs the action, and resolves with the milliseconds until the frame after the condition has come to hold.
TIMED = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const all = (selector) => [...document.querySelectorAll(selector)];
    const loaded = (selector) => all(selector).length > 0 &&
        all(selector).every((own) => own.complete || own.getBoundingClientRect().top > innerHeight);
    const start = %s;
    %s;
    do await frame(); while (!(%s));
    return performance.now() - start;
}"""
FRAMES = """() => {
    window.frames_ = [];
    const tick = (now) => { window.frames_.push(now); requestAnimationFrame(tick); };
    requestAnimationFrame(tick);
}"""


def repeated(source, folder, count):
    with Project(folder, create=True) as project:
        for number, summary in enumerate(islice(cycle(source.pages.summaries()), count)):
            shutil.copy(source.pages.scan(summary.name), folder / f"p{number:04}.jpg")
        add(project)
        for page, summary in zip(project.pages.summaries(), cycle(source.pages.summaries())):
            read = replace(source.pages.load(summary.name), image_name=f"../{page.name}.jpg")
            project.pages.path(page.name).write_bytes(write_page_xml(read))
        for page in project.pages.summaries()[::20]:
            for line in project.pages.load(page.name).lines[:12]:
                correct_line(project, page.name, line.id, line.text.replace("n ", "m "))
    return folder


def huge(source, folder, pixels=75e6, lines=1500):
    pages = [source.pages.load(page.name) for page in source.pages.summaries()]
    across = math.ceil((lines / statistics.fmean(len(page.lines) for page in pages)) ** 0.5)
    width, height = (max(getattr(page, side) for page in pages) for side in ("width", "height"))
    scale = (pixels / (width * height)) ** 0.5 / across
    picture, regions = (
        Image.new("RGB", (math.ceil(across * width * scale), math.ceil(across * height * scale))),
        [],
    )
    for number, page in enumerate(islice(cycle(pages), across**2)):
        corner = round(number % across * width * scale), round(number // across * height * scale)
        with Image.open(source.pages.scan(page.name)) as scan:
            picture.paste(scan.resize((round(scan.width * scale), round(scan.height * scale))), corner)
        move_regions(own := deepcopy(page.regions), lambda points, corner=corner: points * scale + corner)
        regions += own
    with Project(folder, create=True) as project:
        picture.save(folder / "huge.jpg", quality=85)
        add(project)
        page = replace(numbered_page(regions, picture.size), image_name="../huge.jpg")
        project.pages.path("huge").write_bytes(write_page_xml(page))
    print(f"Huge page: {picture.width * picture.height / 1e6:.0f} megapixels, {len(page.lines):,} lines")
    return folder


def show(label, times):
    print(f"  {label:34} median {statistics.median(times):6.0f} ms, slowest {max(times):6.0f} ms", flush=True)


def timed(tab, action, condition, start="performance.now()"):
    return tab.evaluate(TIMED % (start, action, condition))


def press(key):
    return (
        f"document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {{key: '{key}', bubbles: true}}))"
    )


def save_times(tab, count):
    times = []
    for _ in range(count):
        tab.keyboard.type("x")
        times.append(timed(tab, press("Enter"), "all('.save-state')[0].textContent === 'Saved'"))
    return times


def in_browser(tab, address, first_page):
    times = []
    for _ in range(7):
        tab.goto(f"{address}p/book/", wait_until="commit")
        times.append(timed(tab, "", "loaded('.card img')", start="0"))
    show("Loading the overview anew", times)
    times = []
    for _ in range(7):
        tab.go("Export")
        with tab.expect_response("**/pages"):
            times.append(timed(tab, "all('nav a')[0].click()", "loaded('.card img')"))
    show("Going back to the overview", times)
    tab.goto(f"{address}p/book/pages/{first_page}")
    tab.wait_for_selector("textarea")
    times = []
    for page in range(first_page + 1, first_page + 21):
        tab.wait_for_timeout(500)
        times.append(timed(tab, press("PageDown"), f"loaded('.picture img[src*=\"/{page}/\"]')"))
    show("Turning a page", times)
    times = []
    for page in range(first_page + 30, first_page + 100, 7):
        tab.wait_for_timeout(500)
        jump = f"history.pushState(null, '', '/p/book/pages/{page}')"
        times.append(timed(tab, jump, f"loaded('.picture img[src*=\"/{page}/\"]')"))
    show("Going to a far page", times)
    tab.wait_for_timeout(500)
    show("Saving a line", save_times(tab, 20))
    tab.go("Search")
    times = []
    for query in QUERIES:
        tab.get_by_role("searchbox").fill(query)
        times.append(timed(tab, "all('search form')[0].requestSubmit()", "all('output')[0].textContent"))
        tab.wait_for_timeout(500)
    show("Searching", times)


def pan(tab, address):
    for view in ("layout", ""):
        tab.goto(f"{address}p/book/pages/1/{view}")
        tab.wait_for_selector(".viewer canvas")
        tab.wait_for_load_state("networkidle")
        tab.evaluate(FRAMES)
        box = tab.locator(".viewer").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        tab.button("Show the whole page").click()
        for label, zooms in (("all lines in view", 0), ("a part", 3), ("full size", 3)):
            for _ in range(zooms):
                tab.button("Zoom in").click()
            tab.wait_for_timeout(1000)
            tab.evaluate("window.frames_.length = 0")
            for _ in range(4):
                tab.mouse.move(x + 200, y + 200)
                tab.mouse.down()
                tab.mouse.move(x - 200, y - 200, steps=25)
                tab.mouse.up()
            frames = tab.evaluate("window.frames_")
            gaps = sorted(later - earlier for earlier, later in pairwise(frames))
            rate, slow = 1000 / statistics.fmean(gaps), gaps[int(0.95 * len(gaps))]
            print(f"  Panning {view or 'text'}, {label:18} {rate:3.0f} frames/s, 95% within {slow:.0f} ms")
    tab.line(1).click()
    show("Saving a line of the huge page", save_times(tab, 10))


def routes(client, count):
    rng = random.Random(0)

    def request(method, path, **more):
        start = time.perf_counter()
        client.request(method, f"{API}{path}", **more).raise_for_status()
        return 1000 * (time.perf_counter() - start)

    def edit(page):
        view = client.get(f"{API}/pages/{page}").json()
        region = max(view["regions"], key=lambda region: len(region["lines"]))
        change = {"action": "reshape", "id": region["id"], "outline": region["outline"]}
        return request("POST", f"/pages/{page}/layout", json={"edit": change, "revision": view["revision"]})

    for path in (
        "",
        "/pages",
        "/pages/{}",
        "/pages/{}/tiles/10/0/0",
        "/search?q=der",
        "/queue",
        "/evaluation",
        "/jobs",
    ):
        show(f"GET {path or '/'}", [request("GET", path.format(rng.randint(1, count))) for _ in range(7)])
    show("POST /pages/{}/layout", [edit(rng.randint(1, count)) for _ in range(7)])
    for job in (
        {"kind": "export", "format": "pdf"},
        {"kind": "export", "format": "alto"},
        {"kind": "propose"},
    ):
        start = time.perf_counter()
        client.post(f"{API}/jobs", json=job)
        while (state := client.get(f"{API}/jobs").json()[0]["state"]) in ("waiting", "running"):
            time.sleep(0.1)
        print(f"  Job {' '.join(job.values()):30} {state} in {time.perf_counter() - start:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--parts", default="browser,panning,routes")
    parser.add_argument("--work", type=Path, help="keep the projects here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        if not work.joinpath("huge").exists():
            with Project(work / "source", create=True) as source:
                add(source, sorted(options.book.glob("*.jpg")))
                read_pages(source)
                for count in (100, 1000):
                    repeated(source, work / str(count) / "book", count)
                huge(source, work / "huge/book")
        if "browser" in options.parts:
            with Server(work / "1000/book") as server, chromium() as browser:
                tab = Tab(browser, server.address)
                print("1,000 pages:")
                in_browser(tab, server.address, 600)
                jobs = f"{server.address}{API}/jobs"
                job = tab.request.post(jobs, data={"kind": "read", "step": "read"}).json()
                while not tab.request.get(jobs).json()[0]["done"]:
                    time.sleep(0.2)
                print("While all are being read again:")
                in_browser(tab, server.address, 800)
                assert tab.request.delete(f"{jobs}/{job['id']}").json()["state"] == "cancelled"
        if "panning" in options.parts:
            with Server(work / "huge/book") as server, chromium() as browser:
                pan(Tab(browser, server.address), server.address)
        for count in (100, 1000) if "routes" in options.parts else ():
            print(f"Over HTTP, {count:,} pages:")
            with (
                Server(work / str(count) / "book") as server,
                httpx2.Client(base_url=server.address, trust_env=False, timeout=60) as client,
            ):
                routes(client, count)


if __name__ == "__main__":
    main()
