"""`reglet train`."""

import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from unicodedata import combining, name

import typer

from reglet.cli.progress import progress_bar
from reglet.cli.typography import named_styles
from reglet.errors import ExitCode

if TYPE_CHECKING:
    from reglet.training.report import TrainingReport

_SECONDS_BETWEEN_LINES = 15


class Task(StrEnum):
    RECOGNITION = "recognition"
    LAYOUT = "layout"
    TYPOGRAPHY = "typography"


def train(
    ground_truth: Annotated[
        list[Path],
        typer.Argument(help="Line pairs (NAME.gt.txt), PAGE or ALTO files, or folders.", show_default=False),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    task: Annotated[Task, typer.Option(help="What the model learns.")] = Task.RECOGNITION,
    base: Annotated[Path | None, typer.Option("--base", "--model", help="Start from this model.")] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from no model.")] = False,
    folds: Annotated[int, typer.Option(min=1, help="Train so many networks, which vote. 5 is usual.")] = 1,
    validation: Annotated[
        list[Path] | None, typer.Option(help="Check on these lines, and hold none out.")
    ] = None,
    images: Annotated[Path | None, typer.Option(help="The folder of scans, if it is another.")] = None,
    style: Annotated[
        list[str] | None, typer.Option(help="Name a typography label: 'b=fraktur bold'.")
    ] = None,
    epochs: Annotated[
        float | None, typer.Option(help="The most passes. Default: by the lines' number.")
    ] = None,
    augment: Annotated[bool, typer.Option(help="Train on worn copies of the lines first.")] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same model.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the model file.")] = False,
) -> None:
    """Adapt a model to your book, from corrected lines or pages."""
    from reglet.training import api

    told = time.monotonic()
    try:
        with progress_bar("Training") as bar:

            def progress(done: float, error: float | None) -> None:
                nonlocal told
                bar(round(100 * done), 100)
                if time.monotonic() > told + _SECONDS_BETWEEN_LINES:
                    told = time.monotonic()
                    check = "" if error is None else f", error on held-out lines {error:.2%}"
                    print(f"{done:.0%} done{check}", file=sys.stderr)

            report = api.train(
                ground_truth,
                output,
                task=task.value,
                base=base,
                from_scratch=from_scratch,
                folds=folds,
                validation=validation or (),
                images=images,
                styles=named_styles(style),
                epochs=epochs,
                augment=augment,
                seed=seed,
                overwrite=overwrite,
                progress=progress,
            )
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on.", file=sys.stderr)
        raise typer.Exit(ExitCode.INTERRUPTED) from None
    _print_report(report, task)


def _print_report(report: "TrainingReport", task: Task) -> None:
    for heading, remarks in (("Left out", report.left_out), ("Please check", report.suspects)):
        if remarks:
            typer.echo("\n  ".join([f"{heading}:", *(f"{place}: {reason}" for place, reason in remarks)]))
    if report.added_characters and report.before is not None:
        typer.echo("\n  ".join(["New characters:", *map(describe_character, report.added_characters)]))
    unit = "pages" if task is Task.LAYOUT else "lines"
    typer.echo(f"Used {report.used} {unit}" + (", going on from an earlier run." if report.resumed else "."))
    before = "" if report.before is None else f"{report.before:.2%} before, "
    typer.echo(f"{report.measure} on {report.held_out} held-out {unit}: {before}{report.after:.2%} after.")
    if not report.is_better:
        typer.echo(f"The new model is no better than the one it started from. Correct more {unit} first.")
    option = {Task.RECOGNITION: "--model", Task.LAYOUT: "--layout-model", Task.TYPOGRAPHY: "--typography"}[
        task
    ]
    typer.echo(f"Wrote {report.model}. Give it to reglet ocr with {option}.")


def describe_character(character: str) -> str:
    shown = "◌" + character if combining(character) else character
    return f"{shown}  U+{ord(character):04X} {name(character, '').lower()}"
