"""ABBYY, hOCR and Google Vision."""

import json

import pytest

from reglet.errors import InputError
from reglet.formats import read_page, read_pages
from reglet.page import Box, RegionKind


def abbyy_line(text):
    characters = "".join(
        f'<charParams l="{10 * n}" t="5" r="{10 * n + 9}" b="20" charConfidence="{-1 if c == "?" else 50}">'
        f"<charRecVariants><charRecVariant>x</charRecVariant></charRecVariants>{c}</charParams>"
        for n, c in enumerate(text)
    )
    line = f'<line baseline="18" l="0" t="5" r="90" b="20"><formatting>{characters}</formatting></line>'
    return f"<text><par>{line}</par></text>"


def test_abbyy_words_outlines_and_tables(save):
    strips = '<region><rect l="0" t="0" r="90" b="10"/><rect l="0" t="10" r="50" b="30"/></region>'
    rows = f'<row><cell rowSpan="2">{abbyy_line("x")}</cell><cell/></row>'
    rows += f"<row><cell>{abbyy_line('y')}</cell></row>"
    blocks = f'<block blockType="Text">{strips}{abbyy_line("ab c?")}</block>'
    blocks += f'<block blockType="Table">{rows}</block>'
    page = read_page(
        save(f'<document><page width="100" height="50" resolution="300">{blocks}</page></document>')
    )
    assert (page.text, page.dpi) == ("ab c?\nx\ny", 300)
    assert page.regions[0].outline == ((0, 0), (90, 0), (90, 10), (50, 10), (50, 30), (0, 30), (0, 10))
    word = page.lines[0].words[1]
    assert (word.outline, word.confidence) == (Box(30, 5, 49, 20).corners, 0.5)
    assert [region.cell for region in page.regions] == [None, None, (0, 0, 2, 1), (1, 1, 1, 1)]


TESSERACT = """<div class='ocr_page' title='image "a;b.tif"; bbox 0 0 200 100'>
<div class='ocr_photo' id='photo' title='bbox 0 60 50 90'></div>
<div class='ocr_carea' id='area'><p class='ocr_par' id='par' title='bbox 0 0 100 30'>
<span class='ocr_header' id='line' title='bbox 0 0 100 30; baseline 0.1 -10'>
<span class='ocrx_word' id='w1' title='bbox 0 0 40 30; x_wconf 80'><strong>Gr&uuml;n</strong></span>
<span class='ocrx_word' id='w2' title='bbox 50 0 100 30'>
<span class='ocrx_cinfo' title='x_bboxes 50 0 60 30; x_conf 99.0'>a</span>
<span class='ocrx_cinfo' title='x_bboxes 60 0 70 30; x_conf 50.0'>b</span></span>
</span></p></div></div>"""


@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "<!doctype html><html><body>{}<br></body></html>",
        '<?xml version="1.0"?><html><body>{}</body></html>',
    ],
)
def test_hocr_as_fragment_html_and_xhtml(save, frame):
    page = read_page(save(frame.format(TESSERACT), "page.hocr"))
    photo, text = page.regions
    assert (page.text, page.image_name, page.width) == ("Grün ab", "a;b.tif", 200)
    assert (photo.kind, text.id, text.role) == (RegionKind.PICTURE, "par", "heading")
    assert text.lines[0].baseline == ((0, 20), (100, 30))
    first, second = text.lines[0].words
    assert (first.confidence, second.character_confidences) == (0.8, (0.99, 0.5))


@pytest.mark.parametrize("start", ["", "<html><body>", '<?xml version="1.0"?><html><body>'])
def test_hocr_that_is_cut_short_is_an_error(save, start):
    with pytest.raises(InputError, match=r"malformed .* at line \d"):
        read_page(save(start + TESSERACT[:-30], "page.hocr"))


def test_several_pages(save):
    path = save(f"<html><body>{TESSERACT * 2}</body></html>", "book.hocr")
    assert [(page.name, page.text) for page in read_pages(path)] == [
        ("book-0001", "Grün ab"),
        ("book-0002", "Grün ab"),
    ]
    with pytest.raises(InputError, match="holds 2 pages"):
        read_page(path)


def vision_word(text, gap=None):
    symbols = [{"text": letter, "confidence": 0.5} for letter in text]
    symbols[-1]["property"] = {"detectedBreak": {"type": gap}} if gap else {}
    return {"symbols": symbols, "boundingBox": {"normalizedVertices": [{}, {"x": 0.5}, {"x": 0.5, "y": 0.1}]}}


def test_vision_document_tree(save):
    words = [vision_word("a"), vision_word(",", "SPACE"), vision_word("b", "HYPHEN"), vision_word("c", 5)]
    tree = {"pages": [{"width": 200, "height": 100, "blocks": [{"paragraphs": [{"words": words}]}]}]}
    page = read_page(save(json.dumps({"responses": [{"fullTextAnnotation": tree}]}), "a.json"))
    assert page.text == "a, b-\nc"
    last = page.lines[0].words[-1]
    assert (last.outline, last.character_confidences) == (((0, 0), (100, 0), (100, 10)), (0.5, 0.5))


def test_vision_flat_list_and_blank_page(save):
    annotations = [{"description": text} for text in ("a b,\na\n", "a", "stray", "b", ",", "a")]
    flat, blank = read_pages(
        save(json.dumps({"responses": [{"text_annotations": annotations}, {}]}), "a.json")
    )
    assert [[word.text for word in line.words] for line in flat.lines] == [["a", "b", ","], ["a"]]
    assert [notice.code for notice in flat.notices] == ["text-conflict"]
    assert (flat.text, blank.regions) == ("a b,\na", [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"responses": [{"error": {"message": "Bad image"}}]}', "Bad image"),
        ('{"textAnnotations": [1]}', "structure"),
        ('{"cer": 0.1}', "no Google Vision response"),
        ("3", "no Google Vision response"),
        ('{"responses":\n[', "line 2"),
    ],
)
def test_vision_errors(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_page(save(content, "a.json"))
