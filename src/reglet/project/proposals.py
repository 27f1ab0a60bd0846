"""Post-corrections, which wait for a person to accept or reject them."""

from itertools import groupby

from reglet.errors import InputError
from reglet.project.folder import Project
from reglet.project.progress import Progress
from reglet.project.reviewing import Place

_OPEN = (
    "FROM proposals JOIN lines ON lines.page = proposals.page AND lines.id = line"
    " JOIN pages ON pages.id = lines.page WHERE author = 'machine' AND text = before AND NOT is_rejected"
)


def propose(project: Project, pages: list[str] | None = None, progress: Progress | None = None) -> int:
    """Search the uncorrected lines with the project's corrector, or with one learnt from its corrections.

    Returns how many proposals are open. One that was rejected is not made again.
    """
    from reglet import correction
    from reglet.correction import corrector, training

    progress, rows = progress or Progress(), project.database.rows
    project.pages.refresh()
    if file := project.model_file(project.settings.corrector):
        model = correction.read_corrector(file)
    else:
        query = "SELECT machine_text, text FROM lines WHERE author = 'human' ORDER BY page, place"
        pairs = [(read, true) for read, true in rows(query) if read and true]
        if len(pairs) < training.FEWEST_LINES:
            cause = f"post-correction learns from your corrections, and there are {len(pairs)}"
            raise InputError(
                cause, advice=f"Correct {training.FEWEST_LINES} lines at least, and better some hundreds."
            )
        model = correction.train_corrector(pairs, progress=lambda *done: progress.advance("Learning", *done))
    # A person judges each proposal, so the guards of unattended correction would only hide good ones.
    search = model.knowledge.search(model.settings)
    chosen = {page.id for page in project.pages.summaries() if pages is None or page.name in pages}
    lines = rows("SELECT page, id, text FROM lines WHERE author = 'machine' AND text != '' ORDER BY page")
    for done, (page, own) in enumerate(
        groupby((row for row in lines if row[0] in chosen), lambda row: row[0])
    ):
        progress.advance("Proposing", done, len(chosen))
        found = [
            (page, line, text, new)
            for _, line, text in own
            if (new := corrector.propose(search, text)) != text
        ]
        with project.database.writing() as connection:
            if connection.execute("SELECT 1 FROM pages WHERE id = ?", (page,)).fetchone():
                connection.execute("DELETE FROM proposals WHERE page = ? AND NOT is_rejected", (page,))
                connection.executemany(
                    "INSERT INTO proposals VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET is_rejected ="
                    " (after = excluded.after), before = excluded.before, after = excluded.after",
                    found,
                )
    return count_open(project)


def count_open(project: Project) -> int:
    return int(project.database.rows(f"SELECT count(*) {_OPEN}")[0][0])


def open_places(project: Project, limit: int = 50) -> list[Place]:
    query = f"SELECT name, line {_OPEN} ORDER BY lines.page, place LIMIT ?"
    return [Place(*row) for row in project.database.rows(query, limit)]


def open_on_page(project: Project, page: str) -> dict[str, str]:
    """The proposed texts by their lines. To accept one, save it with `correct_line`."""
    return dict(project.database.rows(f"SELECT line, after {_OPEN} AND name = ?", page))


def reject(project: Project, page: str, line: str) -> None:
    statement = (
        "UPDATE proposals SET is_rejected = 1 WHERE line = ? AND page = (SELECT id FROM pages WHERE name = ?)"
    )
    project.database.write(statement, line, page)
