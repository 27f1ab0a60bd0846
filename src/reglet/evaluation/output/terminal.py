"""The short summary."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from reglet.evaluation.measures import LAYOUT_ERROR_LABELS
from reglet.evaluation.output import wording
from reglet.evaluation.output.wording import interval, percent
from reglet.evaluation.results import Estimate, Evaluation, Workflow
from reglet.evaluation.settings import NORMALISED
from reglet.text.wording import counted, printable

_TEXT_RATES = ("cer", "wer", "flexible_accuracy", "bag_count_success")
_LEVELS = ("region", "line", "word")
_WORST_PAGES = 3
_CONFUSIONS = 8


def print_summary(evaluation: Evaluation, console: Console | None = None) -> None:
    console = console or Console()
    if not console.is_terminal:
        # In a file or a pipe, a row should stay one line.
        console.width = 200
    for part in _parts(evaluation):
        console.print(
            Text(printable(part)) if isinstance(part, str) else part, soft_wrap=isinstance(part, str)
        )


def print_warnings(evaluation: Evaluation) -> None:
    """For when the summary, which includes them, is not printed."""
    for warning in wording.warnings(evaluation):
        print(printable(warning), file=sys.stderr)


def print_failures(evaluation: Evaluation) -> None:
    for failure in evaluation.failures:
        print(f"reglet: {printable(failure.error)}", file=sys.stderr)


def _parts(evaluation: Evaluation) -> Iterator[str | Table]:
    yield wording.overview(evaluation)
    yield wording.interval_note(evaluation)
    for workflow in evaluation.workflows:
        for table in _tables(evaluation, workflow):
            yield from ("", table)
    for comparison in evaluation.comparisons:
        rows = (
            [
                wording.full_label(name, evaluation.settings),
                _figure(change, "+"),
                wording.verdict(name, change),
            ]
            for name in wording.key_measures(evaluation)
            if (change := comparison.differences.get(name))
        )
        yield from ("", _table([f"{comparison.other} minus {comparison.baseline}", "Points", ""], rows))
    if notes := list(_notes(evaluation)):
        yield from ("", *notes)


def _tables(evaluation: Evaluation, workflow: Workflow) -> Iterator[Table]:
    settings, measures = evaluation.settings, workflow.measures

    def row(name: str, scopes: Sequence[str], intervals: bool = True) -> list[str]:
        names = [f"{scope}.{name}" for scope in scopes]
        figures = (measures.get(name, Estimate(None)) for name in names)
        return [
            wording.label(names[0], settings),
            *(_figure(f) if intervals else percent(f.value) for f in figures),
        ]

    rates = [rate for rate in _TEXT_RATES if f"{settings.headline}.{rate}" in measures]
    rates += [f"{use}.e0" for use in settings.uses]
    variants = list(settings.profiles)
    yield _table([workflow.name, *map(str.capitalize, variants)], (row(rate, variants) for rate in rates))
    if scenarios := [name for name in measures if name.startswith("scenario.")]:
        rows = ([wording.label(name, settings), _figure(measures[name])] for name in scenarios)
        yield _table(["Layout scenario", "Success"], rows)
    if levels := [level for level in _LEVELS if f"layout.{level}.score" in measures]:
        scopes = [f"layout.{level}" for level in levels]
        rates = ["score", *(["reading_order"] if "region" in levels else []), *LAYOUT_ERROR_LABELS]
        header = ["Layout, errors by share of the truth", *(f"{level.capitalize()}s" for level in levels)]
        yield _table(header, (row(rate, scopes, intervals=False) for rate in rates))
    if workflow.groups:
        names = [f"{settings.headline}.cer", f"{settings.headline}.wer", f"{NORMALISED}.bag_count_success"]
        rows = (
            [f"{group.column}: {group.value}", f"{group.pages:,}", _figure(group.measures[names[0]])]
            + [percent(group.measures.get(name, Estimate(None)).value) for name in names[1:]]
            for group in workflow.groups
        )
        yield _table(["Group", "Pages", "CER", "WER", "Bag of Words"], rows)


def _notes(evaluation: Evaluation) -> Iterator[str]:
    headline, workflows = evaluation.settings.headline, evaluation.workflows
    if len(workflows) == 1 and (confusions := workflows[0].confusions[headline].most_common(_CONFUSIONS)):
        listed = (f"{wording.visible(a)} → {wording.visible(b)} ({times:,})" for (a, b), times in confusions)
        yield f"Commonest confusions: {', '.join(listed)}"
    pages = workflows[0].pages
    if len(pages) > _WORST_PAGES:
        worst = (
            f"{scores[0].name} ({' / '.join(percent(page.edits(headline).error_rate) for page in scores)})"
            for scores in evaluation.worst_first()[:_WORST_PAGES]
        )
        yield f"Highest CER: {', '.join(worst)}"
    if any(name.startswith("scenario.") for workflow in workflows for name in workflow.measures):
        yield wording.weights_note()
    yield from wording.warnings(evaluation)
    if len(pages) == 1:
        yield from dict.fromkeys(notice for workflow in workflows for notice in workflow.pages[0].notices)
    elif noted := {page.name for workflow in workflows for page in workflow.pages if page.notices}:
        yield f"Notices on {counted(len(noted), 'page')}: --html, --csv and --json list them."


def _figure(estimate: Estimate, sign: str = "") -> str:
    span = interval(estimate, sign)
    return percent(estimate.value, sign).rjust(6) + (f" ({span})" if span else "")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    cells = [[Text(printable(cell)) for cell in row] for row in rows]
    for index, title in enumerate(header):
        has_intervals = any(" to " in row[index].plain for row in cells)
        is_plain_number = index > 0 and title and not has_intervals
        table.add_column(
            Text(printable(title)), justify="right" if is_plain_number else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*row)
    return table
