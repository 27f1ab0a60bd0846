"""Training on a project's corrections, and reading the rest again with the new model."""

import re
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Literal

from reglet.archive import opened_archive, sha256_of
from reglet.errors import InputError, ModelError
from reglet.project.folder import MODELS, Project
from reglet.project.progress import Progress
from reglet.project.reading import read_pages

Task = Literal["recognition", "typography"]

FEWEST_LINES = 10
#: The names of those that a project trains itself.
OWN_MODEL = r"(?:model|typography)-[0-9]+\.reglet"
_VOTERS = 5
#: About this share of a training lies between two checks.
_ROUND = 0.08
_SETTING = {"recognition": "model", "typography": "typography"}
_USABLE = {"recognition": "author = 'human' AND text != ''", "typography": "author = 'human' AND is_styled"}


@dataclass(frozen=True)
class Training:
    #: Its file in the project's folder `models`.
    model: str
    used: int
    held_out: int
    #: The error on the held-out lines, of the model that training began with and of the new one.
    before: float | None
    after: float
    #: If not, it read those lines clearly worse.
    is_adopted: bool
    added_characters: str = ""
    #: On lines that were left out, or that may be mistranscribed.
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Model:
    name: str
    task: str
    lines: int | None
    before: float | None
    after: float | None


def usable_lines(project: Project, task: Task) -> int:
    return int(project.database.rows(f"SELECT count(*) FROM lines WHERE {_USABLE[task]}")[0][0])


def models(project: Project) -> list[Model]:
    found = []
    for name in sorted(
        project.listing(MODELS), key=lambda name: (project.folder / MODELS / name).stat().st_mtime
    ):
        try:
            with opened_archive(project.file(MODELS, name), None) as (card, _):
                made = card.get("training", {})
                lines = int(made["used"]) if "used" in made else None
                before, after = (
                    None if made.get(key) is None else float(made[key]) for key in ("before", "after")
                )
                found.append(Model(name, str(card["task"]), lines, before, after))
        except ModelError:
            continue  # A checkpoint, or somebody's notes.
    return found


def train(
    project: Project,
    task: Task = "recognition",
    *,
    base: str | None = None,
    voting: bool = False,
    reread: bool = True,
    progress: Progress | None = None,
) -> Training:
    """Learn from all corrected lines, and use the result.

    It starts from `base`, a model of the project or "" for the shipped one. By default that is the model
    in use or, if the project has trained that one, the model that it started from.
    """
    progress = progress or Progress()
    if "training" not in progress.notes:
        progress.note(
            training=asdict(
                _train(project, task, _usual_base(project) if base is None else base, voting, progress)
            )
        )
    training = Training(**progress.notes["training"])
    if training.is_adopted:
        project.change_settings(**{_SETTING[task]: training.model})
        if reread:
            waiting = [
                page.name for page in project.pages.summaries() if page.state in ("read", "in progress")
            ]
            read_pages(project, waiting, "read", progress)
    return training


def _usual_base(project: Project) -> str:
    """One that has learnt the project's lines already could not be measured on any of them."""
    name = project.settings.model
    if not re.fullmatch(OWN_MODEL, name):
        return name
    with opened_archive(project.file(MODELS, name), None) as (card, _):
        wanted = card["training"]["base_sha256"]
    return next(
        (own.name for own in models(project) if sha256_of(project.file(MODELS, own.name)) == wanted), ""
    )


def _train(project: Project, task: Task, base: str, voting: bool, progress: Progress) -> Training:
    from reglet.training.api import train as train_model

    project.pages.refresh()
    if (lines := usable_lines(project, task)) < FEWEST_LINES:
        what = "corrected" if task == "recognition" else "corrected and labelled"
        raise InputError(
            f"training needs {FEWEST_LINES} {what} lines, and there are {lines}", advice="60 are better."
        )
    query = "SELECT name, total(characters) FROM lines JOIN pages ON page = pages.id"
    pages = dict(project.database.rows(f"{query} WHERE {_USABLE[task]} GROUP BY name"))
    names = (f"{'model' if task == 'recognition' else task}-{number}.reglet" for number in count(1))
    # An attempt that was interrupted goes on under its name.
    name = progress.notes.get("model") or next(name for name in names if name not in project.listing(MODELS))
    curve: list[list[float]] = progress.notes.get("curve", [])
    progress.note(model=name)
    progress.advance("Preparing the lines", 0, 0)

    def advance(done: float, error: float | None) -> None:
        progress.advance("Training", round(1000 * done), 1000)
        last, latest = curve[-1] if curve else (-1, None)
        # The error changes once a round, or stays for one.
        if error is not None and done > last + (_ROUND if error == latest else 0.001):
            curve.append([round(done, 3), error])
            progress.note(curve=curve)

    report = train_model(
        map(project.pages.path, pages),
        project.subfolder(MODELS) / name,
        task=task,
        base=project.model_file(base),
        folds=_VOTERS if voting else 1,
        overwrite=True,
        progress=advance,
    )
    # On a few lines, chance alone moves the error by about twice the root of its count.
    characters = report.held_out * sum(pages.values()) / lines
    margin = 2 * max(1, (report.before or 0) * characters) ** 0.5 / characters
    remarks = [
        project.describe(f"{place} {reason}") for place, reason in (*report.suspects, *report.left_out)
    ]
    is_adopted = report.before is None or report.after <= report.before + margin
    figures = report.used, report.held_out, report.before, report.after
    return Training(name, *figures, is_adopted, report.added_characters, remarks[:100])
