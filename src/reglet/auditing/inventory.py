"""What a delivery holds, and what is wrong with its files."""

from __future__ import annotations

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from reglet.auditing import checks
from reglet.auditing.checks import Entry, Map, PageSummary, problem_of
from reglet.auditing.findings import Problem
from reglet.auditing.scan_shelf import ScanShelf, walk
from reglet.batch.executor import CrashError
from reglet.errors import InputError, RegletError, UsageError
from reglet.formats.mets import Mets
from reglet.formats.mets_reader import is_mets, read_mets
from reglet.formats.names import document_name, is_marked_truth, list_documents
from reglet.formats.project_folder import is_project, project_of, stated_scan
from reglet.formats.reading import UnknownFormatError

_DOCUMENT = re.compile(r"\.(?:xml|alto|hocr|html?|xhtml)\Z", re.IGNORECASE)


@dataclass
class Inventory:
    delivery: Path
    #: The folder of the scans, if they are not in the delivery.
    images: Path | None
    #: Only text files that end so, or the METS file group of this name.
    only: str | None
    use_scans: bool
    run: Map
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def take(self) -> None:
        is_folder = self.delivery.is_dir()
        self._root = self.delivery if is_folder else self.delivery.parent
        self._shelf = ScanShelf(self.images or self._root)
        for folder, names in walk(self.images) if self.images else ():
            self._shelf.add(folder, names)
        if is_project(self.delivery):
            self._take_files(list_documents(self.delivery))
        elif is_folder:
            self._take_folder()
        elif is_mets(self.delivery):
            self._take_mets([read_mets(self.delivery, text_group=self.only)])
        else:
            if not self.images:
                self._shelf.add(*next(walk(self._root)))
            self._take_files([self.delivery])
        if not any(entry.file for entry in self.entries):
            if fault := next((own for own in self.problems if own.code in ("missing", "malformed")), None):
                cause = f"has no text that can be read. {self.shown(fault.file)}: {fault.message}"
                raise InputError(cause, self.delivery, "Get a complete copy.")
            what = f"files that end in {self.only}" if self.only else "ALTO, PAGE, hOCR or ABBYY files"
            raise UsageError(f"holds no {what}", self.delivery, "Give a folder or METS of such files.")
        self._name_entries()
        self.problems += checks.check_pages(self.entries, self.run)

    @property
    def digest(self) -> str:
        """Of the delivered text alone."""
        return hashlib.sha256(
            b"".join(entry.summary.digest for entry in self.entries if entry.summary)
        ).hexdigest()

    def shown(self, file: str) -> str:
        """A file's name as the vendor knows it, without the folders of this machine."""
        roots = filter(None, (self._root, self.images))
        root = next((root for root in roots if Path(file).is_relative_to(root)), None)
        return Path(file).relative_to(root).as_posix() if root else file

    def _take_folder(self) -> None:
        packages: list[Mets] = []
        documents: list[Path] = []
        governed: set[Path] = set()
        for folder, names in walk(self._root):
            files = [folder / name for name in names if _DOCUMENT.search(name) or name.endswith(".mets")]
            found = set(filter(is_mets, files))
            for path in sorted(found):
                try:
                    package = read_mets(path, text_group=self.only, within=self._root)
                except InputError as error:
                    self.problems.append(problem_of(error, "malformed", path))
                    continue
                # One that only describes a title, or only its scans, leaves its folder to be searched.
                if any(page.text for page in package.pages):
                    packages.append(package)
                    governed.add(folder)
            if folder in governed or folder.parent in governed:
                governed.add(folder)
                continue
            documents += [path for path in files if path not in found and path.name.endswith(self.only or "")]
            if not self.images:
                self._shelf.add(folder, names)
        listed = {os.path.normpath(file.path) for mets in packages for file in mets.files if file.path}
        self._take_mets(packages)
        self._take_files([path for path in documents if os.path.normpath(path) not in listed])
        for scan in self._shelf.unclaimed() if self.use_scans else ():
            if os.path.normpath(scan) not in listed:
                self.problems.append(Problem("error", "no-text", str(scan), "The scan has no text file."))
                self.entries.append(Entry(document_name(scan), None, scan))

    def _scan_for(self, file: Path, names: list[str]) -> Path | None:
        return self._shelf.find(file.parent.relative_to(self._root), names) if self.use_scans else None

    def _share_out_scans(self, files: Iterable[Path]) -> None:
        self._shelf.share_out(file.parent.relative_to(self._root) for file in files)

    def _summaries(self, files: list[Path]) -> list[list[PageSummary] | RegletError]:
        return self.run("Checking files", checks.summarise, files)

    def _take_files(self, files: list[Path]) -> None:
        # Ground truth that lies beside a page's text is the last choice.
        files.sort(key=lambda path: (path.parent, is_marked_truth(path), path.name))
        taken: set[tuple[Path, str]] = set()
        spare = []
        outcomes = {
            file: outcome
            for file, outcome in zip(files, self._summaries(files), strict=True)
            if not isinstance(outcome, UnknownFormatError) or file == self.delivery
        }
        self._share_out_scans(outcomes)
        for file, outcome in outcomes.items():
            stem = (
                file.name.removesuffix(self.only)
                if self.only and self.only[0] == "."
                else document_name(file)
            )
            for entry in self._entries(stem, file, outcome):
                stated = entry.summary.page.image_name if entry.summary else ""
                if not self.images and (project := project_of(file)):
                    entry.scan = stated_scan(project, stated) if self.use_scans else None
                else:
                    entry.scan = self._scan_for(file, [entry.name, stated, stem])
                keys = {(file.parent, entry.name), (entry.scan or file.parent, entry.name)}
                if keys & taken:
                    spare.append(file)
                else:
                    taken |= keys
                    self.entries.append(entry)
        if spare:
            message = f"Text files left out, as their pages have another: {len(spare):,}. Choose with --only."
            self.problems.append(Problem("warning", "several-texts", str(spare[0]), message))

    def _entries(self, stem: str, file: Path, outcome: list[PageSummary] | RegletError) -> list[Entry]:
        if isinstance(outcome, RegletError):
            self.problems.append(problem_of(outcome, "malformed", file))
            return [Entry(stem, file, has_failed=isinstance(outcome, CrashError))]
        self.problems += [problem for summary in outcome for problem in summary.problems]
        return [
            Entry(stem if len(outcome) == 1 else summary.page.name, file, summary=summary)
            for summary in outcome
        ]

    def _take_mets(self, packages: list[Mets]) -> None:
        texts = [page.text for mets in packages for page in mets.pages if page.text and page.text.is_at_hand]
        files = list(dict.fromkeys(text.local() for text in texts))
        outcomes = dict(zip(files, self._summaries(files), strict=True))
        self._share_out_scans(mets.path for mets in packages if self.images)
        for mets in packages:
            self.problems += [Problem("error", n.code, str(mets.path), n.message) for n in mets.notices]
            self.problems += checks.absent_files(mets)
            for index, page in enumerate(mets.pages):
                file = page.text.local() if page.text and page.text.is_at_hand else None
                if not page.text:
                    message = f"Page {page.number} has no text file."
                    self.problems.append(Problem("error", "no-text", str(mets.path), message))
                if file and file not in outcomes:
                    continue  # One file holds several pages, and they were taken together.
                stem = document_name(file) if file else page.name
                own = self._entries(stem, file, outcomes.pop(file)) if file else [Entry(stem, None)]
                for offset, entry in enumerate(own):
                    image = mets.pages[min(index + offset, len(mets.pages) - 1)].image
                    if self.images:
                        entry.scan = self._scan_for(mets.path, [image.file_name if image else "", entry.name])
                    elif self.use_scans and image and image.is_at_hand:
                        entry.scan = image.local()
                    entry.mets = checks.MetsPlace(mets.path, index + offset, self._root)
                self.entries += own
        at_hand = [file for mets in packages for file in mets.files if file.is_at_hand]
        self.problems += checks.check_sums(at_hand, self.run)

    def _name_entries(self) -> None:
        """Each name is the page's path below the folder that all pages share."""
        folders = [self._folder_of(entry) for entry in self.entries]
        with_text = [folder for folder, entry in zip(folders, self.entries, strict=True) if entry.file]
        shared = Path(os.path.commonpath(with_text))
        times: defaultdict[str, int] = defaultdict(int)
        for entry, folder in zip(self.entries, folders, strict=True):
            entry.name = "/".join([*folder.parts[len(shared.parts) :], entry.name])
            times[entry.name] += 1
            if times[entry.name] > 1:
                entry.name += f" ({times[entry.name]})"

    def _folder_of(self, entry: Entry) -> Path:
        if entry.mets or entry.file:
            return (entry.mets.path if entry.mets else entry.file or self._root).parent.relative_to(
                self._root
            )
        return (entry.scan or self._root).parent.relative_to(self.images or self._root)
