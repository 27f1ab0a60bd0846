"""`reglet convert` and `reglet validate`."""

import json

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from typer.testing import CliRunner

from reglet.cli import app
from reglet.errors import UsageError
from reglet.formats import read_page
from reglet.formats.conversion import convert
from reglet.formats.outlines import repair_outlines
from reglet.formats.validation import validate
from reglet.page import Page, Region

SQUARE = "0,0 900,0 900,700 0,700"


def region(text="text", outline=SQUARE, line_outline="0,0 90,0 90,20 0,20", extra=""):
    equiv = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
    line = f'<TextLine id="l"><Coords points="{line_outline}"/>{equiv}{extra}</TextLine>'
    return f'<TextRegion id="r"><Coords points="{outline}"/>{line}</TextRegion>'


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def found(path, **options):
    (result,) = validate([path], **options)
    return {problem.code: problem.severity for problem in result.problems}


def test_convert_lists_its_output_and_what_is_dropped(page_file, tmp_path):
    result = run(
        "convert", page_file(region(extra="<TextStyle/>")), "-o", tmp_path / "out", "--format", "TXT, alto"
    )
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        str(tmp_path / "out" / name) for name in ("sample.txt", "sample.alto.xml")
    ]
    assert "fonts and styles" in result.stderr
    assert "txt format cannot hold:\n  coordinates" in result.stderr


def test_a_damaged_file_costs_only_itself(save, tmp_path):
    save("good", "in/a.txt"), save("<alto>\n<", "in/b.xml"), save("<mets/>", "in/c.xml")
    result = run("convert", tmp_path / "in", "-o", tmp_path / "out")
    assert result.exit_code == 3
    assert "b.xml: malformed XML at line 2" in result.stderr
    assert "c.xml: skipped" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a.page.xml"]


def test_inputs_are_never_overwritten(save, tmp_path):
    path = save("a\r\n", "a.txt")
    (result,) = convert([path], tmp_path, ["txt"], overwrite=True)
    assert "overwrite the input" in str(result.error)
    assert path.read_bytes() == b"a\r\n"


def test_other_files_are_replaced_only_on_request(save, tmp_path):
    source, target = save("new", "a.gt.txt"), save("corrected by hand", "a.page.xml")
    assert "--overwrite" in str(convert([source], tmp_path)[0].error)
    assert target.read_text() == "corrected by hand"
    assert convert([source], tmp_path, overwrite=True)[0].written == [target]
    target.write_bytes(target.read_bytes().replace(b"<Created>2", b"<Created>1"))
    assert convert([source], tmp_path)[0].error is None


def test_files_of_one_name_stay_apart(save, tmp_path):
    paths = [save("1", "a.gt.txt"), save("2", "a.ocr.txt"), save("3", "x/b.txt"), save("4", "y/B.txt")]
    results = convert(paths, tmp_path / "out", ["txt"])
    assert [path.read_text() for result in results for path in result.written] == ["1\n", "2\n", "3\n"]
    assert "same output name" in str(results[-1].error)


def test_the_richest_of_a_pages_formats_is_converted(save, page_file, tmp_path):
    save("plain", "in/a.txt"), page_file(region("rich"), "in/a.page.xml")
    rich, plain = convert([tmp_path / "in"], tmp_path / "out", ["alto"])
    assert [(path.name, read_page(path).text) for path in rich.written] == [("a.alto.xml", "rich")]
    assert "a.page.xml" in plain.skipped


def test_physical_units(alto_file, tmp_path):
    path = alto_file('<TextBlock HPOS="100" VPOS="0" WIDTH="100" HEIGHT="50"/>', unit="inch1200")

    def converted(target="page", **options):
        (result,) = convert([path], tmp_path / "out", [target], overwrite=True, **options)
        page = read_page(result.written[0])
        return page.regions[0].outline[0][0], page.unit, page.dpi, [notice.code for notice in result.notices]

    assert converted() == (100, "pixel", 1200, ["no-scan"])
    assert converted("alto") == (100, "inch1200", None, [])
    assert converted(dpi=300) == (25, "pixel", 300, [])
    Image.new("L", (500, 400)).save(tmp_path / "sample.png")
    assert converted() == (50, "pixel", 600, [])


@pytest.mark.parametrize(
    "options", [{"formats": ["docx"]}, {"formats": []}, {"dpi": 0}, {"dpi": float("nan")}]
)
def test_wrong_options_stop_before_any_work(save, tmp_path, options):
    with pytest.raises(UsageError):
        convert([save("a", "a.txt")], tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=3, max_size=9).map(tuple))
def test_repaired_outlines_are_simple(outline):
    page = Page("p", 12, 12, regions=[Region("r", outline)])
    repair_outlines(page)
    assert (
        shapely.Polygon(page.regions[0].outline).is_valid or not shapely.MultiPoint(outline).convex_hull.area
    )
    assert page.regions[0].outline == outline or not shapely.Polygon(outline).is_valid


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (region(), {}),
        ("", {"empty-page": "warning"}),
        (region(""), {"missing-text": "error"}),
        (region("a\u00a0b"), {"unusual-space": "warning"}),
        (region("a\ufffd"), {"bad-character": "error"}),
        (region(outline="0,0 900,700 900,0 0,700"), {"self-intersection": "error"}),
        (region(outline="0,0 900,0 950,0 900,0 900,700 0,700"), {"self-touching": "warning"}),
        (region(line_outline="0,5 40,5 90,5"), {"flat-outline": "error"}),
        (region(line_outline="910,0 990,0 990,20"), {"line-outside-region": "warning"}),
        (region(line_outline=""), {"missing-outline": "warning"}),
        (
            '<ReadingOrder><OrderedGroup><RegionRef regionRef="x"/></OrderedGroup></ReadingOrder>' + region(),
            {"dead-order-reference": "error"},
        ),
        ("<", {"unreadable": "error"}),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_findings(page_file, body, expected):
    assert found(page_file(body)) == expected


def test_conversion_repairs_what_validation_finds(page_file, tmp_path):
    (result,) = convert([page_file(region(outline="-9,0 900,700 900,0 0,700"))], tmp_path / "out")
    assert {notice.code for notice in result.notices} == {"off-page", "self-intersection"}
    assert found(result.written[0]) == {}


@pytest.mark.parametrize(
    ("size", "shift", "expected"),
    [
        ((1000, 800), 0, {}),
        ((500, 400), 0, {"rescaled": "warning"}),
        ((1000, 800), 25, {"scan-misfit": "error"}),
        ((800, 1000), 0, {"scan-size": "error"}),
    ],
)
def test_the_scan_is_compared(page_file, tmp_path, size, shift, expected):
    scan, lines = Image.new("L", (1000, 800), 230), ""
    for top in range(50, 650, 50):
        ImageDraw.Draw(scan).text((50, top + shift), "The news of the day, as printed " * 2, 20, font_size=28)
        outline = f"50,{top} 800,{top} 800,{top + 36} 50,{top + 36}"
        lines += (
            f'<TextLine><Coords points="{outline}"/><TextEquiv><Unicode>a</Unicode></TextEquiv></TextLine>'
        )
    scan.resize(size).save(tmp_path / "scan.png")
    assert found(page_file(f'<TextRegion><Coords points="{SQUARE}"/>{lines}</TextRegion>')) == expected


def test_a_missing_or_damaged_scan(page_file, save, tmp_path):
    path = page_file(region())
    assert found(path, images=tmp_path) == {"scan-missing": "error"}
    save("no picture", "sample.png")
    assert found(path) == {"scan-unreadable": "error"}


def test_a_schema(shared, page_file, save, tmp_path):
    page_schema = shared / "formats/xsd/pagecontent-2019-07-15.xsd"
    path = page_file(region())
    assert "Line 1: Element 'Page'" in run("validate", path, "--schema", page_schema).stdout
    (result,) = convert([path], tmp_path / "out", ["page", "alto"])
    assert [found(written, schemas=[page_schema]) for written in result.written] == [{}, {"schema": "error"}]
    with pytest.raises(UsageError, match="no usable schema"):
        validate([path], schemas=[save("<a/>", "a.xsd")])


def test_exit_codes_and_json(page_file):
    path = page_file(region(line_outline=""))
    assert run("validate", path).exit_code == 0
    result = run("validate", path, "--strict", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["valid"], report["files"][0]["problems"][0]["element_id"]) == (
        3,
        False,
        "l",
    )
