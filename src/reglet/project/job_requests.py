"""The long work that can be asked of a project. Requests are stored, so their fields only ever grow."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from reglet.project.importing_text import Authorship
from reglet.project.learning import Task
from reglet.project.reading import Step


@dataclass(frozen=True)
class ImportFiles:
    text: Authorship | None = None
    kind: Literal["import"] = "import"


@dataclass(frozen=True)
class ImportManifest:
    address: str
    public_only: bool = True
    kind: Literal["iiif"] = "iiif"


@dataclass(frozen=True)
class Read:
    step: Step = "flow"
    #: By name. None is all.
    pages: list[str] | None = None
    kind: Literal["read"] = "read"


@dataclass(frozen=True)
class Propose:
    pages: list[str] | None = None
    kind: Literal["propose"] = "propose"


@dataclass(frozen=True)
class Train:
    task: Task = "recognition"
    base: str | None = None
    voting: bool = False
    reread: bool = True
    kind: Literal["train"] = "train"


@dataclass(frozen=True)
class Audit:
    target: float | None = None
    use: str = "words"
    words: int = 100
    kind: Literal["audit"] = "audit"


@dataclass(frozen=True)
class Judge:
    kind: Literal["judge"] = "judge"


@dataclass(frozen=True)
class Export:
    format: str
    modern: bool = False
    kind: Literal["export"] = "export"


Request = ImportFiles | ImportManifest | Read | Propose | Train | Audit | Judge | Export


def request_from(stored: dict[str, Any]) -> Request:
    made: Request = next(kind for kind in get_args(Request) if kind.kind == stored["kind"])(**stored)
    return made
