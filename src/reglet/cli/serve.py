"""`reglet serve` and `reglet accounts`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.evaluate import option
from reglet.text.wording import printable

accounts = typer.Typer(
    help="Say who may use a group's workbench.", no_args_is_help=True, add_completion=False
)

_File = Annotated[Path, typer.Argument(help="The file that holds the accounts.")]
_GROUP = "For a group"


def serve(
    projects: Annotated[
        list[Path],
        typer.Argument(help="A project, a folder of scans, a new folder, or a folder of projects."),
    ],
    port: Annotated[
        int | None, typer.Option(help="By default, a free one.", min=0, max=65535, metavar="N")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    host: Annotated[
        str, option(_GROUP, "The address to listen on, such as 0.0.0.0.", metavar="ADDRESS")
    ] = "127.0.0.1",
    accounts: Annotated[Path | None, option(_GROUP, "The file of `reglet accounts`.", metavar="FILE")] = None,
    name: Annotated[
        list[str] | None,
        option(_GROUP, "A host name by which it is reached, as through a proxy.", metavar="HOST"),
    ] = None,
    certificate: Annotated[Path | None, option(_GROUP, "For HTTPS (PEM).", metavar="FILE")] = None,
    key: Annotated[Path | None, option(_GROUP, "The certificate's key (PEM).", metavar="FILE")] = None,
    plain_http: Annotated[
        bool, option(_GROUP, "Let passwords cross the network unencrypted.", "--plain-http")
    ] = False,
    max_upload: Annotated[
        float, option(_GROUP, "Megabytes for one file (4000).", min=1, max=1e6, metavar="MB")
    ] = 4000,
) -> None:
    """Open the workbench in the browser: read, correct, train, search and export a book."""
    from reglet.web import serving

    def announce(address: str) -> None:
        typer.echo(f"The workbench is at {address}")
        typer.echo("Leave this window open while you work. Ctrl+C stops it; your work is saved.", err=True)

    network = serving.Network(host, port, name or (), accounts, certificate, key, plain_http, max_upload)
    serving.serve(projects, network, browser=not no_browser, on_ready=announce)


@accounts.command()
def add(
    file: _File,
    name: str,
    projects: Annotated[list[Path], typer.Argument(help="All the projects that it may use.")],
    new_password: Annotated[
        bool, typer.Option("--new-password", help="Also for an existing account.")
    ] = False,
) -> None:
    """Add an account, or change its projects. The password is asked for, or read from standard input."""
    from reglet.project.folder import Project
    from reglet.web.accounts import Accounts, tidy_name

    for folder in projects:
        with Project(folder):
            pass  # A mistyped path would lock its user out without a word.
    with Accounts(file, create=True) as known:
        password = None
        if new_password or tidy_name(name) not in known.listing():
            if sys.stdin.isatty():
                password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
            else:
                password = sys.stdin.readline().rstrip("\r\n")
        known.put(name, projects, password)


@accounts.command()
def remove(file: _File, name: str) -> None:
    """Remove an account. It is signed out at once, and its corrections stay."""
    from reglet.web.accounts import Accounts

    with Accounts(file) as known:
        known.remove(name)


@accounts.command("list")
def listing(file: _File) -> None:
    """Print each account with its projects."""
    from reglet.web.accounts import Accounts

    with Accounts(file) as known:
        for name, projects in known.listing().items():
            typer.echo("\t".join(map(printable, (name, *projects))))
