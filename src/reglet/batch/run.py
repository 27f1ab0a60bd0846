"""A run over many pages."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from reglet.batch import tasks
from reglet.batch.destination import Destination, Output
from reglet.batch.inputs import PageSource, ScanFile, find_scans, name_pages
from reglet.batch.workers import Result, Task, Workers, attempt, usable_cores
from reglet.errors import InputError, ModelError, OutputError, RegletError, UsageError
from reglet.files import Inputs, as_paths
from reglet.page import Notice, Page
from reglet.settings import LINES_AT_A_TIME, Settings

_ONE_PAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".jp2")


@dataclass
class Outcome:
    """What became of one page, or of a file that could not be opened."""

    #: Its place among the run's `total` pages, from 0.
    index: int
    total: int
    scan: Path
    frame: int
    #: The path of its files in the output folder, without a suffix.
    name: str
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
    files = find_scans(as_paths(inputs))
    with Workers(jobs) as workers, Destination(output) if output else nullcontext() as target:
        if len(files) > 1:
            workers.start(len(files), "reglet.pipeline")
        pages, errors = _list_pages(files, workers.run if len(files) > 1 else _here)
        names = name_pages(pages)

        def outcome_of(index: int, error: RegletError | None = None) -> Outcome:
            page = pages[index]
            return Outcome(
                index, len(pages), page.file.path, page.frame, names[index], error and _placed(error, page)
            )

        chosen = []
        for index, page in enumerate(pages):
            if error := errors.get(index) or (target and target.obstacle(names[index], page.file.path)):
                yield outcome_of(index, error)
            else:
                chosen.append(index)
        job = tasks.Job(
            settings, tuple(output.formats) if output else (), bool(output and output.overlay), return_pages
        )
        # The last pages take the cores that fall idle.
        work = [
            tasks.PageTask(
                job, pages[index].file.path, pages[index].frame, names[index], max(1, jobs // left)
            )
            for index, left in zip(chosen, range(len(chosen), 0, -1), strict=True)
        ]
        for place, result in _read(work, workers, jobs):
            if isinstance(result, RegletError):
                yield outcome_of(chosen[place], result)
            else:
                yield _delivered(outcome_of(chosen[place]), result, target)


def _read(
    work: list[tasks.PageTask], workers: Workers, jobs: int
) -> Iterator[tuple[int, tasks.PageResult | RegletError]]:
    """Pages go out one by one. Lines go in batches, and those of a batch that fails go again one by one."""
    size = min(LINES_AT_A_TIME, ceil(len(work) / jobs)) if work and work[0].job.settings.lines else 1
    batches = [range(start, min(start + size, len(work))) for start in range(0, len(work), size)]
    each = workers.run if len(work) > 1 else _here
    while batches:
        again = []
        for number, results in each(tasks.read_pages, [work[batch.start : batch.stop] for batch in batches]):
            batch = batches[number]
            if isinstance(results, ModelError):
                raise results
            if not isinstance(results, RegletError):
                yield from zip(batch, results, strict=True)
            elif len(batch) == 1:
                yield batch.start, results
            else:
                again += [range(place, place + 1) for place in batch]
        batches = again


def _delivered(outcome: Outcome, result: tasks.PageResult, target: Destination | None) -> Outcome:
    outcome.page, outcome.notices = result.page, result.notices
    try:
        outcome.written = target.write(outcome.name, result.contents, outcome.scan) if target else []
    except OutputError as error:
        outcome.error = error
    return outcome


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
