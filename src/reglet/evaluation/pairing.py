"""Finding each page's ground truth, results and scan."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reglet.errors import InputError, UsageError
from reglet.formats import document_name, list_documents
from reglet.formats.names import is_marked_truth
from reglet.formats.project_folder import PAGES_FOLDER, is_project

#: Of several files for one page, the richest format is read.
_PREFERENCE = (".page.xml", ".alto.xml", ".xml", ".alto", ".hocr", ".xhtml", ".html", ".htm", ".json", ".txt")
#: Reports have these endings too, so such a file is a page only if the other side has one of its name.
_MAYBE_REPORTS = (".html", ".json")
_NOT_PAGES = {"readme", "license", "licence", "manifest"}


class Source(NamedTuple):
    """A file or a folder, and the ending of the files to take from it, if not every known one."""

    path: Path
    suffix: str | None = None


class Pair(NamedTuple):
    name: str
    truth: Path
    #: One for each workflow; None where it has no file.
    results: tuple[Path | None, ...]
    scan: Path | None = None


@dataclass
class Pairing:
    pairs: list[Pair]
    #: For each workflow, the results without ground truth.
    unpaired: list[list[Path]]
    notices: list[str] = field(default_factory=list)


def pair_files(truth: Source, results: Sequence[Source]) -> Pairing:
    for source in (truth, *results):
        if not source.path.exists():
            raise UsageError("does not exist", source.path, "Check the path.")
    roots = {source.path.resolve() for source in (truth, *results)}
    notices: list[str] = []
    found = [_documents(source, roots) for source in results]
    truths = _documents(truth, roots)
    if truth.path.is_dir():
        truths = _only_truth(truths, truth, results, found)
    chosen = _choose(truths, truth.path, notices, marked_first=True)
    if not chosen:
        advice = "Ground truth is NAME.gt.txt, NAME.txt, or PAGE or ALTO in NAME.xml."
        raise InputError("holds no ground truth", truth.path, advice)

    matches, unpaired = [], []
    for source, documents in zip(results, found, strict=True):
        if source.path.is_dir():
            documents = _without(documents, chosen.values())
        files = _choose(documents, source.path, notices, marked_first=False)
        both_files = truth.path.is_file() and source.path.is_file()
        matched = dict(zip(chosen, files.values(), strict=True)) if both_files else _match(chosen, files)
        if not matched:
            raise _nothing_pairs(chosen, files, source.path)
        matches.append(matched)
        spare = set(files.values()) - set(matched.values()) if truth.path.is_dir() else ()
        unpaired.append(sorted(path for path in spare if not _may_be_report(path)))
    # Whoever names single results asks about those pages, not about the rest of the truth's folder.
    only_files = all(source.path.is_file() for source in results)
    names = [name for name in sorted(chosen) if not only_files or any(name in match for match in matches)]
    pairs = [Pair(name, chosen[name], tuple(match.get(name) for match in matches)) for name in names]
    return Pairing(pairs, unpaired, notices)


def with_scans(
    pairs: Sequence[Pair], folder: Path, suffixes: tuple[str, ...], deep: bool = True
) -> list[Pair]:
    """Give each page the image of its name in `folder`."""
    if not folder.is_dir():
        raise UsageError("is not a folder of scans", folder, "Check the path.")
    scans = {
        _key(prefix, document_name(path)): path
        for prefix, place in (_folders(folder, ()) if deep else [("", folder)])
        for path in _files(place, suffixes)
    }
    matched = _match([pair.name for pair in pairs], scans)
    return [pair._replace(scan=matched.get(pair.name)) for pair in pairs]


Documents = dict[str, list[Path]]


def _documents(source: Source, other_roots: Collection[Path]) -> Documents:
    if not source.path.is_dir():
        return {_key("", document_name(source.path)): [source.path]}
    documents = defaultdict(list)
    for prefix, folder in _folders(source.path, other_roots):
        if source.suffix:
            for path in _files(folder, source.suffix.lower()):
                documents[_key(prefix, path.name[: -len(source.suffix)].removesuffix("."))].append(path)
            continue
        for path in list_documents(folder):
            if (name := document_name(path)).lower() not in _NOT_PAGES:
                documents[_key(prefix, name)].append(path)
    return documents


def _folders(root: Path, other_roots: Collection[Path]) -> Iterator[tuple[str, Path]]:
    """The root and the folders in it, each with the prefix that it gives to page names."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be listed ({error.strerror})", error.filename, "Check its permissions.")

    for location, inner, _ in os.walk(root, onerror=refuse):
        folder = Path(location)
        inner[:] = sorted(n for n in inner if n[0] != "." and (folder / n).resolve() not in other_roots)
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        if is_project(folder):
            inner.clear()
            folder /= PAGES_FOLDER
        yield prefix, folder


def _files(folder: Path, suffixes: str | tuple[str, ...]) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name[0] != "." and _ends(path, suffixes))


def _only_truth(
    documents: Documents, truth: Source, results: Sequence[Source], found: Sequence[Documents]
) -> Documents:
    """Leave out the reports and the results that lie in the ground truth's folder."""
    for result, files in zip(results, found, strict=True):
        if result.path.is_file() or result.suffix:
            documents = _without(documents, [path for paths in files.values() for path in paths])
        elif result.path.samefile(truth.path) and not truth.suffix:
            marked = {name: list(filter(is_marked_truth, paths)) for name, paths in documents.items()}
            documents = {name: paths for name, paths in marked.items() if paths}
            if not documents:
                advice = "Name the ground truth NAME.gt.txt or NAME.gt.xml, or give --gt-suffix."
                raise UsageError("is given as both ground truth and result", truth.path, advice)
    marked_names = {name for name, paths in documents.items() if any(map(is_marked_truth, paths))}

    def is_truth(name: str, paths: list[Path]) -> bool:
        if truth.suffix or name in marked_names:
            return True
        # NAME.tesseract.xml beside NAME.gt.xml is some engine's result.
        if any(name[:end] in marked_names for end, character in enumerate(name) if character == "."):
            return False
        return not all(map(_may_be_report, paths)) or any(name in files for files in found)

    return {name: paths for name, paths in documents.items() if is_truth(name, paths)}


def _without(documents: Documents, unwanted: Collection[Path]) -> Documents:
    # Only folders are resolved: two linked files with one target are still two files.
    real = cache(Path.resolve)
    located = {(real(path.parent), path.name) for path in unwanted}
    kept = {
        name: [path for path in paths if (real(path.parent), path.name) not in located]
        for name, paths in documents.items()
    }
    return {name: paths for name, paths in kept.items() if paths}


def _choose(documents: Documents, root: Path, notices: list[str], marked_first: bool) -> dict[str, Path]:
    def rank(path: Path) -> tuple[bool, int]:
        richness = next((index for index, end in enumerate(_PREFERENCE) if _ends(path, end)), 0)
        return is_marked_truth(path) != marked_first, richness

    chosen = {name: min(paths, key=rank) for name, paths in documents.items()}
    if several := [name for name, paths in documents.items() if len(paths) > 1]:
        option = "--gt-suffix" if marked_first else "--ocr-suffix"
        notices.append(
            f"{root} has several files for {len(several)} page(s). "
            f"Read {chosen[several[0]].name} and its like; {option} picks others."
        )
    return chosen


def _match(names: Collection[str], files: Mapping[str, Path]) -> dict[str, Path]:
    """Pair by the path within the folders, or by unique bare names if their subfolders differ."""
    matched = {name: files[name] for name in names if name in files}
    if any("/" in name for name in matched):
        return matched
    wanted, offered = _by_bare_name(names), _by_bare_name(files)
    for bare, (name, *rivals) in wanted.items():
        if not rivals and len(offered.get(bare, ())) == 1:
            matched[name] = files[offered[bare][0]]
    return matched


def _by_bare_name(names: Collection[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[name.rpartition("/")[2]].append(name)
    return groups


def _nothing_pairs(truths: Mapping[str, Path], results: Mapping[str, Path], root: Path) -> InputError:
    if not results:
        return InputError("holds no results", root, f"Results end in {', '.join(_PREFERENCE[2:])}.")
    truth, result = (next(iter(files.values())).name for files in (truths, results))
    advice = "Give them the same names, or state their endings with --gt-suffix and --ocr-suffix."
    return InputError(f"no result is named like a ground-truth file ({result}, {truth})", root, advice)


def _key(prefix: str, name: str) -> str:
    # macOS and Linux spell the same accented file name differently.
    return unicodedata.normalize("NFC", prefix + name)


def _ends(path: Path, suffixes: str | tuple[str, ...]) -> bool:
    return path.name.lower().endswith(suffixes)


def _may_be_report(path: Path) -> bool:
    return _ends(path, _MAYBE_REPORTS)
