"""Editing text, PAGE and ALTO in place."""

import random
from unicodedata import normalize

import pytest
from lxml import etree

from reglet.editing import open_document
from reglet.formats import UnknownFormatError, read_page, read_pages
from reglet.formats.schemas import Schemas

PAGE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/{}-07-15"


def equiv(text, attributes=""):
    return f"<TextEquiv{attributes}><Unicode>{text}</Unicode></TextEquiv>"


def word(name, left, right, text):
    return f'<Word id="{name}"><Coords points="{left},0 {right},0 {right},9 {left},9"/>{equiv(text)}</Word>'


def page(body, year=2019):
    region = f'<Page imageWidth="99" imageHeight="99"><TextRegion id="r">{body}</TextRegion></Page>'
    return f'<PcGts xmlns="{PAGE.format(year)}">{region}</PcGts>'


def alto(*lines):
    rows = "".join(f'<TextLine ID="l{number}">{line}</TextLine>' for number, line in enumerate(lines))
    return f'<alto><Layout><Page><TextBlock ID="b">{rows}</TextBlock></Page></Layout></alto>'


def string(content, left=0, more=""):
    return f'<String CONTENT="{content}" HPOS="{left}" VPOS="0" WIDTH="40" HEIGHT="9" {more}/>'


@pytest.fixture
def opened(tmp_path):
    def opened(content, name="sample.xml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_document(tmp_path / name)

    return opened


@pytest.fixture
def rewritten(opened):
    def rewritten(content, *texts):
        document = opened(content)
        for line, text in zip(document.lines, texts, strict=False):
            if text != line.text:
                document.rewrite(line, text)
        return etree.fromstring(document.content()), read_page(opened(document.content()).path)

    return rewritten


def canonical(content):
    return normalize("NFC", etree.tostring(etree.fromstring(content).getroottree(), method="c14n").decode())


def test_text_keeps_its_mark_indents_blank_lines_and_endings(opened):
    original = "\ufeff  tbe\r\n\r\na\u0308nd \r\nlast".encode()
    document = opened(original, "a.txt")
    document.rewrite(document.lines[0], "the")
    document.rewrite(document.lines[1], "and")
    assert document.content().decode() == "\ufeff  the\r\n\r\nand \r\nlast"
    changed = document.reopened()
    for line, change in zip(changed.lines, document.changes(), strict=False):
        changed.restore(line, change)
    assert changed.content() == original


def test_page_keeps_the_engines_text_below_the_correction(rewritten):
    line = word("a", 0, 30, "tbe") + word("b", 40, 70, "cat") + equiv("tbe cat", ' conf="0.5"')
    root, read = rewritten(
        page(f'<!-- note --><TextLine id="l">{line}</TextLine>{equiv("tbe cat")}'), "the cat"
    )
    assert [(word.id, word.text, word.outline[1]) for word in read.lines[0].words] == [
        ("a", "the", (30, 0)),
        ("b", "cat", (70, 0)),
    ]
    texts = root.findall(".//{*}TextLine/{*}TextEquiv")
    assert [(text.get("index"), text.get("conf"), text[0].text) for text in texts] == [
        ("1", None, "the cat"),
        ("2", "0.5", "tbe cat"),
    ]
    assert read.regions[0].stated_text == "the cat"
    assert b"<!-- note -->" in etree.tostring(root)


def test_page_of_2013_has_room_for_one_text(rewritten):
    root, read = rewritten(page(f'<TextLine id="l">{equiv("tbe")}</TextLine>', 2013), "the")
    assert (read.text, len(root.findall(".//{*}TextEquiv"))) == ("the", 1)


def test_text_that_only_a_region_holds_is_edited_there(rewritten):
    assert rewritten(page(equiv("tbe\ncat\ntbe")), "tbe", "cat", "the")[1].text == "tbe\ncat\nthe"


@pytest.mark.parametrize(("stated", "restated"), [("tbe cat", "the cat"), ("a summary", "a summary")])
def test_a_regions_text_follows_its_lines_only_if_it_repeated_them(rewritten, stated, restated):
    lines = "".join(f"<TextLine>{equiv(text)}</TextLine>" for text in ("tbe", "cat"))
    assert rewritten(page(lines + equiv(stated)), "the")[1].regions[0].stated_text == restated


def test_lines_without_ids_or_with_the_same_are_told_apart(rewritten):
    body = "".join(f"<TextLine{name}>{equiv('x')}</TextLine>" for name in ("", ' id="l"', ' id="l"'))
    root, read = rewritten(page(body), "a", "b", "c")
    assert read.text == "a\nb\nc"
    assert [line.get("id") for line in root.iter("{*}TextLine")] == [None, "l", "l"]


def test_styles_stay_on_their_letters(rewritten):
    style = "textStyle {offset:6; length:3; bold:true;}"
    line = f'<TextLine id="l" custom="{style}">{equiv("tthhe cat")}</TextLine>'
    root, _ = rewritten(page(line), "the cat")
    assert root.find(".//{*}TextLine").get("custom") == "textStyle {offset:4; length:3; bold:true;}"


def test_a_persons_text_is_recognised(opened):
    body = equiv("the", ' index="0"') + equiv("tbe", ' index="1"')
    document = opened(page(f'<TextLine id="a">{body}</TextLine><TextLine id="b">{equiv("x")}</TextLine>'))
    assert list(map(document.is_human, document.lines)) == [True, False]
    document = opened(alto(string("a", more='CS="true"'), string("b")))
    assert list(map(document.is_human, document.lines)) == [True, False]


def test_alto_words_are_split_and_joined(rewritten):
    line = "<SP/>".join([string("acat", 0, 'ID="s" CC="1234"'), string("s", 50), string("at", 100)])
    root, read = rewritten(alto(line), "a cat sat")
    boxes = [(word.text, word.outline[0][0], word.outline[1][0]) for word in read.lines[0].words]
    assert boxes == [("a", 0, 10), ("cat", 10, 40), ("sat", 50, 140)]
    assert [part.tag for part in root.find(".//TextLine")] == ["String", "SP", "String", "SP", "String"]
    assert [part.get("ID") for part in root.iter("String")] == ["s", "s_2", None]
    assert not root.xpath("//@CC")
    assert root.findtext(".//ALTERNATIVE") == "s at"


def test_alto_restates_a_broken_word_and_can_take_that_back(opened):
    original = alto(
        string("wbole", more='SUBS_TYPE="HypPart1" SUBS_CONTENT="wbolesome"') + '<HYP CONTENT="-"/>',
        string("some", more='SUBS_TYPE="HypPart2" SUBS_CONTENT="wbolesome"'),
    )
    document = opened(original)
    document.rewrite(document.lines[0], "whole-")
    changes, changed = document.changes(), document.reopened()
    assert etree.fromstring(changed.content()).xpath("//@SUBS_CONTENT") == ["wholesome"] * 2
    assert [line.text for line in changed.lines] == ["whole-", "some"]
    for line, change in zip(changed.lines, changes, strict=True):
        changed.restore(line, change)
    assert canonical(changed.content()) == canonical(original)


def test_alto_loses_a_hyphen_that_was_none(rewritten):
    root, read = rewritten(alto(string("end", more='SUBS_TYPE="HypPart1"') + '<HYP CONTENT="-"/>'), "end.")
    assert read.text == "end."
    assert not root.xpath("//HYP | //@SUBS_TYPE")


def test_undoing_keeps_a_box_that_was_moved_since(opened):
    document = opened(alto(string("tbe")))
    document.rewrite(document.lines[0], "the")
    moved = opened(document.content().replace(b'HPOS="0"', b'HPOS="7"'))
    moved.restore(moved.lines[0], document.changes()[0])
    (word,) = read_page(opened(moved.content()).path).lines[0].words
    assert (word.text, word.outline[0]) == ("tbe", (7, 0))


def test_other_formats_are_refused_with_advice(opened):
    with pytest.raises(UnknownFormatError, match="reglet convert"):
        opened("<html><body><div class='ocr_page'></div></body></html>", "a.hocr")


def misspelt(text, chance):
    at = chance.randrange(len(text))
    changed = text[:at] + chance.choice(["", " ", "x", "x y"]) + text[at + chance.randint(0, 2) :]
    return " ".join(changed.split()) or text


@pytest.mark.parametrize("folder", ["page", "alto"])
def test_real_files_stay_valid_and_can_be_changed_back(shared, opened, folder):
    names = ("pagecontent-2013-07-15.xsd", "pagecontent-2019-07-15.xsd", "alto-4-4.xsd")
    schemas, chance, edited = Schemas(shared / "formats/xsd" / name for name in names), random.Random(0), 0
    for file in sorted((shared / "formats" / folder).glob("*.xml")):
        if file.stat().st_size > 600_000 or b"<pcGts" in (original := file.read_bytes()):
            continue
        document = opened(original)
        for line in [line for line in document.lines if line.text][:40]:
            document.rewrite(line, misspelt(line.text, chance))
        changed = opened(document.content())
        wanted = [line.text for line in document.lines]
        assert [line.text for each in read_pages(changed.path) for line in each.lines] == wanted, file
        if not schemas.violations(etree.fromstring(original)):
            assert not schemas.violations(etree.fromstring(changed.content())), file
        lines = {line.id: line for line in changed.lines}
        for change in document.changes():
            changed.restore(lines[change.line], change)
            edited += 1
        assert canonical(changed.content()) == canonical(original), file
    assert edited > 100
