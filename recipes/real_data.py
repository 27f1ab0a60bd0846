"""Cut the public sources into training lines and pages. Usage: python -m recipes.real_data WORK"""

import pickle
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2

from recipes.convention import book_folds, conventional, line_folds
from recipes.sources import Source, sources
from reglet.formats import read_page
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.suffixes import IMAGE_SUFFIXES
from reglet.training.layout_samples import PageSample, page_sample
from reglet.training.samples import LineSample, sample_from_line_image, sample_from_page

# These sources keep several books in one folder; the name of a file begins with its book's.
_BOOK_BY_PREFIX = ("jbaiter/", "jze/ocropus-model_fraktur", "OCR-D/assets")


def _book(source: Source, path: Path) -> str:
    if source.repository.startswith(_BOOK_BY_PREFIX):
        return path.name.rpartition("_")[0][:14] if "archiscribe" in source.name else path.name[:5]
    return str(path.parent)


def _line_pairs(source: Source, work: Path) -> Iterator[tuple[str, LineSample]]:
    suffix = ".txt" if "archiscribe" in source.name else ".gt.txt"
    tested = {path.read_text("utf-8").strip() for path in source.files(work, f"*{suffix}", reserved=True)}
    for path in source.files(work, f"*{suffix}"):
        stem = path.name.removesuffix(suffix)
        pictures = (path.with_name(stem + ending) for ending in (".nrm.png", ".png", ".bin.png", ".tif"))
        picture = next(filter(Path.exists, pictures), None)
        synthetic = "OCRFraktur" in source.name and re.match("0[abc]", stem)
        raw = path.read_text("utf-8", errors="replace").strip()
        text = conventional(raw, source.habits)
        if picture and text and raw not in tested and not synthetic:
            yield _book(source, path), sample_from_line_image(load_grey(picture), text)


def scan_of(path: Path) -> Path | None:
    if path.parent.name == "OCR-D-GT-PAGE":
        return next(path.parent.with_name("OCR-D-IMG").glob(f"*{path.stem[-8:]}.*"), None)
    folder = path.parent.with_name("images") if path.parent.name == "xml" else path.parent
    endings = [*IMAGE_SUFFIXES, ".JPG", ".tif.jpeg"]
    return next(filter(Path.exists, (folder / (path.stem + ending) for ending in endings)), None)


def _pages(source: Source, work: Path) -> Iterator[tuple[str, list[LineSample], PageSample]]:
    for path in source.files(work, "*.xml"):
        scan = scan_of(path)
        if not scan:
            continue
        page, grey = read_page(path), load_grey(scan)
        if grey.shape != (page.height, page.width):
            if not page.height or abs(grey.shape[1] / grey.shape[0] - page.width / page.height) > 0.004:
                continue
            grey = cv2.resize(grey, (page.width, page.height), interpolation=cv2.INTER_AREA)
        pyramid = Pyramid(grey)
        lines = [line for region in page.regions for line in region.lines]
        tracks = measure_tracks(pyramid, lines)
        samples = [
            sample_from_page(pyramid, track, text)
            for line, track in zip(lines, tracks, strict=True)
            if track and (text := conventional(line.text, source.habits))
        ]
        if samples:
            yield _book(source, path), samples, page_sample(pyramid, page, tracks)


def prepare(source: Source, work: Path) -> None:
    target = work / "real" / f"{source.name}.pickle"
    if target.exists():
        return
    cv2.setNumThreads(1)
    books: dict[str, list[LineSample]] = defaultdict(list)
    pages = []
    if source.use == "lines":
        for book, sample in _line_pairs(source, work):
            books[book].append(sample)
    else:
        for book, samples, page in _pages(source, work):
            books[book] += samples
            pages.append(page)
    lines = []
    for samples in books.values():
        folds = book_folds([sample.text for sample in samples], source.habits)
        lines += [replace(sample, folds=line_folds(sample.text, folds)) for sample in samples]
    # Within a source a book counts by the root of its length, so that long books do not crowd out typefaces.
    shares = [len(samples) ** -0.5 for samples in books.values() for _ in samples]
    scale = len(shares) / (sum(shares) or 1)
    lines = [replace(line, weight=share * scale) for line, share in zip(lines, shares, strict=True)]
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(pickle.dumps((lines, pages)))
    print(f"{source.name}: {len(books)} books, {len(pages)} pages, {len(lines)} lines", flush=True)


def is_held_out(text: str) -> bool:
    """True of about one line in a hundred, which no model learns from."""
    return zlib.crc32(text.encode()) % 100 == 0


def load(source: Source, work: Path) -> tuple[list[LineSample], list[PageSample]]:
    return pickle.loads((work / "real" / f"{source.name}.pickle").read_bytes())


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(prepare, work=Path(sys.argv[1])), sources("lines", "pages")))
