from dataclasses import replace

import pytest
import shapely

from reglet.evaluation.layout import Level, error_rates, evaluate_layout, load_profiles, score_layout
from reglet.formats import read_page
from reglet.imaging.decode import load_grey


def newspaper_pairs(shared):
    truths = sorted(shared.glob("pairs/hip21_enp/*/*.gt.xml"))
    assert truths
    return [(read_page(t), read_page(t.with_name(t.name.replace(".gt.", ".gt4hist.")))) for t in truths]


def test_files_of_real_tools_are_perfect_copies_of_themselves(shared):
    files = [file for folder in ("page", "abbyy", "hocr") for file in (shared / "formats" / folder).iterdir()]
    assert files
    for page in map(read_page, files):
        levels = evaluate_layout(page, page).counts.levels
        assert levels
        assert not any(counts.errors or counts.order_penalty for counts in levels.values()), page.name


def test_uncovered_area_agrees_with_exact_geometry(shared):
    def polygons(page):
        outlines = [region.outline for region in page.regions if not region.parent_id]
        return shapely.make_valid([shapely.Polygon(outline) for outline in outlines])

    for truth, result in newspaper_pairs(shared):
        rates = error_rates(evaluate_layout(truth, result, shape_levels=()).counts)
        exact = shapely.area(shapely.difference(polygons(truth), shapely.union_all(polygons(result)))).sum()
        assert rates["miss"].amount + rates["partial_miss"].amount == pytest.approx(exact, rel=0.02)


def test_scenarios_that_need_order_are_the_stricter_on_newspapers(shared):
    for truth, result in newspaper_pairs(shared):
        counts = evaluate_layout(truth, result).counts
        keyword, phrase, structure, *_ = (score_layout(counts, profile).score for profile in load_profiles())
        assert keyword > phrase > structure


def test_a_region_dropped_from_a_large_scan_is_missed_by_its_ink(shared):
    path = shared / "bench/layout/newspapers/DerPionier_18880121-p02.xml"
    truth, grey = read_page(path), load_grey(path.with_suffix(".png"))
    largest = max(truth.regions, key=lambda region: shapely.Polygon(region.outline).area)
    result = replace(truth, regions=[region for region in truth.regions if region is not largest])
    rates = error_rates(evaluate_layout(truth, result, grey, levels=[Level.REGION]).counts)
    lost = rates["miss"].amount + rates["partial_miss"].amount
    assert 0.05 < lost / shapely.Polygon(largest.outline).area < 0.5
