"""Layout and reading order against ground truth, as PRImA and Europeana Newspapers measure them.

One page::

    page = evaluate_layout(truth, result, grey)   # grey: the scan from load_grey, or None to weigh by area
    page.counts    # LayoutCounts: small, picklable, free of weights
    page.shapes    # ErrorShape(level, error, allowable, polygon, truth_ids, result_ids) on a grid of
                   # page.width x page.height; regions only, unless shape_levels says otherwise (() for none)
    page.notices   # what was rescaled, left out or not scored

For a missing result pass an empty ``Page``: everything is then missed and the score is 0. A level is absent
from ``counts.levels`` if the truth lacks it, or if the result has text but no outlines for it (see
``counts.unscored_pages``). Pages past the stated limits raise `InputError`, without a file name.

Any number of pages::

    counts = LayoutCounts.pool(page.counts for page in pages)   # or a + b
    error_rates(counts, Level.LINE)    # {ErrorType: ErrorRate(count, allowable_count, amount, ..., rate)}
    for profile in load_profiles():    # the five SCENARIOS, or load_profiles(["phrase-search", "my.toml"])
        scores = score_layout(counts, profile)   # None if the level was not scored
        scores.score             # the figure to show; None if the profile cares for nothing on these pages
        scores.area.by_error     # success for each ErrorType, to show beside it
        scores.reading_order     # None where there is no order to judge
    layout_json(counts, profiles)      # all of the above, for json.dumps

Show `WEIGHTS_NOTE` with scenario scores. `scenario_path` locates a shipped profile for users to copy.

For intervals, ``weighted_totals(page.counts, profile)`` is a short vector that adds up over pages, and
``score_totals(vector_sum, profile).score`` scores any resample in microseconds.
"""

from reglet.evaluation.layout.counts import ErrorType, LayoutCounts, Level
from reglet.evaluation.layout.evaluate import LayoutResult, evaluate_layout
from reglet.evaluation.layout.profiles import (
    EQUAL_WEIGHTS,
    SCENARIOS,
    WEIGHTS_NOTE,
    Profile,
    load_profile,
    load_profiles,
    scenario_path,
)
from reglet.evaluation.layout.scores import (
    ErrorRate,
    Scores,
    Success,
    error_rates,
    layout_json,
    score_layout,
    score_totals,
    weighted_totals,
)
from reglet.evaluation.layout.shapes import ErrorShape

__all__ = [
    "EQUAL_WEIGHTS",
    "SCENARIOS",
    "WEIGHTS_NOTE",
    "ErrorRate",
    "ErrorShape",
    "ErrorType",
    "LayoutCounts",
    "LayoutResult",
    "Level",
    "Profile",
    "Scores",
    "Success",
    "error_rates",
    "evaluate_layout",
    "layout_json",
    "load_profile",
    "load_profiles",
    "scenario_path",
    "score_layout",
    "score_totals",
    "weighted_totals",
]
