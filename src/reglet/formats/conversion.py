"""Converting files between formats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from reglet.errors import InputError, UsageError
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.losses import unread_details, unwritable_details
from reglet.formats.names import RICHEST_FIRST, document_name, gather_documents
from reglet.formats.outlines import repair_outlines
from reglet.formats.output import OUTPUT_FORMATS
from reglet.formats.scaling import UNITS_PER_INCH, at_resolution
from reglet.formats.scans import ScanFinder, fitted_to_scan
from reglet.formats.source import open_source
from reglet.page import Notice, Page


@dataclass(slots=True)
class Conversion(FileResult):
    """What became of one file."""

    #: The file's details that Reglet does not read, and that no output has.
    unread: list[str] = field(default_factory=list)
    #: By target format, the details that it cannot hold.
    dropped: dict[str, list[str]] = field(default_factory=dict)
    #: The repairs made on the way.
    notices: list[Notice] = field(default_factory=list)


def convert(
    inputs: Iterable[str | PathLike[str]],
    output: str | PathLike[str],
    formats: Sequence[str] = ("page",),
    *,
    images: Path | None = None,
    dpi: float | None = None,
    overwrite: bool = False,
) -> list[Conversion]:
    """Write each page of the given files and folders to `output` in each format.

    A file that fails costs only itself. ALTO in physical units is scaled to its scan, which is
    looked for in `images` or beside the file, or else by `dpi`.
    """
    unknown = [name for name in formats if name not in OUTPUT_FORMATS]
    if unknown or not formats:
        advice = f"Choose from {', '.join(OUTPUT_FORMATS)}. For PDF, EPUB or METS, use `reglet export`."
        raise UsageError(f"unknown format {', '.join(unknown)!r}", advice=advice)
    if dpi is not None and not 1 <= dpi <= 10_000:
        raise UsageError(f"{dpi:g} is no resolution", advice="Give the scan's dots per inch, such as 300.")
    documents = gather_documents(inputs)
    finder, folder = ScanFinder(images), OutputFolder(Path(output), documents, overwrite=overwrite)
    converter = _Converter(folder, list(dict.fromkeys(formats)), finder, dpi)
    return converter.run(documents)


@dataclass(slots=True)
class _Converter:
    folder: OutputFolder
    formats: list[str]
    finder: ScanFinder
    dpi: float | None

    def run(self, documents: dict[Path, bool]) -> list[Conversion]:
        results = [Conversion(path, skipped=_richer_twin(path, documents)) for path in documents]
        wanted = [result for result in results if not result.skipped]
        uses = Counter(document_name(result.file).casefold() for result in wanted)
        for result in wanted:
            name = document_name(result.file)
            with result.guarded(named=documents[result.file]):
                self._convert(result, name if uses[name.casefold()] == 1 else result.file.name)
        return results

    def _convert(self, result: Conversion, name: str) -> None:
        source = open_source(result.file)
        pages = source.pages()
        result.unread = unread_details(source)
        for page in pages:
            stem = name + page.name.removeprefix(document_name(result.file))
            if self.formats != ["txt"] and source.format != "txt":
                page = self._placed(page, result.file)
                page.notices += repair_outlines(page)
            for target in self.formats:
                written = _in_pixels(page) if target in ("page", "hocr", "tei") else page
                output = OUTPUT_FORMATS[target]
                self.folder.write({stem + output.suffix: output.write(written)}, result)
                dropped = [*result.dropped.get(target, ()), *unwritable_details(page, target)]
                if dropped:
                    result.dropped[target] = list(dict.fromkeys(dropped))
                result.notices += [notice for notice in written.notices if not notice.stored]
        result.notices = list(dict.fromkeys(result.notices))

    def _placed(self, page: Page, file: Path) -> Page:
        """The page in the pixels of its scan, as far as those are known."""
        if self.dpi and page.unit != "pixel":
            return at_resolution(page, self.dpi)
        if self.finder.folder or page.unit != "pixel" or not page.width:
            try:
                if found := self.finder.find_frame(page, file, any_pdf=False):
                    return replace(fitted_to_scan(page, *found), image_name=found[0].name)
                if self.finder.folder:
                    page.notices.append(Notice("scan-missing", f"No scan named {page.name} was found."))
            except InputError as error:
                page.notices.append(Notice("scan-size", f"Not fitted to its scan: {error}"))
        return page


def _richer_twin(path: Path, documents: dict[Path, bool]) -> str | None:
    """`reglet ocr` writes one page in several formats, of which a folder's richest is converted."""
    name = document_name(path)
    suffix = path.name.removeprefix(name)
    if documents[path] or suffix not in RICHEST_FIRST:
        return None
    twins = (path.with_name(name + richer) for richer in RICHEST_FIRST[: RICHEST_FIRST.index(suffix)])
    return next((f"{twin.name} is used for this page" for twin in twins if twin in documents), None)


def _in_pixels(page: Page) -> Page:
    if page.unit == "pixel":
        return page
    # Taking the unit for a pixel loses nothing, and the stated resolution keeps the physical size.
    resolution = UNITS_PER_INCH[page.unit]
    kept = at_resolution(page, resolution)
    advice = "Give --images or --dpi to get the pixels of the scan."
    kept.notices.append(
        Notice("no-scan", f"Coordinates in {page.unit} are pixels at {resolution} dpi. {advice}")
    )
    return kept
