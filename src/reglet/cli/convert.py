"""`reglet convert`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.outcomes import OutputOption, OverwriteOption, finish
from reglet.text.wording import counted, printable


def convert(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="PAGE, ALTO, ABBYY, hOCR, Google Vision or text files, or folders of them.",
            show_default=False,
        ),
    ],
    output: OutputOption,
    formats: Annotated[
        str, typer.Option("--format", "--to", "-f", help="Any of txt, page, alto, hocr and tei, with commas.")
    ] = "page",
    images: Annotated[Path | None, typer.Option(help="A folder of scans to fit the coordinates to.")] = None,
    dpi: Annotated[
        float | None, typer.Option(help="The scans' resolution, for ALTO in mm10 or inch1200.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Convert OCR files to text, PAGE, ALTO, hOCR or TEI, and say what is dropped."""
    from reglet.formats import conversion

    targets = formats.lower().replace(",", " ").split()
    results = conversion.convert(inputs, output, targets, images=images, dpi=dpi, overwrite=overwrite)
    dropped: dict[str, Counter[str]] = {target: Counter() for target in targets}
    for result in results:
        for path in result.written:
            typer.echo(path)
        for notice in result.notices:
            typer.echo(printable(f"{result.file}: {notice.message}"), err=True)
        for target, details in result.dropped.items():
            dropped[target].update(details)
    _list(
        "Not carried over to any format",
        Counter(d for result in results for d in result.unread),
        len(results),
    )
    for target, counts in dropped.items():
        _list(f"The {target} format cannot hold", counts, len(results))
    converted = sum(bool(result.written) and not result.error for result in results)
    finish(results, f"Converted {counted(converted, 'file')}.")


def _list(heading: str, details: Counter[str], files: int) -> None:
    rows = [
        f"{detail} ({count} of {files} files)" if files > 1 else detail for detail, count in details.items()
    ]
    if rows:
        typer.echo("\n  ".join([f"{heading}:", *rows]), err=True)
