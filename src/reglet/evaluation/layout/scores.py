"""Success rates from counts and a profile, by the formulas of PRImA's layout evaluation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from reglet.evaluation.layout.counts import ErrorType, LayoutCounts, Level, LevelCounts, Tally, record
from reglet.evaluation.layout.profiles import EQUAL_WEIGHTS, WEIGHTS_NOTE, Profile, load_profiles
from reglet.evaluation.layout.runs import Floats

#: Half the largest penalty for one pair of regions.
_ORDER_HALF_POINT = 20


class _Sums(NamedTuple):
    truth_amount: float
    truth_count: float
    page_amount: float
    order_penalty: float
    order_regions: float
    wanted_amount: float
    found_amount: float


@dataclass(frozen=True, slots=True)
class ErrorRate:
    """One type of error, unweighted."""

    count: float
    allowable_count: float
    amount: float
    allowable_amount: float
    #: The amount over that of the whole truth. It can exceed 1.
    rate: float | None


@dataclass(frozen=True, slots=True)
class Success:
    """Success from 0 to 1 for each type of error, and PRImA's two means of them with the reading order."""

    by_error: dict[ErrorType, float]
    arithmetic: float
    harmonic: float


@dataclass(frozen=True, slots=True)
class Scores:
    #: The figure to show: `area.arithmetic`, but at most `found`. None if the profile cares for nothing here.
    score: float | None
    #: The share of the truth, weighted by region type, under result elements of the right kind.
    found: float | None
    #: None where there is no order to judge.
    reading_order: float | None
    area: Success
    count: Success


def error_rates(counts: LayoutCounts, level: Level = Level.REGION) -> dict[ErrorType, ErrorRate]:
    """Every type of error that applies to the level, or nothing if the level was not scored."""
    if level not in counts.levels:
        return {}
    tallies: dict[tuple[ErrorType, bool], Tally] = {}
    for error, tally in counts.levels[level].errors.items():
        record(tallies, (error.error, error.allowable), tally.count, tally.amount)
    whole = sum(tally.amount for tally in counts.levels[level].truth.values())
    rates = {}
    for error_type in _error_types(level):
        allowable, others = (tallies.get((error_type, flag), Tally()) for flag in (True, False))
        amount = allowable.amount + others.amount
        # Merges are counted in fractions that add up to whole numbers.
        count, allowable_count = round(allowable.count + others.count, 6), round(allowable.count, 6)
        rate = amount / whole if whole else None
        rates[error_type] = ErrorRate(count, allowable_count, amount, allowable.amount, rate)
    return rates


def score_layout(
    counts: LayoutCounts, profile: Profile = EQUAL_WEIGHTS, level: Level = Level.REGION
) -> Scores | None:
    if level not in counts.levels:
        return None
    return score_totals(weighted_totals(counts, profile, level), profile, level)


def weighted_totals(counts: LayoutCounts, profile: Profile, level: Level = Level.REGION) -> Floats:
    """A short vector that adds up over pages, for resampling. It is all zeros for an unscored level."""
    page = counts.levels.get(level, LevelCounts())
    amounts, numbers = dict.fromkeys(ErrorType, 0.0), dict.fromkeys(ErrorType, 0.0)
    for error, tally in page.errors.items():
        weight = profile.weight(error)
        amounts[error.error] += weight * tally.amount
        numbers[error.error] += weight * tally.count
    sums = _Sums(
        sum(tally.amount for tally in page.truth.values()),
        sum(tally.count for tally in page.truth.values()),
        page.page_amount,
        page.order_penalty,
        page.order_regions,
        sum(profile.region_weight(type_) * tally.amount for type_, tally in page.truth.items()),
        sum(profile.region_weight(type_) * tally.amount for type_, tally in page.found.items()),
    )
    return np.array([*amounts.values(), *numbers.values(), *sums], np.float64)


def score_totals(totals: Floats, profile: Profile, level: Level = Level.REGION) -> Scores:
    """Score a sum of `weighted_totals`."""
    values, types = totals.tolist(), len(ErrorType)
    amounts = dict(zip(ErrorType, values[:types], strict=True))
    numbers = dict(zip(ErrorType, values[types : 2 * types], strict=True))
    sums = _Sums(*values[2 * types :])
    area_halves = dict.fromkeys(ErrorType, sums.truth_amount / 2)
    area_halves[ErrorType.MERGE] = sums.truth_amount / 4
    area_halves[ErrorType.FALSE_DETECTION] = sums.page_amount / 10
    count_halves = dict.fromkeys(ErrorType, sums.truth_count / 2)
    count_halves[ErrorType.SPLIT] = sums.truth_count

    order = _success(sums.order_penalty, _ORDER_HALF_POINT * sums.order_regions)
    order_weight = profile.reading_order if level is Level.REGION else 0
    area, count = (
        _combine({e: _success(errors[e], halves[e]) for e in _error_types(level)}, order, order_weight)
        for errors, halves in ((amounts, area_halves), (numbers, count_halves))
    )
    # The mean alone gives 0.81 to an empty result.
    found = sums.found_amount / sums.wanted_amount if sums.wanted_amount else None
    score: float | None
    if found is not None:
        score = min(area.arithmetic, found)
    else:
        score = area.arithmetic if any(amounts.values()) else None
    return Scores(score, found, order if sums.order_regions else None, area, count)


def layout_json(counts: LayoutCounts, profiles: Iterable[Profile] | None = None) -> dict[str, Any]:
    """Error rates and scores of every level, under the five shipped scenarios unless others are given."""
    chosen = load_profiles() if profiles is None else list(profiles)
    levels = {level.value: _level_json(counts, level, chosen) for level in Level if level in counts.levels}
    unscored = {level.value: pages for level, pages in counts.unscored_pages.items()}
    return {"weights": WEIGHTS_NOTE, "levels": levels, "unscored_pages": unscored}


def _level_json(counts: LayoutCounts, level: Level, profiles: Sequence[Profile]) -> dict[str, Any]:
    def scores(profile: Profile) -> dict[str, Any]:
        return asdict(score_totals(weighted_totals(counts, profile, level), profile, level))

    page = counts.levels[level]
    return {
        "pages": page.pages,
        "weighting": {0: "area", page.pages: "foreground"}.get(page.foreground_pages, "mixed"),
        "truth_elements": round(sum(tally.count for tally in page.truth.values())),
        "result_elements": page.result_elements,
        "errors": {error.value: asdict(rate) for error, rate in error_rates(counts, level).items()},
        "equal_weights": scores(EQUAL_WEIGHTS),
        "scenarios": {profile.name: {"title": profile.title, **scores(profile)} for profile in profiles},
    }


def _error_types(level: Level) -> list[ErrorType]:
    return [e for e in ErrorType if level is Level.REGION or e is not ErrorType.MISCLASSIFICATION]


def _success(error: float, half_point: float) -> float:
    return 1 / (1 + error / max(1, half_point))


def _combine(rates: dict[ErrorType, float], order: float, order_weight: float) -> Success:
    weighted = [((5 * (1 - rate) + 1) / 6, rate) for rate in rates.values()] + [(order_weight, order)]
    total = sum(weight for weight, _ in weighted)
    arithmetic = sum(weight * rate for weight, rate in weighted) / total
    return Success(rates, arithmetic, total / sum(weight / rate for weight, rate in weighted))
