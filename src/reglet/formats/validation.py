"""Checking ground truth for what breaks evaluation and training."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

from reglet.errors import InputError
from reglet.formats.names import gather_documents
from reglet.formats.notices import summarise
from reglet.formats.outlines import lines_outside_regions, repair_outlines
from reglet.formats.reading import UnknownFormatError
from reglet.formats.scaling import fit_to_size
from reglet.formats.scan_fit import LEAST_SHARE_ON_INK, as_described, share_on_ink
from reglet.formats.scans import ScanFinder
from reglet.formats.schemas import Schemas
from reglet.formats.source import Source, open_source
from reglet.imaging.decode import read_scan
from reglet.page import Notice, Page, RegionKind

# Reading copes with these without loss. Everything else distorts scores or training.
_WARNINGS = {
    *("bad-confidence", "confidence-count", "off-page", "two-point-outline", "repeated-order-reference"),
    *("not-in-order", "lines-reordered", "text-conflict", "line-outside-region", "missing-outline"),
    *("empty-page", "no-page-size", "rescaled", "self-touching", "unusual-space"),
}
_UNUSUAL_SPACE = re.compile("[\t\u00a0\u2000-\u200b\u202f\u2060]")
_BAD_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Literal["error", "warning"]
    code: str
    message: str
    element_id: str | None = None
    #: The page's name, if the file has several.
    page: str | None = None


@dataclass(slots=True)
class Validation:
    """What was found in one file."""

    file: Path
    problems: list[Problem] = field(default_factory=list)
    #: The scans that its pages were compared with.
    scans: list[Path] = field(default_factory=list)

    def passes(self, *, strict: bool = False) -> bool:
        return not any(strict or problem.severity == "error" for problem in self.problems)


def validate(
    inputs: Iterable[str | PathLike[str]], *, schemas: Iterable[Path] = (), images: Path | None = None
) -> list[Validation]:
    """Check files and the files of folders. Scans are looked for in `images`, or else beside each file."""
    loaded, finder = Schemas(schemas), ScanFinder(images)
    results = []
    for path, is_named in gather_documents(inputs).items():
        result = Validation(path)
        try:
            _check(open_source(path, for_schema=True), loaded, finder, result)
        except InputError as error:
            if isinstance(error, UnknownFormatError) and not is_named:
                continue
            result.problems.append(
                Problem("error", "unreadable", _sentence(error)[:1].upper() + _sentence(error)[1:])
            )
        results.append(result)
    return results


def _check(source: Source, schemas: Schemas, finder: ScanFinder, result: Validation) -> None:
    if source.format in ("page", "alto", "abbyy"):
        result.problems += [Problem("error", "schema", text) for text in schemas.violations(source.content)]
    pages = source.pages()
    for page in pages:
        notices = [notice for notice in page.notices if not notice.stored] + _text_notices(page)
        if source.format != "txt":
            notices += _geometry_notices(page)
            try:
                if found := finder.find_frame(page, source.path, any_pdf=False):
                    result.scans.append(found[0])
                    notices += _scan_notices(page, *found)
                elif finder.folder:
                    notices.append(
                        Notice("scan-missing", f"No scan named {page.name} is in {finder.folder}.")
                    )
            except InputError as error:
                scan = Path(error.file or "").name
                notices.append(Notice("scan-unreadable", f"The scan {scan} {_sentence(error)}"))
        for notice in notices:
            severity: Literal["error", "warning"] = "warning" if notice.code in _WARNINGS else "error"
            name = page.name if len(pages) > 1 else None
            result.problems.append(Problem(severity, notice.code, notice.message, notice.element_id, name))


def _text_notices(page: Page) -> list[Notice]:
    if not page.regions:
        return [Notice("empty-page", "The page is empty.")]
    parents = {region.parent_id for region in page.regions}
    bare = [
        region.id
        for region in page.regions
        # Tables have empty cells.
        if region.kind is RegionKind.TEXT and not (region.lines or region.illegible or region.cell)
        if region.id not in parents
    ]
    lines = [line for region in page.regions if not region.illegible for line in region.lines]
    return _summaries(
        {
            "missing-text": [line.id for line in lines if not line.text and not line.illegible] + bare,
            "unusual-space": [line.id for line in lines if _UNUSUAL_SPACE.search(line.text)],
            "bad-character": [line.id for line in lines if _BAD_CHARACTER.search(line.text)],
        }
    )


def _geometry_notices(page: Page) -> list[Notice]:
    notices = repair_outlines(page)
    if not page.width:
        notices.append(Notice("no-page-size", "The page's size is not stated."))
    unplaced = [region.id for region in page.regions if not region.outline]
    # Lines that come from a region's text never had an outline of their own.
    drawn = [r for r in page.regions if not r.stated_text or any(ln.outline or ln.baseline for ln in r.lines)]
    unplaced += [line.id for region in drawn for line in region.lines if not line.outline]
    return notices + _summaries(
        {"missing-outline": unplaced, "line-outside-region": lines_outside_regions(page)}
    )


def _scan_notices(page: Page, scan: Path, frame: int) -> Iterator[Notice]:
    grey = as_described(read_scan(scan, frame), page).grey
    try:
        fitted = fit_to_size(page, grey.shape[1], grey.shape[0])
    except InputError as error:
        yield Notice("scan-size", f"The file {_sentence(error)}")
        return
    yield from fitted.notices[len(page.notices) :]
    share = share_on_ink(fitted, grey)
    if share is not None and share < LEAST_SHARE_ON_INK:
        advice = "Check that it is the right scan, neither cropped nor turned since."
        yield Notice("scan-misfit", f"Only {share:.0%} of the lines lie on print in {scan.name}. {advice}")


def _summaries(found: dict[str, list[str]]) -> list[Notice]:
    return [summarise(code, ids) for code, ids in found.items() if ids]


def _sentence(error: InputError) -> str:
    return f"{error.cause.rstrip('.')}. {error.advice}".rstrip()
