"""Pairing, pooling, grouping and comparing."""

from pathlib import Path
from unicodedata import normalize

import pytest
from pytest import approx

import reglet
from reglet.errors import InputError, RegletError
from reglet.evaluation import collection, page_text

TRUTH = "Größe für\nl'été"


def paired(*arguments, **options):
    pages = reglet.evaluate(*arguments, **options).workflows[0].pages
    return {page.name: page.result and page.result.name for page in pages}


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + TRUTH, TRUTH.replace("\n", "\r\n") + "\r\n", normalize("NFD", TRUTH), TRUTH + "\n\n \n"],
)
def test_how_a_text_was_saved_changes_no_score(score, saved):
    options = {"bnf": True, "flexible": "fast"}
    assert score(saved, "Grösse fur", **options) == score(TRUTH, "Grösse fur", **options)
    assert score("Grösse fur", saved, **options) == score("Grösse fur", TRUTH, **options)


def test_text_follows_the_reading_order(score, page_xml):
    assert (
        score(page_xml("one", "two", "unlisted", "three", order=[3, 0, 1]), "three\none\ntwo\nunlisted")[
            "raw.cer"
        ]
        == 0
    )


@pytest.mark.parametrize("profile", [None, "search"])
def test_quick_gives_the_same_two_figures(score, profile):
    full, quick = (
        score("Die ſchöne Welt", "Dic schöne Wel t", profile=profile, quick=q) for q in (False, True)
    )
    assert len(quick) == 2
    assert quick.items() <= full.items()


def test_missing_results_count_and_spare_ones_are_listed(files):
    files(
        {
            "gt/a.gt.txt": "ab",
            "gt/b.gt.txt": "cdefgh",
            "ocr/a.txt": "ab",
            "ocr/c.txt": "x",
            "gt/README.txt": "x",
        }
    )
    evaluation = reglet.evaluate("gt", "ocr")
    workflow = evaluation.workflows[0]
    assert (workflow.missing, workflow.unpaired) == (["b"], [Path("ocr/c.txt")])
    assert (evaluation.cer, workflow.measures["raw.cer"].page_mean) == (0.75, 0.5)


def test_names_keep_their_dots_and_ignore_the_unicode_form(files):
    files(
        {
            "gt/vol.1.gt.txt": "a",
            "gt/vol.2.gt.txt": "a",
            "gt/é.txt": "a",
            "ocr/vol.2.txt": "a",
            "ocr/e\u0301.TXT": "a",
        }
    )
    assert paired("gt", "ocr") == {"vol.1": None, "vol.2": "vol.2.txt", "é": "e\u0301.TXT"}


def test_the_richest_of_several_results_is_read(files, page_xml):
    files({"gt/a.txt": "a", "ocr/a.txt": "a", "ocr/a.page.xml": page_xml("a")})
    assert paired("gt", "ocr") == {"a": "a.page.xml"}
    assert paired("gt", "ocr", result_suffixes=[".txt"]) == {"a": "a.txt"}


def test_subfolders(files):
    files(
        dict.fromkeys(
            ["gt/x/1.txt", "gt/y/1.txt", "gt/y/2.txt", "same/y/1.txt", "flat/1.txt", "flat/2.txt"], "a"
        )
    )
    assert paired("gt", "same") == {"x/1": None, "y/1": "1.txt", "y/2": None}
    assert paired("gt", "flat") == {"x/1": None, "y/1": None, "y/2": "2.txt"}


def test_truth_and_several_engines_in_one_folder(files):
    files({"all/a.gt.txt": "abcd", "all/a.one.txt": "abcd", "all/a.two.txt": "abxx"})
    workflows = reglet.evaluate("all", "all", result_suffixes=["one.txt", "two.txt"]).workflows
    assert {w.name: w.measures["raw.cer"].value for w in workflows} == {"one.txt": 0, "two.txt": 0.5}


@pytest.mark.parametrize(
    ("truth", "result", "message"),
    [
        ("gt", "gone", "does not exist"),
        ("gt", "other", "no result is named like"),
        ("gt", "gt", "both ground truth"),
    ],
)
def test_folders_that_cannot_pair(files, truth, result, message):
    files({"gt/a.txt": "a", "other/b.txt": "a"})
    with pytest.raises(RegletError, match=message):
        reglet.evaluate(truth, result)


def test_malformed_xml_is_never_a_score(files, page_xml):
    files({"gt/a.txt": "a", "gt/b.txt": "b", "ocr/a.xml": page_xml("a")[:-20], "ocr/b.txt": "b"})
    evaluation = reglet.evaluate("gt", "ocr")
    assert [page.name for page in evaluation.workflows[0].pages] == ["b"]
    assert "a.xml: malformed XML at line 2" in str(evaluation.failures[0].error)
    with pytest.raises(InputError, match="line 2"):
        reglet.evaluate("gt/a.txt", "ocr/a.xml")


def test_too_long_a_text_is_refused(score):
    with pytest.raises(InputError, match="over the limit"):
        score("a" * (page_text.MAX_CHARACTERS + 1), "a")


def test_a_difference_is_judged_on_the_same_pages(files):
    for name, errors in enumerate([1, 40, 5, 70]):
        sides = {"gt": 0, "old": errors + 1, "new": errors}
        files({f"{side}/{name}.txt": "b" * wrong + "a" * (100 - wrong) for side, wrong in sides.items()})
    evaluation = reglet.evaluate("gt", ["old", "new"])
    old, new = (workflow.measures["raw.cer"] for workflow in evaluation.workflows)
    assert old.low < new.value < old.high
    assert evaluation.comparisons[0].differences["raw.cer"] == approx((-0.01,) * 4)


def test_workers_give_the_same_figures(files, monkeypatch):
    files({f"{side}/{n}.txt": f"{side} page {n}" for side in ("gt", "ocr") for n in range(4)})
    alone = reglet.evaluate("gt", "ocr", bnf=True).workflows
    monkeypatch.setattr(collection, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(collection, "_WORTH_WORKERS", 0)
    assert reglet.evaluate("gt", "ocr", bnf=True, jobs=2).workflows == alone


def test_layout_of_a_missing_result_is_missed(files, page_xml):
    files(dict.fromkeys(["gt/a.xml", "gt/b.xml", "ocr/a.xml"], page_xml("one", "two")))
    workflow = reglet.evaluate("gt", "ocr", layout=True).workflows[0]
    assert [page.rates()["scenario.keyword-search.score"] for page in workflow.pages] == [1, 0]
    assert workflow.measures["layout.region.miss"].value == 0.5


def test_plain_text_gets_no_layout_score(score, page_xml):
    assert not [
        name for name in score(page_xml("a"), "a", layout=True) if name.startswith(("layout", "scenario"))
    ]


@pytest.fixture
def groups(files):
    files(
        {"gt/01.txt": "ab", "gt/02.txt": "cdef", "gt/03.txt": "gh", "ocr/01.txt": "ab", "ocr/02.txt": "cdex"}
    )

    def groups(table, **options):
        files({"table.csv": table})
        found = reglet.evaluate("gt", "ocr", metadata="table.csv", **options).workflows[0].groups
        return {
            (group.column, group.value): (group.pages, group.measures["raw.cer"].value) for group in found
        }

    return groups


@pytest.mark.parametrize(
    "table",
    [
        "name,script\n01,Fraktur\n02,Fraktur\n03,Antiqua\n",
        "\ufeffName;SCRIPT\r\n01;Fraktur\r\n02;fraktur\r\n;\r\n03;Antiqua\r\n\r\n",
        "Our pages\n\nScript\tScan\nFraktur\t01.tif\n Fraktur \tC:\\scans\\02.tif\nAntiqua\t03.gt.txt",
        'name, script,\n1, "Fraktur",\n2, Fraktur,\n3, Antiqua,\n4, Greek,',
    ],
)
def test_metadata_as_people_save_it(groups, table):
    assert groups(table, group_by=["Script"]) == {
        ("script", "Antiqua"): (1, 1),
        ("script", "Fraktur"): (2, 1 / 6),
    }


def test_pages_without_a_row_form_their_own_group(groups):
    assert list(groups("name,year\n01,1850\n02,950")) == [
        ("year", "950"),
        ("year", "1850"),
        ("year", "(none)"),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,year\nx,1850", "names none of the pages"),
        ("01,1850\n02,1850", "no header row"),
        ("name,year,Year\n01,1850,1851", "twice"),
        ("name,year\n01,1850\n01,1851", "line 3 gives other values"),
        ("name,year\n02,1850\n01,1850,1851", "line 3 has more cells"),
        ("name,place\n01,Köln".encode("cp1252"), "not UTF-8"),
        ("name,place\n01,Bonn", "no column 'year'"),
    ],
)
def test_bad_tables_name_the_cause(groups, table, message):
    with pytest.raises(RegletError, match=message):
        groups(table, group_by=["year"])
