import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from reglet.errors import InputError, UsageError
from reglet.evaluation.layout import (
    SCENARIOS,
    LayoutCounts,
    Level,
    evaluate_layout,
    layout_json,
    load_profile,
    load_profiles,
    score_layout,
    score_totals,
    weighted_totals,
)
from reglet.evaluation.layout.runs import Canvas
from reglet.page import Box, Line, Page, Region, RegionKind

from .pages import box, column, errors, line, page

LINES = [line("l", 0, 0, 500, 40, words=[(0, 200), (250, 500)])]
TRUTH = page(box("t", 0, 0, 500, 500, lines=LINES), box("p", 600, 0, 620, 20, kind=RegionKind.PICTURE))


def codes(outcome):
    return [notice.code for notice in outcome.notices]


@pytest.mark.parametrize("profile", load_profiles(), ids=SCENARIOS)
@pytest.mark.parametrize(
    "result",
    [
        Page("missing", 0, 0),
        page(box("speck", 0, 0, 2, 2)),
        page(box("off the page", 2000, 0, 2500, 500)),
        page(box("all", 0, 0, 1000, 1000, kind=RegionKind.OTHER)),
    ],
)
def test_an_empty_or_useless_result_scores_nothing(result, profile):
    assert score_layout(evaluate_layout(TRUTH, result).counts, profile).score < 0.001


def test_a_missing_result_misses_every_level():
    counts = evaluate_layout(TRUTH, Page("missing", 0, 0)).counts
    assert [score_layout(counts, level=level).score for level in Level] == [0, 0, 0]


def test_missing_the_only_small_picture_fails_image_retrieval_alone():
    counts = evaluate_layout(TRUTH, page(TRUTH.regions[0])).counts
    assert [round(score_layout(counts, profile).score, 2) for profile in load_profiles()] == [1, 1, 1, 1, 0]


def test_a_scenario_with_nothing_to_look_for_has_no_score():
    counts = evaluate_layout(page(*column("AB")), page()).counts
    assert score_layout(counts, load_profile("image-retrieval")).score is None


def test_regions_on_a_blank_page_are_false():
    assert errors(page(), page(*column("A"))) == {"false_detection": (1, 0, 9000)}
    assert score_layout(evaluate_layout(page(), page()).counts).score is None


def test_text_without_coordinates_is_not_scored():
    plain = Page("plain", 0, 0, regions=[Region("r", (), lines=[Line("l", (), "some text")])])
    outcome = evaluate_layout(TRUTH, plain)
    assert outcome.counts == LayoutCounts({}, dict.fromkeys(Level, 1))
    assert codes(outcome) == ["layout-level-missing"] * 3
    assert evaluate_layout(plain, TRUTH).counts == evaluate_layout(plain, plain).counts == LayoutCounts()


def test_a_level_that_one_side_lacks_is_not_scored():
    no_words = page(box("t", 0, 0, 500, 500, lines=[line("l", 0, 0, 500, 40)]))
    for truth, result, unscored in (TRUTH, no_words, {Level.WORD: 1}), (no_words, TRUTH, {}):
        counts = evaluate_layout(truth, result).counts
        assert (list(counts.levels), counts.unscored_pages) == ([Level.REGION, Level.LINE], unscored)


def test_a_region_without_an_outline_takes_that_of_its_lines():
    assert errors(page(box("t", 0, 0, 500, 40)), page(Region("r", (), lines=LINES))) == {}


def test_degenerate_outlines_are_named_and_the_rest_is_scored():
    odd = Region("dot", ((5, 5),)), Region("dash", ((0, 5), (90, 5))), box("away", -50, -50, -10, -10)
    bow_tie = Region("bow", ((0, 0), (100, 100), (100, 0), (0, 100)))
    truth = page(*odd, bow_tie, box("edge", 990, 990, 10**30, 1500))
    assert errors(truth, page()) == {"miss": (2, 0, 5000 + 100)}
    (notice,) = evaluate_layout(truth, page()).notices
    assert "3 region(s) of the truth" in notice.message
    assert "dot, dash, away" in notice.message


def test_proportional_sizes_are_brought_to_the_grid_of_the_scan():
    truth, result = page(box("a", 0, 0, 400, 400)), page(box("x", 0, 0, 800, 400), size=(2000, 2000))
    assert errors(truth, result) == {"partial_miss": (1, 0, 400 * 200)}
    grey = np.full((500, 500), 255, np.uint8)
    grey[90:110, :10] = 0
    outcome = evaluate_layout(truth, result, grey)
    assert errors(truth, result, grey) == {"partial_miss": (1, 0, 100)}
    assert (outcome.width, codes(outcome)) == (500, ["layout-rescaled"])
    assert Box.around(outcome.shapes[0].polygon) == (0, 100, 200, 200)


@pytest.mark.parametrize(
    ("size", "grey", "code"),
    [
        ((1000, 1500), None, "layout-size-mismatch"),
        ((1000, 1000), np.zeros((700, 1000), np.uint8), "layout-scan-mismatch"),
        ((1000, 1000), np.full((1000, 1000), 255, np.uint8), "layout-no-ink"),
    ],
)
def test_what_does_not_fit_is_reported(size, grey, code):
    truth, result = page(*column("AB")), page(*column("A"), size=size)
    assert codes(evaluate_layout(truth, result, grey)) == [code]
    assert errors(truth, result, grey) == {"miss": (1, 0, 9000)}


@pytest.mark.parametrize("size", [(0, 0), (1000, 1000)])
def test_a_page_size_may_be_absent(size):
    assert errors(page(*column("AB"), size=(0, 0)), page(*column("A"), size=size)) == {"miss": (1, 0, 9000)}


def test_physical_units_are_related_by_the_page_size():
    physical = replace(page(box("A", 0, 0, 400, 360), size=(4000, 4000)), unit="inch1200")
    assert errors(page(*column("AB")), physical) == {"miss": (1, 0, 9000)}
    assert errors(physical, page(*column("AB"))) == {"false_detection": (1, 0, 9000)}
    outcome = evaluate_layout(page(*column("AB")), replace(physical, width=0, height=0))
    assert (outcome.counts.levels, codes(outcome)) == ({}, ["layout-level-missing"])


@pytest.mark.parametrize(
    ("result", "code"),
    [
        (page(box("x", 500, 0, 600, 90, role="paragraph")), "layout-no-overlap"),
        (page(*column("AB")), "layout-no-subtypes"),
        (page(*column("AB", role="paragraph"), order=""), "layout-no-order"),
    ],
)
def test_a_cause_of_low_scores_is_named(result, code):
    assert codes(evaluate_layout(page(*column("AB", role="paragraph")), result)) == [code]


def test_a_heap_of_repeated_outlines_is_refused():
    heap = page(*(box(str(number), 0, 0, 9, 1) for number in range(710)))
    with pytest.raises(InputError, match="504,100 overlaps"):
        evaluate_layout(heap, heap)


def test_a_colour_array_is_refused():
    with pytest.raises(UsageError, match="load_grey"):
        evaluate_layout(TRUTH, TRUTH, np.zeros((9, 9, 3), np.uint8))


def test_shapes_show_each_error_where_it_is():
    truth = page(*column("ABCDE"))
    result = page(
        box("ab", 0, 0, 100, 190),
        box("c", 20, 220, 80, 260, kind=RegionKind.PICTURE),
        box("d1", 0, 300, 50, 390),
        box("d2", 50, 300, 100, 390),
        box("x", 900, 900, 1200, 950),
    )
    shapes = {shape.error: shape for shape in evaluate_layout(truth, result).shapes}
    assert {
        e: (Box.around(s.polygon), s.allowable, s.truth_ids, s.result_ids) for e, s in shapes.items()
    } == {
        "merge": ((0, 0, 100, 190), True, ("A", "B"), ("ab",)),
        "misclassification": ((20, 220, 80, 260), False, ("C",), ("c",)),
        "partial_miss": ((0, 200, 100, 290), False, ("C",), ("c",)),
        "split": ((0, 300, 100, 390), False, ("D",), ("d1", "d2")),
        "miss": ((0, 400, 100, 490), False, ("E",), ()),
        "false_detection": ((900, 900, 1000, 950), False, (), ("x",)),
    }
    canvas, ring = Canvas(1000, 1000), shapes["partial_miss"].polygon
    assert canvas.measure(canvas.rasterise(np.array(ring, float), [len(ring)]), 1) == 9000 - 60 * 40


def test_shapes_of_other_levels_come_on_request():
    assert not evaluate_layout(TRUTH, page(), shape_levels=()).shapes
    shapes = evaluate_layout(TRUTH, page(), shape_levels=[Level.WORD]).shapes
    assert [shape.truth_ids for shape in shapes] == [("lw0",), ("lw1",)]


def test_pages_pool_alike_as_counts_and_as_totals():
    results = TRUTH, page(), page(box("x", 0, 0, 700, 300, lines=LINES))
    outcomes = [pickle.loads(pickle.dumps(evaluate_layout(TRUTH, result))) for result in results]
    pooled = LayoutCounts.pool(outcome.counts for outcome in outcomes)
    assert outcomes[0].counts == evaluate_layout(TRUTH, TRUTH).counts
    assert score_layout(outcomes[0].counts + outcomes[1].counts).score == 0.5
    for profile in load_profiles():
        totals = sum(weighted_totals(outcome.counts, profile) for outcome in outcomes)
        assert score_totals(totals, profile).score == pytest.approx(score_layout(pooled, profile).score)


def test_json_has_rates_beside_scores_and_says_whose_weights():
    counts = (
        evaluate_layout(TRUTH, page()).counts
        + evaluate_layout(TRUTH, TRUTH, np.eye(1000, dtype=np.uint8)).counts
    )
    document = json.loads(json.dumps(layout_json(counts), allow_nan=False))
    regions = document["levels"]["region"]
    assert "Reglet's own" in document["weights"]
    assert (regions["pages"], regions["weighting"], regions["truth_elements"]) == (2, "mixed", 4)
    assert regions["errors"]["miss"]["count"] == 2
    assert tuple(regions["scenarios"]) == SCENARIOS
    assert regions["scenarios"]["keyword-search"]["area"]["by_error"]["miss"] == pytest.approx(
        1 / 3, abs=0.01
    )
