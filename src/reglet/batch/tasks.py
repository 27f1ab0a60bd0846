"""The work on one file or page, as a worker does it."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reglet.batch import kept
from reglet.batch.stamps import content_of, recipe_of
from reglet.errors import InputError, ModelError
from reglet.formats import OUTPUT_FORMATS, read_page
from reglet.page import Notice, Page
from reglet.settings import Settings

if TYPE_CHECKING:
    from reglet.imaging.scan import Scan
    from reglet.pipeline import Reader

# A batch of lines is decoded ahead, and its pictures may turn out to be whole pages.
_PIXELS_AT_A_TIME = 30_000_000


class Job(NamedTuple):
    """What is the same for many pages."""

    settings: Settings
    recipe: str
    formats: tuple[str, ...] = ()
    overlay: bool = False
    #: Of all files that a page gets: the formats in their order, and then the overlay.
    suffixes: tuple[str, ...] = ()
    keeps_page: bool = False
    returns_page: bool = False


class PageTask(NamedTuple):
    job: Job
    path: str
    #: The file's `state_of`, if its content is to be recorded.
    state: str
    frame: int
    name: str
    threads: int
    layout: Path | None


class Findings(NamedTuple):
    """What reports say of a page, also in later runs."""

    words: int
    word_accuracy: float | None
    calibrated: bool
    #: How many of each code.
    notices: dict[str, int]


class PageResult(NamedTuple):
    #: Files' contents, by suffix.
    contents: dict[str, bytes]
    notices: list[Notice]
    findings: Findings
    scan_content: str
    packed: bytes | None
    page: Page | None
    cpu_seconds: float = 0.0


def list_frames(paths: list[str]) -> list[list[int]]:
    from reglet.imaging import decode

    return [decode.list_frames(Path(path)) for path in paths]


def read_pages(batch: list[PageTask]) -> list[PageResult]:
    """Tasks of one job."""
    from reglet.imaging.decode import read_scan

    job = batch[0].job
    reader = _reader(job.settings, job.recipe)
    started = time.process_time()
    results: list[PageResult] = []
    waiting, pixels = [], 0
    for task in batch:
        path = Path(task.path)
        content = task.state and content_of(path, task.state)
        waiting.append((task, scan := read_scan(path, task.frame, job.settings.max_megapixels), content))
        pixels += scan.grey.size
        if pixels > _PIXELS_AT_A_TIME or task is batch[-1]:
            results += _read(reader, *zip(*waiting, strict=True))
            waiting, pixels = [], 0
    seconds = (time.process_time() - started) / len(batch)
    return [result._replace(cpu_seconds=seconds) for result in results]


def _read(
    reader: "Reader", tasks: Sequence[PageTask], scans: Sequence["Scan"], contents: Sequence[str]
) -> list[PageResult]:
    layouts = [_layout(task.layout) for task in tasks]
    if any(layouts):
        from reglet.formats.scan_fit import as_described

        scans = [as_described(scan, own) if own else scan for scan, own in zip(scans, layouts, strict=True)]
    names = [task.name.rpartition("/")[2] for task in tasks]
    pages = reader.read_all(scans, names, tasks[0].threads, layouts)
    return list(map(_result, tasks, scans, pages, contents))


def _layout(path: Path | None) -> Page | None:
    try:
        return read_page(path) if path else None
    except InputError as error:
        raise InputError(f"its layout {path} {error.cause}", advice=error.advice) from error


def _result(task: PageTask, scan: "Scan", page: Page, scan_content: str) -> PageResult:
    job = task.job
    page.image_name = os.path.basename(task.path)  # noqa: PTH119
    contents = {}
    for name, suffix in zip(job.formats, job.suffixes, strict=False):
        if name == "pdf":
            from reglet.export import page_pdf

            contents[suffix] = page_pdf(page, Path(task.path), task.frame, job.settings.max_megapixels)
        else:
            contents[suffix] = OUTPUT_FORMATS[name].write(page)
    if job.overlay:
        from reglet.overlay import draw_overlay

        contents[job.suffixes[-1]] = draw_overlay(page, scan.grey)
    packed = kept.pack(page) if job.keeps_page else None
    returned = page if job.returns_page else None
    return PageResult(contents, page.notices, _findings(page), scan_content, packed, returned)


def _findings(page: Page) -> Findings:
    words = sum(len(line.words) for region in page.regions for line in region.lines)
    notices = dict(Counter(notice.code for notice in page.notices))
    if page.quality is None:
        return Findings(words, None, False, notices)
    return Findings(words, round(page.quality.word_accuracy, 4), page.quality.calibrated, notices)


@lru_cache(maxsize=2)
def _reader(settings: Settings, recipe: str) -> "Reader":
    from reglet.pipeline import Reader

    if recipe_of(settings) != recipe:
        advice = "Give all machines the same Reglet and models, and leave them alone during a run."
        raise ModelError(
            "a worker has other models or another release than the run began with", advice=advice
        )
    return Reader(settings)
