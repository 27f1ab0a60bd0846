"""Files from real tools."""

import json
from collections import Counter
from unicodedata import normalize

import pytest
from lxml import etree

from reglet.formats import list_documents, read_page
from reglet.formats.conversion import convert
from reglet.formats.validation import validate
from reglet.text.hyphens import HYPHENS


def stored_text(path):
    """The text in a file, found without Reglet's readers and in no particular order."""
    if path.suffix == ".json":
        response = json.loads(path.read_bytes())
        return response.get("responses", [response])[0]["textAnnotations"][0]["description"]
    if path.suffix == ".hocr":
        return etree.parse(path, etree.HTMLParser(encoding="utf-8")).xpath("string(//body)")
    root = etree.parse(path).getroot()
    if root.tag.endswith("alto"):
        return "".join(string.get("CONTENT") for string in root.iter("{*}String"))
    if root.tag.endswith("document"):
        return root.xpath("string()")
    holders = [
        *root.iter("{*}TextLine"),
        *(r for r in root.iter("{*}TextRegion") if r.find("{*}TextLine") is None),
    ]
    return "".join(map(own_text, holders))


def own_text(element):
    parts = element.iterchildren("{*}Word", "{*}Glyph")
    readings = sorted(
        element.iterchildren("{*}TextEquiv"), key=lambda reading: float(reading.get("index", "inf"))
    )
    texts = (reading.findtext("{*}Unicode") or reading.findtext("{*}PlainText") for reading in readings)
    return next(filter(None, texts), "") or "".join(map(own_text, parts))


def letters(text):
    return Counter(
        letter for letter in normalize("NFD", text) if not letter.isspace() and letter not in HYPHENS
    )


@pytest.mark.parametrize(
    "folder",
    ["page", "alto", "abbyy", "hocr", "gcv", "mets/bnl_docworks_mm10_1858/text", "mets/enmap_bnf_1821/ALTO"],
)
def test_every_file_converts_validly_with_its_text_and_ids(shared, violations, tmp_path, folder):
    results = convert([shared / "formats" / folder], tmp_path, ["page", "alto", "hocr", "txt"])
    assert len(results) == len(list((shared / "formats" / folder).iterdir()))
    for result in results:
        original = read_page(result.file)
        assert letters(original.text) == letters(stored_text(result.file)), result.file
        for path in result.written[:2]:
            assert violations(path.read_bytes()) == [], path
        for path in result.written:
            assert read_page(path, words=False).text == original.text, path
        for path in result.written[:3]:
            assert [line.id for line in read_page(path, words=False).lines] == [
                line.id for line in original.lines
            ]
        assert len(result.written) == 4


def test_lines_listed_out_of_order_follow_the_regions_text(shared):
    paths = [path for path in list_documents(shared / "pairs/hip21_impact/fra") if ".gt." in path.name]
    regions = [region for path in paths for region in read_page(path, words=False).regions if region.lines]
    assert regions
    assert all("\n".join(line.text for line in region.lines) == region.stated_text for region in regions)


def test_the_one_scan_that_does_not_fit_is_named(shared):
    results = validate([shared / "bench/pages/newspapers"])
    assert all(result.scans for result in results)
    misfits = [r.file.stem for r in results if any(problem.code == "scan-misfit" for problem in r.problems)]
    assert misfits == ["nzz_18901222"]
