"""`reglet project`: what the workbench does, without a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reglet.cli.progress import progress_bar
from reglet.errors import ExitCode
from reglet.text.wording import counted, printable, some_of

if TYPE_CHECKING:
    from reglet.project import Progress, Project

project = typer.Typer(
    help="Fill, read, train and search a workbench's project.", no_args_is_help=True, add_completion=False
)

_Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]


class Writer(StrEnum):
    HUMAN = "human"
    MACHINE = "machine"


class Step(StrEnum):
    FLOW = "flow"
    PREPARE = "prepare"
    SEGMENT = "segment"
    READ = "read"


@contextmanager
def _working(folder: Path, title: str, *, create: bool = False) -> "Iterator[tuple[Project, Progress]]":
    from reglet.project import Progress, Project

    with Project(folder, create=create) as opened, progress_bar(title) as advance:
        yield opened, (progress := Progress(advance))
    for problem in progress.problems:
        typer.echo(f"reglet: {printable(problem)}", err=True)
    if progress.problems:
        raise typer.Exit(ExitCode.SOME_FAILED)


@project.command()
def add(
    folder: _Folder,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            help="Scans, PDFs, PAGE or ALTO, models, folders, OCR4all projects or IIIF addresses."
        ),
    ] = None,
    text: Annotated[Writer | None, typer.Option(help="Who wrote the text of files that do not tell.")] = None,
) -> None:
    """Make a project if there is none, and add files to it."""
    from reglet.project import importing, newcomers

    with _working(folder, "Importing", create=True) as (opened, progress):
        importing.add(opened, inputs or (), text=text.value if text else None, progress=progress)
        if waiting := newcomers.undecided_files(opened):
            question = f"Did a person or a machine write the text of {some_of(waiting)}?"
            progress.finish("", f"{question} Run this again with --text human or --text machine.")
        typer.echo(f"The project has {counted(len(opened.pages.summaries()), 'page')}.")


@project.command()
def read(
    folder: _Folder,
    pages: Annotated[list[str] | None, typer.Argument(help="Their names. By default, all.")] = None,
    step: Annotated[Step, typer.Option(help="The whole flow, or one step of it.")] = Step.FLOW,
) -> None:
    """Read pages. What people have corrected stays."""
    from reglet.project import read_pages

    with _working(folder, "Reading") as (opened, progress):
        read_pages(opened, pages or None, step.value, progress)


@project.command()
def train(
    folder: _Folder,
    voting: Annotated[bool, typer.Option("--voting", help="Train five networks, which then vote.")] = False,
) -> None:
    """Train on the corrected lines, and read the others again."""
    from reglet.project import learning

    with _working(folder, "Training") as (opened, progress):
        done = learning.train(opened, voting=voting, progress=progress)
        errors = f"{done.before or 0:.2%} to {done.after:.2%}"
        typer.echo(f"{done.model}: from {errors} wrong on {counted(done.held_out, 'held-out line')}.")
        typer.echo("The project now reads with it." if done.is_adopted else "It is worse, and not in use.")


@project.command()
def search(
    folder: _Folder,
    query: Annotated[str, typer.Argument(help='Words and "phrases". * stands for any letters.')],
    limit: Annotated[int, typer.Option(help="Print at most so many hits.", min=1, metavar="N")] = 1000,
) -> None:
    """Print each hit's page, line and text."""
    from reglet.project import Project, searching

    with Project(folder) as opened:
        found = searching.search(opened, query, limit=limit)
    for hit in found.hits:
        text = " / ".join(own.before + own.match + own.after for own in hit)
        typer.echo("\t".join(map(printable, (hit[0].page_name, hit[0].line, text))))
    typer.echo(f"{counted(found.total, 'hit')} on {counted(found.pages, 'page')}.", err=True)


@project.command()
def status(folder: _Folder) -> None:
    """Print each page's name, state, corrected lines and estimated word accuracy."""
    from reglet.project import Project

    with Project(folder) as opened:
        for page in opened.pages.summaries():
            accuracy = "" if page.accuracy is None else f"{page.accuracy:.1%}"
            typer.echo(f"{printable(page.name)}\t{page.state}\t{page.corrected}/{page.lines}\t{accuracy}")
