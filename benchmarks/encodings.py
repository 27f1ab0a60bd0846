"""CER of the first page of each set, as it is and saved in six other ways.

    python benchmarks/encodings.py BENCH

BENCH holds score.py and pages/SET. Prints Markdown: the plain CER, and the differences from it.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import ExifTags, Image

import reglet


def saved_again(scan: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    picture, exif = Image.open(scan), Image.Exif()
    picture = picture.convert("L" if picture.mode in ("1", "L") else "RGB")
    exif[ExifTags.Base.Orientation] = 6
    deep = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)
    for title, suffix, own, options in (
        ("16-bit TIFF", ".tif", deep, {}),
        ("RGBA PNG", ".png", picture.convert("RGBA"), {"compress_level": 1}),
        ("CMYK JPEG", ".jpg", picture.convert("CMYK"), {"quality": 95}),
        ("JPEG 2000", ".jp2", picture, {}),
        ("EXIF-rotated JPEG", ".jpg", picture.rotate(90, expand=True), {"quality": 95, "exif": exif}),
        ("PDF", ".pdf", picture, {"quality": 95, "resolution": 300}),
    ):
        own.save(path := folder / f"{scan.stem}{suffix}", **options)
        yield title, path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bench", type=Path)
    bench = parser.parse_args().bench
    sys.path.insert(0, str(bench))
    from score import score

    def rate(scan: Path, folder: Path) -> float:
        (page,) = reglet.ocr(scan, jobs=1)
        (folder / f"{scan.stem}.txt").write_text(page.text, "utf-8")
        return float(score(folder, folder)["cer"])

    for number, pages in enumerate(sorted((bench / "pages").iterdir())):
        truth = min(pages.glob("*.xml"))
        scan = next(path for path in pages.glob(f"{truth.stem}.*") if path != truth)
        with TemporaryDirectory() as scratch:
            shutil.copy(truth, folder := Path(scratch))
            plain = rate(scan, folder)
            changes = {title: rate(path, folder) - plain for title, path in saved_again(scan, folder)}
        if not number:
            print("| Set | Plain |", " | ".join(changes), "|\n|" + "---|" * (len(changes) + 2))
        print(
            f"| {pages.name} | {plain:.2f} |",
            " | ".join(f"{c:+z.2f}" for c in changes.values()),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
