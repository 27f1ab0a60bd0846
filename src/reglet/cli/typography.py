"""`reglet eval-typography`."""

from pathlib import Path
from typing import Annotated

import typer

from reglet.errors import UsageError


def evaluate_typography(
    truth: Annotated[
        Path, typer.Argument(help="PAGE or ALTO with styled words, or label text, or a folder.")
    ],
    results: Annotated[Path, typer.Argument(help="The same, as recognised.")],
    style: Annotated[list[str] | None, typer.Option(help="Name a label: 'b=fraktur bold'.")] = None,
) -> None:
    """Score words' text styles by coWER."""
    from reglet.evaluation import typography

    score = typography.evaluate_typography(truth, results, named_styles(style))
    typer.echo(f"coWER {score.cower:.2%} ({score.edits} edits in {score.words} words)")


def named_styles(entries: list[str] | None) -> dict[str, str]:
    if any(entry[1:2] != "=" for entry in entries or ()):
        raise UsageError(
            "a style is one letter, '=' and a name", advice="Write it like --style 'b=fraktur bold'."
        )
    return {entry[0]: entry[2:] for entry in entries or ()}
