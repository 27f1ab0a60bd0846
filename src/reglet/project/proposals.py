"""Post-corrections, which wait for a person to accept or reject them."""

from collections import defaultdict
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from reglet.errors import InputError
from reglet.project.folder import Project
from reglet.project.progress import Progress
from reglet.project.reviewing import Place
from reglet.project.search_keys import WORD
from reglet.text.alignment import align, distance

if TYPE_CHECKING:
    from reglet.correction import Corrector

_OPEN = (
    "FROM proposals CROSS JOIN lines ON lines.page = proposals.page AND lines.id = line"
    " JOIN pages ON pages.id = lines.page WHERE author = 'machine' AND text = before AND NOT is_rejected"
)


def propose(project: Project, pages: list[str] | None = None, progress: Progress | None = None) -> int:
    """Look through the uncorrected lines with a corrector, and for words that a person has mended elsewhere.

    Returns how many proposals are open. One that was rejected is not made again.
    """
    progress, rows = progress or Progress(), project.database.rows
    chosen = {page.id for page in project.pages.summaries() if pages is None or page.name in pages}
    corrected = rows("SELECT machine_text, text FROM lines WHERE author = 'human' ORDER BY page, place")
    pairs = [(read, true) for read, true in corrected if read and true]
    corrector, mended = _corrector(project, pairs, progress), _mended_words(pairs)
    lines = rows("SELECT page, id, text FROM lines WHERE author = 'machine' AND text != '' ORDER BY page")
    for done, (page, own) in enumerate(
        groupby((row for row in lines if row[0] in chosen), lambda row: row[0])
    ):
        progress.advance("Proposing", done, len(chosen))
        _, names, texts = zip(*own, strict=True)
        changed = (WORD.sub(lambda word: mended.get(word[0], word[0]), text) for text in texts)
        proposed = corrector.correct(list(changed)) if corrector else changed
        found = [(page, *entry) for entry in zip(names, texts, proposed, strict=True) if entry[1] != entry[2]]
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


def _corrector(project: Project, pairs: list[tuple[str, str]], progress: Progress) -> "Corrector | None":
    """The project's own, or one learnt from its corrections. It changes nothing unless it proved to help."""
    from reglet import correction
    from reglet.correction.training import FEWEST_LINES

    if file := project.model_file(project.settings.corrector):
        return correction.read_corrector(file)
    if not pairs:
        raise InputError("post-correction learns from your corrections", advice="Correct some lines first.")
    if len(pairs) < FEWEST_LINES:
        return None
    return correction.train_corrector(pairs, progress=partial(progress.advance, "Learning"))


def _mended_words(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Readings that a person has always changed to one word, and has never written."""
    mended, written = defaultdict(set), set()
    for read, true in (map(WORD.findall, pair) for pair in pairs):
        written.update(true)
        for edit in align(true, read):
            if (
                edit.kind == "replace"
                and distance(true[edit.truth], read[edit.result]) <= len(read[edit.result]) // 2
            ):
                mended[read[edit.result]].add(true[edit.truth])
    return {
        word: min(own)
        for word, own in mended.items()
        if len(own) == 1 and word not in written and len(word) > 2
    }
