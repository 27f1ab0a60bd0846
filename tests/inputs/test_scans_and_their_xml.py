"""Every command that pairs XML with a scan finds the same page of it, the same way up."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import reglet
from reglet.export import page_pdf
from reglet.formats import OUTPUT_FORMATS, read_page
from reglet.formats.conversion import convert
from reglet.formats.validation import validate


def write(page, path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(OUTPUT_FORMATS["page"].write(page))


def assert_fits(file, page, tmp_path):
    (checked,) = validate([file])
    assert checked.scans and checked.problems == []
    (exported,) = reglet.export_lines(file, tmp_path / "lines")
    assert exported.lines == len(page.lines)
    (converted,) = convert([file], tmp_path / "converted", images=file.parent)
    assert converted.notices == []
    assert read_page(converted.written[0]).lines[0].outline == page.lines[0].outline


@pytest.mark.parametrize("suffix", [".tif", ".pdf"])
def test_the_second_page_of_a_volume(page, picture, tmp_path, suffix):
    cover = Image.new("L", picture.size, 200)
    cover.save(tmp_path / f"vol. 1{suffix}", save_all=True, append_images=[picture.copy()])
    write(replace(page, image_name=f"vol. 1{suffix}"), tmp_path / "vol. 1-0002.page.xml")
    assert_fits(tmp_path / "vol. 1-0002.page.xml", page, tmp_path)


@pytest.fixture(params=[(3, "stored"), (6, "stored"), (3, "shown"), (6, "shown")], ids=str)
def turned(request, page, picture, tmp_path):
    """A page, and its file beside a scan with an EXIF orientation that the file has heeded or not."""
    (orientation, describes), exif = request.param, Image.Exif()
    exif[274] = orientation
    page, tall = deepcopy(page), Image.new("L", (picture.width, picture.height + 333), 212)
    tall.paste(picture)
    page.height, file = tall.height, tmp_path / "delivery/p.xml"
    write(page, file)
    stored = tall if describes == "stored" else tall.rotate({3: 180, 6: 90}[orientation], expand=True)
    stored.save(file.with_suffix(".jpg"), exif=exif, quality=90)
    return page, file


def test_xml_may_heed_or_ignore_the_exif_orientation(turned, tmp_path):
    page, file = turned
    assert_fits(file, page, tmp_path)
    scored = reglet.evaluate(file, file, layout=True).workflows[0].pages[0]
    assert scored.notices == [] and scored.layout.levels["region"].foreground_pages == 1


def test_the_pdf_shows_the_page_as_its_xml_has_it(turned):
    page, file = turned
    shown = pypdfium2.PdfDocument(page_pdf(page, file.with_suffix(".jpg")))[0].render(grayscale=True)
    ink = np.asarray(shown.to_pil()) < 170
    assert ink[: len(ink) // 4].any() and not ink[-len(ink) // 4 :].any()


def test_an_exif_orientation_is_no_fault_of_a_delivery(turned):
    _, file = turned
    audit = reglet.audit(file.parent, jobs=1)
    assert audit.problems == [] and audit.pages[0].missed_lines == 0


def test_a_spine_and_a_colour_chart_hold_no_text(reader):
    chance = np.random.default_rng(0)
    leather = Image.fromarray(chance.integers(30, 90, (600, 20), np.uint8)).resize((200, 6000))
    leather.info["dpi"] = (25, 25)
    patches = Image.fromarray(chance.integers(0, 255, (4, 6, 3), np.uint8))
    for picture in (leather, patches.resize((1200, 800), Image.Resampling.NEAREST)):
        page = reader.read(picture)
        assert page.text == "" and (page.width, page.height) == picture.size
        assert "blank" in [notice.code for notice in page.notices]
