from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.evaluation.layout import ErrorType, Level, evaluate_layout, score_layout
from reglet.evaluation.layout.counts import ErrorClass, RegionType
from reglet.page import OrderGroup, Region, RegionKind

from .pages import box, column, errors, line, page

PICTURE = RegionKind.PICTURE
ALL = page(box("x", 0, 0, 1000, 1000))
outlines = st.lists(st.lists(st.tuples(st.integers(-5, 60), st.integers(-5, 60)), max_size=6), max_size=6)


def inked(*boxes):
    grey = np.full((1000, 1000), 230, np.uint8)
    for left, top, right, bottom in boxes:
        grey[top:bottom, left:right] = 30
    return grey


def test_miss_partial_miss_and_false_detection():
    result = page(box("a", 0, 0, 100, 60), box("x", 500, 500, 510, 510))
    assert errors(page(*column("AB")), result) == {
        "miss": (1, 0, 9000),
        "partial_miss": (1, 0, 3000),
        "false_detection": (1, 0, 100),
    }


def test_one_shared_pixel_is_a_correspondence_and_a_shared_edge_is_not():
    truth = page(box("a", 0, 0, 10, 10))
    assert errors(truth, page(box("x", 9, 9, 20, 20))) == {"partial_miss": (1, 0, 99)}
    assert errors(truth, page(box("x", 10, 0, 20, 10))).keys() == {"miss", "false_detection"}


def test_overlapping_results_cover_a_pixel_once():
    found = errors(page(box("a", 0, 0, 100, 10)), page(box("x", 0, 0, 60, 10), box("y", 30, 0, 90, 10)))
    assert found["partial_miss"] == (1, 0, 100)


@pytest.mark.parametrize(
    ("true", "found", "wrong"),
    [
        ({}, {"kind": PICTURE}, True),
        ({"role": "heading"}, {"role": "paragraph"}, True),
        ({"role": "heading"}, {}, True),
        ({}, {"role": "heading"}, False),
        ({"kind": PICTURE, "subkind": "chart"}, {"kind": PICTURE, "subkind": "image"}, True),
        ({"kind": PICTURE, "subkind": "chart"}, {"kind": PICTURE, "subkind": "chart", "role": "pie"}, False),
        ({"role": "TOC-entry"}, {"role": "toc_entry"}, False),
    ],
)
def test_misclassification(true, found, wrong):
    expected = {"misclassification": (1, 0, 9000)} if wrong else {}
    assert errors(page(*column("A", **true)), page(*column("A", **found))) == expected


@pytest.mark.parametrize(
    ("truth", "allowable"),
    [
        (page(*column("ABCD")), 4),
        (page(*column("ABC"), order=["A", OrderGroup(["B", "C"])]), 3),
        (page(*column("ABC"), order="AB"), 1),
        (page(*column("AB"), order="BA"), 0),
        (page(*column("AB"), order=""), 0),
        (page(*column("AB"), order=OrderGroup(["A", "B"], ordered=False)), 0),
        (page(*column("AB", kind=RegionKind.TABLE)), 0),
        (page(box("A", 0, 0, 100, 100), box("B", 200, 0, 300, 100)), 0),
        (page(box("A", 0, 0, 100, 100), box("B", 100, 80, 300, 200)), 2),
        (page(box("A", 0, 0, 100, 100), box("B", 100, 79, 300, 200)), 0),
    ],
)
def test_allowable_merges(truth, allowable):
    assert errors(truth, ALL)["merge"][:2] == (len(truth.regions), allowable)


@given(st.lists(st.tuples(st.integers(1, 50), st.sampled_from("pq"), st.booleans()), min_size=2, max_size=7))
def test_merge_amounts_are_the_sum_over_ordered_pairs(specs):
    regions = [box(str(n), 0, n, width, n + 1, role=role) for n, (width, role, _) in enumerate(specs)]
    chains = np.cumsum([starts_group for *_, starts_group in specs])
    groups = [OrderGroup([str(n) for n in np.flatnonzero(chains == chain)]) for chain in set(chains)]
    expected = {}
    for a, b in permutations(range(len(specs)), 2):
        types = (RegionType(RegionKind.TEXT, specs[n][1]) for n in (a, b))
        key = ErrorClass(ErrorType.MERGE, *types, bool(chains[a] == chains[b]))
        expected[key] = expected.get(key, 0) + min(specs[a][0], specs[b][0]) / (len(specs) - 1)
    counts = evaluate_layout(page(*regions, order=OrderGroup(groups, ordered=False)), ALL).counts
    tallies = counts.levels[Level.REGION].errors
    assert {e: t.amount for e, t in tallies.items() if e.error == "merge"} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "parts", "allowable"),
    [
        (RegionKind.TEXT, [box("x", 0, 0, 99, 60), box("y", 0, 40, 99, 99)], 2),
        (RegionKind.TEXT, [box("x", 0, 0, 99, 61), box("y", 0, 40, 99, 99)], 0),
        (RegionKind.TEXT, [box("x", 0, 0, 50, 99), box("y", 50, 0, 99, 99)], 0),
        (RegionKind.TEXT, [box("x", 0, 0, 99, 50), box("y", 0, 50, 99, 99, kind=PICTURE)], 0),
        (PICTURE, [box("x", 0, 0, 99, 50, kind=PICTURE), box("y", 0, 50, 99, 99, kind=PICTURE)], 0),
    ],
)
def test_allowable_splits(kind, parts, allowable):
    assert errors(page(box("a", 0, 0, 99, 99, kind=kind)), page(*parts))["split"][:2] == (2, allowable)


def test_ink_is_measured_when_there_is_a_scan():
    truth, grey = page(*column("ABC")), inked((10, 10, 30, 50), (10, 150, 20, 160))
    result = page(box("x", 0, 0, 20, 60), box("blank", 500, 500, 600, 600))
    assert errors(truth, result, grey) == {
        "partial_miss": (1, 0, 400),
        "miss": (1, 0, 100),
        "false_detection": (1, 0, 0),
    }


def test_errors_without_ink_are_dropped():
    result = page(box("x", 5, 5, 50, 110), box("y", 5, 140, 50, 170))
    assert errors(page(*column("AB")), result).keys() == {"merge", "split", "partial_miss"}
    assert errors(page(*column("AB")), result, inked((10, 10, 30, 50), (10, 150, 20, 160))) == {}


def test_a_black_surround_does_not_hide_faint_print():
    grey = inked()
    grey[:, 400:], grey[10:20, 10:20] = 0, 160
    assert errors(page(*column("A")), page(), grey) == {"miss": (1, 0, 100)}


def test_lines_and_words():
    def holding(*lines, role):
        return page(box("r", 0, 0, 400, 200, lines=list(lines), role=role))

    truth = holding(
        line("a", 0, 0, 400, 40, words=[(0, 200), (200, 400)]),
        line("b", 0, 50, 400, 90, words=[(0, 400)]),
        line("c", 0, 100, 400, 140),
        role="heading",
    )
    result = holding(
        line("x", 0, 0, 100, 40, words=[(0, 100)]),
        line("y", 100, 0, 400, 40, words=[(100, 400)]),
        line("z", 0, 50, 400, 140),
        role="paragraph",
    )
    assert errors(truth, result, level=Level.LINE) == {"split": (2, 2, 4012.59), "merge": (2, 0, 32000)}
    assert errors(truth, result, level=Level.WORD) == {
        "split": (2, 0, 4012.59),
        "merge": (2, 0, 8000),
        "miss": (1, 0, 16000),
    }
    scores = score_layout(evaluate_layout(truth, result).counts, level=Level.LINE)
    assert (len(scores.area.by_error), scores.reading_order) == (5, None)


def test_a_split_by_the_box_of_the_next_line_is_not_allowable():
    truth = page(box("r", 0, 0, 400, 90, lines=[line("a", 0, 0, 400, 40)]))
    result = page(box("r", 0, 0, 400, 90, lines=[line("x", 0, 0, 400, 40), line("y", 50, 35, 60, 90)]))
    assert errors(truth, result, level=Level.LINE)["split"][:2] == (2, 0)


def test_joining_the_halves_of_a_line_is_allowable():
    truth = page(box("r", 0, 0, 400, 40, lines=[line("a", 0, 0, 200, 40), line("b", 200, 0, 400, 40)]))
    result = page(box("r", 0, 0, 400, 40, lines=[line("x", 0, 0, 400, 40)]))
    assert errors(truth, result, level=Level.LINE) == {"merge": (2, 2, 16000)}


def test_a_result_that_swallows_an_inset_still_merges():
    truth = page(box("a", 0, 0, 100, 100), box("inset", 10, 10, 20, 20))
    assert errors(truth, page(box("x", 0, 0, 100, 100))) == {"merge": (2, 0, 200)}


def polygons(shapes):
    return page(*(Region(str(n), tuple(shape)) for n, shape in enumerate(shapes)), size=(50, 50))


@given(outlines)
def test_any_page_is_a_perfect_copy_of_itself(shapes):
    outcome = evaluate_layout(polygons(shapes), polygons(shapes))
    assert not outcome.shapes
    for counts in outcome.counts.levels.values():
        assert (counts.errors, counts.order_penalty) == ({}, 0)


@given(outlines, outlines, st.booleans())
def test_any_outlines_give_bounded_scores_and_shapes_on_the_page(true, found, with_scan):
    grey = np.random.default_rng(0).integers(0, 256, (50, 50), np.uint8) if with_scan else None
    outcome = evaluate_layout(polygons(true), polygons(found), grey)
    if scores := score_layout(outcome.counts):
        assert 0 < scores.area.harmonic <= scores.area.arithmetic + 1e-12 <= 1 + 1e-9
        assert scores.found is None or 0 <= scores.score <= scores.found <= 1
    assert all(0 <= x <= 50 and 0 <= y <= 50 for shape in outcome.shapes for x, y in shape.polygon)


@pytest.mark.parametrize(
    ("reading", "order", "allowable"),
    [
        ({}, "AB", 0),
        ({"reading_orientation": 90}, "AB", 2),
        ({"reading_orientation": 90}, "BA", 0),
        ({"orientation": -90}, "BA", 2),
        ({"reading_direction": "top-to-bottom"}, "BA", 2),
    ],
)
def test_turned_and_vertical_text_is_judged_along_its_own_axis(reading, order, allowable):
    halves = box("A", 0, 0, 50, 99, **reading), box("B", 50, 0, 99, 99, **reading)
    assert errors(page(*halves, order=order), ALL)["merge"][:2] == (2, allowable)
    assert errors(page(box("w", 0, 0, 99, 99, **reading)), page(*halves))["split"][:2] == (
        2,
        2 if reading else 0,
    )


@pytest.mark.parametrize(
    ("reading", "allowable"),
    [
        ({"orientation": 10}, 2),
        ({"orientation": 355}, 2),
        ({"orientation": -11}, 0),
        ({"reading_direction": "left-to-right"}, 2),
        ({"reading_direction": "right-to-left"}, 0),
    ],
)
def test_merged_regions_must_be_read_alike(reading, allowable):
    truth = page(box("A", 0, 0, 100, 90), box("B", 0, 100, 100, 190, **reading))
    assert errors(truth, ALL)["merge"][:2] == (2, allowable)


def test_nested_regions_count_through_the_region_around_them():
    table = box("T", 0, 100, 100, 190, kind=RegionKind.TABLE)
    cells = [box(id_, 0, top, 100, top + 40, parent_id="T") for id_, top in (("c", 100), ("d", 150))]
    first, last = box("A", 0, 0, 100, 90), box("B", 0, 200, 100, 290)
    truth = page(first, table, *cells, last, order="AcdB")
    outcome = evaluate_layout(truth, page(first, table, last))
    assert (outcome.shapes, score_layout(outcome.counts).reading_order) == ([], 1)
    assert errors(truth, page()) == {"miss": (3, 0, 27000)}
