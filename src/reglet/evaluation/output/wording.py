"""Labels, numbers and warnings, worded once for the terminal and the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import regex

from reglet.evaluation.intervals import ENOUGH_PAGES
from reglet.evaluation.measures import LAYOUT_ERROR_LABELS, TEXT_LABELS, lower_is_better
from reglet.evaluation.results import Estimate, Evaluation
from reglet.evaluation.settings import NORMALISED, VARIANTS, Settings
from reglet.text.wording import counted, some_of

NO_FIGURE = "–"
_GLYPHLESS = regex.compile(r"[\p{C}\p{Z}]")
_LAYOUT_LABELS = {"score": "Score, all weights 1", "reading_order": "Reading order", **LAYOUT_ERROR_LABELS}


def percent(value: float | None, sign: str = "") -> str:
    return NO_FIGURE if value is None else f"{100 * value:{sign}z.2f}"


def interval(estimate: Estimate, sign: str = "") -> str:
    return "" if estimate.low is None else f"{percent(estimate.low, sign)} to {percent(estimate.high, sign)}"


def verdict(measure: str, difference: Estimate) -> str:
    if difference.low is None:
        return ""
    if not difference.excludes_zero:
        return "no clear difference"
    return "better" if (difference.low < 0) == lower_is_better(measure) else "worse"


def label(measure: str, settings: Settings) -> str:
    scope, _, rest = measure.partition(".")
    subject, _, rate = rest.rpartition(".")
    if scope == "scenario":
        return next(scenario.title for scenario in settings.scenarios if scenario.name == subject)
    if scope == "layout":
        return _LAYOUT_LABELS[rate]
    return f"BnF {rate.upper()}, {subject}" if subject else TEXT_LABELS[rate]


def full_label(measure: str, settings: Settings) -> str:
    """A label that can stand among those of other variants and levels."""
    scope, subject, *_ = measure.split(".")
    detail = {"scenario": "layout", "layout": f"{subject}s"}.get(scope, scope)
    return f"{label(measure, settings)} ({detail})"


def key_measures(evaluation: Evaluation) -> list[str]:
    """The figures by which workflows and groups are compared at a glance."""
    headline = evaluation.settings.headline
    wanted = [f"{variant}.{rate}" for rate in ("cer", "wer") for variant in VARIANTS]
    wanted += [f"{headline}.flexible_accuracy", f"{NORMALISED}.bag_count_success"]
    wanted += [f"scenario.{scenario.name}.score" for scenario in evaluation.settings.scenarios]
    return present(evaluation, wanted)


def present(evaluation: Evaluation, measures: Sequence[str]) -> list[str]:
    return [name for name in measures if any(name in workflow.measures for workflow in evaluation.workflows)]


def overview(evaluation: Evaluation) -> str:
    pages, headline = evaluation.workflows[0].pages, evaluation.settings.headline
    characters, words = (
        sum(page.edits(headline, unit).length for page in pages) for unit in ("characters", "words")
    )
    size = f"{counted(len(pages), 'page')}, {counted(characters, 'character')}, {counted(words, 'word')}."
    profile = evaluation.settings.profiles.get(NORMALISED)
    return f"{size} Normalised with the profile '{profile.name}'." if profile else size


def warnings(evaluation: Evaluation) -> Iterator[str]:
    """What a reader must know before trusting the figures."""
    if failures := evaluation.failures:
        left_out = some_of([failure.name for failure in failures])
        yield f"{counted(len(failures), 'page')} could not be read and count in no figure: {left_out}."
    for workflow in evaluation.workflows:
        if missing := workflow.missing:
            pages = counted(len(missing), "page")
            yield f"{workflow.name}: no result for {pages}, counted as missed text: {some_of(missing)}."
        if unpaired := [path.name for path in workflow.unpaired]:
            files = counted(len(unpaired), "file")
            yield f"{workflow.name}: no ground truth for {files}, not scored: {some_of(unpaired)}."
    pages_scored = evaluation.workflows[0].pages
    if marked := [page.name for page in pages_scored if page.illegible_zones]:
        pages = counted(len(marked), "page")
        effect = ", for which the BnF e-book rates are 0" if evaluation.settings.uses else ""
        yield f"Illegible zones on {pages}{effect}: {some_of(marked)}."
    if not any(page.edits(evaluation.settings.headline).length for page in pages_scored):
        yield "The ground truth holds no text."
    yield from evaluation.notices
    for workflow in evaluation.workflows:
        for notice, times in Counter(
            chain(*(dict.fromkeys(page.notices) for page in workflow.pages))
        ).items():
            if times > max(1, len(pages_scored) / 2):
                yield f"{workflow.name}, on {times:,} pages: {notice}"


def interval_note(evaluation: Evaluation) -> str:
    pages = len(evaluation.workflows[0].pages)
    if pages == 1:
        return "Figures are per cent."
    rough = f", rough with fewer than {ENOUGH_PAGES} pages" if pages < ENOUGH_PAGES else ""
    return f"Figures are per cent, with 95% intervals{rough}."


def visible(characters: str) -> str:
    """One side of a confusion, with signs for what has no ink."""
    shown = characters.replace(" ", "␣").replace("\n", "↵")
    return _GLYPHLESS.sub(lambda found: f"<{ord(found[0]):04X}>", shown) or "∅"


def weights_note() -> str:
    from reglet.evaluation.layout import WEIGHTS_NOTE

    return WEIGHTS_NOTE
