"""The report's sections on the collection as a whole."""

from collections.abc import Iterable, Iterator, Sequence

from reglet.evaluation.measures import LAYOUT_ERROR_LABELS, TEXT_LABELS
from reglet.evaluation.output import wording
from reglet.evaluation.output.charts import bar_chart, scatter_plot
from reglet.evaluation.output.markup import Element, Rows, table, tag
from reglet.evaluation.output.wording import full_label, interval, label, percent, present
from reglet.evaluation.pooling import SEARCHABLE
from reglet.evaluation.results import Estimate, Estimates, Evaluation, Workflow
from reglet.evaluation.settings import NORMALISED, VARIANTS
from reglet.text.wording import counted

_CONFUSIONS = 20
_NO_ESTIMATE = Estimate(None)


def summary(evaluation: Evaluation) -> Iterator[Element]:
    settings = evaluation.settings
    names = [f"{settings.headline}.cer", f"{settings.headline}.wer", f"{NORMALISED}.bag_count_success"]
    for workflow in evaluation.workflows:
        figures = {full_label(name, settings): workflow.measures[name] for name in names}
        if len(workflow.pages) > 1:
            figures[f"Searchable pages (Bag of Words over {SEARCHABLE:.0%})"] = workflow.searchable
        cards = (
            tag(
                "div",
                tag("span", title),
                tag("strong", percent(figure.value)),
                tag("small", interval(figure)),
            )
            for title, figure in figures.items()
        )
        yield from (tag("h3", workflow.name), tag("div.cards", *cards))


def comparisons(evaluation: Evaluation) -> Iterator[Element]:
    for comparison in evaluation.comparisons:
        rows: Rows = (
            [
                full_label(name, evaluation.settings),
                _figure(change, "+"),
                tag(f"span.{verdict.partition(' ')[0]}", verdict),
            ]
            for name in wording.key_measures(evaluation)
            if (change := comparison.differences.get(name))
            for verdict in [wording.verdict(name, change)]
        )
        yield tag("h3", f"{comparison.other} against {comparison.baseline}")
        yield table(["Measure", "Difference in points", "Verdict"], rows)


def text(evaluation: Evaluation) -> Iterator[Element]:
    yield _by_variant(evaluation, TEXT_LABELS)
    if not evaluation.settings.uses:
        return
    yield tag("h3", "BnF word rates by use")
    yield tag("p.note", "E0 is the share of words that are correct. E1 also charges for errors, by weights.")
    yield _by_variant(
        evaluation, [f"{use}.{rate}" for use in evaluation.settings.uses for rate in ("e0", "e1")]
    )


def layout(evaluation: Evaluation) -> Iterator[Element]:
    scenarios = present(evaluation, [f"scenario.{s.name}.score" for s in evaluation.settings.scenarios])
    charts = [_bars(evaluation, "Success by scenario", scenarios)] if scenarios else []
    for level in ("region", "line", "word"):
        if errors := present(evaluation, [f"layout.{level}.{error}" for error in LAYOUT_ERROR_LABELS]):
            title = f"{level.capitalize()} errors, by share of the ground truth"
            charts.append(_bars(evaluation, title, errors, top=None))
    if not charts:
        return
    yield tag("div.charts", *charts)
    yield tag("p.note", wording.weights_note())
    for workflow in evaluation.workflows:
        yield from _success_by_error(evaluation, workflow)


def groups(evaluation: Evaluation) -> Iterator[Element]:
    settings, series = evaluation.settings, [workflow.name for workflow in evaluation.workflows]
    columns: dict[str, list[tuple[str, list[Estimates]]]] = {}
    for same in zip(*(workflow.groups for workflow in evaluation.workflows), strict=True):
        name = f"{same[0].value} ({counted(same[0].pages, 'page')})"
        columns.setdefault(same[0].column, []).append((name, [group.measures for group in same]))
    for column, rows in columns.items():
        charts = (
            bar_chart(full_label(name, settings), [(v, [m[name] for m in ms]) for v, ms in rows], series, top)
            for name, top in ((f"{settings.headline}.cer", None), (f"{NORMALISED}.bag_count_success", 1))
        )
        yield from (tag("h3", f"By {column}"), tag("div.charts", *charts))
        names = wording.key_measures(evaluation)
        figures: Rows = (
            [f"{value}, {workflow}" if len(series) > 1 else value, *(_figure(found.get(n)) for n in names)]
            for value, measures in rows
            for workflow, found in zip(series, measures, strict=True)
        )
        header = [column, *(full_label(name, settings) for name in names)]
        yield tag("details", tag("summary", "As a table"), table(header, figures))


def page_length(evaluation: Evaluation) -> Iterator[Element]:
    if len(evaluation.workflows[0].pages) < 2:
        return
    plots = []
    for family, rate in (("words", "word_accuracy"), ("bag", "bag_count_success")):
        series = {
            workflow.name: [
                (page.edits(NORMALISED, "words").length, page.rate(NORMALISED, family, rate) or 0)
                for page in workflow.pages
            ]
            for workflow in evaluation.workflows
        }
        title = full_label(f"{NORMALISED}.{rate}", evaluation.settings)
        plots.append(scatter_plot(title, "Words on the page", series))
    yield tag("div.charts", *plots)
    yield tag(
        "p.note",
        "Where word accuracy falls with length and Bag of Words does not, reading order is at fault.",
    )


def confusions(evaluation: Evaluation) -> Iterator[Element]:
    tables = []
    for workflow in evaluation.workflows:
        for variant in VARIANTS:
            rows: Rows = [
                [
                    tag("span.ink", wording.visible(truth)),
                    tag("span.ink", wording.visible(found)),
                    f"{times:,}",
                ]
                for (truth, found), times in workflow.confusions[variant].most_common(_CONFUSIONS)
            ]
            if rows:
                caption = tag("figcaption", f"{workflow.name}, {variant}")
                tables.append(tag("figure", caption, table(["Truth", "Read as", "Times"], rows)))
    if tables:
        yield tag("div.charts.narrow", *tables)


def unscored(evaluation: Evaluation) -> Iterator[Element]:
    lists = {"Unreadable": [str(failure.error) for failure in evaluation.failures]}
    for workflow in evaluation.workflows:
        lists[f"No result in {workflow.name}"] = workflow.missing
        lists[f"No ground truth for {workflow.name}"] = list(map(str, workflow.unpaired))
    for title, entries in lists.items():
        if entries:
            listed = tag("ul", *(tag("li", entry) for entry in entries))
            yield tag("details", tag("summary", f"{title} ({len(entries):,})"), listed)


def _figure(estimate: Estimate | None, sign: str = "") -> Element:
    estimate = estimate or _NO_ESTIMATE
    return tag(
        "span.figure", tag("span", percent(estimate.value, sign)), tag("small", interval(estimate, sign))
    )


def _by_variant(evaluation: Evaluation, rates: Iterable[str]) -> Element:
    columns = [(workflow, variant) for workflow in evaluation.workflows for variant in VARIANTS]
    several = len(evaluation.workflows) > 1
    header = [
        f"{workflow.name}, {variant}" if several else variant.capitalize() for workflow, variant in columns
    ]
    rows = (
        [label(name, evaluation.settings)]
        + [
            _figure(workflow.measures.get(f"{variant}.{name.partition('.')[2]}"))
            for workflow, variant in columns
        ]
        for name in present(evaluation, [f"raw.{rate}" for rate in rates])
    )
    return table(["Measure", *header], rows)


def _bars(evaluation: Evaluation, title: str, names: Sequence[str], top: float | None = 1) -> Element:
    workflows = evaluation.workflows
    rows = [
        (
            label(name, evaluation.settings),
            [workflow.measures.get(name, _NO_ESTIMATE) for workflow in workflows],
        )
        for name in names
    ]
    return bar_chart(title, rows, [workflow.name for workflow in workflows], top)


def _success_by_error(evaluation: Evaluation, workflow: Workflow) -> Iterator[Element]:
    from reglet.evaluation.layout import EQUAL_WEIGHTS, ErrorType, Level, score_layout

    if workflow.layout is None or not workflow.layout.levels:
        return
    views = [(scenario.title, scenario, Level.REGION) for scenario in evaluation.settings.scenarios]
    views += [(f"{level.capitalize()}s, all weights 1", EQUAL_WEIGHTS, level) for level in Level]
    rows: Rows = [
        [
            title,
            tag("strong", percent(scores.score)),
            percent(scores.found),
            *(percent(scores.area.by_error.get(error)) for error in ErrorType),
            percent(scores.reading_order),
        ]
        for title, profile, level in views
        if (scores := score_layout(workflow.layout, profile, level))
    ]
    errors = [LAYOUT_ERROR_LABELS[error] for error in ErrorType]
    weighting = {bool(counts.foreground_pages) for counts in workflow.layout.levels.values()}
    yield tag("h3", f"{workflow.name}: success by type of error")
    yield table(["Weights", "Score", "Found", *errors, "Reading order"], rows)
    measured = (
        "ink on pages with a scan, and in area on others" if True in weighting else "area, without scans"
    )
    yield tag(
        "p.note", f"Errors are measured in {measured}. A score is never above the share that was found."
    )
