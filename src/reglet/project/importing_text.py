"""Bringing the layout and text of PAGE, ALTO and hOCR files, and of OCR4all projects, onto pages."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal
from unicodedata import normalize

from reglet.errors import InputError
from reglet.formats.mets_reader import is_mets
from reglet.formats.names import document_name
from reglet.formats.outlines import repair_outlines
from reglet.formats.project_folder import OWN_LAYOUT
from reglet.formats.reading import UnknownFormatError, read_pages
from reglet.formats.scaling import fit_to_size
from reglet.imaging.decode import image_sizes
from reglet.page import Author, Page
from reglet.project.folder import Project
from reglet.project.indexing import Change
from reglet.project.names import page_name
from reglet.project.uploads import is_ocr4all, within

Authorship = Literal["human", "machine"]


class UndecidedError(InputError):
    """A wrong guess would have a transcription read over, or the errors of OCR learnt."""


class TextImporter:
    def __init__(self, project: Project, authorship: Authorship | None, user: str) -> None:
        self._project, self._authorship, self._change = project, authorship, Change(user, "import")
        rows = project.database.rows("SELECT name, scan FROM pages")
        self._names = {name for name, _ in rows}
        self._by_stem: defaultdict[str, set[str]] = defaultdict(set)
        for name, scan in rows:
            for stem in (name, _stem(PurePosixPath(scan).name)):
                self._by_stem[stem].add(name)
        self._filled: dict[str, Path] = {}

    def take(self, file: Path) -> None:
        try:
            pages = [] if is_mets(file) else read_pages(file)
        except UnknownFormatError:
            return  # Export tools put such files beside the pages.
        is_from_ocr4all = file.parent.name == "processing" and is_ocr4all(file.parent.parent)
        for page in pages:
            name = self._page_for(page, file)
            self._settle_authors(page, file, is_from_ocr4all)
            picture = _cleaned_picture(page, file) if is_from_ocr4all else None
            self._enter(name, page, file, picture)

    def _page_for(self, page: Page, file: Path) -> str:
        own = page_name(file.relative_to(self._project.folder).with_name(f"{page.name}.xml"))
        stems = _stem(f"{page.name}.xml"), _stem(PureWindowsPath(page.image_name).name)
        found = {own} & self._names or self._by_stem[stems[0]] or self._by_stem[stems[1]]
        if len(found) != 1:
            cause = f"fits {len(found)} scans" if found else f"has no scan named {stems[0]}"
            raise InputError(
                cause, file, "Add it again together with its scan, in one folder and by one name."
            )
        name = min(found)
        # Transkribus exports each page as ALTO and as PAGE, which comes later and holds more.
        if (first := self._filled.get(name)) and (first.parent.name, file.parent.name) != ("alto", "page"):
            raise InputError(f"describes the same page as {first.name}", file, "That one was taken.")
        return name

    def _settle_authors(self, page: Page, file: Path, is_from_ocr4all: bool) -> None:
        lines = page.lines
        if is_from_ocr4all:
            _mark_lone_transcriptions(page, file)
        is_layered = is_from_ocr4all or any(line.author for line in lines)
        authorship = "machine" if is_layered else self._authorship
        # Confidences prove nothing, as editors keep them on lines that people have corrected.
        if authorship is None and any(line.text for line in lines):
            advice = "Say who did, with --text human or --text machine."
            raise UndecidedError("does not tell whether a person or a machine wrote its text", file, advice)
        for line in lines:
            line.author = line.author or Author(authorship if line.text and authorship else "machine")

    def _enter(self, name: str, page: Page, file: Path, picture: Path | None) -> None:
        with self._project.pages.editing(name) as edit:
            current = edit.page
            is_refill = name in self._filled
            if not is_refill and any(line.is_human for line in current.lines):
                advice = "To replace them, remove the page and add its scan and this file again."
                raise InputError(f"is not taken, as page {name} has corrections already", file, advice)
            size = image_sizes(picture)[0] if picture else (current.width, current.height)
            try:
                page = fit_to_size(page, *size)
            except InputError as error:
                raise InputError(error.cause, file, error.advice) from error
            notices = [*page.notices, *repair_outlines(page), *([OWN_LAYOUT] if page.regions else [])]
            stated = f"../{within(self._project, picture)}" if picture else current.image_name
            if current.regions:
                edit.keep_version(self._change)
            page = replace(page, name=name, image_name=stated, notices=list(dict.fromkeys(notices)))
            edit.save(replace(page, dpi=current.dpi or page.dpi), self._change)
        if page.regions:
            self._filled[name] = file


def _stem(file_name: str) -> str:
    return normalize("NFC", document_name(file_name))


def _cleaned_picture(page: Page, file: Path) -> Path | None:
    """OCR4all may have turned it a little, and draws on that. Its grey one is like its bitonal one."""
    pictures = (file.with_name(f"{page.name}{suffix}") for suffix in (".nrm.png", ".bin.png", ".desp.png"))
    return next((picture for picture in pictures if picture.is_file() and not picture.is_symlink()), None)


def _mark_lone_transcriptions(page: Page, file: Path) -> None:
    """In OCR4all, index 0 is a person's even where the machine has read nothing."""
    from reglet.formats.source import open_source

    query = (
        "//*[local-name() = 'TextLine'][*[local-name() = 'TextEquiv'][@index = '0'][normalize-space()]]/@id"
    )
    written = set(open_source(file).content.xpath(query))
    for line in page.lines:
        if line.id in written:
            line.author = Author.HUMAN
