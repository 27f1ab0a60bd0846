"""`reglet eval` and what it writes."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from PIL import Image
from typer.testing import CliRunner

from reglet.cli import app
from reglet.errors import ExitCode, UsageError
from reglet.evaluation.output.page_detail import side_by_side


def run(arguments):
    return CliRunner().invoke(app, ["eval", *arguments.split()], catch_exceptions=False)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def embedded(report, name):
    return json.loads(report.get_element_by_id(name).text)


@pytest.fixture
def pages(files):
    files({"gt/a.txt": "ſo gut", "gt/b.txt": "ſehr", "one/a.txt": "so gut", "one/b.txt": "sehr"})
    files({"two/a.txt": "ſo gut", "two/spare.txt": "x", "table.csv": "name,year\na,1850\nb,1900"})


def test_json_is_unnormalised_unless_asked(pages):
    plain, normalised = (
        json.loads(run(f"gt one --json {more}").stdout) for more in ("", "--profile historical")
    )
    assert (plain["cer"], plain["wer"], normalised["cer"], normalised["wer"]) == (0.2, 2 / 3, 0, 0)
    assert plain["workflows"][0]["confusions"]["raw"] == [{"truth": "ſ", "result": "s", "count": 2}]


def test_a_rate_without_a_value_is_null(files):
    files({"a.gt.txt": "", "a.txt": "noise"})
    outcome = run("a.gt.txt a.txt --json")
    assert json.loads(outcome.stdout)["cer"] is None
    assert "holds no text" in outcome.stderr


@pytest.mark.parametrize("more", ["", "--quick", "--quick --profile search", "--bnf --flexible fast"])
def test_the_summary_compares_groups_and_warns(pages, more):
    summary = run(f"gt old=one new=two --metadata table.csv --csv pages.csv {more}").stdout
    for expected in ("new minus old", "year: 1900", "no result for 1 page", "no ground truth for 1 file"):
        assert expected in summary


def test_csv_tables(pages):
    run("gt one two --metadata table.csv --csv pages.csv --summary-csv pooled.csv")
    assert [(r["workflow"], r["page"], r["status"], r["year"], r["raw.cer"]) for r in rows("pages.csv")] == [
        ("one", "a", "scored", "1850", "0.166667"),
        ("one", "b", "scored", "1900", "0.25"),
        ("two", "a", "scored", "1850", "0.0"),
        ("two", "b", "missing result", "1900", "1.0"),
        ("two", "spare.txt", "no ground truth", "", ""),
    ]
    pooled = {
        (r["workflow"], r["minus"], r["group"]): r["value"]
        for r in rows("pooled.csv")
        if r["measure"] == "raw.cer"
    }
    assert (pooled["one", "", ""], pooled["one", "", "1900"], pooled["two", "one", ""]) == (
        "0.2",
        "0.25",
        "0.2",
    )


def test_an_unreadable_page_sets_the_exit_code(pages, files):
    files({"one/b.txt": b"\xff"})
    outcome = run("gt one --json")
    assert outcome.exit_code == ExitCode.SOME_FAILED
    assert [failure["name"] for failure in json.loads(outcome.stdout)["failures"]] == ["b"]
    assert "b.txt: is not UTF-8" in outcome.stderr


@pytest.mark.parametrize(
    "more",
    [
        "--html gt/a.txt",
        "--metadata table.csv --csv table.csv",
        "--csv x.csv --summary-csv x.csv",
        "--quick --html x.html",
        "--quick --layout",
        "--no-bnf --stop-words de",
        "--profile unknown",
    ],
)
def test_wrong_usage_changes_no_file(pages, more):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    with pytest.raises(UsageError):
        run(f"gt one {more}")
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_users_text_stays_text(files):
    text, group = "</script><img src=x> <!-- \x1b[2J", "=1+1 <b>[bold]"
    files({"gt/a.txt": text, "ocr/a.txt": "x", "table.csv": f"name,kind\na,{group}"})
    summary = run("gt ocr --metadata table.csv --html report.html --csv pages.csv").stdout
    report = html.parse("report.html").getroot()
    assert group in summary
    assert rows("pages.csv")[0]["kind"] == "'" + group
    assert not report.xpath("//img | //b | //*[@src] | //link")
    pieces = embedded(report, "detail-0")["diffs"][0]["raw"][0]
    assert "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces) == text


def test_the_report_lists_every_page_and_details_the_worst(files):
    files({f"gt/{n}.txt": "abcdef" for n in range(6)} | {f"ocr/{n}.txt": "abcdef"[n:] for n in range(6)})
    run("gt ocr --html report.html --details 2")
    report = html.parse("report.html").getroot()
    assert [page["name"] for page in embedded(report, "data")["pages"]] == list("543210")
    assert report.xpath("//script/@id") == ["data", "detail-0", "detail-1"]
    assert "BnF E1, highlighting" in report.text_content()


def test_layout_errors_are_drawn_on_the_scan(files, page_xml):
    files({"gt/a.xml": page_xml("one", "two"), "ocr/a.xml": page_xml("one")})
    scan = np.full((100, 100), 255, np.uint8)
    scan[5:15, 10:40] = scan[25:35, 10:20] = 0
    Image.fromarray(scan).save("gt/a.png")
    workflow = json.loads(run("gt ocr --json --html report.html").stdout)["workflows"][0]
    assert workflow["measures"]["layout.region.miss"]["value"] == 0.25
    report = html.parse("report.html").getroot()
    detail = embedded(report, "detail-0")
    assert detail["scan"].startswith("data:image/jpeg")
    assert [shape[:2] for shape in detail["shapes"][0]] == [["region", "miss"], ["line", "miss"]]
    assert "Reglet's own" in report.text_content()


@given(*[st.text("ab \n", max_size=15)] * 2)
def test_the_diff_holds_both_texts(truth, result):
    lines = side_by_side(truth, result)
    for side, text in enumerate((truth, result)):
        shown = "".join(piece if isinstance(piece, str) else piece[side] for line in lines for piece in line)
        assert shown.replace("\n", "") == text.replace("\n", "")
