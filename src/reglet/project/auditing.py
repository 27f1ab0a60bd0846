"""Auditing a project's text without ground truth, and a person's check of a sample of its words."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from reglet.errors import InputError, UsageError
from reglet.files import write_atomically
from reglet.page import Box
from reglet.project.errors import NotFoundError
from reglet.project.folder import CACHE, Project
from reglet.project.progress import Progress
from reglet.text.wording import some_of

if TYPE_CHECKING:
    from reglet.auditing.results import Audit

#: "none" is for a place that has no word, and needs none.
Answer = Literal["right", "wrong", "none"]


@dataclass(frozen=True)
class AuditSummary:
    verdict: str
    reason: str
    extent: str
    use: str
    target: float | None
    #: Word accuracy with its 95% interval: as estimated, and as a person's answers have it.
    estimate: list[float] | None
    checked: list[float] | None
    counts: dict[str, int]
    sheet: str


@dataclass(frozen=True)
class SampleWord:
    number: int
    page: str
    box: Box
    #: Empty where the text may lack a word. `nearby` is then what it has around that place.
    text: str
    nearby: str
    answer: Answer | None


def audit(
    project: Project,
    *,
    target: float | None = None,
    use: str = "words",
    words: int = 100,
    progress: Progress | None = None,
) -> AuditSummary:
    """Write the report, and draw so many words for a person to check. The same text gives the same words."""
    from reglet.auditing import delivery, output
    from reglet.auditing.answers import sheet_name
    from reglet.auditing.output.sheet import MOST_WORDS, draw_words, words_around
    from reglet.batch.workers import usable_cores

    progress, model = progress or Progress(), project.model_file(project.settings.model)
    pages = project.pages.summaries()
    if not 0 < words <= MOST_WORDS:
        raise UsageError(f"a sample has 1 to {MOST_WORDS:,} words")
    if not pages:
        raise InputError("there is nothing to audit yet", advice="Add and read some pages.")
    if unread := [page.name for page in pages if page.state in ("new", "segmented")]:
        raise InputError(
            f"unread pages would count as missed: {some_of(unread)}", advice="Read or remove them."
        )
    result = delivery.audit(
        project.folder,
        target=target,
        use=use,
        model=[model] if model else [],
        jobs=max(1, usable_cores() - 1),
        progress=partial(_stage, progress),
    )
    output.save_findings(result.findings, _file(project, "findings.jsonl.gz"))
    drawn = draw_words(result, words)
    sheet = sheet_name(result.findings, use, len(drawn))
    with project.database.writing() as connection:
        for number, (place, row) in enumerate(drawn, 1):
            page = result.findings.pages[place]
            text, box = page.words.texts[row], json.dumps(page.words.boxes[row].tolist())
            values = sheet, number, page.name, box, text, "" if text else words_around(page.words, row)
            connection.execute("INSERT OR IGNORE INTO sample VALUES (?, ?, ?, ?, ?, ?, NULL)", values)
    return _publish(project, result, sheet, progress)


def judge_by_answers(project: Project, progress: Progress | None = None) -> AuditSummary:
    """Base the last audit's verdict on the answers, once every word has one."""
    from reglet.auditing import delivery
    from reglet.auditing.answers import COLUMNS

    if not (last := last_audit(project)):
        raise NotFoundError("there is no audit yet")
    words = sample(project)
    if unanswered := sum(word.answer is None for word in words):
        raise InputError(
            f"words without an answer: {unanswered}", advice="Leaving some out would bias the sample."
        )
    table = io.StringIO()
    csv.writer(table).writerows(
        [COLUMNS, *((last.sheet, word.number, word.page, word.answer) for word in words)]
    )
    write_atomically(answers := _file(project, "answers.csv"), table.getvalue().encode())
    result = delivery.audit(
        _file(project, "findings.jsonl.gz"), target=last.target, use=last.use, answers=answers
    )
    return _publish(project, result, last.sheet, progress or Progress())


def last_audit(project: Project) -> AuditSummary | None:
    path = _file(project, "summary.json")
    return AuditSummary(**json.loads(path.read_bytes())) if path.exists() else None


def report_file(project: Project) -> Path:
    return _file(project, "report.html")


def sample(project: Project) -> list[SampleWord]:
    last = last_audit(project)
    query = "SELECT number, page, box, text, nearby, answer FROM sample WHERE sheet = ? ORDER BY number"
    rows = project.database.rows(query, last.sheet) if last else []
    return [SampleWord(number, page, Box(*json.loads(box)), *rest) for number, page, box, *rest in rows]


def answer(project: Project, sheet: str, number: int, given: Answer) -> None:
    statement = "UPDATE sample SET answer = ? WHERE sheet = ? AND number = ?"
    if not project.database.write(statement, given, sheet, number).rowcount:
        raise NotFoundError(f"the sample has no word {number}")


def _publish(project: Project, result: "Audit", sheet: str, progress: Progress) -> AuditSummary:
    from reglet.auditing.output import wording, write_html

    write_html(result, report_file(project), progress=partial(progress.advance, "Writing the report"))
    check, accuracy = result.human_check, result.word_accuracy
    summary = AuditSummary(
        result.verdict.value,
        result.reason,
        wording.extent(result),
        result.use_name,
        result.target,
        None if accuracy is None else [accuracy, *result.interval[:2]],
        [check.right / check.words, *check.interval[:2]] if check and check.words else None,
        wording.counts(result),
        sheet,
    )
    write_atomically(_file(project, "summary.json"), json.dumps(asdict(summary)).encode())
    return summary


def _file(project: Project, name: str) -> Path:
    return project.subfolder(CACHE, "audit") / name


@contextmanager
def _stage(progress: Progress, title: str) -> Iterator[Callable[[int, int], None]]:
    yield partial(progress.advance, title)
