"""Tables for spreadsheets. Rates are fractions."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

from reglet.evaluation.output.target import CSV_SUFFIXES, write_output
from reglet.evaluation.results import Estimate, Evaluation
from reglet.text.wording import printable


def write_csv(evaluation: Evaluation, path: str | PathLike[str]) -> None:
    """One row for each page and workflow, with a column for each figure."""
    write_output(evaluation.inputs, path, CSV_SUFFIXES, encoded_csv(_page_rows(evaluation)))


def write_summary_csv(evaluation: Evaluation, path: str | PathLike[str]) -> None:
    """One row for each pooled figure: of the whole, of each group, and of each difference."""
    write_output(evaluation.inputs, path, CSV_SUFFIXES, encoded_csv(_summary_rows(evaluation)))


def _page_rows(evaluation: Evaluation) -> Iterator[Sequence[object]]:
    headline = evaluation.settings.headline
    columns = list(next(iter(evaluation.metadata.values())))
    measures = list(dict.fromkeys(name for workflow in evaluation.workflows for name in workflow.measures))
    yield [
        "workflow",
        "page",
        "status",
        *columns,
        "characters",
        "words",
        *measures,
        "illegible_share",
        "notices",
    ]
    for workflow in evaluation.workflows:
        for page in workflow.pages:
            yield [
                workflow.name,
                page.name,
                "scored" if page.result else "missing result",
                *evaluation.metadata[page.name].values(),
                *(page.edits(headline, unit).length for unit in ("characters", "words")),
                *map(page.rates().get, measures),
                page.illegible_share,
                " ".join(page.notices),
            ]
        blank = [None] * (len(columns) + len(measures) + 3)
        yield from ([workflow.name, name, "unreadable", *blank, str(e)] for name, e in evaluation.failures)
        yield from ([workflow.name, path.name, "no ground truth", *blank, None] for path in workflow.unpaired)


def _summary_rows(evaluation: Evaluation) -> Iterator[Sequence[object]]:
    yield ["workflow", "minus", "column", "group", "pages", "measure", *Estimate._fields]
    pages = len(evaluation.workflows[0].pages)
    for workflow in evaluation.workflows:
        yield from ([workflow.name, "", "", "", pages, name, *e] for name, e in workflow.measures.items())
        for group in workflow.groups:
            start = [workflow.name, "", group.column, group.value, group.pages]
            yield from ([*start, name, *estimate] for name, estimate in group.measures.items())
    for comparison in evaluation.comparisons:
        start = [comparison.other, comparison.baseline, "", "", pages]
        yield from ([*start, name, *estimate] for name, estimate in comparison.differences.items())


def encoded_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    # Without a byte-order mark, Excel misreads UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    if isinstance(value, str):
        text = printable(value)
        # A spreadsheet would run a cell that starts like a formula.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value
