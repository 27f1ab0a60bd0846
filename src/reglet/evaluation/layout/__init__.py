"""Layout and reading order against ground truth, as PRImA and Europeana Newspapers measure them.

`evaluate_layout` gives a page's counts, which are free of weights and add up over pages.
`score_layout` weighs them by a profile. For intervals, `weighted_totals` is a short vector that
`score_totals` scores quickly.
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
