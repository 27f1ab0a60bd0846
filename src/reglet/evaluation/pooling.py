"""From the counts of pages to the figures of a collection."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from operator import add
from statistics import fmean
from typing import NamedTuple

from reglet.evaluation.counts import Counts, Rates
from reglet.evaluation.intervals import jackknife, wilson
from reglet.evaluation.measures import bounds
from reglet.evaluation.results import Comparison, Estimate, Estimates, Family, Group, PageScore, Workflow
from reglet.evaluation.settings import NORMALISED
from reglet.formats.names import natural_key

#: Europeana Newspapers' partner libraries found search acceptable above this Bag of Words success.
SEARCHABLE = 0.7


class _Figure(NamedTuple):
    pooled: float | None
    by_page: list[float | None]
    leaving_one_out: list[float | None]


def pool(pages: Sequence[PageScore]) -> tuple[dict[Family, Counts], Estimates]:
    totals, estimates = {}, {}
    for family in dict.fromkeys(chain.from_iterable(page.counts for page in pages)):
        totals[family], figures = _resample([page.counts[family] for page in pages if family in page.counts])
        for name, figure in figures.items():
            estimates[f"{family.scope}.{name}"] = _estimate(figure, *bounds(name))
    return totals, estimates


def compare(baseline: Workflow, other: Workflow) -> Comparison:
    """Leaving out the same page from both sides cancels how hard that page is."""
    differences = {}
    for family in baseline.counts:
        pairs = [
            (first.counts[family], second.counts[family])
            for first, second in zip(baseline.pages, other.pages, strict=True)
            if family in first.counts and family in second.counts
        ]
        if not pairs:
            continue
        (_, before), (_, after) = map(_resample, zip(*pairs, strict=True))
        for name, old in before.items():
            new = after[name]
            change = _Figure(
                _minus(new.pooled, old.pooled),
                list(map(_minus, new.by_page, old.by_page)),
                list(map(_minus, new.leaving_one_out, old.leaving_one_out)),
            )
            lowest, highest = bounds(name)
            differences[f"{family.scope}.{name}"] = _estimate(change, lowest - highest, highest - lowest)
    return Comparison(baseline.name, other.name, differences)


def group(pages: Sequence[PageScore], metadata: Mapping[str, Mapping[str, str]]) -> list[Group]:
    columns: dict[str, dict[str, list[PageScore]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for column, value in metadata.get(page.name, {}).items():
            columns[column][value].append(page)
    return [
        Group(column, value, len(members[value]), pool(members[value])[1])
        for column, members in columns.items()
        for value in sorted(members, key=lambda value: natural_key(value.casefold()))
    ]


def searchable_share(pages: Sequence[PageScore]) -> Estimate:
    rates = [page.rate(NORMALISED, "bag", "bag_count_success") or 0 for page in pages]
    good = sum(rate > SEARCHABLE for rate in rates)
    return Estimate(good / len(pages), *wilson(good, len(pages)))


def _resample(pages: Sequence[Counts]) -> tuple[Counts, dict[str, _Figure]]:
    # Sums from both ends, since subtracting a page from the total would leave rounding errors for zeros.
    up_to = list(accumulate(pages, add))
    without: list[Rates] = []
    if len(pages) > 1:
        onwards = list(accumulate(reversed(pages), add))[::-1]
        without = [counts.rates() for counts in (onwards[1], *map(add, up_to, onwards[2:]), up_to[-2])]
    own = [page.rates() for page in pages]
    return up_to[-1], {
        name: _Figure(value, [rates[name] for rates in own], [rates[name] for rates in without])
        for name, value in up_to[-1].rates().items()
    }


def _estimate(figure: _Figure, lowest: float, highest: float) -> Estimate:
    if figure.pooled is None:
        return Estimate(None)
    own = [value for value in figure.by_page if value is not None]
    page_mean = fmean(own) if own else None
    known = [value for value in figure.leaving_one_out if value is not None]
    # A figure that vanishes with one page rests on that page alone.
    interval = jackknife(figure.pooled, known) if len(known) == len(figure.leaving_one_out) else None
    if interval is None:
        return Estimate(figure.pooled, page_mean=page_mean)
    return Estimate(figure.pooled, *interval.clipped(lowest, highest), page_mean)


def _minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
