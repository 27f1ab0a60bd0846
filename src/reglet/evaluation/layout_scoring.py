"""The layout package's counts, in the form in which collections are pooled."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reglet.errors import InputError
from reglet.evaluation import layout
from reglet.evaluation.counts import Counts, Rates
from reglet.evaluation.layout import LayoutCounts, Level
from reglet.evaluation.results import Family, PageScore, Workflow
from reglet.formats.scan_fit import as_described
from reglet.imaging.decode import read_scan
from reglet.page import Page


@dataclass
class _Weighted(Counts):
    totals: NDArray[np.float64]
    profile: layout.Profile
    level: Level

    def __add__(self, other: Self) -> Self:
        return type(self)(self.totals + other.totals, self.profile, self.level)

    def rates(self) -> Rates:
        scores = layout.score_totals(self.totals, self.profile, self.level)
        if self.level is Level.REGION and self.profile == layout.EQUAL_WEIGHTS:
            return {"score": scores.score, "reading_order": scores.reading_order}
        return {"score": scores.score}


@dataclass
class _ErrorAmounts(Counts):
    amounts: dict[str, float]
    whole: float

    def __add__(self, other: Self) -> Self:
        amounts = {error: amount + other.amounts[error] for error, amount in self.amounts.items()}
        return replace(self, amounts=amounts, whole=self.whole + other.whole)

    def rates(self) -> Rates:
        return {error: amount / self.whole if self.whole else None for error, amount in self.amounts.items()}


def load_scan(score: PageScore, truth: Page) -> tuple[NDArray[np.uint8] | None, list[str]]:
    """The page's scan if it has a readable one, and a notice if it has an unreadable one."""
    try:
        return (as_described(read_scan(score.scan), truth).grey if score.scan else None), []
    except InputError as error:
        return None, [f"Layout was measured by area. {error}"]


def layout_families(counts: LayoutCounts, scenarios: Iterable[layout.Profile]) -> dict[Family, Counts]:
    families: dict[Family, Counts] = {}
    for level, found in counts.levels.items():
        profiles = {f"scenario.{scenario.name}": scenario for scenario in scenarios if level is Level.REGION}
        for scope, profile in {**profiles, f"layout.{level}": layout.EQUAL_WEIGHTS}.items():
            totals = layout.weighted_totals(counts, profile, level)
            families[Family(scope, level.value)] = _Weighted(totals, profile, level)
        amounts = {error.value: rate.amount for error, rate in layout.error_rates(counts, level).items()}
        whole = sum(tally.amount for tally in found.truth.values())
        families[Family(f"layout.{level}", "errors")] = _ErrorAmounts(amounts, whole)
    return families


def pool_layout(workflow: Workflow, scenarios: Collection[layout.Profile]) -> list[str]:
    """Add the layout figures to the workflow and its pages. Returns what readers must know of them."""
    pages = [(page, page.layout) for page in workflow.pages if page.layout]
    workflow.layout = pooled = LayoutCounts.pool(counts for _, counts in pages)
    notices = []
    for level, unscored in pooled.unscored_pages.items():
        if level in pooled.levels and pooled.levels[level].result_elements:
            notices.append(f"{level.capitalize()} layout leaves out {unscored} result(s) without outlines.")
            continue
        # Empty and missing results alone would score 0 for a workflow that never gives this level.
        for counts in (pooled, *(counts for _, counts in pages)):
            counts.levels.pop(level, None)
    if not pooled.levels:
        notices.append("Layout was not scored: that needs outlines in both the ground truth and the result.")
    for page, counts in pages:
        page.counts |= layout_families(counts, scenarios)
    return notices
