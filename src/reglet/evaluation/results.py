"""What an evaluation finds. Figures are keyed by names such as "raw.cer" and "layout.line.merge"."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reglet.errors import RegletError
from reglet.evaluation.counts import Counts, Distance, EditCounts, Rates
from reglet.evaluation.settings import Settings

if TYPE_CHECKING:
    from reglet.evaluation.layout import LayoutCounts


class Family(NamedTuple):
    """Names one set of counts. The figures that follow from it are called "SCOPE.RATE"."""

    scope: str
    name: str


class Estimate(NamedTuple):
    """A figure from pooled counts, with its 95% interval if there are at least two pages."""

    value: float | None
    low: float | None = None
    high: float | None = None
    #: The mean of the pages' own figures, in which a short page weighs as much as a long one.
    page_mean: float | None = None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


Estimates = dict[str, Estimate]
#: How often a true text was read as another, for each variant.
Confusions = dict[str, Counter[tuple[str, str]]]


@dataclass
class PageScore:
    name: str
    truth: Path
    #: None if the workflow has no file for this page, which counts as an empty result.
    result: Path | None
    scan: Path | None
    illegible_zones: int = 0
    #: The share of the truth's text area that is marked illegible.
    illegible_share: float = 0.0
    counts: dict[Family, Counts] = field(default_factory=dict)
    layout: LayoutCounts | None = None
    notices: list[str] = field(default_factory=list)

    def rates(self) -> Rates:
        return {
            f"{family.scope}.{name}": rate
            for family, counts in self.counts.items()
            for name, rate in counts.rates().items()
        }

    def rate(self, scope: str, family: str, name: str) -> float | None:
        return self.counts[Family(scope, family)].rates()[name]

    def edits(self, variant: str, unit: str = "characters") -> EditCounts | Distance:
        counts = self.counts[Family(variant, unit)]
        assert isinstance(counts, EditCounts | Distance)
        return counts


@dataclass
class Group:
    """The pages that share one value in one column of the metadata table."""

    column: str
    value: str
    pages: int
    measures: Estimates


@dataclass
class Workflow:
    """One way of producing text, such as an engine with its settings, scored on every page."""

    name: str
    pages: list[PageScore] = field(default_factory=list)
    counts: dict[Family, Counts] = field(default_factory=dict)
    measures: Estimates = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    confusions: Confusions = field(default_factory=dict)
    layout: LayoutCounts | None = None
    #: The share of pages whose normalised Bag of Words success is above 70%, enough for search.
    searchable: Estimate = field(default_factory=lambda: Estimate(None))
    #: Result files for which there is no ground truth. They are not scored.
    unpaired: list[Path] = field(default_factory=list)

    @property
    def missing(self) -> list[str]:
        return [page.name for page in self.pages if page.result is None]


@dataclass
class Comparison:
    baseline: str
    other: str
    #: The other workflow's figures minus the baseline's, on the pages where both have them.
    differences: Estimates


class Failure(NamedTuple):
    """A page with a file that cannot be read. It is left out of every workflow's figures."""

    name: str
    error: RegletError


@dataclass
class Evaluation:
    settings: Settings
    workflows: list[Workflow]
    comparisons: list[Comparison] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    #: The grouping columns' values, by page name.
    metadata: dict[str, dict[str, str]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    #: Every file that was read. No report is written over one.
    inputs: list[Path] = field(default_factory=list)

    @property
    def cer(self) -> float | None:
        """The first workflow's character error rate: raw, unless a profile was asked for."""
        return self.workflows[0].measures[f"{self.settings.headline}.cer"].value

    @property
    def wer(self) -> float | None:
        """The first workflow's word error rate: raw, unless a profile was asked for."""
        return self.workflows[0].measures[f"{self.settings.headline}.wer"].value

    def worst_first(self) -> list[tuple[PageScore, ...]]:
        """Each page's scores in all workflows, by its highest character error rate in any of them."""

        def badness(scores: tuple[PageScore, ...]) -> float:
            rates = (score.edits(self.settings.headline).error_rate for score in scores)
            return max(inf if rate is None else rate for rate in rates)

        pages = zip(*(workflow.pages for workflow in self.workflows), strict=True)
        return sorted(pages, key=badness, reverse=True)
