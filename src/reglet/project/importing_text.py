"""Bringing the layout and text of PAGE, ALTO and hOCR files, and of OCR4all projects, onto pages."""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal
from unicodedata import normalize

from reglet.errors import InputError, RegletError
from reglet.formats.mets_reader import is_mets
from reglet.formats.names import document_name
from reglet.formats.outlines import repair_outlines
from reglet.formats.project_folder import OWN_LAYOUT
from reglet.formats.reading import UnknownFormatError
from reglet.formats.scaling import fit_to_size
from reglet.formats.scan_fit import LEAST_SHARE_ON_INK, as_described, share_on_ink
from reglet.formats.source import Source, open_source
from reglet.imaging.decode import read_scan
from reglet.imaging.leaf import Leaf, upright
from reglet.page import Author, Page
from reglet.project.folder import Project
from reglet.project.indexing import Change
from reglet.project.names import page_name
from reglet.project.newcomers import is_in_ocr4all, key_of
from reglet.project.wording import mark_outside_edits

Authorship = Literal["human", "machine"]

#: By EXIF orientation, the degrees by which a viewer turns the stored picture clockwise.
_TURNS = {3: 180, 6: 90, 8: -90}
_MOST_NAMESAKES = 12


class UndecidedError(InputError):
    """A wrong guess would have a transcription read over, or the errors of OCR learnt."""


class TextImporter:
    def __init__(self, project: Project, authorship: Authorship | None, user: str) -> None:
        self._project, self._authorship, self._change = project, authorship, Change(user, "import")
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_scan: defaultdict[str, set[str]] = defaultdict(set)
        for name, scan in project.database.rows("SELECT name, scan FROM pages"):
            self._by_name[_unnumbered(name)].add(name)
            self._by_scan[_stem(PurePosixPath(scan).name)].add(name)
        #: The pages that have got their text by now, with its file.
        self._filled: dict[str, Source] = {}

    def take(self, file: Path) -> int | None:
        """Returns the ID of a page that it describes."""
        try:
            if is_mets(file):
                return None
            source = open_source(file)
        except UnknownFormatError:
            return None  # Export tools put such files beside the pages.
        names = [self._take_page(page, source) for page in source.pages()]
        return self._project.pages.summary(names[0]).id if names else None

    def _take_page(self, page: Page, source: Source) -> str:
        file, is_from_ocr4all = source.path, is_in_ocr4all(source.path, "processing")
        names, picture = (
            self._namesakes(page, file),
            _cleaned_picture(page, file) if is_from_ocr4all else None,
        )
        self._settle_authors(page, source, is_from_ocr4all)
        fitting, misfit = {}, None
        for name in names:
            try:
                fitting[name] = _on_scan(page, picture or self._project.pages.scan(name))
            except RegletError as error:
                misfit = InputError(error.cause, file, error.advice)
        if len(fitting) > 1:
            raise InputError(f"fits {len(fitting)} scans", file, "Give it and its scan a name of their own.")
        if not fitting:
            raise misfit or InputError(
                f"has no scan named {page.name}", file, "Add it together with its scan."
            )
        ((name, fitted),) = fitting.items()
        if first := self._filled.get(name):
            # Tools export a page in several formats, and the one that holds most has come first.
            if first.format == source.format:
                raise InputError(f"describes the same page as {first.path.name}", file, "That one was taken.")
        elif fitted.regions:
            self._enter(name, fitted, file, picture)
            self._filled[name] = replace(source, content=None)
        return name

    def _namesakes(self, page: Page, file: Path) -> list[str]:
        """Those of its own folder go first. A scan that came second under its name has a number."""
        own = page_name(file.relative_to(self._project.folder).with_name(f"{page.name}.xml"))
        stems = _stem(f"{page.name}.xml"), _stem(PureWindowsPath(page.image_name).name)
        found = self._by_name[_unnumbered(own)] or self._by_scan[stems[0]] or self._by_scan[stems[1]]
        # Windows numbers a folder's files so too, and then they are no namesakes.
        if own != _unnumbered(own) and own in found:
            return [own]
        if len(found) > _MOST_NAMESAKES:
            raise InputError(f"has the name of {len(found)} scans", file, "Add it in the folder of its scan.")
        return sorted(found)

    def _settle_authors(self, page: Page, source: Source, is_from_ocr4all: bool) -> None:
        lines = page.lines
        if is_from_ocr4all:
            _mark_lone_transcriptions(page, source)
        # Confidences prove nothing, as editors keep them on lines that people have corrected.
        authorship = "machine" if is_from_ocr4all or any(own.is_human for own in lines) else self._authorship
        if authorship is None and any(line.text for line in lines):
            raise UndecidedError("does not tell whether a person or a machine wrote its text", source.path)
        for line in lines:
            if not line.is_human:
                line.author = Author(authorship if line.text and authorship else "machine")
        mark_outside_edits(page)

    def _enter(self, name: str, page: Page, file: Path, picture: Path | None) -> None:
        notices = list(dict.fromkeys([*page.notices, *repair_outlines(page), OWN_LAYOUT]))
        with self._project.pages.editing(name) as edit:
            current = edit.page
            if any(line.is_human for line in current.lines):
                advice = "To replace them, remove the page and add its scan and this file again."
                raise InputError(f"is not taken, as page {name} has corrections already", file, advice)
            if current.regions:
                edit.keep_version(self._change)
            stated = f"../{key_of(self._project, picture)}" if picture else current.image_name
            page = replace(page, name=name, image_name=stated, notices=notices, dpi=current.dpi or page.dpi)
            edit.save(page, self._change)


def _on_scan(page: Page, path: Path) -> Page:
    """The page in the pixels of the upright scan, if its lines lie on print there."""
    scan = read_scan(path)
    seen = as_described(scan, page) if scan.orientation in _TURNS else scan
    page = fit_to_size(page, *seen.size)
    if (share := share_on_ink(*upright(page, seen.grey))) is not None and share < LEAST_SHARE_ON_INK:
        cause = f"has coordinates that do not fit {path.name}: only {share:.0%} of its lines lie on print"
        raise InputError(cause, advice="Check that it is the right scan, uncropped.")
    if seen is not scan:
        page, turn = deepcopy(page), _TURNS[scan.orientation]
        page.width, page.height = Leaf.of(seen.grey).turned_with(page.regions, turn).size
        for region in page.regions:
            region.orientation = 180 - (180 - region.orientation + turn) % 360
    return page


def _stem(file_name: str) -> str:
    return normalize("NFC", document_name(file_name))


def _unnumbered(name: str) -> str:
    return re.sub(r" \([0-9]+\)\Z", "", name)


def _cleaned_picture(page: Page, file: Path) -> Path | None:
    """OCR4all may have turned it a little, and draws on that. Its grey one is like its bitonal one."""
    pictures = (file.with_name(f"{page.name}{suffix}") for suffix in (".nrm.png", ".bin.png", ".desp.png"))
    return next((picture for picture in pictures if picture.is_file() and not picture.is_symlink()), None)


def _mark_lone_transcriptions(page: Page, source: Source) -> None:
    """In OCR4all, index 0 is a person's even where the machine has read nothing."""
    if source.format == "page":
        equivs = source.content.iterfind(".//{*}TextLine/{*}TextEquiv[@index='0']")
        written = {equiv.getparent().get("id") for equiv in equivs if "".join(equiv.itertext()).strip()}
        for line in page.lines:
            line.author = Author.HUMAN if line.id in written else line.author
