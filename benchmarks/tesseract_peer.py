"""The speed peer: Tesseract, loaded once, on one thread, fed grey images decoded by Pillow."""

import argparse
import os
from pathlib import Path

os.environ["OMP_THREAD_LIMIT"] = "1"

import tesserocr
from PIL import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".jp2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tessdata", type=Path, required=True)
    parser.add_argument("--model", default="german_print")
    parser.add_argument("--lines", action="store_true")
    parser.add_argument("--format", choices=("txt", "hocr"), default="txt")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    mode = tesserocr.PSM.RAW_LINE if options.lines else tesserocr.PSM.AUTO
    with tesserocr.PyTessBaseAPI(path=str(options.tessdata), lang=options.model, psm=mode) as engine:
        for path in sorted(options.folder.iterdir()):
            if path.suffix.lower() in SUFFIXES:
                grey = Image.open(path).convert("L")
                # SetImage would go through a BMP that claims 96 dpi, which ruins Tesseract's layout.
                engine.SetImageBytes(grey.tobytes(), *grey.size, 1, grey.width)
                if dpi := round(float(grey.info.get("dpi", (0,))[0])):
                    engine.SetSourceResolution(dpi)
                if options.format == "txt":
                    result = engine.GetUTF8Text()
                else:
                    result = f"<html><body>{engine.GetHOCRText(0)}</body></html>"
                (options.output / f"{path.stem}.{options.format}").write_text(result, "utf-8")


if __name__ == "__main__":
    main()
