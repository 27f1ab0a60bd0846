import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from reglet.errors import InputError
from reglet.imaging.decode import image_sizes, list_frames, load_grey, read_scan

GREY = np.full((60, 90), 255, np.uint8)
GREY[8:24, 8:56] = 0
GREY[32:48, 16:40] = 136
PICTURE = Image.fromarray(GREY)


def is_the_picture(grey):
    return grey.dtype == np.uint8 and grey.shape == GREY.shape and np.abs(grey.astype(int) - GREY).mean() < 3


def ink_on_transparent_black(mode):
    picture = Image.new("LA", PICTURE.size, (0, 0))
    picture.putalpha(Image.fromarray(255 - GREY))
    return picture.convert(mode)


@pytest.mark.parametrize(
    ("name", "picture", "options"),
    [
        ("a.jpg", PICTURE.convert("RGB"), {"quality": 95}),
        ("a.JPEG", PICTURE.convert("CMYK"), {"quality": 95}),
        ("a.png", PICTURE.convert("P"), {}),
        ("a.png", Image.fromarray(GREY.astype(np.uint16) * 257), {}),
        ("a.png", ink_on_transparent_black("LA"), {}),
        (
            "a.png",
            Image.fromarray(np.where(GREY == 255, 7, GREY).astype(np.uint8)).convert("P"),
            {"transparency": 7},
        ),
        ("a.png", ink_on_transparent_black("RGBA"), {}),
        ("a.png", Image.fromarray(np.where(GREY == 255, 7, GREY).astype(np.uint8)), {"transparency": 7}),
        ("a.tif", ink_on_transparent_black("LA"), {}),
        ("a.tif", PICTURE.convert("CMYK"), {"compression": "tiff_lzw"}),
        ("a.tif", Image.fromarray(GREY.astype(np.uint16) * 257), {}),
        ("a.tif", Image.fromarray((GREY.astype(np.uint16) * 16).astype(">u2")), {}),
        ("a.tif", Image.fromarray(GREY.astype(np.int32) << 20), {}),
        ("a.tif", Image.fromarray(GREY.astype(np.float32) / 255), {}),
        ("a.tif", Image.fromarray((255 - GREY).astype(np.uint16) * 257), {"tiffinfo": {262: 0}}),
        ("a.jp2", PICTURE, {}),
        ("a.j2k", PICTURE.convert("RGB"), {}),
        ("a.webp", ink_on_transparent_black("RGBA"), {"lossless": True}),
        ("png named.jpg", PICTURE, {"format": "PNG"}),
        ("ä ö.pdf", PICTURE, {"resolution": 300, "quality": 95}),
        ("a.pdf", PICTURE.convert("RGB"), {"resolution": 25, "quality": 95}),
    ],
)
def test_every_kind_of_file_gives_the_same_grey(tmp_path, name, picture, options):
    picture.save(tmp_path / name, **options)
    assert is_the_picture(load_grey(tmp_path / name))


def test_sixteen_bits_keep_the_tones_of_dark_paper(tmp_path):
    Image.fromarray((GREY // 4 * 3).astype(np.uint16) * 257).save(tmp_path / "a.tif")
    assert np.array_equal(load_grey(tmp_path / "a.tif"), GREY // 4 * 3)


def test_thirty_two_bits_without_a_sign(tmp_path):
    Image.fromarray((GREY.astype(np.uint32) * 0x01010101).view(np.int32)).save(tmp_path / "a.tif")
    signed, unsigned = (struct.pack("<2H2I", 339, 3, 1, kind) for kind in (2, 1))
    (tmp_path / "b.tif").write_bytes((tmp_path / "a.tif").read_bytes().replace(signed, unsigned))
    assert np.array_equal(load_grey(tmp_path / "b.tif"), GREY)


def test_cmyk_without_adobes_marker_is_not_inverted(tmp_path):
    ImageChops.invert(PICTURE.convert("CMYK")).save(tmp_path / "a.jpg", quality=95)
    content = (tmp_path / "a.jpg").read_bytes()
    start = content.index(b"\xff\xee\x00\x0eAdobe")
    (tmp_path / "a.jpg").write_bytes(content[:start] + content[start + 16 :])
    assert is_the_picture(load_grey(tmp_path / "a.jpg"))


def test_jpx_named_jp2(tmp_path):
    PICTURE.save(tmp_path / "a.jp2")
    (tmp_path / "b.jp2").write_bytes((tmp_path / "a.jp2").read_bytes().replace(b"ftypjp2 ", b"ftypjpx "))
    scan = read_scan(tmp_path / "b.jp2")
    assert is_the_picture(scan.grey) and scan.dpi is None


@pytest.mark.parametrize(
    ("options", "dpi"),
    [
        ({}, None),
        ({"dpi": (25, 25)}, None),
        ({"dpi": (5000, 5000)}, 5000),
        ({"resolution": 118, "resolution_unit": 3}, 299.7),
    ],
)
def test_the_stated_resolution_changes_no_pixel(tmp_path, options, dpi):
    PICTURE.save(tmp_path / "a.tif", **options)
    scan = read_scan(tmp_path / "a.tif")
    assert np.array_equal(scan.grey, GREY) and scan.dpi == dpi


@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_orientation_can_be_taken_back(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    PICTURE.save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_scan(tmp_path / "a.png").as_stored().grey, GREY)


def test_a_page_that_cannot_be_decoded_costs_no_other_page_of_its_tiff(tmp_path):
    PICTURE.save(tmp_path / "a.tif", save_all=True, append_images=[PICTURE.convert("LA"), PICTURE])
    usual, rare = (struct.pack("<2HI2H", 258, 3, 2, bits, bits) for bits in (8, 24))
    (tmp_path / "b.tif").write_bytes((tmp_path / "a.tif").read_bytes().replace(usual, rare))
    assert list_frames(tmp_path / "b.tif") == [0, 1, 2]
    assert is_the_picture(read_scan(tmp_path / "b.tif", 2).grey)
    with pytest.raises(InputError):
        read_scan(tmp_path / "b.tif", 1)


def test_bitonal_tiff(tmp_path):
    Image.fromarray(GREY > 128).save(tmp_path / "a.tif", compression="group4")
    assert np.array_equal(load_grey(tmp_path / "a.tif"), (GREY > 128) * 255)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
@pytest.mark.parametrize(("orientation", "stored"), [(3, 180), (6, 90), (8, 270)])
def test_exif_orientation_is_applied_once_and_recorded(tmp_path, suffix, orientation, stored):
    path, exif = tmp_path / f"a{suffix}", Image.Exif()
    exif[274] = orientation
    PICTURE.rotate(stored, expand=True).save(path, exif=exif)
    scan = read_scan(path)
    assert is_the_picture(scan.grey)
    assert image_sizes(path) == [PICTURE.size, PICTURE.size[::-1]][: 1 + (stored != 180)]
    assert [notice.code for notice in scan.notices] == ["exif-turned"]


def test_invalid_orientation_counts_as_upright(tmp_path):
    exif = Image.Exif()
    exif[274] = 0
    PICTURE.save(tmp_path / "a.jpg", exif=exif)
    scan = read_scan(tmp_path / "a.jpg")
    assert is_the_picture(scan.grey)
    assert [notice.code for notice in scan.notices] == ["exif-invalid"]


def test_tiff_frames_may_differ_and_thumbnails_are_skipped(tmp_path):
    thumbnail = PICTURE.resize((9, 6))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    PICTURE.save(tmp_path / "a.tif", save_all=True, append_images=[thumbnail, PICTURE.convert("RGB")])
    assert list_frames(tmp_path / "a.tif") == [0, 2]
    assert is_the_picture(read_scan(tmp_path / "a.tif", 2).grey)


def test_turned_pdf_page_is_read_as_shown(tmp_path):
    PICTURE.rotate(90, expand=True).save(tmp_path / "a.pdf", quality=95)
    document = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    document[0].set_rotation(90)
    document.save(tmp_path / "b.pdf")
    assert is_the_picture(load_grey(tmp_path / "b.pdf"))


def test_huge_pdf_page_without_a_scan_is_rendered_small(tmp_path):
    document = pypdfium2.PdfDocument.new()
    document.new_page(14400, 14400)
    document.save(tmp_path / "a.pdf")
    assert read_scan(tmp_path / "a.pdf").grey.size < 51e6


def test_size_is_refused_from_the_header(tmp_path):
    PICTURE.save(tmp_path / "a.png")
    content = bytearray((tmp_path / "a.png").read_bytes())
    content[16:24] = struct.pack(">II", 30_000, 30_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "a.png").write_bytes(content)
    pillows_limit = Image.MAX_IMAGE_PIXELS
    with pytest.raises(InputError, match="30000 x 30000 pixels is over the limit of 400"):
        read_scan(tmp_path / "a.png")
    assert pillows_limit == Image.MAX_IMAGE_PIXELS


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp", ".jp2", ".pdf"])
def test_file_cut_short_is_an_error(tmp_path, example, suffix):
    path = tmp_path / f"a{suffix}"
    Image.open(example).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="damaged"):
        read_scan(path)


@settings(max_examples=60)
@given(
    suffix=st.sampled_from([".jpg", ".png", ".tif", ".webp"]),
    place=st.floats(0, 0.99),
    byte=st.integers(0, 255),
)
def test_a_changed_byte_gives_a_picture_or_a_clear_error(tmp_path_factory, suffix, place, byte):
    path = tmp_path_factory.mktemp("changed") / f"a{suffix}"
    PICTURE.save(path)
    content = bytearray(path.read_bytes())
    content[int(place * min(len(content), 200))] = byte
    path.write_bytes(content)
    try:
        assert read_scan(path, max_megapixels=1).grey.ndim == 2
    except InputError as error:
        assert error.file == path
