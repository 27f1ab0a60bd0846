"""Writing a METS for a book's ALTO files and scans. An earlier METS's records and structure are kept."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from reglet.errors import UsageError
from reglet.export.articles import Placer, Run
from reglet.export.book import Book, Leaf
from reglet.files import read_error
from reglet.formats.markup import XML_DECLARATION, Ids, escape
from reglet.formats.mets import Division, MetsPage
from reglet.formats.mets_files import checksum_of
from reglet.formats.mods import mods_record
from reglet.formats.passages import page_label
from reglet.formats.reading import read_page
from reglet.page import Notice, Page
from reglet.version import __version__

_ROOT = (
    '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    ' xsi:schemaLocation="http://www.loc.gov/METS/ http://www.loc.gov/standards/mets/mets.xsd"'
)
_MIME_TYPES = {
    **{".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"},
    **{
        ".tif": "image/tiff",
        ".tiff": "image/tiff",
        ".pdf": "application/pdf",
        ".xml": "application/alto+xml",
    },
    **{".jp2": "image/jp2", ".jpx": "image/jpx", ".jpf": "image/jpx", ".j2k": "image/j2c"},
}


def write_mets(book: Book, file: BinaryIO, notices: list[Notice]) -> None:
    file.write("\n".join(_MetsWriter(book, notices).parts()).encode())


class _MetsWriter:
    def __init__(self, book: Book, notices: list[Notice]) -> None:
        self.book, self.ids = book, Ids()
        self.records = book.mets.records if book.mets else {}
        for record in self.records:
            self.ids.claim(record)
        self.placer = Placer(book.mets, notices) if book.mets else None
        self.files: dict[str, list[str]] = {"MASTER": [], "FULLTEXT": []}
        self.file_ids: dict[Path | str, str] = {}
        self.pages: list[str] = []
        #: By the index in the earlier METS.
        self.page_ids: dict[int | None, str] = {}
        #: By the `id` of a division: its areas, each with its rank.
        self.areas: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        self.links: list[tuple[str, str]] = []

    def parts(self) -> list[str]:
        book = self.book
        page_ids = [self._add_page(number, leaf) for number, leaf in enumerate(book.leaves, 1)]
        records = [record for record in self.records.values() if record.tag == "dmdSec"]
        main = book.mets.main_record if book.mets else ""
        own = []
        if main not in self.records or any(book.description):
            main, mods = self.ids.claim("DMD"), mods_record(book.described)
            own = [f'<dmdSec ID="{main}"><mdWrap MDTYPE="MODS"><xmlData>{mods}</xmlData></mdWrap></dmdSec>']
        rights = {name: record for name, record in self.records.items() if record.tag == "amdSec"}
        whole = (book.mets and book.mets.structure) or Division("LOG", "monograph", book.described.title)
        stated = f' ADMID="{" ".join(rights)}"' if rights else ""
        logical = self._division(whole, [main], stated, page_ids)
        return [
            XML_DECLARATION,
            f'{_ROOT} LABEL="{escape(book.described.title)}">',
            '<metsHdr><agent ROLE="CREATOR" TYPE="OTHER" OTHERTYPE="SOFTWARE">'
            f"<name>Reglet {__version__}</name></agent></metsHdr>",
            *own,
            *(record.xml for record in (*records, *rights.values())),
            "<fileSec>",
            *("\n".join([f'<fileGrp USE="{use}">', *f, "</fileGrp>"]) for use, f in self.files.items() if f),
            "</fileSec>",
            f'<structMap TYPE="LOGICAL">\n{logical}\n</structMap>',
            f'<structMap TYPE="PHYSICAL">\n<div ID="{self.ids.claim("PHYS")}" TYPE="physSequence">',
            *self.pages,
            "</div>\n</structMap>\n<structLink>",
            *(f'<smLink xlink:from="{start}" xlink:to="{end}"/>' for start, end in self.links),
            "</structLink>\n</mets>\n",
        ]

    def _add_page(self, number: int, leaf: Leaf) -> str:
        if leaf.alto is None:
            raise UsageError("a METS needs each page as ALTO", self.book.name, "Add alto to the formats.")
        # Its IDs are those to refer to, as writing may have respelled some.
        page = read_page(leaf.alto, words=bool(self.placer))
        listed = (
            self.book.mets.pages[leaf.mets_page] if self.book.mets and leaf.mets_page is not None else None
        )
        scan = self._local_file(leaf.scan, "MASTER") if leaf.scan else self._remote_scan(listed)
        text = self._local_file(leaf.alto, "FULLTEXT")
        page_id = self.page_ids[leaf.mets_page] = self.ids.claim(
            (listed and listed.id) or f"PHYS_{number:04}"
        )
        label = self.book.label(leaf) or page_label(page)
        attributes = f' ORDERLABEL="{escape(label)}"' if label else ""
        pointers = "".join(f'<fptr FILEID="{name}"/>' for name in (scan, text) if name)
        self.pages.append(f'<div ID="{page_id}" TYPE="page" ORDER="{number}"{attributes}>{pointers}</div>')
        if self.placer and leaf.mets_page is not None:
            self._add_areas(self.placer, leaf.mets_page, page, text)
        return page_id

    def _add_areas(self, placer: Placer, index: int, page: Page, text: str) -> None:
        runs, vacant = placer.place(index, page)
        blocks = {run.region.id: run.claim for run in runs if not run.lines}
        for run in runs:
            # A table or advertisement stands for the blocks in it.
            if run.claim and blocks.get(run.region.parent_id or "") is not run.claim:
                area = f'<area FILEID="{text}" BETYPE="IDREF" {_span(run)}/>'
                self.areas[id(run.claim.division)].append((run.claim.rank, area))
        for claim, box in vacant:
            place = ' SHAPE="RECT" COORDS="{},{},{},{}"'.format(*box) if box else ""
            self.areas[id(claim.division)].append((claim.rank, f'<area FILEID="{text}"{place}/>'))

    def _local_file(self, path: Path, use: str) -> str:
        if path not in self.file_ids:
            seen = path.absolute().as_uri()
            with suppress(ValueError):  # No relative path leads to another drive.
                relative = os.path.relpath(path.parent.resolve() / path.name, self.book.folder.resolve())
                seen = quote(os.fsencode(Path(relative).as_posix()))
            try:
                size, checksum = path.stat().st_size, checksum_of(path, "sha256")
            except OSError as error:
                raise read_error(error, path) from error
            stated = f'SIZE="{size}" CHECKSUM="{checksum}" CHECKSUMTYPE="SHA-256"'
            mime_type = _MIME_TYPES.get(path.suffix.lower(), "application/octet-stream")
            self._list(
                path, use, f'MIMETYPE="{mime_type}" {stated}', 'LOCTYPE="OTHER" OTHERLOCTYPE="FILE"', seen
            )
        return self.file_ids[path]

    def _remote_scan(self, listed: MetsPage | None) -> str | None:
        file = listed.image if listed else None
        if file is None or file.place != "remote":
            return None
        self._list(file.href, "MASTER", f'MIMETYPE="{escape(file.mime_type)}"', 'LOCTYPE="URL"', file.href)
        return self.file_ids[file.href]

    def _list(self, key: Path | str, use: str, attributes: str, kind: str, href: str) -> None:
        name = self.file_ids[key] = self.ids.claim(f"{use}_{len(self.files[use]) + 1:04}")
        self.files[use].append(
            f'<file ID="{name}" {attributes}><FLocat {kind} xlink:href="{escape(href)}"/></file>'
        )

    def _division(self, division: Division, records: list[str], attributes: str, pages: list[str]) -> str:
        name = self.ids.claim(division.id or "LOG")
        records = list(
            dict.fromkeys(records + [each for each in division.record_ids if each in self.records])
        )
        stated = {"TYPE": division.type, "LABEL": division.label, "DMDID": " ".join(records)}
        attributes += "".join(f' {key}="{escape(value)}"' for key, value in stated.items() if value)
        linked = [self.page_ids[index] for index in division.pages if index in self.page_ids]
        self.links += [(name, page) for page in pages or linked]
        areas = [area for _, area in sorted(self.areas[id(division)], key=lambda entry: entry[0])]
        pointer = f"<seq>{''.join(areas)}</seq>" if len(areas) > 1 else "".join(areas)
        children = "".join(f"\n{self._division(child, [], '', [])}" for child in division.children)
        return f'<div ID="{name}"{attributes}>{f"<fptr>{pointer}</fptr>" if pointer else ""}{children}</div>'


def _span(run: Run) -> str:
    if len(run.lines) == len(run.region.lines):
        return f'BEGIN="{escape(run.region.id)}"'
    return f'BEGIN="{escape(run.lines[0].id)}" END="{escape(run.lines[-1].id)}"'
