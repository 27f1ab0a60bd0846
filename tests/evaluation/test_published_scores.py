"""Agreement with other tools on real pages."""

import csv
import json

from pytest import approx

import reglet


def test_dinglehoppers_cer_and_wer_on_all_impact_pairs(shared):
    reports = sorted(shared.glob("pairs/hip21_impact/*/*.dinglehopper.json"))
    assert len(reports) == 32
    for report in reports:
        page, model, *_ = report.name.split(".")
        truth, result = (report.with_name(f"{page}.{side}.xml") for side in ("gt", model))
        ours, published = (
            reglet.evaluate(truth, result, profile="dinglehopper"),
            json.loads(report.read_bytes()),
        )
        assert (ours.cer, ours.wer) == approx((published["cer"], published["wer"]), abs=1e-12), report


def test_primas_bag_of_words_on_a_newspaper_page(shared):
    stem = shared / "pairs/hip21_enp/deu/00761975"
    table = stem.with_suffix(".gt4hist.primaBoW.csv").read_text("utf-8-sig")
    published = next(csv.DictReader(table.splitlines()))
    ours = reglet.evaluate(f"{stem}.gt.xml", f"{stem}.gt4hist.xml", profile="prima").workflows[0].measures
    for column, rate in (
        ("wordIndexSuccessRate", "bag_index_success"),
        ("wordCountSuccessRate", "bag_count_success"),
    ):
        assert ours[f"normalised.{rate}"].value == approx(float(published[column]), abs=0.005)
