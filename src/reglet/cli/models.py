"""`reglet models`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def models(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Model files or folders. Default: the shipped models.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the cards as JSON.")] = False,
) -> None:
    """List and describe models."""
    from reglet.model_file import describe_models

    cards = describe_models(paths or ())
    if as_json:
        typer.echo(json.dumps(cards, ensure_ascii=False, indent=1))
        return
    for card in cards:
        typer.echo(card.pop("path"))
        _print_entries(card, "  ")


def _print_entries(entries: dict[str, object], indent: str) -> None:
    for key, value in entries.items():
        title = f"{indent}{key.replace('_', ' ')}:"
        if isinstance(value, dict):
            typer.echo(title)
            _print_entries(value, indent + "  ")
        elif isinstance(value, list):
            typer.echo(f"\n{indent}  ".join([title, *map(str, value)]))
        elif value is not None:
            typer.echo(f"{title} {value:.4g}" if isinstance(value, float) else f"{title} {value}")
