"""Telling formats apart, names, limits and damaged files."""

import subprocess
import sys

import pytest

from reglet.errors import InputError
from reglet.files import MAX_FILE_BYTES
from reglet.formats import document_name, list_documents, read_page

BLOCK = '<TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>'
ALTO = f"<alto><Layout><Page>{BLOCK}</Page></Layout></alto>"


@pytest.mark.parametrize(
    "content", ["für\nſie", "\ufefffür\r\nſie\r\n\r\n", "fu\u0308r \rſie\n\f", "\n für\n\n\ufeffſie\n"]
)
def test_text_as_people_save_it(save, content):
    page = read_page(save(content, "ä b.gt.txt"))
    assert (page.name, page.text, page.width, page.lines[0].outline) == ("ä b", "für\nſie", 0, ())


@pytest.mark.parametrize("text", ["<! 3 •>", "{ a }", "<alto", ""])
def test_text_may_look_like_markup(save, text):
    assert read_page(save(text, "a.txt")).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_the_format_goes_by_content(save, encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>{ALTO.format("für")}'.encode(encoding)
    assert read_page(save(content, "a.txt")).text == "für"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", b"<alto>\n<Layout>\n<Page", "malformed XML at line 3"),
        ("a.txt", b'<?xml version="1.0"?>\n<alto>', "malformed XML at line 2"),
        ("a.txt", b"<alto>\n<Layout>", "malformed XML at line 2"),
        ("a.xml", b"", "malformed XML at line 1"),
        ("a.xml", b"only text", "malformed XML at line 1"),
        ("a.hocr", b"<html><div class='ocr_page'>" + b"<b>a" * 300 + b"</html>", "malformed hOCR"),
        ("a.xml", b"<mets/>", "another kind"),
        ("a.xml", b"<alto/>", "no recognised page"),
        ("a.xml", b"<alto>" + b"<a>" * 5000, "malformed XML"),
        ("a.txt", "a\nfür".encode("cp1252"), r"not UTF-8 text \(line 2\)"),
        ("a.txt", "abc".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damaged_files_are_named_with_the_cause(save, name, content, cause):
    path = save(content, name)
    with pytest.raises(InputError, match=cause) as raised:
        read_page(path)
    assert str(path) in str(raised.value)


def test_external_entities_are_not_loaded(save):
    other = save("private", "other.txt")
    body = (
        "<PcGts><Page><TextRegion><TextEquiv><Unicode>&e;</Unicode></TextEquiv></TextRegion></Page></PcGts>"
    )
    assert read_page(save(f'<!DOCTYPE PcGts [<!ENTITY e "ſ">]>{body}')).text == "ſ"
    with pytest.raises(InputError, match="never loaded"):
        read_page(save(f'<!DOCTYPE PcGts [<!ENTITY e SYSTEM "{other.as_uri()}">]>{body}'))
    definitions = save('<!ENTITY e "private">', "other.dtd")
    with pytest.raises(InputError, match="never loaded"):
        read_page(save(f'<!DOCTYPE PcGts SYSTEM "{definitions.as_uri()}">{body}'))


def test_entities_cannot_grow_without_bound(save):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(InputError, match="malformed XML"):
        read_page(save(f'<!DOCTYPE alto [<!ENTITY e0 "text">{entities}]>{ALTO.format("&e10;")}'))


def test_large_files_are_refused_unread(tmp_path):
    path = tmp_path / "large.xml"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_page(path)


@pytest.mark.parametrize(
    "suffix", [".gt.txt", ".page.xml", ".ALTO.XML", ".gt.page.xml", ".hocr", ".json", ".tif", ".bin.png", ""]
)
def test_only_known_suffixes_are_stripped(suffix):
    assert document_name(f"scans/vol.1 p.2{suffix}") == "vol.1 p.2"


def test_listing_a_folder(save, tmp_path):
    for name in ("b.xml", "a.gt.txt", "a.png", "._b.xml", "METS.xml", "comets.xml", "sub/c.hocr"):
        save("", name)
    assert [path.name for path in list_documents(tmp_path)] == ["a.gt.txt", "b.xml", "comets.xml"]
    assert list_documents(tmp_path, recursive=True)[-1].name == "c.hocr"


def test_the_writers_import_nothing_heavy():
    script = "import sys, reglet.formats; print({'lxml', 'numpy', 'shapely', 'regex'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
