"""`reglet export-lines`: a picture and a text file for each transcribed line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reglet.errors import UsageError
from reglet.files import Inputs, as_paths
from reglet.formats import UnknownFormatError
from reglet.formats.annotated import is_unchecked, transcribed_tracks, with_scan
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.markup import Ids
from reglet.formats.names import gather_documents
from reglet.formats.scans import ScanFinder
from reglet.formats.source import open_source
from reglet.imaging.crop import line_picture
from reglet.page import Page

_LONGEST_ID = 60


class LeftOut(NamedTuple):
    id: str
    reason: str


@dataclass
class ExportedPage(FileResult):
    lines: int = 0
    left_out: list[LeftOut] = field(default_factory=list)


def export_lines(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    images: str | PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[ExportedPage]:
    """Write PAGE_LINE.png and PAGE_LINE.gt.txt. Scans are looked for in `images`, or beside each file."""
    found = gather_documents(as_paths(inputs))
    files = {file: named for file, named in found.items() if named or file.suffix.lower() != ".txt"}
    if not files:
        raise UsageError(
            "only plain text was found, which has no coordinates", advice="Use `reglet align` first."
        )
    finder = ScanFinder(None if images is None else Path(images))
    folder = OutputFolder(Path(output), found, overwrite=overwrite)
    results = []
    for file, named in files.items():
        results.append(result := ExportedPage(file))
        with result.guarded(named=named):
            source = open_source(file)
            if source.format == "txt":
                raise UnknownFormatError(
                    "is plain text, without coordinates", file, "Use `reglet align` first."
                )
            pages = source.pages(words=source.may_mark_illegible)
            contents = dict(pair for page in pages for pair in _pairs(page, finder, result))
            folder.write(contents, result)
            result.lines = len(contents) // 2
        progress(len(results), len(files))
    return results


def _pairs(page: Page, finder: ScanFinder, result: ExportedPage) -> Iterator[tuple[str, bytes]]:
    if is_unchecked(page):
        return
    page, pyramid = with_scan(page, result.file, finder)
    ids = Ids()
    for line, track in transcribed_tracks(page, pyramid):
        if isinstance(track, str):
            result.left_out.append(LeftOut(line.id, track))
            continue
        name = f"{page.name}_{ids.claim(line.id[:_LONGEST_ID].lower())}"
        yield f"{name}.png", line_picture(track, pyramid)
        yield f"{name}.gt.txt", f"{line.text}\n".encode()
