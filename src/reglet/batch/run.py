"""A run over many pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from reglet.batch import tasks
from reglet.batch.destination import Destination
from reglet.batch.inputs import OVERLAY_SUFFIX, PageSource, ScanFile, find_scans, name_pages
from reglet.batch.workers import Result, Task, Workers, attempt, usable_cores
from reglet.errors import InputError, ModelError, OutputError, RegletError, UsageError
from reglet.formats import OUTPUT_FORMATS
from reglet.page import Notice, Page
from reglet.settings import Settings

Inputs = str | PathLike[str] | Iterable[str | PathLike[str]]
DEFAULT_FORMATS = ("txt", "page")
_ONE_PAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".jp2")


@dataclass(frozen=True)
class Output:
    """Where results go, and in which forms."""

    folder: Path
    formats: Sequence[str] = DEFAULT_FORMATS
    #: Also draw each page's regions, lines and order.
    overlay: bool = False
    #: Also replace files that were edited, or that came from another scan or program.
    overwrite: bool = False

    def __post_init__(self) -> None:
        unknown = [name for name in self.formats if name not in OUTPUT_FORMATS]
        if unknown or not self.formats:
            cause = f"there is no format {unknown[0]!r}" if unknown else "no format was given"
            raise UsageError(cause, advice=f"Choose from {', '.join(OUTPUT_FORMATS)}.")

    @property
    def suffixes(self) -> list[str]:
        return [OUTPUT_FORMATS[name].suffix for name in self.formats] + [OVERLAY_SUFFIX] * self.overlay


@dataclass(frozen=True)
class Outcome:
    """What became of one page, or of a file that could not be opened."""

    #: Its place among the run's `total` pages, from 0.
    index: int
    total: int
    scan: Path
    error: RegletError | None = None
    page: Page | None = None
    written: list[Path] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def run(
    inputs: Inputs,
    output: Output | None = None,
    settings: Settings | None = None,
    *,
    jobs: int | None = None,
    return_pages: bool = True,
) -> Iterator[Outcome]:
    """Read every page, yielding each one's outcome as it finishes. A failure costs that page alone."""
    settings, jobs = settings or Settings(), usable_cores() if jobs is None else jobs
    if jobs < 1:
        raise UsageError(f"{jobs} jobs can do no work", advice="Give 1 or more.")
    files = find_scans([inputs] if isinstance(inputs, str | PathLike) else inputs)
    with ExitStack() as stack:
        workers = stack.enter_context(Workers(jobs))
        target = output and stack.enter_context(
            closing(Destination(output.folder, overwrite=output.overwrite))
        )
        pages, errors = _list_pages(files, workers.run if len(files) > 1 else _here)
        names = name_pages(pages)
        for index, (page, name) in enumerate(zip(pages, names, strict=True)):
            if output and target and index not in errors:
                try:
                    target.check(name, output.suffixes, page.file.path)
                except OutputError as error:
                    errors[index] = error
        for index, failure in errors.items():
            yield Outcome(index, len(pages), pages[index].file.path, _placed(failure, pages[index]))
        chosen = [index for index in range(len(pages)) if index not in errors]
        formats, overlay = (tuple(output.formats), output.overlay) if output else ((), False)
        work = [
            tasks.PageTask(
                *(pages[index].file.path, pages[index].frame, names[index].rpartition("/")[2]),
                *(settings, formats, overlay, return_pages),
                # The last pages take the cores that fall idle.
                threads=max(1, jobs // (len(chosen) - place)),
            )
            for place, index in enumerate(chosen)
        ]
        for place, result in (workers.run if len(work) > 1 else _here)(tasks.read_page, work):
            index = chosen[place]
            scan = pages[index].file.path
            if isinstance(result, ModelError):
                raise result
            try:
                if isinstance(result, RegletError):
                    raise result
                written = target.write(names[index], result.contents, scan) if target else []
                outcome = Outcome(index, len(pages), scan, None, result.page, written, result.notices)
            except RegletError as error:
                outcome = Outcome(index, len(pages), scan, _placed(error, pages[index]))
            yield outcome


def _here(
    function: Callable[[Task], Result], work: Sequence[Task]
) -> Iterator[tuple[int, Result | RegletError]]:
    """A single task has no others to protect, and need not wait for a worker to start."""
    return ((number, attempt(function, task)) for number, task in enumerate(work))


def _list_pages(
    files: list[ScanFile],
    each: Callable[[Callable[[Path], list[int]], list[Path]], Iterator[tuple[int, list[int] | RegletError]]],
) -> tuple[list[PageSource], dict[int, RegletError]]:
    """All pages, and errors by their place. A file that cannot be opened stands as one page."""
    unknown = [file.path for file in files if file.path.suffix.lower() not in _ONE_PAGE_SUFFIXES]
    listed = {unknown[number]: frames for number, frames in each(tasks.list_frames, unknown)}
    pages: list[PageSource] = []
    errors = {}
    for file in files:
        frames = listed.get(file.path, [0]) or InputError("has no pages", file.path, "Get a new copy.")
        if isinstance(frames, RegletError):
            errors[len(pages)] = frames
            frames = [0]
        pages += [
            PageSource(file, frame, number if len(frames) > 1 else None)
            for number, frame in enumerate(frames, 1)
        ]
    return pages, errors


def _placed(error: RegletError, page: PageSource) -> RegletError:
    """The error with its file and page named."""
    if isinstance(error, OutputError):
        return error
    cause = f"page {page.number}: {error.cause}" if page.number else error.cause
    return type(error)(cause, page.file.path, error.advice)
