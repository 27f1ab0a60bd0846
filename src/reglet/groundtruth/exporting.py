"""`reglet export-lines`: a picture and a text file for each transcribed line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reglet.editing.copies import FileResult, OutputFolder
from reglet.errors import InputError, UsageError
from reglet.files import Inputs, as_paths
from reglet.formats import UnknownFormatError, fit_to_size
from reglet.formats.markup import Ids
from reglet.formats.names import gather_documents
from reglet.formats.scan_fit import LEAST_SHARE_ON_INK, share_on_ink
from reglet.formats.scans import ScanFinder
from reglet.formats.source import open_source
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.crop import line_picture
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid
from reglet.page import Line, Page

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
    if not (scan := finder.find(page, result.file)):
        advice = "Put the scan beside the file, or give its folder with --images."
        raise InputError(f"has no scan named {page.image_name or page.name}", result.file, advice)
    grey = load_grey(scan)
    page = fit_to_size(page, grey.shape[1], grey.shape[0])
    if (share := share_on_ink(page, grey)) is not None and share < LEAST_SHARE_ON_INK:
        cause = f"has coordinates that do not fit {scan.name}: only {share:.0%} of its lines lie on print"
        raise InputError(cause, result.file, "Check that it is the right scan, uncropped.")
    pyramid, ids = Pyramid(grey), Ids()
    illegible = {id(line) for region in page.regions if region.illegible for line in region.lines}
    for line, track in zip(page.lines, measure_tracks(pyramid, page.lines), strict=True):
        reason = "is marked illegible" if id(line) in illegible else _flaw(line)
        if reason or not track:
            result.left_out.append(LeftOut(line.id, reason or "is too small, or not roughly level"))
            continue
        name = f"{page.name}_{ids.claim(line.id[:_LONGEST_ID].lower())}"
        yield f"{name}.png", line_picture(track, pyramid)
        yield f"{name}.gt.txt", f"{line.text}\n".encode()


def _flaw(line: Line) -> str | None:
    if not line.text:
        return "has no text"
    if line.illegible or any(word.illegible for word in line.words):
        return "is marked illegible"
    return None if line.outline else "has no outline"
