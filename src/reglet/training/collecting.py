"""Gathering a user's ground truth: line pairs, and PAGE or ALTO files with their scans."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from reglet.errors import InputError, UsageError
from reglet.formats import document_name, list_documents, read_page
from reglet.formats.annotated import is_unchecked, transcribed_tracks, with_scan
from reglet.formats.names import is_marked_truth
from reglet.formats.scans import ScanFinder
from reglet.imaging.decode import load_grey
from reglet.imaging.suffixes import IMAGE_SUFFIXES
from reglet.page import Line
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
        max(files, key=lambda file: (is_marked_truth(file), file.stat().st_mtime)) for files in found.values()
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


def _add_page(
    truth: GroundTruth, path: Path, finder: ScanFinder, target: Callable[[Line], str | None], lacking: str
) -> None:
    if is_unchecked(page := read_page(path)):
        return
    page, pyramid = with_scan(page, path, finder)
    if not page.text:
        raise InputError("has no text", path)
    for line, track in transcribed_tracks(page, pyramid):
        place = f"{path}, line {line.id}"
        if isinstance(track, str):
            truth.left_out.append(Remark(place, track))
        elif text := target(line):
            truth.add(place, sample_from_page(pyramid, track, _spelling(text)))
        else:
            truth.left_out.append(Remark(place, lacking))
