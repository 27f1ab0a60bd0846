"""Converting files between formats."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from reglet.errors import InputError, OutputError, RegletError, UsageError
from reglet.files import write_atomically
from reglet.formats.losses import unread_details, unwritable_details
from reglet.formats.names import document_name, gather_documents
from reglet.formats.outlines import repair_outlines
from reglet.formats.output import OUTPUT_FORMATS
from reglet.formats.reading import UnknownFormatError
from reglet.formats.scaling import UNITS_PER_INCH, at_resolution, fit_to_size
from reglet.formats.scans import ScanFinder
from reglet.formats.source import open_source
from reglet.imaging.decode import image_size
from reglet.page import Notice, Page

_RICHEST_FIRST = [OUTPUT_FORMATS[name].suffix for name in ("page", "alto", "hocr", "txt")]
_TIMESTAMPS = re.compile(rb"<Created>[^<]*</Created>\s*<LastChange>[^<]*")


@dataclass(slots=True)
class Conversion:
    """What became of one file."""

    file: Path
    written: list[Path] = field(default_factory=list)
    #: The file's details that Reglet does not read, and that no output has.
    unread: list[str] = field(default_factory=list)
    #: By target format, the details that it cannot hold.
    dropped: dict[str, list[str]] = field(default_factory=dict)
    #: The repairs made on the way.
    notices: list[Notice] = field(default_factory=list)
    #: Why a file in a folder was passed over.
    skipped: str | None = None
    error: RegletError | None = None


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
        advice = f"Choose from {', '.join(OUTPUT_FORMATS)}."
        raise UsageError(f"unknown format {', '.join(unknown)!r}", advice=advice)
    if dpi is not None and not 1 <= dpi <= 10_000:
        raise UsageError(f"{dpi:g} is no resolution", advice="Give the scan's dots per inch, such as 300.")
    documents = gather_documents(inputs)
    converter = _Converter(Path(output), list(dict.fromkeys(formats)), ScanFinder(images), dpi, overwrite)
    return converter.run(documents)


@dataclass(slots=True)
class _Converter:
    folder: Path
    formats: list[str]
    finder: ScanFinder
    dpi: float | None
    overwrite: bool
    inputs: set[Path] = field(default_factory=set)
    # Names are folded, as macOS and Windows do not tell letter cases apart.
    sources_by_output: dict[str, Path] = field(default_factory=dict)

    def run(self, documents: dict[Path, bool]) -> list[Conversion]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot be made ({error.strerror})", self.folder, "Give a folder.") from error
        self.inputs = {path.resolve() for path in documents}
        results = [Conversion(path, skipped=_richer_twin(path, documents)) for path in documents]
        wanted = [result for result in results if not result.skipped]
        uses = Counter(document_name(result.file).casefold() for result in wanted)
        for result in wanted:
            name = document_name(result.file)
            try:
                self._convert(result, name if uses[name.casefold()] == 1 else result.file.name)
            except RegletError as error:
                if isinstance(error, UnknownFormatError) and not documents[result.file]:
                    result.skipped = f"it {error.cause}"
                else:
                    result.error = error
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
                written = _in_pixels(page) if target in ("page", "hocr") else page
                output = OUTPUT_FORMATS[target]
                self._write(self.folder / f"{stem}{output.suffix}", output.write(written), result)
                dropped = [*result.dropped.get(target, ()), *unwritable_details(page, target)]
                if dropped:
                    result.dropped[target] = list(dict.fromkeys(dropped))
                result.notices += [notice for notice in written.notices if not notice.stored]
        result.notices = list(dict.fromkeys(result.notices))

    def _placed(self, page: Page, file: Path) -> Page:
        """The page in the pixels of its scan, as far as those are known."""
        if self.dpi and page.unit != "pixel":
            return at_resolution(page, self.dpi)
        needs_scan = self.finder.folder or page.unit != "pixel" or not page.width
        if needs_scan and (scan := self.finder.find(page, file)):
            try:
                return replace(fit_to_size(page, *image_size(scan)), image_name=scan.name)
            except InputError as error:
                page.notices.append(Notice("scan-size", f"Not fitted to {scan.name}: {error}"))
        elif self.finder.folder:
            page.notices.append(Notice("scan-missing", f"No scan named {page.name} was found."))
        return page

    def _write(self, path: Path, content: bytes, result: Conversion) -> None:
        if path.resolve() in self.inputs:
            raise OutputError(
                f"would overwrite the input {path}", result.file, "Choose another output folder."
            )
        first = self.sources_by_output.setdefault(path.name.casefold(), result.file)
        if first != result.file:
            advice = "Convert the two into different folders."
            raise OutputError(f"would get the same output name as {first}", result.file, advice)
        if not self.overwrite and path.is_file() and not holds(path, content):
            advice = "Pass --overwrite to replace it."
            raise OutputError(f"would replace {path}, which has other content", result.file, advice)
        write_atomically(path, content)
        result.written.append(path)


def holds(path: Path, content: bytes) -> bool:
    """Whether the file has this content already, timestamps aside."""
    try:
        return path.stat().st_size == len(content) and _undated(path.read_bytes()) == _undated(content)
    except OSError:
        return False


def _undated(content: bytes) -> bytes:
    return _TIMESTAMPS.sub(b"", content, count=1)


def _richer_twin(path: Path, documents: dict[Path, bool]) -> str | None:
    """`reglet ocr` writes one page in several formats, of which a folder's richest is converted."""
    name = document_name(path)
    suffix = path.name.removeprefix(name)
    if documents[path] or suffix not in _RICHEST_FIRST:
        return None
    twins = (path.with_name(name + richer) for richer in _RICHEST_FIRST[: _RICHEST_FIRST.index(suffix)])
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
