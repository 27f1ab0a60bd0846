import pytest

from reglet.errors import InputError
from reglet.formats import fit_to_size, read_page
from reglet.page import Box, RegionKind

BOX = 'HPOS="10" VPOS="20" WIDTH="100" HEIGHT="30"'


def block(strings, attributes='ID="b"', line=BOX):
    return f"<TextBlock {attributes}><TextLine {line}>{strings}</TextLine></TextBlock>"


def named(name, attributes=""):
    return block(f'<String CONTENT="{name}"/>', f'ID="{name}" {attributes}')


@pytest.mark.parametrize(
    ("content", "sign", "text"),
    [
        ("com", "-", "com-"),
        ("com-", "-", "com-"),
        ("com", "\u00ad", "com-"),
        ("com", "175", "com-"),
        ("com", "⸗", "com⸗"),
    ],
)
def test_a_hyphen_is_read_once_as_printed(alto_file, content, sign, text):
    string = f'<String CONTENT="{content}" {BOX} SUBS_TYPE="HypPart1" SUBS_CONTENT="comment"/>'
    path = alto_file(block(f'{string}<HYP CONTENT="{sign}"/>'))
    (word,) = read_page(path).lines[0].words
    assert (word.text, word.whole_word, read_page(path, words=False).text) == (text, "comment", text)


def test_the_hyphen_joins_its_words_box_and_confidences(from_alto):
    string = f'<String CONTENT="ab" {BOX} WC="0,5" CC="0 9 9" SUBS_TYPE="HypPart1"/>'
    (word,) = from_alto(block(string + '<HYP CONTENT="-" HPOS="110" WIDTH="8"/>')).lines[0].words
    assert (word.confidence, word.character_confidences) == (0.5, (1, 0, 0))
    assert word.outline == Box(10, 20, 118, 50).corners


def test_character_confidences_are_by_grapheme(from_alto):
    page = from_alto(block('<String CONTENT="u\u0364b" CC="090"/><String ID="s" CONTENT="abc" CC="0"/>'))
    assert [word.character_confidences for word in page.lines[0].words] == [(0, 1), ()]
    assert [(notice.code, notice.element_id) for notice in page.notices] == [("confidence-count", "s")]


def test_malformed_numbers_are_reported_by_element(from_alto):
    page = from_alto(block('<String ID="s" CONTENT="a" HPOS="1.2.3" VPOS="1" WIDTH="1" HEIGHT="1" WC="95"/>'))
    assert page.text == "a"
    assert {(n.code, n.element_id) for n in page.notices} == {("bad-number", "s"), ("bad-confidence", "s")}


@pytest.mark.parametrize(
    ("label", "kind", "role"),
    [
        ("MainZone:column#2", RegionKind.TEXT, "paragraph"),
        ("MainZone-Head", RegionKind.TEXT, "heading"),
        ("MarginTextZone:note", RegionKind.TEXT, "marginalia"),
        ("Margin", RegionKind.TEXT, "marginalia"),
        ("DropCapitalZone", RegionKind.TEXT, "drop-capital"),
        ("QuireMarksZone:catchwords", RegionKind.TEXT, "catch-word"),
        ("CustomZone", RegionKind.TEXT, None),
        ("GraphicZone", RegionKind.PICTURE, None),
        ("Decoration", RegionKind.PICTURE, "decoration"),
        ("TableZone", RegionKind.TABLE, None),
        ("StampZone", RegionKind.OTHER, "stamp"),
        ("MusicZone", RegionKind.OTHER, None),
    ],
)
def test_zone_labels(from_alto, label, kind, role):
    page = from_alto(named("b", 'TAGREFS="t"'), head=f'<Tags><OtherTag ID="t" LABEL="{label}"/></Tags>')
    (region,) = page.regions
    assert (region.kind, region.role, region.label, page.text) == (kind, role, label, "b")


def test_a_line_with_only_a_baseline(from_alto):
    line = 'BASELINE="10 50 110 52" HPOS="10" VPOS="50" WIDTH="100" HEIGHT="2"'
    (read,) = from_alto(block('<String CONTENT="a whole line"/>', line=line)).lines
    assert (read.baseline, read.outline, read.text, read.words) == (
        ((10, 50), (110, 52)),
        (),
        "a whole line",
        [],
    )


def test_a_baseline_given_as_a_height(from_alto):
    (line,) = from_alto(block('<String CONTENT="a"/>', line=f'BASELINE="44.0" {BOX}')).lines
    assert line.baseline == ((10, 44), (110, 44))


def test_a_circle(from_alto):
    page = from_alto('<Illustration><Shape><Circle HPOS="50" VPOS="60" RADIUS="10"/></Shape></Illustration>')
    assert Box.around(page.regions[0].outline) == (40, 50, 60, 70)


def test_composed_blocks(from_alto):
    table = f'<ComposedBlock ID="t" TYPE="Table" {BOX}>{named("a")}</ComposedBlock>'
    page = from_alto(
        f'{table}<ComposedBlock ID="c">{named("b", "TYPE=" + repr("illegible"))}</ComposedBlock>'
    )
    found = [(region.id, region.parent_id, region.illegible) for region in page.ordered_regions()]
    assert found == [("t", None, False), ("a", "t", False), ("b", None, True)]


def test_idnext_gives_the_order_even_with_a_loop(from_alto):
    assert from_alto(named("c") + named("a", 'IDNEXT="b"') + named("b", 'IDNEXT="c"')).text == "a\nb\nc"
    assert from_alto(named("a", 'IDNEXT="b"') + named("b", 'IDNEXT="a"')).text == "a\nb"


def test_the_reading_order_of_version_4_3(from_alto):
    members = '<ElementRef REF="l"/><ElementRef REF="a"/>'
    head = f'<ReadingOrder><UnorderedGroup ID="g">{members}</UnorderedGroup></ReadingOrder>'
    page = from_alto(named("a") + block('<String CONTENT="b"/>', line='ID="l"'), head=head)
    assert (page.text, page.order.ordered) == ("b\na", False)


@pytest.mark.parametrize(("unit", "dpi"), [("mm10", 508), ("inch1200", 2400)])
def test_physical_units_scale_to_the_scan(from_alto, unit, dpi):
    page = from_alto(named("a"), unit=unit)
    fitted = fit_to_size(page, 2000, 1600)
    assert (fitted.unit, fitted.dpi, fitted.lines[0].outline) == ("pixel", dpi, Box(20, 40, 220, 100).corners)
    assert (page.unit, page.lines[0].outline[0]) == (unit, (10, 20))


def test_another_size_is_rescaled_only_if_proportional(from_alto):
    page = from_alto(named("a"))
    assert [notice.code for notice in fit_to_size(page, 500, 400).notices] == ["rescaled"]
    with pytest.raises(InputError, match="right scan"):
        fit_to_size(page, 800, 1000)


def test_a_missing_size_is_taken_from_the_scan_only_for_pixels(from_alto):
    assert fit_to_size(from_alto(named("a"), size=""), 30, 40).width == 30
    with pytest.raises(InputError, match="--dpi"):
        fit_to_size(from_alto(named("a"), size="", unit="mm10"), 30, 40)
