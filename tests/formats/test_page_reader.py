from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from reglet.errors import InputError
from reglet.formats import read_page
from reglet.formats.source import Source
from reglet.page import Box, RegionKind


def coords(left, top, right, bottom):
    return f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'


def equiv(text, attributes=""):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>"


def line(text, top=0, left=0, right=400, attributes=""):
    return f"<TextLine {attributes}>{coords(left, top, right, top + 30)}{equiv(text)}</TextLine>"


def region(name, content=None, top=0, attributes=""):
    content = equiv(name) if content is None else content
    return f'<TextRegion id="{name}" {attributes}>{coords(0, top, 900, top + 200)}{content}</TextRegion>'


def order(*names):
    refs = "".join(f'<RegionRefIndexed index="{n}" regionRef="{name}"/>' for n, name in enumerate(names))
    return f'<ReadingOrder><OrderedGroup id="g">{refs}</OrderedGroup></ReadingOrder>'


def codes(page):
    return {notice.code: notice.element_id for notice in page.notices}


def test_nested_groups_are_sorted_by_index(from_page):
    groups = """<ReadingOrder><OrderedGroup id="g">
      <RegionRefIndexed index="10" regionRef="a"/>
      <UnorderedGroupIndexed id="u" index="2"><RegionRef regionRef="c"/><RegionRef regionRef="b"/>
      </UnorderedGroupIndexed></OrderedGroup></ReadingOrder>"""
    page = from_page(groups + region("a") + region("b") + region("c"))
    assert page.text.split() == ["c", "b", "a"]
    assert page.order.ordered
    assert (page.order.members[0].id, page.order.members[0].ordered) == ("u", False)


def test_dead_references_go_and_omitted_regions_follow_from_the_top(from_page):
    page = from_page(order("gone", "b", "b") + region("low", top=500) + region("high") + region("b"))
    assert page.text.split() == ["b", "high", "low"]
    assert list(page.order.region_ids()) == ["b"]
    assert codes(page) == {
        "dead-order-reference": "gone",
        "repeated-order-reference": "b",
        "not-in-order": "low",
    }


def test_no_reading_order_is_invented(from_page):
    page = from_page(region("low", top=500) + region("high"))
    assert (page.text, page.order.members, page.notices) == ("low\nhigh", [], [])


def test_cells_are_read_with_their_table(from_page):
    cell = f'<TableCell id="c" row="1" col="2" colSpan="3">{coords(0, 0, 9, 9)}{line("cell")}</TableCell>'
    page = from_page(
        f'{order("t", "a")}{region("a")}<TableRegion id="t">{coords(0, 0, 9, 9)}{cell}</TableRegion>'
    )
    assert page.text == "cell\na"
    table, cell, _ = page.ordered_regions()
    assert (table.kind, cell.parent_id, cell.cell) == (RegionKind.TABLE, "t", (1, 2, 1, 3))


def test_a_parent_does_not_repeat_its_childrens_text(from_page):
    assert from_page(region("outer", region("inner") + equiv("inner"))).text == "inner"


def test_region_text_becomes_lines_without_outlines(from_page):
    page = from_page(region("r", equiv(" one \n\ntwo")))
    assert [(each.text, each.outline) for each in page.lines] == [("one", ()), ("two", ())]
    assert page.regions[0].stated_text == " one \n\ntwo"


def test_region_text_fills_as_many_empty_lines(from_page):
    page = from_page(region("r", line("") + line("", top=40) + equiv("one\ntwo")))
    assert [(each.text, each.outline[0]) for each in page.lines] == [("one", (0, 0)), ("two", (0, 40))]


@pytest.mark.parametrize("words", [True, False])
def test_text_comes_from_words_and_glyphs_where_lines_have_none(page_file, words):
    glyphs = "".join(f"<Glyph>{equiv(letter, 'conf=' + repr('0.5'))}</Glyph>" for letter in "ab")
    body = region("r", f"<TextLine><Word>{glyphs}</Word><Word>{equiv('c')}</Word></TextLine>")
    page = read_page(page_file(body), words=words)
    assert page.text == "ab c"
    assert [word.character_confidences for word in page.lines[0].words] == ([(0.5, 0.5), ()] if words else [])


def test_lines_prevail_in_a_conflict(from_page):
    page = from_page(region("r", line("right") + equiv("wrong")))
    assert (page.text, codes(page)) == ("right", {"text-conflict": "r"})


def test_the_lowest_index_with_text_counts(from_page):
    texts = (
        equiv("none")
        + equiv("ten", 'index="10"')
        + equiv("two", 'index="2" conf="0.25"')
        + equiv("", 'index="0"')
    )
    page = from_page(region("r", f'<TextLine id="l">{texts}</TextLine>'))
    assert (page.text, page.lines[0].confidence, codes(page)) == ("two", 0.25, {"text-from-alternative": "l"})


@pytest.mark.parametrize(
    "content",
    [
        line("c", 80) + line("a", 0) + line("d", 120) + line("b", 40),
        line("d", 40) + line("b", 2, 500, 700) + line("a", 5) + line("c", 0, 750, 900),
        line("a", 0) + line("b", 40) + line("c", 0, 500, 900) + line("d", 40, 500, 900),
        "".join(line(text, attributes=f'index="{ord(text)}"') for text in "badc"),
        "".join(line(t, attributes=f'custom="readingOrder {{index:{ord(t)};}}"') for t in "badc"),
        "".join(map(line, "badc")) + equiv("a\nb\nc\nd"),
    ],
    ids=["position", "pieces of a row", "two columns", "index", "Transkribus index", "region text"],
)
def test_line_order(from_page, content):
    assert from_page(region("r", content)).text == "a\nb\nc\nd"


def test_a_tall_initial_does_not_move_its_line(from_page):
    first = f'<TextLine><Coords points="0,0 900,0 900,30 50,30 50,150 0,150"/>{equiv("a")}</TextLine>'
    assert from_page(region("r", first + line("b", 35, 60, 900))).text == "a\nb"


@pytest.mark.parametrize(
    ("geometry", "code", "outline"),
    [
        ('<Coords points="-5,0 1200,0 1200,30.4 -5,30.4"/>', "off-page", Box(0, 0, 1000, 30).corners),
        ('<Coords points="1,2 30,40"/>', "two-point-outline", Box(1, 2, 30, 40).corners),
        ('<Coords points="7,7"/>', "one-point-outline", ()),
        ('<Coords points="0,0 nan,5 5,inf"/>', "bad-number", ()),
        ('<Coords points="0,0 5,5 5"/>', "bad-number", ()),
        ('<Baseline points="5,5 5,5"/>', "zero-length-baseline", ()),
    ],
)
def test_bad_geometry_is_flagged_and_the_text_kept(from_page, geometry, code, outline):
    page = from_page(region("r", f'<TextLine id="l">{geometry}{equiv("kept")}</TextLine>'))
    assert (page.text, page.lines[0].outline, codes(page)) == ("kept", outline, {code: "l"})


def test_repeated_ids_become_unique(from_page):
    page = from_page(region("r") + region("r"))
    assert ([each.id for each in page.regions], codes(page)) == (["r", "r_1"], {"duplicate-id": "r"})


def test_region_properties(from_page):
    attributes = 'custom="structure {type:MarginTextZone;}" comments="Illegible" readingOrientation="90"'
    note, chart = from_page(region("r", attributes=attributes) + '<ChartRegion id="c" type="pie"/>').regions
    assert (note.role, note.illegible, note.reading_orientation) == ("marginalia", True, 90)
    assert (chart.kind, chart.subkind, chart.role) == (RegionKind.PICTURE, "chart", "pie")


def test_the_2009_vocabulary(save):
    points = '<point x="1" y="2"/><point x="9" y="2"/><point x="9" y="8"/>'
    page = read_page(
        save(f"""<pcGts><page image_filename="a.tif" image_width="20" image_height="10">
        <text_region id="r" txt_type="Page_Number" txt_reading_direction="Right_To_Left">
        <text_equiv><unicode>12</unicode></text_equiv><coords>{points}</coords></text_region></page></pcGts>""")
    )
    (number,) = page.regions
    assert (page.text, page.width, page.image_name) == ("12", 20, "a.tif")
    assert (number.role, number.reading_direction) == ("page-number", "right-to-left")
    assert number.outline == ((1, 2), (9, 2), (9, 8))


def test_point_elements_keep_the_line_numbers_of_errors(page_file):
    points = '\n<Point x="1" y="2"/>\n<Point x="30" y="2" />\n<Point x="30" y="40"/>\n'
    region = f'<TextRegion id="r"><Coords>{points}</Coords></TextRegion>'
    mixed = region.replace('x="30" y="40"', 'y="40" x="30"')
    for body in region, mixed:
        assert read_page(page_file(body)).regions[0].outline == ((1, 2), (30, 2), (30, 40))
    with pytest.raises(InputError, match="line 6"):
        read_page(page_file(region + "\n<a></b>"))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 80), st.integers(5, 30)), max_size=5))
def test_lines_have_one_order_with_or_without_their_outlines(boxes):
    lines = "".join(
        f'<TextLine><Coords points="{x * 50},{y} {x * 50 + 90},{y} {x * 50 + 90},{y + h} {x * 50},{y + h}"/>'
        f"<TextEquiv><Unicode>{number}</Unicode></TextEquiv></TextLine>"
        for number, (x, y, h) in enumerate(boxes)
    )
    region = f'<TextRegion><Coords points="0,0 300,0 300,200"/>{lines}</TextRegion>'
    source = Source(Path("a.xml"), "page", etree.fromstring(f"<PcGts><Page>{region}</Page></PcGts>"))
    assert source.page(line_outlines=False).text == source.page().text


def test_a_lone_number_tells_the_author_only_beside_lines_with_both_layers(from_page):
    def authors(*layers):
        texts = (
            "".join(f'<TextEquiv index="{n}"><Unicode>a</Unicode></TextEquiv>' for n in own) for own in layers
        )
        lines = "".join(f"<TextLine>{text}</TextLine>" for text in texts)
        return [line.author for line in from_page(region("r", lines)).lines]

    assert authors("01", "0", "1") == ["human", "human", "machine"]
    assert authors("0", "1") == [None, None]
