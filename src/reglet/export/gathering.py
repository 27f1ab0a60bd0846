"""Listing a book's pages, each with its scan."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reglet.errors import InputError
from reglet.export.book import Leaf
from reglet.formats.mets import Mets, MetsPage
from reglet.formats.names import document_name, list_documents, natural_key, richness
from reglet.formats.reading import UnknownFormatError, read_page, read_pages
from reglet.formats.scans import ScanFinder
from reglet.imaging.decode import list_frames
from reglet.page import Notice, Page
from reglet.text.wording import some_of


class Gatherer:
    """For one book. `images` is a folder of scans, or one file that holds them all."""

    def __init__(self, images: Path | None, notices: list[Notice]) -> None:
        self._volume = images if images and images.is_file() else None
        self._finder = ScanFinder(None if self._volume else images)
        self._notices = notices
        self._last: tuple[Path, list[Page]] | None = None
        #: The text files that the pages come from.
        self.files: list[Path] = []
        #: Why pages have no scan.
        self.without_scan: list[InputError] = []

    def from_files(self, files: list[Path], *, is_named: bool) -> list[Leaf]:
        leaves: list[Leaf] = []
        for file in files if is_named else self._one_a_page(files):
            try:
                leaves += self._leaves_of(file)
            except UnknownFormatError as error:
                if is_named:
                    raise
                self._notices.append(Notice("skipped", f"{file.name} is left out, as it {error.cause}."))
        if self._volume:
            return self._in_volume(leaves, self._volume)
        if not is_named:
            used = {document_name(leaf.scan) for leaf in leaves if leaf.scan}
            self._tell(
                "Scans without text are left out", [n for n in self._finder.names_seen if n not in used]
            )
        return leaves

    def from_mets(self, mets: Mets, texts: Path | None) -> list[Leaf]:
        """With `texts`, that folder's files take the place of the METS's own, by name."""
        others = (
            {document_name(file): file for file in self._one_a_page(list_documents(texts))} if texts else {}
        )
        leaves, untranscribed = [], []
        for index, listed in enumerate(mets.pages):
            names = [listed.name, *(document_name(file.file_name) for file in listed.files)]
            file = next((others[name] for name in names if name in others), None)
            if texts and not file:
                advice = "Its file must have the name of the page's scan."
                raise InputError(f"has no text for the page {listed.name}", texts, advice)
            file = file or (listed.text.local() if listed.text else None)
            if file is None:
                untranscribed.append(listed.name)
            leaves.append(self._listed_leaf(listed, file, mets.path)._replace(mets_page=index))
        if len(untranscribed) == len(leaves):
            raise InputError("lists no recognised text", mets.path, "Read its scans with `reglet ocr`.")
        self._tell("Pages that have no text in the METS", untranscribed)
        return self._in_volume(leaves, self._volume) if self._volume else leaves

    def _listed_leaf(self, listed: MetsPage, file: Path | None, mets: Path) -> Leaf:
        load = partial(read_page, file) if file else partial(Page, listed.name, 0, 0)
        self.files += [file] if file else []
        stand_in = read_pages(file, words=False)[0] if file and not listed.image else Page(listed.name, 0, 0)
        if (self._finder.folder or not listed.image) and (
            found := self._finder.find_frame(stand_in, file or mets)
        ):
            return Leaf(load, *found)
        try:
            if listed.image is None:
                raise _no_scan(stand_in, mets)
            return Leaf(load, listed.image.local())
        except InputError as error:
            self.without_scan.append(error)
            return Leaf(load)

    def _leaves_of(self, file: Path) -> Iterator[Leaf]:
        pages = read_pages(file, words=False)
        self.files.append(file)
        for index, page in enumerate(pages):
            found = None if self._volume else self._finder.find_frame(page, file)
            if not found:
                self.without_scan.append(_no_scan(page, file))
            yield Leaf(partial(self._load, file, index), *(found or ()))

    def _load(self, file: Path, index: int) -> Page:
        if not self._last or self._last[0] != file:
            self._last = file, read_pages(file)
        return self._last[1][index]

    def _in_volume(self, leaves: list[Leaf], volume: Path) -> list[Leaf]:
        frames = list_frames(volume)
        if len(frames) != len(leaves):
            advice = "Give the text of every page, or give the folder that holds this file with --images."
            raise InputError(f"has {len(frames)} pages, but there is text for {len(leaves)}", volume, advice)
        self.without_scan.clear()
        return [leaf._replace(scan=volume, frame=frame) for leaf, frame in zip(leaves, frames, strict=True)]

    def _one_a_page(self, files: list[Path]) -> list[Path]:
        """In the order of their names, and each page in its richest format."""
        by_name: defaultdict[str, list[Path]] = defaultdict(list)
        for file in files:
            by_name[document_name(file)].append(file)
        chosen = [min(by_name[name], key=richness) for name in sorted(by_name, key=natural_key)]
        marked_up = [file for file in chosen if file.suffix.lower() not in (".txt", ".json")]
        if marked_up:  # Beside them, a text file is a note or a whole book.
            self._tell(
                "Plain text is left out", [file.name for file in chosen if file.suffix.lower() == ".txt"]
            )
            chosen = [file for file in chosen if file.suffix.lower() != ".txt"]
        for file in chosen:
            rivals = [
                f.name for f in by_name[document_name(file)] if f != file and richness(f) == richness(file)
            ]
            if rivals:
                advice = "Name the files of the one reading that you want."
                raise InputError(f"is the same page as {rivals[0]}", file, advice)
        return chosen

    def _tell(self, heading: str, names: list[str]) -> None:
        if names:
            self._notices.append(Notice("left-out", f"{heading}: {some_of(names)}."))


def _no_scan(page: Page, file: Path) -> InputError:
    return InputError(f"has no scan named {page.name}", file)
