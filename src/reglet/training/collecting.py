"""Gathering a user's ground truth: line pairs, and PAGE or ALTO files with their scans."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from reglet.errors import InputError, UsageError
from reglet.formats import UnknownFormatError, document_name, fit_to_size, list_documents, read_page
from reglet.formats.scan_fit import LEAST_SHARE_ON_INK, share_on_ink
from reglet.formats.scans import ScanFinder
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.suffixes import IMAGE_SUFFIXES
from reglet.page import Line, Page
from reglet.training.line_augmentation import holds_its_text
from reglet.training.samples import LineSample, sample_from_line_image, sample_from_page

_PAIR_SUFFIX = ".gt.txt"
# In columns of a stored strip: some 400 characters.
_LONGEST_LINE = 6000


class Remark(NamedTuple):
    """Something about a file or one of its lines."""

    place: str
    reason: str


def listed(left_out: list[Remark]) -> str:
    """The first remarks, for the end of an error message."""
    reasons = "".join(f"\n  {place}: {reason}" for place, reason in left_out[:10])
    return reasons and f" Left out:{reasons}"


class NamedLine(NamedTuple):
    place: str
    sample: LineSample


@dataclass
class GroundTruth:
    lines: list[NamedLine] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)

    def add(self, place: str, sample: LineSample) -> None:
        odd = [character for character in sample.text if category(character) == "Cc" or character == "\ufffd"]
        if odd:
            reason = f"has U+{ord(odd[0]):04X} in its text, which is never printed"
        elif not sample.strip.any():
            reason = "has a blank picture"
        elif sample.width > _LONGEST_LINE:
            reason = "is too long for one line"
        elif not holds_its_text(sample):
            reason = "has far more text than fits in its picture"
        else:
            self.lines.append(NamedLine(place, sample))
            return
        self.left_out.append(Remark(place, reason))


def collect_lines(
    inputs: list[Path],
    images: Path | None = None,
    target: Callable[[Line], str | None] = lambda line: line.text,
    lacking: str = "has no text",
) -> GroundTruth:
    """`target` gives what to learn from a line of a page, and `lacking` says why there is nothing."""
    truth, finder = GroundTruth(), ScanFinder(images)
    for path in ground_truth_files(inputs):
        try:
            if path.name.lower().endswith(_PAIR_SUFFIX):
                _add_pair(truth, path, finder)
            else:
                _add_page(truth, path, finder, target, lacking)
        except InputError as error:
            truth.left_out.append(Remark(str(error.file or path), error.cause))
    return truth


def ground_truth_files(inputs: list[Path]) -> list[Path]:
    """The transcriptions among the inputs. A page that is there in several formats counts once."""
    found: defaultdict[tuple[Path, str], list[Path]] = defaultdict(list)
    for path in inputs:
        if not path.exists():
            raise UsageError("does not exist", path, "Check the path.")
        for file in _transcriptions(path):
            folder = file.absolute().parent
            # Transkribus exports a page to both of these.
            folder = folder.parent if folder.name.lower() in ("page", "alto") else folder
            found[folder, document_name(file)].append(file)
    # Of one page's files, people correct the last that they saved.
    return [
        max(files, key=lambda file: (".gt." in file.name, file.stat().st_mtime)) for files in found.values()
    ]


def _transcriptions(path: Path) -> Iterator[Path]:
    if path.is_dir():
        files = list_documents(path, recursive=True)
        yield from (file for file in files if file.name.lower().endswith((_PAIR_SUFFIX, ".xml", ".alto")))
    elif path.suffix.lower() in IMAGE_SUFFIXES:
        # A shell's wildcard names the pictures too.
        yield from filter(Path.exists, [path.with_name(document_name(path) + _PAIR_SUFFIX)])
    elif path.name.lower().endswith(_PAIR_SUFFIX) or path.suffix.lower() != ".txt":
        yield path


def _spelling(text: str) -> str:
    return normalize("NFD", " ".join(text.split()))


def _add_pair(truth: GroundTruth, path: Path, finder: ScanFinder) -> None:
    page = read_page(path)
    if len(page.lines) != 1:
        raise InputError(f"holds {len(page.lines)} lines of text, where a line pair has one", path)
    picture = finder.find(page, path)
    if not picture:
        raise InputError("has no picture of the same name", path)
    truth.add(str(path), sample_from_line_image(load_grey(picture), _spelling(page.text)))


def load_annotated(path: Path, finder: ScanFinder) -> tuple[Page, Pyramid]:
    """A PAGE or ALTO file, in the pixels of its scan, and that scan."""
    try:
        page = read_page(path)
    except UnknownFormatError as error:
        raise InputError("is neither PAGE nor ALTO", path) from error
    scan = finder.find(page, path)
    if not scan:
        raise InputError("has no scan beside it (give the scans' folder with --images)", path)
    grey = load_grey(scan)
    page = fit_to_size(page, grey.shape[1], grey.shape[0])
    if (share := share_on_ink(page, grey)) is not None and share < LEAST_SHARE_ON_INK:
        raise InputError(f"has coordinates that do not fit the scan {scan.name}", path)
    return page, Pyramid(grey)


def _add_page(
    truth: GroundTruth, path: Path, finder: ScanFinder, target: Callable[[Line], str | None], lacking: str
) -> None:
    page, pyramid = load_annotated(path, finder)
    if not page.text:
        raise InputError("has no text", path)
    for line, track in zip(page.lines, measure_tracks(pyramid, page.lines), strict=True):
        place = f"{path}, line {line.id}"
        if not (text := target(line)):
            truth.left_out.append(Remark(place, lacking))
        elif line.illegible or any(word.illegible for word in line.words):
            truth.left_out.append(Remark(place, "is marked as illegible"))
        elif not track:
            truth.left_out.append(Remark(place, "has no outline, or does not run level"))
        else:
            truth.add(place, sample_from_page(pyramid, track, _spelling(text)))
