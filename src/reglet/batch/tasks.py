"""The work on one file or page, as a worker does it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reglet.batch.inputs import OVERLAY_SUFFIX
from reglet.errors import ModelError
from reglet.formats import OUTPUT_FORMATS
from reglet.page import Notice, Page
from reglet.settings import Settings

if TYPE_CHECKING:
    from reglet.imaging.scan import Scan
    from reglet.pipeline import Reader


class Job(NamedTuple):
    """What is the same for all pages of a run."""

    settings: Settings
    formats: tuple[str, ...]
    overlay: bool
    returns_page: bool


class PageTask(NamedTuple):
    job: Job
    path: Path
    frame: int
    name: str
    threads: int


class PageResult(NamedTuple):
    #: Files' contents, by suffix.
    contents: dict[str, bytes]
    notices: list[Notice]
    page: Page | None


def list_frames(path: Path) -> list[int]:
    from reglet.imaging import decode

    return decode.list_frames(path)


def read_pages(batch: list[PageTask]) -> list[PageResult]:
    """Tasks of one job."""
    from reglet.imaging.decode import read_scan

    job, threads = batch[0].job, batch[0].threads
    settings = job.settings
    reader = _reader(settings, *map(_stamp, settings.files))
    scans = [read_scan(task.path, task.frame, settings.max_megapixels) for task in batch]
    pages = reader.read_all(scans, [task.name.rpartition("/")[2] for task in batch], threads)
    return list(map(_result, batch, scans, pages))


def _result(task: PageTask, scan: "Scan", page: Page) -> PageResult:
    page.image_name = task.path.name
    contents = {OUTPUT_FORMATS[name].suffix: OUTPUT_FORMATS[name].write(page) for name in task.job.formats}
    if task.job.overlay:
        from reglet.overlay import draw_overlay

        contents[OVERLAY_SUFFIX] = draw_overlay(page, scan.grey)
    return PageResult(contents, page.notices, page if task.job.returns_page else None)


@lru_cache(maxsize=2)
def _reader(settings: Settings, *_stamps: object) -> "Reader":
    from reglet.pipeline import Reader

    return Reader(settings)


def _stamp(model: Path) -> object:
    """What changes when a model is trained anew under the same name."""
    try:
        return model.absolute(), model.stat().st_mtime_ns
    except OSError as error:
        raise ModelError(f"cannot be opened ({error.strerror})", model, "Check the path.") from error
