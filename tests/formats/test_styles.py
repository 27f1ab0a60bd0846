import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.formats import OUTPUT_FORMATS, read_page
from reglet.page import Box, Line, Page, Region, TextStyle, Word

BOX = Box(1, 1, 9, 9).corners
STYLES = st.builds(
    TextStyle, st.sampled_from(["", "fraktur", 'Old "Face" & <co>']), *[st.booleans()] * 4
).filter(any)


def styled_page(*styles):
    words = [Word(f"w{place}", BOX, "a", style=style) for place, style in enumerate(styles)]
    line = Line("l", BOX, " ".join("a" * len(words)), words=words)
    return Page("p", 10, 10, regions=[Region("r", BOX, lines=[line])])


@pytest.mark.parametrize("target", ["page", "alto"])
@given(styles=st.lists(st.none() | STYLES, min_size=2, max_size=4))
def test_styles_survive_a_file(tmp_path_factory, target, styles):
    path = tmp_path_factory.mktemp("styles") / "a.xml"
    path.write_bytes(OUTPUT_FORMATS[target].write(styled_page(*styles)))
    assert [word.style for word in read_page(path).lines[0].words] == styles


@pytest.mark.parametrize("target", ["page", "alto"])
def test_styled_files_are_valid(violations, target):
    page = styled_page(TextStyle("fraktur", True, True, True, True), TextStyle(italic=True))
    assert not violations(OUTPUT_FORMATS[target].write(page))


@given(STYLES)
def test_a_style_is_named_as_it_is_spelled(style):
    assert TextStyle.named(str(style)) == style


def test_a_word_inherits_its_lines_style(from_page):
    word = "<Word id='w'><TextEquiv><Unicode>a</Unicode></TextEquiv></Word>"
    page = from_page(
        f"<TextRegion id='r'><TextLine id='l'>{word}<TextStyle italic='true'/></TextLine></TextRegion>"
    )
    assert page.lines[0].words[0].style == TextStyle(italic=True)
