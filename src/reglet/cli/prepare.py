"""`reglet prepare`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.outcomes import OutputOption, OverwriteOption, finish
from reglet.cli.progress import progress_bar
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.text.wording import counted


def prepare(
    inputs: Annotated[
        list[Path], typer.Argument(help="Scans, PDFs, or folders of them.", show_default=False)
    ],
    output: OutputOption,
    binarise: Annotated[bool, typer.Option("--binarise", help="Write black and white.")] = False,
    split: Annotated[bool, typer.Option(help="Cut double pages in two.")] = True,
    straighten: Annotated[bool, typer.Option(help="Level curved lines and skewed regions.")] = True,
    crop: Annotated[bool, typer.Option(help="Cut off borders and the facing page's edge.")] = True,
    normalise: Annotated[bool, typer.Option(help="Even out paper and light.")] = True,
    upscale: Annotated[
        str, typer.Option(help="none, auto, bilinear, potrace, net, or an ONNX upscaler's file.")
    ] = "none",
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use. Default: all.")
    ] = None,
    max_megapixels: Annotated[float, typer.Option(min=0, help="Refuse larger images.")] = MAX_MEGAPIXELS,
    overwrite: OverwriteOption = False,
) -> None:
    """Turn, split, level, straighten, crop and clean scans. `reglet ocr` needs none of this."""
    from reglet import preparing
    from reglet.batch.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)
    preparation = preparing.Preparation(split, straighten, crop, normalise, binarise, upscale, max_megapixels)
    with progress_bar("Preparing") as progress:
        results = preparing.prepare(
            inputs, output, preparation, jobs=jobs, overwrite=overwrite, progress=progress
        )
    counts = [sum(path.suffix == ".png" for path in result.written) for result in results]
    doubles = f", of which {counted(counts.count(2), 'double page')}" if 2 in counts else ""
    finish(results, f"Prepared {counted(sum(map(bool, counts)), 'scan')}{doubles} into {output}.")
