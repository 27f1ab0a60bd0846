"""The workbench's projects: storage, editing and jobs. `reglet serve` is a shell over these calls."""

from reglet.project.auditing import audit
from reglet.project.correcting import correct_line, history, revision_of
from reglet.project.errors import ConflictError
from reglet.project.exporting import export
from reglet.project.folder import Project
from reglet.project.importing import add, remove_pages, rename_page
from reglet.project.layout import edit_layout, layout_revision
from reglet.project.learning import train
from reglet.project.progress import Progress
from reglet.project.proposals import propose
from reglet.project.reading import read_pages
from reglet.project.reviewing import evaluate, queue
from reglet.project.searching import search

__all__ = [
    "ConflictError",
    "Progress",
    "Project",
    "add",
    "audit",
    "correct_line",
    "edit_layout",
    "evaluate",
    "export",
    "history",
    "layout_revision",
    "propose",
    "queue",
    "read_pages",
    "remove_pages",
    "rename_page",
    "revision_of",
    "search",
    "train",
]
