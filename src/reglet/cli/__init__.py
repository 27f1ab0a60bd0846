"""The command line: thin shells over the Python API."""

import io
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from reglet.errors import RegletError
from reglet.version import __version__

#: Each command's module and function (or group of commands), in the order of the help.
_COMMANDS = {
    "ocr": ("ocr", "ocr"),
    "serve": ("serve", "serve"),
    "project": ("project", "project"),
    "accounts": ("serve", "accounts"),
    "prepare": ("prepare", "prepare"),
    "train": ("train", "train"),
    "suggest": ("suggest", "suggest"),
    "correct": ("correct", "correct"),
    "train-corrector": ("correct", "train_corrector"),
    "align": ("ground_truth", "align"),
    "export-lines": ("ground_truth", "export_lines"),
    "regularise": ("ground_truth", "regularise"),
    "eval": ("evaluate", "evaluate"),
    "eval-typography": ("typography", "evaluate_typography"),
    "audit": ("audit", "audit"),
    "convert": ("convert", "convert"),
    "export": ("export", "export"),
    "validate": ("validate", "validate"),
    "models": ("models", "models"),
}


class _Commands(TyperGroup):
    """Loads only the command that is asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*_COMMANDS, *self.commands]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # A mistyped name is compared with all the others.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            module, function = _COMMANDS[name]
            alone = command = getattr(import_module(f"reglet.cli.{module}"), function)
            if not isinstance(command, typer.Typer):
                alone = typer.Typer(add_completion=False)
                alone.command(name)(command)
            self.commands[name] = typer.main.get_command(alone)
            self.commands[name].name = name
        return self.commands.get(cmd_name)


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"Reglet {__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """OCR for historical print."""


def main() -> None:
    # A pipe's encoding, on Windows above all, may lack the letters of old print.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except RegletError as error:
        typer.echo(f"reglet: {error}", err=True)
        sys.exit(error.exit_code)
