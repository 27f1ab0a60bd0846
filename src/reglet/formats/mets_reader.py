"""Reading METS 1: OCR-D workspaces, library books and newspaper issues. Nothing is ever fetched."""

import re
from collections import Counter, defaultdict
from os import PathLike
from pathlib import Path

from reglet.errors import InputError, UsageError
from reglet.files import read_within_limit
from reglet.formats.builder import Element, clean, local_name
from reglet.formats.mets import Area, Division, Mets, MetsPage
from reglet.formats.mets_files import MetsFile, best_image, best_text_group, is_plain, kind_of, locate
from reglet.formats.mods import describe, portable_records
from reglet.formats.reading import UnknownFormatError
from reglet.formats.source import parse_xml
from reglet.page import Box, Notice

_ROOT = re.compile(rb"(?:<\?.*?\?>|<!--.*?-->|<![^>]*>|[^<])*+<(?:[\w.-]+:)?mets[\s>]", re.S)


def is_mets(path: Path) -> bool:
    """A quick look at the start of a file."""
    try:
        with path.open("rb") as file:
            return path.suffix.lower() in (".xml", ".mets") and bool(
                _ROOT.match(file.read(8192).replace(b"\0", b""))
            )
    except OSError:
        return False


def read_mets(
    path: str | PathLike[str],
    *,
    text_group: str | None = None,
    image_group: str | None = None,
    within: Path | None = None,
) -> Mets:
    """The groups choose among a page's files by USE. Files in `within` count as inside the METS's folder."""
    path = Path(path)
    root = parse_xml(read_within_limit(path), path, keep_blanks=False)
    if local_name(root) != "mets":
        raise UnknownFormatError(f"is no METS, but <{local_name(root)}>", path, "Give a METS file.")
    mets = _MetsReader(root, path, (within or path.parent).resolve()).read()
    groups = list(dict.fromkeys(file.group for file in mets.files))
    for group in filter(None, (text_group, image_group)):
        if group not in groups:
            raise UsageError(f"has no file group {group!r}", path, f"Choose from {', '.join(groups)}.")
    # A file that several pages point to is a PDF or TIFF of them all.
    uses = Counter(file.id for page in mets.pages for file in page.files)
    text_group = text_group or best_text_group([file for file in mets.files if uses[file.id]])
    for page in mets.pages:
        own = [file for file in page.files if uses[file.id] == 1]
        page.image = best_image([file for file in own if image_group in (None, file.group)])
        texts = [file for file in page.files if file.kind == "text" and file.group == text_group]
        page.text = min(texts, key=is_plain, default=None)
    return mets


class _MetsReader:
    def __init__(self, root: Element, path: Path, boundary: Path) -> None:
        self.root, self.path, self.boundary = root, path, boundary
        self.notices: list[Notice] = []
        self.files = {file.id: file for file in map(self._file, root.iterfind("{*}fileSec//{*}file"))}
        self.pages: list[MetsPage] = []
        self.page_of_file: dict[str, int] = {}
        self.page_of_div: dict[str, int] = {}
        self.parts_of_pages: dict[str, Element] = {}
        self.links: defaultdict[str, list[str]] = defaultdict(list)

    def read(self) -> Mets:
        maps = self.root.findall("{*}structMap")
        logical = next((m for m in maps if m.get("TYPE", "").lower().startswith("logical")), None)
        physical = next((m for m in maps if m.get("TYPE", "").lower().startswith("physical")), None)
        if physical is None:
            physical = next((m for m in maps if m is not logical), logical)
        if physical is not None:
            self._read_pages(physical)
        if physical is None or not self.pages:
            raise InputError("lists no pages", self.path, "Give the METS of one volume or issue.")
        self._read_links()
        top = None if logical is None else logical.find("{*}div")
        structure = None if top is None else self._division(top)
        records = {record.get("ID", ""): record for record in self.root.iterfind("{*}dmdSec")}
        wholes = [d for d in structure.walk() if d.is_whole][::-1] if structure else []
        stated = [name for division in [*wholes, structure] if division for name in division.record_ids]
        stated += [name for div in physical.findall("{*}div") for name in div.get("DMDID", "").split()]
        main = [name for name in stated if name in records] or list(records)[:1]
        description = describe([records[name] for name in main])
        label = clean(self.root.get("LABEL", "")) or (structure.label if structure else "")
        return Mets(
            self.path,
            description._replace(title=description.title or label),
            self.pages,
            list(self.files.values()),
            structure,
            portable_records(self.root),
            main[0] if main else "",
            self.notices,
        )

    def _file(self, element: Element) -> MetsFile:
        hrefs = [href for place in element.iterfind("{*}FLocat") if (href := _link(place, "href"))]
        # OCR-D keeps a file's address beside its local copy.
        located = [(href, *locate(href, self.path.parent, self.boundary)) for href in hrefs or [""]]
        href, place, path = min(located, key=lambda found: found[1] != "inside")
        owners = [element, *element.iterancestors("{*}fileGrp")]
        names = [*(owner.get("USE") for owner in owners), *(owner.get("ID") for owner in owners[1:])]
        mime_type, size = element.get("MIMETYPE", "").lower(), element.get("SIZE", "").strip()
        return MetsFile(
            element.get("ID", ""),
            href,
            next(filter(None, names), ""),
            kind_of(href, mime_type),
            place,
            path,
            mime_type,
            _number(size),
            element.get("CHECKSUM", "").strip(),
            element.get("CHECKSUMTYPE", "").strip(),
        )

    def _read_pages(self, physical: Element) -> None:
        divs = _page_divs(physical)
        orders = [_number(div.get("ORDER", "")) for div in divs]
        if None not in orders and max(Counter(orders).values(), default=0) == 1:
            divs.sort(key=lambda div: _number(div.get("ORDER", "")) or 0)
        for index, div in enumerate(divs):
            files = {f.id: f for pointer in _pointers(div) if (f := self._pointed_at(pointer))}
            label = clean(div.get("ORDERLABEL", "")).strip("- ")
            self.pages.append(MetsPage(div.get("ID", ""), index + 1, label, list(files.values())))
            self.page_of_div[div.get("ID", "")] = index
            self.parts_of_pages |= {part.get("ID", ""): part for part in div.iterfind(".//{*}div")}
            for file_id in files:
                self.page_of_file.setdefault(file_id, index)

    def _pointed_at(self, pointer: Element) -> MetsFile | None:
        file_id = pointer.get("FILEID", "")
        if file_id not in self.files:
            message = f"Line {pointer.sourceline} points to the file {file_id}, which is not listed."
            self.notices.append(Notice("mets-dead-reference", message, file_id))
        return self.files.get(file_id)

    def _read_links(self) -> None:
        for link in self.root.iterfind("{*}structLink/{*}smLink"):
            self.links[_link(link, "from")].append(_link(link, "to"))
        # The British Library links an article to areas of pages by groups, in which it comes first.
        for group in self.root.iterfind("{*}structLink/{*}smLinkGrp"):
            if ends := [_link(end, "href").lstrip("#") for end in group.iterfind("{*}smLocatorLink")]:
                self.links[ends[0]] += ends[1:]

    def _division(self, div: Element) -> Division:
        division = Division(div.get("ID", ""), div.get("TYPE", ""), clean(div.get("LABEL", "")))
        division.record_ids = div.get("DMDID", "").split()
        targets = self.links.get(division.id, [])
        division.pages = sorted({self.page_of_div[name] for name in targets if name in self.page_of_div})
        for holder in [div, *(self.parts_of_pages[name] for name in targets if name in self.parts_of_pages)]:
            areas = [area for pointer in _pointers(holder) if (area := self._area(pointer))]
            # A part is often given twice: as a box on the scan, and as an element of the text.
            by_id = {area.page for area in areas if area.begin}
            division.own_areas += [a for a in areas if a.begin or (a.box and a.page not in by_id)]
            whole = {area.page for area in areas} - {area.page for area in division.own_areas}
            division.pages = sorted({*division.pages, *whole})
        division.children = [self._division(child) for child in div.iterfind("{*}div")]
        return division

    def _area(self, pointer: Element) -> Area | None:
        file = self._pointed_at(pointer)
        if file is None or file.id not in self.page_of_file:
            return None
        begin, end = pointer.get("BEGIN", ""), pointer.get("END", "")
        return Area(self.page_of_file[file.id], file, begin, end, _box(pointer))


def _page_divs(parent: Element) -> list[Element]:
    """A division with files is a page, unless it holds pages, as a book with a PDF of the whole does."""
    pages = []
    for div in parent.iterfind("{*}div"):
        is_page = div.get("TYPE", "").lower().endswith("page")
        inner = [] if is_page else _page_divs(div)
        pages += inner or ([div] if is_page or _pointers(div) else [])
    return pages


def _pointers(div: Element) -> list[Element]:
    return [part for fptr in div.iterfind("{*}fptr") for part in fptr.iter("{*}*") if part.get("FILEID")]


def _link(element: Element, name: str) -> str:
    """An XLink attribute, whose namespace producers spell in several ways."""
    return next((str(v).strip() for k, v in element.items() if str(k).rpartition("}")[2] == name), "")


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[0-9]{1,18}\s*", text) else None


def _box(area: Element) -> Box | None:
    values = [round(float(v)) for v in re.findall(r"-?[0-9]{1,9}(?:\.[0-9]+)?", area.get("COORDS", ""))]
    return Box.around(zip(values[::2], values[1::2], strict=False)) if len(values) >= 4 else None
