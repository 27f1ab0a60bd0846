"""The checks that every file of a delivery gets, sampled or not."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from reglet.auditing.findings import Problem
from reglet.batch.executor import CrashError
from reglet.errors import InputError, RegletError
from reglet.formats import read_pages
from reglet.formats.mets import Mets
from reglet.formats.mets_files import MetsFile
from reglet.formats.scaling import check_proportions, described_size
from reglet.imaging.decode import image_sizes, is_pdf, list_frames
from reglet.page import Page

Task = TypeVar("Task")
Result = TypeVar("Result")

#: Shorter texts, such as a running title alone, are repeated in good faith.
_SHORTEST_TWIN = 200


class Map(Protocol):
    """Runs a function on every task, and gives each result or error in the tasks' order."""

    def __call__(
        self, title: str, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> list[Result | RegletError]: ...


class PageSummary(NamedTuple):
    #: Without its regions.
    page: Page
    #: Its place in its file.
    number: int
    characters: int
    digest: bytes
    problems: tuple[Problem, ...]


class MetsPlace(NamedTuple):
    path: Path
    page: int
    within: Path


@dataclass(slots=True)
class Entry:
    """A page that the delivery has, or ought to have."""

    name: str
    file: Path | None
    scan: Path | None = None
    frame: int = 0
    #: None if the file is absent or broken.
    summary: PageSummary | None = None
    mets: MetsPlace | None = None
    #: Whether checking its file failed through no fault of the delivery.
    has_failed: bool = False


def problem_of(error: RegletError, code: str, file: Path | str) -> Problem:
    cause = error.cause.rstrip(".")
    message = f"{cause[:1].upper()}{cause[1:]}."
    if isinstance(error, CrashError):
        return Problem("failure", "not-audited", str(file), f"{message} {error.advice}")
    return Problem("error", code, str(file), message)


def summarise(file: Path) -> list[PageSummary]:
    return [
        PageSummary(
            Page(page.name, page.width, page.height, page.image_name, unit=page.unit, dpi=page.dpi),
            number,
            len(text := page.text),
            hashlib.sha256(text.encode()).digest(),
            tuple(
                Problem("warning", notice.code, str(file), notice.message)
                for notice in page.notices
                if notice.code in ("bad-number", "duplicate-id", "unknown-unit") and not notice.stored
            ),
        )
        for number, page in enumerate(read_pages(file, words=False))
    ]


def check_sums(files: Sequence[MetsFile], run: Map) -> Iterator[Problem]:
    stated = [file for file in files if file.checksum or file.size is not None]
    for file, outcome in zip(stated, run("Checking checksums", MetsFile.mismatch, stated), strict=True):
        if outcome:
            error = outcome if isinstance(outcome, RegletError) else InputError(outcome)
            yield problem_of(error, "checksum", file.path or file.href)
    if unknown := [file for file in stated if file.checksum and not file.has_known_checksum]:
        message = (
            f"Checksums of an unknown type ({unknown[0].checksum_type}) were not checked: {len(unknown):,}."
        )
        yield Problem("warning", "checksum-type", unknown[0].href, message)


def check_pages(entries: Sequence[Entry], run: Map) -> Iterator[Problem]:
    """Also sets each entry's frame, and drops a scan that cannot be opened."""
    yield from _twins(entries)
    scans = list(dict.fromkeys(entry.scan for entry in entries if entry.scan))
    headers = dict(zip(scans, run("Checking scans", _header, scans), strict=True))
    for entry in entries:
        header = headers[entry.scan] if entry.scan else None
        try:
            if isinstance(header, RegletError):
                raise header
            if header:
                entry.frame = _frame(entry, header[0])
        except RegletError as error:
            yield problem_of(error, "scan-unreadable", entry.scan or "")
            entry.scan = None
        if entry.summary and entry.scan and isinstance(header, tuple) and header[1]:
            try:
                check_proportions(entry.summary.page, *described_size(entry.summary.page, header[1]))
            except InputError as error:
                yield problem_of(error, "scan-misfit", entry.file or "")
        elif entry.file and scans and header is None and not entry.mets:
            yield Problem(
                "error", "no-scan", str(entry.file), "It has no scan, while other pages have theirs."
            )


def _header(scan: Path) -> tuple[list[int], list[tuple[int, int]]]:
    """The frames that are pages, and the sizes of a single picture."""
    frames = list_frames(scan)
    return frames, image_sizes(scan, frames[0]) if len(frames) == 1 and not is_pdf(scan) else []


def _frame(entry: Entry, frames: list[int]) -> int:
    if len(frames) == 1:
        return frames[0]
    number = re.search(r"-(\d{4,})$", entry.name)
    place = int(number[1]) - 1 if number else entry.mets.page if entry.mets else 0
    if not 0 <= place < len(frames):
        raise InputError(f"has {len(frames)} pages, and none for {entry.name}")
    return frames[place]


def _twins(entries: Sequence[Entry]) -> Iterator[Problem]:
    first: dict[bytes, Entry] = {}
    for entry in entries:
        if entry.summary and entry.summary.characters >= _SHORTEST_TWIN:
            twin = first.setdefault(entry.summary.digest, entry)
            if twin is not entry:
                yield Problem("warning", "same-text", str(entry.file), f"Its text is that of {twin.name}.")


def absent_files(mets: Mets) -> Iterator[Problem]:
    """A group that is absent as a whole, such as the scans, was not meant to come. The text must."""
    groups: defaultdict[tuple[str, str], list[MetsFile]] = defaultdict(list)
    for file in mets.files:
        groups[file.group, file.kind].append(file)
    texts = {page.text for page in mets.pages}
    for (group, _), files in groups.items():
        absent = [file for file in files if not file.is_at_hand]
        if len(absent) == len(files) and texts.isdisjoint(files):
            message = f"The files of the group {group} are not in the delivery, and were not checked."
            yield Problem("warning", "group-absent", str(mets.path), message)
            continue
        for file in absent:
            try:
                file.local()
            except InputError as error:
                yield problem_of(error, "missing", file.path or file.href)
