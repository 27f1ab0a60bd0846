"""Properties of any sound page: what a format can hold comes back, and scaling keeps it in shape."""

from copy import deepcopy
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.formats import OUTPUT_FORMATS, fit_to_size, read_page
from reglet.formats.writing_direction import Axes
from reglet.page import Box, Line, OrderGroup, Page, Region, Word

WIDTH, HEIGHT = 600, 800
boxes = st.builds(
    lambda x, y, width, height: Box(x, y, x + width, y + height),
    *(st.integers(0, 500), st.integers(0, 700), st.integers(2, 100), st.integers(2, 100)),
)
outlines = boxes.flatmap(lambda box: st.sampled_from([box.corners, box.corners[:3]]))
texts = st.lists(
    st.sampled_from(["a", "ſ", "uͤ", "é", "א", "7", "<", "&", '"', "\uf502"]), min_size=1, max_size=4
)
words = st.builds(Word, st.just(""), outlines, texts.map("".join), st.sampled_from([None, 0.0, 0.25, 1.0]))
lines = st.builds(
    lambda box, words: Line(
        "", box.corners, " ".join(word.text for word in words), box.corners[:1:-1], words=words
    ),
    *(boxes, st.lists(words, min_size=1, max_size=3)),
)
regions = st.builds(
    lambda outline, role, lines: Region("", outline, role=role, lines=lines),
    *(outlines, st.sampled_from([None, "heading", "marginalia"]), st.lists(lines, min_size=1, max_size=3)),
)


@st.composite
def pages(draw):
    page = Page("p", WIDTH, HEIGHT, "p.png", draw(st.lists(regions, max_size=3)))
    for element, number in zip(elements(page), count()):
        element.id = f"e{number}"
    page.order = OrderGroup(draw(st.permutations([region.id for region in page.regions])))
    return page


def elements(page):
    return [*page.ordered_regions(), *page.lines, *(word for line in page.lines for word in line.words)]


def content(page):
    facts = ("id", "outline", "role", "text", "baseline", "confidence")
    return [[getattr(element, fact, None) for fact in facts] for element in elements(page)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trips")


@given(pages(), st.permutations(["page", "alto", "hocr"]))
def test_a_page_survives_all_formats_in_any_order(folder, page, targets):
    read = page
    for target in targets:
        (folder / "p.xml").write_bytes(OUTPUT_FORMATS[target].write(read))
        read = read_page(folder / "p.xml")
        assert (content(read), read.notices) == (content(page), [])


@given(pages(), st.integers(2, 9))
def test_scaling_there_and_back_moves_nothing(page, factor):
    before = deepcopy(page)
    larger = fit_to_size(page, WIDTH * factor, HEIGHT * factor)
    assert page == before
    assert content(fit_to_size(larger, WIDTH, HEIGHT)) == content(page)


@given(pages(), st.booleans(), st.integers(1, 300))
def test_a_fitted_page_lies_on_its_scan(page, has_size, step):
    page.width, page.height = (WIDTH, HEIGHT) if has_size else (0, 0)
    fitted = fit_to_size(page, 3 * step, 4 * step)
    assert all(0 <= x <= 3 * step and 0 <= y <= 4 * step for e in elements(fitted) for x, y in e.outline)


@given(outlines, st.floats(-360, 360))
def test_turned_axes_can_be_turned_back(outline, degrees):
    back = Axes(-degrees).points(Axes(degrees).points(outline))
    assert tuple((round(x), round(y)) for x, y in back) == outline
