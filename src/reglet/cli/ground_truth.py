"""`reglet align`, `reglet export-lines` and `reglet regularise`."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.outcomes import OutputOption, OverwriteOption, finish
from reglet.cli.progress import progress_bar
from reglet.text.wording import counted, printable

JsonOption = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
_QUOTED_LENGTH = 100


def align(
    transcription: Annotated[
        Path, typer.Argument(help="A text file, or a folder with one for each page.", show_default=False)
    ],
    pages: Annotated[
        Path,
        typer.Argument(
            help="A scan, PAGE or ALTO with recognised text, or a folder of them.", show_default=False
        ),
    ],
    output: OutputOption,
    model: Annotated[Path | None, typer.Option(help="A recognition model of your own, for scans.")] = None,
    as_json: JsonOption = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Make ground truth by matching a transcription to a page's lines."""
    from reglet.groundtruth import aligning

    with progress_bar("Aligning") as progress:
        result = aligning.align(
            transcription, pages, output, model=model, overwrite=overwrite, progress=progress
        )
    done = [page for page in result.pages if page.written]
    if as_json:
        rows = [
            {"file": page.file, "placed": page.placed, "unplaced": [line._asdict() for line in page.unplaced]}
            for page in done
        ]
        left_over = {str(file): passages for file, passages in result.left_over.items()}
        typer.echo(json.dumps({"pages": rows, "left_over": left_over}, indent=2, default=str))
    elif done:
        for page in done:
            for line in page.unplaced:
                typer.echo(f"{page.file}: no text for line {line.id}, read as: {_quoted(line.reading)}")
        for file, passages in result.left_over.items():
            for passage in passages:
                typer.echo(f"{file}: no line for: {_quoted(passage)}")
    for file in result.unpaired:
        typer.echo(f"{file}: skipped, as no page has its name.", err=True)
    placed, unplaced = sum(page.placed for page in done), sum(len(page.unplaced) for page in done)
    lines = counted(placed + unplaced, "line")
    finish(result.pages, f"Placed {placed:,} of {lines}; {counted(len(done), 'page')} in {output}.")


def export_lines(
    inputs: Annotated[
        list[Path], typer.Argument(help="PAGE or ALTO files, or folders of them.", show_default=False)
    ],
    output: OutputOption,
    images: Annotated[
        Path | None, typer.Option(help="The folder of scans, if they are not beside the files.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Cut transcribed pages into line pairs: NAME.png and NAME.gt.txt."""
    from reglet.groundtruth import exporting

    with progress_bar("Cutting") as progress:
        results = exporting.export_lines(
            inputs, output, images=images, overwrite=overwrite, progress=progress
        )
    for result in results:
        by_reason = defaultdict(list)
        for line in result.left_out:
            by_reason[line.reason].append(line.id)
        for reason, ids in by_reason.items():
            typer.echo(f"{result.file}: left out, as it {reason}: {', '.join(ids)}", err=True)
    finish(results, f"Wrote {counted(sum(result.lines for result in results), 'line pair')} to {output}.")


def regularise(
    inputs: Annotated[
        list[Path], typer.Argument(help="Text, PAGE or ALTO files, or folders of them.", show_default=False)
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder for the copies. Without it, only report."),
    ] = None,
    profile: Annotated[
        str, typer.Option("--profile", "--normalise", help="A normalisation profile's name, or a TOML file.")
    ] = "raw",
    as_json: JsonOption = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Copy ground truth into one transcription convention, and list its alphabet."""
    from reglet.groundtruth import regularising

    with progress_bar("Regularising") as progress:
        result = regularising.regularise(inputs, output, profile, overwrite=overwrite, progress=progress)
    entries = result.alphabet.entries()
    if as_json:
        report = {"alphabet": [asdict(entry) for entry in entries], "notices": result.notices}
        typer.echo(json.dumps(report, indent=2, default=str))
    elif entries:
        typer.echo(f"{'Before':>9} {'After':>9}  Character")
        for entry in entries:
            remark = f"  [{entry.remark}; see {entry.file.name}]" if entry.remark else ""
            shown = entry.character if entry.character.isprintable() else " "
            typer.echo(
                f"{entry.before:9,} {entry.after:9,}  {shown}  {entry.code_points} {entry.name}{remark}"
            )
    for notice in result.notices:
        typer.echo(notice, err=True)
    changed, lines = (
        sum(file.changed_lines for file in result.files),
        sum(file.lines for file in result.files),
    )
    sizes = f"Alphabet: {len(result.alphabet.before)} characters before, {len(result.alphabet.after)} after."
    action = (
        f"Changed {changed:,}" if output else f"Nothing was written. The profile would change {changed:,}"
    )
    finish(result.files, f"{action} of {counted(lines, 'line')}. {sizes}")


def _quoted(text: str) -> str:
    half = _QUOTED_LENGTH // 2
    return printable(text if len(text) <= _QUOTED_LENGTH else f"{text[:half]} [...] {text[-half:]}")
