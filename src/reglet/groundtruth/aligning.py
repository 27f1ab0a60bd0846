"""`reglet align`: transcriptions without coordinates become PAGE or ALTO ground truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reglet.batch.inputs import name_key
from reglet.editing import Document, open_document
from reglet.editing.markup import UNPRINTABLE
from reglet.editing.page_xml import PageDocument
from reglet.errors import InputError, UsageError
from reglet.formats import OUTPUT_FORMATS, document_name, list_documents, read_pages
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.names import is_marked_truth, natural_key
from reglet.imaging.suffixes import SCAN_SUFFIXES
from reglet.settings import Settings
from reglet.text.placing import place

if TYPE_CHECKING:
    from reglet.pipeline import Reader

MAX_CHARACTERS = 2_000_000


class UnplacedLine(NamedTuple):
    id: str
    #: What the engine read there.
    reading: str


@dataclass
class AlignedPage(FileResult):
    placed: int = 0
    #: The lines that got no text.
    unplaced: list[UnplacedLine] = field(default_factory=list)


@dataclass
class Alignment:
    pages: list[AlignedPage] = field(default_factory=list)
    #: By transcription, the passages that went to no line.
    left_over: dict[Path, list[str]] = field(default_factory=dict)
    #: Transcriptions for which there is no page of the same name.
    unpaired: list[Path] = field(default_factory=list)


def align(
    transcription: str | PathLike[str],
    pages: str | PathLike[str],
    output: str | PathLike[str],
    *,
    model: str | PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Alignment:
    """Give the lines of `pages` their text from `transcription`, and write the pages to `output`.

    `pages` is a PAGE or ALTO file with recognised text, a scan, or a folder of them. A folder of
    transcriptions pairs with them by name; a single one may cover them all.
    """
    result = Alignment()
    jobs = _pair(Path(transcription), _page_files(Path(pages)), result)
    inputs = [*jobs, *(file for files in jobs.values() for file in files)]
    folder = OutputFolder(Path(output), inputs, overwrite=overwrite)
    reader = cache(lambda: _load_reader(model))
    for source, files in jobs.items():
        outcomes = [AlignedPage(file) for file in files]
        whole, text = FileResult(source), ""
        with whole.guarded():
            text = _read_transcription(source)
        opened = []
        for outcome in outcomes:
            outcome.error = whole.error
            if not outcome.error:
                with outcome.guarded():
                    opened.append((outcome, _open(outcome.file, reader)))
            result.pages.append(outcome)
            progress(len(result.pages), len(inputs) - len(jobs))
        if opened:
            result.left_over[source] = _fill(opened, text, folder)
    return result


def _fill(opened: Sequence[tuple[AlignedPage, Document]], text: str, folder: OutputFolder) -> list[str]:
    placement = place(text, [line.text for _, document in opened for line in document.lines])
    texts = iter(placement.texts)
    for outcome, document in opened:
        for line, found in zip(document.lines, texts, strict=False):
            if document.is_human(line):
                outcome.placed += 1
            elif found:
                outcome.placed += 1
                document.rewrite(line, found, human=True)
            elif line.text:
                # Left in, the engine's text would pass for ground truth.
                outcome.unplaced.append(UnplacedLine(line.id, line.text))
                document.rewrite(line, "", human=True)
        with outcome.guarded():
            if not outcome.placed:
                advice = "Check that the transcription is of this page."
                raise InputError("has no line that is in the transcription", outcome.file, advice)
            folder.write({document.path.name: document.content()}, outcome)
    return placement.left_over


def _read_transcription(path: Path) -> str:
    if path.suffix.lower() in (*SCAN_SUFFIXES, ".doc", ".docx", ".odt", ".rtf"):
        advice = "Give the transcription first, saved as plain text in UTF-8, and then the pages."
        raise InputError("is no plain text", path, advice)
    text = "\n".join(page.text for page in read_pages(path, words=False))
    if not text.strip():
        raise InputError("holds no text", path, "Give the page's transcription.")
    if found := UNPRINTABLE.search(text):
        cause = f"has the control character U+{ord(found[0]):04X} before {text[found.end() :][:20]!r}"
        raise InputError(cause, path, "Remove it.")
    if len(text) > MAX_CHARACTERS:
        cause = f"has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}"
        raise InputError(cause, path, "Split it by volume or by page.")
    return text


def _open(file: Path, reader: Callable[[], "Reader"]) -> Document:
    if _is_scan(file):
        return _recognise(file, reader)
    document = open_document(file)
    if not any(line.outline or line.baseline for line in document.lines):
        raise InputError("has no lines with coordinates", file, "Give PAGE or ALTO with lines, or the scan.")
    if not any(line.text for line in document.lines):
        raise InputError("has no recognised text to go by", file, "Give the scan instead.")
    return document


def _load_reader(model: str | PathLike[str] | None) -> "Reader":
    from reglet.pipeline import Reader

    return Reader(Settings(models=(Path(model),) if model else ()))


def _recognise(file: Path, reader: Callable[[], "Reader"]) -> Document:
    from reglet.imaging.decode import list_frames, read_scan

    if len(frames := list_frames(file)) != 1:
        advice = "Read it with `reglet ocr` first, and give the folder of results."
        raise InputError(f"holds {len(frames)} pages", file, advice)
    page = reader().read(read_scan(file, frames[0]), document_name(file))
    page.image_name = file.name
    suffix, write = OUTPUT_FORMATS["page"]
    return PageDocument.of(Path(page.name + suffix), write(page))


def _page_files(path: Path) -> dict[str, Path]:
    """By name. A page's XML is preferred to its scan, and PAGE to ALTO."""
    if not path.exists():
        raise UsageError("does not exist", path, "Check the path.")
    if not path.is_dir():
        return {_name(path): path}
    marked_up = [file for file in list_documents(path) if file.suffix.lower() in (".xml", ".alto")]
    scans = [file for file in sorted(path.glob("[!.]*")) if _is_scan(file) and ".overlay." not in file.name]
    if not marked_up and not scans:
        raise UsageError("holds no PAGE or ALTO files and no scans", path, "Subfolders are not searched.")
    files = {_name(file): file for file in [*scans, *marked_up]}
    return dict(sorted(files.items(), key=lambda item: natural_key(item[0])))


def _pair(transcription: Path, pages: dict[str, Path], result: Alignment) -> dict[Path, list[Path]]:
    if not transcription.exists():
        raise UsageError("does not exist", transcription, "Check the path.")
    if not transcription.is_dir():
        name = _name(transcription)
        return {transcription: [pages[name]] if name in pages else list(pages.values())}
    files = [file for file in list_documents(transcription) if file.suffix.lower() == ".txt"]
    texts = {_name(file): file for file in sorted(files, key=is_marked_truth)}
    result.unpaired = [file for name, file in texts.items() if name not in pages]
    jobs = {texts[name]: [page] for name, page in pages.items() if name in texts}
    if not jobs:
        advice = "Name each NAME.txt after its page, or give one file for all pages."
        raise UsageError("holds no transcription that is named like a page", transcription, advice)
    return jobs


def _name(path: Path) -> str:
    return name_key(document_name(path))


def _is_scan(path: Path) -> bool:
    return path.suffix.lower() in SCAN_SUFFIXES
