import io
import random

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageOps

from reglet import Reader, Settings
from reglet.formats import OUTPUT_FORMATS
from reglet.formats.validation import validate
from reglet.page import Box, RegionKind
from reglet.text.graphemes import graphemes


def test_the_example_is_read_as_printed(page, example_text, error_rate):
    assert error_rate(example_text, page.text) < 0.02
    assert len(page.lines) == len(example_text.splitlines())
    assert "ausgeſchloſſen" in page.text


@pytest.mark.parametrize("scale", [0.6, 4])
def test_resolution_does_not_matter(reader, picture, example_text, error_rate, scale):
    assert error_rate(example_text, reader.read(ImageOps.scale(picture, scale)).text) < 0.02


@pytest.mark.parametrize("degrees", [-4, 3])
def test_skew_does_not_matter(reader, picture, example_text, error_rate, degrees):
    turned = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=210)
    assert error_rate(example_text, reader.read(turned).text) < 0.02


@pytest.mark.parametrize("ruled", [False, True])
def test_columns_are_read_in_turn(reader, picture, page, example_text, error_rate, ruled):
    box = Box.around(point for line in page.lines for point in line.outline)
    column = picture.crop((box.left - 22, 0, box.right + 22, picture.height))
    sheet = Image.new("L", (3 * column.width, column.height))
    for place in range(3):
        sheet.paste(column, (place * column.width, 0))
        if ruled and place:
            ImageDraw.Draw(sheet).line((place * column.width, 40, place * column.width, box.bottom), 40, 3)
    read = reader.read(sheet, threads=2)
    assert error_rate("\n".join([example_text] * 3), read.text) < 0.02
    assert any(region.kind is RegionKind.SEPARATOR for region in read.regions) == ruled


def test_word_boxes_fit_the_ink(page, picture):
    ink, covered = np.asarray(picture) < 110, Image.new("1", picture.size)
    for word in (word for line in page.lines for word in line.words):
        ImageDraw.Draw(covered).polygon(word.outline, 1)
        box = Box.around(word.outline)
        rows, columns = ink[box.top : box.bottom, box.left : box.right].nonzero()
        assert columns.min() <= 4 and columns.max() >= box.width - 5, word.text
        assert rows.max() - rows.min() >= box.height - 9, word.text
    assert ink[np.asarray(covered)].sum() > 0.98 * ink.sum()
    heading = Box.around(next(line for line in page.lines if line.text.startswith("Of")).outline)
    assert not ink[heading.top : heading.bottom, : heading.left - 2].any()


def test_shapes_and_confidences(page):
    for region in page.regions:
        for line in region.lines:
            outline = shapely.Polygon(line.outline)
            assert outline.is_valid and shapely.Polygon(region.outline).covers(outline)
            assert outline.buffer(1).covers(shapely.LineString(line.baseline))
            assert 0.8 < line.confidence <= 1
            assert [len(word.character_confidences) for word in line.words] == [
                len(graphemes(text)) for text in line.text.split()
            ]


def noisy_paper():
    content = io.BytesIO()
    noise = np.random.default_rng(0).normal(205, 7, (1500, 1000)).clip(0, 255)
    Image.fromarray(noise.astype(np.uint8)).save(content, "JPEG", quality=25)
    return Image.open(content)


@pytest.mark.parametrize(
    "blank",
    [noisy_paper(), Image.new("L", (800, 1200)), Image.new("1", (1, 1), 1), Image.new("L", (3, 9000), 200)],
)
def test_blank_page_is_empty_and_says_so(reader, blank):
    page = reader.read(blank)
    assert page.lines == []
    assert "blank" in [notice.code for notice in page.notices]


@pytest.mark.parametrize("is_blank", [False, True])
def test_written_xml_is_valid(reader, page, shared, tmp_path, is_blank):
    page = reader.read(noisy_paper()) if is_blank else page
    for name in ("page", "alto"):
        (tmp_path / f"{name}.xml").write_bytes(OUTPUT_FORMATS[name].write(page))
    schemas = [shared / "formats/xsd" / name for name in ("pagecontent-2019-07-15.xsd", "alto-4-2.xsd")]
    reports = validate([tmp_path], schemas=schemas)
    assert len(reports) == 2
    assert all(report.passes() for report in reports)


def test_modern_forms_and_whole_words(picture):
    page = Reader(Settings(modern=True)).read(picture)
    assert "ſ" not in page.text
    assert "man Regletten\nnennt" in page.text and "margins\nare " in page.text
    words = [word for line in page.lines for word in line.words]
    assert all(len(word.character_confidences) == len(word.text) for word in words)
    assert page.provenance.settings["modern"] == "true"


def test_a_line_alone(page, picture, error_rate):
    line = page.lines[-2]
    box = Box.around(line.outline)
    crop = picture.crop((box.left - 9, box.top - 14, box.right + 9, box.bottom + 14))
    read = Reader(Settings(lines=True)).read(crop)
    assert error_rate(line.text, read.text) < 0.05


def test_small_scattered_type_is_not_taken_for_a_picture(reader, picture, page):
    words = [picture.crop(Box.around(word.outline)) for line in page.lines for word in line.words]
    sheet, rng = Image.new("L", (3000, 3000), 212), random.Random(0)
    for _ in range(1000):
        sheet.paste(rng.choice(words), (rng.randrange(3000), rng.randrange(3000)))
    assert len(reader.read(sheet).text.split()) > 500


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_turned_page_reads_the_same_in_the_scans_coordinates(reader, picture, page, degrees):
    read = reader.read(picture.rotate(degrees, expand=True))
    assert read.text == page.text and abs((read.regions[0].orientation - degrees + 180) % 360 - 180) < 1
    marks = [Image.new("1", size) for size in (picture.size, (read.width, read.height))]
    for mark, own in zip(marks, (page, read), strict=True):
        ImageDraw.Draw(mark).point(own.lines[3].words[1].outline, 1)
    assert marks[0].rotate(degrees, expand=True).tobytes() == marks[1].tobytes()
