"""Flawed files as users have them, through the command line."""

import json
from copy import deepcopy
from unicodedata import normalize

import shapely
from PIL import Image

from reglet.formats import OUTPUT_FORMATS, read_page


def line(name, points, *texts, more=""):
    equivs = "".join(f"<TextEquiv {index}><Unicode>{text}</Unicode></TextEquiv>" for index, text in texts)
    return f'<TextLine id="{name}"><Coords points="{points}"/>{more}{equivs}</TextLine>'


def page_xml(body):
    return f'<PcGts xmlns="urn:x:2013"><Page imageWidth="100" imageHeight="100">{body}</Page></PcGts>'


def test_a_page_with_every_flaw_is_repaired_and_the_repairs_are_told(command, tmp_path):
    crossed = line(
        "crossed", "0,10 90,20 90,10 0,20", ('index="2"', "other"), ('index="1"', "eins"), ("", "")
    )
    beyond = line("beyond", "-5,30 120,30 120,40 -5,40", ("", "zwei"), more='<Baseline points="5,35 5,35"/>')
    cell = line("c", "0,50 90,50 90,60 0,60", ("", "drei"))
    (tmp_path / "Bd. 1.ü.xml").write_text(
        page_xml(
            '<ReadingOrder><OrderedGroup id="o"><RegionRefIndexed index="2" regionRef="table"/>'
            '<UnorderedGroupIndexed id="u" index="1"><RegionRef regionRef="gone"/>'
            '<RegionRef regionRef="text"/></UnorderedGroupIndexed></OrderedGroup></ReadingOrder>'
            '<TextRegion id="dot"><Coords points="7,7"/>'
            "<TextEquiv><Unicode>vier</Unicode></TextEquiv></TextRegion>"
            f'<TableRegion id="table"><TableCell id="cell" row="0" col="0">{cell}</TableCell></TableRegion>'
            f'<TextRegion id="text">{beyond}{crossed}</TextRegion>'
        ),
        "utf-8",
    )
    told = command("convert", tmp_path, "-o", tmp_path / "out", "--format", "page,txt").stderr
    for words in (
        "cross themselves",
        "clipped: beyond",
        "without length",
        "single point",
        "gone",
        "read last: dot",
    ):
        assert words in told
    assert (tmp_path / "out/Bd. 1.ü.txt").read_text().split() == ["eins", "zwei", "drei", "vier"]
    checked = command("validate", tmp_path / "out")
    assert checked.returncode == 0, checked.stdout


def test_how_files_were_named_and_saved_changes_no_score(command, tmp_path):
    for side, form, start, end in (("gt", "NFC", "", ""), ("ocr", "NFD", "\ufeff", "\r\n\r\n")):
        (tmp_path / side).mkdir()
        for name, text in (("Bd. 1.ü", "Bücher"), ("Bd. 1.ü.2", "Hof"), ("blank", "x" * (side == "ocr"))):
            (tmp_path / side / normalize(form, f"{name}.txt")).write_bytes(
                normalize(form, start + text + end).encode()
            )
    scored = json.loads(command("eval", tmp_path / "gt", tmp_path / "ocr", "--json").stdout)
    assert [page["cer"] for page in scored["workflows"][0]["pages"]] == [0, 0, None]
    assert scored["cer"] == 1 / 9


def test_a_given_layout_is_repaired_and_may_ignore_the_exif_orientation(command, page, picture, tmp_path):
    layout, exif = deepcopy(page), Image.Exif()
    exif[274] = 3
    picture.copy().save(tmp_path / "p.jpg", exif=exif, quality=90)
    layout.regions[0].outline = ((0, 0), (900, 200), (900, 0), (0, 200))
    (tmp_path / "p.xml").write_bytes(OUTPUT_FORMATS["page"].write(layout))
    command("ocr", tmp_path / "p.jpg", "-o", tmp_path / "out", "--layout", tmp_path / "p.xml")
    read = read_page(tmp_path / "out/p.page.xml")
    assert [notice.code for notice in read.notices] == ["exif-ignored", "self-intersection"]
    assert shapely.Polygon(read.regions[0].outline).is_valid and "Regletten" in read.text.replace("-\n", "")
